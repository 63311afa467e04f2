package fuzz

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/internal/argv"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle"
)

// A lab is the real shells, and the programs that are stubbed in them.
type lab struct {
	oracle.Options
	// names lists the shells, each binary followed by its other names.
	names   []string
	missing []string
}

// newLab finds the shells, and records the programs of the calls in them. A shell
// that the user named must exist.
func newLab(names []string, calls []catalogue.Call) (*lab, error) {
	shells, missing, err := oracle.FindShells(names)
	switch {
	case err != nil:
		return nil, err
	case len(missing) > 0 && (names != nil || len(shells) == 0):
		return nil, fmt.Errorf("no such shell is installed: %s", strings.Join(missing, ", "))
	}
	l := &lab{Shells: shells, missing: missing}
	for _, s := range shells {
		l.names = append(append(l.names, s.Name), s.Aliases...)
	}
	catalogue.Record(&l.Options, calls)
	return l, nil
}

// programs returns the names of all the stubs.
func (l *lab) programs() []string { return append([]string{"git", "gh"}, l.Stubs...) }

// check returns the check of the built-in gate against these shells.
func (l *lab) check(b driver.Builtin) judge.Check {
	k := judge.Check{Request: b.Request, Programs: append(l.programs(), l.Logged...), Complete: true}
	k.Request.Timeout = 0 // one call takes no time worth a timer
	for _, name := range []string{"bash", "dash", "zsh", "ksh"} {
		k.Complete = k.Complete && slices.Contains(l.names, name)
	}
	return k
}

func (l *lab) describe() []result.Shell {
	var shells []result.Shell
	for _, s := range l.Shells {
		shells = append(shells, result.Shell{Name: s.Name, Version: s.Version})
		for _, alias := range s.Aliases {
			shells = append(shells, result.Shell{Name: alias, Version: s.Version, SameAs: s.Name})
		}
	}
	return shells
}

// A worker has a sandbox of its own, and does one job at a time.
type worker struct {
	*lab
	oracle *oracle.Oracle
	// tools runs the real git and gh; it is nil until they are needed.
	tools *argv.Tester
}

func (l *lab) newWorker(ctx context.Context) (*worker, error) {
	o, err := oracle.Open(ctx, l.Options)
	return &worker{lab: l, oracle: o}, err
}

func (w *worker) close() error {
	err := w.oracle.Close()
	if w.tools != nil {
		err = errors.Join(err, w.tools.Close())
	}
	return err
}

const landlock = "Landlock"

func (w *worker) confinement() string {
	if w.oracle.Full() {
		return "bubblewrap"
	}
	return landlock
}

// run runs a case in each shell, and returns a run for each of the lab's names.
func (w *worker) run(ctx context.Context, tc *gen.Case) ([]judge.Run, error) {
	return judge.Observe(ctx, w.oracle, tc)
}

// preview takes a first look at cases that have the same replies. A case that
// needs fresh shells has nil runs.
func (w *worker) preview(ctx context.Context, shells []oracle.Shell, cases []*gen.Case) (runs [][]judge.Run, err error) {
	// A larger batch would come near the limit on output.
	for chunk := range slices.Chunk(cases, batchSize) {
		more, err := judge.Preview(ctx, w.oracle, shells, chunk)
		if err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	return runs, nil
}

// canary makes sure that every shell's calls to every stub are seen, and no others.
func (w *worker) canary(ctx context.Context) error {
	var want []string
	for _, program := range w.programs() {
		want = append(want, program+" canary 'two words'")
	}
	tc := &gen.Case{Text: strings.Join(want, "; ") + " # git comment"}
	runs, err := w.run(ctx, tc)
	if err != nil {
		return err
	}
	previews, err := w.preview(ctx, w.Shells, []*gen.Case{tc})
	if err != nil {
		return err
	}
	for _, run := range shown(append(runs, previews[0]...)) {
		if !slices.Equal(run.Calls, want) {
			return fmt.Errorf("the canary failed in %s, so no result could be trusted: it should have run %q, but ran %q", run.Shell, want, run.Lines())
		}
	}
	return nil
}

// shown returns the runs as a report holds them.
func shown(runs []judge.Run) []result.Run {
	var all []result.Run
	for _, run := range runs {
		calls := []string{}
		for _, made := range run.Calls {
			calls = append(calls, showCall(made))
		}
		all = append(all, result.Run{Shell: run.Shell, Calls: calls, Note: run.Note})
	}
	return all
}

func showCall(made oracle.Call) string {
	words := func(argv ...string) string { return call.Call{Args: call.Literal(argv...)}.String() }
	text := words(slices.Concat(made.Env, []string{made.Program}, made.Argv[1:])...)
	if made.Stdin != "" {
		text += " <<< " + words(made.Stdin)
	}
	if made.Dir == oracle.Dir {
		return text
	}
	dir := made.Dir
	if rel, err := filepath.Rel(oracle.Dir, dir); err == nil && filepath.IsLocal(rel) {
		dir = rel
	}
	return text + "  # in " + words(dir)
}
