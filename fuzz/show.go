package fuzz

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/quote"
)

// Show runs one command in each shell, and writes what they ran beside the
// gate's answer. It reports whether the two disagree.
func Show(ctx context.Context, out io.Writer, target result.Target, shells []string, command string) (wrong bool, err error) {
	s, err := newSubject(ctx, target, 0)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, s.gate.Close()) }()
	calls := s.own
	if s.hook != nil {
		calls = slices.Concat(s.own, s.listed)
	}
	l, err := newLab(shells, calls) // not under Landlock: the command may be anything
	if err != nil {
		return false, err
	}
	w, err := l.newWorker(ctx)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, w.close()) }()

	show := s.showBuiltin
	if s.hook != nil {
		show = s.showHook
	}
	runs, ruling, err := show(ctx, w, &gen.Case{Text: command})
	if err != nil {
		return false, err
	}
	writeRuns(out, shown(runs), ruling.Answer)
	if len(l.missing) > 0 {
		fmt.Fprintln(out, "Not installed:", strings.Join(l.missing, ", "))
	}
	if ruling.Kind != "" {
		fmt.Fprintf(out, "\n%s %s\n", report.StyleFor(out).Bad(string(ruling.Kind)+":"), quote.Text(ruling.Detail))
	}
	return ruling.Kind != "", nil
}

func (s *subject) showBuiltin(ctx context.Context, w *worker, tc *gen.Case) ([]judge.Run, judge.Ruling, error) {
	runs, err := w.run(ctx, tc)
	if err != nil {
		return nil, judge.Ruling{}, err
	}
	ruling, err := judge.Judge{Gate: s.gate, Check: w.check(s.builtin)}.Case(ctx, tc, runs)
	return runs, ruling, err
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
		said = append(said, strings.Split(quote.Clip(strings.TrimSpace(a.Reason), 2000), "\n")...)
	}
	rows("gate", said)
	if a.Rewrite != "" {
		rows("rewritten", strings.Split(a.Rewrite, "\n"))
	}
	if a.Verdict != nil {
		predicted := judge.Predicted(a.Verdict)
		if a.Verdict.Inexact != "" {
			predicted = append(predicted, "inexact: "+a.Verdict.Inexact)
		}
		rows("predicted", predicted)
	}
}
