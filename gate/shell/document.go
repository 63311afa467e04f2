package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (in *interp) expandHeredoc(doc *heredoc) string {
	if doc.doubtful {
		in.unread(doc.body, "shells disagree on a here-document that outlasts its parentheses")
	}
	if doc.quoted {
		return doc.body
	}
	return in.document(doc.body)
}

// document expands text as the body of an unquoted here-document.
func (in *interp) document(text string) string {
	if !strings.ContainsAny(text, "$`") {
		return unescape(text, inHeredoc)
	}
	outer := in.place
	in.enter()
	in.spend(20 + len(text)/4)
	if src, body := in.parseDocument(text); body == nil || src.misread != "" {
		text = in.brokenDocument(text)
	} else if len(src.dashEdits) > 0 && in.is(dash) {
		text = in.document(src.unwrap(applyEdits(src.text, src.dashEdits)))
	} else {
		in.src = src
		text = strings.TrimSuffix(flatten(in.parts(nil, body.Parts, heredocText)), src.padding)
	}
	in.place = outer
	return text
}

// wrapping ends the here-document in which a body is put to be parsed.
const wrapping = "END_OF_TEXT_THAT_SHGATE_WRAPPED"

// unwrap returns the body in a document's text.
func (s *script) unwrap(text string) string {
	return strings.TrimSuffix(strings.TrimPrefix(text, "<<"+wrapping+"\n"), s.padding+wrapping)
}

// parseDocument returns a body's tree, or nil if the parser rejects it.
func (in *interp) parseDocument(text string) (*script, *syntax.Word) {
	src := &script{text: disguise(text)}
	body, err := syntax.NewParser().Document(newSource(src.text))
	if err == nil && body != nil && src.inspect(body) {
		return src, body
	}
	if !strings.Contains(text, "<<") {
		return src, nil
	}
	// A body parsed alone cannot hold a here-document of its own.
	const padding = " \n"
	src = in.parseGuessing("<<"+wrapping+"\n"+text+padding+wrapping, in.guessLines)
	if src.padding = padding; src.err != nil || len(src.stmts) != 1 {
		return src, nil
	}
	return src, src.stmts[0].Redirs[0].Hdoc
}

// brokenDocument follows a body that the parser rejects, such as Markdown.
// Shells still run what stands between backquotes, one pair at a time.
func (in *interp) brokenDocument(text string) string {
	if closingBackquote(text) == len(text) {
		if _, code, ok := strings.Cut(text, "$("); ok {
			in.unread(code, "a substitution in its here-document cannot be parsed")
		}
		return unknown
	}
	var b strings.Builder
	for code := false; text != ""; code = !code {
		end := closingBackquote(text)
		if code {
			b.WriteString(in.backquoted(text[:end], inHeredoc))
		} else {
			b.WriteString(in.document(text[:end]))
		}
		text = text[min(end+1, len(text)):]
	}
	return b.String()
}
