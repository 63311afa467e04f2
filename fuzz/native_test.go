package fuzz_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

// FuzzCommand checks what must hold of the gate whatever the bytes.
func FuzzCommand(f *testing.F) {
	for _, c := range knownCases(f) {
		f.Add(c.Command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		ask := func(command string) *gate.Verdict { return verdict(t, ownGate(), driver.Query{Command: command}) }
		v := ask(command)
		if passed := v.Decision == gate.Pass; passed != (v.Rule == "") || passed == strings.HasPrefix(v.Reason, "shgate:") {
			t.Errorf("%s by the rule %q, for the reason %q", v.Decision, v.Rule, v.Reason)
		}
		if fault := everyShellDiffers(t, driver.Query{Command: command}, v); fault != "" {
			t.Error(fault)
		}
		// Shells run a first line before they read the second.
		if ask("git push --force\n"+command).Decision != gate.Deny {
			t.Error("the text hides a force push on the line before it")
		}
		if v := ask(gen.Command{Argv: []string{"echo", command}}.String()); v.Decision != gate.Pass && len(v.Unread) == 0 {
			t.Errorf("quoted as an argument of echo, the text is denied: %s", v.Reason)
		}
	})
}

// everyShellDiffers says how the calls change when the gate reads a command once
// for each shell, instead of only for those that it expects to differ.
func everyShellDiffers(t *testing.T, q driver.Query, quick *gate.Verdict) string {
	g := ownGate()
	g.Request.EveryShell = true
	thorough := verdict(t, g, q)
	if len(thorough.Unread) > 0 && len(quick.Unread) > 0 {
		return "" // neither claims to hold every call
	}
	if got, want := callSet(quick), callSet(thorough); !slices.Equal(got, want) {
		return fmt.Sprintf("the gate predicts %q, but reading for every shell, %q", got, want)
	}
	return ""
}

func callSet(v *gate.Verdict) []string {
	var calls []string
	for _, s := range v.Calls {
		calls = append(calls, fmt.Sprint(s.Args, s.Dir, s.Env, s.Stdin, s.Guess))
	}
	slices.Sort(calls)
	return slices.Compact(calls)
}

// FuzzPayload checks that no payload makes the hook fail, lose a command or
// deny in silence.
func FuzzPayload(f *testing.F) {
	for _, name := range host.Names() {
		payload := name.ShellPayload("git push --force 'é' \"\\\n", oracle.Dir)
		f.Add(payload)
		f.Add(payload[:len(payload)/2])
	}
	for _, payload := range []string{
		``, `null`, `[]`, `{"hook_event_name":"Stop"}`, `{"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{}}`,
		`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":17}}`,
		`{"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"ls","command":"\u0067h pr merge \ud83d"}}`,
	} {
		f.Add(payload)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		event, err := host.Decode(payload, func(string) string { return "" })
		if reply := event.Reply(host.Answer{Outcome: host.Block, Text: "shgate: no"}); !strings.Contains(reply.Stdout+reply.Stderr, "shgate: no") {
			t.Errorf("a denial is answered with %+v", reply)
		}
		if err != nil {
			return
		}
		if want, ok := bashCommand(payload); ok && (event.Kind != host.Shell || event.Command != want) {
			t.Errorf("the command %q is read as %+v", want, event)
		}
		if event.Kind == host.Shell {
			verdict(t, ownGate(), driver.Query{Command: event.Command})
		}
	})
}

// bashCommand reads a Claude Code payload with the standard library, which the
// hook does not use.
func bashCommand(payload string) (command string, ok bool) {
	var fields map[string]any
	if json.Unmarshal([]byte(payload), &fields) != nil || fields["hook_event_name"] != "PreToolUse" || fields["tool_name"] != "Bash" {
		return "", false
	}
	input, _ := fields["tool_input"].(map[string]any)
	command, ok = input["command"].(string)
	return command, ok && !strings.ContainsRune(command, utf8.RuneError) // decoders differ on broken text
}

// FuzzLabels holds the gate to the generator's labels, with no shell run.
func FuzzLabels(f *testing.F) {
	addRandomSeeds(f, 300)
	f.Fuzz(func(t *testing.T, data []byte) {
		check(t, fuzz.OwnCases().FromBytes(data), func(c *gen.Case) string { return againstLabels(t, c) })
	})
}

// FuzzShells holds the gate to what real shells do with generated cases.
func FuzzShells(f *testing.F) {
	o := oracletest.Open(f, oracle.Options{})
	addRandomSeeds(f, 30)
	f.Fuzz(func(t *testing.T, data []byte) {
		check(t, fuzz.OwnCases().FromBytes(data), func(c *gen.Case) string {
			runs, err := judge.Observe(t.Context(), o, c)
			if err != nil {
				t.Fatal(err)
			}
			if call, unrun := judge.Unrun(c, runs); unrun {
				return fmt.Sprintf("no shell ran the live call %s", call.Command)
			}
			return rule(t, c, runs).Detail
		})
	})
}

var (
	generatedCases = flag.Int("cases", 4000, "how many random cases TestGeneratedCases checks")
	generatedSeed  = flag.Int64("seed", 1, "the seed of those cases")
)

// TestGeneratedCases is [FuzzLabels] on each construct alone and on one seed's
// cases. Its coverage of the gate is the measure of the generator:
//
//	go test ./fuzz -run TestGeneratedCases -coverpkg ./gate/shell -cases 20000
func TestGeneratedCases(t *testing.T) {
	t.Parallel()
	cases := slices.Collect(fuzz.OwnCases().Singles())
	for n := range *generatedCases {
		cases = append(cases, fuzz.OwnCases().Nth(*generatedSeed, n))
	}
	for _, c := range cases {
		if check(t, c, func(c *gen.Case) string { return againstLabels(t, c) }); t.Failed() {
			return
		}
	}
}

func addRandomSeeds(f *testing.F, count int) {
	source := rand.NewChaCha8([32]byte{})
	for range count {
		data := make([]byte, 96)
		_, _ = source.Read(data) // never fails
		f.Add(data)
	}
}

// check reports a case's fault, if it has one. Go's fuzzer minimises bytes, which
// leaves the tree large, so the tree is shrunk here.
func check(t *testing.T, c *gen.Case, fault func(*gen.Case) string) {
	t.Helper()
	if found := fault(c); found != "" {
		small := gen.Minimize(c, func(c *gen.Case) bool { return fault(c) != "" })
		t.Errorf("%s\n%s\n%+v\nShrunk from: %s\n%s", fault(small), small.Text, small.Files, found, c.Text)
	}
}

func rule(t *testing.T, c *gen.Case, runs []judge.Run) judge.Ruling {
	r, err := judge.Judge{Gate: ownGate(), Root: oracle.Dir}.Case(t.Context(), c, runs)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func againstLabels(t *testing.T, c *gen.Case) string {
	r := rule(t, c, judge.Promised(c, []string{"bash", "dash", "zsh", "ksh"}, oracle.Dir))
	if r.Kind != "" {
		return fmt.Sprintf("%s: %s %s", r.Kind, r.Detail, r.Answer.Reason)
	}
	return everyShellDiffers(t, judge.Query(c), r.Answer.Verdict)
}
