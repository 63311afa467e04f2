package action

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const worktreeOptions table = `f,force b,= B,= d,detach checkout lock reason= q,quiet track guess-remote orphan+
	relative-paths+`

func (g *git) worktree(args []call.Arg) {
	c, ok := parseGit(worktreeOptions, args)
	if !ok || c.operand(0, "") != "add" || len(c.operands) < 2 {
		return
	}
	w := Worktree{Repo: g.repo, Command: g.command, Dir: join(g.repo.Dir, c.operands[1]), To: previous(c.operand(2, head)), Detach: c.on("detach")}
	switch created := c.value("b", "B"); {
	case created != "":
		g.create(c, created, w.To)
		w.To = created
	case len(c.operands) == 2 && !w.Detach:
		w.To, w.Create = call.Word(path.Base(path.Clean(string(w.Dir)))), true
	}
	g.emit(g.reader.addWorktree(w))
}

// maxWorktrees bounds the new worktrees that are kept. A call in a later one is
// in a repository that does not exist yet, as after git clone.
const maxWorktrees = 100

// addWorktree remembers w, and returns it with its directory cleaned.
func (r *Reader) addWorktree(w Worktree) Worktree {
	w.Dir = call.Word(path.Clean(string(w.Dir)))
	if len(r.worktrees) < maxWorktrees && !opaque(w.Dir) {
		r.worktrees = append(slices.Clip(r.worktrees), w)
	}
	return w
}

// Locate fills in [Repo.Added] if an earlier call adds the worktree that repo is in.
func (r *Reader) Locate(repo Repo) Repo {
	for i, w := range slices.Backward(r.worktrees) {
		if repo.GitDir == "" && strings.HasPrefix(repo.place()+"/", string(w.Dir)+"/") {
			repo.Added = &r.worktrees[i]
			break
		}
	}
	return repo
}

// Shared returns the repository on disk whose refs and configuration r has. It
// differs from r only in a worktree that the command itself adds.
func (r Repo) Shared() Repo {
	if r.Added == nil {
		return r
	}
	shared := r.Added.Repo.Shared()
	return Repo{Dir: shared.Dir, GitDir: shared.GitDir, WorkTree: shared.WorkTree, Env: r.Env, Config: r.Config}
}

func (r Repo) place() string { return path.Clean(string(cmp.Or(r.GitDir, r.Dir))) }
