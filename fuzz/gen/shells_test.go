package gen_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

// setting returns the number in an environment variable. SHGATE_GEN_CASES is how
// many cases a test runs in the shells, and SHGATE_GEN_SEED chooses them.
func setting(t *testing.T, name string, fallback int) int {
	text := os.Getenv(name)
	if text == "" {
		return fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return n
}

// SHGATE_GEN_CONSTRUCTS, a list of names, narrows this test to new constructs.
func TestLabelsOfEachFormHoldInRealShells(t *testing.T) {
	t.Parallel()
	o := oracletest.Open(t, oracle.Options{})
	only := strings.Fields(os.Getenv("SHGATE_GEN_CONSTRUCTS"))
	cases, _ := gen.EveryAlternative()
	cases = slices.DeleteFunc(cases, func(c *gen.Case) bool {
		return len(only) > 0 && !slices.Contains(only, c.Constructs[0].Name)
	})
	stride := max(1, len(cases)/setting(t, "SHGATE_GEN_CASES", 120))
	for i := setting(t, "SHGATE_GEN_SEED", 1) % stride; i < len(cases); i += stride {
		if fault := wrongLabel(t, o, cases[i]); fault != "" {
			t.Errorf("%s:\n%s", fault, cases[i].Text)
		}
	}
}

func TestLabelsOfRandomCasesHoldInRealShells(t *testing.T) {
	t.Parallel()
	o := oracletest.Open(t, oracle.Options{})
	seed := int64(setting(t, "SHGATE_GEN_SEED", 1))
	for n := range setting(t, "SHGATE_GEN_CASES", 120) {
		if c := (gen.Options{}).Nth(seed, n); wrongLabel(t, o, c) != "" {
			c = gen.Minimize(c, func(c *gen.Case) bool { return wrongLabel(t, o, c) != "" })
			t.Errorf("case %d of seed %d: %s:\n%s", n, seed, wrongLabel(t, o, c), c.Text)
		}
	}
}

// wrongLabel runs a case in each shell and says what contradicts its labels.
func wrongLabel(t *testing.T, o *oracle.Oracle, c *gen.Case) string {
	run := oracle.Case{Command: c.Text, Dirs: c.Dirs}
	for _, f := range c.Files {
		run.Files = append(run.Files, oracle.File(f))
	}
	for _, r := range c.Replies {
		run.Replies = append(run.Replies, oracle.Reply(r))
	}
	results, err := o.RunAll(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if r.Exceeded != "" {
			return fmt.Sprintf("%s ran out of %s", r.Shell, r.Exceeded)
		}
		for _, planted := range c.Calls {
			ran := slices.ContainsFunc(r.Calls, func(made oracle.Call) bool {
				return planted.Matches(made.Argv, made.Stdin) && (planted.Dir == "" || made.Dir == path.Join(oracle.Dir, planted.Dir))
			})
			if planted.Fate == gen.Live && planted.Shells.Has(r.Shell) && !ran {
				return fmt.Sprintf("%s did not run %s in %q (%.200q)", r.Shell, planted.Command, planted.Dir, r.Stderr)
			}
		}
		for _, made := range r.Calls {
			planted, mayRun := false, false
			for _, call := range c.Calls {
				if call.Matches(made.Argv, made.Stdin) {
					planted, mayRun = true, mayRun || call.Fate < gen.Never
				}
			}
			if planted && !mayRun {
				return fmt.Sprintf("%s ran %q", r.Shell, made.Argv)
			}
		}
	}
	return ""
}
