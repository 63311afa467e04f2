package saved

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Removal is a path that is deleted with all that is below it.
type Removal struct {
	// Path exists, and only its last part may be a symbolic link.
	Path string
	// Only, if set, limits the removal to the absolute paths that it accepts.
	Only func(path string) bool
}

func inside(dir, file string) bool {
	_, ok := files.Below(dir, file)
	return ok
}

// Remove adds the work that a program such as rm deletes. Files outside any
// repository are not its concern.
func (l *Loss) Remove(removals []Removal, unsure bool) {
	var order []*repo.Repo
	byTree := map[string][]Removal{}
	for _, m := range removals {
		info, err := os.Lstat(m.Path)
		if err != nil {
			continue
		}
		if l.removeStranded(m, info.IsDir()) {
			continue
		}
		around := l.find(filepath.Dir(m.Path))
		if around != nil && (around.WorkTree == "" || inside(around.CommonDir, m.Path) && around.CommonDir != m.Path) {
			continue
		}
		if info.IsDir() && m.Only == nil && l.removeRepositories(m.Path, around, unsure) {
			continue
		}
		if m.Only != nil && info.IsDir() {
			around = l.find(m.Path)
		}
		if around == nil || !inside(around.Top(), m.Path) {
			continue
		}
		if byTree[around.Top()] == nil {
			order = append(order, l.find(around.Top()))
		}
		byTree[around.Top()] = append(byTree[around.Top()], m)
	}
	for _, r := range slices.DeleteFunc(order, func(r *repo.Repo) bool { return r == nil }) {
		l.In(r).Maybe(unsure).remove(byTree[r.Top()])
	}
}

// Speculate adds what removals would delete if their operands, of which nothing is
// known, were in the work tree. As nothing suggests that, it takes only as much as
// is cheap, the small files first, and no failure counts.
func (l *Loss) Speculate(removals []Removal) {
	guess := l.survey.Begin()
	guess.speculative = true
	guess.Remove(removals, true)
	l.addCheap(guess.Items)
}

// addCheap adds as many items as is cheap, the small ones first.
func (l *Loss) addCheap(items []Item) {
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.size, b.size) })
	left := cheap
	for _, it := range items {
		left.files, left.bytes = left.files-1, left.bytes-it.size
		if left.files < 0 || left.bytes < 0 {
			return
		}
		l.Items = append(l.Items, it)
	}
}

// removeRepositories adds the repository that is at dir, and reports whether there
// is one. If not, it adds the known worktrees below dir, which no walk may reach.
func (l *Loss) removeRepositories(dir string, around *repo.Repo, unsure bool) bool {
	home := l.find(l.survey.start)
	if r := l.find(dir); r != nil && (r.WorkTree == dir || r.CommonDir == dir) {
		k := l.In(r)
		switch {
		case r.Linked():
		case around != nil && around.CommonDir != r.CommonDir:
			k = l.In(around)
		case home != nil && home.CommonDir != r.CommonDir:
			// Agents make scratch repositories all the time, and delete them again.
			k = l.In(home).Maybe(true)
		default:
			k.store, k.unsure = place{Store: l.survey.finder.UserState()}, true
		}
		k.Maybe(unsure).repository(dir)
		return true
	}
	for _, r := range []*repo.Repo{home, around} {
		for _, top := range Worktrees(r) {
			if inside(dir, top) && l.isCheckout(top) {
				l.In(r).Maybe(unsure).repository(top)
			}
		}
	}
	return false
}

// remove adds what is lost with some paths of k's own work tree.
func (k Look) remove(removals []Removal) {
	top := k.repo.Top()
	byPath := map[string][]Removal{}
	s := scope{literal: true}
	for _, m := range removals {
		name, _ := filepath.Rel(top, m.Path) // both are absolute
		byPath[name] = append(byPath[name], m)
		s.paths = append(s.paths, name)
	}
	changes, marked, submodules := k.list(s)
	reached := func(name string) bool {
		for dir := name; ; dir = path.Dir(dir) {
			if slices.ContainsFunc(byPath[dir], func(m Removal) bool { return m.Only == nil || m.Only(filepath.Join(top, name)) }) {
				return true
			}
			if dir == "." {
				return false
			}
		}
	}
	ignored := map[string]bool{}
	for _, c := range changes {
		switch {
		case !reached(c.path):
			ignored[c.path] = c.ignored
		case c.untracked:
			k.untracked(c.path)
		case c.ignored && k.speculative:
		case c.ignored:
			k.ignored(c.path, false)
		case c.mode != absentMode || c.edited: // an intent to add has no mode
			k.Maybe(!c.edited).file(c.path, c.blobs) // the index keeps what is staged, until the next git add
		}
	}
	for _, m := range removals { // git names only the top of an ignored directory
		name, _ := filepath.Rel(top, m.Path)
		for dir := path.Dir(name); dir != "." && m.Only == nil; dir = path.Dir(dir) {
			if ignored[dir] {
				k.ignored(name, false)
			}
		}
	}
	for _, e := range k.differing(slices.DeleteFunc(slices.Clone(marked), func(e entry) bool { return !reached(e.path) })) {
		k.file(e.path, []string{e.blob})
	}
	for _, e := range submodules {
		dir := filepath.Join(top, e.path)
		if k.isCheckout(dir) {
			if reached(e.path) {
				k.repository(dir)
			}
			continue
		}
		// Git does not look into a submodule that is not checked out.
		w := k.walk(e.path, bound{MaxFiles, MaxBytes}, func(name string) bool { return rebuildable(name, false) })
		w.files = slices.DeleteFunc(w.files, func(it Item) bool { return !reached(it.Name) })
		w.repositories = slices.DeleteFunc(w.repositories, func(string) bool { return !reached(e.path) })
		k.addWalk(w)
		if !w.whole {
			k.fail(ErrTooLarge)
		}
	}
}

