package world

import (
	"context"
	"io/fs"
	"maps"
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

func (w *World) files() (Files, error) {
	if w.current != nil {
		return w.current.Files, nil
	}
	return w.disk.read()
}

// Look returns the present state.
func (w *World) Look(ctx context.Context) (*State, error) {
	files, err := w.files()
	if err != nil {
		return nil, err
	}
	if w.last == nil || !maps.Equal(files, w.last.Files) {
		w.last, err = w.parse(ctx, files)
	}
	w.current = w.last
	return w.current, err
}

// Restore puts the world back in a state. It touches only what differs, so that
// a hook's caches stay as valid, or as stale, as they were.
func (w *World) Restore(s *State) error {
	if w.current == s {
		return nil
	}
	have, err := w.files()
	w.current = nil
	if err == nil {
		err = w.disk.write(have, s.Files)
	}
	if err == nil {
		w.current, w.last = s, s
	}
	return err
}
