package fuzz

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/oracle"
)

// batchSize is how many cases share the start of each shell, which costs as
// much as three of them.
const batchSize = 128

// freshEvery is how often a case runs in fresh shells though a preview would
// do, for the faults that show only there.
const freshEvery = 64

// batches yields this shard's cases of the built-in gate, a batch to a job.
func (c *campaign) batches(expired func() bool) iter.Seq[job] {
	return func(yield func(job) bool) {
		n := c.Shard - 1
		for !c.past(n) {
			var numbers []int
			for ; len(numbers) < batchSize && !c.past(n); n += c.Shards {
				numbers = append(numbers, n)
			}
			if !yield(func(ctx context.Context, w *worker) error { return c.runBatch(ctx, w, numbers, expired) }) {
				return
			}
		}
	}
}

// A trial is a case with the gate's answer, on its way to the shells.
type trial struct {
	*gen.Case
	answer driver.Answer
	// counted is false where a case is run again, or beside those that were asked for.
	counted bool
	fresh   bool
	// suspect says that the answer is at odds with what is on record about the case.
	suspect bool
	// half, if not zero, says which half of the shells previews the case: 1 or 2.
	half int
}

// direct returns the built-in gate without the hosts' protocols around it.
func (c *campaign) direct() driver.Builtin { return driver.Builtin{Request: c.builtin.Request} }

// guided reports whether cases may depend on earlier ones. With a fixed number
// of cases they must depend on neither the workers nor the shards.
func (c *campaign) guided() bool { return c.Cases == 0 }

func (c *campaign) runBatch(ctx context.Context, w *worker, numbers []int, expired func() bool) error {
	var further []*gen.Case
	for _, n := range numbers {
		further = append(further, c.source.screened(n, c.Screen)...)
	}
	screened, err := c.screen(ctx, further)
	if err != nil || len(screened) < len(further) {
		return err
	}
	trials := suspects(screened)
	for i, n := range numbers {
		tc := c.source.nth(n)
		a, err := c.judge.Gate.Ask(ctx, judge.Query(tc))
		if a.Fault == driver.Timeout {
			a, err = c.judge.Gate.Ask(ctx, judge.Query(tc))
		}
		if err != nil {
			return err
		}
		if a.Fault == driver.Timeout {
			c.recordHang(tc, a)
			return nil
		}
		if err := c.checkShortcuts(ctx, tc, a); err != nil {
			return err
		}
		t := c.choose(n, trial{Case: tc, answer: a}, screened[i*c.Screen:][:c.Screen])
		t.counted, t.fresh = true, n%freshEvery == freshEvery-1
		if !t.fresh && needsFewShells(t) {
			t.half = 1 + n/4%2
		}
		trials = append(trials, t)
	}

	err = c.tryAllReplies(ctx, w, trials, expired)
	for _, n := range numbers {
		if err == nil && c.RealTools > 0 && (n+1)%c.RealTools == 0 && !expired() {
			err = c.testRealTool(ctx, w, n/c.RealTools)
		}
	}
	return err
}

// choose returns the trial that gets turn n: its own, or one that was screened beside it.
func (c *campaign) choose(n int, own trial, screened []trial) trial {
	var better func(trial) bool
	switch {
	case c.source.isNear(n):
		if judge.Blind(own.answer.Verdict) {
			better = func(t trial) bool { return !judge.Blind(t.answer.Verdict) }
		}
	case !c.guide(own) && n%2 == 1 && n/4 >= len(c.Corpus):
		better = c.guide // half of the turns go to a case that is new, where their own is not
	}
	for _, t := range screened {
		if better != nil && !t.suspect && own.answer.Fault == "" && better(t) {
			return t
		}
	}
	return own
}

var startsProgram = regexp.MustCompile(`\b(cat|env|xargs|find|(ba|da|z|k)?sh|head|tail|tee|sort|sed|cp|mv|ln|mkdir|nice|timeout|sudo|basename|dirname|GIT_\w+)\b`)

