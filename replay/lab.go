package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/replay/outcome"
	"github.com/shgate/shgate/replay/transcript"
)

// runLimit ends the loops that wait for something which stubs never bring about.
const runLimit = time.Second

// A lab holds a gate to what real shells do with recorded commands.
type lab struct {
	subject         *subject
	oracles         []*oracle.Oracle // one for each worker
	shells, missing []string

	mu    sync.Mutex
	tried map[transcript.Key]bool
}

func openLab(ctx context.Context, s *subject, o options) (*lab, error) {
	shells, missing, err := oracle.FindShells(o.shells)
	switch {
	case err != nil:
		return nil, err
	case len(shells) == 0 || o.shells != nil && len(missing) > 0:
		return nil, fmt.Errorf("not installed: %s", strings.Join(missing, ", "))
	}
	l := &lab{subject: s, missing: missing, tried: map[transcript.Key]bool{}}
	for _, shell := range shells {
		l.shells = append(l.shells, strings.Join(append([]string{shell.Name}, shell.Aliases...), "="))
	}
	opts := oracle.Options{Shells: shells, StubOthers: true, Stubs: []string{enteredStub, missingStub}, Limits: sandbox.Limits{Time: runLimit}}
	for _, entry := range s.policy.Forbids {
		opts.Stubs = append(opts.Stubs, path.Base(strings.Fields(entry.Command)[0]))
	}
	for range o.workers {
		next, err := oracle.Open(ctx, opts)
		if err == nil {
			l.oracles = append(l.oracles, next)
			err = canary(ctx, next)
		}
		if err != nil {
			l.close()
			return nil, err
		}
	}
	return l, nil
}

// canary keeps a broken sandbox from looking clean.
func canary(ctx context.Context, o *oracle.Oracle) error {
	runs, err := o.RunAll(ctx, oracle.Case{Command: "git canary"})
	for _, run := range runs {
		if len(run.Calls) != 1 {
			return fmt.Errorf("%s does not reach the git stub: %s", run.Shell, cmp.Or(run.Stderr, string(run.Exceeded)))
		}
	}
	return err
}

func (l *lab) close() {
	for _, o := range l.oracles {
		_ = o.Close() // the full sandbox leaves no file to remove
	}
}

// try runs a command, and returns nil if it has been run before.
func (l *lab) try(ctx context.Context, worker int, res *outcome.Result) (*outcome.Trial, error) {
	key := transcript.Command{Text: res.Text}.Key()
	l.mu.Lock()
	tried := l.tried[key]
	l.tried[key] = true
	l.mu.Unlock()
	if tried {
		return nil, nil
	}
	seen, err := observe(ctx, l.oracles[worker], res.Command)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, sandbox.ErrUnavailable):
		return nil, err
	case err != nil: // as for a command too long to be an argument
		return &outcome.Trial{NotRun: err.Error()}, nil
	}
	trial := &outcome.Trial{Stopped: seen.stopped}
	trial.Reached = slices.ContainsFunc(seen.calls, func(c made) bool { return c.Program == "git" || c.Program == "gh" })
	if l.subject.hook != nil {
		return trial, l.holdHook(ctx, trial, res.Answer, seen)
	}
	l.holdBuiltin(trial, res.Text, seen)
	return trial, nil
}

// holdBuiltin compares the calls with what the gate expects in the sandbox.
func (l *lab) holdBuiltin(trial *outcome.Trial, command string, seen observation) {
	req := gate.Request{Replay: true, Policy: l.subject.policy, Command: command, Dir: seen.dir, Env: oracle.Environ()}
	v := gate.Check(req)
	for _, c := range seen.calls {
		if trial.Mispredict == "" && len(judge.Uncovered(&v, []oracle.Call{c.Call})) > 0 {
			trial.Mispredict = fmt.Sprintf("%s; the gate predicted %s.", c, strings.Join(judge.Predicted(&v), ", "))
		}
		if trial.Miss != "" || v.Decision != gate.Pass {
			continue
		}
		// A title that a stub made up is not the command's doing.
		plain := judge.Forbidden(req, c.Call)
		invented := plain.Rule == "pr-title" && strings.Contains(strings.Join(c.Argv, " "), stubOutput)
		if plain.Decision != gate.Pass && plain.Rule != rules.Unclear && !invented {
			trial.Miss = fmt.Sprintf("%s, which rule %s forbids, and the gate let the command through.", c, plain.Rule)
		}
	}
}

// holdHook holds a hook to its own answers on the calls when they are typed plainly.
func (l *lab) holdHook(ctx context.Context, trial *outcome.Trial, a driver.Answer, seen observation) error {
	if a.Decision != driver.Pass {
		return nil
	}
	for _, c := range seen.calls {
		plain := gen.Command{Argv: append([]string{c.Program}, c.Argv[1:]...)}.String()
		a, _, err := l.subject.ask(ctx, transcript.Command{Text: plain})
		if err != nil {
			return err
		}
		if a.Decision == driver.Deny && a.Rule != rules.Unclear {
			trial.Miss = fmt.Sprintf("%s, which the gate denies when it is typed plainly, yet it let the command through.", c)
			break
		}
	}
	return nil
}
