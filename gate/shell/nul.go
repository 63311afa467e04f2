package shell

import (
	"strings"
)

// nul is what echo '\0' may print. No program can be given it in an argument.
const nul = "\x00"

// substitutedNUL returns output as a substitution yields it. A shell may drop a NUL,
// divide words at it, or end the text there.
func (in *interp) substitutedNUL(text string) string {
	if !strings.Contains(text, nul) {
		return text
	}
	in.Rare("a NUL in a value")
	cut, _, _ := strings.Cut(text, nul)
	return [...]string{strings.ReplaceAll(text, nul, ""), strings.ReplaceAll(text, nul, " "), cut}[in.Choose(3)]
}
