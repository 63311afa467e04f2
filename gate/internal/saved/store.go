package saved

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
)

// The bounds of one folder of saves. Past them the oldest go.
const (
	MaxAge        = 30 * 24 * time.Hour
	MaxTotalBytes = 1 << 30
	MaxSaves      = 1000
)

// A save is a directory in folder, named for its ID, with these files and a pack
// for each part that has commits.
const (
	folder       = "saved"
	manifestFile = "save.json"
	contentFile  = "content"
	// restoredFile marks a save that has been restored, and stands for no later command.
	restoredFile = "restored"
	// scratchPrefix starts the name of a save that is being written or deleted.
	scratchPrefix = ".tmp-"
)

// A place is a state folder that holds saves.
type place struct {
	repo.Store
	// repo is nil for the user's own folder.
	repo *repo.Repo
}

// placeOf returns where the work of r is saved. A submodule may be removed, and its
// saves must stay in sight.
func placeOf(r *repo.Repo) place {
	r = r.Outermost()
	return place{r.State(), r}
}

// A Save is the work that one command was about to destroy.
type Save struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Command has its secrets masked.
	Command string `json:"command"`
	// Worktree is the [repo.Repo.WorktreeID] that the command acted on.
	Worktree string `json:"worktree"`
	Parts    []Part `json:"parts"`

	place place
}

// A Part is the work of one work tree.
type Part struct {
	// Root is the top of the work tree. In a repository's folder it is relative to
	// the git directory, so that it holds for a repository that is moved or copied.
	Root Name `json:"root"`
	// GitDir is set, relative to Root, if Files is a copy of a whole repository.
	GitDir Name `json:"git_dir,omitempty"`
	// Branch and Head are set for a linked worktree that was removed.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Sources holds the commits that the command took files from.
	Sources []string `json:"sources,omitempty"`
	Files   []Entry  `json:"files,omitempty"`
	Refs    []Ref    `json:"refs,omitempty"`
}

// An Entry is a file, link or directory, whose bytes are in the content file.
type Entry struct {
	Path Name `json:"path"`
	// Staged marks the index's version, as against the one on disk.
	Staged bool        `json:"staged,omitempty"`
	Mode   fs.FileMode `json:"mode"`
	Offset int64       `json:"offset"`
	Size   int64       `json:"size"`
	Digest string      `json:"digest"`
	// Replaces holds the blobs that git had for the path. A file with the content of
	// one is no newer work.
	Replaces []string `json:"replaces,omitempty"`
}

// A Ref is the tip of commits that are in the part's pack.
type Ref struct {
	// Name is a full name, HEAD, "reflog", or the message of a stash.
	Name    Name   `json:"name"`
	Stash   bool   `json:"stash,omitempty"`
	Object  string `json:"object"`
	Commits int    `json:"commits,omitempty"`
}

// A Name is any bytes. JSON holds only UTF-8, so other names are stored as Go
// string literals, as are those that would look like one.
type Name string

