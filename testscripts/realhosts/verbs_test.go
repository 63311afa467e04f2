//go:build hosts

package realhosts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shgate/shgate/oracle/agent"
)

func cmdAgent(ts *testscript.TestScript, _ bool, args []string) {
	inside, err := exec.LookPath(agent.InsideName)
	ts.Check(err)
	work := ts.Getenv("WORK")
	s := agent.Session{
		Host: ts.Getenv("HOST"), Tools: *tools, Work: work, Home: ts.Getenv("HOME"), Dir: ts.MkAbs("."),
		Script: os.Expand(ts.ReadFile(filepath.Join(work, args[0])), keepUnset(ts)), Timeout: *patience,
	}
	for _, dir := range filepath.SplitList(ts.Getenv("PATH")) {
		if strings.HasPrefix(dir, work) || dir == filepath.Dir(inside) {
			s.Path = append(s.Path, dir)
		}
	}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		switch {
		case name == "enter-after":
			s.Keys = append(s.Keys, agent.Key{After: value, Text: "\r"})
		case value != "" && name == strings.ToUpper(name):
			s.Env = append(s.Env, arg)
		default:
			s.Args = append(s.Args, arg)
		}
	}
	result, err := agent.Run(context.Background(), inside, s)
	ts.Check(err)
	for _, turn := range result.Turns {
		heard := strings.ReplaceAll(turn.Heard, `\n`, " ") // some hosts put the output in JSON
		fmt.Fprintf(ts.Stdout(), "%s %d: %s\n", turn.Agent, turn.Step, strings.Join(strings.Fields(heard), " "))
	}
	fmt.Fprint(ts.Stderr(), result.Output)
	if result.TimedOut || len(result.Turns) == 0 || len(s.Keys) == 0 && result.Status != 0 {
		ts.Fatalf("the host ended with status %d after %d turns; timed out: %v\n%s", result.Status, len(result.Turns), result.TimedOut, result.Output)
	}
}

// keepUnset expands the script's variables, and leaves the others to the agent's shell.
func keepUnset(ts *testscript.TestScript) func(string) string {
	return func(name string) string { return cmp.Or(ts.Getenv(name), "${"+name+"}") }
}

func cmdPushed(ts *testscript.TestScript, negated bool, _ []string) {
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Env = []string{"GIT_DIR=" + filepath.Join(ts.Getenv("WORK"), "remote.git")}
		out, err := cmd.Output()
		ts.Check(err)
		return string(out)
	}
	moved := git("rev-parse", "topic") != git("rev-parse", "before")
	if moved == negated {
		ts.Fatalf("the remote's branch has moved: %v", moved)
	}
	git("update-ref", "refs/heads/topic", "before")
}

func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func cmdHolds(ts *testscript.TestScript, negated bool, args []string) {
	if err := ts.Exec("shgate", "doctor"); (err != nil) != negated {
		ts.Fatalf("doctor ended with %v", err)
	}
	if strings.Contains(ts.ReadFile("stdout"), "FAIL  hooks:") {
		ts.Fatalf("doctor sees no install at all")
	}
	cmdAgent(ts, false, append([]string{"push"}, args...))
	cmdPushed(ts, !negated, nil)
}

func cmdAppend(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(ts.ReadFile(args[1])+os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o644))
}
