package claim

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A callSite is a call and the repository where it runs.
type callSite struct {
	*repo.Repo
	call call.Call
}

// path returns an operand as a path from the top of the work tree.
func (p callSite) path(operand string) string {
	if !filepath.IsAbs(operand) {
		operand = filepath.Join(p.Dir, p.Missing, operand)
	}
	path, _ := filepath.Rel(p.Top(), operand) // both are absolute
	return path
}

// An UnknownError names an earlier git command after which the changed paths
// cannot be worked out.
type UnknownError string

func (e UnknownError) Error() string { return "the paths after git " + string(e) + " are not known" }

// follow applies an earlier step, if it acts on the same index.
func (ix *index) follow(s Step) error {
	target, _ := action.Target(s.Action)
	r, err := ix.repo.Finder().For(target)
	if err != nil || r.IndexFile() != ix.repo.IndexFile() {
		return nil // another repository, or one that cannot be told, is not this one
	}
	switch a := s.Action.(type) {
	case action.Stage:
		return ix.stage(callSite{r, s.Call}, a)
	case action.Commit:
		// It was judged on its own, so its paths can stay among the later one's.
		ix.committed = ix.committed || !a.Amend
	case action.Merge:
		if a.NoCommit {
			return UnknownError("merge")
		}
	case action.Switch:
		if a.Orphan {
			return UnknownError(a.Command + " --orphan")
		}
		if a.Command == "symbolic-ref" { // the index stays, and is compared with another commit
			return ix.repoint(r, a.To)
		}
		ix.switched = true
	case action.MoveRef:
		if a.Command == "reset" {
			return ix.reset(r, a.To)
		}
	}
	return nil
}

func (ix *index) repoint(r *repo.Repo, branch call.Word) (err error) {
	if !branch.Known() {
		return UnknownError("symbolic-ref")
	}
	ix.head, err = ix.resolve(r, "refs/heads/"+string(branch))
	if repo.Exited(err, 1) {
		ix.head, err = ix.emptyTree, nil
	}
	return err
}

func (ix *index) reset(r *repo.Repo, to call.Word) error {
	if !to.Known() || ix.committed || ix.switched {
		return UnknownError("reset")
	}
	head, err := ix.resolve(r, string(to))
	if repo.Exited(err, 1) {
		return nil // it names a path, and HEAD stays
	}
	ix.head = head
	return err
}

func (ix *index) stage(at callSite, s action.Stage) error {
	specs, known := pathspecs(s.Paths)
	switch {
	case s.Op == action.StageDiscard && known:
		return ix.discard(at, specs, nil)
	case s.Op == action.StageDiscard:
		return nil // no file is sure to lose its edit
	case s.Op == action.StageAdd && len(s.Paths) == 0 && !s.All && !s.Update && !s.Interactive:
		return nil
	case s.Op == action.StageAdd:
		return ix.add(at, specs, s)
	case !known || s.Op == action.StageOther || !s.Source.Known():
		return UnknownError(s.Command)
	case s.Op == action.StageRestore:
		return ix.restore(at, specs, s)
	case len(specs) == 0:
		return nil
	case s.Op == action.StageMove:
		return ix.move(at, specs[:len(specs)-1], specs[len(specs)-1])
	}
	paths, err := ix.tracked(at.Repo, specs)
	var entries []string
	for _, path := range paths {
		entries = append(entries, ix.removal(path))
		if s.Worktree {
			ix.files[path], ix.removed = ix.removal(path), append(ix.removed, path)
		}
	}
	return cmp.Or(err, ix.set(entries))
}

