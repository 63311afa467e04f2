package push

import (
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
	// config ends with the upstreams that the earlier calls set.
	config action.Config
	// logs holds what is known of the commits of each ref that has moved.
	logs map[call.Word]log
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
	case h.branch == "" && h.elsewhere:
		return tip{}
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
	name, steps := text, ""
	if i := strings.IndexAny(text, "~^"); i >= 0 {
		name, steps = text[:i], text[i:]
	}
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
		listed[u.Dst] = true
		if u.Commit != "" {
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
