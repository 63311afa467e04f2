package argv

import (
	"slices"
	"testing"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// rules returns the default policy's rules that some effects break.
func rules(e action.Effect) []string {
	var names []string
	for name, effects := range map[string]action.Effect{
		"force-push": action.Force | action.Lease, "no-verify": action.SkipHooks, "pr-draft": action.OpenReady,
		"pr-ready": action.MarkReady, "pr-merge": action.MergePR, "pr-review": action.JudgePR, "pr-people": action.SetPeople,
	} {
		if e.Has(effects) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestSamplesReadAsLabelled(t *testing.T) {
	for n := range 20_000 {
		s := Sample(caseRand(1, n))
		actions, err := new(action.Reader).Read(call.Call{Args: call.Literal(s.Argv...), Dir: "/work", Stdin: call.Word(s.Stdin)})
		if err != nil {
			t.Fatal(err)
		}
		var effects action.Effect
		for _, a := range actions {
			effects |= a.Effects()
		}
		if slices.Sort(s.Rules); !slices.Equal(rules(effects), s.Rules) {
			t.Fatalf("%s\nreads as %v, is labelled %v", Case{Argv: s.Argv, Stdin: s.Stdin}, rules(effects), s.Rules)
		}
	}
}