// MarshalText implements [encoding.TextMarshaler].
func (n Name) MarshalText() ([]byte, error) {
	if utf8.ValidString(string(n)) && !strings.HasPrefix(string(n), `"`) {
		return []byte(n), nil
	}
	return []byte(strconv.Quote(string(n))), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (n *Name) UnmarshalText(text []byte) error {
	name, err := string(text), error(nil)
	if strings.HasPrefix(name, `"`) {
		name, err = strconv.Unquote(name)
	}
	*n = Name(name)
	return err
}

// An ID is the time of the save in microseconds, in base 36, so IDs sort by age.
const idBase, idLength = 36, 10

func newID(t time.Time) string { return strconv.FormatInt(t.UnixMicro(), idBase) }

func timeOf(id string) (time.Time, bool) {
	n, err := strconv.ParseInt(id, idBase, 64)
	return time.UnixMicro(n), err == nil && len(id) == idLength
}

func (s *Save) path(name string) string { return s.place.Path(filepath.Join(folder, s.ID, name)) }

func packName(part int) string { return strconv.Itoa(part) + ".pack" }

// Root returns the top of a part's work tree.
func (s *Save) Root(p Part) string {
	if s.place.repo == nil {
		return string(p.Root)
	}
	return filepath.Join(s.place.repo.CommonDir, string(p.Root))
}

// Size returns the bytes that the save takes.
func (s *Save) Size() (bytes int64) {
	entries, _ := os.ReadDir(s.path("")) // what cannot be read cannot be counted
	for _, e := range entries {
		if info, err := e.Info(); err == nil {
			bytes += info.Size()
		}
	}
	return bytes
}

// Summary names what the save holds in a few words.
func (s *Save) Summary() string {
	var paths, others []string
	stashes := 0
	for _, p := range s.Parts {
		if p.GitDir != "" {
			others = append(others, "the repository "+s.Root(p))
			continue
		}
		for _, e := range p.Files {
			paths = append(paths, string(e.Path))
		}
		for _, r := range p.Refs {
			if r.Stash {
				stashes++
			} else {
				others = append(others, describeCommits(string(r.Name), r.Commits))
			}
		}
	}
	return describe(paths, others, stashes)
}

// ids returns the saves of a place, the oldest first, and the scratch directories.
func (p place) ids() (ids, scratch []string, err error) {
	if p.Dir == "" {
		return nil, nil, nil
	}
	entries, err := os.ReadDir(p.Path(folder))
	if disk.Absent(err) {
		return nil, nil, nil
	}
	for _, e := range entries {
		if _, ok := timeOf(e.Name()); ok {
			ids = append(ids, e.Name())
		} else if strings.HasPrefix(e.Name(), scratchPrefix) {
			scratch = append(scratch, e.Name())
		}
	}
	return ids, scratch, err
}

func (p place) read(id string) (*Save, error) {
	s := &Save{place: p}
	found, err := p.Read(filepath.Join(folder, id, manifestFile), s)
	if err == nil && !found {
		err = fmt.Errorf("the save %s is %w: it has no %s", id, repo.ErrDamaged, manifestFile)
	}
	s.ID = id
	return s, err
}

// remove takes a save out of sight first, so that none is ever seen in part.
func (p place) remove(id string) error {
	gone := p.Path(filepath.Join(folder, scratchPrefix+id))
	if err := os.Rename(p.Path(filepath.Join(folder, id)), gone); err != nil && !disk.Absent(err) {
		return err
	}
	return os.RemoveAll(gone)
}

// prune deletes the saves that are older than maxAge or past the other bounds, and
// what killed writers left.
func (p place) prune(maxAge time.Duration) (removed []string, err error) {
	const abandoned = 10 * time.Minute // no writer lives that long
	ids, scratch, err := p.ids()
	for _, name := range scratch {
		dir := p.Path(filepath.Join(folder, name))
		if info, failed := os.Stat(dir); failed == nil && time.Since(info.ModTime()) > abandoned {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	var total int64
	for i, id := range slices.Backward(ids) {
		total += (&Save{ID: id, place: p}).Size()
		if made, _ := timeOf(id); time.Since(made) < maxAge && total <= MaxTotalBytes && len(ids)-i <= MaxSaves {
			continue
		}
		if failed := p.remove(id); failed != nil {
			err = errors.Join(err, failed)
		} else {
			removed = append(removed, id)
		}
	}
	return removed, err
}

// A Shelf is the saves that are in sight from one directory: those of its
// repository, and those that the user's state folder holds for lack of one.
type Shelf struct{ places []place }

// Open returns the shelf of a directory.
func Open(f *repo.Finder, dir string) (Shelf, error) {
	own := place{Store: f.UserState()}
	r, err := f.Find(dir)
	if repo.NotFound(err) {
		return Shelf{[]place{own}}, nil
	}
	if err != nil {
		return Shelf{}, err
	}
	return Shelf{[]place{placeOf(r), own}}, nil
}

// List returns the saves that can be read, the oldest first, and an error for the
// others.
func (h Shelf) List() (saves []*Save, err error) {
	for _, p := range h.places {
		ids, _, failed := p.ids()
		err = errors.Join(err, failed)
		for _, id := range ids {
			if s, failed := p.read(id); failed != nil {
				err = errors.Join(err, failed)
			} else {
				saves = append(saves, s)
			}
		}
	}
	slices.SortFunc(saves, func(a, b *Save) int { return strings.Compare(a.ID, b.ID) })
	return saves, err
}

// ErrNone is the error of [Shelf.Latest] on an empty shelf.
var ErrNone = errors.New("nothing is saved here")

// Latest returns the latest save of this worktree, else of the repository, else of
// the user. Agents in other worktrees save all the while.
func (h Shelf) Latest() (*Save, error) {
	for _, p := range h.places {
		ids, _, err := p.ids()
		if err != nil {
			return nil, err
		}
		for _, id := range slices.Backward(ids) {
			s, err := p.read(id)
			if err != nil || p.repo == nil || s.Worktree == p.repo.WorktreeID() {
				return s, err
			}
		}
		if len(ids) > 0 {
			return p.read(ids[len(ids)-1])
		}
	}
	return nil, ErrNone
}

func (h Shelf) placeOf(id string) (place, error) {
	for _, p := range h.places {
		ids, _, err := p.ids()
		if err != nil || slices.Contains(ids, id) {
			return p, err
		}
	}
	return place{}, fmt.Errorf("there is no save %q here; see shgate saved list", id)
}

// Find returns the save with an ID.
func (h Shelf) Find(id string) (*Save, error) {
	p, err := h.placeOf(id)
	if err != nil {
		return nil, err
	}
	return p.read(id)
}

// Delete deletes a save, also a damaged one.
func (h Shelf) Delete(id string) error {
	p, err := h.placeOf(id)
	if err != nil {
		return err
	}
	return p.remove(id)
}

// Prune deletes the saves that are older than maxAge or past the other bounds. The
// user's own folder is held to maxAge only outside a repository.
func (h Shelf) Prune(maxAge time.Duration) (removed []string, err error) {
	for _, p := range h.places {
		ids, failed := p.prune(maxAge)
		removed, err, maxAge = append(removed, ids...), errors.Join(err, failed), MaxAge
	}
	return removed, err
}
