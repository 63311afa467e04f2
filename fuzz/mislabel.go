package fuzz

import (
	"context"
	"fmt"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
)

// blameHarness reports an error if the shells again fail to run a live call of
// the case. Should the campaign end meanwhile, it gives the smallest case so far.
func (c *campaign) blameHarness(ctx context.Context, w *worker, tc *gen.Case) error {
	if !w.oracle.Full() {
		// Landlock refuses what it cannot redirect, such as /usr/bin/git.
		c.tally.update(func(r *result.Report) { r.Confined++ })
		return nil
	}
	var e result.HarnessError
	_, err := shrink(tc, func(cut *gen.Case) (bool, error) {
		runs, err := w.run(ctx, cut)
		call, unrun := judge.Unrun(cut, runs)
		if unrun {
			detail := fmt.Sprintf("no shell ran `%s`, which is labelled live (seed %d)", call.Command, c.Seed)
			e = result.HarnessError{Command: cut.Text, Detail: detail, With: surroundings(cut)}
		}
		return unrun, err
	})
	news := false
	c.tally.update(func(r *result.Report) {
		if e.Detail != "" {
			news = r.AddError(e)
		} else if err == nil {
			r.Flaky++
		}
	})
	if news {
		c.log.Println(e.Text(report.StyleFor(c.Log)))
	}
	return err
}

// surroundings describes what a case needs beside its text.
func surroundings(tc *gen.Case) (lines []string) {
	for _, dir := range tc.Dirs {
		lines = append(lines, fmt.Sprintf("directory %q", dir))
	}
	for _, f := range tc.Files {
		kind := "file"
		if f.Exec {
			kind = "executable"
		}
		lines = append(lines, fmt.Sprintf("%s %q: %q", kind, f.Path, f.Text))
	}
	for _, r := range tc.Replies {
		lines = append(lines, fmt.Sprintf("reply to `%s`: status %d, output %q", gen.Command{Argv: r.Prefix}, r.Status, r.Stdout))
	}
	return lines
}
