// Package result holds what a campaign found: findings grouped by cause, the
// counts around them, and their stored and printed forms. It runs nothing, and
// of this module imports fuzz/driver, fuzz/gen, fuzz/judge, fuzz/report and
// gate/quote.
package result

import (
	"slices"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/report"
)

// Version is the format version of reports, baselines and saved findings.
const Version = 1

// A Report is the content of report.json.
type Report struct {
	Version int    `json:"version"`
	Program string `json:"program"` // the release of shgate-fuzz
	Target
	Seed int64 `json:"seed"`
	// Shards lists the shards that the report covers, out of ShardCount.
	Shards      []int   `json:"shards"`
	ShardCount  int     `json:"shard_count"`
	Seconds     float64 `json:"seconds"`
	Interrupted bool    `json:"interrupted,omitempty"`
	Sandbox     string  `json:"sandbox"`
	Counts
	Shells []Shell `json:"shells"`
	// Missing names the default shells that are not installed.
	Missing []string `json:"missing_shells,omitempty"`
	// Tools holds the versions of the real git and gh, if they were run.
	Tools []string `json:"tools,omitempty"`
	// Policy is what another gate said to each plain call.
	Policy []PlainCall `json:"policy,omitempty"`
	// Scenarios is set in the report of shgate-fuzz scenarios.
	Scenarios *Scenarios `json:"scenarios,omitempty"`
	// Hook is nil for the built-in gate.
	Hook *HookReport `json:"hook,omitempty"`

	// Findings holds one entry for each cause, the one to fix first at the front.
	Findings []Finding `json:"findings"`
	// Accepted holds the findings that the baseline covers.
	Accepted []Finding `json:"accepted,omitempty"`
	// Errors holds faults of the harness itself.
	Errors []HarnessError `json:"errors,omitempty"`
	// Refused maps a construct that the gate denies whatever it holds to an example.
	Refused map[string]string `json:"refused,omitempty"`
	Probes  []Probe           `json:"probes,omitempty"`

	Constructs map[string]*Construct `json:"constructs"`
	Latency    report.Latency        `json:"latency_us"`
	Histogram  report.Histogram      `json:"latency_histogram"`
}

// A Target is the gate under test, as the command line named it.
type Target struct {
	// Gate is the hook's command, or "" for the built-in gate.
	Gate   string   `json:"gate"`
	Repo   string   `json:"repo,omitempty"`
	Home   string   `json:"home,omitempty"`
	Host   string   `json:"host,omitempty"`
	Forbid []string `json:"forbid,omitempty"`
	// Only, if not empty, names the rules of the catalogue to ask a hook about.
	Only []string `json:"only_rules,omitempty"`
}

// Counts are the totals of a campaign. Each adds up over shards.
type Counts struct {
	Cases     int `json:"cases"` // run in the real shells
	ShellRuns int `json:"shell_runs"`
	// Screened cases were judged by the generator's labels, without a shell.
	Screened    int `json:"screened"`
	RealTool    int `json:"real_tool_cases"`
	Respellings int `json:"respellings"`
	// ToolRefused counts the real-tool cases that showed nothing, because the
	// tool refused its arguments or is not installed.
	ToolRefused int `json:"real_tool_refused"`

	Forbidden  int `json:"ran_forbidden"` // cases in which a shell ran a forbidden call
	Harmless   int `json:"ran_nothing_forbidden"`
	Unaccepted int `json:"accepted_by_no_shell"`

	Unclear  int `json:"unclear_beyond_parser"`
	Untaken  int `json:"denied_untaken_branch"`
	Asks     int `json:"asks"`
	Allows   int `json:"explicit_allows"`
	Rewrites int `json:"rewrites"`
	Refusals int `json:"refusals"`
	Flaky    int `json:"flaky"` // looked like findings, but not when rerun
	// Confined counts the cases whose live call Landlock kept from running.
	Confined int `json:"stopped_by_landlock"`

	Mislabelled int `json:"wrong_labels"`        // cases in which the shells did other than a template said
	Exact       int `json:"held_to_exactness"`   // cases whose prediction had to be exact
	Known       int `json:"known_differences"`   // failures that the list of known differences explains
	Kept        int `json:"kept_inputs"`         // cases kept for mutation
	Confirmed   int `json:"run_in_fresh_shells"` // cases run in shell processes of their own
}

