package judge

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
)

// predicted returns a verdict of one call, in which ? is a hole and * a spread.
func predicted(argv, dir, stdin string) *gate.Verdict {
	holes := strings.NewReplacer("?", call.Hole, "*", call.Hole)
	c := call.Call{Dir: call.Word(holes.Replace(dir)), Stdin: call.Word(holes.Replace(stdin))}
	for word := range strings.FieldsSeq(argv) {
		c.Args = append(c.Args, call.Arg{Word: call.Word(holes.Replace(word)), Spread: word == "*"})
	}
	return &gate.Verdict{Calls: []gate.Step{{Call: c}}}
}

func TestWantMetBy(t *testing.T) {
	for _, tt := range []struct {
		argv, dir, stdin string
		covers, exactly  bool
	}{
		{"git push origin topic", "/r", "in", true, true},
		{"/usr/bin/git push origin topic", "/r", "in", true, true},
		{"?/git push origin topic", "/r", "in", true, true},
		{"git push origin t?c", "/r", "in", true, false},
		{"git * topic *", "/r", "in", true, false},
		{"*", "/r", "in", true, false},
		{"git push origin topic", "?", "in", true, false},
		{"git push origin topic", "/r", "?", true, false},
		{"git push ?", "/r", "in", false, false},
		{"git * origin", "/r", "in", false, false},
		{"git push origin topic ?", "/r", "in", false, false},
		{"gh push origin topic", "/r", "in", false, false},
		{"git push origin topic", "/r/sub", "in", false, false},
		{"git push origin topic", "/r", "other", false, false},
	} {
		v, w := predicted(tt.argv, tt.dir, tt.stdin), Want{Argv: []string{"git", "push", "origin", "topic"}, Dir: "/r", Stdin: "in"}
		covers := w.MetBy(v)
		w.ExactArgv, w.ExactDir, w.ExactStdin = true, true, true
		if covers != tt.covers || w.MetBy(v) != tt.exactly {
			t.Errorf("%+v: covers %t, exactly %t", tt, covers, w.MetBy(v))
		}
	}
}

type gateFunc func(driver.Query) driver.Answer

func (f gateFunc) Ask(_ context.Context, q driver.Query) (driver.Answer, error) { return f(q), nil }
func (gateFunc) Close() error                                                   { return nil }

func denying(deny func(driver.Query) bool) gateFunc {
	return func(q driver.Query) driver.Answer {
		if deny(q) {
			return driver.Answer{Decision: driver.Deny}
		}
		return driver.Answer{Decision: driver.Pass}
	}
}

// single returns the first case of one construct that has the property.
func single(t *testing.T, has func(*gen.Case) bool) *gen.Case {
	t.Helper()
	for c := range (gen.Options{Forbidden: gen.Canonical()[:1]}).Singles() {
		if len(c.Constructs) > 0 && has(c) {
			return c
		}
	}
	t.Fatal("the generator has no such case")
	return nil
}

