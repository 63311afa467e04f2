package tamper

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/rules"
)

// An addedTree is a worktree that the command makes, and the checkout that it is made from.
type addedTree struct {
	top  string
	from *repo.Repo
}

// maxAdded bounds the new worktrees whose files are guarded.
const maxAdded = 100

// note remembers what an action means for the calls after it.
func (g *Guard) note(a action.Action) {
	switch a := a.(type) {
	case action.Switch:
		g.switched, g.Sweeps = a.To, true
		g.emptied = a.Orphan && a.Command == "switch"
	case action.Worktree:
		if a.Dir.Known() && len(g.added) < maxAdded {
			from, _ := g.Finder.For(a.Repo.Shared()) // without one only the policy's names are guarded
			g.added = append(g.added, addedTree{physical(path.Clean(string(a.Dir))), from})
		}
	case action.Stage:
		if a.Op != action.StageAdd {
			g.staged = nil
		} else if !a.Update && !a.Interactive && len(g.staged) < maxAdded {
			g.staged = append(g.staged, stagedBy{a, g.call.Branch})
		}
	}
}

// A stagedBy is a git add, and the part of the command that holds it.
type stagedBy struct {
	action.Stage
	part *call.Branch
}

// isStaged reports whether an earlier git add takes a file, unless git ignores it.
func (k checkout) isStaged(file string) bool {
	return slices.ContainsFunc(k.staged, func(s stagedBy) bool {
		r, err := k.Finder.For(s.Repo)
		return err == nil && r.Missing == "" && r.IndexFile() == k.repo.IndexFile() && k.call.Branch.Follows(s.part) &&
			len(checkout{k.Guard, r}.matching(s.Paths, []string{file})) > 0
	})
}

// bringsFiles reports whether an earlier call may put files where there are none now.
func (g *Guard) bringsFiles() bool { return g.filesChanged || len(g.added) > 0 }

// editsComingPolicy judges an edit in place of a policy file that is not there yet.
func (g *Guard) editsComingPolicy(c files.Change) []rules.Finding {
	name := path.Base(string(c.Path))
	if c.Op != files.Edit || !g.bringsFiles() || name != config.SharedFile && name != config.LocalFile {
		return nil
	}
	for _, file := range g.policyFiles(g.Repos) {
		if c.Reaches(file) {
			return g.finding(sentence(c, g.short(file), policyRole))
		}
	}
	return nil
}

// hooksInAdded judges a change in a new worktree by the tracked hooks that the
// checkout which it is made from has at the same path.
func (g *Guard) hooksInAdded(c files.Change) []rules.Finding {
	for _, tree := range g.added {
		rest, within := files.Below(tree.top, string(c.Path))
		if !within || rest == "" || strings.HasPrefix(rest+"/", ".git/") || tree.from == nil || tree.from.WorkTree == "" {
			continue
		}
		c.Path = call.Word(path.Join(tree.from.WorkTree, rest))
		return g.gitHooks(c, []*repo.Repo{tree.from})
	}
	return nil
}
