// Package push works out what a git push would publish: which refs of the
// remote it would set, and to which commits. It holds no policy, and of this
// module imports only gate/action, gate/call and gate/internal/disk.
package push

import (
	"errors"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// An Update is one ref of the remote that a push would set or delete.
type Update struct {
	// Src is the local ref or revision that is pushed; "" for a deletion.
	Src call.Word
	// Dst is the full name of the remote's ref.
	Dst call.Word
	// Commit is the new tip, with tags peeled. It is "" for a deletion, and
	// where the commit cannot be known.
	Commit string
	// MovedBy names the earlier call of the same command, such as "git commit",
	// that makes the commit unknown. For a deletion it is the call that may delete
	// the local ref first.
	MovedBy string
	// Start is then the revision that the local ref had, or got, before that call,
	// or "" if that is not known either.
	Start string
	// Branch is the local branch that is pushed, if it is one.
	Branch string
	// IfSkipped marks an update that is made only on a path where an earlier
	// switch of branch is left out or fails.
	IfSkipped bool
}

// Deletes reports whether u deletes the remote's ref.
func (u Update) Deletes() bool { return u.Src == "" }

// A Plan is what one push would publish. It errs on the side of more: it lists
// refs that are up to date, and those that git or the remote would refuse.
type Plan struct {
	Updates []Update
	// Remote is a configured remote's name where there is one, else as typed.
	Remote call.Word
	// ByAPI marks a change that is made through GitHub's API.
	ByAPI bool

	view *view
}

// A Tracker follows the actions of one command in order, since earlier calls
// change what a later push publishes.
type Tracker struct {
	Reader *action.Reader
	// Open returns nil for a repository that is not known or does not exist.
	Open func(action.Repo) (*Repository, error)

	earlier []step
	// deletions holds the earlier pushes and requests that delete a remote's ref.
	deletions []deletion
	part      *call.Branch // of the command, that the current call is in
	views     int
	// first is the index in earlier of the current call's first step.
	first int
}

// A step is an earlier action, and the part of the command that holds it.
type step struct {
	action.Action
	part *call.Branch
	// reader knows the configuration as it then was.
	reader action.Reader
	// varies says that the part has other calls, or this one with other words, so
	// that its success may be another's.
	varies bool
}

// Limits on one command, far above real use. Each push looks at all the moves
// before it, and may run git.
const (
	maxViews    = 1024 // each rule that looks at a push takes its own
	maxEarlier  = 2000
	maxRefspecs = 5000
)

var errTooMany = errors.New("the command has too many pushes, refspecs or moves of refs")

// Enter names the call whose actions come next.
func (t *Tracker) Enter(c call.Call) { t.part, t.first = c.Branch, len(t.earlier) }

// Note records an action that comes before the pushes still to be planned.
func (t *Tracker) Note(a action.Action) {
	switch a.(type) {
	case action.MoveRef, action.Switch, action.Track, action.Worktree, action.Commit:
		varies := t.first > 0 && t.earlier[t.first-1].part == t.part
		for i := t.first - 1; i >= 0 && t.earlier[i].part == t.part && !t.earlier[i].varies; i-- {
			t.earlier[i].varies = true
		}
		t.earlier = append(t.earlier, step{a, t.part, *t.Reader, varies})
	}
	t.noteDeletions(a)
}

// Plan returns what p would publish. However many refs that is, it runs git
// once to list the refs, once more if tags or revisions such as HEAD~1 are
// pushed, and up to three times more if tags follow.
func (t *Tracker) Plan(p action.Push) (Plan, error) {
	if len(p.Refspecs) > maxRefspecs {
		return Plan{}, errTooMany
	}
	if p.Local() {
		return Plan{Remote: p.Remote, view: new(view)}, nil
	}
	config, err := t.Reader.Config(p.Repo)
	if err != nil {
		return Plan{}, err
	}
	views, err := t.alternatives(p.Repo, config)
	if err != nil {
		return Plan{}, err
	}
	var updates []Update
	seen := map[Update]bool{}
	for i, v := range views {
		for _, u := range v.updates(p) {
			if !seen[u] {
				seen[u] = true
				u.IfSkipped = i > 0
				updates = append(updates, u)
			}
		}
	}
	v := views[0]
	if err := v.peel(updates); err != nil {
		return Plan{}, err
	}
	remote := p.Remote
	if remotes := v.config.PushRemotes(p, v.head.branch); len(remotes) == 1 {
		remote = remoteName(config, remotes[0])
	}
	if p.FollowTags || !p.NoFollowTags && config.Bool("push.followtags") {
		tags, err := v.followingTags(updates, remote)
		if err != nil {
			return Plan{}, err
		}
		updates = append(updates, tags...)
	}
	return Plan{Updates: updates, Remote: remote, view: v}, nil
}

// updates returns what p sends to each of its remotes.
func (v *view) updates(p action.Push) []Update {
	var updates []Update
	for _, remote := range v.config.PushRemotes(p, v.head.branch) {
		if remote != "." { // the branch tracks another of the same repository
			updates = append(updates, matcher{view: v, push: p, remote: string(remote)}.updates()...)
		}
	}
	return updates
}

// PlanRef returns the plan of a change made through GitHub's API from repo.
// Base names the default branch, or is "" to take the remote's.
func (t *Tracker) PlanRef(r action.RemoteRef, repo action.Repo, base string) (Plan, error) {
	v, err := t.view(repo, nil, len(t.earlier))
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Remote: "origin", ByAPI: true, view: v}
	u := Update{Src: r.Commit, Dst: r.Ref}
	if u.Dst == "" {
		name, _ := plan.Base(base)
		u.Dst = heads + call.Unknown
		if name != "" {
			u.Dst = call.Word(heads + name)
		}
	}
	if r.Commit.Known() {
		u.Commit = string(r.Commit)
	}
	plan.Updates = []Update{u}
	return plan, v.peel(plan.Updates)
}

