package fuzz

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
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
	r := reduction{campaign: c, worker: w, first: first, runs: runs, shells: w.witnesses(first)}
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
		ruling.Detail += " If that is meant, run make inputs INPUTSTIME=0."
		form := fmt.Sprintf("input %08x", crc32.ChecksumIEEE([]byte(tc.Text)))
		return named(c.finding(result.Syntax, tc, runs, ruling), "recorded answer", form)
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
	runs   []judge.Run // of the first ruling
	shells []oracle.Shell
	// previews holds the runs of the next cuts. If it is nil, each cut runs in
	// fresh shells, since a preview has misled.
	previews map[*gen.Case][]judge.Run
	// known says that a cut was small enough to show a known cause, which ends the reduction.
	known bool
	err   error
}

func (r *reduction) run(ctx context.Context, tc *gen.Case) (held bool, err error) {
	if r.previews != nil {
		r.preview(ctx, []*gen.Case{tc})
		if r.err != nil || !r.fails(ctx, tc, r.first.Answer) {
			return false, r.err
		}
	}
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
	if r.known {
		r.tally.update(func(report *result.Report) { report.Known++ })
		return true, nil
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
	answers := map[*gen.Case]driver.Answer{} // to the cuts that are worth a run
	ahead := func(cuts []*gen.Case) {
		clear(answers)
		var worth []*gen.Case
		for _, cut := range cuts {
			if r.err != nil || r.known || r.namesStub(tc) && !r.namesStub(cut) {
				continue
			}
			var a driver.Answer
			a, r.err = r.gate.Ask(ctx, judge.Query(cut))
			if r.err == nil && r.mayFail(a) {
				answers[cut] = a
				worth = append(worth, cut)
			}
		}
		if r.previews != nil && r.err == nil {
			r.preview(ctx, worth)
		}
	}
	return gen.MinimizeAhead(tc, func(cut *gen.Case) bool {
		a, worth := answers[cut]
		if !worth || r.err != nil || r.known || !r.fails(ctx, cut, a) {
			return false
		}
		r.known = r.Known.Excuses(r.textFinding(cut, r.runs, r.first))
		return true
	}, ahead)
}

// namesStub reports whether a case may still make a call, if it has to.
func (r *reduction) namesStub(tc *gen.Case) bool {
	named := func(program string) bool { return strings.Contains(tc.Text, program) }
	return len(r.shells) == 0 || len(tc.Files) > 0 || slices.ContainsFunc(r.worker.programs(), named)
}

// mayFail reports whether any runs could make an answer wrong in the same way as the first.
func (r *reduction) mayFail(a driver.Answer) bool {
	switch {
	case a.Verdict == nil, r.first.Kind == judge.Crash, r.first.Kind == judge.Slow:
		return true
	case r.first.Want != nil && r.first.Want.Unless.MadeBy(a.Verdict):
		return false
	}
	return r.first.Kind == judge.Mispredict || a.Decision == r.first.Answer.Decision
}

func (r *reduction) preview(ctx context.Context, cuts []*gen.Case) {
	clear(r.previews)
	var runs [][]judge.Run
	runs, r.err = r.worker.preview(ctx, r.shells, cuts)
	for i := range runs {
		r.previews[cuts[i]] = runs[i]
	}
}

func (r *reduction) fails(ctx context.Context, cut *gen.Case, a driver.Answer) bool {
	runs := r.previews[cut]
	if runs == nil {
		runs, r.err = judge.ObserveIn(ctx, r.worker.oracle, r.shells, cut)
	}
	ruling := r.judgeIn(r.worker, r.shells).Rule(cut, runs, a)
	return r.err == nil && ruling.Kind == r.first.Kind && ruling.Aspect == r.first.Aspect && !unfinished(runs)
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
