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

// A feature is a branch of the gate, alone or with the outcome of the run that took it.
type feature struct {
	branch  int
	outcome outcome
}

// An outcome sorts answers. To take a branch is not yet to show what it does,
// and a hole or a second call may hide that.
type outcome int

const (
	anyOutcome outcome = iota
	exact              // the gate is sure of its calls
	definite           // it is not, but they have no holes
	vague
	guessed // it has guessed what a hole or a program stands for
)

// examples returns how many inputs are kept for the feature.
func (f feature) examples() int {
	if f.outcome == anyOutcome {
		return 10
	}
	return 3
}

func outcomeOf(v *gate.Verdict, claims []string) outcome {
	switch {
	case v.Inexact == "":
		return exact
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
	features []feature
	steps    int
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
	var branches []int
	branches, e.steps = probe.Branches()
	if e.verdict == nil || e.steps > maxSteps {
		return e, false
	}
	claims := judge.Claims(e.verdict)
	outcome := outcomeOf(e.verdict, claims)
	e.features = make([]feature, 0, 2*len(branches))
	for _, b := range branches {
		e.features = append(e.features, feature{b, anyOutcome}, feature{b, outcome})
	}
	observed := len(e.verdict.Calls)+len(e.verdict.Writes) > 0 || strings.Contains(c.Text, "git ")
	return e, observed && (len(claims) <= maxClaims || e.costly() && len(claims) <= 4*maxClaims)
}

// A selection holds a few entries for each feature.
type selection struct {
	entries []entry
	takers  map[feature]int
	seen    map[string]bool
}

func newSelection() *selection {
	return &selection{takers: map[feature]int{}, seen: map[string]bool{}}
}

// wanted returns the features of an entry that still lack examples.
func (s *selection) wanted(e entry) (features []feature) {
	for _, f := range e.features {
		n := s.takers[f]
		if n < f.examples() && (!e.costly() || n == 0 && f.outcome == anyOutcome) {
			features = append(features, f)
		}
	}
	return features
}

func (s *selection) add(e entry) {
	if len(s.wanted(e)) == 0 || s.seen[e.Key()] {
		return
	}
	s.seen[e.Key()] = true
	s.entries = append(s.entries, e)
	for _, f := range e.features {
		s.takers[f]++
	}
}

// commonness returns how many entries take the rarest branch of one. A costly
// one counts as common, since its mutations would be slow.
func (s *selection) commonness(e entry) int {
	least := len(s.entries)
	for _, f := range e.features {
		if f.outcome == anyOutcome && !e.costly() {
			least = min(least, s.takers[f])
		}
	}
	return least
}
