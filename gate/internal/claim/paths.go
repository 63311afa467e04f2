package claim

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Step is an action, with the call that has it.
type Step struct {
	Action action.Action
	Call   call.Call
	// Edits holds the calls to programs such as rm and sed since the step before.
	Edits []call.Call
	// Writes holds all of the command's redirections, the later ones too.
	Writes []call.Write
}

// Committed returns the paths that the last of steps, a commit, would record
// after the steps before it. It changes nothing in the repository.
func Committed(f *repo.Finder, steps []Step) ([]string, error) {
	last := steps[len(steps)-1]
	commit := last.Action.(action.Commit)
	r, err := f.For(commit.Repo)
	if err != nil {
		return nil, err
	}
	ix, err := openIndex(r)
	if err != nil {
		return nil, err
	}
	defer ix.close()
	for _, s := range steps[:len(steps)-1] {
		if err := ix.editFiles(s, last.Call); err != nil {
			return nil, err
		}
		if undoes(s.Action) && !last.Call.Branch.Follows(s.Call.Branch) {
			continue // the commit may be made without it
		}
		if err := ix.follow(s); err != nil {
			return nil, err
		}
	}
	if err := ix.editFiles(last, last.Call); err != nil {
		return nil, err
	}
	if err := ix.commit(callSite{r, last.Call}, commit); err != nil {
		return nil, err
	}
	if err := ix.dropIntended(); err != nil {
		return nil, err
	}
	parents, err := ix.parents(commit.Amend)
	if err != nil {
		return nil, err
	}
	var paths []string
	for i, parent := range parents {
		differ, err := ix.list(r, nil, "diff-index", "--cached", "--name-only", "--no-renames", "--ita-invisible-in-index", "--ignore-submodules=none", parent)
		if err != nil {
			return nil, err
		}
		slices.Sort(differ)
		if i > 0 {
			differ = slices.DeleteFunc(differ, func(path string) bool {
				_, found := slices.BinarySearch(paths, path)
				return !found
			})
		}
		paths = differ
	}
	return paths, nil
}

// undoes reports whether an action only takes changes back.
func undoes(a action.Action) bool {
	s, ok := a.(action.Stage)
	return ok && (s.Op == action.StageDiscard || s.Op == action.StageRestore && s.Source == "HEAD")
}

// parents returns what the commit is compared with: its parents, or else the
// empty tree.
func (ix *index) parents(amend bool) ([]string, error) {
	switch {
	case ix.head == ix.emptyTree:
		return []string{ix.head}, nil
	case amend && ix.switched && !ix.committed:
		return nil, UnknownError("switch")
	case amend && !ix.committed:
		out, err := ix.repo.Git("rev-parse", ix.head+"^@")
		if out == "" {
			out = ix.emptyTree
		}
		return strings.Fields(out), err
	case ix.mergeDropped:
		return []string{ix.head}, nil
	}
	merging, err := os.ReadFile(filepath.Join(ix.repo.GitDir, "MERGE_HEAD"))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return append(strings.Fields(string(merging)), ix.head), err
}

// Pushed returns the paths that are changed by those commits, up to tips, that
// a remote lacks as last fetched. With no remote's name, they are those that
// every remote lacks. A merge counts where it differs from every parent. The
// commits of a base branch on another remote, as in a fork, are left out.
func Pushed(r *repo.Repo, remote, baseBranch string, tips []string) ([]string, error) {
	if len(tips) == 0 {
		return nil, nil
	}
	if strings.Contains(baseBranch, "/") {
		base, err := r.Base(baseBranch, remote)
		if err == nil && base.Remote { // without it, more paths count
			tips = append(slices.Clip(tips), "^"+base.Commit)
		}
	}
	known := "--remotes"
	if remote != "" {
		known += "=" + remote
	}
	commits, err := r.Query(repo.Command{Args: []string{"rev-list", "--stdin", "--not", known}, Stdin: strings.Join(tips, "\n") + "\n"})
	if err != nil || commits == "" {
		return nil, err
	}
	out, err := r.Query(repo.Command{Stdin: commits, Args: []string{
		"diff-tree", "--stdin", "-z", "-r", "-c", "--root", "--name-only", "--no-renames", "--no-commit-id", "--ignore-submodules=none",
	}})
	paths := repo.Fields(out)
	slices.Sort(paths)
	return slices.Compact(paths), err
}