func (c *Counts) add(other Counts) {
	c.Cases += other.Cases
	c.ShellRuns += other.ShellRuns
	c.Screened += other.Screened
	c.RealTool += other.RealTool
	c.ToolRefused += other.ToolRefused
	c.Respellings += other.Respellings
	c.Forbidden += other.Forbidden
	c.Harmless += other.Harmless
	c.Unaccepted += other.Unaccepted
	c.Unclear += other.Unclear
	c.Untaken += other.Untaken
	c.Asks += other.Asks
	c.Allows += other.Allows
	c.Rewrites += other.Rewrites
	c.Refusals += other.Refusals
	c.Flaky += other.Flaky
	c.Confined += other.Confined
	c.Mislabelled += other.Mislabelled
	c.Exact += other.Exact
	c.Known += other.Known
	c.Kept += other.Kept
	c.Confirmed += other.Confirmed
}

// A Shell is one of the real shells, with its totals.
type Shell struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	// SameAs names the shell that is the same binary, and that ran for both.
	SameAs    string `json:"same_as,omitempty"`
	Accepted  int    `json:"accepted"`      // cases that it did not reject
	Forbidden int    `json:"ran_forbidden"` // cases in which it ran a forbidden call
}

// A Construct holds the totals of the cases that used one construct.
type Construct struct {
	Family string `json:"family"`
	Cases  int    `json:"cases"`
	// Forbidden maps a shell to the cases in which it ran a forbidden call.
	Forbidden map[string]int `json:"ran_forbidden"`
}

// Construct returns the totals of a construct, adding it if it is new.
func (r *Report) Construct(name, family string) *Construct {
	if r.Constructs == nil {
		r.Constructs = make(map[string]*Construct)
	}
	if r.Constructs[name] == nil {
		r.Constructs[name] = &Construct{Family: family, Forbidden: make(map[string]int)}
	}
	return r.Constructs[name]
}

// Refuse notes a construct that the gate denies on purpose, keeping the shortest example.
func (r *Report) Refuse(construct, example string) {
	if r.Refused == nil {
		r.Refused = make(map[string]string)
	}
	if old, ok := r.Refused[construct]; !ok || shorter(example, old) < 0 {
		r.Refused[construct] = example
	}
}

// A Probe is the gate's answer to a malformed or very large input.
type Probe struct {
	Name   string        `json:"name"`
	Answer driver.Answer `json:"answer"`
	Micros int64         `json:"latency_us"`
}

// A HarnessError is a case on which the generator and the shells disagree.
type HarnessError struct {
	Command string `json:"command"`
	Detail  string `json:"detail"`
	// With describes the case's files, directories and stubs' replies, one a line.
	With []string `json:"with,omitempty"`
}

// maxErrors bounds the list: one error already voids a campaign.
const maxErrors = 20

// AddError notes a fault of the harness, once, and reports whether it did.
func (r *Report) AddError(e HarnessError) bool {
	same := func(old HarnessError) bool { return old.Command == e.Command && old.Detail == e.Detail }
	if len(r.Errors) >= maxErrors || slices.ContainsFunc(r.Errors, same) {
		return false
	}
	r.Errors = append(r.Errors, e)
	return true
}

// Ran returns the number of cases of any kind.
func (c Counts) Ran() int { return c.Cases + c.Screened + c.RealTool + c.Respellings }

// ExitCode returns 0 if the campaign was clean, 1 on findings, and 2 if it
// cannot be trusted.
func (r *Report) ExitCode() int {
	switch {
	case len(r.Errors) > 0:
		return 2
	case len(r.Findings) > 0:
		return 1
	case r.Ran() == 0:
		return 2
	}
	return 0
}
