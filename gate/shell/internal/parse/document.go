package parse

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// wrapping ends the here-document in which a body is put to be parsed.
const wrapping = "END_OF_TEXT_THAT_SHGATE_WRAPPED"

// DiffersInDash reports whether dash reads some of the text otherwise.
func (s *Script) DiffersInDash() bool { return len(s.dashEdits) > 0 }

// DashDocument returns a [Parser.Document] rewritten to what it means to dash.
func (s *Script) DashDocument() string {
	text := applyEdits(s.Text, s.dashEdits)
	return strings.TrimSuffix(strings.TrimPrefix(text, "<<"+wrapping+"\n"), s.Padding+wrapping)
}

// Document parses the body of an unquoted here-document. Its tree is nil if
// the parser rejects it.
func (p *Parser) Document(text string) (*Script, *syntax.Word) {
	src := &Script{Text: mask(text)}
	body, err := syntax.NewParser().Document(newSource(src.Text))
	if err == nil && body != nil && src.inspect(body) {
		return src, body
	}
	if !strings.Contains(text, "<<") {
		return src, nil
	}
	// A body parsed alone cannot hold a here-document of its own.
	const padding = " \n"
	src = p.parseGuessing("<<"+wrapping+"\n"+text+padding+wrapping, p.guessLines)
	src.Padding = padding
	if src.Err != nil || len(src.Stmts) != 1 {
		return src, nil
	}
	return src, src.Stmts[0].Redirs[0].Hdoc
}
