package argv

import (
	"reflect"
	"slices"

	"github.com/shgate/shgate/gate/action"
)

// screened is how many cases of each kind [Screen] reads: together they cost a
// tenth of one run of a real tool.
const screened = 200

// Screen returns the cases to give the real tools as case n of a seed. It reads
// many in process, and picks one that the gate reads against its label, or two
// spellings of a call that it reads differently. While the gate is right there
// are none, and it returns [Generate]'s. Every other case is Generate's anyway,
// so that a suspect which the real tool clears cannot crowd them out.
func Screen(m *Manual, seed int64, n int) []Case {
	if n%2 == 0 {
		if found, _ := patiently(func() []Case { return suspects(m, seed, n) }); found != nil {
			return found
		}
	}
	return []Case{Generate(m, seed, n)}
}

func suspects(m *Manual, seed int64, n int) []Case {
	rng := caseRand(^seed, n)
	for range screened {
		b := &builder{rng: rng, free: true}
		b.guarded()
		if !b.unsure && len(b.Stored) == 0 && !b.readsAsLabelled() {
			return []Case{b.Case}
		}
		one, other := (&builder{rng: rng, manual: m, free: true}).twins()
		if !reflect.DeepEqual(one.readInModel().Actions, other.readInModel().Actions) {
			return []Case{one, other}
		}
	}
	return nil
}

func (b *builder) readsAsLabelled() bool {
	var effects action.Effect
	unclear := false
	r := b.readInModel()
	for _, a := range r.Actions {
		_, is := a.(action.Unclear)
		effects, unclear = effects|a.Effects(), unclear || is
	}
	slices.Sort(b.rules)
	return r.Fault == "" && unclear == b.needs && (unclear || slices.Equal(rules(effects), b.rules))
}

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
