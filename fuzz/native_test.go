package fuzz_test

import (
	"encoding/json"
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
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/fuzz/shelltext"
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
		ask := func(command string) *gate.Verdict { return verdict(t, fuzz.Direct(), driver.Query{Command: command}) }
		v := ask(command)
		if passed := v.Decision == gate.Pass; passed != (v.Rule == "") || passed == strings.HasPrefix(v.Reason, "shgate:") {
			t.Errorf("%s by the rule %q, for the reason %q", v.Decision, v.Rule, v.Reason)
		}
		checkShortcuts(t, &gen.Case{Text: command})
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
func everyShellDiffers(t *testing.T, q driver.Query) string {
	g := fuzz.Direct()
	quick := verdict(t, g, q)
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
			verdict(t, fuzz.Direct(), driver.Query{Command: event.Command})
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

// FuzzGenerated lets Go's coverage guide the generators. The gate must not fail,
// and its shortcuts must change nothing.
func FuzzGenerated(f *testing.F) {
	cases := fuzz.AnyCase()
	addRandomSeeds(f, 20)
	f.Fuzz(func(t *testing.T, data []byte) {
		checkShortcuts(t, gen.FromBytes(cases, data))
	})
}

// FuzzShells holds the gate to what real shells do with the cases that Go's
// coverage of the gate leads to.
func FuzzShells(f *testing.F) {
	oracletest.Open(f, oracle.Options{})
	known, err := fuzz.KnownDifferences()
	if err != nil {
		f.Fatal(err)
	}
	session, err := fuzz.OpenSession(f.Context(), fuzz.Options{Known: known})
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = session.Close() })
	cases := fuzz.AnyCase()
	addRandomSeeds(f, 5)
	f.Fuzz(func(t *testing.T, data []byte) {
		findings, err := session.Test(t.Context(), gen.FromBytes(cases, data))
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range findings {
			t.Errorf("%s: %s\n%s", found.Kind, found.Detail, found.Command)
		}
	})
}

func addRandomSeeds(f *testing.F, count int) {
	source := rand.NewChaCha8([32]byte{})
	for range count {
		data := make([]byte, 256)
		_, _ = source.Read(data) // never fails
		f.Add(data)
	}
}

// checkShortcuts reports a case on which the gate's shortcuts matter, unless that is
// a known difference. Go's fuzzer minimises bytes, which leaves the text large, so
// that is shrunk here.
func checkShortcuts(t *testing.T, c *gen.Case) {
	t.Helper()
	fault := func(c *gen.Case) string { return everyShellDiffers(t, judge.Query(c)) }
	found := fault(c)
	if found == "" {
		return
	}
	small := gen.Minimize(c.AsText(), func(c *gen.Case) bool { return fault(c) != "" })
	known, err := fuzz.KnownDifferences()
	if err != nil {
		t.Fatal(err)
	}
	cause := append(shelltext.Features(small.Text), "shortcut")
	if !known.Excuses(result.Finding{Kind: judge.Mispredict, Group: result.Syntax, Constructs: cause}) {
		t.Errorf("%s\n%s\n%+v\nShrunk from: %s\n%s", fault(small), small.Text, small.Files, found, c.Text)
	}
}

func TestKnownDifferencesStillReproduce(t *testing.T) {
	known, err := fuzz.KnownDifferences()
	if err != nil {
		t.Fatal(err)
	}
	_, fixed, err := fuzz.Reproducing(t.Context(), known)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range fixed {
		t.Errorf("this is fixed, so take it out of testdata/known.txt:\n%s", entry.Command)
	}
}

// A campaign spends most of its cases near the inputs whose record is out of date.
func TestRecordedAnswersAreCurrent(t *testing.T) {
	var stale []string
	for _, in := range fuzz.Inputs() {
		v := verdict(t, fuzz.Direct(), judge.Query(in))
		if v.Work != in.Record.Work || judge.Departs(in.Record, v) {
			stale = append(stale, in.Text)
		}
	}
	if len(stale) > 0 {
		t.Errorf("the gate reads %d inputs otherwise than on record, such as %q; if that is meant, run make inputs INPUTSTIME=0", len(stale), stale[0])
	}
}
