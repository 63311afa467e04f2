package argv

import (
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/call"
)

func TestCasesSurviveTheNotation(t *testing.T) {
	cases := slices.Clone(Forms())
	for n := range 1000 {
		cases = append(cases, sample(caseRand(3, n)).Case)
	}
	for _, c := range cases {
		back, err := parseCase(c.notation())
		if err != nil || digest(back) != digest(c) {
			t.Fatalf("%s\ncomes back as %s (error: %v)", c.notation(), back.notation(), err)
		}
	}
	for _, line := range []string{"dirty", "in busy ; ; git", "git status ; git log"} {
		if _, err := parseCase(line); err == nil {
			t.Errorf("%q is taken for a case", line)
		}
	}
}

func TestInputsAreCurrent(t *testing.T) {
	if all, changed := len(Inputs()), len(Changed()); all < len(Forms()) || changed > all/20 {
		t.Errorf("of %d inputs, the gate reads %d otherwise: run make inputs", all, changed)
	}
}

// Each of these hides what decides the outcome, so each kind of comparison must fail.
func TestEachComparisonCanFail(t *testing.T) {
	tester := open(t)
	for line, want := range map[string]string{
		"in busy ; git rm «-f» modified.txt":                    "clears modified.txt",
		"in busy ; git «stash» drop 1":                          "unstashes 1",
		"inspect . ; git config «alias.up» push":                "sets alias.up=push",
		"gh pr ready 17 ; tool update_pull_request {}":          "mark-ready",
		`bash -c "git push $(printf %s -uu | tr u f) origin @"`: "mentions force",
		"git push -q origin topic ; twin git push origin topic": "differs",
	} {
		found, err := tester.differences(t.Context(), mustParse(line))
		wrong := slices.Concat(found.wrongMissing, found.wrongExcess)
		if err != nil || !slices.ContainsFunc(wrong, func(fact call.Word) bool { return strings.HasPrefix(string(fact), want) }) {
			t.Errorf("%s: got %v, want %s (error: %v)", line, wrong, want, err)
		}
	}
}

func TestAnInputMayNotMoveAwayFromTheTool(t *testing.T) {
	tester := open(t)
	trial, err := tester.Confirm(t.Context(), mustParse("git fetch origin"))
	if err != nil || trial.Input.Confirmed == nil {
		t.Fatalf("%+v, error %v", trial, err)
	}
	check := func(confirmed Confirmation) *Misread {
		c := trial.Input.Case
		c.Confirmed = &confirmed
		m, err := tester.Check(t.Context(), c)
		if err != nil {
			t.Fatal(err)
		}
		return m
	}
	digest := trial.Input.Confirmed.Digest
	if m := check(*trial.Input.Confirmed); m != nil {
		t.Errorf("as it was confirmed: %+v", m)
	}
	if m := check(Confirmation{Digest: digest}); m == nil || m.Said != "maybe moves refs/remotes/…" {
		t.Errorf("if it had been exact: %+v", m)
	}
	if m := check(Confirmation{Digest: "other"}); m != nil {
		t.Errorf("if another version had done otherwise: %+v", m)
	}
}

// A table of the gate's that has an option too many, or too few, takes a valid
// abbreviation for an ambiguous one or for another option.
func TestAbbreviationsReadLikeTheirOptions(t *testing.T) {
	m := manual(t, open(t))
	done := map[string]bool{}
	for _, form := range Forms() {
		at, command := m.commandOf(form.Argv)
		r := form.readInProcess()
		if done[command] || form.isGH() || form.Twin != nil || len(r.Discards)+len(r.Actions) == 0 {
			continue
		}
		done[command] = len(r.Discards) > 0
		with := func(flag string, o option) string {
			c := form
			if o.valued {
				flag += "=1"
			}
			c.Argv = slices.Concat(form.Argv[:at], []string{flag}, form.Argv[at:])
			return Fingerprint(c)
		}
		for _, o := range m.of(command) {
			name := o.names[len(o.names)-1]
			short := m.abbreviations(command, name)
			if len(short) > 0 && with(short[0], o) != with(name, o) {
				t.Errorf("%s: %s is not read as %s", form, short[0], name)
			}
		}
	}
}
