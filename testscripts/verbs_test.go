package testscripts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
)

// verbs are described in doc.go; keep it in step.
var verbs = map[string]func(*testscript.TestScript, bool, []string){
	"capture":  verb(1, cmdCapture),
	"exits":    verb(2, cmdExits),
	"expand":   verb(1, cmdExpand),
	"examples": verb(1, cmdExamples),
	"goenv":    verb(0, cmdGoenv),
	"hook":     verb(2, cmdHook),
	"verdicts": verb(1, cmdVerdicts),
	"mcp":      cmdMCP,
	"needs":    verb(1, cmdNeeds),
	"oracle":   verb(1, cmdOracle),
}

func verb(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("this verb takes %d or more arguments, and no !", minArgs)
		}
		run(ts, args)
	}
}

func testOf(ts *testscript.TestScript) testing.TB { return ts.Value(testKey{}).(testing.TB) }

func cmdCapture(ts *testscript.TestScript, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

func cmdExits(ts *testscript.TestScript, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func cmdExpand(ts *testscript.TestScript, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o644))
	}
}

func cmdGoenv(ts *testscript.TestScript, _ []string) {
	names := []string{"GOCACHE", "GOMODCACHE", "GOFLAGS", "GOPROXY", "GOSUMDB", "GOTOOLCHAIN"}
	values, err := exec.Command("go", append([]string{"env"}, names...)...).Output()
	ts.Check(err)
	for i, value := range strings.Split(string(values), "\n")[:len(names)] {
		ts.Setenv(names[i], value)
	}
}

func cmdNeeds(ts *testscript.TestScript, needs []string) {
	t := testOf(ts)
	for _, need := range needs {
		switch need {
		case "full-sandbox":
			oracletest.NeedFull(t)
			fallthrough
		case "sandbox":
			oracletest.Sandbox(t, sandbox.Config{AllowLandlock: true})
			cmdNeeds(ts, []string{"bash", "dash", "zsh", "ksh"}) // scripts name them in what they expect
		default:
			oracletest.Program(t, need)
		}
	}
}

func cmdOracle(ts *testscript.TestScript, args []string) {
	t := testOf(ts)
	results, err := oracletest.Open(t, oracle.Options{}).RunAll(t.Context(), oracle.Case{Command: ts.ReadFile(args[0])})
	ts.Check(err)
	out := ts.Stdout()
	for _, r := range results {
		for _, call := range r.Calls {
			fmt.Fprintf(out, "%s: %s\n", r.Shell, strings.Join(call.Argv, " "))
		}
	}
}

func condition(name string) (bool, error) {
	if name == "root" {
		return os.Geteuid() == 0, nil
	}
	if name == "landlock" {
		return sandbox.HasLandlock(), nil
	}
	if name != "sandbox" && name != "full-sandbox" {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	s, err := sandbox.Open(context.Background(), sandbox.Config{AllowLandlock: name == "sandbox"})
	switch {
	case errors.Is(err, sandbox.ErrUnavailable):
		return false, nil
	case err != nil:
		return false, err
	}
	return true, s.Close()
}
