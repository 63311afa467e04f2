package fuzz

import (
	"context"
	"iter"
	"slices"
)

// schedule runs the built-in gate's cases in order until the last one, or until expired.
func (c *campaign) schedule(ctx context.Context, expired func() bool) error {
	return c.work(ctx, func(yield func(job) bool) {
		for _, list := range []iter.Seq[job]{c.sweep(expired), c.extras(), c.batches(expired)} {
			for j := range list {
				if expired() || !yield(j) {
					return
				}
			}
		}
	})
}

// past reports whether case n, counted from 0, is beyond the campaign's last.
func (c *campaign) past(n int) bool { return c.Cases > 0 && n >= c.Cases }

// owns reports whether item n of a list falls to this shard.
func (c *campaign) owns(n int) bool { return n%c.Shards == c.Shard-1 }

// extras yields this shard's checks of argument lists, respellings and probes.
func (c *campaign) extras() iter.Seq[job] {
	return func(yield func(job) bool) {
		for n, j := range slices.Concat(c.changedArguments(), c.respellings(), c.probes()) {
			if c.owns(n) && !yield(j) {
				return
			}
		}
	}
}
