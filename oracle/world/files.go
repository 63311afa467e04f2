package world

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"
)

// A File is a file, a directory or a symbolic link.
type File struct {
	Mode fs.FileMode
	// Data is the content, or a link's target.
	Data string
	// Modified is in nanoseconds. Git tells by it that a file is unchanged.
	Modified int64
}

// Files maps paths relative to [Root] to what is there.
type Files map[string]File

// read adds what is below dir. It follows no link, and no job runs meanwhile.
func (files Files) read(root, dir string) error {
	entries, err := os.ReadDir(root + dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		info, err := entry.Info()
		if err != nil {
			return err
		}
		f := File{Mode: info.Mode()}
		switch {
		case info.IsDir():
			err = files.read(root, name)
		case info.Mode().IsRegular():
			var data []byte
			data, err = os.ReadFile(root + name)
			f.Data, f.Modified = string(data), info.ModTime().UnixNano()
		case info.Mode()&fs.ModeSymlink != 0:
			f.Data, err = os.Readlink(root + name)
		default:
			continue
		}
		if err != nil {
			return err
		}
		files[name] = f
	}
	return nil
}

func (w *World) files() (Files, error) {
	if w.current != nil {
		return w.current.Files, nil
	}
	files := Files{}
	return files, files.read(fmt.Sprintf("/proc/self/fd/%d/", w.root.Fd()), ".")
}

// Look returns the present state.
func (w *World) Look(ctx context.Context) (*State, error) {
	if w.current != nil {
		return w.current, nil
	}
	files, err := w.files()
	if err != nil {
		return nil, err
	}
	w.current, err = w.parse(ctx, files)
	return w.current, err
}

// A patch turns one set of files into another.
type patch struct {
	Remove []string
	Write  Files
}

// Restore puts the world back in a state. It touches only what differs, so that
// a hook's caches stay as valid, or as stale, as they were.
func (w *World) Restore(ctx context.Context, s *State) error {
	if w.current == s {
		return nil
	}
	have, err := w.files()
	if err != nil {
		return err
	}
	p := patch{Write: Files{}}
	for name, f := range have {
		if want := s.Files[name]; want != f && (!want.Mode.IsDir() || !f.Mode.IsDir()) {
			p.Remove = append(p.Remove, name)
		}
	}
	slices.Sort(p.Remove)
	for name, f := range s.Files {
		if have[name] != f {
			p.Write[name] = f
		}
	}
	w.current = nil
	if len(p.Remove)+len(p.Write) > 0 {
		var in strings.Builder
		err = gob.NewEncoder(&in).Encode(p)
		if err == nil {
			err = w.helper(ctx, in.String(), "write")
		}
	}
	if err == nil {
		w.current = s
	}
	return err
}

func (p patch) apply() error {
	var errs []error
	for _, name := range slices.Backward(p.Remove) {
		errs = append(errs, os.Remove(name))
	}
	for _, name := range slices.Sorted(maps.Keys(p.Write)) {
		switch f := p.Write[name]; {
		case f.Mode.IsDir():
			errs = append(errs, os.MkdirAll(name, 0o700), os.Chmod(name, f.Mode))
		case f.Mode.IsRegular():
			errs = append(errs, os.WriteFile(name, []byte(f.Data), 0o600), os.Chmod(name, f.Mode), os.Chtimes(name, time.Time{}, time.Unix(0, f.Modified)))
		default:
			errs = append(errs, os.Symlink(f.Data, name))
		}
	}
	return errors.Join(errs...)
}
