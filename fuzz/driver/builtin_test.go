package driver

import (
	"strings"
	"testing"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
)

func TestHostedAnswersAsTheGateDoes(t *testing.T) {
	policy, err := config.Parse("policy", []byte("[rules]\npr-merge = 'ask'\n"))
	if err != nil {
		t.Fatal(err)
	}
	direct := Builtin{Request: gate.Request{Dir: "/r", Policy: policy, Lookup: gate.NoConfig{}}}
	hosted := Builtin{Request: direct.Request, Hosted: true}
	for command, want := range map[string]Decision{
		"git status":                 Pass,
		"gh pr merge 17":             Ask,
		"git\tpush \"é\u2028\" \\-f": Deny,
		"git push -f \xff":           Deny,
	} {
		protocols, _ := Protocols("")
		for _, p := range protocols {
			q := Query{Command: command, Dir: "sub", Protocol: p}
			a, b := ask(t, hosted, q), ask(t, direct, q)
			got, plain := a.Verdict.Calls[0], b.Verdict.Calls[0]
			if a.Decision != want || a.String() != b.String() || a.Reason != b.Reason || got.String() != plain.String() || got.Dir != "/r/sub" {
				t.Errorf("%s, %q: got %+v, want %+v", p, command, a, b)
			}
		}
	}
	// Only gate/host refuses this.
	if a := ask(t, hosted, Query{Command: strings.Repeat("\x01", host.MaxPayload/6)}); a.Fault != Crash || !strings.Contains(a.Reason, "larger than") {
		t.Errorf("an outsize payload: got %s, %.200q", a, a.Reason)
	}
}
