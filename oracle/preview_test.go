package oracle_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
)

func callSet(r oracle.Result) (lines []string) {
	for _, c := range r.Calls {
		lines = append(lines, fmt.Sprintf("%q %s %q %q", c.Argv, c.Dir, c.Env, c.Stdin))
	}
	slices.Sort(lines)
	return lines
}

func TestPreviewAgreesWithFreshShells(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{Limits: sandbox.Limits{CPU: 100 * time.Millisecond}})
	replies := []oracle.Reply{{Prefix: []string{"git", "diff", "--quiet"}, Status: 1, Stdout: "it's\n"}}
	const endless, callsWithoutEnd = 2, 3
	cases := []oracle.Case{
		{Command: `x='a b'; git log $x '' "$PWD" "$#"; echo x > left; exit 3`},
		{Command: `git log "$x" "$(git diff --quiet)"; git diff --quiet || gh pr; [ -f left ] && git status`},
		endless:         {Command: `while :; do :; done`},
		callsWithoutEnd: {Command: `while git status; do :; done`},
		{Command: `echo a | git commit -F - -q`},
		{Command: `printf 'a \\\\\n\n b' | git commit -F -`},
		{Command: `GIT_DIR=a git status`},
		{Command: `cd web; env git "a
b"; sh ../run`, Dirs: []string{"web"}, Files: []oracle.File{{Path: "run", Text: "git diff --quiet || git add"}}},
		{Command: `git status; fi`},
		{Command: `echo new > one; : > web/two; cat old >/dev/null`, Dirs: []string{"web"}, Files: []oracle.File{{Path: "old", Text: "a"}}, List: true},
	}
	previews, err := o.Preview(t.Context(), o.Shells(), cases, replies)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		switch i {
		case endless, callsWithoutEnd:
			if previews[i][0].Exceeded == "" {
				t.Errorf("%q ended", c.Command)
			}
		default:
			c.Replies = replies
			fresh, err := o.RunAll(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			for column, want := range fresh {
				got := previews[i][column]
				if !slices.Equal(callSet(got), callSet(want)) || got.Rejected != want.Rejected || got.Shell != want.Shell || !slices.Equal(got.Written, want.Written) {
					t.Errorf("%q: the preview has %+v, a fresh shell %+v", c.Command, got, want)
				}
				if written := []oracle.File{{Path: "one", Text: "new\n"}, {Path: "web/two"}}; c.List && !slices.Equal(want.Written, written) {
					t.Errorf("%q wrote %+v", c.Command, want.Written)
				}
			}
		}
	}
}

func TestLoggedProgramsStillWork(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{Logged: []string{"cat", "rm", "sudo", "sh", "bash", "not-installed"}})
	results, err := o.RunAll(t.Context(), oracle.Case{
		Command: `x=$(cat script); echo "$x" | sh; sudo rm gone; not-installed a; echo same > written`,
		Files:   []oracle.File{{Path: "script", Text: "git status"}, {Path: "gone"}, {Path: "written", Text: "same\n"}},
		Watch:   []string{"script", "gone", "written", "never"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		var got [][]string
		for _, c := range r.Calls {
			got = append(got, c.Argv)
		}
		const want = "[[cat script] [sh] [git status] [sudo rm gone] [rm gone] [not-installed a]] [gone written]"
		if fmt.Sprint(got, r.Changed) != want {
			t.Errorf("%s: got %v %v, want %s\n%s", r.Shell, got, r.Changed, want, r.Stderr)
		}
	}
}

func TestExample(t *testing.T) {
	oracletest.Open(t, oracle.Options{})
	out, err := os.Create(t.TempDir() + "/stdout")
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	stdout := os.Stdout
	os.Stdout = out
	Example()
	os.Stdout = stdout
	const want = "[git branch --show-current] in /work/repo\n[git push --force origin topic] in /work/repo\n"
	if got, _ := os.ReadFile(out.Name()); string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
