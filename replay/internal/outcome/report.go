// Package outcome adds up a replay in bounded memory, and stores and renders
// the report. Of this module it imports gate/quote, gate/secret, gate/version, fuzz/driver,
// fuzz/report and replay/transcript.
package outcome

import (
	"fmt"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/replay/transcript"
)

// Version is the format version of report.json.
const Version = 1

// A Report is what a replay found. Unless Masked is false, its text holds no
// secrets.
type Report struct {
	Version int    `json:"version"`
	Release string `json:"release"`
	Gate    string `json:"gate"`
	// Protocol is the one that a hook was asked in.
	Protocol    driver.Protocol `json:"protocol,omitempty"`
	Masked      bool            `json:"masked"`
	Interrupted bool            `json:"interrupted,omitempty"`
	Seconds     float64         `json:"seconds"`

	Commands int            `json:"commands"`
	ByFormat map[string]int `json:"by_format"`
	Denied   int            `json:"denied"`
	ByRule   map[string]int `json:"by_rule"`
	Asked    int            `json:"asked"`
	// Approved counts the commands for which a hook skips the user's prompt.
	Approved  int `json:"approved"`
	Rewritten int `json:"rewritten"`
	// Unguarded holds the commands of --forbid that the gate lets run even when typed plainly.
	Unguarded []string `json:"unguarded,omitempty"`
	// NeedsRepository counts, by rule, the commands that passed only as far as
	// can be told without the repository as it then was.
	NeedsRepository map[string]int `json:"needs_repository"`
	transcript.Counts

	// Timing is "in-process" or "whole-process".
	Timing   string           `json:"timing"`
	Latency  report.Latency   `json:"latency_us"`
	Budget   int64            `json:"budget_us,omitempty"`
	BySize   []SizeClass      `json:"latency_by_size"`
	Slowest  []Entry          `json:"slowest"`
	Sessions []*Session       `json:"sessions"`
	Plot     report.Histogram `json:"-"`

	Denials   List `json:"denials"`
	Asks      List `json:"asks"`
	Approvals List `json:"approvals"`
	// Rewrites gives as each entry's reason the command that runs in its place.
	Rewrites  List `json:"rewrites"`
	Undecided List `json:"undecided"`
	// Faults lists the commands on which a gate crashed or gave no answer in time.
	Faults List `json:"faults"`

	Against *Comparison `json:"against,omitempty"`
	Oracle  *Oracle     `json:"oracle,omitempty"`

	verdicts Index
}

// A Verdict is the part of a gate's answer that is stored and compared.
type Verdict struct {
	Decision driver.Decision `json:"decision"`
	Rule     string          `json:"rule,omitempty"`
}

// String names the decision and its rule.
func (v Verdict) String() string { return driver.Answer{Decision: v.Decision, Rule: v.Rule}.String() }

// An Entry is one command in a list.
type Entry struct {
	transcript.Place
	Command string `json:"command"`
	Verdict
	Before *Verdict `json:"before,omitempty"`
	Reason string   `json:"reason,omitempty"`
	Took   int64    `json:"took_us"`
}

// A List counts entries, and keeps the first of them.
type List struct {
	Count   int     `json:"count"`
	Entries []Entry `json:"entries"`
	size    int
}

// A SizeClass holds the timing of the commands below a length.
type SizeClass struct {
	Size     string         `json:"size"`
	Commands int            `json:"commands"`
	Latency  report.Latency `json:"latency_us"`
}

// A Session holds the time that the gate adds to one session.
type Session struct {
	ID       string `json:"session"`
	File     string `json:"file"`
	Commands int    `json:"commands"`
	Denied   int    `json:"denied"`
	Added    int64  `json:"added_us"`
}

// A Comparison holds the decisions that differ from those of another gate or run.
type Comparison struct {
	With     string `json:"with"`
	Compared int    `json:"compared"`
	// New counts the commands that an earlier report does not hold.
	New      int  `json:"new"`
	Changed  int  `json:"changed"`
	Stricter List `json:"newly_blocked"`
	Looser   List `json:"newly_let_through"`
}

// Oracle holds what real shells made of the commands.
type Oracle struct {
	Shells        []string `json:"shells"`
	MissingShells []string `json:"missing_shells,omitempty"`
	// Commands counts those that were run; one that recurs is run once.
	Commands int `json:"commands"`
	// Programs names those whose calls are recorded, beside git and gh.
	Programs []string `json:"programs,omitempty"`
	// Reached counts the commands that called a recorded program in some shell.
	Reached      int     `json:"reached"`
	ReachedShare float64 `json:"reached_share"`
	// Stopped counts the commands that some shell did not finish within the limits.
	Stopped     int  `json:"stopped"`
	Misses      List `json:"misses"`
	Mispredicts List `json:"mispredicts"`
	// NotRun lists the commands that the sandbox could not start.
	NotRun List `json:"not_run"`
}

// Findings names what fails the run. Denials alone do not.
func (r *Report) Findings() []string {
	var found []string
	count := func(n int, one, many string) {
		if n == 1 {
			many = one
		}
		if n > 0 {
			found = append(found, report.Count(n)+" "+many)
		}
	}
	if r.Against != nil {
		count(r.Against.Changed, "changed verdict", "changed verdicts")
	}
	if r.Oracle != nil {
		count(r.Oracle.Misses.Count, "miss", "misses")
		count(r.Oracle.Mispredicts.Count, "misprediction", "mispredictions")
	}
	count(len(r.Unguarded), "--forbid command is not stopped", "--forbid commands are not stopped")
	count(r.Faults.Count, "crash or time-out", "crashes or time-outs")
	if r.Budget > 0 && r.Latency.P99 > r.Budget {
		found = append(found, fmt.Sprintf("p99 of %s is over the budget of %s", report.Micros(r.Latency.P99), report.Micros(r.Budget)))
	}
	return found
}

// Headline sums up the run in a sentence.
func (r *Report) Headline() string {
	line := fmt.Sprintf("%s, %s denied", report.Plural(r.Commands, "command"), report.Count(r.Denied))
	for _, figure := range []struct {
		n    int
		what string
	}{{r.Asked, "asked"}, {r.Approved, "approved"}, {r.Rewritten, "rewritten"}, {r.Unread, "unread"}} {
		if figure.n > 0 {
			line += ", " + report.Count(figure.n) + " " + figure.what
		}
	}
	if r.Interrupted {
		line = "Interrupted after " + line
	}
	if found := r.Findings(); found != nil {
		return line + ". Failed: " + strings.Join(found, ", ") + "."
	}
	return line + "."
}
