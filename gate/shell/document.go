package shell

import (
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
)

func (in *interp) expandHeredoc(doc *parse.Heredoc) string {
	if doc.Ambiguous {
		in.unread(doc.Body, "shells disagree on a here-document that outlasts its parentheses")
	}
	if doc.Odd {
		in.Rare("this here-document")
	}
	if doc.Quoted {
		return doc.Body
	}
	return in.document(doc.Body)
}

// document expands text as the body of an unquoted here-document.
func (in *interp) document(text string) string {
	if !strings.ContainsAny(text, "$`") {
		return parse.Unescape(text, parse.InHeredoc)
	}
	outer := in.scope
	in.enter()
	in.Spend(20 + len(text)/4)
	if src, body := parse.Document(text); body == nil || src.Misread != "" {
		if src.Misread != "" && strings.Contains(text, "$(") {
			in.unread(text, src.Misread)
		}
		blind := in.Rare("a here-document that cannot be parsed")
		text = in.brokenDocument(text)
		if blind {
			in.anything()
			text = hole.Unknown
		}
	} else if src.DiffersInDash() && in.is(dialect.Dash) {
		text = in.document(src.DashDocument())
	} else {
		in.src = src
		forms := in.rareForms
		if src.Rare != "" && in.Rare(src.Rare) {
			in.anything()
		}
		text = flatten(in.parts(nil, body.Parts, heredocText))
		if in.spoiled(forms) {
			text = hole.Unknown
		}
	}
	in.scope = outer
	return text
}

// brokenDocument follows a body that the parser rejects, such as Markdown.
// Shells still run what stands between backquotes, one pair at a time.
func (in *interp) brokenDocument(text string) string {
	if parse.ClosingBackquote(text) == len(text) {
		if _, code, ok := strings.Cut(text, "$("); ok {
			in.unread(code, "a substitution in its here-document cannot be parsed")
		}
		return hole.Unknown
	}
	var b strings.Builder
	for code := false; text != ""; code = !code {
		end := parse.ClosingBackquote(text)
		if code {
			b.WriteString(in.backquoted(text[:end], parse.InHeredoc))
		} else {
			b.WriteString(in.document(text[:end]))
		}
		text = text[min(end+1, len(text)):]
	}
	return b.String()
}
