package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// clone fills the scratch repository from the user's. It clones rather than
// copies, because a copy of a linked worktree still moves the original's
// branch, and it goes through a scratch remote, so that no push reaches theirs.
func (s *scratch) clone(ctx context.Context, opts HookOptions) error {
	top, err := s.git(ctx, "-C", opts.Repo, "rev-parse", "--show-toplevel")
	if err != nil {
		return fmt.Errorf("%s is not a git work tree: %w", opts.Repo, err)
	}
	top = strings.TrimSuffix(top, "\n")
	if err := s.gitAll(ctx, [][]string{
		{"clone", "-q", "--bare", "--shared", "--", top, s.remote},
		{"-C", s.remote, "remote", "remove", "origin"},
		{"clone", "-q", "--shared", "--", s.remote, s.repo},
	}); err != nil {
		return err
	}
	s.nameBranches(ctx, top)
	status, err := s.git(ctx, "-C", top, "status", "-z", "--no-renames", "--ignored=matching", "--untracked-files=all")
	if err != nil {
		return err
	}
	for entry := range strings.SplitSeq(status, "\x00") {
		if len(entry) < len("XY p") {
			continue
		}
		name := path.Clean(entry[3:])
		from, to := filepath.Join(top, name), filepath.Join(s.repo, name)
		switch ignored := entry[:2] == "!!"; {
		case ignored && slices.Contains([]string{"node_modules", ".venv", "venv"}, path.Base(name)):
			// Installed dependencies are large, and a hook only reads them.
			err = errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Symlink(from, to))
		case !ignored || hookMayNeed(name, opts.Command):
			err = copyTree(from, to)
		}
		if err != nil {
			return fmt.Errorf("copying %s into the scratch clone: %w", name, err)
		}
	}
	return nil
}

// nameBranches takes the names of the base branch and the topic branch from the
// user's repository, where it has them. A lookup fails for a ref that is not there.
func (s *scratch) nameBranches(ctx context.Context, top string) {
	lookUp := func(prefix string, args ...string) string {
		out, _ := s.git(ctx, append([]string{"-C", top}, args...)...)
		first, _, _ := strings.Cut(out, "\n")
		return strings.TrimPrefix(first, prefix)
	}
	s.base = cmp.Or(lookUp("refs/remotes/origin/", "symbolic-ref", "refs/remotes/origin/HEAD"),
		lookUp("refs/heads/", "for-each-ref", "--format=%(refname)", "refs/heads/main", "refs/heads/master"), s.base)
	if current := lookUp("refs/heads/", "symbolic-ref", "HEAD"); current != "" && current != s.base {
		s.topic = current
	}
}

// Limits on --home, far above a hook's configuration and below a real home directory.
const (
	maxHomeFiles = 20_000
	maxHomeBytes = 200 << 20
)

// copyHome copies the files below from into the scratch HOME.
func copyHome(from, to string) error {
	files, size := 0, int64(0)
	err := fs.WalkDir(os.DirFS(from), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		if info, err := d.Info(); err == nil {
			files, size = files+1, size+info.Size()
		}
		if files > maxHomeFiles || size > maxHomeBytes {
			return fmt.Errorf("it holds more than %d files or %d MiB; name a directory with only the hook's configuration", maxHomeFiles, maxHomeBytes>>20)
		}
		return copyFile(filepath.Join(from, name), filepath.Join(to, name))
	})
	if err != nil {
		return fmt.Errorf("--home %s: %w", from, err)
	}
	return nil
}

// hookMayNeed tells a hook's own files from the rest that git ignores, such as
// build output and .env.
func hookMayNeed(name, command string) bool {
	first, _, _ := strings.Cut(name, "/")
	return strings.Contains(command, name) || strings.Contains(name, "hook") ||
		slices.Contains([]string{".claude", ".codex", ".cursor", ".gemini", ".github", ".shgate.local.toml"}, first)
}

// copyTree makes to like from, leaving out nested repositories and worktrees.
func copyTree(from, to string) error {
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	return filepath.WalkDir(from, func(src string, d fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) {
			return nil // deleted and not yet committed
		} else if err != nil {
			return err
		}
		if d.IsDir() {
			if _, err := os.Lstat(filepath.Join(src, ".git")); err == nil {
				return fs.SkipDir
			}
			return nil
		}
		return copyFile(src, to+src[len(from):])
	})
}

// copyFile copies the content behind src, so that no link leads back to the original.
func copyFile(src, dst string) error {
	info, err := os.Stat(src)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	data, err := os.ReadFile(src)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(dst), 0o755), os.WriteFile(dst, data, info.Mode().Perm()))
}
