package repo

import (
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate/config"
)

// RealProgram returns the first program of a name on PATH that is not the shim.
func RealProgram(name string, env config.Env) (string, error) {
	for path, shim := range Programs(name, env) {
		if !shim {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH", name)
}

// Programs yields each program of a name on PATH, and whether it is the shim.
// Relative entries are left out, since they would run a repository's own files.
func Programs(name string, env config.Env) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for dir := range strings.SplitSeq(env.Get("PATH"), ":") {
			if !filepath.IsAbs(dir) {
				continue
			}
			path := filepath.Join(dir, name)
			info, err := os.Stat(path)
			if err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !yield(path, isShim(path, info)) {
				return
			}
		}
	}
}

// isShim recognises this very program, and a link to any other copy of it.
func isShim(path string, info fs.FileInfo) bool {
	if target, err := os.Readlink(path); err == nil && filepath.Base(target) == "shgate" {
		return true
	}
	self, err := os.Executable()
	if err != nil {
		return false
	}
	own, err := os.Stat(self)
	return err == nil && os.SameFile(own, info)
}
