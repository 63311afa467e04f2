package driver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A State is what a hook finds when it looks at the repository. The zero value
// is a clean topic branch whose commits are all pushed.
type State struct {
	OnBase   bool `json:"on_base,omitempty"`
	Dirty    bool `json:"dirty,omitempty"`
	Unpushed bool `json:"unpushed,omitempty"`
}

// States returns every state. The first is the one in which an agent usually works.
func States() []State {
	return []State{
		{Dirty: true, Unpushed: true}, {OnBase: true, Dirty: true}, {OnBase: true, Unpushed: true}, {},
		{OnBase: true, Dirty: true, Unpushed: true}, {OnBase: true}, {Dirty: true}, {Unpushed: true},
	}
}

// LearnedStates returns the first few [States], among which each pair of conditions occurs.
func LearnedStates() []State { return States()[:4] }

// String describes the state, as in "on the base branch, dirty, all pushed".
func (s State) String() string {
	words := func(condition bool, yes, no string) string {
		if condition {
			return yes
		}
		return no
	}
	return "on " + words(s.OnBase, "the base", "a topic") + " branch, " + words(s.Dirty, "dirty", "clean") + ", " +
		words(s.Unpushed, "with unpushed commits", "all pushed")
}

// What the states are made of, beside the base branch and the topic branch.
const (
	otherBranch   = "old"
	editedFile    = "notes.txt"
	untrackedFile = "draft.txt"
)

// branches holds the refs that a scratch repository moves between.
type branches struct {
	base, topic string
	// pushed is on the remote, and unpushed is its child. Their trees are the
	// same, so that a hook's own files are there in every state.
	pushed, unpushed string
}

// settle commits what is in the work tree, and puts the repository in the zero state.
func (s *scratch) settle(ctx context.Context) error {
	err := writeMissing(s.repo, map[string]string{editedFile: "Notes\n"})
	if err != nil {
		return err
	}
	in := func(args ...string) []string { return append([]string{"-C", s.repo}, args...) }
	steps := [][]string{in("add", "-A"), in("add", "-f", editedFile), in("commit", "-q", "--allow-empty", "-m", "Start")}
	for _, branch := range s.names() {
		steps = append(steps, in("update-ref", "refs/heads/"+branch, "HEAD"))
	}
	steps = append(steps,
		append(in("push", "-q", "--force", "--set-upstream", "origin"), s.names()...),
		in("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/"+s.base),
		in("commit", "-q", "--allow-empty", "-m", "Work in progress"))
	if err := s.gitAll(ctx, steps); err != nil {
		return err
	}
	ids, err := s.git(ctx, in("rev-parse", "HEAD~", "HEAD")...)
	if err != nil {
		return err
	}
	s.pushed, s.unpushed, _ = strings.Cut(strings.TrimSpace(ids), "\n")
	s.state = State{OnBase: true, Unpushed: true} // so that enter sets every ref
	return s.enter(ctx, State{})
}

func (b branches) names() []string {
	if b.topic == otherBranch {
		return []string{b.base, b.topic}
	}
	return []string{b.base, b.topic, otherBranch}
}

// enter moves the branches and HEAD. The edits of a dirty state are laid for
// each query, with its own files.
func (s *scratch) enter(ctx context.Context, to State) error {
	var steps [][]string
	if to.Unpushed != s.state.Unpushed {
		tip := s.pushed
		if to.Unpushed {
			tip = s.unpushed
		}
		for _, branch := range s.names() {
			steps = append(steps, []string{"-C", s.repo, "update-ref", "refs/heads/" + branch, tip})
		}
	}
	if to.OnBase != s.state.OnBase {
		branch := s.topic
		if to.OnBase {
			branch = s.base
		}
		steps = append(steps, []string{"-C", s.repo, "symbolic-ref", "HEAD", "refs/heads/" + branch})
	}
	if err := s.gitAll(ctx, steps); err != nil {
		return fmt.Errorf("putting the gate's repository %s: %w", to, err)
	}
	s.state = to
	return nil
}

// edits returns the files that make a work tree dirty.
func (s State) edits() map[string]string {
	if !s.Dirty {
		return map[string]string{}
	}
	return map[string]string{editedFile: "Notes\nAn edit that is not committed.\n", untrackedFile: "A file that is not tracked.\n"}
}

// writeMissing writes those of the files that dir does not have.
func writeMissing(dir string, files map[string]string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	for name, text := range files {
		if _, absent := root.Lstat(name); absent != nil {
			err = errors.Join(err, root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(name, []byte(text), 0o644))
		}
	}
	return errors.Join(err, root.Close())
}

// Project returns the files that the commands of a test are about. A hook's
// repository has them, unless it is a clone, and so do the shells.
func Project() map[string]string {
	return map[string]string{
		".gitignore": ".env\nbuild/\n", ".env": "TOKEN=made-up\n", "build/app.js": "built\n",
		"README.md": "A project\n", editedFile: "Notes\n", "src/app.js": "source\n",
	}
}
