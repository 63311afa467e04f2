package shell

import (
	"strings"

	"mvdan.cc/sh/v3/pattern"
)

const blanks = " \t\n"

// ifs returns the bytes at which fields are split.
func (in *interp) ifs() string {
	if v := in.get(in.find(variables, "IFS")); v != nil && v.shape == scalar && known(v.text) {
		return v.text
	}
	return blanks
}

// A splitter gathers pieces into fields.
type splitter struct {
	in     *interp
	out    []field
	parts  []piece // of the open field; typed ones may be patterns
	spread bool
	parted bool // a blank ended the last field, so another separator adds none
}

// split appends the fields of one word.
func (in *interp) split(out []field, pieces []piece) []field {
	s := splitter{in: in, out: out}
	for _, p := range pieces {
		switch p.role {
		case boundary:
			s.end()
		case quoted:
			s.parts = append(s.parts, p)
		case several:
			s.parts, s.spread = append(s.parts, piece{text: p.text}), true
		case typed:
			s.add(p.text, typed)
		default:
			s.expansion(p)
		}
	}
	s.end()
	return s.out
}

func (s *splitter) add(text string, r role) {
	if text != "" {
		s.parts, s.parted = append(s.parts, piece{text, r}), false
		s.spread = s.spread || !known(strings.TrimPrefix(text, binDir))
	}
}

func (s *splitter) expansion(p piece) {
	ifs, r := s.in.ifs(), typed
	if ifs == blanks && strings.Contains(p.text, nul) && s.in.is(zsh) {
		ifs += nul
	}
	if (strings.ContainsAny(p.text, ifs) || strings.ContainsAny(p.text, "*?[")) && s.in.is(zsh) {
		if r = quoted; p.role == variable && !s.in.on(keyWordSplit) {
			ifs = ""
		}
	}
	for text := harden(p.text); ; {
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
	f := field{text: flatten(s.parts), spread: s.spread}
	s.in.spend(1 + len(f.text)/8)
	if matches, ok := globbed(s.parts); ok && mayNameFiles(f.text) && !s.in.on(keyNoglob) {
		f = field{text: matches, spread: true, glob: f.text, pattern: asPattern(s.parts)}
		s.in.mayExit(zsh) // if no file matches
	}
	s.out, s.parts, s.spread = append(s.out, f), s.parts[:0], false
}

// asPattern joins the pieces of a glob, and escapes those that are quoted.
func asPattern(parts []piece) string {
	var b strings.Builder
	for _, p := range parts {
		if p.role != typed {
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
		found = found || p.role == typed && pattern.HasMeta(p.text, 0) && p.text != "["
	}
	if !found {
		return "", false
	}
	var b strings.Builder
	found = false
	for _, p := range parts {
		for text := p.text; text != ""; {
			i := strings.IndexAny(text, "*?[")
			if i < 0 || p.role != typed {
				b.WriteString(text)
				break
			}
			end := i + 1
			if text[i] == '[' {
				if end += strings.IndexByte(text[end:], ']') + 1; end <= i+2 {
					b.WriteString(text[:end])
					text = text[end:]
					continue
				}
			}
			b.WriteString(text[:i] + unknown)
			text, found = text[end:], true
		}
	}
	return b.String(), found
}
