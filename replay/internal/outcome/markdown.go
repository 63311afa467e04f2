package outcome

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// How much of a long list the Markdown gets, so that it fits a pull request's comment.
const (
	markdownEntries = 50
	markdownRows    = 10
	markdownWidth   = 200
)

func (r *Report) writeMarkdown(out io.Writer) error {
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "# shgate-replay\n\n**%s**\n\n", r.Headline())
	for _, fact := range r.Facts() {
		fmt.Fprintf(w, "- %s\n", report.MarkdownText(fact))
	}
	for _, s := range r.Sections() {
		fmt.Fprintf(w, "\n## %s (%s)\n\n| where | verdict | command | why |\n|---|---|---|---|\n", s.Title, report.Count(s.Count))
		for _, e := range s.First(markdownEntries) {
			fmt.Fprintf(w, "| %s | %s | %s | %s |\n", report.MarkdownCode(e.Where()), report.MarkdownText(e.Label()),
				report.MarkdownCode(quote.Clip(e.Command, markdownWidth)), report.MarkdownText(quote.Clip(e.Why(), markdownWidth)))
		}
		if more := s.Beyond(markdownEntries); more != "" {
			fmt.Fprintf(w, "\n… %s.\n", more)
		}
	}
	for _, t := range r.Tables(markdownRows) {
		fmt.Fprintf(w, "\n## %s\n\n| %s |\n|%s%s\n", t.Title, strings.Join(t.Head, " | "),
			strings.Repeat("--:|", t.Numbers), strings.Repeat("---|", len(t.Head)-t.Numbers))
		for _, row := range t.Rows {
			for i, cell := range row {
				if i >= t.Numbers {
					cell = report.MarkdownCode(cell)
				}
				fmt.Fprintf(w, "| %s ", cell)
			}
			fmt.Fprintln(w, "|")
		}
		if t.More > 0 {
			fmt.Fprintf(w, "\n… and %s more.\n", report.Count(t.More))
		}
	}
	return w.Flush()
}