// needsFewShells reports whether half of the shells will do for a first look.
// The programs that a case starts cost more than all else, and do the same under
// any shell, so two cases in half the shells show more than one in all. Labels
// and exactness can be judged only by all.
func needsFewShells(t trial) bool {
	v := t.answer.Verdict
	return v != nil && v.Inexact != "" && t.Record == nil && len(t.Calls) == 0 && startsProgram.MatchString(t.Text)
}

// guide keeps a case on which the gate does something new, and reports whether it did.
func (c *campaign) guide(t trial) bool {
	const slow = 2 * time.Millisecond // its mutations would be slow too
	kept := c.guided() && t.answer.Took < slow && c.source.keep(t.Case, t.answer.Verdict)
	c.tally.update(func(r *result.Report) { r.Kept += one(kept) })
	return kept
}

// tryAllReplies runs trials, and then with other replies those that use them.
// Which branch a reply leads to hardly depends on the shell, so the shells take
// turns at that.
func (c *campaign) tryAllReplies(ctx context.Context, w *worker, trials []trial, expired func() bool) error {
	var open []trial
	middle := len(w.Shells) / 2
	for half, shells := range [][]oracle.Shell{w.Shells, w.Shells[:max(middle, 1)], w.Shells[middle:]} {
		share := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.half != half })
		more, err := c.try(ctx, w, shells, share, expired)
		if err != nil {
			return err
		}
		open = append(open, more...)
	}
	for i, replies := range gen.OtherReplies {
		varied := make([]trial, len(open))
		for j, t := range open {
			varied[j] = trial{Case: t.WithReplies(replies), answer: t.answer}
		}
		turn := (int(c.Seed%1000) + i) % len(w.Shells)
		if _, err := c.try(ctx, w, w.Shells[turn:turn+1], varied, expired); err != nil {
			return err
		}
	}
	return nil
}

// judgeIn returns the judge of runs in some of the worker's shells.
func (c *campaign) judgeIn(w *worker, shells []oracle.Shell) judge.Judge {
	j := c.judge
	j.Check.Complete = j.Check.Complete && len(shells) == len(w.Shells)
	return j
}

// try previews trials that have the same replies, and pursues those that fail in
// fresh shells too. It returns those that other replies may lead down other branches.
func (c *campaign) try(ctx context.Context, w *worker, shells []oracle.Shell, trials []trial, expired func() bool) (open []trial, err error) {
	var cases []*gen.Case
	for _, t := range trials {
		if !t.fresh {
			cases = append(cases, t.Case)
		}
	}
	previews, err := w.preview(ctx, shells, cases)
	if err != nil {
		return nil, err
	}
	for _, t := range trials {
		var runs []judge.Run
		if !t.fresh {
			runs, previews = previews[0], previews[1:]
		}
		ruling := c.judgeIn(w, shells).Rule(t.Case, runs, t.answer)
		if runs == nil || ruling.Kind != "" {
			if runs, err = w.run(ctx, t.Case); err != nil {
				return nil, err
			}
			ruling = c.judge.Rule(t.Case, runs, t.answer)
			c.tally.update(func(r *result.Report) { r.Confirmed += one(t.counted) })
		}
		if t.counted {
			c.tally.count(t.Case, runs, ruling)
		}
		switch {
		case ruling.Kind != "":
			err = c.reduce(ctx, w, t.Case, runs, ruling, expired)
		case dependsOnReplies(t.Case, runs):
			open = append(open, t)
		}
		if err != nil {
			return nil, err
		}
	}
	return open, nil
}

// dependsOnReplies reports whether a case may go another way with other replies.
// It does not ask the gate, which may have overlooked the branch.
func dependsOnReplies(tc *gen.Case, runs []judge.Run) bool {
	called := slices.ContainsFunc(runs, func(r judge.Run) bool { return len(r.Calls) > 0 })
	return called && !unfinished(runs) && shelltext.UsesResults(tc.Text, "git", "gh")
}

func unfinished(runs []judge.Run) bool {
	return slices.ContainsFunc(runs, func(r judge.Run) bool { return r.Unfinished })
}
