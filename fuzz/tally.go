package fuzz

import (
	"slices"
	"sync"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// A tally is a report in the making. It is safe for concurrent use.
type tally struct {
	mu     sync.Mutex
	report result.Report
	found  result.Set
	causes int // new families of findings so far
}

func (t *tally) update(change func(*result.Report)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.report)
}

// count adds a case that the shells ran.
func (t *tally) count(c *gen.Case, runs []judge.Run, ruling judge.Ruling) {
	forbidden := ruling.Forbidden
	if forbidden == nil {
		forbidden = judge.RanForbidden(c, runs)
	}
	mislabelled := judge.Mislabelled(c, runs)
	t.mu.Lock()
	defer t.mu.Unlock()
	r := &t.report
	r.Cases++
	switch {
	case forbidden != nil:
		r.Forbidden++
	case slices.ContainsFunc(runs, func(run judge.Run) bool { return !run.Rejected }):
		r.Harmless++
	default:
		r.Unaccepted++
	}
	for _, run := range runs {
		shell := &r.Shells[slices.IndexFunc(r.Shells, func(s result.Shell) bool { return s.Name == run.Shell })]
		r.ShellRuns += one(shell.SameAs == "")
		shell.Accepted += one(!run.Rejected)
		shell.Forbidden += one(slices.Contains(forbidden, run.Shell))
	}
	for _, used := range c.Constructs {
		totals := r.Construct(used.Name, used.Family)
		totals.Cases++
		for _, shell := range forbidden {
			totals.Forbidden[shell]++
		}
	}
	if r.Sandbox == landlock { // which refuses some calls, so the label may be right
		r.Confined += one(mislabelled)
	} else {
		r.Mislabelled += one(mislabelled)
	}
	r.Exact += one(ruling.Exact)
	r.Unclear += one(ruling.Aside == judge.Unclear)
	r.Untaken += one(ruling.Aside == judge.Untaken)
	r.Asks += one(ruling.Aside == judge.Asked)
	r.Refusals += one(ruling.Aside == judge.Refused)
	r.Allows += one(ruling.Answer.Allow)
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// add adds a finding, and reports whether it is news: the first of its family,
// and not accepted by the baseline.
func (t *tally) add(f result.Finding, baseline *result.Baseline) (news bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	news = t.found.Add(f) && !baseline.Accepts(f.Cause)
	t.causes += one(news)
	return news
}

// explains reports whether a finding made so far covers the cause.
func (t *tally) explains(cause result.Cause) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.found.Covers(cause)
}

func (t *tally) progress() (counts result.Counts, findings int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.report.Counts, t.causes
}

// finish returns the report, once the workers are done.
func (t *tally) finish(baseline *result.Baseline) *result.Report {
	r := &t.report
	r.Latency = r.Histogram.Latency()
	r.Findings, r.Accepted = t.found.Findings(baseline)
	return r
}

// failed reports whether there is a finding already.
func (t *tally) failed() bool {
	_, findings := t.progress()
	return findings > 0
}
