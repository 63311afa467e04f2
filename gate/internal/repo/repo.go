// Package repo finds repositories, asks the real git about them and keeps the
// gate's state in them. Finding one starts no process. Of this module it imports
// gate/call, gate/action, gate/config and gate/internal/disk.
package repo

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
)

// The reasons why there is no [Repo].
var (
	ErrNone    = errors.New("not in a git repository")
	ErrUnknown = errors.New("the repository cannot be known before the command runs")
)

// A StrandedError is an [ErrNone] for a work tree whose git directory is gone, as
// when it was moved by hand and then pruned.
type StrandedError struct{ Top string }

func (e *StrandedError) Error() string { return ErrNone.Error() + ": " + e.Top + "/.git names none" }

func (e *StrandedError) Unwrap() error { return ErrNone }

// A Finder finds repositories, and remembers what it learns for the length of
// one decision. It implements [action.Lookup], and is not safe for concurrent
// use, except for queries that read no files.
type Finder struct {
	// Env is the gate's own environment, which commands are taken to inherit.
	Env config.Env
	// ReadOnly stops every write to a state folder.
	ReadOnly bool
	// Deadline, if not zero, ends every run of git and gh.
	Deadline time.Time

	git      func() (string, error) // finds the real one, once
	repos    map[string]*located
	configs  memo[storedConfig]
	policies memo[*config.Policy]
	aliases  memo[map[string]string]
	moved    []movedTree
	atRisk   bool // some policy has files that [Repo.NoteRisk] noted
}

// NewFinder returns a Finder for the gate's own environment.
func NewFinder(env []string) *Finder {
	return &Finder{Env: env, repos: map[string]*located{}, git: sync.OnceValues(func() (string, error) { return RealProgram("git", env) })}
}

// A Repo is one worktree of a repository, as seen from a directory in it. All
// paths are absolute and free of symbolic links.
type Repo struct {
	// Dir is where git runs.
	Dir string
	// Missing is the rest of the directory that was asked for, below Dir, if
	// that does not exist yet.
	Missing string
	// WorkTree is the top of the checkout that GitDir belongs to, or "" if
	// the repository is bare.
	WorkTree string
	// GitDir is the worktree's own, and CommonDir the one that all share.
	GitDir, CommonDir string

	finder *Finder
	env    config.Env
	key    string
}

// Find returns the repository around a directory, or [ErrNone].
func (f *Finder) Find(dir string) (*Repo, error) {
	return f.For(action.Repo{Dir: call.Word(dir)})
}

// For returns the repository that a call acts on, [ErrNone] or [ErrUnknown].
func (f *Finder) For(target action.Repo) (*Repo, error) {
	if !target.Known() {
		return nil, ErrUnknown
	}
	dir := target.Dir
	if !dir.Known() {
		dir = target.GitDir
	}
	for _, m := range f.moved {
		if rest, ok := strings.CutPrefix(filepath.Clean(string(dir)), m.to); ok && (rest == "" || rest[0] == '/') {
			dir = call.Word(m.from + rest)
		}
	}
	changes := targetVars(target)
	key := string(dir) + varsKey(changes)
	found := f.repos[key]
	if found == nil {
		found = &located{finder: f, env: withVars(f.Env, changes), key: key}
		found.err = found.locate(string(dir))
		f.repos[key] = found
	}
	if found.err != nil {
		return nil, found.err
	}
	return &found.Repo, nil
}

// A movedTree is a work tree that the command moves.
type movedTree struct{ from, to string }

// NoteMove says that the command moves a work tree to a path where nothing is yet.
// From then on the work tree is found there too.
func (f *Finder) NoteMove(from, to string) {
	if m := (movedTree{from, to}); !slices.Contains(f.moved, m) {
		f.moved = append(f.moved, m)
	}
}

// located is the outcome of looking for a repository.
type located struct {
	Repo
	err error
}

// Finder returns the Finder that found r.
func (r *Repo) Finder() *Finder { return r.finder }

