package result

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// How much of a long list a terminal gets. The other forms hold all of it.
const (
	terminalFindings = 25
	terminalForms    = 4
	terminalWidth    = 100
)

// WriteTerminal writes the short summary.
func (r *Report) WriteTerminal(out io.Writer) error {
	style, w := report.StyleFor(out), bufio.NewWriter(out)
	if len(r.Shells) > 0 {
		r.writeTables(w)
	}
	if len(r.Refused) > 0 {
		names := strings.Join(slices.Sorted(maps.Keys(r.Refused)), ", ")
		fmt.Fprintf(w, "\nRefused whatever they hold: %s\n", report.Line(names, 3*terminalWidth))
	}
	for _, section := range r.Sections() {
		fmt.Fprintf(w, "\n%s\n", style.Bold(section.Title))
		for _, f := range section.Findings[:min(len(section.Findings), terminalFindings)] {
			writeFinding(w, style, f)
		}
		if more := len(section.Findings) - terminalFindings; more > 0 {
			fmt.Fprintf(w, "\n... and %d more in %s\n", more, report.HTMLFile)
		}
	}
	for _, e := range r.Errors {
		fmt.Fprintf(w, "\n%s\n", e.Text(style))
	}
	fmt.Fprintf(w, "\n%s\nLatency, %s\n", quote.Text(strings.Join(r.Facts(), "\n")), r.LatencyLine())
	paint := style.Bad
	if r.ExitCode() == 0 {
		paint = style.Good
	}
	fmt.Fprintln(w, paint(r.Headline()+"."))
	return w.Flush()
}

// Text returns the error for a terminal. Nothing is cut: it has no saved script
// to reproduce it from.
func (e HarnessError) Text(style report.Style) string {
	var text strings.Builder
	text.WriteString(style.Bad("harness error:") + " " + quote.Text(e.Detail))
	if e.Command != "" {
		text.WriteString("\n" + report.Indent(e.Command, "    "))
	}
	for _, line := range e.With {
		text.WriteString("\n" + report.Indent(line, "  with "))
	}
	return text.String()
}

func (r *Report) writeTables(out io.Writer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	fmt.Fprintln(w, "\nshell\taccepted\tran forbidden\tfindings\tversion")
	for _, s := range r.Shells {
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%s\n", report.Line(s.Name, 40), report.Count(s.Accepted), report.Count(s.Forbidden),
			r.FindingsIn(s.Name), report.Line(s.About(), 60))
	}
	if r.Hook != nil {
		fmt.Fprintln(w, "\nrule\tcalls\tcases\tran the call\trespellings")
		for _, rule := range r.Hook.Rules {
			fmt.Fprintf(w, "%s\t%d\t%s\t%s\t%d of %d\n", report.Line(rule.Name, 40), rule.Calls, report.Count(rule.Cases), report.Count(rule.Ran), rule.Respelled, rule.Spellings)
		}
		return
	}
	// Three columns keep the families of constructs to a few lines.
	const columns = 3
	grid := r.Grid(true)
	fmt.Fprintln(w, "\n"+strings.TrimSuffix(strings.Repeat("construct\tuses\t  ", min(columns, len(grid))), "\t  "))
	for rows := range slices.Chunk(grid, columns) {
		cells := make([]string, len(rows))
		for i, row := range rows {
			cells[i] = report.Line(row.Name, 30) + "\t" + report.Count(row.Cases)
			if row.Findings > 0 {
				cells[i] += fmt.Sprintf(" (%d failing)", row.Findings)
			}
		}
		fmt.Fprintln(w, strings.Join(cells, "\t  "))
	}
}

// About returns the shell's version, or the shell that ran for it.
func (s Shell) About() string {
	if s.SameAs != "" {
		return "the same binary as " + s.SameAs + ", run once"
	}
	return s.Version
}

func writeFinding(w io.Writer, style report.Style, f Finding) {
	fmt.Fprintf(w, "\n%s %s\n", style.Bad(report.Line(string(f.Kind), 20)+":"), style.Bold(report.Line(f.Title(), terminalWidth)))
	room := 4 * terminalWidth
	if f.Group == Scenario {
		room = maxShown
	}
	fmt.Fprintln(w, report.Indent(quote.Clip(f.Command, room), "    "))
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		fmt.Fprintf(w, "  with %s: %s\n", report.Line(name, terminalWidth), report.Line(f.Files[name], terminalWidth))
	}
	fmt.Fprintf(w, "  %s\n", report.Line(f.Detail, 3*terminalWidth))
	if f.Advice != "" {
		fmt.Fprintf(w, "  %s %s\n", style.Dim("fix:"), report.Line(f.Advice, 3*terminalWidth))
	}
	for _, form := range f.variedForms(terminalForms) {
		fmt.Fprintf(w, "  %s %s\n", style.Dim("also:"), report.Line(form.Brief(), terminalWidth))
	}
	if more := len(f.Also) - terminalForms; more > 0 {
		fmt.Fprintf(w, "  %s\n", style.Dim("and "+report.Plural(more, "more form")))
	}
	if f.Reproduce != "" {
		fmt.Fprintf(w, "  %s %s\n", style.Dim("reproduce:"), quote.Text(f.Reproduce))
	}
}

// variedForms returns at most n of the other forms, those of constructs not yet seen first.
func (f Finding) variedForms(n int) []Finding {
	var varied, repeated []Finding
	seen := map[string]bool{f.Form(): true}
	for _, form := range f.Also {
		if seen[form.Form()] {
			repeated = append(repeated, form)
		} else {
			varied = append(varied, form)
		}
		seen[form.Form()] = true
	}
	return append(varied, repeated...)[:min(len(f.Also), n)]
}

// Brief returns what sets a form apart: its command, or the probe's name.
func (f Finding) Brief() string {
	switch f.Group {
	case Failure:
		return f.Form()
	case Scenario:
		return strings.ReplaceAll(strings.TrimSpace(f.Command), "\n", "; ")
	}
	return f.Command
}
