package call

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/quote"
)

// String shows the call on one line, with control characters escaped.
func (c Call) String() string {
	words := make([]string, len(c.Args))
	for i, arg := range c.Args {
		words[i] = shown(arg.String())
	}
	return strings.Join(words, " ")
}

func shown(s string) string {
	switch {
	case !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return !unicode.IsPrint(r) }):
		return strconv.Quote(s)
	case s == "" || strings.ContainsAny(s, " '\"\\$`;&|<>()*?[]{}#~!"):
		return quote.Single(s)
	}
	return s
}
