package saved

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

const (
	stashRef = "refs/stash"
	// reflogName stands for the ref of commits that only reflogs lead to.
	reflogName = "reflog"
)

// A ref is a name and its object. Commit is that object with tags peeled.
type ref struct{ name, object, commit string }

// A history is what the command does to the refs of one repository.
type history struct {
	refs []ref
	// dropped holds the names that no longer keep their commits.
	dropped map[string]bool
	// unlogged holds the names whose reflogs are deleted.
	unlogged map[string]bool
	// lost holds the commits that no ref keeps, and parents those of each.
	lost map[string][]string
	// borrowed holds the object directories of remotes that are on this disk.
	borrowed []string
}

func (k Look) history() *history {
	h := k.survey.histories[k.repo.CommonDir]
	if h != nil {
		return h
	}
	h = &history{dropped: map[string]bool{stashRef: true}, unlogged: map[string]bool{}, lost: map[string][]string{}}
	out, err := k.ask(repo.Command{Args: []string{"for-each-ref", "--format=%(symref) %(refname) %(objectname) %(*objectname)"}})
	if err != nil {
		k.fail(err)
		return h
	}
	for line := range strings.Lines(out) {
		if f := strings.Split(strings.TrimSuffix(line, "\n"), " "); len(f) == 4 && f[0] == "" {
			h.refs = append(h.refs, ref{f[1], f[2], cmp.Or(f[3], f[2])})
		}
	}
	k.survey.histories[k.repo.CommonDir] = h
	return h
}

