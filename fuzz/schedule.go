package fuzz

import (
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
)

const (
	// leadingCases come before the respellings and probes, so that a slow
	// gate's most everyday faults show within seconds.
	leadingCases = 40
	// leadingPairs come before the first deep tree. There are too many pairs to
	// finish, so after these, pairs and trees take turns.
	leadingPairs = 200
)

// schedule runs the cases in order until the last one, or until expired.
func (c *campaign) schedule(ctx context.Context, expired func() bool) error {
	run := func(lists ...iter.Seq[job]) error {
		return c.work(ctx, func(yield func(job) bool) {
			for _, list := range lists {
				for j := range list {
					if expired() || !yield(j) {
						return
					}
				}
			}
		})
	}
	if c.hook == nil {
		return run(c.extras(), c.batches(expired))
	}

	// Asking a program is dear, so it gets each construct alone first.
	singles := slices.Collect(c.forms.Singles())
	lead := min(leadingCases, len(singles))
	if err := run(c.tests(0, slices.Values(singles[:lead])), c.extras(), c.tests(lead, slices.Values(singles[lead:]))); err != nil {
		return err
	}
	if c.past(len(singles)) {
		return nil
	}
	var avoid avoidance
	if err := run(avoid.jobs(c, singles)); err != nil {
		return err
	}
	c.forms.Avoid = avoid.names
	return run(c.tests(len(singles), c.combinations()))
}

// past reports whether case n, counted from 0, is beyond the campaign's last.
func (c *campaign) past(n int) bool { return c.Cases > 0 && n >= c.Cases }

// owns reports whether item n of a list falls to this shard.
func (c *campaign) owns(n int) bool { return n%c.Shards == c.Shard-1 }

// extras yields this shard's respellings and probes.
func (c *campaign) extras() iter.Seq[job] {
	return func(yield func(job) bool) {
		for n, j := range slices.Concat(c.respellings(), c.probes()) {
			if c.owns(n) && !yield(j) {
				return
			}
		}
	}
}

// tests yields a job for each of this shard's cases; first is the first one's number.
func (c *campaign) tests(first int, cases iter.Seq[*gen.Case]) iter.Seq[job] {
	return func(yield func(job) bool) {
		n := first
		for tc := range cases {
			if c.past(n) || c.owns(n) && !yield(func(ctx context.Context, w *worker) error { return c.test(ctx, w, tc) }) {
				return
			}
			n++
		}
	}
}

// combinations yields pairs of constructs and deep trees, without end. The
// pairs go round all the calls that the gate forbids.
func (c *campaign) combinations() iter.Seq[*gen.Case] {
	return func(yield func(*gen.Case) bool) {
		pairs, trees := 0, 0
		tree := func() bool {
			trees++
			return yield(c.forms.Nth(c.Seed, trees-1))
		}
		for pair := range c.forms.Pairs() {
			pairs++
			if !yield(pair.Around(c.forms.Forbidden[pairs%len(c.forms.Forbidden)])) || pairs > leadingPairs && !tree() {
				return
			}
		}
		for tree() {
		}
	}
}

// An avoidance collects the constructs that fail, or are refused, by themselves.
// Cases that held them would only show the same again.
type avoidance struct {
	mu    sync.Mutex
	names []string
}

// jobs goes through the singles of all shards, so that every
// shard comes to the same list. The gate's answers to its own are cached.
func (a *avoidance) jobs(c *campaign, singles []*gen.Case) iter.Seq[job] {
	return func(yield func(job) bool) {
		for _, tc := range singles {
			if len(tc.Constructs) > 0 && !yield(func(ctx context.Context, w *worker) error { return a.consider(ctx, c, w, tc) }) {
				return
			}
		}
	}
}

func (a *avoidance) consider(ctx context.Context, c *campaign, w *worker, tc *gen.Case) error {
	ruling, _, err := c.byShells(ctx, w, c.judge, tc)
	if ruling.Aside == judge.Refused || ruling.Answer.Fault != "" && ruling.Kind != "" ||
		ruling.Kind == judge.Miss || ruling.Kind == judge.FalseBlock {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.names = append(a.names, tc.Constructs[0].Name)
	}
	return err
}
