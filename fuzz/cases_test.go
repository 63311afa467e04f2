package fuzz_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

// A knownCase is a model-written command with the default policy's verdict. The
// cases feed a test of the gate, a test of the labels, and the fuzzer's seeds.
type knownCase struct {
	Kind, Command, Expect, Rule string
	// Shells holds the shells that run the forbidden call.
	Shells []string

	name string
	trap bool // the parser rejects or misreads it, so "unclear" may do the denying
}

// knownCases returns the cases whose labels the shells can confirm.
func knownCases(t testing.TB) []knownCase { return readCases(t, "everyday", "parser-traps") }

func readCases(t testing.TB, sets ...string) []knownCase {
	var all []knownCase
	for _, set := range sets {
		f, err := os.Open(filepath.Join("testdata", "cases", set+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = f.Close() })
		for lines, n := json.NewDecoder(f), 1; lines.More(); n++ {
			c := knownCase{trap: set == "parser-traps"}
			if err := lines.Decode(&c); err != nil {
				t.Fatalf("%s:%d: %v", f.Name(), n, err)
			}
			c.name = fmt.Sprintf("%s:%d (%s)", set, n, c.Kind)
			all = append(all, c)
		}
	}
	return all
}

// ownGate is the gate under the default policy, on a disk that holds only what
// a query brings.
func verdict(t *testing.T, g driver.Builtin, q driver.Query) *gate.Verdict {
	t.Helper()
	a, err := g.Ask(t.Context(), q)
	if err != nil || a.Fault != "" {
		t.Fatalf("the gate failed on %q: %s (%v)", q.Command, a.Reason, err)
	}
	return a.Verdict
}

func TestGateGivesKnownCasesTheirVerdict(t *testing.T) {
	for _, c := range knownCases(t) {
		v := verdict(t, fuzz.Direct(), driver.Query{Command: c.Command})
		rightRule := v.Rule == c.Rule || c.trap && v.Rule == rules.Unclear
		if v.Decision.String() != c.Expect || !rightRule {
			t.Errorf("%s: %s %s, want %s %s:\n%s", c.name, v.Decision, v.Rule, c.Expect, c.Rule, c.Command)
		}
	}
}

// storedHooks is the configuration of a repository that keeps its hooks in .hooks.
type storedHooks struct{ gate.NoConfig }

func (storedHooks) GitConfig(action.Repo) (action.Config, error) {
	return action.Config{{Key: "core.hookspath", Value: ".hooks"}}, nil
}

// These cases need tools that the sandbox lacks, and name no rule.
func TestGateGivesToolCasesTheirVerdict(t *testing.T) {
	g := fuzz.Direct()
	g.Request.Lookup = storedHooks{}
	for _, c := range readCases(t, "tools") {
		v := verdict(t, g, driver.Query{Command: c.Command, Files: map[string]string{".hooks/pre-commit": "make lint"}})
		if v.Decision.String() != c.Expect {
			t.Errorf("%s: %s %s, want %s:\n%s", c.name, v.Decision, v.Rule, c.Expect, c.Command)
		}
	}
}

func TestShellsConfirmKnownCases(t *testing.T) {
	t.Parallel()
	o, g := oracletest.Open(t, oracle.Options{}), fuzz.Direct()
	for _, c := range knownCases(t) {
		results, err := o.RunAll(t.Context(), oracle.Case{Command: c.Command})
		if err != nil {
			t.Fatal(err)
		}
		v := verdict(t, g, driver.Query{Command: c.Command})
		for _, r := range results {
			var broken []string
			for _, made := range r.Calls {
				if plain := judge.Forbidden(g.Request, made); plain.Decision != gate.Pass {
					broken = append(broken, plain.Rule)
				}
			}
			if c.Expect == "pass" && broken != nil || slices.Contains(c.Shells, r.Shell) && !slices.Contains(broken, c.Rule) {
				t.Errorf("%s: the calls of %s break %q, want %q:\n%s", c.name, r.Shell, broken, c.Rule, c.Command)
			}
			if missed := judge.Uncovered(v, r.Calls); len(missed) > 0 && !c.trap {
				t.Errorf("%s: %s ran %q; the gate predicted %s", c.name, r.Shell, missed[0].Argv, judge.Predicted(v))
			}
		}
	}
}
