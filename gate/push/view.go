package push

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A view is a repository's refs as the earlier calls of a command leave them.
// Those calls may also fail or be skipped, so a ref that they move has no known
// commit. A ref that they create has one: without it, nothing is pushed.
type view struct {
	repo   *Repository // nil if it is not known
	onDisk []ref
	refs   []ref // with the created ones
	moves  []move
	head   head
	last   action.MoveRef // a switch to a new branch goes on from it
	// started holds the remote-tracking ref that each new branch starts from.
	started map[string]string
	// tracks holds the upstream that each branch is given, as typed.
	tracks map[call.Word]call.Word
}

type move struct {
	ref call.Word
	by  string
}

type head struct {
	branch  call.Word // "" if detached
	movedBy string
	// previous is the branch that an earlier switch left, or "".
	previous call.Word
}

// A tip is what a revision will name.
type tip struct {
	revision string // for git to resolve now; "" if it is not known
	movedBy  string
}

// alternatives returns a view for each switch that may be the last one made.
// In the first, all are made.
func (t *Tracker) alternatives(target action.Repo) ([]*view, error) {
	all, err := t.view(target, len(t.earlier))
	views := []*view{all}
	for i := 0; err == nil && i < len(t.earlier); i++ {
		if t.maySkip(t.earlier[i]) {
			var v *view
			v, err = t.view(target, i)
			views = append(views, v)
		}
	}
	return views, err
}

// maySkip reports whether s is a switch that a path to the current call omits,
// or on which it fails.
func (t *Tracker) maySkip(s step) bool {
	_, switches := s.Action.(action.Switch)
	return switches && !t.part.Follows(s.part)
}

// view follows the earlier steps. From skipFrom on, it leaves out the switches
// that may be skipped, and what depends on them.
func (t *Tracker) view(target action.Repo, skipFrom int) (*view, error) {
	if t.views++; t.views > maxViews || len(t.earlier) > maxEarlier {
		return nil, errTooMany
	}
	repo, err := t.Open(target)
	if err != nil {
		return nil, err
	}
	v := &view{repo: repo, head: startingHead(repo), started: map[string]string{}, tracks: map[call.Word]call.Word{}}
	if repo != nil {
		if v.onDisk, err = repo.list(); err != nil {
			return nil, err
		}
		v.refs = slices.Clone(v.onDisk)
	}
	worktrees := map[string]*head{worktreeKey(repo, target): &v.head}
	var skipped *call.Branch
	for i, step := range t.earlier {
		if skipped != nil && step.part.Within(skipped) {
			continue
		}
		if i >= skipFrom && t.maySkip(step) {
			skipped = step.part
			continue
		}
		where, _ := action.Target(step.Action)
		other, err := t.Open(where)
		if err != nil {
			return nil, err
		}
		if repo != nil && other != nil && other.CommonDir != repo.CommonDir {
			continue
		}
		key := worktreeKey(other, where)
		if worktrees[key] == nil {
			worktrees[key] = new(startingHead(other))
		}
		switch a := step.Action.(type) {
		case action.Switch:
			v.applySwitch(worktrees[key], a)
		case action.MoveRef:
			v.applyMove(worktrees[key], a)
		case action.Track:
			if a.Branch == "HEAD" {
				a.Branch = worktrees[key].branch
			}
			v.tracks[a.Branch] = a.Upstream
		}
	}
	return v, nil
}

func startingHead(repo *Repository) head {
	if repo == nil {
		return head{branch: call.Unknown}
	}
	return head{branch: call.Word(repo.Branch)}
}

func worktreeKey(repo *Repository, named action.Repo) string {
	if repo != nil {
		return repo.GitDir
	}
	return string(cmp.Or(named.GitDir, named.Dir))
}

func (v *view) applyMove(h *head, m action.MoveRef) {
	by, name := describe(m.Command), m.Ref
	if name == "HEAD" {
		if h.branch == "" {
			h.movedBy = by
			return
		}
		name = heads + h.branch
	}
	if m.Renamed != "" && h.branch != "" && name.Covers(heads+string(h.branch)) {
		h.branch = m.Renamed
	}
	v.last = m
	at, exists := find(v.refs, string(name))
	if !exists && name.Known() && m.To != "" {
		if from := v.named(string(m.To)); len(from) == 1 && strings.HasPrefix(from[0], remotes) {
			v.started[string(name)] = from[0]
		}
		// A start point in another worktree, such as its HEAD, is not ours.
		var start tip
		if h == &v.head {
			start = v.resolve(m.To)
		}
		v.refs = slices.Insert(v.refs, at, ref{name: string(name), object: start.revision})
		if start.revision != "" {
			return
		}
		by = cmp.Or(start.movedBy, by)
	}
	v.moves = append(v.moves, move{name, by})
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
	h.previous = left
	if h.movedBy = before.movedBy; h.branch == "" || v.headTip(*h) != before {
		h.movedBy = describe(s.Command)
	}
}

