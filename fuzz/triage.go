package fuzz

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/quote"
)

func (c *campaign) byShells(ctx context.Context, w *worker, j judge.Judge, tc *gen.Case) (judge.Ruling, []judge.Run, error) {
	runs, err := w.run(ctx, tc)
	if err != nil {
		return judge.Ruling{}, nil, err
	}
	ruling, err := j.Case(ctx, tc, runs)
	return ruling, runs, err
}

// shrink returns the smallest case that fails as tc does, or nil if tc does not.
func shrink(tc *gen.Case, fails func(*gen.Case) (bool, error)) (*gen.Case, error) {
	failed, err := fails(tc)
	if !failed || err != nil {
		return nil, err
	}
	small := gen.Minimize(tc, func(cut *gen.Case) bool {
		if err == nil {
			failed, err = fails(cut)
		}
		return failed && err == nil
	})
	return small, err
}

// confirm reruns a minimal case, in fresh shells and with no cached answer, and
// records it if it fails again.
func (c *campaign) confirm(ctx context.Context, w *worker, tc *gen.Case, kind judge.Kind) (bool, error) {
	key := keyOf(kind, judge.Query(tc), tc.Replies, tc.Constructs)
	f, ok := c.confirmed.get(key)
	if !ok {
		for range tries(kind) {
			ruling, runs, err := c.byShells(ctx, w, c.fresh, tc)
			if err != nil || ruling.Kind != kind {
				return false, err
			}
			f = c.finding(result.Syntax, tc, runs, ruling)
		}
		c.confirmed.put(key, f)
	}
	c.record(f)
	return true, nil
}

// tries returns how often a fault must recur. A busy machine can make any gate
// slow once.
func tries(kind judge.Kind) int { return 1 + one(kind == judge.Slow) }

func cause(group result.Group, tc *gen.Case, ruling judge.Ruling) result.Cause {
	cause := result.Cause{Kind: ruling.Kind, Group: group}
	for _, used := range tc.Constructs {
		cause.Constructs = append(cause.Constructs, used.Name)
	}
	if cause.Constructs == nil {
		cause.Constructs = []string{"plain call: " + ruling.Subject}
	}
	slices.Sort(cause.Constructs)
	return cause
}

func (c *campaign) finding(group result.Group, tc *gen.Case, runs []judge.Run, ruling judge.Ruling) result.Finding {
	q := judge.Query(tc)
	f := result.Finding{
		Cause: cause(group, tc, ruling), Command: tc.Text, Shells: append([]string{}, ruling.Shells...), Detail: ruling.Detail,
		Cases: 1, Gate: brief(ruling.Answer), Runs: shown(runs),
		Files: q.Files, Dirs: q.Dirs, Forbid: c.Forbid, Want: ruling.Want, Bound: ruling.Bound, Rules: ruling.Rules,
	}
	for _, used := range tc.Constructs {
		f.Families, f.Rarity = append(f.Families, used.Family), f.Rarity+int(used.Rarity)
	}
	slices.Sort(f.Families)
	f.Families = slices.Compact(f.Families)
	if f.Families == nil {
		f.Families = f.Constructs
	}
	if !utf8.ValidString(tc.Text) {
		f.Bytes = []byte(tc.Text)
	}
	if ruling.Kind == judge.Slow && ruling.MaxWork == 0 {
		f.Budget = c.Budget.Microseconds()
	}
	return f
}

// brief returns as much of an answer as a report keeps.
func brief(a driver.Answer) driver.Answer {
	a.Reason, a.Verdict = strings.Clone(quote.Clip(a.Reason, 1000)), nil
	return a
}

// named returns a finding whose cause is a form within a family of its own,
// rather than the constructs of its case.
func named(f result.Finding, family, form string) result.Finding {
	f.Families, f.Constructs = []string{family}, []string{form}
	return f
}

func (c *campaign) record(f result.Finding) {
	if c.Known.Excuses(f) {
		c.tally.update(func(r *result.Report) { r.Known++ })
		return
	}
	if !c.tally.add(f, c.Baseline) {
		return
	}
	c.log.Println(fmt.Sprintf("%s %s", report.StyleFor(c.Log).Bad(string(f.Kind)+":"), report.Line(f.Brief(), 100)))
	if c.FailFast {
		c.stop(errFound)
	}
}
