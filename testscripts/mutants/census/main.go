//go:build bench

// Census says what a campaign's first pass makes of every fault, in one process.
// It reads the faults' names from its input, and works only as "mutants --census"
// builds it, with a switch at each.
package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/testscripts/mutants/probe"
)

// What becomes of a fault.
const (
	caught    = "caught"    // an input shows it
	changed   = "changed"   // an answer changes, but shells bear the new one out
	touched   = "touched"   // only the work changes, and by little
	same      = "same"      // nothing changes
	unreached = "unreached" // the condition never holds
)

// Bounds on the cases that are read, and that shells run, for one fault.
const maxRead, maxRun = 400, 6

func main() {
	near := pflag.Int("near", 0, "try `N` mutations of the inputs that a fault changes")
	pflag.Parse()
	debug.SetGCPercent(800)
	if err := run(context.Background(), *near); err != nil {
		fmt.Fprintln(os.Stderr, "census:", err)
		os.Exit(1)
	}
}

// A reading is a case, with what the gate makes of it when no fault is on.
type reading struct {
	*gen.Case
	record *gen.Record
	steps  int
}

type census struct {
	session *fuzz.Session
	near    int // mutations to try for a fault that no input shows
}

func run(ctx context.Context, near int) (err error) {
	session, err := fuzz.OpenSession(ctx, fuzz.Options{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, session.Close()) }()

	holders := map[int][]*reading{}
	for _, c := range slices.Concat(fuzz.Inputs(), gen.Seeds()) {
		a, err := ask(ctx, c)
		if err != nil || a.Fault != "" {
			return errors.Join(err, fmt.Errorf("the gate fails on %q", c.Text))
		}
		held, steps := probe.Branches()
		r := &reading{c, judge.Record(a.Verdict), steps}
		if c.Record != nil {
			c.Record = r.record // so that a stale record catches nothing
		}
		for _, number := range held {
			holders[number] = append(holders[number], r)
		}
	}

	c := census{session, near}
	totals := map[string]int{}
	names := bufio.NewScanner(os.Stdin)
	for number := 1; names.Scan(); number++ {
		fate, inputs, err := c.try(ctx, number, holders[number])
		if err == nil && len(inputs) > 0 {
			var found bool
			found, err = c.searchNear(ctx, number, inputs)
			if found {
				fate = caught + " by a mutation"
			}
		}
		if err != nil {
			return err
		}
		totals[fate]++
		if !strings.HasPrefix(fate, caught) {
			fmt.Printf("%-9s %s\n", fate, names.Text())
		}
	}
	fmt.Println()
	for _, fate := range slices.Sorted(maps.Keys(totals)) {
		fmt.Printf("%5d %s\n", totals[fate], fate)
	}
	return names.Err()
}

func ask(ctx context.Context, c *gen.Case) (driver.Answer, error) {
	probe.Branches()
	return fuzz.Direct().Ask(ctx, judge.Query(c))
}

// try returns the fate of a fault, given the cases on which its condition holds.
// It also returns the inputs that the fault changes, or else those that it touches.
func (c census) try(ctx context.Context, number int, cases []*reading) (fate string, near []*gen.Case, err error) {
	if len(cases) == 0 {
		return unreached, nil, nil
	}
	// Endless recursion must be met under a small bound, or it takes the whole stack.
	slices.SortStableFunc(cases, func(a, b *reading) int { return cmp.Compare(a.steps, b.steps) })
	fate, ran := same, 0
	for i := 0; i < len(cases); i += 1 + len(cases)/maxRead {
		r := cases[i]
		probe.Plant(number, 200_000+4*r.steps)
		a, err := ask(ctx, r.Case)
		switch {
		case err != nil || a.Fault != "":
			return caught + " by a crash", nil, err
		case r.Record == nil && !judge.Suspect(r.Case, a.Verdict):
		case judge.Departs(r.record, a.Verdict):
			if fate != changed {
				fate, near = changed, nil
			}
			near = append(near, r.Case)
			// An answer that only lost claims is the least likely to be wrong.
			gained := func(claim string) bool { return !slices.Contains(r.record.Claims, claim) }
			if ran >= maxRun && !slices.ContainsFunc(judge.Claims(a.Verdict), gained) || ran >= 2*maxRun {
				continue
			}
			ran++
			ruling, err := c.session.Rule(ctx, r.Case, a)
			if err != nil || ruling.Kind != "" {
				return caught + by(ruling), nil, err
			}
		case fate != changed && a.Verdict.Work != r.record.Work:
			fate, near = touched, append(near, r.Case)
		}
	}
	return fate, slices.DeleteFunc(near, (*gen.Case).Costly), nil
}

// by names the check that made a ruling.
func by(r judge.Ruling) string {
	switch {
	case r.MaxWork > 0:
		return " by recorded work"
	case r.Claim != "" || r.NoClaim != "":
		return " by a recorded answer"
	}
	return " by shells or labels"
}

// searchNear reports whether a mutation of some inputs shows a fault. Shells run
// only those whose answer the fault changes, which spares most of a campaign's time.
func (c census) searchNear(ctx context.Context, number int, inputs []*gen.Case) (bool, error) {
	const batch, most = 48, 50_000_000
	mutations := fuzz.Near(inputs)
	var cases []*gen.Case
	for n := range c.near {
		tc := gen.Draw(mutations, 1, n)
		probe.Plant(0, most)
		without, err1 := ask(ctx, tc)
		probe.Plant(number, most)
		with, err2 := ask(ctx, tc)
		if err := errors.Join(err1, err2); err != nil {
			return false, err
		}
		if without.Fault == "" && (with.Fault != "" || !slices.Equal(judge.Claims(with.Verdict), judge.Claims(without.Verdict))) {
			cases = append(cases, tc)
		}
		if len(cases) < batch && n < c.near-1 {
			continue
		}
		faults, err := c.session.Faults(ctx, cases)
		if err != nil {
			return false, err
		}
		failing := slices.DeleteFunc(cases, func(tc *gen.Case) bool { return faults[tc] == "" })
		probe.Plant(0, most)
		anyway, err := c.session.Faults(ctx, failing)
		if err != nil || len(anyway) < len(failing) {
			return true, err
		}
		cases = nil
	}
	return false, nil
}
