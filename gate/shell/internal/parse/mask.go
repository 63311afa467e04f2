package parse

import (
	"strings"
	"unicode/utf8"
)

// The parser drops carriage returns and rejects invalid UTF-8, while shells
// treat both as letters. They cross the parser masked as private-use characters.
const firstMask = 0xFFF00

// MaskLeadByte is the first byte of each masked character.
const MaskLeadByte = 0xF3

// The bytes that a backslash escapes, for [Unescape].
const (
	InHeredoc      = "$`\\\n"
	InDoubleQuotes = InHeredoc + `"`
)

func mask(s string) string {
	if strings.IndexByte(s, '\r') < 0 && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if r == '\r' || r == utf8.RuneError && n == 1 {
			r = firstMask + rune(s[0])
		}
		b.WriteRune(r)
		s = s[n:]
	}
	return b.String()
}

// Unmask returns the text that a literal of the tree stands for.
func Unmask(s string) string {
	if strings.IndexByte(s, MaskLeadByte) < 0 {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		if c := r - firstMask; c == '\r' || c >= utf8.RuneSelf && c <= 0xFF {
			b.WriteByte(byte(c))
		} else {
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

// Unescape removes the backslash before each byte of special, or before any
// byte if special is empty.
func Unescape(s, special string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	var b strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' && i+1 < len(s) && (special == "" || strings.IndexByte(special, s[i+1]) >= 0) {
			i++
			if s[i] == '\n' {
				continue
			}
		}
		b.WriteByte(s[i])
	}
	return b.String()
}
