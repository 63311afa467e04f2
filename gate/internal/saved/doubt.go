package saved

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// maxLookups bounds the pairs of a commit and a path that [Loss.Doubt] looks up.
const maxLookups = 20_000

// Doubt marks as unsure the items whose content is also elsewhere: files that are the
// same in a commit, in the index or under another name, commits that a stash or a
// detached HEAD leads to, and stashes that are applied. It costs more than saving them would.
func (l *Loss) Doubt() {
	held := map[itemKey]bool{}
	for _, items := range groupBy(l.Sure(), func(it Item) string { return it.Root }) {
		k := l.In(items[0].repo)
		for _, it := range k.committed(items) {
			held[it.key()] = true
		}
		for _, it := range items {
			if it.Kind == Stash && k.applied(it.object) || it.Kind == Commits && len(k.unreachable([]string{it.object}, k.holders(it.Name))) == 0 {
				held[it.key()] = true
			}
		}
	}
	for i, it := range l.Items {
		l.Items[i].Unsure = it.Unsure || held[it.key()]
	}
}

// holders returns the commits of the stash's entries and of the detached HEADs, but
// not that of the worktree's own HEAD if that is what goes.
func (k Look) holders(dropped string) (ids []string) {
	for _, s := range k.stashes() {
		ids = append(ids, s.object)
	}
	for entry := range strings.SplitSeq(k.query(repo.Command{Args: []string{"worktree", "list", "--porcelain"}}), "\n\n") {
		_, head, _ := strings.Cut(entry, "\nHEAD ")
		if id, _, detached := strings.Cut(head, "\ndetached"); detached {
			ids = append(ids, id)
		}
	}
	if dropped != "HEAD" {
		return ids
	}
	if i := slices.Index(ids, k.object("HEAD")); i >= 0 {
		return slices.Delete(ids, i, i+1)
	}
	return ids
}

// recentCommits bounds the commits that are searched for a file under any name.
const recentCommits = "--max-count=200"

// committed returns the files and staged versions whose content is elsewhere too.
func (k Look) committed(items []Item) []Item {
	items = slices.DeleteFunc(slices.Clone(items), func(it Item) bool {
		return it.Kind != File && it.Kind != Staged || strings.Contains(it.Name, "\n")
	})
	if len(items) == 0 || len(items) > pathsPerQuery {
		return nil
	}
	holders := []string{"HEAD", "HEAD~1"}
	var paths []string
	for _, it := range items {
		paths = append(paths, it.Name)
		if it.source != "" && !slices.Contains(holders, it.source) {
			holders = append(holders, it.source)
		}
	}
	for _, r := range k.history().refs {
		holders = append(holders, r.commit)
	}
	var names strings.Builder
	for _, holder := range holders[:min(len(holders), maxLookups/len(paths))] {
		for _, path := range paths {
			names.WriteString(holder + ":" + path + "\n")
		}
	}
	known := map[string]bool{}
	for line := range strings.Lines(k.query(repo.Command{Args: []string{"cat-file", "--batch-check=%(objectname)"}, Stdin: names.String()})) {
		known[strings.TrimSpace(line)] = true
	}
	tips := append(k.holders(""), k.resolveAll([]call.Word{"HEAD"})...)
	for _, r := range k.history().refs {
		tips = append(tips, r.object)
	}
	recent := repo.Command{Args: []string{"rev-list", "--objects", "--no-object-names", recentCommits, "--stdin"}, Stdin: strings.Join(tips, "\n") + "\n"}
	for id := range strings.FieldsSeq(k.query(recent)) {
		known[id] = true
	}
	for _, blob := range k.remaining(items) {
		known[blob] = true
	}
	onDisk := k.hash(paths, false)
	return slices.DeleteFunc(items, func(it Item) bool {
		return it.Kind == Staged && !known[it.object] || it.Kind == File && !known[onDisk[it.Name]]
	})
}

// remaining returns the blobs of the staged, changed and untracked files that a loss
// leaves in the work tree and the index.
func (k Look) remaining(items []Item) (blobs []string) {
	gone := map[itemKey]bool{}
	for _, it := range k.Items {
		gone[itemKey{kind: it.Kind, root: it.Root, name: it.Name}] = true
	}
	all, _ := scopeOf(nil)
	var paths []string
	for _, c := range k.status(all, true) {
		file, staged := gone[itemKey{kind: File, root: items[0].Root, name: c.path}], gone[itemKey{kind: Staged, root: items[0].Root, name: c.path}]
		if c.staged && !file && !staged {
			blobs = append(blobs, c.blob)
		}
		if !file && len(paths) < pathsPerQuery && k.sameSize(c.path, items) {
			paths = append(paths, c.path)
		}
	}
	return slices.AppendSeq(blobs, maps.Values(k.hash(paths, false)))
}

// sameSize reports whether a file is small enough, or of the size, to be one of the items.
func (k Look) sameSize(path string, items []Item) bool {
	info, err := os.Lstat(filepath.Join(k.repo.Top(), path))
	return err == nil && slices.ContainsFunc(items, func(it Item) bool { return it.size == info.Size() || it.Kind == Staged && info.Size() <= tiny.bytes })
}

// applied reports whether the work tree has every file of a stash as it is there.
func (k Look) applied(stash string) bool {
	want := map[string]string{}
	paths := repo.Fields(k.query(literally("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", stash+"^1", stash)))
	maps.Copy(want, k.blobsAt(stash, paths))
	if untracked := k.object(stash + "^3"); untracked != "" {
		maps.Copy(want, k.blobsAt(untracked, repo.Fields(k.query(literally("ls-tree", "-r", "-z", "--name-only", untracked)))))
	}
	return maps.Equal(want, k.hash(slices.Sorted(maps.Keys(want)), false))
}
