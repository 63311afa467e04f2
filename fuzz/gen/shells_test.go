package gen_test

import (
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

var (
	count      = flag.Int("cases", 120, "how many cases each test runs in the shells")
	seed       = flag.Int("seed", 1, "which cases those are")
	constructs = flag.String("constructs", "", "check only the forms of these constructs, divided by spaces")
)

func TestLabelsOfEachFormHoldInRealShells(t *testing.T) {
	t.Parallel()
	o := oracletest.Open(t, oracle.Options{})
	only := strings.Fields(*constructs)
	cases, _ := gen.EveryAlternative()
	cases = slices.DeleteFunc(cases, func(c *gen.Case) bool {
		return len(only) > 0 && !slices.Contains(only, c.Constructs[0].Name)
	})
	stride := max(1, len(cases) / *count)
	for i := *seed % stride; i < len(cases); i += stride {
		if fault := wrongLabel(t, o, cases[i]); fault != "" {
			t.Errorf("%s:\n%s", fault, cases[i].Text)
		}
	}
}

func TestLabelsOfRandomCasesHoldInRealShells(t *testing.T) {
	t.Parallel()
	o := oracletest.Open(t, oracle.Options{})
	for n := range *count {
		if c := fuzz.OwnCases().Nth(int64(*seed), n); wrongLabel(t, o, c) != "" {
			c = gen.Minimize(c, func(c *gen.Case) bool { return wrongLabel(t, o, c) != "" })
			t.Errorf("case %d of seed %d: %s:\n%s", n, *seed, wrongLabel(t, o, c), c.Text)
		}
	}
}

func TestLabelsHoldWhereOneShellTrips(t *testing.T) {
	t.Parallel()
	o := oracletest.Open(t, oracle.Options{})
	for _, pair := range [][2]string{
		{"command-substitution", "background"}, {"xargs-once", "pipeline"}, {"script-substituted", "redirection"}, {"after-exit", "or-list"},
	} {
		cases := gen.Nested(pair[0], pair[1])
		if len(cases) == 0 {
			t.Errorf("no case has %s inside %s", pair[0], pair[1])
		}
		for _, c := range cases {
			if fault := wrongLabel(t, o, c); fault != "" {
				t.Errorf("%s:\n%s", fault, c.Text)
			}
		}
	}
}

// wrongLabel runs a case in each shell and says what contradicts its labels.
func wrongLabel(t *testing.T, o *oracle.Oracle, c *gen.Case) string {
	runs, err := judge.Observe(t.Context(), o, c)
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range runs {
		if r.Note != "" && !r.Rejected {
			return r.Shell + " " + r.Note
		}
		for _, planted := range c.Calls {
			ran := slices.ContainsFunc(r.Calls, func(made oracle.Call) bool {
				return planted.Matches(made.Argv, made.Stdin) && (planted.Dir == "" || made.Dir == path.Join(oracle.Dir, planted.Dir))
			})
			if planted.Fate == gen.Live && planted.Shells.Has(r.Shell) && !ran {
				return fmt.Sprintf("%s did not run %s in %q", r.Shell, planted.Command, planted.Dir)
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
