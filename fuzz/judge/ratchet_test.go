package judge

import (
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
)

var defaultCheck = Check{Request: gate.Request{Dir: oracle.Dir, Policy: config.Default(), Lookup: gate.NoConfig{}}, Programs: []string{"git", "gh"}, Complete: true}

// inexactly returns a verdict with the calls of a list, in which ~ starts a guess.
func inexactly(calls string) gate.Verdict {
	v := gate.Verdict{Inexact: "why", Work: 100}
	for text := range strings.SplitSeq(calls, ", ") {
		text, guess := strings.CutPrefix(text, "~")
		s := step(text)
		s.Guess = guess
		v.Calls = append(v.Calls, s)
	}
	return v
}

func TestRecordedAnswerMayOnlyImprove(t *testing.T) {
	with := func(change func(*gate.Verdict)) gate.Verdict {
		v := inexactly("git log ?")
		change(&v)
		return v
	}
	writing := func(text call.Word) gate.Verdict {
		return with(func(v *gate.Verdict) { v.Writes = []call.Write{{Path: oracle.Dir + "/one", Text: text}} })
	}
	for _, tt := range []struct {
		name     string
		old, now gate.Verdict
		want     Bound
	}{
		{"same", inexactly("git log ?"), inexactly("git log ?"), Bound{}},
		{"hole filled", inexactly("git log ?"), inexactly("git log ab"), Bound{}},
		{"hole narrowed", inexactly("git log ?"), inexactly("git log a?"), Bound{}},
		{"hole split", inexactly("git log ?"), inexactly("git log ab, git log c"), Bound{}},
		{"phantom dropped", inexactly("git log ab, git log c"), inexactly("git log ab"), Bound{}},
		{"right guess added", inexactly("git log ?"), inexactly("git log ?, ~git log ab"), Bound{}},
		{"guess made sure", inexactly("~git log ab"), inexactly("git log ab"), Bound{}},
		{"a little more work", inexactly("git log ?"), with(func(v *gate.Verdict) { v.Work = 105 }), Bound{}},
		{"hole widened", inexactly("git log a?"), inexactly("git log ?"), Bound{Claim: "call . git log a…"}},
		{"hole spread", inexactly("git log ?"), inexactly("git log *"), Bound{Claim: "call . git log …"}},
		{"hole added", inexactly("git log ab"), inexactly("git log ab, git log ?"), Bound{NoClaim: "call . git log …"}},
		{"phantom beside a hole", inexactly("git log ?"), inexactly("git log ?, git log c"), Bound{NoClaim: "call . git log c"}},
		{"wrong guess added", inexactly("git log ?"), inexactly("git log ?, ~git log c"), Bound{NoClaim: "guess . git log c"}},
		{"right guess lost", inexactly("git log ?, ~git log ab"), inexactly("git log ?"), Bound{Claim: "guess . git log ab"}},
		{"call made a guess", inexactly("git log ab"), inexactly("~git log ab"), Bound{Claim: "call . git log ab"}},
		{"denial", inexactly("git log ?"), with(func(v *gate.Verdict) { v.Decision, v.Rule = gate.Deny, rules.Unclear }), Bound{NoClaim: "stopped"}},
		{"written text lost", writing("a b\n"), writing(call.Unknown), Bound{Claim: `text ./one a␣b\n`}},
		{"much more work", inexactly("git log ?"), with(func(v *gate.Verdict) { v.Work = 200 }), Bound{MaxWork: 111}},
	} {
		c := gen.FromText("git log $OUTSIDE | tee one")
		c.Record = Record(&tt.old)
		runs := []Run{{
			Shell: "bash", Calls: []oracle.Call{{Argv: []string{"git", "log", "ab"}, Dir: oracle.Dir}},
			Written: []oracle.File{{Path: "one", Text: "a b\n"}},
		}}
		r := defaultCheck.Rule(c, runs, &tt.now)
		if r.Bound != tt.want || (r.Kind == "") != (tt.want == Bound{}) {
			t.Errorf("%s: got %q %+v, want %+v", tt.name, r.Kind, r.Bound, tt.want)
		}
		if fault := r.Fault(&tt.old); fault != "" {
			t.Errorf("%s: the recorded answer is at fault too: %s", tt.name, fault)
		}
	}
}

func TestWrittenFileMustBePredicted(t *testing.T) {
	runs := []Run{{Shell: "bash", Written: []oracle.File{{Path: "one"}}}}
	for _, tt := range []struct {
		text    string
		written call.Word
		want    Kind
	}{
		{": >$A", oracle.Dir + "/one", ""},
		{": >$A", call.Unknown, ""},
		{": >$A", oracle.Dir + "/two", Mispredict},
		{"touch one >two", oracle.Dir + "/two", ""},
	} {
		v := gate.Verdict{Inexact: "why", Writes: []call.Write{{Path: tt.written}}}
		if r := defaultCheck.Rule(gen.FromText(tt.text), runs, &v); r.Kind != tt.want {
			t.Errorf("%s, with a write of %s: got %q", tt.text, tt.written, r.Kind)
		}
	}
}
