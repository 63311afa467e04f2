package outcome

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/shgate/shgate/fuzz/report"
)

// How much of a long list a terminal gets.
const (
	terminalFindings = 200
	terminalEntries  = 10
	terminalRows     = 5
	terminalWidth    = 110
)

// WriteTerminal writes the short summary, with the headline last.
func (r *Report) WriteTerminal(out io.Writer) error {
	style, w := report.StyleFor(out), bufio.NewWriter(out)
	for _, t := range r.Tables(terminalRows) {
		fmt.Fprintln(w, style.Bold(t.Title))
		columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
		for _, row := range append([][]string{t.Head}, t.Rows...) {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = report.Line(cell, maxText)
			}
			fmt.Fprintln(columns, "  "+strings.Join(cells, "\t"))
		}
		if err := columns.Flush(); err != nil {
			return err
		}
		if t.More > 0 {
			fmt.Fprintln(w, style.Dim("  and "+report.Count(t.More)+" more"))
		}
		fmt.Fprintln(w)
	}
	// What fails the run comes last, where a terminal still shows it.
	for _, fails := range []bool{false, true} {
		for _, s := range r.Sections() {
			if s.Fails == fails {
				s.writeTerminal(w, style)
			}
		}
	}
	for _, fact := range r.Facts() {
		fmt.Fprintln(w, report.Line(fact, maxText))
	}
	paint := style.Good
	if r.Findings() != nil || r.Interrupted || r.Commands == 0 {
		paint = style.Bad
	}
	fmt.Fprintln(w, paint(r.Headline()))
	return w.Flush()
}

func (s Section) writeTerminal(w io.Writer, style report.Style) {
	paint, limit := style.Bold, terminalEntries
	if s.Fails {
		paint, limit = style.Bad, terminalFindings
	}
	fmt.Fprintln(w, paint(s.Title+" ("+report.Count(s.Count)+")"))
	for _, e := range s.First(limit) {
		fmt.Fprintf(w, "  %s  %s\n", style.Dim(report.Line(e.Where(), maxText)), report.Line(e.Label(), terminalWidth))
		fmt.Fprintf(w, "    %s\n", report.Line(e.Command, terminalWidth))
		if s.Fails && e.Before == nil {
			fmt.Fprintf(w, "    %s\n", style.Dim(report.Line(e.Reason, 4*terminalWidth)))
		}
	}
	if more := s.Beyond(limit); more != "" {
		fmt.Fprintln(w, style.Dim("  "+more))
	}
	fmt.Fprintln(w)
}
