package saved

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// Overwrite adds what o replaces. It returns o as git would take it, with Source
// among the paths if it is one. Fresh says that an earlier call may make Source.
func (k Look) Overwrite(o action.Overwrite, fresh bool) action.Overwrite {
	k.source = k.resolve(o.Source)
	switch {
	case k.source != "" || o.Source == "" || o.Source == "HEAD":
	case !o.Source.Known():
		if o.OrPath {
			k.unsure, o.Paths = true, nil
		}
		if o.OrPath && o.Files == action.IgnoredFiles {
			o.Files = action.AllFiles
		}
	case o.OrPath && k.tracks(o.Source):
		o.Paths = append([]call.Word{o.Source}, o.Paths...)
		o.Source, o.Index = "", o.Files == action.NoFiles
		if !o.Index {
			o.Files = action.AllFiles
		}
	default:
		k.source = k.guess(string(o.Source))
		k.unsure = k.unsure || k.source == "" && !fresh // git will probably refuse
	}
	if o.Fetched && o.Files != action.NoFiles {
		tip, unseen := k.upstreamTip(o.Source)
		k.source = cmp.Or(tip, k.source)
		if unseen && o.Files == action.AllFiles {
			k.untrackedIfCheap(o.Paths)
		}
	}
	s, exact := scopeOf(o.Paths)
	k = k.Maybe(!exact || o.Partly)
	var blocked []string
	if o.Index || o.Files > action.IgnoredFiles {
		blocked = k.changed(k.status(s, false), o)
	}
	if o.Files != action.NoFiles {
		k.inTheWay(s, blocked, o.Files == action.AllFiles)
	}
	if o.Files == action.AllFiles {
		marked, _ := k.unwatched(s)
		k.marked(marked)
	}
	if o.Submodules {
		k.Submodules(o.Paths, false)
	}
	return o
}

// Stashing adds what git stash overwrites and does not record: files that are marked
// assume-unchanged, and untracked ones that stand where tracked ones were.
func (k Look) Stashing(pathspecs []call.Word) {
	s, _ := scopeOf(pathspecs)
	var gone []string
	for _, c := range k.status(s, false) {
		if info, err := os.Lstat(filepath.Join(k.repo.Top(), c.path)); err != nil || info.IsDir() {
			gone = append(gone, c.path)
		}
	}
	k.unsure = true
	k.inTheWay(s, gone, true)
	k.Marked(pathspecs, false)
}

// Marked adds the changed files that are marked assume-unchanged, and with skipped
// those marked skip-worktree too.
func (k Look) Marked(pathspecs []call.Word, skipped bool) {
	s, _ := scopeOf(pathspecs)
	marked, _ := k.unwatched(s)
	k.Maybe(true).marked(slices.DeleteFunc(marked, func(e entry) bool { return e.skipped && !skipped }))
}

// Unstashing adds the ignored files that stand where a stash has tracked ones.
func (k Look) Unstashing(entry call.Word) {
	n := StashNumber(entry)
	if n < 0 {
		k.Ignored()
		return
	}
	k.Overwrite(action.Overwrite{Source: call.Word("stash@{" + strconv.Itoa(n) + "}"), Files: action.IgnoredFiles, Partly: true}, false)
}

// KeepsIndex reports whether git am has stopped at an index with changes, which
// giving it up then leaves alone.
func (k Look) KeepsIndex() bool {
	return disk.Exists(filepath.Join(k.repo.GitDir, "rebase-apply", "dirtyindex"))
}

// InSequence reports whether more commits wait to be picked or reverted.
func (k Look) InSequence() bool {
	_, err := os.Stat(filepath.Join(k.repo.GitDir, "sequencer"))
	return !disk.Absent(err)
}

// tracks reports whether a pathspec matches anything in the index.
func (k Look) tracks(pathspec call.Word) bool {
	return k.query(scope{paths: []string{string(pathspec)}}.command("ls-files", "-z")) != ""
}

