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
	// sure says that the current call is made only if the step being applied succeeds.
	sure bool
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
			f.sure = !s.varies && t.part.Requires(s.part)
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
		if a.To == previousBranch && h.previous == "" && repo != nil && where.Added == nil {
			h.previous, err = repo.previous()
		}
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
	h.elsewhere, h.previous = true, call.Unknown
	if h.branch != "" {
		h.movedBy = "" // the new HEAD has no past, so it is wherever its branch is
	}
	f.heads[string(w.Dir)] = &h
}

func (f *follower) applyMove(h *head, m action.MoveRef) {
	by, name := describe(m.Command), m.Ref
	// Only these commands, if they succeed, leave the ref just where they say.
	sure := f.sure && name.Known() && call.OneOf(m.Command, "reset branch checkout switch tag worktree") && (name != "HEAD" || h.movedBy == "")
	var to string
	if sure {
		to = f.commitAt(*h, m.To)
	}
	if name == "HEAD" {
		if h.branch == "" {
			h.detach(to, by)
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
	made := move{ref: name, by: by, deletes: m.To == ""}
	switch at, exists := find(f.refs, string(name)); {
	case !exists && name.Known() && m.To != "":
		start := f.resolve(*h, m.To)
		f.refs = slices.Insert(f.refs, at, ref{name: string(name), object: start.revision})
		if start.revision != "" {
			return
		}
		made.by = cmp.Or(start.movedBy, by)
	case !exists || f.refs[at].target != "":
	case to != "":
		f.refs[at].object, made.followed = to, true
	case sure && made.deletes && !strings.HasPrefix(string(name), remotes): // the remote still has its branch
		f.refs, made.followed = slices.Delete(f.refs, at, at+1), true
	}
	f.moves = append(f.moves, made)
}

// detach puts HEAD on a revision, or if that is "" on one that a call makes unknown.
func (h *head) detach(revision, by string) {
	h.branch, h.at, h.movedBy = "", revision, ""
	if revision == "" {
		h.movedBy = by
	}
}

const previousBranch = "@{-1}"

func (f *follower) applySwitch(h *head, s action.Switch) {
	if s.To == previousBranch && h.previous != "" {
		s.To = h.previous
	}
	branch, switches := f.branchAfter(s)
	if !switches {
		return
	}
	from, by := *h, describe(s.Command)
	before := f.headTip(from)
	h.branch, h.at, h.movedBy = branch, "", before.movedBy
	switch {
	case branch == "" && f.sure:
		h.detach(f.commitAt(from, s.To), by)
	case f.sure && !s.Orphan && f.checkOut(string(branch)):
		h.movedBy = ""
	case branch == "" || f.headTip(*h) != before:
		h.movedBy = by
	}
	switch s.Command {
	case "branch", "symbolic-ref": // git does not count these
	case "checkout", "switch":
		h.previous = cmp.Or(from.branch, call.Unknown)
	default:
		h.previous = call.Unknown
	}
}

// branchAfter returns the branch that a switch leads to, "" for none. It switches
// nothing if it names HEAD or a path.
func (v *view) branchAfter(s action.Switch) (branch call.Word, switches bool) {
	switch to := string(s.To); {
	case s.Orphan, v.last.Ref == heads+s.To && v.last.Command == s.Command && !s.Detach: // it has just been made
		return s.To, true
	case !s.To.Known() || to == "-" || strings.HasPrefix(to, "@{-"):
		return call.Unknown, true
	case s.Detach:
		return "", true
	case to == "HEAD" || to == "@":
		return "", false
	case v.has(heads + to):
		return s.To, true
	case len(v.named(to)) > 0 || strings.ContainsAny(to, "~^") || isObjectID(to) || to == "FETCH_HEAD":
		return "", true
	case v.repo == nil || s.Command != "checkout" || len(v.trackable(to)) > 0 || v.movedBy(remotes+"origin/"+to) != "":
		return s.To, true
	}
	return "", false
}

// checkOut reports whether a branch exists. As git does, it makes one that just
// one remote has.
func (v *view) checkOut(branch string) bool {
	at, exists := find(v.refs, heads+branch)
	if exists {
		return true
	}
	theirs := v.trackable(branch)
	if len(theirs) != 1 || v.movedBy(theirs[0].name) != "" {
		return false
	}
	v.refs = slices.Insert(v.refs, at, ref{name: heads + branch, object: theirs[0].object})
	return true
}

// trackable returns the remotes' branches from which git checkout could create one.
func (v *view) trackable(branch string) (found []ref) {
	for _, r := range v.refs {
		if strings.HasPrefix(r.name, remotes) && strings.HasSuffix(r.name, "/"+branch) {
			found = append(found, r)
		}
	}
	return found
}
