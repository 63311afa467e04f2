//go:build bench

// Search renews the checked-in argument lists. It generates and mutates cases,
// picks for each branch of gate/action those in which it matters most, and
// writes down the ones on which the real git and gh bear the gate out. It works
// only as "make inputs" builds it, with probes in the gate.
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz/internal/argv"
	"github.com/shgate/shgate/testscripts/mutants/probe"
)

const (
	// examples is how many inputs are kept for a branch, and candidates how many
	// cases may be tried for those.
	examples, candidates = 2, 6
	maxLine              = 300
	// masked is the distance of a case in which no cut shows that a branch matters.
	masked = 1000
)

func main() {
	spend := pflag.Duration("time", time.Minute, "search for `D`")
	seed := pflag.Int64("seed", 1, "generate from seed `N`")
	pflag.Parse()
	debug.SetGCPercent(800)
	if err := renew(context.Background(), pflag.Arg(0), *seed, *spend); err != nil {
		fmt.Fprintln(os.Stderr, "search:", err)
		os.Exit(1)
	}
}

func renew(ctx context.Context, path string, seed int64, spend time.Duration) (err error) {
	tester, err := argv.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tester.Close()) }()
	manual, err := tester.Manual(ctx)
	if err != nil {
		return err
	}
	found := search(manual, seed, spend)
	if len(found.best) == 0 {
		return errors.New("the gate has no probes; run make inputs")
	}

	// An input whose reading is unchanged is run again only under another heading.
	heading := "# Written by make inputs, with " + strings.Join(tester.Versions(), " and ") + "."
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	again := !strings.HasPrefix(string(old), heading)
	s := &selection{tester: tester, trials: map[string]argv.Trial{}, kept: map[string]*entry{}}
	for _, in := range argv.Inputs() {
		if !again && in.Fingerprint == argv.Fingerprint(in.Case) {
			s.trials[in.Key()] = argv.Trial{Input: in}
		}
	}
	if err := s.choose(ctx, found); err != nil {
		return err
	}
	lines := []string{heading, "# Each line has the fingerprint of the gate's reading, the case, and how it differed from the real tool."}
	for _, key := range slices.Sorted(maps.Keys(s.kept)) {
		lines = append(lines, s.trials[key].Input.Line())
	}
	fmt.Printf("%d inputs for %d branches\n", len(s.kept), len(found.best))
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666)
}

// An entry is a case with the branches that the gate takes on it.
type entry struct {
	argv.Case
	key, fingerprint string
	// distance says how nearly each branch alone makes the reading what it is: it
	// is the fewest branches that differ in a cut which lacks it and reads otherwise.
	distance map[int]int
	// old says that it is a form or an input already, which is preferred on a tie.
	old bool
}

func read(c argv.Case) (fingerprint string, branches []int) {
	probe.Branches()
	fingerprint = argv.Fingerprint(c)
	branches, _ = probe.Branches()
	return fingerprint, branches
}

// measure compares a case with its cuts, and with any more neighbours.
func measure(c argv.Case, neighbours ...argv.Case) *entry {
	c.Confirmed = nil
	fingerprint, branches := read(c)
	e := &entry{Case: c, key: c.Key(), fingerprint: fingerprint, distance: make(map[int]int, len(branches))}
	for _, b := range branches {
		e.distance[b] = masked
	}
	for _, near := range append(c.Cuts(), neighbours...) {
		other, taken := read(near)
		if other == fingerprint {
			continue
		}
		slices.Sort(taken)
		own := slices.DeleteFunc(slices.Clone(branches), func(b int) bool {
			_, shared := slices.BinarySearch(taken, b)
			return shared
		})
		differing := 2*len(own) + len(taken) - len(branches)
		for _, b := range own {
			e.distance[b] = min(e.distance[b], differing)
		}
	}
	return e
}

// A pool holds the best candidates for each branch, the best first.
type pool struct {
	best map[int][]*entry
	// fixed holds those that are kept whatever they take: the forms, each of which
	// was written to show something, and without a search the old inputs.
	fixed []*entry
	// parents holds all that were ever among the best.
	parents []*entry
	seen    map[string]bool
}