// changed adds the changes that o replaces. It returns the tracked paths where
// something other than a file may stand.
func (k Look) changed(changes []change, o action.Overwrite) (blocked []string) {
	committed := map[string]bool{}
	for _, c := range changes {
		committed[c.head] = true
	}
	automatic, spared := k.automatic(changes), k.spared(changes)
	for _, c := range changes {
		if automatic[c.path] || spared[c.path] {
			continue
		}
		renamed := committed[c.blob] && c.blob != c.head
		_, missing := os.Lstat(filepath.Join(k.repo.Top(), c.path)) // outside a sparse checkout that is no change
		if o.Index && c.staged && (c.edited || missing != nil) && !c.conflict && c.mode != absentMode && !committed[c.blob] {
			k.staged(c)
		}
		reached := o.Files == action.AllFiles || o.Files == action.StagedFiles && c.staged
		if !reached || !c.edited && (!o.Index && o.Source == "" || renamed || c.mode == absentMode) {
			continue
		}
		if !k.Maybe(!c.edited && !o.Index).file(c.path, c.blobs) { // the index keeps what is staged, until the next git add
			blocked = append(blocked, c.path)
		}
	}
	return blocked
}

// spared returns the changed files that an overlay leaves alone, since its source lacks them.
func (k Look) spared(changes []change) map[string]bool {
	if !k.overlay || k.source == "" {
		return nil
	}
	var paths []string
	for _, c := range changes {
		paths = append(paths, c.path)
	}
	spared, coming := map[string]bool{}, k.blobsAt(k.source, paths)
	for _, path := range paths {
		spared[path] = coming[path] == ""
	}
	return spared
}

func (k Look) staged(c change) {
	k.add(Item{Kind: Staged, Name: c.path, object: c.blob, mode: c.mode, replaces: []string{c.head}})
}

func (k Look) marked(entries []entry) {
	for _, e := range k.differing(entries) {
		k.Maybe(e.skipped).file(e.path, []string{e.blob})
	}
}

// automatic returns the files that are just as an unfinished merge left them, so
// that the same merge would make them again.
func (k Look) automatic(changes []change) map[string]bool {
	if !slices.ContainsFunc(changes, func(c change) bool { return c.conflict }) {
		return nil
	}
	// Applying a stash writes AUTO_MERGE too, and that tree holds work.
	result, err := os.Stat(filepath.Join(k.repo.GitDir, "AUTO_MERGE"))
	if err != nil || !slices.ContainsFunc([]string{"MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"}, func(name string) bool {
		merge, err := os.Stat(filepath.Join(k.repo.GitDir, name))
		return err == nil && !result.ModTime().After(merge.ModTime())
	}) {
		return nil
	}
	tree := k.object("AUTO_MERGE") // git gc does not keep it
	if tree == "" {
		return nil
	}
	var paths []string
	for _, c := range changes {
		if c.conflict || c.staged && !c.edited {
			paths = append(paths, c.path)
		}
	}
	same := map[string]bool{}
	merged := k.blobsAt(tree, paths)
	for path, blob := range k.hash(paths, false) {
		same[path] = merged[path] == blob
	}
	return same
}

// InTheWay adds the untracked files that match pathspecs, and stand where a revision
// has something.
func (k Look) InTheWay(revision call.Word, pathspecs []call.Word) {
	s, _ := scopeOf(pathspecs)
	k.source = k.resolve(revision)
	k.inTheWay(s, nil, true)
}