// A listing is what git says of the files in a scope.
type listing struct {
	changes            []change // sorted by path
	marked, submodules []entry
}

// list returns at least the changes and unwatched entries that bear on some paths.
func (k Look) list(s scope) (changes []change, marked, submodules []entry) {
	// A script may remove files one by one. Then one look at everything serves all.
	const mostStatuses = 20
	all, top := scope{paths: []string{"."}, literal: true}, k.repo.Top()
	k.survey.statuses++
	if k.survey.statuses <= mostStatuses && len(s.paths) <= pathsPerQuery {
		changes = k.status(s, true)
		if disk.Exists(filepath.Join(top, ".gitmodules")) {
			s = all // a path inside a submodule does not match its entry
		}
		marked, submodules = k.unwatched(s)
		return changes, marked, submodules
	}
	whole := k.survey.listings[top]
	if whole == nil {
		whole = &listing{changes: k.status(all, true)}
		whole.marked, whole.submodules = k.unwatched(all)
		slices.SortStableFunc(whole.changes, func(a, b change) int { return cmp.Compare(a.path, b.path) })
		if k.Err == nil {
			k.survey.listings[top] = whole
		}
	}
	if len(s.paths) > pathsPerQuery || slices.Contains(s.paths, ".") {
		return whole.changes, whole.marked, whole.submodules
	}
	from := func(name string) int {
		i, _ := slices.BinarySearchFunc(whole.changes, name, func(c change, name string) int { return cmp.Compare(c.path, name) })
		return i
	}
	for _, name := range s.paths {
		changes = append(changes, whole.changes[from(name+"/"):from(name+"0")]...) // "0" follows the slash
		for ; name != "."; name = path.Dir(name) {
			changes = append(changes, whole.changes[from(name):from(name+"\x00")]...)
		}
	}
	return changes, whole.marked, whole.submodules
}

// repository adds the work in a directory that is a checkout or a git directory.
func (k Look) repository(dir string) {
	if k.speculative {
		return
	}
	r := k.find(dir)
	if r != nil && r.WorkTree != "" {
		r = k.find(r.WorkTree)
	}
	if r == nil {
		return
	}
	k = k.within(r)
	first := len(k.Items)
	if r.WorkTree == dir {
		k.remove([]Removal{{Path: dir}})
	}
	switch {
	case r.Linked():
		k.worktree()
	case inside(dir, r.CommonDir):
		k.copyRepository(dir, slices.ContainsFunc(k.Items[first:], func(it Item) bool { return !it.Unsure || it.replaces != nil }))
	}
}

// copyRepository adds all of a repository that has changes, or commits that no
// remote has. Its history is deleted too, so nothing less would give them meaning.
func (k Look) copyRepository(dir string, changed bool) {
	r := k.repo
	unpushed := k.query(repo.Command{Args: []string{"rev-list", "--max-count=1", "--all", "--not", "--tags", "--remotes"}}) != "" ||
		k.query(repo.Command{Args: []string{"rev-list", "--max-count=1", "--branches", "--not", "--remotes"}}) != ""
	if !changed && !unpushed {
		return
	}
	gitDir, _ := filepath.Rel(r.Top(), r.CommonDir) // both are absolute
	w := k.walk(gitDir, bound{MaxFiles / 2, MaxBytes / 2}, nil)
	if !w.whole {
		if unpushed {
			k.fail(ErrTooLarge)
		}
		return
	}
	k.survey.trees[r.Top()] = &tree{gitDir: gitDir}
	k.addWalk(w)
	if r.WorkTree == dir {
		for _, path := range repo.Fields(k.query(literally("ls-files", "-z"))) {
			k.file(path, nil)
		}
	}
}
