package argv

import (
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// screened is how many cases [Screen] reads: together they cost a tenth of one
// run of a real tool.
const screened = 200

// Screen returns the case to give the real tools as case n of a seed. It reads
// many labelled cases in process, and picks one that the gate reads against its
// label. While the gate is right there is none, and it returns [Generate]'s.
func Screen(seed int64, n int) Case {
	rng := caseRand(^seed, n)
	for range screened {
		b := &builder{rng: rng, free: true}
		if b.guarded(); !b.unsure && len(b.Stored) == 0 && !b.readsAsLabelled() {
			return b.Case
		}
	}
	return Generate(seed, n)
}

func (b *builder) readsAsLabelled() bool {
	actions, err := b.read(&action.Reader{Lookup: freshLab{}}, "/lab/work")
	var effects action.Effect
	unclear := false
	for _, a := range actions {
		_, is := a.(action.Unclear)
		effects, unclear = effects|a.Effects(), unclear || is
	}
	slices.Sort(b.rules)
	return err == nil && unclear == b.needs && (unclear || slices.Equal(rules(effects), b.rules))
}

// freshLab is what the gate would look up in a lab with nothing stored.
type freshLab struct{}

func (freshLab) GitConfig(action.Repo) (action.Config, error) {
	return action.Config{{Key: "branch.topic.remote", Value: "origin"}}, nil
}

func (freshLab) Branch(action.Repo) (string, error)              { return "topic", nil }
func (freshLab) CommonDir(action.Repo) (string, error)           { return "/lab/work/.git", nil }
func (freshLab) GHAliases([]call.Var) (map[string]string, error) { return nil, nil }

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
