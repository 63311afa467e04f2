package saved

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
)

// Worktrees returns the tops of r's linked worktrees. A nil r has none.
func Worktrees(r *repo.Repo) (tops []string) {
	if r == nil {
		return nil
	}
	dir := filepath.Join(r.CommonDir, "worktrees")
	entries, _ := os.ReadDir(dir) // git too takes what it cannot read for none
	for _, e := range entries {
		link, err := disk.Text(filepath.Join(dir, e.Name(), "gitdir"))
		if err != nil {
			continue
		}
		top := files.Abs(call.Word(filepath.Join(dir, e.Name())), call.Word(filepath.Dir(strings.TrimSpace(link))))
		if physical, err := filepath.EvalSymlinks(string(top)); err == nil {
			tops = append(tops, physical)
		}
	}
	return tops
}

// worktree notes that k's linked worktree goes, and with it all that git keeps for
// it alone: its index, a detached HEAD, its reflog, its submodules' repositories, and
// the changes that an unfinished rebase or merge has put aside.
func (k Look) worktree() {
	branch, err := k.repo.Branch()
	k.fail(err)
	k.Worktrees = append(k.Worktrees, k.repo)
	k.survey.trees[k.repo.Top()] = &tree{branch: branch, head: k.object("HEAD")}
	k = k.Maybe(!k.unregisters)
	k.Overwrite(action.Overwrite{Index: true}, false)
	if branch == "" {
		k.DropRef(Drop{Ref: "HEAD"})
	}
	k.dropReflog("HEAD")
	k.modules(filepath.Join(k.repo.GitDir, "modules"))
	for _, name := range [...]string{"MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"} {
		id, err := disk.Text(filepath.Join(k.repo.GitDir, name))
		if err != nil && !disk.Absent(err) {
			k.fail(err)
		}
		if id = strings.TrimSpace(id); id != "" && k.object(id) != "" {
			k.dropStashes([]ref{{"autostash", id, id}})
		}
	}
}

// modules adds the submodules' git directories at or below dir that have commits of
// their own. Their checkouts may be gone.
func (k Look) modules(dir string) {
	if !disk.Exists(filepath.Join(dir, "HEAD")) {
		entries, _ := os.ReadDir(dir) // git too takes what it cannot read for none
		for _, e := range slices.DeleteFunc(entries, func(e os.DirEntry) bool { return !e.IsDir() }) {
			k.modules(filepath.Join(dir, e.Name()))
		}
		return
	}
	gitDir := call.Word(dir)
	if r, err := k.survey.finder.For(action.Repo{Dir: gitDir, GitDir: gitDir, WorkTree: gitDir}); err == nil {
		k.within(r).copyRepository("", false)
	}
	k.modules(filepath.Join(dir, "modules"))
}

// RemoveWorktree adds what git worktree remove deletes. Committed says that an
// earlier call may commit the worktree's changes.
func (k Look) RemoveWorktree(w action.RemoveWorktree, committed bool) {
	named := string(files.Abs(call.Word(k.repo.Dir), w.Name))
	if physical, err := filepath.EvalSymlinks(named); err == nil {
		named = physical
	}
	for _, top := range Worktrees(k.repo) {
		matches := top == named || (call.Unknown + "/" + w.Name).Covers(top) || w.Name.Covers(top)
		if !matches || !k.isCheckout(top) {
			continue
		}
		if w.Name.Known() {
			k.Worktrees = append(k.Worktrees, k.find(top))
		}
		if !w.Move {
			k.Maybe(!w.Name.Known()).removeWorktree(top, w.Force, committed)
		}
	}
}

func (k Look) removeWorktree(top string, forced, committed bool) {
	look := k
	look.Loss = k.survey.Begin()
	look.unregisters = true
	look.repository(top)
	// Without force git refuses, as long as git status shows anything. What an earlier
	// call commits goes with a detached HEAD, and what it stashes is safe.
	status := repo.Command{Args: []string{"status", "--porcelain", "--ignore-submodules=none"}, ReadsFiles: true}
	refuses := !forced && len(look.Items) > 0 && look.within(k.find(top)).query(status) != ""
	for _, it := range look.Items {
		if !refuses || committed && k.survey.trees[top].branch == "" || it.Unsure && it.replaces == nil || it.Kind == Commits {
			it.Unsure = it.Unsure || refuses
			k.Items = append(k.Items, it)
		}
	}
	k.Worktrees = append(k.Worktrees, slices.DeleteFunc(look.Worktrees, func(r *repo.Repo) bool { return r.WorkTree == top })...)
	k.Skipped = append(k.Skipped, look.Skipped...)
	k.fail(look.Err)
}

// removeStranded adds the files of a removal in a worktree that git has forgotten,
// and reports whether it is in one. Nothing tells any more which of them are changed.
func (l *Loss) removeStranded(m Removal, isDir bool) bool {
	dir := m.Path
	if !isDir {
		dir = filepath.Dir(dir)
	}
	_, err := l.survey.finder.Find(dir)
	stranded, ok := errors.AsType[*repo.StrandedError](err)
	if !ok || l.speculative {
		return false
	}
	k := Look{Loss: l, repo: &repo.Repo{WorkTree: stranded.Top}, store: place{Store: l.survey.finder.UserState()}, unsure: true}
	if home := l.find(l.survey.start); home != nil {
		k.store = placeOf(home)
	}
	name, _ := filepath.Rel(stranded.Top, m.Path) // both are absolute
	w := k.walk(name, cheap, func(name string) bool { return rebuildable(name, true) || name == ".git" })
	if !w.whole {
		l.Skipped = append(l.Skipped, m.Path)
		return true
	}
	w.files = slices.DeleteFunc(w.files, func(it Item) bool { return m.Only != nil && !m.Only(filepath.Join(stranded.Top, it.Name)) })
	k.addWalk(w)
	return true
}
