package shell

import (
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

const blanks = " \t\n"

// ifs returns the bytes at which fields are split.
func (in *interp) ifs() string {
	if v := in.variable("IFS"); v != nil && v.Shape == state.Scalar && hole.Known(v.Text) {
		return v.Text
	}
	return blanks
}

// A splitter gathers pieces into fields.
type splitter struct {
	in     *interp
	out    []hole.Field
	parts  []piece // of the open field; typed ones may be patterns
	spread bool
	parted bool // a blank ended the last field, so another separator adds none
}

// split appends the fields of one word.
func (in *interp) split(out []hole.Field, pieces []piece) []hole.Field {
	s := splitter{in: in, out: out}
	for _, p := range pieces {
		switch p.origin {
		case fieldBreak:
			s.end()
		case fromQuotes:
			s.parts = append(s.parts, p)
		case fromSpread:
			s.parts, s.spread = append(s.parts, piece{text: p.text}), true
		case fromLiteral:
			s.add(p.text, fromLiteral)
		default:
			s.expansion(p)
		}
	}
	s.end()
	return s.out
}

func (s *splitter) add(text string, r origin) {
	if text != "" {
		s.parts, s.parted = append(s.parts, piece{text, r}), false
		s.spread = s.spread || !hole.Known(strings.TrimPrefix(text, hole.BinDir))
	}
}

func (s *splitter) expansion(p piece) {
	ifs, r := s.in.ifs(), fromLiteral
	if ifs == blanks && strings.Contains(p.text, nul) && s.in.is(dialect.Zsh) {
		ifs += nul
	}
	if (strings.ContainsAny(p.text, ifs) || strings.ContainsAny(p.text, "*?[")) && s.in.is(dialect.Zsh) {
		r = fromQuotes
		if p.origin == fromParameter && !s.in.flag(state.WordSplit) {
			ifs = ""
		}
	}
	for text := hole.KeepOptional(p.text); ; {
		i := strings.IndexAny(text, ifs)
		if i < 0 {
			s.add(text, r)
			return
		}
		s.add(text[:i], r)
		blank, open := strings.IndexByte(blanks, text[i]) >= 0, len(s.parts) > 0
		if !blank && !open && !s.parted {
			s.parts = append(s.parts, piece{})
		}
		s.end()
		s.parted = blank && (open || s.parted)
		text = text[i+1:]
	}
}

// end closes the open field, if there is one.
func (s *splitter) end() {
	if len(s.parts) == 0 {
		return
	}
	f := hole.Field{Text: flatten(s.parts), Spread: s.spread}
	s.in.Spend(1 + len(f.Text)/8)
	if matches, ok := globbed(s.parts); ok && mayNameFiles(f.Text) && !s.in.flag(state.Noglob) {
		f = hole.Field{Text: matches, Spread: true, Glob: f.Text, Pattern: asPattern(s.parts)}
		s.in.mayExit(dialect.Zsh) // if no file matches
	}
	s.out, s.parts, s.spread = append(s.out, f), s.parts[:0], false
}

// asPattern joins the pieces of a glob, and escapes those that are quoted.
func asPattern(parts []piece) string {
	var b strings.Builder
	for _, p := range parts {
		if p.origin != fromLiteral {
			p.text = pattern.QuoteMeta(p.text, 0)
		}
		b.WriteString(p.text)
	}
	return b.String()
}

// mayNameFiles tells a pattern from an option, refspec, URL or key=value that
// holds a wildcard. No file is named like those, so they stay as typed.
func mayNameFiles(word string) bool {
	return !strings.HasPrefix(word, "-") && !strings.HasPrefix(strings.TrimPrefix(word, "+"), "refs/") && !strings.ContainsAny(word, "=:")
}

// globbed returns a word with holes for its wildcards, if it has any.
func globbed(parts []piece) (string, bool) {
	found := false
	for _, p := range parts {
		found = found || p.origin == fromLiteral && pattern.HasMeta(p.text, 0) && p.text != "["
	}
	if !found {
		return "", false
	}
	var b strings.Builder
	found = false
	for _, p := range parts {
		for text := p.text; text != ""; {
			i := strings.IndexAny(text, "*?[")
			if i < 0 || p.origin != fromLiteral {
				b.WriteString(text)
				break
			}
			end := i + 1
			if text[i] == '[' {
				end += strings.IndexByte(text[end:], ']') + 1
				if end <= i+2 {
					b.WriteString(text[:end])
					text = text[end:]
					continue
				}
			}
			b.WriteString(text[:i] + hole.Unknown)
			text, found = text[end:], true
		}
	}
	return b.String(), found
}
