package push

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A deletion is a remote's ref that an earlier call deletes.
type deletion struct {
	// by is the push, or the zero value for a request to GitHub's API.
	by  action.Push
	ref call.Word // as typed
}

func (t *Tracker) noteDeletions(a action.Action) {
	switch a := a.(type) {
	case action.Push:
		t.deletions = append(t.deletions, deletionsOf(a)...)
		if a.Prune {
			t.notePruned(a)
		}
	case action.RemoteRef:
		if a.Commit == "" && (a.Ref.Known() || !a.OfPR) {
			t.deletions = append(t.deletions, deletion{ref: a.Ref})
		}
	}
}

func (t *Tracker) notePruned(p action.Push) {
	plan, _ := t.Plan(p) // the rules that judge this push report a failure
	for _, u := range plan.Updates {
		if u.Deletes() {
			t.deletions = append(t.deletions, deletion{p, u.Dst})
		}
	}
}

func deletionsOf(p action.Push) []deletion {
	var deletions []deletion
	for _, spec := range p.Refspecs {
		if spec.Src == "" && spec.Dst != "" && !p.Local() {
			deletions = append(deletions, deletion{p, spec.Dst})
		}
	}
	return deletions
}

// Deleted reports whether the actions noted so far delete a remote's ref.
func (t *Tracker) Deleted() bool { return len(t.deletions) > 0 }

// Replaced returns a ref that a plan for repo sets after an earlier call has
// deleted it, or "". That overwrites it as force does. If the name has holes,
// it is only likely to be the same.
func (t *Tracker) Replaced(plan Plan, repo action.Repo) (call.Word, error) {
	if len(t.deletions) > maxRefspecs {
		return "", errTooMany
	}
	set := map[call.Word]bool{}
	for _, u := range plan.Updates {
		set[u.Dst] = set[u.Dst] || !u.Deletes()
	}
	var likely call.Word
	for _, d := range t.deletions {
		names := []call.Word{d.ref, "refs/" + d.ref, heads + d.ref, tags + d.ref}
		i := slices.IndexFunc(names, func(name call.Word) bool { return set[name] })
		if i < 0 {
			continue
		}
		same, err := t.sameRemote(d.by, plan, repo)
		switch {
		case err != nil:
			return "", err
		case same && names[i].Known():
			return names[i], nil
		case same:
			likely = names[i]
		}
	}
	return likely, nil
}

// sameRemote reports whether an earlier push may go where a plan for repo does.
func (t *Tracker) sameRemote(earlier action.Push, plan Plan, repo action.Repo) (bool, error) {
	if earlier.Remote == "" || plan.ByAPI || !earlier.Remote.Known() || !plan.Remote.Known() {
		return true, nil
	}
	before, err := t.Reader.Config(earlier.Repo)
	if err != nil {
		return false, err
	}
	now, err := t.Reader.Config(repo)
	return address(before, earlier.Remote) == address(now, plan.Remote), err
}

// address returns the URL of a remote, or its name if it has none.
func address(config action.Config, remote call.Word) string {
	if url, ok := config.Get("remote." + string(remote) + ".url"); ok {
		remote = url
	}
	return strings.TrimSuffix(strings.TrimSuffix(string(remote), "/"), ".git")
}
