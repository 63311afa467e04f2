package push

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A view is a repository's refs as the earlier calls of a command leave them.
// A ref that they move has a known commit only if the current call depends on
// their success. A ref that they create has one: without it, nothing is pushed.
type view struct {
	repo   *Repository // nil if it is not known
	onDisk []ref
	refs   []ref // with the created ones
	moves  []move
	head   head
	last   action.MoveRef // a switch to a new branch goes on from it
	// config ends with the upstreams that the earlier calls set.
	config action.Config
	// logs holds what is known of the commits of each ref that has moved.
	logs map[call.Word]log
}

type move struct {
	ref call.Word
	by  string
	// followed says that the view's refs show the outcome.
	followed bool
	deletes  bool
}

type head struct {
	branch  call.Word // "" if detached
	movedBy string
	// at is the revision on which an earlier call has left a detached HEAD, or "".
	at string
	// previous is the branch that an earlier switch left, or "" before the first.
	previous call.Word
	// elsewhere says that git, run in the view's repository, sees another HEAD.
	elsewhere bool
}

// A tip is what a revision will name.
type tip struct {
	revision string // for git to resolve now; "" if it is not known
	movedBy  string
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

// lastMove returns the last move that may be of a ref, unless its outcome is known.
func (v *view) lastMove(name string) move {
	for _, m := range slices.Backward(v.moves) {
		switch {
		case !m.ref.Covers(name):
		case m.followed:
			return move{}
		default:
			return m
		}
	}
	return move{}
}

func (v *view) movedBy(name string) string { return v.lastMove(name).by }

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
	case h.branch == "" && (h.elsewhere || h.at != ""):
		return tip{revision: h.at}
	case h.branch == "":
		return tip{revision: "HEAD"}
	}
	return v.refTip(heads + string(h.branch))
}

// resolve reads a revision such as topic~2: a name, then steps from it.
func (v *view) resolve(h head, revision call.Word) tip {
	text := string(revision)
	if !revision.Known() || strings.ContainsAny(text, "\r\n") {
		return tip{}
	}
	if strings.Contains(text, "@{") { // a reflog or an upstream, which any move may change
		if n := len(v.moves); n > 0 {
			return tip{movedBy: v.moves[n-1].by}
		}
		if h != startingHead(v.repo) {
			return tip{movedBy: h.movedBy}
		}
		return tip{revision: text}
	}
	name, steps := splitRevision(text)
	start := tip{revision: name}
	switch refs := v.named(name); {
	case name == "HEAD" || name == "@":
		start = v.headTip(h)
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

func splitRevision(text string) (name, steps string) {
	if i := strings.IndexAny(text, "~^"); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

// commitAt is [view.resolve] for a word that may also be a path. It returns ""
// unless that is surely a revision, and known.
func (v *view) commitAt(h head, revision call.Word) string {
	name, _ := splitRevision(string(revision))
	if name != "HEAD" && name != "@" && !isObjectID(name) && len(v.named(name)) == 0 {
		return ""
	}
	return v.resolve(h, revision).revision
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

// followingTags returns the tags that --follow-tags adds to updates. Git also sends
// those on the commits that the remote has already. It has most such tags too, so of
// them only the ones count that were made here.
func (v *view) followingTags(updates []Update, remote call.Word) ([]Update, error) {
	var commits []string
	listed := map[call.Word]bool{}
	for _, u := range updates {
		listed[u.Dst] = true
		if u.Commit != "" {
			commits = append(commits, u.Commit)
		}
	}
	if v.repo == nil {
		return nil, nil
	}
	slices.Sort(commits)
	found, err := v.repo.annotatedTags(slices.Compact(commits))
	if err != nil {
		return nil, err
	}
	own, err := v.repo.ownTags(string(v.setting("user.email")), remote.Bare())
	var more []Update
	for _, tag := range append(found, own...) {
		if name := call.Word(tag.name); !listed[name] {
			more, listed[name] = append(more, Update{Src: name, Dst: name, Commit: tag.object}), true
		}
	}
	return more, err
}
