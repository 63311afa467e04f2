package outcome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// This file decides what the terminal, the Markdown and the page say. Each of
// those decides only how it looks and how much of it fits.

// A Section is a titled list of commands.
type Section struct {
	Title string
	List
	// Fails marks a list whose entries fail the run.
	Fails bool
}

// Sections returns the lists that have entries, those that fail the run first.
func (r *Report) Sections() []Section {
	var all []Section
	if c := r.Against; c != nil {
		all = append(all, Section{"Newly blocked", c.Stricter, true}, Section{"Newly let through", c.Looser, true})
	}
	if o := r.Oracle; o != nil {
		all = append(all, Section{"Misses", o.Misses, true}, Section{"Mispredictions", o.Mispredicts, true},
			Section{"Not run in the sandbox", o.NotRun, false})
	}
	all = append(all, Section{"Crashes and time-outs", r.Faults, true}, Section{"Denied", r.Denials, false},
		Section{"Left to the user", r.Asks, false}, Section{"Rewritten", r.Rewrites, false},
		Section{"Approved, so the user is not prompted", r.Approvals, false}, Section{"Needs the repository as it then was", r.Undecided, false})
	return slices.DeleteFunc(all, func(s Section) bool { return s.Count == 0 })
}

// First returns at most n entries.
func (l List) First(n int) []Entry { return l.Entries[:min(n, len(l.Entries))] }

// Beyond says what is left out after n entries, or "" if nothing is.
func (l List) Beyond(n int) string {
	more := l.Count - len(l.First(n))
	switch {
	case more == 0:
		return ""
	case len(l.Entries) == l.Count:
		return fmt.Sprintf("and %s more in %s", report.Count(more), report.JSONFile)
	}
	return fmt.Sprintf("and %s more; %s has the first %s", report.Count(more), report.JSONFile, report.Count(len(l.Entries)))
}

// Where returns the entry's file and line.
func (e Entry) Where() string { return fmt.Sprintf("%s:%d", e.File, e.Line) }

// Why returns the first line of the entry's reason.
func (e Entry) Why() string {
	first, _, _ := strings.Cut(e.Reason, "\n")
	return first
}

// Label returns the entry's verdict, after the earlier one if it has changed.
func (e Entry) Label() string {
	if e.Before != nil {
		return e.Before.String() + " → " + e.String()
	}
	return e.String()
}

// A Table is rows of text. Its first Numbers columns are figures.
type Table struct {
	Title   string
	Numbers int
	Head    []string
	Rows    [][]string
	// More counts the rows that are left out.
	More int
}

// Tables returns the tables that have rows, each with at most limit of them.
func (r *Report) Tables(limit int) []Table {
	rules := Table{Title: "By rule", Numbers: 2, Head: []string{"denied", "needs repository", "rule"}}
	names := slices.AppendSeq(slices.Collect(maps.Keys(r.ByRule)), maps.Keys(r.NeedsRepository))
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(r.ByRule[b]-r.ByRule[a], cmp.Compare(a, b)) })
	for _, name := range slices.Compact(names) {
		rules.add(report.Count(r.ByRule[name]), report.Count(r.NeedsRepository[name]), name)
	}
	sizes := Table{Title: "Latency by command size, " + r.Timing, Numbers: 5, Head: []string{"commands", "p50", "p95", "p99", "max", "size"}}
	for _, c := range r.BySize {
		l := c.Latency
		sizes.add(report.Count(c.Commands), report.Micros(l.P50), report.Micros(l.P95), report.Micros(l.P99), report.Micros(l.Max), c.Size)
	}
	slowest := Table{Title: "Slowest commands", Numbers: 1, Head: []string{"time", "where", "command"}}
	for _, e := range r.Slowest[:min(limit, len(r.Slowest))] {
		slowest.add(report.Micros(e.Took), e.Where(), quote.Clip(e.Command, 60))
	}
	sessions := Table{Title: "Time added per session", Numbers: 3, Head: []string{"added", "commands", "denied", "session"}, More: len(r.Sessions) - limit}
	for _, s := range r.Sessions[:min(limit, len(r.Sessions))] {
		sessions.add(report.Micros(s.Added), report.Count(s.Commands), report.Count(s.Denied), s.ID)
	}
	unread := Table{Title: "Unread", Head: []string{"where", "why"}, More: r.Unread - limit}
	for _, u := range r.UnreadLines[:min(limit, len(r.UnreadLines))] {
		unread.add(Entry{Place: u.Place}.Where(), u.Why)
	}
	return slices.DeleteFunc([]Table{rules, sizes, slowest, sessions, unread}, func(t Table) bool { return t.Rows == nil })
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Facts returns the lines that describe the run.
func (r *Report) Facts() []string {
	var formats []string
	for _, name := range slices.Sorted(maps.Keys(r.ByFormat)) {
		formats = append(formats, name+" "+report.Count(r.ByFormat[name]))
	}
	read := fmt.Sprintf("Read: %s in %.1f s", report.Plural(r.Files, "file"), r.Seconds)
	if formats != nil {
		read += " (" + strings.Join(formats, ", ") + ")"
	}
	if r.Duplicates > 0 {
		read += "; " + report.Plural(r.Duplicates, "duplicate") + " dropped"
	}
	if r.PowerShell > 0 {
		read += "; " + report.Plural(r.PowerShell, "PowerShell command") + " left out"
	}
	latency := fmt.Sprintf("Latency, %s: %s", r.Timing, r.Latency)
	if r.Budget > 0 {
		latency += "; budget for p99 " + report.Micros(r.Budget)
	}
	facts := []string{"Gate: " + r.Gate, read, latency}
	if r.Protocol != "" {
		facts = append(facts, "Protocol: "+r.Protocol.Title())
	}
	for _, command := range r.Unguarded {
		facts = append(facts, "Not stopped even when typed plainly: "+command)
	}
	if c := r.Against; c != nil {
		line := fmt.Sprintf("Against %s: %s compared, %s newly blocked, %s newly let through",
			c.With, report.Count(c.Compared), report.Count(c.Stricter.Count), report.Count(c.Looser.Count))
		if c.New > 0 {
			line += "; " + report.Count(c.New) + " not in that report"
		}
		facts = append(facts, line)
	}
	if o := r.Oracle; o != nil {
		recorded := "a git or gh stub"
		if o.Programs != nil {
			recorded = "git, gh or one of: " + strings.Join(o.Programs, ", ")
		}
		facts = append(facts, fmt.Sprintf("Oracle: %s run in %s; %s (%s) reached %s; %s stopped at a limit",
			report.Plural(o.Commands, "distinct command"), strings.Join(o.Shells, ", "),
			report.Count(o.Reached), report.Percent(o.Reached, o.Commands), recorded, report.Count(o.Stopped)))
		if o.MissingShells != nil {
			facts = append(facts, "Not installed, so not tried: "+strings.Join(o.MissingShells, ", "))
		}
	}
	if !r.Masked {
		facts = append(facts, "Secrets are NOT masked.")
	}
	return facts
}
