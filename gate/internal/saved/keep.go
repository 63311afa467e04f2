package saved

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

// Keep saves what is pending, one save for each repository, and returns the saves
// once they are on the disk. With an error they do not hold everything. Work that
// the latest save already has, as when the shim follows the hook, is not written.
// The command is stored as it is given.
func (s *Survey) Keep(command string) (saves []*Save, err error) {
	const longestCommand = 1000
	command = quote.Clip(command, longestCommand)
	for _, items := range groupBy(s.Pending(), func(it Item) string { return it.store.Dir }) {
		save, failed := s.keep(items[0].store, items, command)
		if save != nil {
			saves = append(saves, save)
		}
		err = cmp.Or(err, failed)
	}
	return saves, err
}

// groupBy keeps the order of the items.
func groupBy(items []Item, key func(Item) string) (groups [][]Item) {
	index := map[string]int{}
	for _, it := range items {
		i, ok := index[key(it)]
		if !ok {
			i, groups = len(groups), append(groups, nil)
			index[key(it)] = i
		}
		groups[i] = append(groups[i], it)
	}
	return groups
}

// Hint returns the command that restores a save, for someone who stands in dir.
func (s *Save) Hint(f *repo.Finder, dir string) string {
	hint := "shgate saved restore " + s.ID
	home := s.place.repo
	if r, err := f.Find(dir); home == nil || err == nil && r.Outermost().CommonDir == home.CommonDir {
		return hint
	}
	return "cd " + quote.Word(cmp.Or(home.MainTree(), home.CommonDir)) + " && " + hint
}

func (s *Survey) keep(p place, items []Item, command string) (*Save, error) {
	if earlier := s.covering(p, items); earlier != nil {
		return earlier, nil
	}
	if p.ReadOnly || p.Dir == "" {
		return nil, errors.New("there is no state folder to write to")
	}
	if err := os.MkdirAll(p.Path(folder), 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(p.Path(folder), scratchPrefix)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir) // finds nothing once the save has its name
	save := &Save{Command: command, place: p}
	if p.repo != nil {
		save.Worktree = p.repo.WorktreeID()
	}
	w := &writer{survey: s, save: save, dir: dir, room: bound{MaxFiles, MaxBytes}}
	if err := w.write(items); err != nil || len(save.Parts) == 0 {
		return nil, cmp.Or(err, w.missed)
	}
	if err := w.publish(); err != nil {
		return nil, err
	}
	_, _ = p.prune(MaxAge) // the work is safe, and shgate saved prune reports what fails
	return save, w.missed
}

// covering returns the worktree's latest save, if that is recent and holds all the
// items as they are now.
func (s *Survey) covering(p place, items []Item) *Save {
	const recent = time.Hour
	latest, err := Shelf{[]place{p}}.Latest()
	if err != nil || time.Since(latest.Time) > recent {
		return nil
	}
	if _, err := os.Stat(latest.path(restoredFile)); err == nil {
		return nil
	}
	digests, sources := map[itemKey]string{}, map[string]bool{"": true}
	var size int64
	for _, part := range latest.Parts {
		root := latest.Root(part)
		for _, e := range part.Files {
			key := itemKey{kind: File, root: root, name: string(e.Path)}
			if e.Staged {
				key.kind = Staged
			}
			digests[key], size = fmt.Sprint(e.Mode, e.Size, e.Digest), size+e.Size
		}
		for _, r := range part.Refs {
			digests[itemKey{Commits, root, string(r.Name), r.Object}] = r.Object
		}
		for _, id := range part.Sources {
			sources[id] = true
		}
	}
	if info, err := os.Stat(latest.path(contentFile)); err != nil || info.Size() != size {
		return nil
	}
	dry := &writer{survey: s, out: io.Discard, room: bound{MaxFiles, MaxBytes}}
	for _, it := range items {
		if it.Kind == Commits || it.Kind == Stash {
			if digests[itemKey{Commits, it.Root, it.Name, it.object}] == "" {
				return nil
			}
			continue
		}
		want := digests[itemKey{kind: it.Kind, root: it.Root, name: it.Name}]
		if want == "" || !sources[it.source] {
			return nil
		}
		if e, err := dry.entry(it); err != nil || e == nil || fmt.Sprint(e.Mode, e.Size, e.Digest) != want {
			return nil
		}
	}
	return latest
}

// A writer makes one save in a scratch directory.
type writer struct {
	survey *Survey
	save   *Save
	dir    string

	out    io.Writer
	offset int64
	room   bound
	buffer []byte
	// missed says why some work is left out of a save that is otherwise sound.
	missed error
}

