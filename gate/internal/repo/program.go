package repo

import (
	"fmt"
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
			if err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && !yield(path, IsShim(path)) {
				return
			}
		}
	}
}

// IsShim recognises this very program, and a link to any other copy of it.
func IsShim(path string) bool {
	if target, err := os.Readlink(path); err == nil && filepath.Base(target) == "shgate" {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, self())
}

// self returns this program's file, or nil.
func self() os.FileInfo {
	path, _ := os.Executable() // then Stat fails too
	info, _ := os.Stat(path)
	return info
}
