package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

// nul is what echo '\0' may print. No program can be given it in an argument.
const nul = "\x00"

// substitutedNUL returns output as a substitution yields it. Only zsh keeps a
// NUL. In ksh one inside the text ends the value or the word, depending on
// where that stands.
func (in *interp) substitutedNUL(text string) string {
	before, _, found := strings.Cut(text, nul)
	switch {
	case !found || in.is(dialect.Zsh):
		return text
	case strings.Trim(text[len(before):], nul+"\n") != "" && in.is(dialect.Ksh):
		return before + hole.Unknown + nul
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
		if before, _, _ := strings.Cut(f.Text, nul); in.is(dialect.Zsh) || !hole.Known(before) && in.is(dialect.Ksh) {
			argv[i].Text = before
		} else { // the shell dropped it on reading
			argv[i].Text = strings.ReplaceAll(f.Text, nul, "")
		}
	}
	return argv
}
