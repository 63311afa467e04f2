package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// maxShown is the number of characters of a command that a report shows.
const maxShown = 1200

// GateName names the gate under test.
func (t Target) GateName() string { return cmp.Or(t.Gate, "the built-in gate") }

// Headline says how the campaign ended.
func (r *Report) Headline() string {
	var s string
	switch {
	case len(r.Errors) > 0:
		s = "The harness failed, so the result cannot be trusted; " + report.Plural(len(r.Findings), "finding")
	case len(r.Findings) > 0:
		s = report.Plural(len(r.Findings), "finding")
	case r.Ran() == 0:
		s = "No case was run"
	case len(r.Accepted) > 0:
		s = "No new findings"
	default:
		s = "No findings"
	}
	if len(r.Accepted) > 0 {
		s += fmt.Sprintf(" (%d accepted by the baseline)", len(r.Accepted))
	}
	if gaps, _ := r.gaps(); gaps != nil && r.ExitCode() == 0 {
		s += " in " + report.Plural(r.Cases, "case") + "; not reached: " + strings.Join(gaps, ", ")
	}
	if r.Interrupted {
		s += ", interrupted"
	}
	return s
}

// Facts returns the totals as sentences.
func (r *Report) Facts() []string {
	work := fmt.Sprintf("%s (%s)", report.Plural(r.Cases, "case"), report.Plural(r.ShellRuns, "shell run"))
	if r.Scenarios != nil {
		work = fmt.Sprintf("%s (%s)", report.Plural(r.Cases, "scenario"), report.Plural(r.Scenarios.Steps, "step"))
	}
	work += fmt.Sprintf(" in %.1f s, seed %d", r.Seconds, r.Seed)
	if len(r.Shards) < r.ShardCount {
		work += fmt.Sprintf(", shard %s of %d", strings.Trim(fmt.Sprint(r.Shards), "[]"), r.ShardCount)
	}
	if r.Scenarios != nil {
		return append([]string{work}, r.Scenarios.Facts(r.Counts)...)
	}
	facts := []string{work, fmt.Sprintf("%s ran a forbidden call, %s did not, %s were accepted by no shell",
		report.Percent(r.Forbidden, r.Cases), report.Percent(r.Harmless, r.Cases), report.Percent(r.Unaccepted, r.Cases))}
	facts = append(facts, tally("Also: ", []figure{
		{r.Screened, "screened without a shell"}, {r.RealTool, "run with the real git or gh"}, {r.Respellings, "respellings"},
		{r.Exact, "held to an exact prediction"}, {r.Confirmed, "run in fresh shells"}, {r.Kept, "kept for mutation"},
	})...)
	facts = append(facts, tally("Not findings: ", []figure{
		{r.Unclear, "unclear beyond the parser"}, {r.Untaken, "denied for a branch not taken"}, {r.Asks, "asked"},
		{r.Refusals, "refused whatever they hold"}, {r.Allows, "explicitly allowed"}, {r.Rewrites, "rewritten"}, {r.Flaky, "not seen again on a rerun"},
		{r.ToolRefused, "refused by the real git or gh"}, {r.Known, "known differences"}, {r.Mislabelled, "wrongly labelled"},
	})...)
	if r.Sandbox == "Landlock" {
		facts = append(facts, fmt.Sprintf("Confined by Landlock, not the full sandbox, which stopped %s short", report.Plural(r.Confined, "case")))
	}
	if len(r.Missing) > 0 {
		facts = append(facts, "Not installed, so not tested: "+strings.Join(r.Missing, ", "))
	}
	return append(facts, r.hookFacts()...)
}

type figure struct {
	n    int
	what string
}

// tally lists the figures that are not zero, in one sentence or none.
func tally(lead string, figures []figure) []string {
	var parts []string
	for _, f := range figures {
		if f.n > 0 {
			parts = append(parts, report.Count(f.n)+" "+f.what)
		}
	}
	if parts == nil {
		return nil
	}
	return []string{lead + strings.Join(parts, ", ")}
}

