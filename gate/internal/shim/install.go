package shim

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/shgate/shgate/gate/internal/repo"
)

// Install makes git and gh in dir links to the program at self. It replaces an
// earlier shim, and nothing else.
func Install(dir, self string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	links := [...]string{filepath.Join(dir, "git"), filepath.Join(dir, "gh")}
	for _, link := range links {
		if _, err := os.Lstat(link); !errors.Is(err, fs.ErrNotExist) && !repo.IsShim(link) {
			return fmt.Errorf("%s exists and is not the shim; choose a directory of its own", link)
		}
	}
	for _, link := range links {
		// A rename leaves no moment in which a call finds no shim.
		fresh := fmt.Sprintf("%s.%d", link, os.Getpid())
		if err := os.Symlink(self, fresh); err != nil {
			return err
		}
		if err := os.Rename(fresh, link); err != nil {
			return errors.Join(err, os.Remove(fresh))
		}
	}
	return nil
}

// Uninstall removes the shim's links from dir, and returns how many there were.
func Uninstall(dir string) (n int, err error) {
	for _, name := range [...]string{"git", "gh"} {
		if link := filepath.Join(dir, name); repo.IsShim(link) {
			if err := os.Remove(link); err != nil {
				return n, err
			}
			n++
		}
	}
	return n, nil
}