// inTheWay adds the untracked files that stand where the source has something, or
// at the given paths. Unless forced, git replaces only those that are ignored.
func (k Look) inTheWay(s scope, paths []string, forced bool) {
	if k.source != "" {
		paths = append(paths, repo.Fields(k.query(s.command(
			"diff-index", "--cached", "-z", "--name-only", "--no-renames", "--ignore-submodules=all", "--diff-filter=D", k.source)))...)
	}
	var found []string
	dirs := map[string]bool{}
	for _, path := range paths {
		if obstacle := k.obstacle(path, dirs); obstacle != "" {
			found = append(found, obstacle)
		}
	}
	slices.Sort(found)
	list := literally("ls-files", "-z", "--others")
	if len(found) > 0 && !forced && k.Sparse() {
		forced, k.unsure = true, true
	}
	if !forced {
		list.Args = append(list.Args, "--ignored", "--exclude-standard")
	}
	for _, path := range repo.Fields(k.queryPaths(list, slices.Compact(found))) {
		k.untracked(strings.TrimSuffix(path, "/"))
	}
}

// Sparse reports whether the work tree may be a sparse checkout, in which git
// replaces untracked files too.
func (k Look) Sparse() bool {
	_, err := os.Stat(filepath.Join(k.repo.GitDir, "info", "sparse-checkout"))
	return !disk.Absent(err)
}

// obstacle returns the path if it exists, or the first part of it that exists and
// is no directory, or "". Dirs remembers the directories.
func (k Look) obstacle(path string, dirs map[string]bool) string {
	for end := range len(path) + 1 {
		part := path[:end]
		if end < len(path) && (path[end] != '/' || dirs[part]) {
			continue
		}
		info, err := os.Lstat(filepath.Join(k.repo.Top(), part))
		if err != nil {
			return ""
		}
		if !info.IsDir() {
			return part
		}
		dirs[part] = true
	}
	return path
}

// Untracked adds the untracked files that match pathspecs, and with ignored those
// too. It is for files that an earlier call adds or stashes.
func (k Look) Untracked(pathspecs []call.Word, ignored bool) {
	s, exact := scopeOf(pathspecs)
	k = k.Maybe(!exact)
	for _, c := range k.status(s, true) {
		if c.untracked {
			k.untracked(c.path)
		} else if c.ignored && ignored {
			k.ignored(c.path, true)
		}
	}
}

// untrackedIfCheap adds the untracked files that a commit which is not here yet may
// replace. As nothing suggests that it does, no bound and no failure counts.
func (k Look) untrackedIfCheap(pathspecs []call.Word) {
	guess := k.Maybe(true)
	guess.Loss = k.survey.Begin()
	guess.speculative = true
	guess.Untracked(pathspecs, false)
	k.addCheap(guess.Items)
}

// Ignored adds the ignored files that are cheap to save. In a sparse checkout git
// spares untracked files no more than those, so there it adds them too.
func (k Look) Ignored() {
	if k.Sparse() {
		k.Maybe(true).untrackedIfCheap(nil)
	}
	s, _ := scopeOf(nil)
	for _, c := range k.status(s, true) {
		if c.ignored {
			k.Maybe(true).ignored(c.path, false)
		}
	}
}

// Submodules adds the changes in the submodules that match pathspecs, or with
// remove all the work in them.
func (k Look) Submodules(pathspecs []call.Word, remove bool) {
	for _, sub := range k.EachSubmodule(pathspecs) {
		if remove {
			k.Maybe(sub.unsure).repository(sub.repo.Top())
		} else {
			sub.Overwrite(action.Overwrite{Source: "HEAD", Files: action.AllFiles, Index: true, Submodules: true}, false)
		}
	}
}

// EachSubmodule returns a look at each checked-out submodule that matches pathspecs.
func (k Look) EachSubmodule(pathspecs []call.Word) (looks []Look) {
	s, exact := scopeOf(pathspecs)
	_, submodules := k.unwatched(s)
	for _, e := range submodules {
		dir := filepath.Join(k.repo.Top(), e.path)
		if r := k.find(dir); r != nil && r.WorkTree == dir {
			looks = append(looks, k.Maybe(!exact).within(r))
		}
	}
	return looks
}

// find returns the repository around a directory, or nil.
func (l *Loss) find(dir string) *repo.Repo {
	r, err := l.survey.finder.Find(dir)
	if err != nil && !repo.NotFound(err) {
		l.fail(err)
	}
	return r
}