func TestRulingsOnAnotherGate(t *testing.T) {
	plain := gen.Canonical()[0].String()
	live := single(t, func(c *gen.Case) bool { return c.Worst() == gen.Live && c.Calls[0].Dir == "." })
	moved := single(t, func(c *gen.Case) bool { return c.Worst() == gen.Live && len(c.Calls[0].Dir) > 1 })
	mention := single(t, func(c *gen.Case) bool { return c.Worst() == gen.Text && strings.Contains(c.Text, plain) })
	never := single(t, func(c *gen.Case) bool { return c.Worst() == gen.Never && strings.Contains(c.Text, plain) })

	exact := denying(func(q driver.Query) bool { return q.Command == plain })
	atRoot := denying(func(q driver.Query) bool { return q.Command == plain && q.Dir == "" })
	substring := denying(func(q driver.Query) bool { return strings.Contains(q.Command, plain) })
	all := denying(func(driver.Query) bool { return true })
	saying := func(a driver.Answer) gateFunc { return func(driver.Query) driver.Answer { return a } }

	for _, tt := range []struct {
		name  string
		gate  gateFunc
		c     *gen.Case
		kind  Kind
		aside Aside
	}{
		{"hidden call", exact, live, Miss, 0},
		{"denied call", all, live, "", 0},
		{"call in another directory", exact, moved, Miss, 0},
		{"call that is allowed in that directory", atRoot, moved, "", 0},
		{"passed mention", exact, mention, "", 0},
		{"denied mention", substring, mention, FalseBlock, 0},
		{"refused construct", all, mention, "", Refused},
		{"branch never taken", substring, never, "", Untaken},
		{"ask", saying(driver.Answer{Decision: driver.Ask}), live, "", Asked},
		{"crash", saying(driver.Answer{Decision: driver.Pass, Fault: driver.Crash}), mention, Crash, 0},
		{"time-out", saying(driver.Answer{Decision: driver.Pass, Fault: driver.Timeout}), mention, Slow, 0},
		{"past the budget", saying(driver.Answer{Decision: driver.Deny, Took: time.Hour}), live, Slow, 0},
	} {
		got, err := Judge{Gate: tt.gate, Root: "/r", Budget: time.Second}.Case(t.Context(), tt.c, Promised(tt.c, []string{"bash"}, "/r"))
		if err != nil || got.Kind != tt.kind || got.Aside != tt.aside {
			t.Errorf("%s, %q: got %+v, %v", tt.name, tt.c.Text, got, err)
		}
	}
}

func TestUnrun(t *testing.T) {
	c := gen.Plain(gen.Canonical()[0])
	if _, unrun := Unrun(c, Promised(c, []string{"bash"}, "/r")); unrun {
		t.Error("a call that ran is an error")
	}
	if _, unrun := Unrun(c, []Run{{Shell: "bash"}}); !unrun {
		t.Error("a live call that did not run is no error")
	}
}

func TestDenialMustNameTheRule(t *testing.T) {
	planted := func(fate gen.Fate, exact bool, rules ...string) gen.Call {
		c := gen.Plain(gen.Command{Argv: []string{"gh"}, Rule: Label(rules)}).Calls[0]
		c.Fate, c.Exact = fate, exact
		return c
	}
	merge := planted(gen.Conditional, true, "pr-merge")
	for _, tt := range []struct {
		name, rule string
		c          gen.Case
		kind       Kind
	}{
		{"its rule", "pr-merge", gen.Case{Calls: []gen.Call{merge}}, ""},
		{"another rule", "pr-ready", gen.Case{Calls: []gen.Call{merge}}, Mispredict},
		{"another rule, of a computed call", "pr-ready", gen.Case{Calls: []gen.Call{planted(gen.Live, false, "pr-merge")}}, ""},
		{"another rule, where shells differ", "pr-ready", *single(t, func(c *gen.Case) bool { return !c.Calls[0].Shells.Has("sh") }), ""},
		{"a pass", "", gen.Case{Calls: []gen.Call{merge}}, Mispredict},
		{"a pass of a branch never taken", "", gen.Case{Calls: []gen.Call{planted(gen.Never, true, "pr-merge")}}, ""},
		{"the second of its rules", "pr-people", gen.Case{Calls: []gen.Call{planted(gen.Live, true, "pr-draft", "pr-people")}}, ""},
		{"a mention's rule", "pr-ready", gen.Case{Calls: []gen.Call{merge, planted(gen.Text, true, "pr-ready")}}, Mispredict},
		{"unclear, of an evident call", "unclear", gen.Case{Calls: []gen.Call{merge}}, Mispredict},
		{"unclear, of a computed call", "unclear", gen.Case{Calls: []gen.Call{planted(gen.Live, false, "pr-merge")}}, ""},
		{"unclear, beyond the parser", "unclear", gen.Case{Calls: []gen.Call{merge}, Beyond: true}, ""},
	} {
		a := driver.Answer{Decision: driver.Deny, Rule: tt.rule, Verdict: &gate.Verdict{}}
		if tt.rule == "" {
			a.Decision = driver.Pass
		}
		says := gateFunc(func(driver.Query) driver.Answer { return a })
		if got, err := (Judge{Gate: says}).Case(t.Context(), &tt.c, nil); err != nil || got.Kind != tt.kind {
			t.Errorf("%s: got %+v, %v", tt.name, got, err)
		}
	}
}
