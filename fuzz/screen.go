package fuzz

import (
	"context"
	"iter"
	"slices"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// sweep yields the jobs that screen the fixed cases, which takes about two seconds.
// A campaign of few cases takes only as many as it screens at random.
func (c *campaign) sweep(expired func() bool) iter.Seq[job] {
	const chunk = 256
	fixed := slices.Concat(c.source.fixed, c.source.costly)
	if !c.guided() {
		fixed = fixed[:min(len(fixed), c.Cases*c.Screen)]
	}
	return func(yield func(job) bool) {
		for n, cases := range slices.Collect(slices.Chunk(fixed, chunk)) {
			screen := func(ctx context.Context, w *worker) error {
				trials, err := c.screen(ctx, cases)
				if err != nil {
					return err
				}
				return c.tryAllReplies(ctx, w, suspects(trials), expired)
			}
			if c.Screen > 0 && c.owns(n) && !yield(screen) {
				return
			}
		}
	}
}

// screen has the gate read cases, and marks the suspects. It returns none if the
// gate hangs on one.
func (c *campaign) screen(ctx context.Context, cases []*gen.Case) ([]trial, error) {
	trials := c.read(ctx, cases)
	for len(trials) < len(cases) {
		// The gate hangs on this one, or the machine is busy.
		next := cases[len(trials)]
		a, err := c.direct().Ask(ctx, judge.Query(next))
		if err != nil {
			return nil, err
		}
		if a.Fault == driver.Timeout {
			c.recordHang(next, a)
			return nil, nil
		}
		trials = append(trials, trial{Case: next, answer: a})
		trials = append(trials, c.read(ctx, cases[len(trials):])...)
	}
	for i, t := range trials {
		trials[i].suspect = c.judge.Failure(t.answer).Kind != "" || suspect(t.Case, t.answer.Verdict)
		if t.Record != nil && !t.Costly() && c.guided() && (trials[i].suspect || t.answer.Verdict.Work != t.Record.Work) {
			c.source.noteChange(t.Case, trials[i].suspect && !judge.Blind(t.answer.Verdict))
		}
	}
	c.tally.update(func(r *result.Report) { r.Screened += len(cases) })
	return trials, nil
}

// read returns the gate's answers to as many cases as it reads in half of the time
// that one may take. A goroutine and a timer for each would add a fifth to its work.
func (c *campaign) read(ctx context.Context, cases []*gen.Case) (trials []trial) {
	ctx, cancel := context.WithTimeout(ctx, c.builtin.Request.Timeout/2)
	defer cancel()
	untimed := c.direct()
	untimed.Request.Timeout = 0
	answered := make(chan trial, len(cases))
	go func() {
		defer cancel()
		for _, tc := range cases {
			a, err := untimed.Ask(ctx, judge.Query(tc))
			if err != nil {
				return // ctx has ended
			}
			answered <- trial{Case: tc, answer: a}
		}
	}()
	<-ctx.Done()
	for range len(answered) {
		trials = append(trials, <-answered)
	}
	return trials
}

// recordHang records a case on which the gate has twice run out of time. It is not
// shrunk, since each try would leave a goroutine running for good.
func (c *campaign) recordHang(tc *gen.Case, a driver.Answer) {
	c.record(named(c.finding(result.Failure, tc.AsText(), nil, c.judge.Failure(a)), "no answer", "no answer"))
}

func suspects(trials []trial) (found []trial) {
	for _, t := range trials {
		if t.suspect {
			found = append(found, t)
		}
	}
	return found
}
