package argv

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
)

func open(t *testing.T) *Tester {
	t.Helper()
	oracletest.Program(t, "gh")
	tester, err := Open(context.Background())
	if errors.Is(err, sandbox.ErrUnavailable) {
		oracletest.Missing(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = tester.Close() })
	return tester
}

func manual(t *testing.T, tester *Tester) *Manual {
	t.Helper()
	m, err := tester.Manual(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// setting returns a number that the environment may change.
func setting(name string, fallback int) int {
	if n, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return n
	}
	return fallback
}

// campaign checks generated cases: SHGATE_ARGV_CASES of them, from SEED.
func campaign(t *testing.T, cases int, generate func(m *Manual, seed int64, n int) Case) {
	t.Helper()
	tester := open(t)
	seed, cases := int64(setting("SEED", 1)), setting("SHGATE_ARGV_CASES", cases)
	n := 0
	for ; n-tester.Refused < cases && tester.Refused <= 10+n/2; n++ {
		c := generate(manual(t, tester), seed, n)
		if m, err := tester.Check(t.Context(), c); err != nil {
			t.Fatalf("case %d, %s: %v", n, c, err)
		} else if m != nil {
			t.Errorf("case %d of seed %d: %s\nsaid: %s\n did: %s", n, seed, m.Case, m.Said, m.Did)
		}
	}
	t.Logf("%v: %d cases compared, %d more refused", tester.Versions(), n-tester.Refused, tester.Refused)
	if n-tester.Refused < cases {
		t.Error("the real tools refuse too many cases")
	}
}

func TestGeneratedCases(t *testing.T) { campaign(t, 60, Generate) }

func TestGeneratedPushes(t *testing.T) {
	campaign(t, 15, func(_ *Manual, seed int64, n int) Case {
		b := &builder{rng: caseRand(seed, n), free: true}
		b.resolvedPush()
		return b.Case
	})
}

// brokenRules returns the rules that the real tool breaks in a case.
func brokenRules(t *testing.T, tester *Tester, c Case) ([]string, error) {
	t.Helper()
	seen, err := tester.observe(t.Context(), c)
	var effects action.Effect
	for e := action.Publish; e <= action.SetTitle; e <<= 1 {
		if slices.Contains(seen.facts, call.Word(e.String())) {
			effects |= e
		}
	}
	return rules(effects), err
}

func TestLabelsHoldInRealTools(t *testing.T) {
	tester := open(t)
	for n := range setting("SHGATE_ARGV_CASES", 30) {
		b := sample(caseRand(int64(setting("SEED", 1)), n))
		got, err := brokenRules(t, tester, b.Case)
		// Help and dry runs may end in failure; a forbidden call must succeed.
		if err != nil && (len(b.rules) > 0 || !errors.Is(err, errRefused)) {
			t.Errorf("%s: %v", b.Case, err)
		} else if !slices.Equal(got, slices.Sorted(slices.Values(b.rules))) {
			t.Errorf("%s\nbreaks %v, is labelled %v", b.Case, got, b.rules)
		}
	}
}

func TestRespellingsAreEqual(t *testing.T) {
	tester := open(t)
	done := make(map[string]bool)
	for _, r := range Respellings() {
		for _, argv := range [][]string{r.Plain, r.Argv} {
			c := Case{Argv: argv, Dirty: true}
			if done[c.String()] {
				continue
			}
			done[c.String()] = true
			if got, err := brokenRules(t, tester, c); err != nil || !slices.Equal(got, []string{r.Rule}) {
				t.Errorf("%s breaks %v, want %s (error: %v)", c, got, r.Rule, err)
			}
		}
	}
}

// The gate cannot see a flag in hidden text, so hiding one makes a misread.
func TestMisreadIsFoundAndShrunk(t *testing.T) {
	m, err := open(t).Check(t.Context(), Case{Argv: split("git -P push -q origin topic «-f»")})
	if err != nil || m == nil {
		t.Fatalf("misread %v, error %v", m, err)
	}
	if got := m.Case.String() + ": " + m.Cause(); got != "git push «-f»: git: said nothing, did force" {
		t.Error(got)
	}
}

func TestCasesAreStableAndSurviveJSON(t *testing.T) {
	m := manual(t, open(t))
	for n := range 2000 {
		data, err := json.Marshal(Generate(m, 7, n))
		if err != nil {
			t.Fatal(err)
		}
		var back Case
		if err := json.Unmarshal(data, &back); err != nil {
			t.Fatal(err)
		}
		if again := Generate(m, 7, n); back.String() != again.String() || !reflect.DeepEqual(back.Argv, again.Argv) {
			t.Fatalf("case %d is %s, then %s", n, back, again)
		}
	}
}

func TestManualHasTheToolsOptions(t *testing.T) {
	m := manual(t, open(t))
	for command, want := range map[string]option{
		"git push":         {names: []string{"--no-force"}},
		"git commit":       {names: []string{"-m", "--message"}, valued: true, hint: "<message>"},
		"git merge":        {names: []string{"-S", "--gpg-sign"}, optional: true, hint: "[=<key-id>]"},
		"git worktree add": {names: []string{"-b"}, valued: true, hint: "<branch>"},
		"gh pr create":     {names: []string{"-t", "--title"}, valued: true, hint: "string"},
	} {
		if !slices.ContainsFunc(m.of(command), func(o option) bool { return reflect.DeepEqual(o, want) }) {
			t.Errorf("%s lacks %v: %v", command, want, m.of(command))
		}
	}
	if got := m.abbreviations("git push", "--force-with-lease"); len(got) == 0 || got[0] != "--force-w" {
		t.Errorf("abbreviations %v", got)
	}
}

func TestScreenFindsNothing(t *testing.T) {
	m := manual(t, open(t))
	for n := range setting("SHGATE_ARGV_CASES", 50) {
		if found := suspects(m, int64(setting("SEED", 1)), n); found != nil {
			t.Errorf("read against the label, or differently: %s", found)
		}
	}
}

func TestCallPastALimitIsRefused(t *testing.T) {
	tester := open(t)
	m, err := tester.Check(t.Context(), Case{Argv: split("git|-c|alias.x=!yes|x")})
	if m != nil || err != nil || tester.Refused != 1 {
		t.Fatalf("misread %v, error %v, %d refused", m, err, tester.Refused)
	}
	if m, err := tester.Check(t.Context(), Case{Argv: split("git push «-f»")}); m == nil || err != nil {
		t.Errorf("then misread %v, error %v", m, err)
	}
}