// Linked reports whether r is a linked worktree, and not the main checkout.
func (r *Repo) Linked() bool { return r.GitDir != r.CommonDir }

// Top returns the directory that git takes for the top of the work tree. Only
// GIT_DIR and GIT_WORK_TREE make it differ from WorkTree.
func (r *Repo) Top() string {
	if tree := r.env.Get("GIT_WORK_TREE"); tree != "" {
		return filepath.Clean(under(r.Dir, tree))
	}
	if r.WorkTree == "" || r.env.Get("GIT_DIR") != "" {
		return r.Dir
	}
	return r.WorkTree
}

// IndexFile returns the path of the index.
func (r *Repo) IndexFile() string {
	if file := r.env.Get("GIT_INDEX_FILE"); file != "" {
		return under(r.Top(), file)
	}
	return filepath.Join(r.GitDir, "index")
}

// HooksDir returns the directory that a value of core.hooksPath stands for. No
// value is "".
func (r *Repo) HooksDir(value string) string {
	if value == "" {
		return r.CommonDir + "/hooks"
	}
	if inHome, ok := strings.CutPrefix(value, "~/"); ok {
		return filepath.Join(r.env.Get("HOME"), inHome)
	}
	return filepath.Clean(under(r.Top(), value))
}

// MainTree returns the top of the main checkout, or "" if it is not known.
func (r *Repo) MainTree() string {
	if !r.Linked() {
		return r.WorkTree
	}
	return checkoutOf(r.CommonDir)
}

// WorktreeID tells the worktrees of a repository apart, also after a move. It
// is "main" or "worktrees/NAME".
func (r *Repo) WorktreeID() string {
	if !r.Linked() {
		return "main"
	}
	return "worktrees/" + filepath.Base(r.GitDir)
}

// Branch returns the current branch's short name, or "" if HEAD is detached.
func (r *Repo) Branch() (string, error) {
	head, err := readLine(filepath.Join(r.GitDir, "HEAD"))
	if err != nil {
		return "", fmt.Errorf("reading HEAD: %w", err)
	}
	branch, attached := strings.CutPrefix(head, "ref: refs/heads/")
	switch {
	case !attached:
		return "", nil
	case branch == ".invalid": // the refs are in a reftable, and the file is a decoy
		return r.Git("branch", "--show-current")
	}
	return branch, nil
}

// targetVars returns the changes to the environment that make git see target.
func targetVars(target action.Repo) []call.Var {
	vars := slices.Clip(target.Env)
	for _, v := range [...]call.Var{
		{Name: "GIT_DIR", Value: target.GitDir},
		{Name: "GIT_WORK_TREE", Value: target.WorkTree},
		{Name: "GIT_INDEX_FILE", Value: target.IndexFile},
	} {
		if v.Value != "" {
			vars = append(vars, v)
		}
	}
	return vars
}

// withVars applies a call's changes to env. A value that is not known leaves
// the variable as it was.
func withVars(env config.Env, vars []call.Var) config.Env {
	if len(vars) == 0 {
		return env
	}
	env = slices.Clone(env)
	for _, v := range vars {
		switch {
		case v.Unset:
			env = slices.DeleteFunc(env, func(s string) bool { return strings.HasPrefix(s, v.Name+"=") })
		case v.Value.Known():
			env = append(env, v.Name+"="+string(v.Value))
		}
	}
	return env
}

func varsKey(vars []call.Var) string {
	var b strings.Builder
	for _, v := range vars {
		b.WriteString("\x00" + v.Name)
		if !v.Unset {
			b.WriteString("=" + string(v.Value))
		}
	}
	return b.String()
}

// A memo remembers answers, failures included. The zero value is empty.
type memo[T any] []answer[T]

type answer[T any] struct {
	key   string
	value T
	err   error
}

func (m *memo[T]) get(key string, ask func() (T, error)) (T, error) {
	for _, a := range *m {
		if a.key == key {
			return a.value, a.err
		}
	}
	value, err := ask()
	*m = append(*m, answer[T]{key, value, err})
	return value, err
}
