package saved

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// stagedSuffix ends the name of a staged version that cannot go into an index.
const stagedSuffix = "~staged"

// An Outcome is what became of one piece of a save.
type Outcome struct {
	// What names the piece: a path, a branch or a stash.
	What string
	// Err says why it was left out. It wraps [ErrNewer] if other work is in its place.
	Err error
}

// ErrNewer is the reason why a file is not restored.
var ErrNewer = errors.New("newer work is in its place")

// Restore puts the work back where it was, or with a directory puts the files there.
// It replaces only a file that is as git had it at the time of the save, and moves
// no ref. Restoring again changes nothing.
func (s *Save) Restore(f *repo.Finder, to string) ([]Outcome, error) {
	content, err := os.Open(s.path(contentFile))
	if err != nil {
		return nil, fmt.Errorf("the save %s is %w: %w", s.ID, repo.ErrDamaged, err)
	}
	defer content.Close()
	_ = os.WriteFile(s.path(restoredFile), nil, 0o600) // without the mark, a later save may share this one
	var outcomes []Outcome
	// A work tree comes before those that lie in it.
	order := make([]int, len(s.Parts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(s.Root(s.Parts[a])), len(s.Root(s.Parts[b]))) })
	for _, i := range order {
		r := &restorer{Save: s, Part: s.Parts[i], env: f.Env, content: content, root: s.Root(s.Parts[i]), elsewhere: to != ""}
		r.dir = r.root
		if to != "" {
			r.dir = filepath.Join(to, s.below(r.root))
		}
		r.restore(packName(i))
		outcomes = append(outcomes, r.outcomes...)
	}
	return outcomes, nil
}

// below returns where a work tree lies within the deepest directory that holds all
// of the save's.
func (s *Save) below(root string) string {
	common := root
	for _, p := range s.Parts {
		for !inside(common, s.Root(p)) {
			common = filepath.Dir(common)
		}
	}
	return strings.TrimPrefix(root, common)
}

// A restorer puts back one part.
type restorer struct {
	*Save
	Part
	env     []string
	content *os.File
	// root is the part's own work tree, and dir is where its files go.
	root, dir string
	elsewhere bool

	outcomes []Outcome
}

func (r *restorer) report(what string, err error) {
	r.outcomes = append(r.outcomes, Outcome{what, err})
}

// checkout returns the repository whose top is the part's root, or nil. Restoring
// makes repositories, so it remembers nothing.
func (r *restorer) checkout() *repo.Repo {
	found, err := repo.NewFinder(r.env).Find(r.root)
	if err != nil || found.Missing != "" || found.Top() != r.root {
		return nil
	}
	return found
}

func (r *restorer) restore(pack string) {
	if r.GitDir != "" {
		r.restoreRepository()
		return
	}
	home := cmp.Or(r.checkout(), r.place.repo)
	if len(r.Refs) > 0 {
		r.restoreRefs(home, pack)
	}
	if r.Head != "" && len(r.Files) > 0 && !r.elsewhere && r.checkout() == nil && home != nil {
		r.addWorktree(home)
	}
	r.restoreFiles()
}

// restoreRepository puts back a whole copy, and never mixes it with another.
func (r *restorer) restoreRepository() {
	what := "the repository " + r.dir
	if _, err := os.Lstat(filepath.Join(r.dir, string(r.GitDir), "HEAD")); err == nil {
		r.report(what, ErrNewer)
		return
	}
	r.elsewhere = true // so that git is not asked
	r.restoreFiles()
	r.outcomes = slices.DeleteFunc(r.outcomes, func(o Outcome) bool { return o.Err == nil })
	r.report(what, nil)
}

// addWorktree makes a removed worktree again: on its branch if that is free and has
// not moved, else detached. If neither works, the files still get their directory.
func (r *restorer) addWorktree(home *repo.Repo) {
	attempts := [][]string{{"--force", "--detach", "--", r.root, r.Head}}
	if tip, err := home.Git("rev-parse", "--verify", "--quiet", "refs/heads/"+r.Branch); err == nil && tip == r.Head {
		attempts = slices.Insert(attempts, 0, []string{"--", r.root, r.Branch})
	}
	for _, args := range attempts {
		if _, err := home.Change(repo.Command{Args: append([]string{"worktree", "add", "--quiet"}, args...)}); err == nil {
			r.report("the worktree "+r.root, nil)
			return
		}
	}
}

