package driver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A scratch is a repository with a remote, and a HOME, for one run of a hook at a time.
type scratch struct {
	repo, remote, home, transcript string
	env                            []string
	branches
	state State
}

const gitConfig = `[user]
	name = shgate
	email = shgate@example.invalid
[init]
	defaultBranch = main
[maintenance]
	auto = false
`

func newScratch(ctx context.Context, parent string, opts HookOptions) (*scratch, error) {
	dir, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	home := filepath.Join(dir, "home")
	s := &scratch{
		repo:       filepath.Join(dir, "repo"),
		remote:     filepath.Join(dir, "remote.git"),
		home:       home,
		transcript: filepath.Join(home, "transcript.jsonl"),
		base:       "main", topic: "topic",
	}
	s.env = append(inherited(), "HOME="+home, "PWD="+s.repo)
	if err := errors.Join(
		os.Mkdir(home, 0o700),
		os.WriteFile(s.transcript, nil, 0o600),
		os.WriteFile(filepath.Join(home, ".gitconfig"), []byte(gitConfig), 0o600),
	); err != nil {
		return nil, err
	}
	if opts.Repo != "" {
		err = s.clone(ctx, opts)
	} else {
		err = s.create(ctx)
	}
	if err == nil {
		err = s.settle(ctx)
	}
	// It comes last, so that a .gitconfig in it has no part in the set-up.
	if err == nil && opts.Home != "" {
		err = copyHome(opts.Home, home)
	}
	return s, err
}

func (s *scratch) create(ctx context.Context) error {
	if err := s.gitAll(ctx, [][]string{
		{"init", "-q", "--bare", "--template=", s.remote},
		{"init", "-q", s.repo},
		{"-C", s.repo, "remote", "add", "origin", s.remote},
	}); err != nil {
		return err
	}
	return writeMissing(s.repo, Project())
}

// inherited returns the environment without what would lead a hook back to the
// user's own home, repository or accounts.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(v string) bool {
		return slices.ContainsFunc([]string{
			"XDG_", "GIT_", "GH_", "GITHUB_TOKEN=", "SSH_AUTH_SOCK=", "OLDPWD=",
			"CLAUDE_", "CLAUDECODE=", "CODEX_", "GEMINI_", "CURSOR_", "COPILOT_",
		}, func(prefix string) bool { return strings.HasPrefix(v, prefix) })
	})
}

func (s *scratch) git(ctx context.Context, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Env, cmd.Stderr = slices.Concat(s.env, []string{"GIT_OPTIONAL_LOCKS=0"}), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), nil
}

func (s *scratch) gitAll(ctx context.Context, commands [][]string) error {
	for _, args := range commands {
		if _, err := s.git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// lay puts a query's files and directories in place. Undo, which is never nil,
// restores what was there.
func (s *scratch) lay(q Query) (undo func(), err error) {
	// A Root keeps the clone's symbolic links from leading writes out of it.
	root, err := os.OpenRoot(s.repo)
	if err != nil {
		return func() {}, err
	}
	var steps []func() error
	undo = func() {
		for _, step := range slices.Backward(steps) {
			_ = step() // the hook may have removed the file itself
		}
		_ = root.Close()
	}
	var mkdir func(dir string)
	mkdir = func(dir string) {
		if _, err := root.Stat(dir); errors.Is(err, fs.ErrNotExist) {
			mkdir(filepath.Dir(dir))
			if root.Mkdir(dir, 0o755) == nil {
				steps = append(steps, func() error { return root.RemoveAll(dir) })
			}
		}
	}
	for _, dir := range append([]string{q.Dir}, q.Dirs...) {
		mkdir(filepath.Clean(dir))
	}
	files := q.State.edits()
	maps.Copy(files, q.Files)
	for name, text := range files {
		mkdir(filepath.Dir(name))
		// In .git, what is put aside does not show as an untracked file.
		aside := fmt.Sprint(".git/shgate-aside-", len(steps))
		if root.Rename(name, aside) == nil {
			steps = append(steps, func() error { return root.Rename(aside, name) })
		}
		steps = append(steps, func() error { return root.Remove(name) })
		if err := root.WriteFile(name, []byte(text), 0o755); err != nil {
			return undo, fmt.Errorf("preparing the gate's repository: %w", err)
		}
	}
	return undo, nil
}