// create writes a file through to the disk.
func (w *writer) create(name string, write func(io.Writer) error) error {
	f, err := os.OpenFile(filepath.Join(w.dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(f, 64<<10)
	return cmp.Or(write(out), out.Flush(), f.Sync(), f.Close())
}

func (w *writer) createWith(name, text string) error {
	return w.create(name, func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	})
}

func (w *writer) write(items []Item) error {
	return w.create(contentFile, func(out io.Writer) error {
		w.out = out
		for _, group := range groupBy(items, func(it Item) string { return it.Root }) {
			if err := w.part(group); err != nil {
				return err
			}
		}
		return nil
	})
}

func (w *writer) part(items []Item) error {
	root := items[0].Root
	part := Part{Root: Name(root)}
	if home := w.save.place.repo; home != nil {
		relative, _ := filepath.Rel(home.CommonDir, root) // both are absolute
		part.Root = Name(relative)
	}
	if t := w.survey.trees[root]; t != nil {
		part.GitDir, part.Branch, part.Head = Name(t.gitDir), t.branch, t.head
	}
	// If not all fits, the small files are the likelier to have been typed.
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.size, b.size) })
	for _, it := range items {
		if it.Kind == Commits || it.Kind == Stash {
			part.Refs = append(part.Refs, Ref{Name: Name(it.Name), Stash: it.Kind == Stash, Object: it.object, Commits: it.count})
			continue
		}
		e, err := w.entry(it)
		if err != nil {
			return err
		}
		if e != nil {
			part.Files = append(part.Files, *e)
		}
		if it.source != "" && !slices.Contains(part.Sources, it.source) {
			part.Sources = append(part.Sources, it.source)
		}
	}
	slices.SortStableFunc(part.Files, func(a, b Entry) int { return cmp.Compare(a.Path, b.Path) })
	if len(part.Refs) > 0 {
		pack, err := w.pack(items[0].repo, part.Refs)
		if err != nil {
			part.Refs, w.missed = nil, cmp.Or(w.missed, err)
		} else if err := w.createWith(packName(len(w.save.Parts)), pack); err != nil {
			return err
		}
	}
	if len(part.Files) > 0 || len(part.Refs) > 0 {
		w.save.Parts = append(w.save.Parts, part)
	}
	return nil
}

// entry copies an item's content. It returns nil for one that is gone, or missed.
func (w *writer) entry(it Item) (*Entry, error) {
	if deadline := w.survey.finder.Deadline; !deadline.IsZero() && time.Now().After(deadline) {
		return nil, ErrTooSlow
	}
	open := openFile
	if it.Kind == Staged {
		open = w.openBlob
	}
	content, mode, size, err := open(it)
	if err != nil {
		if !disk.Absent(err) {
			w.missed = cmp.Or(w.missed, err)
		}
		return nil, nil
	}
	defer content.Close()
	if size > w.room.bytes || w.room.files == 0 {
		w.missed = cmp.Or(w.missed, ErrTooLarge)
		return nil, nil
	}
	if w.buffer == nil {
		w.buffer = make([]byte, 64<<10)
	}
	digest := fnv.New64a()
	n, err := io.CopyBuffer(io.MultiWriter(w.out, digest), io.LimitReader(content, size), w.buffer)
	e := &Entry{
		Path: Name(it.Name), Staged: it.Kind == Staged, Mode: mode, Replaces: it.replaces,
		Offset: w.offset, Size: n, Digest: strconv.FormatUint(digest.Sum64(), 16),
	}
	w.offset, w.room = w.offset+n, bound{w.room.files - 1, w.room.bytes - n}
	return e, err
}

func text(s string, mode fs.FileMode, err error) (io.ReadCloser, fs.FileMode, int64, error) {
	return io.NopCloser(strings.NewReader(s)), mode, int64(len(s)), err
}

func openFile(it Item) (content io.ReadCloser, mode fs.FileMode, size int64, err error) {
	info, err := os.Lstat(it.Path())
	if err != nil {
		return nil, 0, 0, err
	}
	mode = info.Mode() & (fs.ModeType | fs.ModePerm)
	switch {
	case mode&fs.ModeSymlink != 0:
		target, err := os.Readlink(it.Path())
		return text(target, mode, err)
	case !mode.IsRegular():
		return text("", mode, nil)
	}
	f, err := os.OpenFile(it.Path(), os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	return f, mode, info.Size(), err
}

func (w *writer) openBlob(it Item) (content io.ReadCloser, mode fs.FileMode, size int64, err error) {
	out, err := it.repo.Git("cat-file", "-s", it.object)
	if err != nil {
		return nil, 0, 0, err
	}
	if size, _ = strconv.ParseInt(out, 10, 64); size > w.room.bytes {
		return nil, 0, 0, ErrTooLarge
	}
	out, err = it.repo.Query(repo.Command{Args: []string{"cat-file", "blob", it.object}})
	return text(out, fileMode(it.mode), err)
}

func fileMode(gitMode string) fs.FileMode {
	switch gitMode {
	case "120000":
		return fs.ModeSymlink | 0o777
	case "100755":
		return 0o755
	}
	return 0o644
}

// pack returns the commits that the refs lead to and no other ref keeps, with the
// trees and blobs that are theirs alone.
func (w *writer) pack(r *repo.Repo, refs []Ref) (string, error) {
	h := w.survey.histories[r.CommonDir]
	var input strings.Builder
	for _, ref := range refs {
		input.WriteString(ref.Object + "\n")
	}
	for _, parents := range h.lost {
		for _, id := range parents {
			if _, lost := h.lost[id]; !lost {
				input.WriteString("^" + id + "\n")
			}
		}
	}
	c := repo.Command{Args: []string{"rev-list", "--objects", "--disk-usage", "--stdin"}, Stdin: input.String(), Env: h.env()}
	out, err := r.Query(c)
	if err != nil {
		return "", err
	}
	if size, _ := strconv.ParseInt(strings.TrimSpace(out), 10, 64); size > w.room.bytes {
		return "", ErrTooLarge
	}
	c.Args = []string{"pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset"}
	pack, err := r.Query(c)
	w.room.bytes -= int64(len(pack))
	return pack, err
}

// publish gives the finished save its name, in one step.
func (w *writer) publish() error {
	s := w.save
	s.Time = time.Now().UTC()
	s.ID = newID(s.Time)
	manifest, err := repo.Encode(s)
	if err != nil {
		return err
	}
	if err := cmp.Or(w.createWith(manifestFile, string(manifest)), syncDir(w.dir)); err != nil {
		return err
	}
	if err := os.Rename(w.dir, s.path("")); err != nil {
		return err
	}
	return syncDir(s.place.Path(folder))
}

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return cmp.Or(f.Sync(), f.Close())
}