func (r *restorer) read(e Entry) ([]byte, error) {
	if e.Size < 0 || e.Size > MaxBytes || !filepath.IsLocal(string(e.Path)) {
		return nil, fmt.Errorf("its entry in the save is %w", repo.ErrDamaged)
	}
	data := make([]byte, e.Size)
	if _, err := r.content.ReadAt(data, e.Offset); err != nil && e.Size > 0 || repo.Digest(data) != e.Digest {
		return nil, fmt.Errorf("its copy is %w", repo.ErrDamaged)
	}
	return data, nil
}

func (r *restorer) restoreFiles() {
	var checkout *repo.Repo
	if !r.elsewhere {
		checkout = r.checkout()
	}
	old := r.replaceable(checkout)
	for _, e := range r.Files {
		file := filepath.Join(r.dir, string(e.Path))
		data, err := r.read(e)
		switch {
		case err != nil:
		case e.Staged && checkout != nil:
			file, err = file+" (staged)", r.stage(checkout, e, data)
		case e.Staged:
			file += stagedSuffix
			err = r.put(file, e.Mode, data, false)
		default:
			err = r.put(file, e.Mode, data, old[string(e.Path)])
		}
		r.report(file, err)
	}
}

// replaceable returns the paths whose files are as git had them at the time of the
// save, or as the command was about to make them.
func (r *restorer) replaceable(checkout *repo.Repo) map[string]bool {
	old := map[string]bool{}
	if checkout == nil {
		return old
	}
	k := NewSurvey(checkout.Finder(), r.root).Begin().In(checkout)
	var paths []string
	for _, e := range r.Files {
		if !e.Staged {
			paths = append(paths, string(e.Path))
		}
	}
	now := k.hash(paths, true) // a file that git fails to read stays
	paths = slices.DeleteFunc(paths, func(path string) bool { return now[path] == "" })
	for _, source := range r.Sources {
		for path, blob := range k.blobsAt(source, paths) {
			old[path] = old[path] || blob == now[path]
		}
	}
	for _, e := range r.Files {
		path := string(e.Path)
		old[path] = old[path] || !e.Staged && slices.Contains(e.Replaces, now[path])
	}
	return old
}

// put makes a file, link or directory.
func (r *restorer) put(file string, mode fs.FileMode, data []byte, replace bool) error {
	if err := r.makeParents(file); err != nil {
		return err
	}
	info, err := os.Lstat(file)
	switch {
	case err != nil && !disk.Absent(err):
		return err
	case mode.IsDir():
		return os.MkdirAll(file, mode.Perm()|0o700)
	case err == nil && !replace:
		if info.Mode().Type() != mode.Type() || !bytes.Equal(contentOf(file), data) {
			return ErrNewer
		}
		return nil
	case mode&fs.ModeSymlink != 0:
		return renameio.Symlink(string(data), file)
	case err != nil:
		return createFile(file, data, mode.Perm())
	}
	return replaceFile(file, data, mode.Perm())
}

// createFile does not wait for the disk, since the save keeps its copy.
func createFile(file string, data []byte, perm fs.FileMode) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Chmod(perm), f.Close()); err != nil {
		_ = os.Remove(file) // else the next try would take it for newer work
	}
	return err
}

func replaceFile(file string, data []byte, perm fs.FileMode) error {
	f, err := renameio.NewPendingFile(file, renameio.WithTempDir(filepath.Dir(file)), renameio.WithStaticPermissions(perm))
	if err != nil {
		return err
	}
	defer f.Cleanup() //nolint:errcheck // it has nothing to do after a success
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.CloseAtomicallyReplace()
}

// contentOf returns a file's bytes or a link's target, or nil.
func contentOf(file string) []byte {
	if target, err := os.Readlink(file); err == nil {
		return []byte(target)
	}
	data, _ := disk.Read(file) // what cannot be read differs
	return data
}

// makeParents makes the directories above a file. It follows no link, which could
// lead out of the work tree.
func (r *restorer) makeParents(file string) error {
	dir := filepath.Dir(file)
	if len(dir) <= len(r.dir) {
		return os.MkdirAll(dir, 0o777)
	}
	if err := r.makeParents(dir); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if disk.Absent(err) {
		return os.Mkdir(dir, 0o777)
	}
	if err == nil && !info.IsDir() {
		return ErrNewer
	}
	return err
}

