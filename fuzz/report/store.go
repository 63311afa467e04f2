package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"
)

// The files in a report's directory.
const (
	JSONFile     = "report.json"
	MarkdownFile = "report.md"
	HTMLFile     = "report.html"
)

// An Author is a program that writes reports. It replaces only its own.
type Author struct {
	Name string
	// Version is the newest format of report.json that it knows.
	Version int
	// Heading starts its report.md.
	Heading string
	// Key is a top-level key that only its report.json has.
	Key string
}

// headSize is enough of a report to tell who wrote it. The rest can be large.
const headSize = 1 << 20

// CheckDir returns an error if a report in dir would replace a file that the
// author did not write.
func (a Author) CheckDir(dir string) error {
	for _, file := range []struct {
		name string
		own  func(head []byte) bool
	}{
		{JSONFile, func(head []byte) bool { return gjson.GetBytes(head, a.Key).Exists() }},
		{MarkdownFile, func(head []byte) bool { return bytes.HasPrefix(head, []byte(a.Heading)) }},
		{HTMLFile, func(head []byte) bool {
			return bytes.HasPrefix(head, []byte("<!doctype html>")) && bytes.Contains(head, []byte("\n<title>"+a.Name+": "))
		}},
	} {
		path := filepath.Join(dir, file.name)
		head, err := readHead(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case file.name == JSONFile && gjson.GetBytes(head, "version").Int() > int64(a.Version):
			return fmt.Errorf("%s was written by a newer release or by another program, so it is left alone; choose another --out", path)
		case !file.own(head):
			return fmt.Errorf("%s is not a report of %s, so it is left alone; choose another --out", path, a.Name)
		}
	}
	return nil
}

// readHead returns the start of a regular file, and nothing of a link or a directory.
func readHead(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, headSize))
	return bytes.TrimPrefix(head, []byte("\ufeff")), err
}

// JSON writes v indented, with shell text left readable.
func JSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// Save writes a file whole or not at all, and creates its directory.
func Save(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	if err := write(f); err != nil {
		return errors.Join(fmt.Errorf("writing %s: %w", path, err), f.Cleanup())
	}
	return errors.Join(f.CloseAtomicallyReplace(), f.Cleanup())
}

// SameFile reports whether two paths lead to one file.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
