package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// DiffersInDash reports whether dash reads some of the text otherwise.
func (s *Script) DiffersInDash() bool { return len(s.dashEdits) > 0 }

// DashDocument returns a [Document] rewritten to what it means to dash.
func (s *Script) DashDocument() string { return applyEdits(s.Text, s.dashEdits) }

// Document parses the body of an unquoted here-document. Its tree is nil if
// the parser rejects it.
func Document(text string) (*Script, *syntax.Word) {
	src := &Script{Text: mask(text), dashStop: -1}
	body, err := syntax.NewParser().Document(strings.NewReader(src.Text))
	if err != nil || body == nil || !src.inspect(body) {
		return src, nil
	}
	if src.dashStop >= 0 {
		src.Rare = "text that dash rejects, in a here-document,"
	}
	return src, body
}
