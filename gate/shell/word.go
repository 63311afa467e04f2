package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
)

// A piece is a stretch of a word after expansion and before splitting.
type piece struct {
	text   string
	origin origin
}

type origin uint8

const (
	fromQuotes    origin = iota
	fromLiteral          // unquoted in the text: a pattern, but not split
	fromParameter        // from an unquoted parameter: split, but not by zsh
	fromCommand          // from an unquoted command substitution: split
	fromSpread           // an element of "$@" that stands for any number of words
	fieldBreak           // between elements of "$@"; its text joins them where nothing is split
)

// A quoting is the kind of quoting around a part of a word.
type quoting uint8

const (
	unquoted  quoting = iota
	inOperand         // unquoted, in the word of ${x:-word}, which is split
	doubleQuoted
	heredocText
)

func (s quoting) special() string {
	if s == doubleQuoted {
		return parse.InDoubleQuotes
	}
	return parse.InHeredoc
}

// origin returns the origin of an expansion's result, given the one it has unquoted.
func (s quoting) origin(r origin) origin {
	if s >= doubleQuoted {
		return fromQuotes
	}
	return r
}

func flatten(pieces []piece) string {
	if len(pieces) == 1 {
		return pieces[0].text
	}
	var b strings.Builder
	for _, p := range pieces {
		b.WriteString(p.text)
	}
	return b.String()
}

// text expands a word that is not split, such as the value of an assignment.
func (in *interp) text(w *syntax.Word) string {
	if w == nil {
		return ""
	}
	forms := in.rareForms
	text := flatten(in.word(w.Parts, unquoted))
	in.spendText(text)
	if in.spoiled(forms) {
		return in.blurred(text)
	}
	return text
}

// assignedText expands the value of an assignment, where a tilde may follow a colon.
func (in *interp) assignedText(w *syntax.Word) string {
	if w == nil || !strings.Contains(in.src.TextOf(w), ":") || !strings.Contains(in.src.TextOf(w), "~") {
		return in.text(w)
	}
	var texts []string
	entry := &syntax.Word{}
	for i, part := range w.Parts {
		lit, ok := part.(*syntax.Lit)
		if !ok || strings.Contains(lit.Value, `\:`) || i > 0 && startsModifier(lit.Value) {
			entry.Parts = append(entry.Parts, part)
			continue
		}
		for j, text := range strings.Split(lit.Value, ":") {
			if j > 0 {
				texts, entry = append(texts, in.text(entry)), &syntax.Word{}
			}
			entry.Parts = append(entry.Parts, &syntax.Lit{Value: text})
		}
	}
	return strings.Join(append(texts, in.text(entry)), ":")
}

// fields expands the words of a command.
func (in *interp) fields(words []*syntax.Word) []hole.Field {
	out := make([]hole.Field, 0, len(words))
	for _, w := range words {
		in.Spend(1)
		if lit, ok := w.Parts[0].(*syntax.Lit); ok && len(w.Parts) == 1 && plain(lit.Value) {
			out = append(out, hole.Field{Text: lit.Value})
			continue
		}
		first, forms := len(out), in.rareForms
		for _, parts := range in.braces(w) {
			out = in.split(out, in.word(parts, unquoted))
		}
		if in.spoiled(forms) {
			text := in.blurred(hole.Join(out[first:], ""))
			out = append(out[:first], hole.Field{Text: text, Spread: true}, hole.AnyFields)
		}
	}
	return out
}

// plain reports whether a literal means just itself.
func plain(s string) bool {
	for i := range len(s) {
		switch s[i] {
		case '\\', '{', '~', '*', '?', '[', hole.LeadByte, parse.MaskLeadByte:
			return false
		}
	}
	return len(s) < 2 || s[0] != '=' || s == "=="
}

