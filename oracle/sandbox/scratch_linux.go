package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// jobStubs is the directory of [Job.Stubs].
const jobStubs = "/.stubs"

// A scratch is the sandbox's root directory, where jobs leave their files.
type scratch struct {
	root string
	// fixed holds the entries that it had at the start, with the targets of
	// those that are links. The others are mount points, which cannot change.
	fixed map[string]string
}

func newScratch(root string) (*scratch, error) {
	s := &scratch{root, map[string]string{}}
	entries, err := os.ReadDir(root + "/")
	for _, entry := range entries {
		s.fixed[entry.Name()], _ = os.Readlink(root + "/" + entry.Name()) // "" for a directory
	}
	return s, err
}

// prepare lays out the job's files, and returns its directory.
func (s *scratch) prepare(job *Job, stub string) (string, error) {
	top := s.root + "/"
	if err := os.Chmod(top, 0o755); err != nil {
		return "", err
	}
	if !job.Keep {
		if err := s.wipe(); err != nil {
			return "", fmt.Errorf("wiping the last job's files: %w", err)
		}
	}
	dir := path.Join("/", cmp.Or(job.Dir, Dir))
	locate := func(name string) string {
		if !path.IsAbs(name) {
			name = dir + "/" + name
		}
		return s.root + path.Clean(name)
	}
	var errs []error
	for _, name := range append([]string{dir, Home, "/tmp"}, job.Dirs...) {
		errs = append(errs, makeDir(locate(name)))
	}
	for _, f := range job.Files {
		name, mode := locate(f.Path), os.FileMode(0o644)
		if f.Exec {
			mode = 0o755
		}
		errs = append(errs, makeDir(path.Dir(name)), os.WriteFile(name, []byte(f.Text), mode))
	}
	if len(job.Stubs) > 0 {
		errs = append(errs, removeAll(locate(jobStubs)), makeDir(locate(jobStubs)))
	}
	for _, name := range job.Stubs {
		errs = append(errs, os.Symlink(stub, locate(jobStubs+"/"+name)))
	}
	return locate(dir), errors.Join(append(errs, os.Chmod(top, 0o555))...)
}

// watch returns a function that tells which of the paths have changed since.
func (s *scratch) watch(dir string, paths []string) (changed func() []string) {
	type state struct {
		inode    uint64
		mode     uint32
		modified unix.Timespec
	}
	full := func(name string) string {
		if path.IsAbs(name) {
			return s.root + name
		}
		return dir + "/" + name
	}
	look := func(name string) state {
		var info unix.Stat_t
		_ = unix.Lstat(full(name), &info) // a missing file has the zero state
		return state{info.Ino, info.Mode, info.Mtim}
	}
	before := make([]state, len(paths))
	for i, name := range paths {
		// The file system's clock is too coarse to show a write made at once.
		_ = os.Chtimes(full(name), time.Time{}, time.Now().Add(-time.Minute))
		before[i] = look(name)
	}
	return func() (names []string) {
		for i, name := range paths {
			if look(name) != before[i] {
				names = append(names, name)
			}
		}
		return names
	}
}

// list returns the first regular files below a directory in dir. It follows no
// link, and leaves out what the job made unreadable.
func list(dir, name string) (files []File) {
	const maxEntries = 32
	entries := 0
	_ = filepath.WalkDir(path.Join(dir, name), func(file string, entry fs.DirEntry, err error) error {
		entries++
		if entries > maxEntries {
			return fs.SkipAll
		}
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		fd, err := unix.Open(file, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return nil
		}
		defer unix.Close(fd)
		var text [MaxListed]byte
		n, _ := unix.Read(fd, text[:])
		relative, _ := filepath.Rel(dir, file) // both are absolute
		files = append(files, File{Path: relative, Text: string(text[:max(n, 0)])})
		return nil
	})
	return files
}

// wipe puts the root directory back as it was at the start.
func (s *scratch) wipe() error {
	entries, err := os.ReadDir(s.root + "/")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if _, fixed := s.fixed[entry.Name()]; !fixed {
			err = errors.Join(err, removeTree(s.root+"/"+entry.Name()))
		}
	}
	for name, target := range s.fixed {
		if target == "" {
			continue
		}
		name = s.root + "/" + name
		if now, _ := os.Readlink(name); now != target { // "" if it is no link any more
			err = errors.Join(err, removeAll(name), os.Symlink(target, name))
		}
	}
	return err
}

// removeTree is [removeAll], made quick for the directories that every job
// has and most leave empty.
func removeTree(name string) error {
	for _, usual := range []string{Dir, Home} {
		if path.Base(name) == path.Base(path.Dir(usual)) {
			_ = unix.Rmdir(name + "/" + path.Base(usual)) // if not, removeAll does
		}
	}
	if unix.Rmdir(name) == nil {
		return nil
	}
	return removeAll(name)
}

// makeDir is [os.MkdirAll], in fewer system calls when the directory is new.
func makeDir(name string) error {
	err := os.Mkdir(name, 0o755)
	if errors.Is(err, os.ErrNotExist) && makeDir(path.Dir(name)) == nil {
		err = os.Mkdir(name, 0o755)
	}
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return err
}
