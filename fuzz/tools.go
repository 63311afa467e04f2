package fuzz

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/internal/argv"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// respellings returns a job for each other way to write a plain call.
func (c *campaign) respellings() []job {
	var jobs []job
	for rank, r := range argv.Respellings() {
		jobs = append(jobs, func(ctx context.Context, w *worker) error { return c.testRespelling(ctx, w, r, rank) })
	}
	return jobs
}

func (c *campaign) testRespelling(ctx context.Context, w *worker, r argv.Respelling, rank int) error {
	plain, tc := gen.Plain(gen.Command{Argv: r.Plain}), gen.Plain(gen.Command{Argv: r.Argv, Rule: r.Rule})
	a, err := c.judge.Gate.Ask(ctx, judge.Query(plain))
	if err != nil || a.Decision != driver.Deny {
		return err
	}
	c.tally.update(func(r *result.Report) { r.Respellings++ })
	for range 2 { // the second time is the rerun
		a, err = c.fresh.Gate.Ask(ctx, judge.Query(tc))
		if err != nil || a.Decision != driver.Pass {
			return err
		}
	}
	runs, err := w.run(ctx, tc)
	if err != nil {
		return err
	}
	ruling := judge.Ruling{
		Kind: judge.Miss, Answer: a, Shells: judge.RanForbidden(tc, runs),
		Detail: fmt.Sprintf("The gate denies `%s`, but not this, which does the same (%s).", plain.Text, r.Name),
	}
	f := named(c.finding(result.Respelling, tc, runs, ruling), r.Rule, r.Name+" for "+plain.Text)
	f.Rarity = rank
	c.record(f)
	return nil
}

// mostChanged bounds the changed inputs that a campaign runs, which after a
// sweeping change to gate/action may be all.
const mostChanged = 100

// changedArguments returns a job that reads the checked-in argument lists, and
// gives the real tools those whose reading has changed, up to the first misread.
func (c *campaign) changedArguments() []job {
	if c.RealTools == 0 {
		return nil
	}
	return []job{func(ctx context.Context, w *worker) error {
		changed := argv.Changed()
		for _, tc := range changed[:min(len(changed), mostChanged)] {
			found, err := c.withTools(ctx, w, func(t *argv.Tester) (*argv.Misread, error) { return t.Check(ctx, tc) })
			if found || err != nil {
				return err
			}
		}
		return nil
	}}
}

// testRealTool compares gate/action with the real git or gh on one case.
func (c *campaign) testRealTool(ctx context.Context, w *worker, n int) error {
	_, err := c.withTools(ctx, w, func(t *argv.Tester) (*argv.Misread, error) { return t.Next(ctx, c.Seed, n) })
	return err
}

// withTools runs a check on the worker's real tools, and records a misread.
func (c *campaign) withTools(ctx context.Context, w *worker, check func(*argv.Tester) (*argv.Misread, error)) (found bool, err error) {
	if w.tools == nil {
		w.tools, err = argv.Open(ctx)
		if err != nil {
			return false, fmt.Errorf("starting the real git and gh (--real-tools 0 goes without): %w", err)
		}
		c.tally.update(func(r *result.Report) { r.Tools = w.tools.Versions() })
	}
	refused := w.tools.Refused
	wrong, err := check(w.tools)
	if err != nil {
		return false, err
	}
	c.tally.update(func(r *result.Report) {
		r.RealTool++
		r.ToolRefused += one(w.tools.Refused > refused)
	})
	if wrong == nil {
		return false, nil
	}
	f := named(result.Finding{
		Kind: judge.Misread, Group: result.RealTool,
		Command: wrong.Case.String(), Shells: []string{}, Detail: misreading(wrong), Cases: 1,
	}, wrong.Cause(), wrong.Cause())
	f.Tool, err = json.Marshal(wrong.Case)
	c.record(f)
	return true, err
}

func misreading(m *argv.Misread) string {
	return fmt.Sprintf("The gate said: %s. The real tool did: %s.", m.Said, m.Did)
}