// Branch returns the branch that is checked out in repo after the actions noted
// so far, "" if HEAD is detached.
func (t *Tracker) Branch(repo action.Repo) (call.Word, error) {
	if !t.Switches() {
		r, err := t.Open(repo)
		return startingHead(r).branch, err
	}
	views, err := t.alternatives(repo, nil)
	if err != nil || slices.ContainsFunc(views, func(v *view) bool { return v.head.branch != views[0].head.branch }) {
		return call.Unknown, err
	}
	return views[0].head.branch, nil
}

// Switches reports whether the actions noted so far may change a current branch.
// If not, [Tracker.Branch] runs no git.
func (t *Tracker) Switches() bool {
	return slices.ContainsFunc(t.earlier, func(s step) bool {
		m, moves := s.Action.(action.MoveRef)
		return switches(s.Action) || moves && (m.Renamed != "" || m.Rebase == action.RebaseResumes)
	})
}

// Moved reports whether the actions noted so far may change what a revision
// names in repo.
func (t *Tracker) Moved(repo action.Repo, revision string) (bool, error) {
	if len(t.earlier) == 0 {
		return false, nil
	}
	v, err := t.view(repo, nil, len(t.earlier))
	if err != nil {
		return true, err
	}
	before := view{repo: v.repo, refs: v.onDisk, head: startingHead(v.repo)}
	return v.head != before.head || v.resolve(v.head, call.Word(revision)) != before.resolve(before.head, call.Word(revision)), nil
}

// remoteName maps a URL to the remote that has it.
func remoteName(config action.Config, remote call.Word) call.Word {
	if _, named := config.Get("remote." + string(remote) + ".url"); named {
		return remote
	}
	for _, s := range config {
		if name, ok := matchGlob("remote.*.url", s.Key); ok && s.Value == remote {
			return call.Word(name)
		}
	}
	return remote
}

// Base returns the remote's base branch and its tip as last fetched, or "" for
// what cannot be resolved. With no name given, it is the remote's HEAD, else
// main, else master. A name such as upstream/main may be another remote's branch.
func (p Plan) Base(name string) (branch, commit string) { return p.view.base(string(p.Remote), name) }

func (v *view) base(remote, name string) (branch, commit string) {
	prefix := remotes + remote + "/"
	candidates := []string{name}
	if name == "" {
		candidates = []string{"HEAD", "main", "master"}
	}
	for _, candidate := range candidates {
		if r, ok := v.stored(prefix + candidate); ok {
			if target, ok := matchGlob(prefix+"*", r.target); ok {
				candidate = target
			}
			return candidate, r.object
		}
	}
	other, branch, qualified := strings.Cut(name, "/")
	if _, fetched := v.stored(remotes + name); qualified && fetched {
		return v.base(other, branch)
	}
	return name, ""
}

// OffBase reports for each of commits whether the remote's base branch lacks
// it, in at most one run of git. A base that cannot be resolved lacks them all.
func (p Plan) OffBase(base string, commits []string) (map[string]bool, error) {
	_, tip := p.Base(base)
	commits = slices.DeleteFunc(slices.Clone(commits), func(c string) bool { return c == tip })
	if tip != "" && len(commits) > 0 {
		return p.view.repo.notReachable(tip, commits)
	}
	off := map[string]bool{}
	for _, commit := range commits {
		off[commit] = true
	}
	return off, nil
}
