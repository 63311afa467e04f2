package fuzz

import (
	"context"
	"slices"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/oracle"
)

// reduce shrinks a case on which the built-in gate fails in fresh shells, and
// records it if the minimal case fails there too.
func (c *campaign) reduce(ctx context.Context, w *worker, tc *gen.Case, runs []judge.Run, first judge.Ruling, expired func() bool) error {
	if first.Labelled {
		c.record(c.labelledFinding(tc, runs, first))
		return nil
	}
	// A campaign against the clock spends none of it on a cause that it has
	// found. One with a fixed number of cases must not depend on what came first.
	if c.guided() && (c.tally.explains(c.textFinding(tc, runs, first).Cause) || expired() && c.tally.failed()) {
		return nil
	}
	r := reduction{campaign: c, worker: w, first: first, shells: w.witnesses(first)}
	for _, previews := range []map[*gen.Case][]judge.Run{{}, nil} {
		r.previews = previews
		held, err := r.run(ctx, tc)
		if held {
			return nil
		}
		if err != nil {
			c.recordUnshrunk(tc, runs, first)
			return err
		}
	}
	c.tally.update(func(r *result.Report) { r.Flaky++ })
	return nil
}

// labelledFinding returns the finding of a case that is small already, and
// would lose its labels if it were shrunk.
func (c *campaign) labelledFinding(tc *gen.Case, runs []judge.Run, ruling judge.Ruling) result.Finding {
	if !tc.Vetted {
		return c.textFinding(tc, runs, ruling)
	}
	f := c.finding(result.Syntax, tc, runs, ruling)
	f.Families = []string{"template: " + f.Title()}
	return f
}

// recordUnshrunk records a case that the campaign's end found half shrunk,
// unless it may be a known difference. One late answer may be the machine's fault.
func (c *campaign) recordUnshrunk(tc *gen.Case, runs []judge.Run, ruling judge.Ruling) {
	ruling.Detail += " The campaign ended before this was shrunk."
	f := c.textFinding(tc, runs, ruling)
	if ruling.Kind != judge.Slow && !c.Known.MayExcuse(f) {
		c.record(f)
	}
}

// witnesses returns the shells that it takes to show a fault: one for a call
// that was made, all for a call that none makes, and none for the gate's failure.
func (w *worker) witnesses(ruling judge.Ruling) []oracle.Shell {
	switch {
	case ruling.Kind == judge.Crash, ruling.Kind == judge.Slow:
		return nil
	case ruling.Exact:
		return w.Shells
	}
	i := slices.IndexFunc(w.Shells, func(s oracle.Shell) bool { return slices.Contains(ruling.Shells, s.Name) })
	return w.Shells[i : i+1]
}

// A reduction is one attempt to shrink a case while it fails in the same way.
type reduction struct {
	*campaign
	worker *worker
	first  judge.Ruling
	shells []oracle.Shell
	// previews holds the runs of the next cuts. If it is nil, each cut runs in
	// fresh shells, since a preview has misled.
	previews map[*gen.Case][]judge.Run
	err      error
}

func (r *reduction) run(ctx context.Context, tc *gen.Case) (held bool, err error) {
	if len(tc.Constructs) > 0 {
		tc = r.minimize(ctx, tc)
		// A baseline may name the templates that a finding was made of.
		if r.Baseline.Accepts(cause(result.Syntax, tc, r.first)) {
			return r.confirm(ctx, r.worker, tc, r.first.Kind)
		}
	}
	tc = r.minimize(ctx, tc.AsText())
	if r.err != nil {
		return false, r.err
	}
	var f result.Finding
	for range tries(r.first.Kind) {
		ruling, runs, err := r.byShells(ctx, r.worker, r.fresh, tc)
		if err != nil || ruling.Kind != r.first.Kind {
			return false, err
		}
		f = r.textFinding(tc, runs, ruling)
	}
	r.record(f)
	return true, nil
}

func (r *reduction) minimize(ctx context.Context, tc *gen.Case) *gen.Case {
	ahead := func(cuts []*gen.Case) {
		if r.previews == nil || r.err != nil {
			return
		}
		clear(r.previews)
		var runs [][]judge.Run
		runs, r.err = r.worker.preview(ctx, r.shells, cuts)
		for i := range runs {
			r.previews[cuts[i]] = runs[i]
		}
	}
	return gen.MinimizeAhead(tc, func(cut *gen.Case) bool {
		if r.err != nil {
			return false
		}
		var fails bool
		fails, r.err = r.fails(ctx, cut)
		return fails
	}, ahead)
}

func (r *reduction) fails(ctx context.Context, cut *gen.Case) (bool, error) {
	a, err := r.gate.Ask(ctx, judge.Query(cut))
	if err != nil {
		return false, err
	}
	runs := r.previews[cut]
	if runs == nil {
		if runs, err = judge.ObserveIn(ctx, r.worker.oracle, r.shells, cut); err != nil {
			return false, err
		}
	}
	ruling := r.judgeIn(r.worker, r.shells).Rule(cut, runs, a)
	return ruling.Kind == r.first.Kind && ruling.Aspect == r.first.Aspect && !unfinished(runs), nil
}

// textFinding returns a finding whose cause is the features of its text, the
// way in which the gate is wrong, and the shell that shows it unless all do.
func (c *campaign) textFinding(tc *gen.Case, runs []judge.Run, ruling judge.Ruling) result.Finding {
	f := c.finding(result.Syntax, tc.AsText(), runs, ruling)
	features := shelltext.Features(tc.Text)
	for _, file := range tc.Files {
		features = append(features, shelltext.Features(file.Text)...)
	}
	if len(features) == 0 {
		features = []string{"plain: " + tc.Text}
	}
	slices.Sort(features)
	features = slices.Compact(features)
	if len(ruling.Shells) > 0 && len(ruling.Shells) < len(runs) {
		features = append(features, "in "+ruling.Shells[0])
	}
	if ruling.Aspect != "" {
		features = append(features, ruling.Aspect)
	}
	f.Constructs, f.Families, f.Rarity = features, features, len(features)
	return f
}
