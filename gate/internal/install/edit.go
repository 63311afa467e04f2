package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// An Edit replaces the text of a file. An empty text is no file.
type Edit struct{ Path, Before, After string }

// Verb says what the edit does: create, update or delete.
func (e Edit) Verb() string {
	switch {
	case e.Before == "":
		return "create"
	case e.After == "":
		return "delete"
	}
	return "update"
}

// Diff shows the stretch in which the two texts differ.
func (e Edit) Diff() string {
	before, after := slices.Collect(strings.Lines(e.Before)), slices.Collect(strings.Lines(e.After))
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	var b strings.Builder
	for i, line := range slices.Concat(before, after) {
		sign := "+"
		if i < len(before) {
			sign = "-"
		}
		fmt.Fprintf(&b, "  %s %s\n", sign, strings.TrimRight(line, "\r\n"))
	}
	return b.String()
}

// write replaces the file in one step, through a link, with its mode and owner.
func (e Edit) write() error {
	path, err := filepath.EvalSymlinks(e.Path)
	_, notLink := os.Readlink(e.Path)
	switch {
	case err == nil && e.After == "" && notLink != nil:
		return os.Remove(path)
	case errors.Is(err, fs.ErrNotExist) && notLink == nil:
		return os.WriteFile(e.Path, []byte(e.After), 0o666) // makes the link's target
	case errors.Is(err, fs.ErrNotExist):
		if err := os.MkdirAll(filepath.Dir(e.Path), 0o777); err != nil {
			return err
		}
		return renameio.WriteFile(e.Path, []byte(e.After), 0o666)
	case err != nil:
		return err
	}
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	next, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer next.Cleanup() //nolint:errcheck // at worst a temporary file stays
	stat := old.Sys().(*syscall.Stat_t)
	// Only root can give a file away, and a new one would part from its other names.
	if stat.Nlink > 1 || next.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		return os.WriteFile(path, []byte(e.After), 0)
	}
	if _, err := next.WriteString(e.After); err != nil {
		return err
	}
	return next.CloseAtomicallyReplace()
}

func readIfExists(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(text), err
}

// withLine returns a list of lines with or without one.
func withLine(text, line string, present bool) string {
	lines := slices.Collect(strings.Lines(text))
	same := func(other string) bool { return strings.TrimSpace(other) == line }
	switch {
	case !present:
		return strings.Join(slices.DeleteFunc(lines, same), "")
	case slices.ContainsFunc(lines, same):
		return text
	case text != "" && !strings.HasSuffix(text, "\n"):
		text += "\n"
	}
	return text + line + "\n"
}
