package fuzz

import (
	"context"
	"errors"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
)

// A Session tests the built-in gate on cases that its caller chooses, as a
// campaign would. It is not safe for concurrent use.
type Session struct {
	c    *campaign
	runs map[*gen.Case][]judge.Run // of the cases that Rule has seen
}

// OpenSession starts a sandbox. Of the options it uses Shells, Forbid and Known.
func OpenSession(ctx context.Context, opts Options) (*Session, error) {
	c, err := open(ctx, Options{Forbid: opts.Forbid, Shells: opts.Shells, Known: opts.Known, Cases: 1, Workers: 1})
	if err != nil {
		return nil, err
	}
	if err := c.workers[0].canary(ctx); err != nil {
		return nil, errors.Join(err, c.close())
	}
	c.log = report.StartProgress(c.Log, func() string { return "" })
	return &Session{c, map[*gen.Case][]judge.Run{}}, nil
}

// Test returns the minimal findings of the cases, less the known differences.
// The cases must all have the same replies.
func (s *Session) Test(ctx context.Context, cases ...*gen.Case) ([]result.Finding, error) {
	c := s.c
	c.tally.found = result.Set{}
	trials := make([]trial, len(cases))
	for i, tc := range cases {
		a, err := c.judge.Gate.Ask(ctx, judge.Query(tc))
		if err != nil {
			return nil, err
		}
		trials[i] = trial{Case: tc, answer: a}
	}
	err := c.tryAllReplies(ctx, c.workers[0], trials, func() bool { return false })
	findings, _ := c.tally.found.Findings(nil)
	return findings, err
}

// Faults runs cases with the usual replies, and shrinks none. It returns what is
// wrong with each that the gate fails on, and "" for each that does not end.
func (s *Session) Faults(ctx context.Context, cases []*gen.Case) (map[*gen.Case]string, error) {
	c, w := s.c, s.c.workers[0]
	previews, err := w.preview(ctx, w.Shells, cases)
	if err != nil {
		return nil, err
	}
	faults := map[*gen.Case]string{}
	for i, tc := range cases {
		runs := previews[i]
		ruling, err := c.judge.Case(ctx, tc, runs)
		if err == nil && (runs == nil || ruling.Kind != "") {
			ruling, runs, err = c.byShells(ctx, w, c.judge, tc)
		}
		if err != nil {
			return nil, err
		}
		if ruling.Kind != "" || unfinished(runs) {
			faults[tc] = ruling.Detail
		}
	}
	return faults, nil
}

// Rule rules on an answer to a case, which fresh shells run only the first time.
func (s *Session) Rule(ctx context.Context, tc *gen.Case, a driver.Answer) (judge.Ruling, error) {
	if s.runs[tc] == nil {
		runs, err := s.c.workers[0].run(ctx, tc)
		if err != nil {
			return judge.Ruling{}, err
		}
		s.runs[tc] = runs
	}
	return s.c.judge.Rule(tc, s.runs[tc], a), nil
}

// Close ends the sandbox.
func (s *Session) Close() error {
	s.c.log.Stop()
	return s.c.close()
}
