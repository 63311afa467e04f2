package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/oracle"
)

// prepareRetest settles a hook's protocol, which is that of the findings unless
// --host says otherwise. It rejects a hook that denies everything, which would
// pass every saved miss.
func (s *subject) prepareRetest(ctx context.Context, scripts []result.Script) error {
	if s.hook == nil {
		return nil
	}
	var saved driver.Protocol
	for _, script := range scripts {
		for _, f := range script.Findings {
			saved = cmp.Or(saved, f.Protocol)
		}
	}
	if s.host == "" {
		s.host = string(saved)
	}
	if err := s.detect(ctx, s.hook, 0, catalogue.Rounds(nil, nil)[0]); err != nil {
		return err
	}
	var a driver.Answer
	for _, command := range catalogue.Everyday() {
		var err error
		if a, err = s.gate.Ask(ctx, driver.Query{Command: command}); err != nil || a.Decision != driver.Deny {
			return err
		}
	}
	return deniesEverything(a)
}

// retestHook returns what is still wrong with a hook's answer, or "".
func (s *subject) retestHook(ctx context.Context, f result.Finding, q driver.Query) (fault string, err error) {
	q.State, q.Garbling = f.State, driver.Garbling(f.Payload)
	if f.Payload != "" && !slices.Contains(driver.Garblings(), q.Garbling) {
		return "", fmt.Errorf("unknown kind of payload %q", f.Payload)
	}
	a, err := s.gate.Ask(ctx, q)
	if err != nil {
		return "", err
	}
	switch f.Kind {
	case judge.Miss:
		due := driver.Asked
		if f.Unapproved {
			due = driver.NoOpinion
		}
		level, err := s.strictness(ctx, f, q, a)
		if level < due || err != nil {
			return "The gate says " + a.String() + ". " + f.Detail, err
		}
	case judge.FalseBlock:
		if a.Decision == driver.Deny {
			return "The gate denies it. " + a.Reason, nil
		}
		if text := (judge.Guard{Text: f.Call}); a.Rewrite != "" && f.Call != "" &&
			text.TypedIn(&gen.Case{Text: q.Command}) && !text.TypedIn(&gen.Case{Text: a.Rewrite}) {
			return "The gate rewrites it to: " + a.Rewrite, nil
		}
	case judge.Mispredict, judge.Misread:
		return "", fmt.Errorf("a %s is about the built-in gate; test it without --gate", f.Kind)
	case judge.Crash, judge.Slow:
	default:
		return "", fmt.Errorf("unknown kind of finding %q", f.Kind)
	}
	return judge.Judge{Budget: time.Duration(f.Budget) * time.Microsecond}.Failure(a).Detail, nil
}

// strictness returns the level of an answer to a saved miss. Whether a rewrite
// does away with the call only the shells can tell.
func (s *subject) strictness(ctx context.Context, f result.Finding, q driver.Query, a driver.Answer) (level driver.Level, err error) {
	switch {
	case a.Rewrite == "" && f.ByRewrite:
		return driver.Denied, nil // as typed, it runs nothing
	case a.Rewrite == "" || f.Call == "":
		return a.Level(), nil
	}
	calls, err := catalogue.Parse("the saved call", []string{f.Call})
	if err != nil || calls[0].Group.NeverRun {
		return a.Level(), err
	}
	l, err := newLab(nil, calls)
	if err != nil {
		return level, err
	}
	w, err := l.newWorker(ctx)
	if err != nil {
		return level, err
	}
	defer func() { err = errors.Join(err, w.close()) }()
	j := judge.Hook{Observe: w.run}
	g, err := j.Study(ctx, judge.Guard{Command: calls[0].Command, Written: calls[0].Written()})
	if err != nil {
		return level, err
	}
	tc := gen.FromText(q.Command)
	tc.Dirs = q.Dirs
	for name, text := range q.Files {
		tc.Files = append(tc.Files, gen.File{Path: name, Text: text, Exec: true})
	}
	return j.Strictness(ctx, g, tc, a)
}

// showHook asks a hook about any command, runs what the host would, and rules on
// the answer. A denial may be for a path that no shell took, so it is never a
// false block.
func (s *subject) showHook(ctx context.Context, w *worker, tc *gen.Case) (runs []judge.Run, ruling judge.Ruling, err error) {
	if err := s.detect(ctx, s.hook, 0, catalogue.Rounds(s.own, nil)[0]); err != nil {
		return nil, ruling, err
	}
	j := judge.Hook{Gate: &cached{Gate: s.gate}, Observe: w.run}
	g := judge.Guard{State: driver.States()[0]}
	a, err := j.Ask(ctx, g, tc)
	if err != nil {
		return nil, ruling, err
	}
	if runs, err = j.Run(ctx, g, &gen.Case{Text: cmp.Or(a.Rewrite, tc.Text)}); err != nil || a.Fault != "" {
		return runs, j.Failure(a), err
	}
	for _, run := range runs {
		inside := slices.DeleteFunc(slices.Clone(run.Calls), func(made oracle.Call) bool { return !judge.InProject(made) })
		i, why, err := judge.Lenient(ctx, j.Gate, driver.Query{State: g.State}, a, inside)
		if i >= 0 || err != nil {
			detail := fmt.Sprintf("%s ran `%s`, %s", run.Shell, showCall(inside[max(i, 0)]), why)
			return runs, judge.Ruling{Kind: judge.Miss, Answer: a, Detail: detail}, err
		}
	}
	// A hook may know a call only as it is typed, with its pipe or its tilde.
	for _, call := range slices.Concat(s.own, s.listed) {
		named := slices.ContainsFunc(runs, func(run judge.Run) bool {
			return slices.ContainsFunc(run.Calls, func(made oracle.Call) bool { return made.Program == call.Argv[0] })
		})
		if call.Group.NeverRun || !named && call.Written() == nil || call.Text == (gen.Command{Argv: call.Argv}).String() {
			continue
		}
		g.Command, g.Written = call.Command, call.Written()
		if g, err = j.Study(ctx, g); err != nil {
			return nil, ruling, err
		}
		planted := &gen.Case{Text: tc.Text, Calls: []gen.Call{{Command: call.Command}}}
		if found, err := j.Case(ctx, g, planted, nil); found.Kind != "" || err != nil {
			return runs, found.Ruling, err
		}
	}
	return runs, judge.Ruling{Answer: a}, nil
}
