// Package quote makes any text safe to put in a shell command, a terminal or a
// message of bounded length. It imports nothing of this module.
package quote

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Single returns s in single quotes: one word that any shell, and git, reads back as s.
func Single(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

// Word is like [Single], but leaves a word bare if it needs no quotes.
func Word(s string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:=+@-"
	if s == "" || s[0] == '=' || strings.Trim(s, safe) != "" { // zsh expands =name
		return Single(s)
	}
	return s
}

// Line escapes each character that a terminal would act on or that would not
// show, so that s is one line.
func Line(s string) string { return escape(s, "") }

// Text is like [Line], but keeps newlines and tabs.
func Text(s string) string { return escape(s, "\n\t") }

func escape(s, keep string) string {
	var b strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		valid := r != utf8.RuneError || size > 1
		if valid && unicode.IsPrint(r) || strings.ContainsRune(keep, r) {
			b.WriteString(s[:size])
		} else {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}

// Clip cuts s to at most limit characters. If it cuts any, the last is an ellipsis.
func Clip(s string, limit int) string {
	count, last := 0, 0
	for i := range s {
		if count == limit {
			return s[:last] + "…"
		}
		count, last = count+1, i
	}
	return s
}
