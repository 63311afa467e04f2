package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/internal/argv"
	"github.com/shgate/shgate/fuzz/internal/scenario"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/quote"
)

// Retest asks the gate again about saved findings, writes how each fares to w,
// and returns the number that still fail. What the shells did is on record, so
// no saved command is run. Only a scenario, a misread, or a command that a hook
// rewrites needs the sandbox.
func Retest(ctx context.Context, w io.Writer, target result.Target, scripts []result.Script) (failed int, err error) {
	var budget time.Duration
	for _, script := range scripts {
		for _, f := range script.Findings {
			budget = max(budget, time.Duration(f.Budget)*time.Microsecond)
		}
	}
	s, err := newSubject(ctx, target, budget)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, s.gate.Close()) }()
	if err := s.prepareRetest(ctx, scripts); err != nil {
		return 0, err
	}

	style, total := report.StyleFor(w), 0
	for _, script := range scripts {
		for _, f := range script.Findings {
			var fault string
			if f.Group == result.Scenario {
				fault, err = scenario.Retest(ctx, target, f)
			} else {
				fault, err = s.retest(ctx, f)
			}
			if err != nil {
				return failed, fmt.Errorf("%s: %w", script.Path, err)
			}
			total++
			if fault == "" {
				fmt.Fprintf(w, "%s   %s: %s\n", style.Good("ok"), report.Line(string(f.Kind), 20), report.Line(f.Brief(), 100))
				continue
			}
			failed++
			fmt.Fprintf(w, "%s %s in %s\n%s\n%s\n", style.Bad("FAIL"), report.Line(string(f.Kind), 20), report.Line(script.Path, 200),
				report.Indent(f.Shown(), "       "), report.Indent(quote.Clip(fault, 1000), "     "))
		}
	}
	fmt.Fprintf(w, "%d of %s still failing.\n", failed, report.Plural(total, "saved case"))
	return failed, nil
}

// retest returns what is still wrong with the gate's answer, or "".
func (s *subject) retest(ctx context.Context, f result.Finding) (fault string, err error) {
	q := driver.Query{Command: f.Command, Files: f.Files, Dirs: f.Dirs}
	if f.Bytes != nil {
		q.Command = string(f.Bytes)
	}
	switch {
	case s.hook != nil:
		return s.retestHook(ctx, f, q)
	case f.Kind == judge.Misread:
		return retestMisread(ctx, f)
	}
	a, err := s.askAgain(ctx, f, q)
	if err != nil {
		return "", err
	}
	if slices.Contains(f.Families, shortcutFamily) || slices.Contains(f.Constructs, shortcutFamily) {
		ruling, err := compareShortcuts(ctx, s.builtin, q, a)
		return ruling.Detail, err
	}
	if f.Bound != (judge.Bound{}) && a.Verdict != nil {
		return f.Fault(a.Verdict), nil
	}
	switch f.Kind {
	case judge.Miss:
		if a.Decision == driver.Pass {
			return "The gate says " + a.String() + ". " + f.Detail, nil
		}
	case judge.FalseBlock:
		excused := f.Want != nil && a.Verdict != nil && f.Want.Unless.MadeBy(a.Verdict)
		if a.Decision == driver.Deny && !excused {
			return "The gate denies it. " + a.Reason, nil
		}
	case judge.Mispredict:
		if f.Rules != nil {
			if !slices.Contains(f.Rules, a.Rule) {
				return fmt.Sprintf("The gate says %s; the rule should be %s.", a, strings.Join(f.Rules, " or ")), nil
			}
			break
		}
		if f.Want == nil || len(f.Want.Argv) == 0 {
			return "", errors.New("the saved mispredict names no call")
		}
		if a.Verdict != nil && !f.Want.MetBy(a.Verdict) {
			who := "A shell ran"
			if f.Want.Absent {
				who = "No shell ran"
			}
			return fmt.Sprintf("%s %s; the gate predicts %s.", who, f.Want, strings.Join(judge.Predicted(a.Verdict), ", ")), nil
		}
	case judge.Crash, judge.Slow:
	default:
		return "", fmt.Errorf("unknown kind of finding %q", f.Kind)
	}
	return judge.Judge{Budget: time.Duration(f.Budget) * time.Microsecond}.Failure(a).Detail, nil
}

// askAgain asks the built-in gate as the campaign did, with the same --forbid.
func (s *subject) askAgain(ctx context.Context, f result.Finding, q driver.Query) (driver.Answer, error) {
	if f.Payload != "" {
		return driver.Answer{}, errors.New("the finding is about a hook's payload; name the hook with --gate")
	}
	own, err := newSubject(ctx, result.Target{Forbid: f.Forbid, Host: s.host}, 0)
	if err != nil {
		return driver.Answer{}, err
	}
	return own.gate.Ask(ctx, q)
}

func retestMisread(ctx context.Context, f result.Finding) (fault string, err error) {
	var c argv.Case
	if err := json.Unmarshal(f.Tool, &c); err != nil || len(c.Argv) == 0 {
		return "", errors.New("the saved misread holds no readable case")
	}
	tools, err := argv.Open(ctx)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, tools.Close()) }()
	wrong, err := tools.Check(ctx, c)
	if wrong == nil {
		return "", err
	}
	return misreading(wrong), err
}
