package fuzz

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/oracle"
)

// Show runs one command in each shell, and writes what they ran beside the
// gate's answer. It reports whether the two disagree.
func Show(ctx context.Context, out io.Writer, target result.Target, shells []string, command string) (wrong bool, err error) {
	s, err := newSubject(ctx, target, 0)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, s.gate.Close()) }()
	l, err := newLab(shells, s.own) // not under Landlock: the command may be anything
	if err != nil {
		return false, err
	}
	w, err := l.newWorker(ctx)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, w.close()) }()

	tc := &gen.Case{Text: command}
	runs, err := w.run(ctx, tc)
	if err != nil {
		return false, err
	}
	a, err := s.gate.Ask(ctx, judge.Query(tc))
	if err != nil {
		return false, err
	}
	writeRuns(out, shown(runs), a)
	if len(l.missing) > 0 {
		fmt.Fprintln(out, "Not installed:", strings.Join(l.missing, ", "))
	}
	ruling := judge.Judge{Check: l.check(s.builtin)}.Rule(tc, runs, a)
	if s.hook != nil {
		ruling, err = s.ruleUnlabelled(ctx, tc, runs, a)
	}
	if ruling.Kind != "" {
		fmt.Fprintf(out, "\n%s %s\n", report.StyleFor(out).Bad(string(ruling.Kind)+":"), report.Visible(ruling.Detail))
	}
	return ruling.Kind != "", err
}

func writeRuns(out io.Writer, runs []result.Run, a driver.Answer) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	rows := func(who string, lines []string) {
		for _, line := range lines {
			fmt.Fprintf(w, "%s\t%s\n", who, report.Line(line, 400))
			who = ""
		}
	}
	for _, run := range runs {
		rows(report.Line(run.Shell, 40), run.Lines())
	}
	said := []string{a.String()}
	if a.Reason != "" {
		said = append(said, strings.Split(report.Clip(strings.TrimSpace(a.Reason), 2000), "\n")...)
	}
	rows("gate", said)
	if a.Verdict != nil {
		predicted := judge.Predicted(a.Verdict)
		if a.Verdict.Inexact != "" {
			predicted = append(predicted, "inexact: "+a.Verdict.Inexact)
		}
		rows("predicted", predicted)
	}
}

// ruleUnlabelled judges a command of which nothing is known by construction. A
// denial may be for a path that no shell took, so it is never a false block.
func (s *subject) ruleUnlabelled(ctx context.Context, tc *gen.Case, runs []judge.Run, a driver.Answer) (judge.Ruling, error) {
	j := judge.Judge{Gate: &cached{Gate: s.gate}, Root: oracle.Dir}
	if a.Fault != "" || a.Decision != driver.Pass {
		return j.Failure(a), nil
	}
	for _, run := range runs {
		for _, made := range run.Calls {
			if denied, err := j.DeniesPlainly(ctx, tc, made); denied || err != nil {
				detail := fmt.Sprintf("%s ran `%s`, which the gate denies when it is typed plainly.", run.Shell, showCall(made))
				return judge.Ruling{Kind: judge.Miss, Detail: detail}, err
			}
		}
	}
	return judge.Ruling{}, nil
}
