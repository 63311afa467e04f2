// Package report holds what the reports of the fuzzer and of replay share: safe
// text for terminals and Markdown, the progress line, latency figures and the
// frame of the HTML page. It imports nothing of this module.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Visible returns s with every character that a terminal would act on, or that
// would not show, written as an escape. Newlines and tabs stay.
func Visible(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if r == '\n' || r == '\t' || unicode.IsPrint(r) && (r != utf8.RuneError || size > 1) {
			b.WriteString(s[:size])
		} else {
			b.WriteString(strings.Trim(strconv.Quote(s[:size]), `"`))
		}
		s = s[size:]
	}
	return b.String()
}

// Clip returns s cut to at most limit characters, the last being an ellipsis.
func Clip(s string, limit int) string {
	n, end := 0, 0
	for i := range s {
		if n++; n > limit {
			return s[:end] + "…"
		}
		end = i
	}
	return s
}

// Line returns s as [Visible] text on one line of at most limit characters.
func Line(s string, limit int) string {
	return Clip(strings.NewReplacer("\n", "⏎", "\t", " ").Replace(Visible(Clip(s, limit))), limit)
}

// Indent returns s as [Visible] text with prefix before each line.
func Indent(s, prefix string) string {
	return prefix + strings.ReplaceAll(Visible(strings.TrimRight(s, "\n")), "\n", "\n"+prefix)
}

// Count writes n with thousands separators.
func Count(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Plural writes a count and a noun whose plural ends in "s".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes part as a share of whole.
func Percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(max(whole, 1)))
}
