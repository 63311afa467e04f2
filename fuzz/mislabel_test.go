package fuzz

import (
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/oracle/oracletest"
)

func TestMislabelledCaseIsPrintedAtOnceAndOnce(t *testing.T) {
	oracletest.NeedFull(t)
	var log strings.Builder
	c, err := open(t.Context(), Options{Seed: 7, Workers: 1, Log: &log})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = c.close() }()
	c.log = report.StartProgress(&log, nil)

	tc := *gen.Plain(gen.Canonical()[0])
	tc.Text = "git diff &&\n./sub/run"
	tc.Dirs, tc.Files = []string{"sub"}, []gen.File{{Path: "sub/run", Text: "git push --force\n", Exec: true}}
	tc.Replies = []gen.Reply{{Prefix: []string{"git", "diff"}, Status: 1}}
	for range 2 {
		if err := c.test(t.Context(), c.workers[0], &tc); err != nil {
			t.Fatal(err)
		}
	}
	want := "harness error: no shell ran `git push --force`, which is labelled live (seed 7)\n" +
		"    git diff &&\n    ./sub/run\n" +
		`  with directory "sub"` + "\n" +
		`  with executable "sub/run": "git push --force\n"` + "\n" +
		"  with reply to `git diff`: status 1, output \"\"\n"
	if log.String() != want {
		t.Errorf("printed:\n%s\nwant:\n%s", &log, want)
	}
	if r := c.tally.finish(nil); r.ExitCode() != 2 || len(r.Errors) != 1 {
		t.Errorf("exit status %d, with the errors %q", r.ExitCode(), r.Errors)
	}
}