// rank is lower for a better example of a branch. Distances are rounded, so that
// a renewal leaves an input alone unless it finds a clearly better one.
func (e *entry) rank(branch int) int {
	rank := e.distance[branch] / 4 * maxLine
	if !e.old {
		rank += maxLine + len(e.key)
	}
	return rank
}

func (p *pool) add(c argv.Case, old bool, neighbours ...argv.Case) *entry {
	key := c.Key()
	if p.seen[key] || !old && len(key) > maxLine {
		return nil
	}
	p.seen[key] = true
	e := measure(c, neighbours...)
	e.old = old
	placed := false
	for b := range e.distance {
		list := p.best[b]
		at := slices.IndexFunc(list, func(o *entry) bool { return o.rank(b) > e.rank(b) })
		if at < 0 {
			at = len(list)
		}
		sameReading := func(o *entry) bool { return o.fingerprint == e.fingerprint && o.In == e.In }
		if at < candidates && !slices.ContainsFunc(list[:at], sameReading) {
			list = slices.Insert(list, at, e)
			p.best[b], placed = list[:min(len(list), candidates)], true
		}
	}
	if placed || old {
		p.parents = append(p.parents, e)
	}
	return e
}

// search starts from the forms and the old inputs.
func search(manual *argv.Manual, seed int64, spend time.Duration) *pool {
	p := &pool{best: map[int][]*entry{}, seen: map[string]bool{}}
	for _, c := range argv.Forms() {
		if e := p.add(c, true); e != nil {
			p.fixed = append(p.fixed, e)
		}
	}
	for _, in := range argv.Inputs() {
		if e := p.add(in.Case, true); e != nil && spend == 0 {
			p.fixed = append(p.fixed, e)
		}
	}
	rng := rand.New(rand.NewSource(seed))
	parent := func() argv.Case { return p.parents[rng.Intn(len(p.parents))].Case }
	for n, end := 0, time.Now().Add(spend); time.Now().Before(end); n++ {
		if n%3 == 0 {
			p.add(argv.Generate(manual, seed, n), false)
			continue
		}
		c := parent()
		p.add(argv.Mutate(manual, rng, c, parent()), false, c)
	}
	return p
}

// A selection holds the cases that the real tools have confirmed.
type selection struct {
	tester *argv.Tester
	trials map[string]argv.Trial
	kept   map[string]*entry
}

// choose keeps the fixed cases, and adds examples to the branches that lack them.
func (s *selection) choose(ctx context.Context, found *pool) error {
	for _, e := range found.fixed {
		if err := s.try(ctx, e, true); err != nil {
			return err
		}
	}
	for _, b := range slices.Sorted(maps.Keys(found.best)) {
		for _, e := range found.best[b] {
			shown, busy := s.examplesOf(b, e.distance[b])
			if busy >= examples {
				break
			}
			if err := s.try(ctx, e, shown == 0); err != nil {
				return err
			}
		}
	}
	return nil
}

// examplesOf counts the kept cases that show a branch about as well as one at a
// distance does, and those of them in which the real tool did something.
func (s *selection) examplesOf(branch, distance int) (all, busy int) {
	for key, e := range s.kept {
		if d, takes := e.distance[branch]; takes && d <= 2*distance+4 {
			all++
			if !s.trials[key].Input.Idle() {
				busy++
			}
		}
	}
	return all, busy
}

// try runs a case unless that has been done, and keeps it if it shows no fault.
func (s *selection) try(ctx context.Context, e *entry, evenIdle bool) (err error) {
	trial, done := s.trials[e.key]
	if !done {
		trial, err = s.tester.Confirm(ctx, e.Case)
		if err != nil {
			return fmt.Errorf("%s: %w", e.key, err)
		}
		s.trials[e.key] = trial
		if m := trial.Misread; m != nil {
			fmt.Printf("%s\n    said %s, did %s\n", e.key, m.Said, m.Did)
		}
	}
	if trial.Input.Confirmed != nil && (evenIdle || !trial.Input.Idle()) {
		s.kept[e.key] = e
	}
	return nil
}
