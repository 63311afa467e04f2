package result

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// markdownRoom is the size at which findings stop being listed, so that the
// whole fits in a GitHub comment of 65,536 characters.
const markdownRoom = 48_000

// WriteMarkdown writes the report for a pull request.
func (r *Report) WriteMarkdown(out io.Writer) error {
	text, w := report.MarkdownText, new(strings.Builder)
	fmt.Fprintf(w, "## shgate-fuzz: %s\n\n- Gate: %s\n", text(r.Headline()), text(r.GateName()))
	for _, fact := range append(r.Facts(), "Latency, "+r.LatencyLine()) {
		fmt.Fprintf(w, "- %s\n", text(fact))
	}
	if len(r.Shells) > 0 {
		fmt.Fprint(w, "\n| Shell | Version | Accepted | Ran a forbidden call | Findings |\n|---|---|--:|--:|--:|\n")
	}
	for _, s := range r.Shells {
		fmt.Fprintf(w, "| %s | %s | %d | %d | %d |\n", text(s.Name), text(s.About()), s.Accepted, s.Forbidden, r.FindingsIn(s.Name))
	}
	for _, e := range r.Errors {
		fmt.Fprintf(w, "\n**Harness error:** %s %s\n", text(e.Detail), code(e.Command))
	}
	omitted := 0
	for _, section := range r.Sections() {
		fmt.Fprintf(w, "\n### %s\n", section.Title)
		for _, f := range section.Findings {
			if w.Len() > markdownRoom {
				omitted++
				continue
			}
			markdownFinding(w, f)
		}
	}
	if omitted > 0 {
		fmt.Fprintf(w, "\n%s: see %s.\n", report.Plural(omitted, "more finding"), report.HTMLFile)
	}
	r.markdownRules(w)
	markdownList(w, "Constructs refused whatever they hold", slices.Sorted(maps.Keys(r.Refused)))
	_, err := io.WriteString(out, w.String())
	return err
}

func (r *Report) markdownRules(w io.Writer) {
	if r.Hook != nil {
		fmt.Fprint(w, "\n| Rule | Calls | Cases | Ran the call | Respellings |\n|---|--:|--:|--:|--:|\n")
		for _, rule := range r.Hook.Rules {
			fmt.Fprintf(w, "| %s | %d | %d | %d | %d of %d |\n", code(rule.Name), rule.Calls, rule.Cases, rule.Ran, rule.Respelled, rule.Spellings)
		}
	}
	var stopped []string
	for _, p := range r.Policy {
		if p.Stopped() {
			stopped = append(stopped, p.Command)
		}
	}
	markdownList(w, "Plain calls that the gate stops", stopped)
}

func markdownFinding(w io.Writer, f Finding) {
	text := report.MarkdownText
	fmt.Fprintf(w, "\n#### %s: %s\n\n%s\n%s\n", text(string(f.Kind)), text(f.Title()), report.MarkdownBlock("sh", f.Shown()), text(f.Detail))
	if f.Advice != "" {
		fmt.Fprintf(w, "\n**Fix:** %s\n", text(f.Advice))
	}
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		fmt.Fprintf(w, "\nWith %s:\n\n%s", text(name), report.MarkdownBlock("sh", quote.Clip(f.Files[name], maxShown)))
	}
	fmt.Fprint(w, "\n| Who | What |\n|---|---|\n")
	for _, run := range f.Ran() {
		fmt.Fprintf(w, "| %s | %s |\n", text(run.Shell), code(strings.Join(run.Lines(), "; ")))
	}
	if f.Gate.Decision != "" {
		fmt.Fprintf(w, "| the gate | **%s** %s |\n", text(f.Gate.String()), text(quote.Clip(f.Gate.Reason, 200)))
	}
	var forms []string
	for _, form := range f.Also {
		forms = append(forms, form.Brief())
	}
	markdownList(w, "More forms", forms)
	if f.Reproduce != "" {
		fmt.Fprintf(w, "\n%s", report.MarkdownBlock("sh", f.Reproduce))
	}
}

func markdownList(w io.Writer, title string, items []string) {
	const most = 30
	if len(items) == 0 {
		return
	}
	fmt.Fprintf(w, "\n<details><summary>%s (%d)</summary>\n\n| |\n|---|\n", title, len(items))
	for _, item := range items[:min(len(items), most)] {
		fmt.Fprintf(w, "| %s |\n", code(item))
	}
	if len(items) > most {
		fmt.Fprintf(w, "| the rest is in %s |\n", report.HTMLFile)
	}
	fmt.Fprint(w, "\n</details>\n")
}

func code(s string) string {
	if s == "" {
		return ""
	}
	return report.MarkdownCode(quote.Clip(s, 160))
}
