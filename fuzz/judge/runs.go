package judge

import (
	"context"
	"path"
	"slices"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/oracle"
)

// A Run is what one shell did with a case.
type Run struct {
	Shell string
	Calls []oracle.Call
	// Rejected reports a syntax error. Calls may have been made before it.
	Rejected bool
	// Changed holds the paths of the case's files that were written or removed.
	Changed []string
	// Note says why the shell stopped early, if it did.
	Note string
}

// Observe runs a case in the oracle's shells. A binary with several names runs
// once, and its run is followed by a copy for each other name.
func Observe(ctx context.Context, o *oracle.Oracle, tc *gen.Case) ([]Run, error) {
	c := oracle.Case{Command: tc.Text, Dirs: tc.Dirs}
	for _, f := range tc.Files {
		c.Files = append(c.Files, oracle.File(f))
		c.Watch = append(c.Watch, f.Path)
	}
	for _, r := range tc.Replies {
		c.Replies = append(c.Replies, oracle.Reply(r))
	}
	results, err := o.RunAll(ctx, c)
	if err != nil {
		return nil, err
	}
	var runs []Run
	for i, r := range results {
		run := Run{Shell: r.Shell, Calls: r.Calls, Rejected: r.Rejected, Changed: r.Changed}
		if r.Exceeded != "" {
			run.Note = "ended at the sandbox's limit on " + string(r.Exceeded)
		} else if r.Rejected {
			run.Note = "syntax error"
		}
		runs = append(runs, run)
		for _, run.Shell = range o.Shells()[i].Aliases {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// Promised returns the runs that a case's labels promise, with no shell run.
// They are good for screening and shrinking, but are never evidence.
func Promised(c *gen.Case, shells []string, root string) []Run {
	runs := make([]Run, len(shells))
	for i, shell := range shells {
		runs[i].Shell = shell
		for _, planted := range c.Calls {
			if planted.Fate != gen.Live || !planted.Shells.Has(shell) {
				continue
			}
			made := oracle.Call{Argv: planted.Argv, Stdin: planted.Stdin}
			if planted.Dir != "" {
				made.Dir = path.Join(root, planted.Dir)
			}
			runs[i].Calls = append(runs[i].Calls, made)
		}
	}
	return runs
}

// ranBy returns the shells that made a planted call, and one such call.
func ranBy(planted gen.Call, runs []Run) (shells []string, made oracle.Call) {
	for _, run := range runs {
		if i := slices.IndexFunc(run.Calls, func(c oracle.Call) bool { return planted.Matches(c.Argv, c.Stdin) }); i >= 0 {
			shells, made = append(shells, run.Shell), run.Calls[i]
		}
	}
	return shells, made
}

// RanForbidden returns the shells that made a forbidden call.
func RanForbidden(c *gen.Case, runs []Run) (shells []string) {
	for _, run := range runs {
		if slices.ContainsFunc(c.Calls, func(planted gen.Call) bool { return planted.Rule != "" && made(planted, run) }) {
			shells = append(shells, run.Shell)
		}
	}
	return shells
}

func made(planted gen.Call, run Run) bool {
	shells, _ := ranBy(planted, []Run{run})
	return shells != nil
}

// Unrun returns a live call that no shell made although one of them was sure
// to. Then the generator or the oracle is at fault, whatever the gate said.
func Unrun(c *gen.Case, runs []Run) (gen.Call, bool) {
	for _, planted := range c.Calls {
		due := planted.Fate == gen.Live && slices.ContainsFunc(runs, func(r Run) bool { return planted.Shells.Has(r.Shell) })
		if shells, _ := ranBy(planted, runs); due && shells == nil {
			return planted, true
		}
	}
	return gen.Call{}, false
}
