package gen

import (
	"errors"
	"fmt"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/fuzz/shelltext"
)

// Typed returns the command that is shell text as a person typed it, with any
// tildes, patterns, variables, pipes and redirections. Its Argv is that of the
// first simple command; a word that the shell expands stays as typed, and no
// template respells it.
func Typed(text string) (Command, error) {
	text = strings.TrimSpace(text)
	file, err := syntax.NewParser(syntax.KeepComments(true)).Parse(strings.NewReader(text), "")
	if err != nil {
		return Command{}, fmt.Errorf("not shell text: %w", err)
	}
	var first *syntax.CallExpr
	needsNewline := false
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.CallExpr:
			if first == nil && len(n.Args) > 0 {
				first = n
			}
		case *syntax.Comment:
			needsNewline = true
		case *syntax.Redirect:
			needsNewline = needsNewline || n.Hdoc != nil
		}
		return true
	})
	if first == nil {
		return Command{}, errors.New("the text runs no program")
	}

	c := Command{Text: text}
	end := 0
	for _, word := range first.Args {
		from, to := int(word.Pos().Offset()), int(word.End().Offset())
		c.verbatim = c.verbatim || strings.TrimSpace(text[end:from]) != ""
		end = to
		value, fixed := shelltext.FixedValue(word)
		if !fixed {
			value = text[from:to]
		}
		c.Argv = append(c.Argv, value)
		c.typed = append(c.typed, text[from:to])
		c.expands = append(c.expands, !fixed)
	}
	c.rest = text[end:]
	if needsNewline {
		c.rest += "\n"
	}
	return c, nil
}