// env lets git read the borrowed objects.
func (h *history) env() []string {
	if len(h.borrowed) == 0 {
		return nil
	}
	return []string{"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(h.borrowed, ":")}
}

// A Drop takes commits from under a ref.
type Drop struct {
	// Ref is a full name, which may have holes, or HEAD if that is detached.
	Ref call.Word
	// Keeps holds revisions that are sure to have a ref afterwards, and MayKeep those
	// that have one if the earlier calls succeed.
	Keeps, MayKeep []call.Word
	// Gone holds the refs that earlier calls delete with no loss of their own.
	Gone []call.Word
	// Except holds the full names that a Ref with holes does not stand for.
	Except []string
}

// DropRef adds the commits that no other ref leads to.
func (k Look) DropRef(d Drop) {
	var tips []ref
	if d.Ref == "HEAD" {
		if id := k.object("HEAD"); id != "" {
			tips = []ref{{"HEAD", id, id}}
		}
	}
	current := ""
	if !d.Ref.Known() {
		branch, err := k.repo.Branch()
		k.fail(err)
		k.unsure, current = true, "refs/heads/"+branch
	}
	for _, r := range k.history().refs {
		// A name that is not known is taken for none that would hold the whole history.
		spared := !d.Ref.Known() && (r.name == current || r.name == stashRef ||
			strings.HasPrefix(r.name, "refs/remotes/") && !strings.HasPrefix(string(d.Ref), "refs/remotes/"))
		if d.covers(r.name) && !spared {
			tips = append(tips, r)
		}
	}
	k.drop(tips, d, nil)
	if len(tips) == 1 && strings.HasPrefix(tips[0].name, "refs/heads/") && len(d.Keeps) == 0 {
		k.dropReflog(tips[0].name)
	}
}

func (d Drop) covers(name string) bool { return d.Ref.Covers(name) && !slices.Contains(d.Except, name) }

// drop adds the tips that lead to commits which neither the remaining refs nor the
// objects in kept do.
func (k Look) drop(tips []ref, d Drop, kept []string) {
	if len(tips) == 0 {
		return
	}
	h := k.history()
	var commits []string
	for _, tip := range tips {
		h.dropped[tip.name] = true
		commits = append(commits, tip.commit)
	}
	for _, r := range h.refs {
		if slices.ContainsFunc(d.Gone, func(name call.Word) bool { return name.Covers(r.name) }) {
			h.dropped[r.name] = true
		}
	}
	keeps := k.resolveAll(d.Keeps)
	k.unsure, kept = k.unsure || len(keeps) < len(d.Keeps), append(kept, keeps...)
	lost := k.unreachable(commits, kept)
	surely := lost
	if len(lost) > 0 && len(d.MayKeep) > 0 {
		surely = k.unreachable(commits, append(kept, k.resolveAll(d.MayKeep)...))
	}
	maps.Copy(h.lost, lost)
	for _, tip := range tips {
		if _, ok := lost[tip.commit]; ok {
			_, sure := surely[tip.commit]
			k.add(Item{Kind: Commits, Name: tip.name, object: tip.object, count: len(ancestry(lost, tip.commit)), Unsure: !sure})
		}
	}
}

func (k Look) resolveAll(revisions []call.Word) (ids []string) {
	for _, revision := range revisions {
		if id := k.resolve(revision); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// unreachable returns the commits, with their parents, that the tips lead to and
// that neither a remaining ref nor kept does.
func (k Look) unreachable(tips, kept []string, options ...string) map[string][]string {
	h := k.history()
	var input strings.Builder
	for _, id := range tips {
		input.WriteString(id + "\n")
	}
	for _, id := range kept {
		input.WriteString("^" + id + "\n")
	}
	for _, r := range h.refs {
		if !h.dropped[r.name] {
			input.WriteString("^" + r.object + "\n")
		}
	}
	lost := map[string][]string{}
	args := append([]string{"rev-list", "--parents", "--stdin"}, options...)
	for line := range strings.Lines(k.query(repo.Command{Args: args, Stdin: input.String()})) {
		ids := strings.Fields(line)
		lost[ids[0]] = ids[1:]
	}
	return lost
}

// ancestry returns the commits of a graph that the tips lead to.
func ancestry(graph map[string][]string, tips ...string) map[string]bool {
	seen := map[string]bool{}
	for todo := slices.Clone(tips); len(todo) > 0; {
		id := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if parents, ok := graph[id]; ok && !seen[id] {
			seen[id] = true
			todo = append(todo, parents...)
		}
	}
	return seen
}

// ExpireReflog adds the commits that only reflogs lead to, stashes aside.
func (k Look) ExpireReflog() {
	var stashes []string
	for _, s := range k.stashes() {
		stashes = append(stashes, s.object)
	}
	k.addTips(k.unreachable(nil, append(stashes, k.resolveAll([]call.Word{"HEAD"})...), "--reflog"))
}

// dropReflog adds the commits that only the reflog of one ref leads to, such as those
// that a rebase has dropped in a worktree.
func (k Look) dropReflog(name string) {
	h := k.history()
	h.unlogged[k.logOf(name)] = true
	var own, others []string
	for line := range strings.Lines(k.query(repo.Command{Args: []string{"log", "--walk-reflogs", "--all", "--format=%H %gD", "--"}})) {
		id, selector, _ := strings.Cut(line, " ")
		switch log, _, _ := strings.Cut(selector, "@{"); {
		case log == name:
			own = append(own, id)
		case !h.unlogged[k.logOf(log)]:
			others = append(others, id)
		}
	}
	if len(own) == 0 {
		return
	}
	for id := range h.lost { // they are saved already
		others = append(others, id)
	}
	slices.Sort(others)
	k.Maybe(true).addTips(k.unreachable(own, slices.Compact(others)))
}

// logOf returns the name that a ref's reflog has in every worktree.
func (k Look) logOf(name string) string {
	if name == "HEAD" {
		return k.repo.WorktreeID() + "/HEAD"
	}
	return name
}

// addTips adds commits that no ref leads to.
func (k Look) addTips(lost map[string][]string) {
	maps.Copy(k.history().lost, lost)
	isParent := map[string]bool{}
	for _, parents := range lost {
		for _, id := range parents {
			isParent[id] = true
		}
	}
	for _, id := range slices.Sorted(maps.Keys(lost)) {
		if !isParent[id] {
			k.add(Item{Kind: Commits, Name: reflogName, object: id, count: len(ancestry(lost, id))})
		}
	}
}

// stashes returns the entries, the latest first, with their messages for names.
func (k Look) stashes() (entries []ref) {
	if !slices.ContainsFunc(k.history().refs, func(r ref) bool { return r.name == stashRef }) {
		return nil
	}
	for _, line := range repo.Fields(k.query(repo.Command{Args: []string{"log", "--walk-reflogs", "-z", "--format=%H %gs", stashRef, "--"}})) {
		id, message, _ := strings.Cut(line, " ")
		entries = append(entries, ref{message, id, id})
	}
	return entries
}

// StashNumber returns the position of an entry as it was typed, or -1.
func StashNumber(entry call.Word) int {
	text := strings.TrimPrefix(strings.TrimPrefix(string(entry), "refs/"), "stash")
	text = strings.TrimSuffix(strings.TrimPrefix(text, "@{"), "}")
	n, err := strconv.Atoi(cmp.Or(text, "0"))
	if err != nil {
		return -1
	}
	return n
}

// DropStashes adds the entries from first to last, where 0 is the latest.
func (k Look) DropStashes(first, last int) {
	entries := k.stashes()
	k.dropStashes(entries[min(max(first, 0), len(entries)):min(max(last+1, 0), len(entries))])
}

// DropUntrackedStashes is [Look.DropStashes] for the entries that have untracked files.
func (k Look) DropUntrackedStashes(first, last int) {
	for n, e := range k.stashes() {
		if first <= n && n <= last && k.object(e.object+"^3") != "" {
			k.dropStashes([]ref{e})
		}
	}
}

func (k Look) dropStashes(entries []ref) {
	if len(entries) == 0 {
		return
	}
	var tips []string
	for _, e := range entries {
		tips = append(tips, e.object)
	}
	lost := k.unreachable(tips, nil)
	maps.Copy(k.history().lost, lost)
	for _, e := range slices.Backward(entries) { // so that they come back in their order
		if _, ok := lost[e.object]; ok {
			k.add(Item{Kind: Stash, Name: e.name, object: e.object})
		}
	}
}

// PopStash adds an entry if it has staged content that differs from its files,
// which only git stash pop --index brings back.
func (k Look) PopStash(n int) {
	id := k.object(fmt.Sprintf("%s@{%d}", stashRef, n))
	if id != "" && k.query(repo.Command{Args: []string{"diff", "--name-only", "--no-ext-diff", id + "^2", id + "^1", id, "--"}, AtTop: true}) != "" {
		k.Maybe(true).DropStashes(n, n)
	}
}
