package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/pattern"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

const blanks = " \t\n"

// ifs returns the bytes at which fields are split.
func (in *interp) ifs() string {
	if v := in.variable("IFS"); v != nil && v.Shape == state.Scalar {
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
	if p.text != "" && !hole.Known(ifs) {
		s.add(s.in.unmodelled("an unknown IFS", p.text), fromQuotes)
		return
	}
	if !plainSplit(p.text, ifs) || isMixed(p.text) && strings.ContainsAny(hole.KeepOptional(p.text), ifs+blanks) {
		s.in.Rare("splitting this value")
	}
	if (strings.ContainsAny(p.text, ifs) || strings.ContainsAny(p.text, "*?[")) && s.in.is(dialect.Zsh) {
		r = fromQuotes
		if p.origin == fromParameter && !s.in.flag(state.WordSplit) {
			ifs = ""
		}
	}
	if strings.Contains(p.text, ",") && strings.Contains(p.text, "{") && s.in.is(dialect.Ksh) && s.in.Choose(2) == 1 {
		p.text = strings.NewReplacer("{", "", "}", "", ",", " ").Replace(p.text) // ksh expands the braces
	}
	if ifs != blanks && ifs != "" {
		p.text = strings.ReplaceAll(p.text, hole.BinDir, hole.Unknown)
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

// plainSplit reports whether the shells agree on the fields of an unquoted value.
// They differ on empty fields, and ksh also expands braces and extended patterns.
func plainSplit(text, ifs string) bool {
	if strings.ContainsAny(text, `{(`) && strings.ContainsAny(text, ",.|") || strings.ContainsAny(text, `\(`) && strings.ContainsAny(text, "*?[") {
		return false
	}
	if strings.Trim(ifs, blanks) == "" || !strings.ContainsAny(text, ifs) {
		return true
	}
	separator := func(r rune) bool { return strings.ContainsRune(ifs, r) }
	return isASCII(ifs) && len(strings.Join(strings.FieldsFunc(text, separator), " ")) == len(text)
}

// end closes the open field, if there is one.
func (s *splitter) end() {
	if len(s.parts) == 0 {
		return
	}
	f := hole.Field{Text: flatten(s.parts), Spread: s.spread}
	s.in.Spend(1 + len(f.Text)/8)
	if isGlob(s.parts) && !s.in.flag(state.Noglob) {
		f = s.in.glob(f, s.parts)
		s.in.dependsOnOptions()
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

// mayNameFiles tells a pattern from an option, URL or key=value that holds a
// wildcard. No file is named like those, so they stay as typed.
func (in *interp) mayNameFiles(word string) bool {
	return !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "=:") && (in.opts.NoFile == nil || !in.opts.NoFile(word))
}

// isGlob reports whether the unquoted parts of a word make it a pattern.
func isGlob(parts []piece) bool {
	return slices.ContainsFunc(parts, func(p piece) bool { return p.origin == fromLiteral && strings.ContainsAny(p.text, "*?[") }) &&
		pattern.HasMeta(asPattern(parts), 0)
}

// glob returns the field for the files that a word matches.
func (in *interp) glob(word hole.Field, parts []piece) hole.Field {
	if !in.mayNameFiles(word.Text) {
		return word
	}
	glob := asPattern(parts)
	h := in.holes.For(hole.Origin{Pattern: glob})
	var match strings.Builder
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\' && i+1 < len(glob):
			i++
			match.WriteByte(glob[i])
		case c == '[' && strings.Contains(glob[i:], "]"):
			i = strings.LastIndexByte(glob, ']') // wherever the bracket ends, the hole covers it
			match.WriteString(h)
		case c == '*' || c == '?':
			match.WriteString(h)
		default:
			match.WriteByte(c)
		}
	}
	in.holes.SetOrigin(h, hole.Origin{Pattern: glob, Match: match.String()})
	return hole.Field{Text: match.String(), Spread: true, Glob: word.Text}
}

// patternOf returns a word as a pattern, if it holds what a glob has matched.
func (in *interp) patternOf(word string) string {
	for h := range hole.All(word) {
		o := in.holes.Origin(h)
		if before, after, ok := strings.Cut(word, o.Match); ok && o.Pattern != "" {
			return pattern.QuoteMeta(before, 0) + o.Pattern + pattern.QuoteMeta(after, 0)
		}
	}
	return ""
}

// isMixed reports whether text is neither known nor one hole.
func isMixed(text string) bool { return !hole.Known(text) && len(text) > len(hole.Unknown) }
