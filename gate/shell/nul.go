package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// nul is what echo '\0' may print. No program can be given it in an argument.
const nul = "\x00"

// substitutedNUL returns output as a substitution yields it. Only zsh keeps a NUL.
func (in *interp) substitutedNUL(text string) string {
	if !strings.Contains(text, nul) {
		return text
	}
	in.Rare("a NUL in a value")
	switch {
	case in.is(dialect.Zsh):
		return text
	case in.is(dialect.Ksh):
		text, _, _ = strings.Cut(text, nul)
	}
	return strings.ReplaceAll(text, nul, "")
}

// truncateAtNUL returns arguments as a program receives them.
func (in *interp) truncateAtNUL(argv []hole.Field) []hole.Field {
	if !slices.ContainsFunc(argv, func(f hole.Field) bool { return strings.Contains(f.Text, nul) }) {
		return argv
	}
	argv = slices.Clone(argv)
	for i, f := range argv {
		if in.is(dialect.Zsh) {
			argv[i].Text, _, _ = strings.Cut(f.Text, nul)
		} else { // the shell dropped it on reading
			argv[i].Text = strings.ReplaceAll(f.Text, nul, "")
		}
	}
	return argv
}
