// Package report holds what the reports of the fuzzer and of replay share: safe
// text for terminals and Markdown, the progress line, latency figures and the
// frame of the HTML page. Of this module it imports only gate/quote.
package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/quote"
)

// Line returns s as [quote.Text] on one line of at most limit characters.
func Line(s string, limit int) string {
	return quote.Clip(strings.NewReplacer("\n", "⏎", "\t", " ").Replace(quote.Text(quote.Clip(s, limit))), limit)
}

// Indent returns s as [quote.Text] with prefix before each line.
func Indent(s, prefix string) string {
	return prefix + strings.ReplaceAll(quote.Text(strings.TrimRight(s, "\n")), "\n", "\n"+prefix)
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
