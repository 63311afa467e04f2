// Package repotest makes scratch repositories for tests. Of this module it
// imports only gate/internal/repo.
package repotest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/internal/repo"
)

// A Scratch is a repository with a HOME and an environment of its own.
type Scratch struct {
	// Root holds Dir, the work tree, and the home directory.
	Root, Dir string
	Env       []string

	t testing.TB
}

// New returns a repository on the branch main, with no commit.
func New(t testing.TB) *Scratch {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &Scratch{Root: root, Dir: filepath.Join(root, "repo"), t: t, Env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + filepath.Join(root, "home"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + root,
	}}
	s.Write("../home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[maintenance]\nauto = false\n")
	s.Write(".git/description", "")
	s.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return s
}

// Write creates or replaces a file, relative to the work tree.
func (s *Scratch) Write(path, text string) {
	s.t.Helper()
	path = filepath.Join(s.Dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

// Try runs git in the work tree, and returns its output.
func (s *Scratch) Try(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.Dir, s.Env, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %q: %w: %s", args, err, &stderr)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Git is Try for a command that must succeed.
func (s *Scratch) Git(args ...string) string {
	s.t.Helper()
	out, err := s.Try(args...)
	if err != nil {
		s.t.Fatal(err)
	}
	return out
}

// Finder returns a new finder, which remembers nothing.
func (s *Scratch) Finder() *repo.Finder { return repo.NewFinder(s.Env) }

// Repo returns the repository as a new finder sees it.
func (s *Scratch) Repo() *repo.Repo {
	s.t.Helper()
	r, err := s.Finder().Find(s.Dir)
	if err != nil {
		s.t.Fatal(err)
	}
	return r
}
