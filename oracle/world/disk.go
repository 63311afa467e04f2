package world

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// A disk reads and writes what is below [Root] from outside the sandbox, which
// costs no process. No job runs meanwhile.
type disk struct {
	dir  *os.File
	root *os.Root
	// seen holds what each path was when it was last read.
	seen map[string]sighting
}

// A sighting is a file, or a directory with its entries. It is good for as long
// as the inode and its change time stay.
type sighting struct {
	File
	entries []string
	inode   uint64
	changed int64
}

func openDisk(dir *os.File) (d *disk, err error) {
	d = &disk{dir: dir, seen: map[string]sighting{}}
	d.root, err = os.OpenRoot(d.path("."))
	if err != nil {
		return nil, errors.Join(err, dir.Close())
	}
	return d, nil
}

func (d *disk) path(name string) string { return fmt.Sprintf("/proc/self/fd/%d/%s", d.dir.Fd(), name) }

func (d *disk) close() error { return errors.Join(d.root.Close(), d.dir.Close()) }

// read returns all files. It follows no link.
func (d *disk) read() (Files, error) {
	now, fd := fileClock(), int(d.dir.Fd())
	files := make(Files, len(d.seen))
	for todo := []string{"."}; len(todo) > 0; {
		name := todo[len(todo)-1]
		var stat unix.Stat_t
		err := unix.Fstatat(fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW)
		s := d.seen[name]
		if err == nil && (s.inode != stat.Ino || s.changed != stat.Ctim.Nano()) {
			s, err = d.load(name)
			if stat.Ctim.Nano() < now { // else a write within the same tick would not show
				s.inode, s.changed = stat.Ino, stat.Ctim.Nano()
			}
			d.seen[name] = s
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		todo = append(todo[:len(todo)-1], s.entries...)
		if name != "." && s.Mode.Type()&^(fs.ModeDir|fs.ModeSymlink) == 0 {
			files[name] = s.File
		}
	}
	if len(d.seen) > 2*len(files) {
		maps.DeleteFunc(d.seen, func(name string, _ sighting) bool { _, exists := files[name]; return !exists })
	}
	return files, nil
}

func (d *disk) load(name string) (s sighting, err error) {
	file := d.path(name)
	info, err := os.Lstat(file)
	if err != nil {
		return s, err
	}
	s.Mode = info.Mode()
	switch {
	case info.IsDir():
		var entries []fs.DirEntry
		entries, err = os.ReadDir(file)
		for _, entry := range entries {
			s.entries = append(s.entries, path.Join(name, entry.Name()))
		}
	case s.Mode.IsRegular():
		var data []byte
		data, err = os.ReadFile(file)
		s.Data, s.Modified = string(data), info.ModTime().UnixNano()
	case s.Mode&fs.ModeSymlink != 0:
		s.Data, err = os.Readlink(file)
	}
	return s, err
}

// write turns the files that the disk has into the wanted ones.
func (d *disk) write(have, want Files) error {
	var removed, written []string
	for name, f := range have {
		if w := want[name]; w != f && (!w.Mode.IsDir() || !f.Mode.IsDir()) {
			removed = append(removed, name)
		}
	}
	for name, f := range want {
		if have[name] != f {
			written = append(written, name)
		}
	}
	slices.Sort(removed)
	slices.Sort(written)
	return asOwnerOf(d.dir, func() error {
		var errs []error
		for _, name := range slices.Backward(removed) {
			errs = append(errs, d.root.Remove(name))
		}
		for _, name := range written {
			errs = append(errs, d.create(name, want[name]))
		}
		return errors.Join(errs...)
	})
}

func (d *disk) create(name string, f File) error {
	switch {
	case f.Mode.IsDir():
		return errors.Join(d.root.MkdirAll(name, 0o700), d.root.Chmod(name, f.Mode))
	case !f.Mode.IsRegular():
		return d.root.Symlink(f.Data, name)
	}
	file, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(f.Data)
	return errors.Join(err, file.Chmod(f.Mode), file.Close(), d.root.Chtimes(name, time.Time{}, time.Unix(0, f.Modified)))
}
