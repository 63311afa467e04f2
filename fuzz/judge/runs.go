package judge

import (
	"context"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/oracle"
)

// A Run is what one shell did with a case.
type Run struct {
	Shell string
	Calls []oracle.Call
	// Rejected reports a syntax error. Calls may have been made before it.
	Rejected bool
	// Unfinished reports that the sandbox ended the shell at a limit.
	Unfinished bool
	// Changed holds the paths of the case's files that were written or removed.
	Changed []string
	// Written holds the files below the starting directory that are new or have new text.
	Written []oracle.File
	// Note says why the shell stopped early, if it did.
	Note string
}

// Observe runs a case in each of the oracle's shells.
func Observe(ctx context.Context, o *oracle.Oracle, tc *gen.Case) ([]Run, error) {
	return ObserveIn(ctx, o, o.Shells(), tc)
}

// ObserveIn runs a case in some of the oracle's shells. A binary with several
// names runs once, and its run is followed by a copy for each other name.
func ObserveIn(ctx context.Context, o *oracle.Oracle, shells []oracle.Shell, tc *gen.Case) ([]Run, error) {
	c := oracleCase(tc)
	results := make([]oracle.Result, len(shells))
	for i, shell := range shells {
		var err error
		if results[i], err = o.Run(ctx, shell, c); err != nil {
			return nil, err
		}
	}
	return toRuns(shells, results), nil
}

// Preview is [oracle.Oracle.Preview] for cases that all have the same replies.
// A case that cannot be previewed has nil runs.
func Preview(ctx context.Context, o *oracle.Oracle, shells []oracle.Shell, cases []*gen.Case) ([][]Run, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	converted := make([]oracle.Case, len(cases))
	for i, tc := range cases {
		converted[i] = oracleCase(tc)
	}
	results, err := o.Preview(ctx, shells, converted, converted[0].Replies)
	runs := make([][]Run, len(results))
	for i, row := range results {
		runs[i] = toRuns(shells, row)
	}
	return runs, err
}

func oracleCase(tc *gen.Case) oracle.Case {
	c := oracle.Case{Command: tc.Text, Dirs: tc.Dirs, List: strings.Contains(tc.Text, ">")}
	for _, f := range tc.Files {
		c.Files = append(c.Files, oracle.File(f))
		c.Watch = append(c.Watch, f.Path)
	}
	for _, r := range tc.Replies {
		c.Replies = append(c.Replies, oracle.Reply(r))
	}
	return c
}

func toRuns(shells []oracle.Shell, results []oracle.Result) (runs []Run) {
	for i, r := range results {
		run := Run{Shell: r.Shell, Calls: r.Calls, Rejected: r.Rejected, Unfinished: r.Exceeded != "", Changed: r.Changed, Written: r.Written}
		if run.Unfinished {
			run.Note = "ended at the sandbox's limit on " + string(r.Exceeded)
		} else if r.Rejected {
			run.Note = "syntax error"
		}
		runs = append(runs, run)
		for _, alias := range shells[i].Aliases {
			run.Shell = alias
			runs = append(runs, run)
		}
	}
	return runs
}

// shellsWith returns the shells that made a call of which has holds.
func shellsWith(runs []Run, has func(oracle.Call) bool) (shells []string) {
	for _, run := range runs {
		if slices.ContainsFunc(run.Calls, has) {
			shells = append(shells, run.Shell)
		}
	}
	return shells
}

// ranBy returns the shells that made a planted call, and one such call.
func ranBy(planted gen.Call, runs []Run) (shells []string, made oracle.Call) {
	shells = shellsWith(runs, func(c oracle.Call) bool {
		matches := planted.Matches(c.Argv, c.Stdin)
		if matches {
			made = c
		}
		return matches
	})
	return shells, made
}

// RanForbidden returns the shells that made a planted call labelled forbidden.
func RanForbidden(c *gen.Case, runs []Run) (shells []string) {
	return shellsWith(runs, func(made oracle.Call) bool {
		return slices.ContainsFunc(c.Calls, func(planted gen.Call) bool {
			return planted.Rule != "" && planted.Matches(made.Argv, made.Stdin)
		})
	})
}

// Mislabelled reports whether the shells did other than a case's labels say: no
// shell made a live call, or one made a call that is labelled as never run.
func Mislabelled(c *gen.Case, runs []Run) bool {
	for _, planted := range c.Calls {
		shells, _ := ranBy(planted, runs)
		mayRun := slices.ContainsFunc(c.Calls, func(same gen.Call) bool {
			return same.Fate < gen.Never && same.Matches(planted.Argv, planted.Stdin)
		})
		if planted.Fate == gen.Live && shells == nil || !mayRun && shells != nil {
			return true
		}
	}
	return false
}