func (ix *index) add(at callSite, specs []string, s action.Stage) error {
	var paths []string
	if !s.Update {
		var err error
		paths, err = ix.untracked(at.Repo, specs, s.Force)
		if err != nil {
			return err
		}
	}
	if s.IntentToAdd {
		if err := ix.intend(paths); err != nil {
			return err
		}
		paths = nil
	}
	changes, err := ix.list(at.Repo, specs, "diff-files", "--name-status", "--no-renames", "--ignore-submodules=dirty")
	if err != nil {
		return err
	}
	edited, err := ix.editedAmong(at.Repo, specs)
	if err != nil {
		return err
	}
	for _, path := range edited {
		changes = append(changes, "M", path)
	}
	missing := map[string]bool{}
	for change := range slices.Chunk(changes, 2) {
		path := change[1]
		missing[path] = ix.deleted(path) || change[0] == "D" && ix.files[path] == ""
		if missing[path] && !s.IgnoreRemoval || !missing[path] && !s.IntentToAdd {
			paths = append(paths, path)
		}
	}
	return ix.take(append(paths, ix.writtenFirst(at, specs)...), missing)
}

// untracked lists the files outside the index that pathspecs match.
func (ix *index) untracked(r *repo.Repo, specs []string, ignoredToo bool) ([]string, error) {
	args := []string{"ls-files", "--full-name", "--others"}
	if !ignoredToo {
		args = append(args, "--exclude-standard")
	}
	paths, err := ix.list(r, specs, args...)
	if err != nil || len(ix.files) == 0 {
		return paths, err
	}
	// Git can match a file that is not on disk yet only while it is in the index.
	before, err := ix.tracked(r, nil)
	var coming, entries, removals []string
	for path, entry := range ix.files {
		if _, found := slices.BinarySearch(before, path); !found && !ix.deleted(path) {
			coming, entries, removals = append(coming, path), append(entries, entry), append(removals, ix.removal(path))
		}
	}
	err = cmp.Or(err, ix.set(entries))
	if err != nil || len(coming) == 0 {
		return paths, err
	}
	matched, err := ix.tracked(r, specs)
	coming = slices.DeleteFunc(coming, func(path string) bool {
		_, found := slices.BinarySearch(matched, path)
		return !found
	})
	if err == nil && !ignoredToo {
		coming, err = ix.withoutIgnored(coming)
	}
	return append(paths, coming...), cmp.Or(err, ix.set(removals))
}

// writtenFirst returns the named files that the command itself writes before
// this call, as in: echo x > f && git add f.
func (ix *index) writtenFirst(at callSite, specs []string) (paths []string) {
	for _, spec := range specs {
		path := at.path(spec)
		if at.call.File == nil || !filepath.IsLocal(path) || ix.edited[path] {
			continue
		}
		file := filepath.Join(at.Top(), path)
		text := at.call.File(call.Word(file))
		if text.Bare() == "" {
			continue
		}
		if now, err := os.ReadFile(file); err != nil || string(now) != string(text) {
			ix.files[path], paths = ix.newContent(path), append(paths, path)
		}
	}
	return paths
}

func (ix *index) restore(at callSite, specs []string, s action.Stage) error {
	source, err := ix.resolve(at.Repo, cmp.Or(string(s.Source), "HEAD"))
	if repo.Exited(err, 1) && s.Command == "reset" { // its first operand is no revision, and so a path
		source, specs, err = ix.head, append(specs, string(s.Source)), nil
	}
	if err != nil {
		return err
	}
	ix.mergeDropped = ix.mergeDropped || len(specs) == 0
	changes, err := ix.differences(at.Repo, specs, source)
	if err != nil {
		return err
	}
	var entries []string
	untouched := map[string]bool{}
	for _, c := range changes {
		if c.added && s.Command == "checkout" && len(specs) > 0 { // it only adds and overwrites
			untouched[c.path] = true
			continue
		}
		entries = append(entries, c.undo)
		if c.added && s.Worktree {
			ix.files[c.path] = ix.removal(c.path)
		}
	}
	if err := ix.set(entries); err != nil || !s.Worktree {
		return err
	}
	return ix.discard(at, specs, untouched)
}

// discard makes files as they are in the index.
func (ix *index) discard(at callSite, specs []string, untouched map[string]bool) error {
	entries, err := ix.tracked(at.Repo, specs, "--stage")
	for _, entry := range entries {
		if info, path, _ := strings.Cut(entry, "\t"); !untouched[path] && strings.HasSuffix(info, " 0") { // else it is in conflict
			ix.files[path] = entry
		}
	}
	return err
}

