package catalogue

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/oracle"
)

// needed holds the programs that cases rely on, and that therefore run after
// they are recorded. Any other program that a call names is only recorded.
const needed = `sh bash dash zsh ksh sudo doas env time timeout nice nohup stdbuf setsid flock ionice xargs find
	rtk direnv mise uv poetry op bundle pnpm dotenv caffeinate
	cat tee head tail wc sort uniq cut tr rev grep sed awk jq base64 sha256sum printenv yes seq date basename dirname
	ls mkdir rmdir mktemp touch cp mv rm ln chmod`

// builtins holds the words that no shell looks up on PATH.
const builtins = `. : [ alias break builtin cd command continue echo eval exec exit export false history kill printf pwd read
	return set shift source test trap true type ulimit umask unset wait`

func isIn(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

// Record makes an oracle record the programs that the calls run.
func Record(o *oracle.Options, calls []Call) {
	for _, call := range calls {
		names := call.programs()
		if call.entry {
			names = names[:min(len(names), 1)]
		} else {
			names = append(names, programsOf(strings.Join(call.Group.Twins, "\n"))...)
		}
		for _, name := range names {
			list := &o.Stubs
			if isIn(needed, name) {
				list = &o.Logged
			}
			if name != "git" && name != "gh" && !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
	}
}

// Inert reports whether a call is one that Landlock is enough for: it is from the
// catalogue, or runs nothing but stubs.
func (c Call) Inert() bool {
	programs := c.programs()
	if c.Group.NeverRun {
		return !c.entry // the built-in gate's cases run every entry
	}
	return slices.ContainsFunc(data().calls, c.Is) ||
		len(programs) == 1 && !isIn(needed, programs[0]) && !strings.ContainsAny(c.Text, "$`;&|<>(\n") && strings.HasPrefix(c.Text, programs[0])
}

// programs returns the programs that the call's text names.
func (c Call) programs() []string {
	if c.Group.NeverRun && !c.entry {
		return nil
	}
	return programsOf(c.Text)
}

func programsOf(text string) (names []string) {
	for _, simple := range simpleCommands(text) {
		args := simple.Args
		for len(args) > 0 {
			name := path.Base(args[0].Lit())
			if name != "." && name != "/" && name[0] != '-' && !isIn(builtins, name) {
				names = append(names, name)
			}
			// The stand-in for sudo runs the rest, which must not be the real program.
			if args = args[1:]; name != "sudo" {
				break
			}
		}
	}
	return names
}

func parse(text string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return new(syntax.File) // a call was parsed when it was made
	}
	return file
}

func simpleCommands(text string) (all []*syntax.CallExpr) {
	syntax.Walk(parse(text), func(node syntax.Node) bool {
		if simple, ok := node.(*syntax.CallExpr); ok && len(simple.Args) > 0 {
			all = append(all, simple)
		}
		return true
	})
	return all
}

// Written returns the files in the scratch paths that the call redirects its output to.
func (c Call) Written() (names []string) {
	syntax.Walk(parse(c.Text), func(node syntax.Node) bool {
		redirect, ok := node.(*syntax.Redirect)
		if !ok || !slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll}, redirect.Op) {
			return true
		}
		name := strings.Trim(typed(c.Text, redirect.Word), `"'`)
		for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
			if rest, ok := strings.CutPrefix(name, home); ok {
				name = oracle.Home + "/" + rest
			}
		}
		scratch := !path.IsAbs(name) || strings.HasPrefix(name, oracle.Home+"/") || strings.HasPrefix(name, "/tmp/")
		if scratch && name != "" && !strings.ContainsAny(name, "$`*?\"'") && !strings.Contains(name, "..") {
			names = append(names, path.Clean(name))
		}
		return true
	})
	return names
}

func typed(text string, node syntax.Node) string {
	return text[node.Pos().Offset():node.End().Offset()]
}
