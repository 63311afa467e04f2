// Package hole represents text that is known, partly known or unknown.
//
// Such text is a plain string in which each unknown stretch, a hole, is one
// character of Unicode's last private-use plane. So a hole survives
// concatenation, passes through the parser when text is run again, and has an
// identity, by which "$f" names the same file each time.
package hole

import (
	"strings"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/call"
)

const (
	first = 0x100000
	count = 0xFFFD

	// LeadByte is the first byte of every hole, and of no other character.
	LeadByte = 0xF4

	// Unknown is the hole without identity. As output it is any number of lines.
	Unknown = string(rune(first))

	// OptionalSpace and OptionalNewline are absent if the hole beside them turns
	// out to be empty.
	OptionalSpace   = string(rune(first + count))
	OptionalNewline = string(rune(first + count + 1))

	// BinDir is the directory of a program on PATH, which is taken to have no blanks.
	BinDir = string(rune(first + count + 2))
)

// Is reports whether a character is a hole.
func Is(r rune) bool { return r >= first }

// KeepOptional takes optional holes as present, for text that is run or split.
func KeepOptional(s string) string {
	if Known(s) {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, OptionalSpace, " "), OptionalNewline, "\n")
}

// TrimNewlines removes the newlines at the end of a substitution's output.
func TrimNewlines(s string) string {
	s = strings.TrimRight(s, "\n")
	if Known(s) {
		return s
	}
	end := len(strings.TrimRightFunc(s, func(r rune) bool { return r == '\n' || Is(r) }))
	if end == 0 && strings.Trim(s, Unknown+"\n") == "" {
		return Unknown
	}
	return s[:end] + strings.ReplaceAll(s[end:], "\n", OptionalNewline)
}

// Known reports whether s has no hole.
func Known(s string) bool { return strings.IndexByte(s, LeadByte) < 0 }

// Map replaces each hole in s.
func Map(s string, with func(hole string) string) string {
	if Known(s) {
		return s
	}
	var b strings.Builder
	for {
		i := strings.IndexByte(s, LeadByte)
		if i < 0 {
			return b.String() + s
		}
		_, n := utf8.DecodeRuneInString(s[i:])
		b.WriteString(s[:i])
		b.WriteString(with(s[i : i+n]))
		s = s[i+n:]
	}
}

// Strip returns the known part of s.
func Strip(s string) string { return Map(s, func(string) string { return "" }) }

// ToWord returns s for callers of the analysis, to whom holes have no identity.
func ToWord(s string) call.Word {
	return call.Word(Map(s, func(string) string { return call.Hole }))
}

// FromWord is the inverse of [ToWord].
func FromWord(w call.Word) string { return strings.ReplaceAll(string(w), call.Hole, Unknown) }