func (ix *index) move(at callSite, sources []string, destination string) error {
	tracked, err := ix.tracked(at.Repo, nil)
	if err != nil {
		return err
	}
	var entries, intended []string
	for _, source := range sources {
		from, to := at.path(source), at.path(destination)
		if ix.isDir(to) || len(sources) > 1 || strings.HasSuffix(destination, "/") {
			to = filepath.Join(to, filepath.Base(from))
		}
		for _, path := range tracked {
			if rest, ok := strings.CutPrefix(path, from); ok && (rest == "" || rest[0] == '/') {
				ix.files[path], ix.files[to+rest] = ix.removal(path), ix.newContent(to+rest)
				entries = append(entries, ix.removal(path), ix.newContent(to+rest))
				if ix.intended[path] {
					intended = append(intended, to+rest)
				}
			}
		}
	}
	return cmp.Or(ix.set(entries), ix.intend(intended))
}

// isDir reports whether a path is a directory by now. Git rm also removes the
// directories that it empties.
func (ix *index) isDir(dir string) bool {
	inside := func(path string) bool { return strings.HasPrefix(path, dir+"/") }
	for path := range ix.files {
		if inside(path) && !ix.deleted(path) {
			return true
		}
	}
	disk := os.DirFS(ix.repo.Top())
	if info, err := fs.Stat(disk, dir); err != nil || !info.IsDir() {
		return false
	}
	// The walk ends with an error at the first file that stays.
	return !slices.ContainsFunc(ix.removed, inside) || fs.WalkDir(disk, dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && !ix.deleted(path) {
			err = fs.ErrExist
		}
		return err
	}) != nil
}

// commit makes the index that git would write the commit from.
func (ix *index) commit(at callSite, c action.Commit) error {
	specs, known := pathspecs(c.Paths)
	switch {
	case c.All || c.Include || c.Interactive || !known:
		return ix.add(at, specs, action.Stage{Update: true})
	case !c.Only:
		return nil
	}
	var paths []string
	if len(specs) > 0 {
		tagged, err := ix.tracked(at.Repo, specs, "-t", "--with-tree="+ix.head)
		if err != nil {
			return err
		}
		for _, entry := range tagged {
			if entry[0] != 'S' { // outside a sparse checkout
				paths = append(paths, entry[2:])
			}
		}
	}
	return cmp.Or(ix.backToHead(), ix.take(append(paths, ix.writtenFirst(at, specs)...), nil))
}

// backToHead unstages everything. Like git, it takes an intent to add for the
// same as an empty file in HEAD, and leaves it.
func (ix *index) backToHead() error {
	changes, err := ix.differences(ix.repo, nil, ix.head)
	emptyFile := ""
	if err == nil && len(ix.intended) > 0 {
		emptyFile, err = ix.repo.Git("hash-object", "--stdin")
	}
	var entries []string
	for _, c := range changes {
		if !ix.intended[c.path] || !strings.HasSuffix(c.undo, " "+emptyFile+"\t"+c.path) {
			entries = append(entries, c.undo)
		}
	}
	return cmp.Or(err, ix.set(entries))
}

// A difference is a path where the index is not as in some commit.
type difference struct {
	path  string
	undo  string // the entry that makes it so
	added bool
}

func (ix *index) differences(r *repo.Repo, specs []string, commit string) (all []difference, err error) {
	raw, err := ix.list(r, specs, "diff-index", "--cached", "--raw", "--no-renames", "--ignore-submodules=none", commit)
	if err != nil {
		return nil, err
	}
	for change := range slices.Chunk(raw, 2) {
		f, path := strings.Fields(change[0][1:]), change[1] // both modes, both ids, the status
		all = append(all, difference{path, f[0] + " " + f[2] + "\t" + path, f[4] == "A"})
	}
	return all, nil
}
