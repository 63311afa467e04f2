//go:build bench

package main

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/testscripts/mutants/probe"
)

// Every campaign starts by reading all the inputs, so their size is bounded. Steps
// are the branches that the gate takes, counting repeats.
const (
	maxText   = 400
	maxClaims = 40
	// A costly input is kept only for a branch that no other takes.
	usualSteps = 20_000
	maxSteps   = 3_000_000
)

// A feature is a branch of the gate, with what is known of the run that took it.
type feature struct {
	branch  int
	outcome outcome
}

// To take a branch is not yet to show what it does: no call may observe its
// statement, or a hole may hide the effect. So most inputs are lean, which is to
// say that their answer changes with the loss of any statement, and they are
// spread over the kinds of answer.
type outcome int

const (
	reached  outcome = iota // by any text
	lean                    // by a lean one, as are the rest
	exact                   // the gate is sure of its calls
	definite                // it is not, but they have no holes
	vague
	guessed // it has guessed what a hole or a program stands for
	blind   // it has met a rare form, after which nothing is sure
)

// examples returns how many inputs are kept for the feature.
func (f feature) examples() int {
	if f.outcome == lean {
		return 10
	}
	return 2
}

func outcomeOf(v *gate.Verdict, claims []string) outcome {
	switch {
	case v.Inexact == "":
		return exact
	case judge.Blind(v):
		return blind
	case slices.ContainsFunc(v.Calls, func(s gate.Step) bool { return s.Guess }):
		return guessed
	case slices.ContainsFunc(claims, judge.HasHole):
		return vague
	}
	return definite
}

// An entry is a case with what the gate makes of it.
type entry struct {
	*gen.Case
	verdict  *gate.Verdict
	claims   []string
	branches []int
	steps    int
	isLean   bool
}

// features yields the entry's features.
func (e entry) features(yield func(feature) bool) {
	outcomes := []outcome{reached}
	if e.isLean {
		outcomes = append(outcomes, lean, outcomeOf(e.verdict, e.claims))
	}
	for _, b := range e.branches {
		for _, o := range outcomes {
			if !yield(feature{b, o}) {
				return
			}
		}
	}
}

func (e entry) costly() bool { return e.steps > usualSteps || e.verdict.Work > gen.UsualWork }

// cost orders entries. The less else a text does, the plainer a branch shows.
func (e entry) cost() int {
	if e.costly() {
		return math.MaxInt
	}
	return len(e.Key()) + e.steps/100
}

// ask returns the built-in gate's verdict, or nil if it fails.
func ask(ctx context.Context, c *gen.Case) *gate.Verdict {
	a, err := fuzz.Direct().Ask(ctx, judge.Query(c))
	if err != nil || a.Fault != "" {
		return nil
	}
	return a.Verdict
}

// read returns the entry of a case, and whether it can show anything.
func read(ctx context.Context, c *gen.Case) (e entry, usable bool) {
	if !fits(c, maxText) {
		return e, false
	}
	probe.Branches()
	e = entry{Case: c, verdict: ask(ctx, c)}
	e.branches, e.steps = probe.Branches()
	if e.verdict == nil || e.steps > maxSteps {
		return e, false
	}
	e.claims = judge.Claims(e.verdict)
	observed := len(e.verdict.Calls)+len(e.verdict.Writes) > 0 || strings.Contains(c.Text, "git ")
	return e, observed && (len(e.claims) <= maxClaims || e.costly() && len(e.claims) <= 4*maxClaims)
}

// trim drops the statements and assignments that the answer does not need.
func trim(ctx context.Context, e entry) entry {
	cuts := shelltext.Deletions(e.Text)
	for i := len(cuts) - 1; i >= 0; i-- {
		cut := e.AsText()
		cut.Text = cuts[i]
		smaller, usable := read(ctx, cut)
		if usable && slices.Equal(smaller.claims, e.claims) {
			e, cuts = smaller, shelltext.Deletions(smaller.Text)
			i = min(i, len(cuts))
		}
	}
	e.isLean = true
	return e
}

// counts holds a number for each feature. A map would cost as much as the gate.
type counts [probe.MaxBranches][blind + 1]int32

func (c *counts) of(f feature) int { return int(c[f.branch][f.outcome]) }
func (c *counts) raise(f feature)  { c[f.branch][f.outcome]++ }

// A selection holds a few entries for each feature.
type selection struct {
	entries []entry
	takers  *counts
	// trims counts the texts that were trimmed for a feature, which may have no lean one.
	trims *counts
	seen  map[string]bool
}

func newSelection() *selection {
	return &selection{takers: new(counts), trims: new(counts), seen: map[string]bool{}}
}

// add keeps an entry if one of its features lacks examples.
func (s *selection) add(e entry) {
	wanted := false
	for f := range e.features {
		wanted = wanted || s.takers.of(f) == 0 || s.takers.of(f) < f.examples() && !e.costly()
	}
	if !wanted || s.seen[e.Key()] {
		return
	}
	s.seen[e.Key()] = true
	s.entries = append(s.entries, e)
	for f := range e.features {
		s.takers.raise(f)
	}
}

// worthTrimming reports whether an entry would be wanted if it were lean.
func (s *selection) worthTrimming(e entry) (worth bool) {
	const triesEach = 4
	if e.costly() || s.seen[e.Key()] {
		return false
	}
	e.isLean = true
	for f := range e.features {
		if s.takers.of(f) < f.examples() && s.trims.of(f) < triesEach*f.examples() {
			s.trims.raise(f)
			worth = true
		}
	}
	return worth
}

// commonness returns how many lean entries take the rarest branch of one. A costly
// one counts as common, since its mutations would be slow.
func (s *selection) commonness(e entry) int {
	least := len(s.entries)
	if e.costly() {
		return least
	}
	for _, b := range e.branches {
		least = min(least, s.takers.of(feature{b, lean}))
	}
	return least
}
