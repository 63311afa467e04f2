package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/saved"
)

// A past is what the earlier calls of a reading do with work, beside their actions.
type past struct {
	discards []pastDiscard
	moves    []pastMove
	// merged holds the refs that git branch -d deletes.
	merged   []call.Word
	removals int
	// pops says that a stash is popped, and makesRepository that one is cloned or begun.
	pops, makesRepository bool
	// unignores says that the tracked files are taken away, .gitignore among them.
	unignores bool
}

type pastDiscard struct {
	action.Discard
	repo *repo.Repo
	part *call.Branch
}

// A pastMove takes a file or directory from where it is before the command.
type pastMove struct {
	from, to string
	// tracked says that git moves it, and so does not ignore it afterwards.
	tracked bool
}

// maxMoves bounds the moves that each later call looks at. What further ones take
// away is saved at once.
const maxMoves = 100

// endsWithPaths reports whether the last discard turned out to be a git checkout of
// paths, and not of a revision.
func (p past) endsWithPaths() bool {
	if len(p.discards) == 0 {
		return false
	}
	o, ok := p.discards[len(p.discards)-1].Discard.(action.Overwrite)
	return ok && o.OrPath && o.Source == ""
}

// noteGit remembers what a git or gh call does with work that it does not destroy.
func (j lostRule) noteGit(actions []action.Action) []Finding {
	args := j.Arguments()
	if slices.ContainsFunc(args[:min(2, len(args))], func(a call.Arg) bool { return call.OneOf(string(a.Word), "init clone submodule fork create") }) {
		j.past.makesRepository = true
	}
	var unfollowed []saved.Removal
	move := func(dir call.Word, operands ...call.Word) {
		mv := call.Call{Args: call.Literal("mv", "--"), Dir: dir}
		for _, operand := range operands {
			mv.Args = append(mv.Args, call.Arg{Word: operand})
		}
		for _, change := range deletions(mv) {
			unfollowed = append(unfollowed, j.noteMove(change, true)...)
		}
	}
	for _, a := range actions {
		if s, ok := a.(action.Stage); ok && s.Op == action.StageMove {
			move(s.Repo.Dir, s.Paths...)
		}
		if s, ok := a.(action.Switch); ok && s.Orphan && s.Command == "switch" {
			j.past.unignores = true
		}
	}
	for _, d := range j.discards {
		switch d := d.(type) {
		case action.RemoveWorktree:
			if d.Move {
				move(d.Repo.Dir, d.Name, args[len(args)-1].Word)
			}
		case action.Stash:
			j.past.pops = j.past.pops || d.Op == action.StashPop
		}
	}
	if len(unfollowed) == 0 || j.Start.Mode(config.RuleLostWork) == config.Off {
		return nil
	}
	loss := j.Work.begin()
	loss.Remove(unfollowed, true)
	return j.Work.schedule(loss)
}

// noteMove remembers a move, or else returns what it takes away.
func (j lostRule) noteMove(change files.Change, tracked bool) []saved.Removal {
	m := pastMove{j.past.origin(string(change.From)), string(change.Path), tracked}
	switch {
	case !disk.Exists(m.from):
		return nil
	case len(j.past.moves) == maxMoves:
		return removalsOf([]string{m.from})
	case disk.Exists(m.from+"/.git") && change.Path.Known() && !disk.Exists(m.to):
		j.Work.Finder.NoteMove(m.from, m.to)
	}
	j.past.moves = append(j.past.moves, m)
	return nil
}

// origin returns where a path's content is before the command.
func (p past) origin(file string) string {
	for _, m := range slices.Backward(p.moves) {
		if rest, within := files.Below(m.to, file); within {
			return path.Join(m.from, rest)
		}
	}
	return file
}

// movedTo returns the files that earlier calls move to where a change reaches.
func (p past) movedTo(change files.Change) []saved.Removal {
	var sources []string
	for _, m := range p.moves {
		rest, within := files.Below(m.to, string(change.Path))
		switch {
		case within:
			known, _, _ := strings.Cut(rest, call.Hole)
			if known != rest {
				known = path.Dir(known)
			}
			sources = append(sources, path.Join(m.from, known))
		case change.Op != files.Remove:
		case change.Reaches(m.to), !change.Path.Known() && anyPart("/", m.to, change.Path.Covers):
			sources = append(sources, m.from)
		}
	}
	return removalsOf(sources)
}

// carry adds the work that earlier calls bring to a path or below it, or anywhere if
// that is "": popped stashes and moved files.
func (p past) carry(loss *saved.Loss, dir string) {
	p.popped(loss, false)
	p.moved(loss, dir, true)
}

// carryUntracked is [past.carry] for the work that git may ignore by then.
func (p past) carryUntracked(loss *saved.Loss, dir string) {
	p.popped(loss, true)
	p.moved(loss, dir, false)
}

func (p past) moved(loss *saved.Loss, dir string, trackedToo bool) {
	var sources []string
	for _, m := range p.moves {
		if _, within := files.Below(dir, m.to); within && (trackedToo || !m.tracked) && !disk.Exists(m.from+"/.git") {
			sources = append(sources, m.from)
		}
	}
	loss.Remove(removalsOf(sources), true)
}

// popped adds the stashes that earlier calls pop.
func (p past) popped(loss *saved.Loss, onlyUntracked bool) {
	if !p.pops {
		return
	}
	shift := 0
	var pushed []pastDiscard
	for _, d := range p.discards {
		switch s, isStash := d.Discard.(action.Stash); {
		case !isStash:
		case s.Op == action.StashPush:
			pushed = append(pushed, d)
		case s.Op == action.StashDrop:
			shift++
		case s.Op == action.StashPop:
			// A push with nothing to stash makes no entry, and a later pop takes an old one.
			k, last := loss.In(d.repo).Maybe(true), max(saved.StashNumber(s.Entry), 0)+shift
			shift++
			if onlyUntracked {
				k.DropUntrackedStashes(0, last)
				continue
			}
			k.DropStashes(0, last)
			for _, from := range pushed {
				if from.repo.GitDir != d.repo.GitDir || s.Repo.Added != nil { // else the work is back where it is now
					stashed(loss.In(from.repo).Maybe(true), from.Discard.(action.Stash))
				}
			}
		}
	}
}

// stashed adds the changes that a push puts into the stash.
func stashed(k saved.Look, push action.Stash) {
	k.Overwrite(action.Overwrite{Paths: push.Paths, Files: action.AllFiles, Index: true}, false)
	if push.Untracked {
		k.Untracked(push.Paths, push.Ignored)
	}
}
