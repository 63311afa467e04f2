package report

import (
	"strings"

	"github.com/shgate/shgate/gate/quote"
)

// MarkdownText returns s as one line of Markdown that renders as that text, in
// a paragraph or a table cell, and that mentions nobody.
func MarkdownText(s string) string {
	var b strings.Builder
	for _, r := range Line(s, len(s)*4) {
		if strings.ContainsRune("\\`*_[]<>|~&#!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		if r == '@' {
			b.WriteString("&#8203;")
		}
	}
	return b.String()
}

// MarkdownCode returns s as a code span on one line, for a table cell.
func MarkdownCode(s string) string {
	s = strings.ReplaceAll(Line(s, len(s)*4), "|", `\|`)
	ticks := fence(s, 1)
	return ticks + " " + s + " " + ticks
}

// MarkdownBlock returns s as a fenced block that nothing in s can close.
func MarkdownBlock(language, s string) string {
	ticks := fence(s, 3)
	return ticks + language + "\n" + quote.Text(strings.TrimRight(s, "\n")) + "\n" + ticks + "\n"
}

// fence returns a run of at least least backticks that is longer than any in s.
func fence(s string, least int) string {
	run := 0
	for _, b := range []byte(s) {
		if run++; b != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