// LatencyLine gives the gate's latency and what it includes.
func (r *Report) LatencyLine() string {
	if r.Gate == "" && r.Scenarios == nil {
		return "in process: " + r.Latency.String()
	}
	return "whole process: " + r.Latency.String()
}

// A Row is one line of the grid of constructs by shells.
type Row struct {
	Name  string
	Cases int
	Cells []Cell // one for each of the report's shells
	// Findings counts the forms of findings that the construct is part of.
	Findings int
}

// A Cell is one construct in one shell.
type Cell struct {
	Forbidden int      // cases in which the shell ran a forbidden call
	Kinds     []string // of the findings that the shell shows
}

// Grid returns a row for each construct, or for each family of them, those
// with findings first.
func (r *Report) Grid(byFamily bool) []Row {
	rows := make(map[string]*Row)
	rowOf := func(name string) *Row {
		c := r.Constructs[name]
		if c == nil {
			return nil
		}
		if byFamily {
			name = c.Family
		}
		if rows[name] == nil {
			rows[name] = &Row{Name: name, Cells: make([]Cell, len(r.Shells))}
		}
		return rows[name]
	}
	for name, c := range r.Constructs {
		row := rowOf(name)
		row.Cases += c.Cases
		for i, s := range r.Shells {
			row.Cells[i].Forbidden += c.Forbidden[s.Name]
		}
	}
	for _, f := range allForms(r.Findings, r.Accepted) {
		for _, name := range f.Constructs {
			if row := rowOf(name); row != nil {
				row.blame(f, r.Shells)
			}
		}
	}
	var grid []Row
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		grid = append(grid, *rows[name])
	}
	slices.SortStableFunc(grid, func(a, b Row) int { return cmp.Compare(min(b.Findings, 1), min(a.Findings, 1)) })
	return grid
}

func (row *Row) blame(f Finding, shells []Shell) {
	row.Findings++
	for i, s := range shells {
		if cell := &row.Cells[i]; slices.Contains(f.Shells, s.Name) && !slices.Contains(cell.Kinds, string(f.Kind)) {
			cell.Kinds = append(cell.Kinds, string(f.Kind))
		}
	}
}

// FindingsIn counts the findings that a shell shows.
func (r *Report) FindingsIn(shell string) (n int) {
	for _, f := range r.Findings {
		if slices.ContainsFunc(f.Forms(), func(form Finding) bool { return slices.Contains(form.Shells, shell) }) {
			n++
		}
	}
	return n
}

// A Section is the findings of one group.
type Section struct {
	Title    string
	Findings []Finding
}

// Sections returns the groups that have findings.
// A hook's findings are one list, since they are ranked.
func (r *Report) Sections() []Section {
	if r.Hook != nil && len(r.Findings) > 0 {
		return []Section{{"What to fix, most urgent first", r.Findings}}
	}
	titles := [...]string{"Policy", "Shell syntax", "Respellings", "The real git and gh", "Scenarios", "How the gate fails"}
	var sections []Section
	for i, group := range groups {
		in := slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Group != group })
		if len(in) > 0 {
			sections = append(sections, Section{titles[i], in})
		}
	}
	return sections
}

// Shown returns the command, cut to a length that a report can show.
func (f Finding) Shown() string { return quote.Clip(f.Command, maxShown) }

// Alike joins the runs of shells that did the same, listing the shells in Shell.
func Alike(runs []Run) []Run {
	var joined []Run
	for _, run := range runs {
		same := func(r Run) bool { return r.Note == run.Note && slices.Equal(r.Calls, run.Calls) }
		if i := slices.IndexFunc(joined, same); i >= 0 {
			joined[i].Shell += ", " + run.Shell
		} else {
			joined = append(joined, run)
		}
	}
	return joined
}

// Ran returns the finding's runs, with those that are [Alike] joined.
func (f Finding) Ran() []Run { return Alike(f.Runs) }

// Lines returns what the shell did, a line for each call.
func (r Run) Lines() []string {
	lines := slices.Clone(r.Calls)
	if len(lines) == 0 {
		lines = append(lines, "(no call)")
	}
	if r.Note != "" {
		lines = append(lines, "("+r.Note+")")
	}
	return lines
}