// mayTrack reports whether git checkout could create a branch from a remote's.
func (v *view) mayTrack(branch string) bool {
	return v.movedBy(remotes+"origin/"+branch) != "" || slices.ContainsFunc(v.refs, func(r ref) bool {
		return strings.HasPrefix(r.name, remotes) && strings.HasSuffix(r.name, "/"+branch)
	})
}

func describe(command string) string {
	if command == "gh" {
		return command
	}
	return "git " + command
}

func isObjectID(s string) bool { return len(s) >= 7 && strings.Trim(s, "0123456789abcdef") == "" }

func (v *view) has(name string) bool {
	_, ok := find(v.refs, name)
	return ok
}

func (v *view) stored(name string) (ref, bool) {
	at, ok := find(v.onDisk, name)
	if !ok {
		return ref{}, false
	}
	return v.onDisk[at], true
}

// named returns the refs that a short name may mean, branches and tags first.
func (v *view) named(short string) []string {
	strong := []string{short, "refs/" + short, tags + short, heads + short}
	weak := []string{remotes + short, remotes + short + "/HEAD"}
	missing := func(name string) bool { return !v.has(name) }
	if found := slices.DeleteFunc(strong, missing); len(found) > 0 {
		return found
	}
	return slices.DeleteFunc(weak, missing)
}

func (v *view) movedBy(name string) string {
	for _, m := range slices.Backward(v.moves) {
		if m.ref.Covers(name) {
			return m.by
		}
	}
	return ""
}

func (v *view) refTip(name string) tip {
	if by := v.movedBy(name); by != "" {
		return tip{movedBy: by}
	}
	if at, ok := find(v.refs, name); ok {
		return tip{revision: v.refs[at].object}
	}
	return tip{}
}

func (v *view) headTip(h head) tip {
	switch {
	case h.movedBy != "":
		return tip{movedBy: h.movedBy}
	case h.branch == "":
		return tip{revision: "HEAD"}
	}
	return v.refTip(heads + string(h.branch))
}

// resolve reads a revision such as topic~2: a name, then steps from it.
func (v *view) resolve(revision call.Word) tip {
	text := string(revision)
	if !revision.Known() || strings.ContainsAny(text, "\r\n") {
		return tip{}
	}
	if strings.Contains(text, "@{") { // a reflog or an upstream, which any move may change
		if n := len(v.moves); n > 0 {
			return tip{movedBy: v.moves[n-1].by}
		}
		if v.head != startingHead(v.repo) {
			return tip{movedBy: v.head.movedBy}
		}
		return tip{revision: text}
	}
	name, steps := text, ""
	if i := strings.IndexAny(text, "~^"); i >= 0 {
		name, steps = text[:i], text[i:]
	}
	start := tip{revision: name}
	switch refs := v.named(name); {
	case name == "HEAD" || name == "@":
		start = v.headTip(v.head)
	case len(refs) > 0:
		start = v.refTip(refs[0])
	case !isObjectID(name) && len(v.moves) > 0: // FETCH_HEAD, or a ref still to be fetched
		start = tip{movedBy: v.moves[len(v.moves)-1].by}
	}
	if start.revision != "" {
		start.revision += steps
	}
	return start
}

// peel turns the revisions in the updates' Commit into commit ids.
func (v *view) peel(updates []Update) error {
	var open []*Update
	var revisions []string
	for i := range updates {
		u := &updates[i]
		if v.repo == nil {
			u.Commit = ""
		}
		// A branch's tip is a commit already, which spares the usual push a process.
		if branch, _ := v.stored(heads + u.Branch); u.Commit != "" && u.Commit != branch.object {
			open, revisions = append(open, u), append(revisions, u.Commit)
		}
	}
	if len(open) == 0 {
		return nil
	}
	ids, err := v.repo.objects(revisions)
	for i, u := range open {
		u.Commit = ids[i]
	}
	return err
}

// followingTags returns the tags that --follow-tags adds to updates.
func (v *view) followingTags(updates []Update) ([]Update, error) {
	var commits []string
	listed := map[call.Word]bool{}
	for _, u := range updates {
		if listed[u.Dst] = true; u.Commit != "" {
			commits = append(commits, u.Commit)
		}
	}
	if len(commits) == 0 {
		return nil, nil
	}
	slices.Sort(commits)
	found, err := v.repo.annotatedTags(slices.Compact(commits))
	var more []Update
	for _, tag := range found {
		if name := call.Word(tag.name); !listed[name] {
			more = append(more, Update{Src: name, Dst: name, Commit: tag.object})
		}
	}
	return more, err
}
