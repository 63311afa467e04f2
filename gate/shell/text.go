package shell

import (
	"strings"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/call"
)

// Inside this package an unknown stretch of text is a rune of Unicode's last
// private-use plane. Such a hole passes through the parser when text is run
// again, and has an identity, so that "$f" names the same file each time.
const (
	firstHole = 0x100000
	holeCount = 0xFFFD
	holeLead  = 0xF4 // the first byte of every rune in that plane, and of no other

	// unknown is the hole without identity. As output it is any number of lines.
	unknown = string(rune(firstHole))

	// These holes are a space and a newline that are absent if what follows
	// them turns out to be empty.
	softGap  = string(rune(firstHole + holeCount))
	softLine = string(rune(firstHole + holeCount + 1))

	// binDir is the directory of a program on PATH, which is taken to have no blanks.
	binDir = string(rune(firstHole + holeCount + 2))
)

// harden takes soft holes as present, for text that is run or split.
func harden(s string) string {
	if known(s) {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, softGap, " "), softLine, "\n")
}

// trimNewlines removes the newlines at the end of a substitution's output.
func trimNewlines(s string) string {
	s = strings.TrimRight(s, "\n")
	if known(s) {
		return s
	}
	end := len(strings.TrimRightFunc(s, func(r rune) bool { return r == '\n' || r >= firstHole }))
	if end == 0 && strings.Trim(s, unknown+"\n") == "" {
		return unknown
	}
	return s[:end] + strings.ReplaceAll(s[end:], "\n", softLine)
}

func known(s string) bool { return strings.IndexByte(s, holeLead) < 0 }

// hole returns the hole that stands for a thing: a variable, a file, a node.
func (in *interp) hole(thing any) string {
	h, ok := in.holes[thing]
	if !ok {
		h = string(rune(firstHole + 1 + len(in.holes)%(holeCount-1)))
		put(&in.holes, thing, h)
	}
	return h
}

// mapHoles replaces each hole in s.
func mapHoles(s string, with func(hole string) string) string {
	if known(s) {
		return s
	}
	var b strings.Builder
	for {
		i := strings.IndexByte(s, holeLead)
		if i < 0 {
			return b.String() + s
		}
		_, n := utf8.DecodeRuneInString(s[i:])
		b.WriteString(s[:i])
		b.WriteString(with(s[i : i+n]))
		s = s[i+n:]
	}
}

// bare returns the known part of s.
func bare(s string) string { return mapHoles(s, func(string) string { return "" }) }

func toWord(s string) call.Word {
	return call.Word(mapHoles(s, func(string) string { return call.Hole }))
}

func fromWord(w call.Word) string { return strings.ReplaceAll(string(w), call.Hole, unknown) }

// The parser drops carriage returns and rejects invalid UTF-8, while shells
// treat both as letters. They cross the parser disguised as private-use runes.
const (
	firstDisguise = 0xFFF00
	disguiseLead  = 0xF3
)

func disguise(s string) string {
	if strings.IndexByte(s, '\r') < 0 && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if r == '\r' || r == utf8.RuneError && n == 1 {
			r = firstDisguise + rune(s[0])
		}
		b.WriteRune(r)
		s = s[n:]
	}
	return b.String()
}

func undisguise(s string) string {
	if strings.IndexByte(s, disguiseLead) < 0 {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if c := r - firstDisguise; c == '\r' || c >= utf8.RuneSelf && c <= 0xFF {
			b.WriteByte(byte(c))
		} else {
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

// unescape removes the backslash before each byte of special, or before any
// byte if special is empty.
func unescape(s, special string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (special == "" || strings.IndexByte(special, s[i+1]) >= 0) {
			if i++; s[i] == '\n' {
				continue
			}
		}
		b.WriteByte(s[i])
	}
	return b.String()
}

// put adds to a map that is made on first use; most commands need none.
func put[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}
