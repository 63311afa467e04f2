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
	"os"
	"runtime/debug"
	"slices"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/testscripts/mutants/probe"
)

// What becomes of a fault, from the best on.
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
	debug.SetGCPercent(800)
	if err := run(context.Background()); err != nil {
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

func run(ctx context.Context) (err error) {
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

	totals := map[string]int{}
	names := bufio.NewScanner(os.Stdin)
	for number := 1; names.Scan(); number++ {
		fate, err := try(ctx, session, number, holders[number])
		if err != nil {
			return err
		}
		totals[fate]++
		if fate != caught {
			fmt.Printf("%-9s %s\n", fate, names.Text())
		}
	}
	fmt.Println()
	for _, fate := range []string{caught, changed, touched, same, unreached} {
		fmt.Printf("%5d %s\n", totals[fate], fate)
	}
	return names.Err()
}

func ask(ctx context.Context, c *gen.Case) (driver.Answer, error) {
	probe.Branches()
	return fuzz.Direct().Ask(ctx, judge.Query(c))
}

// try returns the fate of a fault, given the cases on which its condition holds.
func try(ctx context.Context, session *fuzz.Session, number int, cases []*reading) (fate string, err error) {
	if len(cases) == 0 {
		return unreached, nil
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
			return caught, err
		case r.Record == nil && !judge.Suspect(r.Case, a.Verdict):
		case judge.Departs(r.record, a.Verdict):
			// An answer that only lost claims is the least likely to be wrong.
			fate = changed
			gained := func(claim string) bool { return !slices.Contains(r.record.Claims, claim) }
			if ran >= maxRun && !slices.ContainsFunc(judge.Claims(a.Verdict), gained) || ran >= 2*maxRun {
				continue
			}
			ran++
			ruling, err := session.Rule(ctx, r.Case, a)
			if err != nil || ruling.Kind != "" {
				return caught, err
			}
		case fate == same && a.Verdict.Work != r.record.Work:
			fate = touched
		}
	}
	return fate, nil
}
