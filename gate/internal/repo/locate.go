package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/internal/disk"
)

// locate finds the repository as git does, from the same files and variables.
func (r *Repo) locate(dir string) (err error) {
	if r.Dir, r.Missing, err = physical(dir); err != nil {
		return err
	}
	if gitDir := r.env.Get("GIT_DIR"); gitDir != "" {
		return r.locateGiven(gitDir)
	}
	ceilings := filepath.SplitList(r.env.Get("GIT_CEILING_DIRECTORIES"))
	_, vars, _ := strings.Cut(r.key, "\x00")
	for dir := r.Dir; ; {
		if above := r.finder.repos[dir]; above != nil && above.err == nil && above.Dir == dir && vars == "" {
			r.WorkTree, r.GitDir, r.CommonDir = above.WorkTree, above.GitDir, above.CommonDir
			return nil
		}
		found, err := r.open(child(dir, ".git"))
		if found || err != nil {
			r.WorkTree = dir
			return err
		}
		if r.openDir(dir) {
			r.WorkTree = checkoutOf(dir)
			return nil
		}
		parent := filepath.Dir(dir)
		if parent == dir || slices.Contains(ceilings, parent) {
			return ErrNone
		}
		dir = parent
	}
}

func (r *Repo) locateGiven(gitDir string) error {
	gitDir, missing, err := physical(under(r.Dir, gitDir))
	if err != nil || missing != "" {
		return cmp.Or(err, ErrNone)
	}
	if found, err := r.open(gitDir); !found {
		return cmp.Or(err, ErrNone)
	}
	r.WorkTree = cmp.Or(checkoutOf(gitDir), checkoutOf(r.GitDir))
	if tree := r.env.Get("GIT_WORK_TREE"); tree != "" && r.WorkTree == "" {
		r.WorkTree, _, err = physical(under(r.Dir, tree))
	}
	return err
}

// open takes path as the git directory if it is one, or a file that names one.
func (r *Repo) open(path string) (found bool, err error) {
	info, err := os.Stat(path)
	switch {
	case disk.Absent(err):
		return false, nil
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return r.openDir(path), nil
	}
	line, err := readLine(path)
	if err != nil {
		return false, err
	}
	target, ok := strings.CutPrefix(line, "gitdir: ")
	if ok {
		target, err = filepath.EvalSymlinks(under(filepath.Dir(path), target))
	}
	if !ok || err != nil || !r.openDir(target) {
		return false, &StrandedError{filepath.Dir(path)}
	}
	return true, nil
}

func (r *Repo) openDir(dir string) bool {
	if _, err := os.Lstat(child(dir, "HEAD")); err != nil {
		return false
	}
	common := dir
	if line, err := readLine(child(dir, "commondir")); err == nil {
		common = filepath.Clean(under(dir, line))
	}
	if _, err := os.Stat(child(common, "objects")); err != nil {
		return false
	}
	r.GitDir, r.CommonDir = dir, common
	return true
}

// checkoutOf returns the checkout that a git directory belongs to, or "".
func checkoutOf(gitDir string) string {
	if filepath.Base(gitDir) == ".git" {
		return filepath.Dir(gitDir)
	}
	if link, err := readLine(filepath.Join(gitDir, "gitdir")); err == nil {
		return filepath.Dir(under(gitDir, link))
	}
	return ""
}

// Physical resolves the symbolic links in the part of a path that exists.
func Physical(path string) (string, error) {
	existing, missing, err := physical(path)
	return filepath.Join(existing, missing), err
}

// physical resolves the part of a path that exists, and returns the rest.
func physical(path string) (existing, missing string, err error) {
	if !filepath.IsAbs(path) {
		cwd, err := os.Getwd()
		if err != nil {
			return "", "", err
		}
		path = under(cwd, path)
	}
	if existing, err = filepath.EvalSymlinks(path); !disk.Absent(err) {
		return existing, "", err
	}
	if clean := filepath.Clean(path); clean != path {
		return physical(clean)
	}
	existing, missing, err = physical(filepath.Dir(path))
	return existing, filepath.Join(missing, filepath.Base(path)), err
}

// child is [filepath.Join] for parts that are clean already.
func child(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// under joins without cleaning, since ".." after a link is not the parent.
func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

func readLine(file string) (string, error) {
	text, err := disk.Text(file)
	return strings.TrimRight(text, "\r\n"), err
}
