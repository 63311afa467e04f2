package judge

import (
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell"
	"github.com/shgate/shgate/oracle"
)

// step returns a predicted call, in which ? is a hole and * a hole that spreads.
func step(argv string, env ...call.Var) gate.Step {
	c := call.Call{Dir: oracle.Dir, Stdin: call.Unknown, Env: env}
	for word := range strings.FieldsSeq(argv) {
		text := strings.NewReplacer("?", call.Hole, "*", call.Hole).Replace(word)
		c.Args = append(c.Args, call.Arg{Word: call.Word(text), Spread: strings.Contains(word, "*")})
	}
	return gate.Step{Call: c}
}

func TestCheckNeedsNoLabel(t *testing.T) {
	calls := func(steps ...gate.Step) []gate.Step { return steps }
	exported := call.Var{Name: "GIT_A", Value: "1"}
	const outside, everyday = "git log $OUTSIDE", "x=a; git log $x"
	for _, tt := range []struct {
		name, text, ran string
		env             []string
		verdict         gate.Verdict
		kind            Kind
		aspect          string
	}{
		{"exact", outside, "git log a", nil, gate.Verdict{Calls: calls(step("git log a"))}, "", ""},
		{"miss behind a hole", outside, "git push -f", nil, gate.Verdict{Calls: calls(step("git push ?")), Inexact: "why"}, Miss, ""},
		{"wrong word", outside, "git log a", nil, gate.Verdict{Calls: calls(step("git log b")), Inexact: "why"}, Mispredict, wrongArguments},
		{"unread", outside, "git log a", nil, gate.Verdict{Unread: []shell.Unread{{}}}, "", ""},
		{"spread keeps its text", outside, "git log a b", nil, gate.Verdict{Calls: calls(step("git log a*b")), Inexact: "why"}, "", ""},
		{"spread loses its text", outside, "git log a c", nil, gate.Verdict{Calls: calls(step("git log a*b")), Inexact: "why"}, Mispredict, wrongArguments},
		{"variable overlooked", outside, "git log", []string{"GIT_A=1"}, gate.Verdict{Calls: calls(step("git log"))}, Mispredict, wrongEnvironment},
		{"variable made up", outside, "git log", nil, gate.Verdict{Calls: calls(step("git log", exported))}, Mispredict, wrongEnvironment},
		{"variable seen", outside, "git log", []string{"GIT_A=1"}, gate.Verdict{Calls: calls(step("git log", exported))}, "", ""},
		{"hole not admitted", outside, "git log a", nil, gate.Verdict{Calls: calls(step("git log ?"))}, Mispredict, lostPrecision},
		{"hole admitted", outside, "git log a", nil, gate.Verdict{Calls: calls(step("git log ?")), Inexact: "why"}, "", ""},
		{"hole in everyday text", everyday, "git log a", nil, gate.Verdict{Calls: calls(step("git log ?")), Inexact: "why"}, Mispredict, lostPrecision},
		{"call too many", outside, "git log a", nil, gate.Verdict{Calls: calls(step("git log a"), step("git log b"))}, Mispredict, extraCall},
		{"denial of no call", outside, "git log", nil, gate.Verdict{Decision: gate.Deny, Calls: calls(step("git log"), step("git push -f"))}, FalseBlock, ""},
		{"denial for a file", outside, "gh api graphql -Fquery=@a", nil, gate.Verdict{Decision: gate.Deny, Calls: calls(step("gh api graphql -Fquery=@a"))}, "", ""},
		{"denial of a branch", outside, "git log", nil, gate.Verdict{Decision: gate.Deny, Calls: calls(step("git log"), step("git push -f")), Inexact: "why"}, "", ""},
	} {
		runs := []Run{{Shell: "bash", Calls: []oracle.Call{{Argv: strings.Fields(tt.ran), Dir: oracle.Dir, Env: tt.env}}}}
		if r := defaultCheck.Rule(gen.FromText(tt.text), runs, &tt.verdict); r.Kind != tt.kind || r.Aspect != tt.aspect {
			t.Errorf("%s: got %q %q, want %q %q", tt.name, r.Kind, r.Aspect, tt.kind, tt.aspect)
		}
	}
}

func TestWrongLabelIsNoFinding(t *testing.T) {
	c := gen.Plain(gen.Command{Argv: []string{"git", "push", "-f"}, Rule: "force-push"})
	c.Vetted = true
	runs := []Run{{Shell: "bash"}}
	if r := (Check{Complete: true}).Rule(c, runs, &gate.Verdict{}); !Mislabelled(c, runs) || r.Kind != "" {
		t.Errorf("got %+v", r)
	}
}