// word expands a whole word, which may start with a tilde.
func (in *interp) word(parts []syntax.WordPart, s quoting) []piece {
	if len(parts) == 0 {
		return nil
	}
	lit, ok := parts[0].(*syntax.Lit)
	if ok && s == unquoted && strings.HasPrefix(lit.Value, "=") && len(lit.Value)+len(parts) > 2 && in.is(dialect.Zsh) {
		in.Rare("=command")
	}
	if !ok || s >= doubleQuoted || !strings.Contains(lit.Value, "~") {
		return in.parts(nil, parts, s)
	}
	before, after, _ := strings.Cut(lit.Value, "~")
	user, rest, slash := strings.Cut(after, "/")
	// bash also expands it in an argument that looks like an assignment.
	name, assigns := strings.CutSuffix(before, "=")
	if strings.HasSuffix(before, "=") || strings.HasSuffix(before, ":") || before == "" && user != "" || strings.Contains(after, "=~") || strings.Contains(after, ":~") {
		in.Rare("this tilde")
	}
	if before != "" && (!assigns || !syntax.ValidName(name) || !in.is(dialect.Bash)) {
		return in.parts(nil, parts, s)
	}
	if !slash && len(parts) > 1 || strings.Contains(user, `\`) {
		in.Rare("a tilde before quotes")
		return in.parts(nil, parts, s)
	}
	home := hole.Unknown
	switch {
	case in.blind():
		in.dependsOnOptions()
	case user == "":
		home = in.scalar("HOME")
	case user == "+":
		home = in.dir()
	}
	if home == "" || strings.HasSuffix(home, "/") {
		in.Rare("this home directory")
	}
	if slash {
		rest = "/" + rest
	}
	return in.parts(literal([]piece{{text: before + home}}, rest, s), parts[1:], s)
}

// parts appends the expansion of each part.
func (in *interp) parts(out []piece, parts []syntax.WordPart, s quoting) []piece {
	in.enter()
	for i := 0; i < len(parts); i++ {
		in.Spend(1)
		if in.blind() && expands(parts[i:]) {
			out = append(out, piece{text: in.blindExpansion(parts[i])})
			continue
		}
		if v, rest, ok := in.zshParameter(parts[i:]); ok {
			out = literal(in.appendParameter(out, v, s.origin(fromParameter)), rest, s)
			i++
			continue
		}
		switch p := parts[i].(type) {
		case *syntax.Lit:
			if !plainDollars(p.Value, in.src, parts[:i], parts[i+1:]) {
				in.Rare("this dollar sign")
			}
			if i > 0 && s == unquoted && strings.HasPrefix(p.Value, "=") && hole.Strip(flatten(out)) == "" {
				in.rareIn(dialect.Zsh, "=command")
			}
			out = literal(out, p.Value, s)
		case *syntax.SglQuoted:
			out = append(out, piece{text: in.singleQuoted(p, s)})
		case *syntax.DblQuoted:
			if len(p.Parts) == 0 {
				out = append(out, piece{})
			}
			if p.Dollar {
				in.Rare("a translated string")
			}
			first := len(out)
			out = in.parts(out, p.Parts, doubleQuoted)
			if len(p.Parts) > 1 && s == unquoted && hole.Strip(flatten(out[first:])) == "" && strings.Contains(in.src.TextOf(p), "@") {
				in.Rare("an empty list beside other text")
			}
		case *syntax.ParamExp:
			if in.src.TextOf(p) == "$#" && i+1 < len(parts) {
				in.rareIn(dialect.Zsh, "$#name")
			}
			out = in.param(out, p, s)
		case *syntax.CmdSubst:
			out = append(out, piece{in.commandOutput(p, s.special()), s.origin(fromCommand)})
		case *syntax.ArithmExp:
			out = append(out, piece{in.calculation(p.X).String(), s.origin(fromParameter)})
		case *syntax.ProcSubst:
			out = append(out, piece{text: in.processFile(p)})
		case *syntax.ExtGlob:
			in.Rare("an extended pattern")
			// The parser leaves the pattern as it is; it may hold substitutions.
			in.document(p.Pattern.Value)
			out = append(out, piece{hole.Unknown, fromParameter})
		}
	}
	in.depth--
	return out
}

// expands reports whether the first of some parts of a word may depend on a
// variable, an option or a command.
func expands(parts []syntax.WordPart) bool {
	switch p := parts[0].(type) {
	case *syntax.Lit, *syntax.DblQuoted, *syntax.ExtGlob:
		return false
	case *syntax.SglQuoted:
		_, doubled := parts[min(1, len(parts)-1)].(*syntax.SglQuoted) // as with zsh's rcquotes
		return p.Dollar || doubled && len(parts) > 1
	}
	return true
}

func (in *interp) singleQuoted(q *syntax.SglQuoted, s quoting) string {
	text := parse.Unmask(q.Value)
	switch {
	case q.Dollar:
		if !plainEscapes(text, `nrt\'"`) || s != unquoted {
			in.Rare("this escape")
		}
		decoded, _, _ := strings.Cut(in.printer().ANSIC(text), nul)
		return decoded
	case s >= doubleQuoted:
		// In "${x:-'...'}" the quotes are only letters.
		return "'" + in.document(text) + "'"
	}
	return text
}

// literal appends text that stands in the command as it is.
func literal(out []piece, text string, s quoting) []piece {
	text = parse.Unmask(text)
	if s >= doubleQuoted {
		return append(out, piece{text: parse.Unescape(text, s.special())})
	}
	r := fromLiteral
	if s == inOperand {
		r = fromParameter
	}
	for {
		before, after, escaped := strings.Cut(text, `\`)
		if !escaped || after == "" {
			return append(out, piece{text, r})
		}
		size := 1
		if after[0] == hole.LeadByte {
			size = min(len(hole.Unknown), len(after))
		}
		out = append(out, piece{before, r}, piece{text: after[:size]})
		text = after[size:]
	}
}
