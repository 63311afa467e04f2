package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/replay/internal/outcome"
	"github.com/shgate/shgate/replay/transcript"
)

// runLimit ends the loops that wait for something which stubs never bring about.
const runLimit = time.Second

// A lab holds a gate to what real shells do with recorded commands.
type lab struct {
	subject         *subject
	oracles         []*oracle.Oracle // one for each worker
	shells, missing []string
	// programs names those whose calls are recorded, beside git and gh.
	programs []string
	// forbidden holds the calls of --forbid, for a hook.
	forbidden []judge.Guard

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
	guarded, err := s.guarded(ctx, o.workers)
	if err != nil {
		return nil, err
	}
	opts := oracle.Options{Shells: shells, StubOthers: true, Limits: sandbox.Limits{Time: runLimit}}
	catalogue.Record(&opts, guarded)
	l.programs = slices.Sorted(slices.Values(slices.Concat(opts.Stubs, opts.Logged)))
	opts.Stubs = append(opts.Stubs, enteredStub, missingStub)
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
	if err := l.study(ctx); err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

// study finds out what the calls of --forbid do when they are typed plainly.
func (l *lab) study(ctx context.Context) error {
	j := judge.Hook{Observe: func(ctx context.Context, c *gen.Case) ([]judge.Run, error) {
		return judge.Observe(ctx, l.oracles[0], c)
	}}
	for _, call := range l.subject.own {
		if call.Group.NeverRun {
			continue
		}
		g, err := j.Study(ctx, judge.Guard{Command: call.Command})
		if err != nil {
			return err
		}
		l.forbidden = append(l.forbidden, g)
	}
	return nil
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
	hosted := res.Command
	hosted.Text = cmp.Or(res.Answer.Rewrite, res.Text)
	seen, err := observe(ctx, l.oracles[worker], hosted)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, sandbox.ErrUnavailable):
		return nil, err
	case err != nil: // as for a command too long to be an argument
		return &outcome.Trial{NotRun: err.Error()}, nil
	}
	trial := &outcome.Trial{Stopped: seen.stopped}
	trial.Reached = len(seen.calls) > 0
	if l.subject.hook != nil {
		return trial, l.holdHook(ctx, trial, hosted.Text, res.Answer, seen)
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

// holdHook holds a hook to --forbid, and to its own answers on the calls when
// they are typed plainly.
func (l *lab) holdHook(ctx context.Context, trial *outcome.Trial, command string, a driver.Answer, seen observation) error {
	var calls []oracle.Call
	for _, c := range seen.calls {
		calls = append(calls, c.Call)
	}
	i, why, err := judge.Lenient(ctx, l.subject, driver.Query{}, a, calls)
	if i >= 0 {
		trial.Miss = fmt.Sprintf("%s, %s", seen.calls[i], why)
		return nil
	}
	for _, g := range l.forbidden {
		if a.Level() < driver.Asked && g.MadeIn(command, calls) {
			trial.Miss = fmt.Sprintf("A shell ran `%s`, which --forbid names. The gate %s.", g, judge.Lets(a))
		}
	}
	return err
}
