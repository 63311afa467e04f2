package argv

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
)

// minimize returns the smallest misread of the same cause that cuts of m's case reach.
func (t *Tester) minimize(ctx context.Context, m *Misread) (smallest *Misread, err error) {
	smallest = m
	asked := map[string]bool{}
	start := func(*gopter.GenParameters) *gopter.GenResult { return gopter.NewGenResult(&m.Case, shrinker) }
	holds := func(value any) (any, error) {
		c := value.(*Case)
		if c == &m.Case {
			return false, nil
		}
		if err != nil || asked[c.String()] {
			return true, nil
		}
		asked[c.String()] = true
		found, failed := t.compare(ctx, *c)
		if !errors.Is(failed, errRefused) {
			err = failed
		}
		if found == nil || found.Cause() != m.Cause() {
			return true, nil
		}
		smallest = found
		return false, nil
	}
	const maxSteps = 1000
	prop.ForAll1(start, holds)(&gopter.GenParameters{MaxShrinkCount: maxSteps})
	return smallest, err
}

// shrinker is the [gopter.Shrinker] of a *Case.
func shrinker(value any) gopter.Shrink {
	cuts := value.(*Case).Cuts()
	return func() (any, bool) {
		if len(cuts) == 0 {
			return nil, false
		}
		next := &cuts[0]
		cuts = cuts[1:]
		return next, true
	}
}

// Cuts returns the case with one part left out, or a flag and its value, the
// largest parts first.
func (c Case) Cuts() []Case {
	var cuts []Case
	add := func(change func(*Case)) {
		cut := c
		change(&cut)
		cuts = append(cuts, cut)
	}
	for i := range c.Stored {
		add(func(cut *Case) { cut.Stored = without(c.Stored, i, 1) })
	}
	for i := range c.Before {
		add(func(cut *Case) { cut.Before = without(c.Before, i, 1) })
	}
	for i := range c.Env {
		add(func(cut *Case) { cut.Env = without(c.Env, i, 1) })
	}
	for _, n := range [...]int{2, 1} {
		for i := 1; i+n <= len(c.Argv); i++ {
			add(func(cut *Case) { cut.Argv = without(c.Argv, i, n) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		add(func(cut *Case) {
			cut.Files = maps.Clone(c.Files)
			delete(cut.Files, name)
		})
	}
	if c.Stdin != "" {
		add(func(cut *Case) { cut.Stdin = "" })
	}
	return cuts
}

func without[T any](list []T, from, n int) []T { return slices.Concat(list[:from], list[from+n:]) }
