package transcript

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A File is something to read.
type File struct {
	Path string
	Size int64
	born time.Time
	err  error // why a folder's entry cannot be read
}

// Find returns the files at and below paths, each once. The oldest comes first,
// so that a session is read before its forks. Skip names a folder to leave out.
func Find(paths []string, skip string) ([]File, error) {
	f := finder{seen: make(map[string]bool)}
	skip, _ = identity(skip) // it may not exist yet
	for _, path := range paths {
		if path == Stdin {
			f.files = append(f.files, File{Path: path})
		} else if err := f.add(path, skip, true); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(f.files, func(a, b File) int { return a.born.Compare(b.born) })
	return f.files, nil
}

type finder struct {
	files []File
	seen  map[string]bool
}

// identity returns the one name of a file that links may lead to.
func identity(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (f *finder) add(path, skip string, named bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		if named { // such as <(command); one that is merely met could block
			f.files = append(f.files, File{Path: path})
		}
		return nil
	}
	id, err := identity(path)
	if err != nil || f.seen[id] || id == skip && !named {
		return err
	}
	if f.seen[id] = true; !info.IsDir() {
		f.files = append(f.files, File{Path: path, Size: info.Size(), born: born(path, info)})
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if child := filepath.Join(path, entry.Name()); !isSidecar(entry.Name()) {
			if err := f.add(child, skip, false); err != nil {
				f.files = append(f.files, File{Path: child, err: err})
			}
		}
	}
	return err
}

// isSidecar reports whether a name is one that stands among transcripts and is
// known to hold none.
func isSidecar(name string) bool {
	switch name {
	case ".git", ".DS_Store", ".project_root", "tool-results", "sessions-index.json", "workspace.yaml":
		return true
	}
	return strings.HasSuffix(name, ".meta.json") || strings.HasSuffix(name, ".db-wal") || strings.HasSuffix(name, ".db-shm")
}

// born returns the earliest time at which a file is known to have existed.
func born(path string, info fs.FileInfo) time.Time {
	if t, ok := created(path, info); ok && t.Before(info.ModTime()) {
		return t
	}
	return info.ModTime()
}

// Usual returns the transcripts in the hosts' usual folders, and the patterns
// that it looked for.
func Usual() (paths, patterns []string, err error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return nil, nil, err
	}
	for _, f := range formats {
		for _, h := range f.homes {
			root := cmp.Or(os.Getenv(h.variable), filepath.Join(user, h.folder))
			patterns = append(patterns, filepath.Join(root, h.glob))
			found, err := doublestar.Glob(os.DirFS(root), h.glob, doublestar.WithFailOnIOErrors())
			if err != nil {
				return nil, nil, &fs.PathError{Op: "searching", Path: root, Err: err}
			}
			for _, name := range found {
				paths = append(paths, filepath.Join(root, name))
			}
		}
	}
	return paths, patterns, nil
}

// ReadFile is [Reader.Read] for a file. One that cannot be opened is [Unread].
func (r *Reader) ReadFile(ctx context.Context, file File, stdin io.Reader) {
	if file.Path == Stdin {
		r.Read(ctx, "stdin", stdin)
		return
	}
	in, err := os.Open(file.Path)
	if err == nil {
		defer in.Close()
	}
	if err = cmp.Or(file.err, err); err != nil {
		r.Counts.Files++
		r.Counts.unread(Place{file.Path, 1}, "cannot be opened: "+cmp.Or(errors.Unwrap(err), err).Error())
		return
	}
	if isDatabase(in) {
		r.readDatabase(ctx, file.Path)
		return
	}
	r.Read(ctx, file.Path, in)
}
