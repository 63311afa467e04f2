package saved

import (
	"maps"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/internal/repo"
)

// maxLookups bounds the pairs of a commit and a path that [Loss.Doubt] looks up.
const maxLookups = 20_000

// Doubt marks as unsure the items whose content is also elsewhere: files that are the
// same in the call's source, in HEAD or at the tip of a ref, and stashes that are
// applied. It costs more than saving them would.
func (l *Loss) Doubt() {
	held := map[itemKey]bool{}
	for _, items := range groupBy(l.Sure(), func(it Item) string { return it.Root }) {
		k := l.In(items[0].repo)
		for _, it := range k.committed(items) {
			held[it.key()] = true
		}
		for _, it := range items {
			if it.Kind == Stash && k.applied(it.object) {
				held[it.key()] = true
			}
		}
	}
	for i, it := range l.Items {
		l.Items[i].Unsure = it.Unsure || held[it.key()]
	}
}

// committed returns the files and staged versions that a commit has at the same path, or HEAD at any.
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
	if k.object("HEAD") != "" {
		for _, entry := range repo.Fields(k.query(literally("ls-tree", "-r", "-z", "HEAD"))) {
			known[strings.Fields(entry)[2]] = true
		}
	}
	onDisk := k.hash(paths, false)
	return slices.DeleteFunc(items, func(it Item) bool {
		return it.Kind == Staged && !known[it.object] || it.Kind == File && !known[onDisk[it.Name]]
	})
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
