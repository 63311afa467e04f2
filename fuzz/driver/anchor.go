package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/quote"
)

// anchor rewrites each word of a hook's command that names one of the user's
// files (./hook.py, ~/bin/gate, "$CLAUDE_PROJECT_DIR"/hook.sh) to an absolute
// path, unless the scratch repository has that file too. The hook runs with
// another directory and another HOME, where the word would name nothing.
func anchor(command, scratchRepo string) (string, error) {
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	if err != nil {
		return "", fmt.Errorf("the gate's command is not valid sh: %w", err)
	}
	var out strings.Builder
	done := uint(0)
	syntax.Walk(file, func(node syntax.Node) bool {
		cmd, ok := node.(*syntax.CallExpr)
		if !ok {
			return true
		}
		for i, word := range cmd.Args {
			if path := userFile(word, i == 0, scratchRepo); path != "" && word.Pos().Offset() >= done {
				out.WriteString(command[done:word.Pos().Offset()])
				out.WriteString(quote.Single(path))
				done = word.End().Offset()
			}
		}
		return false
	})
	return out.String() + command[done:], nil
}

// userFile returns the absolute path of the file that word names here but not
// in the scratch repository, or "".
func userFile(word *syntax.Word, program bool, scratchRepo string) string {
	env := expand.ListEnviron("HOME="+os.Getenv("HOME"), "PWD=.", "CLAUDE_PROJECT_DIR=.", "GEMINI_PROJECT_DIR=.", "CURSOR_PROJECT_DIR=.")
	fields, err := expand.Fields(&expand.Config{Env: env, NoUnset: true, ProcSubst: noProcess}, word)
	if err != nil || len(fields) != 1 {
		return ""
	}
	name := fields[0]
	bare := !strings.Contains(name, "/")
	info, err := os.Stat(name)
	// A bare word is a program on PATH or a subcommand more often than a path.
	if err != nil || bare && (program || info.IsDir() || !strings.Contains(name, ".")) {
		return ""
	}
	if info.IsDir() && filepath.IsAbs(name) {
		return "" // "$HOME" and the like must stay scratch
	}
	if _, err := os.Stat(filepath.Join(scratchRepo, name)); err == nil && !filepath.IsAbs(name) {
		return ""
	}
	abs, _ := filepath.Abs(name) // "" if the current directory is gone
	return abs
}

func noProcess(*syntax.ProcSubst) (string, error) { return "", os.ErrInvalid }
