package shell

import (
	"slices"
	"strings"
)

// nul is what echo '\0' may print. No program can be given it in an argument.
const nul = "\x00"

// substitutedNUL returns output as a substitution yields it. Only zsh keeps a
// NUL. In ksh one inside the text ends the value or the word, depending on
// where that stands.
func (in *interp) substitutedNUL(text string) string {
	before, _, found := strings.Cut(text, nul)
	switch {
	case !found || in.is(zsh):
		return text
	case strings.Trim(text[len(before):], nul+"\n") != "" && in.is(ksh):
		return before + unknown + nul
	}
	return strings.ReplaceAll(text, nul, "")
}

// handedOver returns arguments as a program receives them.
func (in *interp) handedOver(argv []field) []field {
	if !slices.ContainsFunc(argv, func(f field) bool { return strings.Contains(f.text, nul) }) {
		return argv
	}
	argv = slices.Clone(argv)
	for i, f := range argv {
		if before, _, _ := strings.Cut(f.text, nul); in.is(zsh) || !known(before) && in.is(ksh) {
			argv[i].text = before
		} else { // the shell dropped it on reading
			argv[i].text = strings.ReplaceAll(f.text, nul, "")
		}
	}
	return argv
}