// stage puts a version into the index, unless something else is staged there.
func (r *restorer) stage(checkout *repo.Repo, e Entry, data []byte) error {
	path := string(e.Path)
	id, err := checkout.Change(repo.Command{Args: []string{"hash-object", "-w", "--stdin", "--no-filters"}, Stdin: string(data)})
	if err != nil {
		return err
	}
	id = strings.TrimSpace(id)
	out, err := checkout.Query(literally("ls-files", "-z", "--stage", "--", path))
	if err != nil {
		return err
	}
	allowed := append([]string{id}, e.Replaces...)
	k := NewSurvey(checkout.Finder(), r.root).Begin().In(checkout)
	for _, source := range r.Sources {
		allowed = append(allowed, k.blobsAt(source, []string{path})[path])
	}
	if f := strings.Fields(out); len(f) > 2 && (f[2] != "0" || !slices.Contains(allowed, f[1])) {
		return ErrNewer
	}
	mode := "100644"
	if e.Mode&fs.ModeSymlink != 0 {
		mode = "120000"
	} else if e.Mode&0o100 != 0 {
		mode = "100755"
	}
	_, err = checkout.Change(literally("update-index", "--add", "--cacheinfo", mode, id, path))
	return err
}

func (r *restorer) restoreRefs(home *repo.Repo, pack string) {
	err := repo.ErrNone
	if home != nil {
		err = r.unpack(home, pack)
	}
	for i, ref := range r.Refs {
		switch {
		case err != nil:
			r.report(string(ref.Name), err)
		case ref.Stash:
			r.report("the stash "+strconv.Quote(string(ref.Name)), restoreStash(home, ref))
		default:
			r.report(r.restoreRef(home, ref, i))
		}
	}
}

// unpack gives the repository the part's commits. These may rest on commits that a
// later command deleted, and that are then in that one's save.
func (r *restorer) unpack(home *repo.Repo, pack string) error {
	var tips strings.Builder
	for _, ref := range r.Refs {
		tips.WriteString(ref.Object + "\n")
	}
	later, _ := filepath.Glob(filepath.Join(globEscaper().Replace(r.place.Path(folder)), "[^.]*", "*.pack")) // the pattern is sound
	later = slices.DeleteFunc(later, func(file string) bool { return filepath.Base(filepath.Dir(file)) < r.ID })
	var err error
	for _, file := range append([]string{r.path(pack)}, later...) {
		data, failed := disk.Text(file)
		if failed == nil {
			_, failed = home.Change(repo.Command{Args: []string{"index-pack", "--stdin"}, Stdin: data})
		}
		_, broken := home.Query(repo.Command{Args: []string{"rev-list", "--objects", "--quiet", "--stdin", "--not", "--all"}, Stdin: tips.String()})
		if broken == nil {
			return nil
		}
		err = cmp.Or(err, failed, broken)
	}
	return err
}

func globEscaper() *strings.Replacer {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
}

func restoreStash(home *repo.Repo, ref Ref) error {
	k := NewSurvey(home.Finder(), home.Dir).Begin().In(home)
	for _, entry := range k.stashes() {
		if entry.object == ref.Object {
			return nil
		}
	}
	_, err := home.Change(repo.Command{Args: []string{"update-ref", "--create-reflog", "-m", cmp.Or(string(ref.Name), "restored"), stashRef, ref.Object}})
	return err
}

// restoreRef makes a ref under its old name if that is free, and else a branch that
// is named for the save. A remote's branch comes back as a local one.
func (r *restorer) restoreRef(home *repo.Repo, ref Ref, number int) (what string, err error) {
	name := string(ref.Name)
	if rest, ok := strings.CutPrefix(name, "refs/remotes/"); ok {
		_, branch, _ := strings.Cut(rest, "/")
		name = "refs/heads/" + branch
	}
	spare := "refs/heads/saved-" + r.ID
	if len(r.Refs) > 1 {
		spare += "-" + strconv.Itoa(number+1)
	}
	for _, name := range []string{name, spare} {
		if !strings.HasPrefix(name, "refs/") {
			continue
		}
		what = describeCommits(string(ref.Name), ref.Commits) + " as " + shortRef(name)
		if tip, _ := home.Git("rev-parse", "--verify", "--quiet", name); tip == ref.Object { // else the update below decides
			return what, nil
		}
		if _, err = home.Change(repo.Command{Args: []string{"update-ref", "-m", "shgate saved restore", name, ref.Object, ""}}); err == nil {
			return what, nil
		}
	}
	return what, err
}
