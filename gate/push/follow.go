package push

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// alternatives returns a view for each switch that may be the last one made.
// In the first, all are made.
func (t *Tracker) alternatives(target action.Repo, config action.Config) ([]*view, error) {
	all, err := t.view(target, config, len(t.earlier))
	if err != nil {
		return nil, err
	}
	views := []*view{all}
	for i, s := range t.earlier {
		if !t.maySkip(s) {
			continue
		}
		v, err := t.view(target, config, i)
		if err != nil {
			return nil, err
		}
		if v != nil {
			views = append(views, v)
		}
	}
	return views, nil
}

func switches(a action.Action) bool {
	switch a.(type) {
	case action.Switch, action.Worktree:
		return true
	}
	return false
}

// maySkip reports whether s is a switch that a path to the current call omits,
// or on which it fails.
func (t *Tracker) maySkip(s step) bool { return switches(s.Action) && !t.part.Follows(s.part) }

// A follower applies the earlier steps of a command to a view.
type follower struct {
	*Tracker
	*view
	heads  map[string]*head // of each worktree
	commit action.Commit    // the last one, whose MoveRef comes next
	// then is the configuration of the step being applied, if that needs it.
	then action.Config
	// final is the configuration after all steps, without the upstreams that they set.
	final action.Config
}

// view follows the earlier steps. From skipFrom on, it leaves out the switches
// that may be skipped, and what depends on them. It returns nil if target is
// then in no worktree.
func (t *Tracker) view(target action.Repo, config action.Config, skipFrom int) (*view, error) {
	t.views++
	if t.views > maxViews || len(t.earlier) > maxEarlier {
		return nil, errTooMany
	}
	repo, err := t.Open(target.Shared())
	if err != nil {
		return nil, err
	}
	v := &view{repo: repo, config: slices.Clip(config), logs: map[call.Word]log{}}
	if repo != nil {
		v.onDisk, err = repo.list()
		if err != nil {
			return nil, err
		}
		v.refs = slices.Clone(v.onDisk)
	}
	f := follower{Tracker: t, view: v, heads: map[string]*head{}, final: config}
	var skipped *call.Branch
	for i, s := range t.earlier {
		switch {
		case skipped != nil && s.part.Within(skipped):
		case i >= skipFrom && t.maySkip(s):
			skipped = s.part
		default:
			if err := f.apply(s); err != nil {
				return nil, err
			}
		}
	}
	h, found, err := f.headOf(target)
	if err != nil || !found && skipFrom < len(t.earlier) {
		return nil, err
	}
	v.head = *h
	return v, nil
}

// headOf returns the HEAD of a worktree. Found is false for one that was to be
// added, was not, and is not on disk either.
func (f *follower) headOf(where action.Repo) (h *head, found bool, err error) {
	if where.Added != nil && f.heads[string(where.Added.Dir)] != nil {
		return f.heads[string(where.Added.Dir)], true, nil
	}
	repo, err := f.Open(where)
	if err != nil {
		return nil, false, err
	}
	key := string(cmp.Or(where.GitDir, where.Dir))
	if repo != nil {
		key = repo.GitDir
	}
	if f.heads[key] == nil {
		start := startingHead(repo)
		start.elsewhere = repo != nil && f.repo != nil && repo.GitDir != f.repo.GitDir
		f.heads[key] = &start
	}
	return f.heads[key], repo != nil || where.Added == nil, nil
}

func startingHead(repo *Repository) head {
	if repo == nil {
		return head{branch: call.Unknown}
	}
	return head{branch: call.Word(repo.Branch)}
}

func (f *follower) apply(s step) error {
	where, _ := action.Target(s.Action)
	repo, err := f.Open(where.Shared())
	if err != nil || f.repo != nil && repo != nil && repo.CommonDir != f.repo.CommonDir {
		return err
	}
	h, found, err := f.headOf(where)
	if err != nil || !found {
		return err
	}
	if f.config != nil && readsConfig(s.Action) { // with none, no upstream or commit is asked for
		f.then, err = s.reader.Config(where)
		if err != nil {
			return err
		}
	}
	switch a := s.Action.(type) {
	case action.Commit:
		f.commit = a
		if !f.part.Follows(s.part) {
			f.commit = action.Commit{}
		}
	case action.Switch:
		f.applySwitch(h, a)
	case action.Worktree:
		f.addWorktree(h, a)
	case action.Track:
		if a.Branch == "HEAD" {
			a.Branch = h.branch
		}
		f.setUpstream(a.Branch, f.upstreamNamed(*h, a.Upstream))
	case action.MoveRef:
		if a.Rebase != 0 {
			err = f.rebase(h, a, repo)
		}
		f.applyMove(h, a)
	}
	return err
}

func readsConfig(a action.Action) bool {
	switch a := a.(type) {
	case action.MoveRef:
		return a.Tracking != action.TrackNone || a.Rebase == action.RebaseStarts
	case action.Track, action.Worktree:
		return true
	}
	return false
}

// rebase moves the refs that a rebase moves beside HEAD.
func (f *follower) rebase(h *head, m action.MoveRef, repo *Repository) error {
	var others []string
	switch {
	case m.Rebase == action.RebaseStarts && f.then.Bool("rebase.updaterefs"):
		others = []string{heads + call.Hole}
	case m.Rebase == action.RebaseResumes && repo != nil && m.Repo.Added == nil:
		branch, refs, err := repo.rebasing()
		if err != nil {
			return err
		}
		h.branch, others = cmp.Or(h.branch, call.Word(branch)), refs
	}
	for _, name := range others {
		f.applyMove(h, action.MoveRef{Command: m.Command, Ref: call.Word(name), To: call.Unknown})
	}
	return nil
}

func (f *follower) addWorktree(from *head, w action.Worktree) {
	if w.Create && !f.has(heads+string(w.To)) {
		f.applyMove(from, action.MoveRef{Command: w.Command, Ref: heads + w.To, To: "HEAD", Tracking: action.TrackAuto})
	}
	h := *from
	f.applySwitch(&h, action.Switch{Command: w.Command, To: w.To, Detach: w.Detach || w.To == "HEAD" || w.To == "@"})
	h.elsewhere, h.previous = true, ""
	if h.branch != "" {
		h.movedBy = "" // the new HEAD has no past, so it is wherever its branch is
	}
	f.heads[string(w.Dir)] = &h
}

func (f *follower) applyMove(h *head, m action.MoveRef) {
	by, name := describe(m.Command), m.Ref
	if name == "HEAD" {
		if h.branch == "" {
			h.movedBy = by
			return
		}
		name = heads + h.branch
	}
	if branch, ok := strings.CutPrefix(string(name), heads); ok && m.Tracking != action.TrackNone {
		f.track(*h, call.Word(branch), m)
	}
	f.logMove(*h, name, m)
	if m.Renamed != "" && h.branch != "" && name.Covers(heads+string(h.branch)) {
		h.branch = m.Renamed
	}
	f.last = m
	at, exists := find(f.refs, string(name))
	if !exists && name.Known() && m.To != "" {
		start := f.resolve(*h, m.To)
		f.refs = slices.Insert(f.refs, at, ref{name: string(name), object: start.revision})
		if start.revision != "" {
			return
		}
		by = cmp.Or(start.movedBy, by)
	}
	f.moves = append(f.moves, move{name, by})
}

func (v *view) applySwitch(h *head, s action.Switch) {
	to := string(s.To)
	before, left := v.headTip(*h), h.branch
	switch {
	case v.last.Ref == heads+s.To && v.last.Command == s.Command && !s.Detach: // it has just been made
		h.branch = s.To
	case to == "@{-1}" && h.previous != "" && !s.Detach:
		h.branch = h.previous
	case !s.To.Known() || to == "-" || strings.HasPrefix(to, "@{-"):
		h.branch = call.Unknown
	case s.Detach:
		h.branch = ""
	case to == "HEAD" || to == "@":
		return
	case v.has(heads + to):
		h.branch = s.To
	case len(v.named(to)) > 0 || strings.ContainsAny(to, "~^") || isObjectID(to):
		h.branch = ""
	case v.repo == nil || s.Command != "checkout" || v.mayTrack(to):
		h.branch = s.To
	default:
		return // a path
	}
	h.previous, h.movedBy = left, before.movedBy
	if h.branch == "" || v.headTip(*h) != before {
		h.movedBy = describe(s.Command)
	}
}

// mayTrack reports whether git checkout could create a branch from a remote's.
func (v *view) mayTrack(branch string) bool {
	return v.movedBy(remotes+"origin/"+branch) != "" || slices.ContainsFunc(v.refs, func(r ref) bool {
		return strings.HasPrefix(r.name, remotes) && strings.HasSuffix(r.name, "/"+branch)
	})
}
