package rules

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/saved"
)

const (
	head       call.Word = "HEAD"
	allStashes           = math.MaxInt - 1
)

// An earlier sums up the calls before a discard, in its repository. The gate sees
// the disk as it is before all of them, and they may carry work into the discard's
// reach or out of it. What they may carry in is saved too. What they probably carry
// out is still saved, since they may fail, but stops no command.
type earlier struct {
	lostRule
	loss *saved.Loss
	repo *repo.Repo
	look saved.Look

	adds       []action.Stage
	moves      []action.MoveRef
	switches   []call.Word
	overwrites []action.Overwrite
	stashes    []action.Stash
	// keeps holds revisions that get another ref, here or on a remote.
	keeps []call.Word
	// detached holds those that a HEAD is detached on.
	detached []call.Word
	// indexed holds those that HEAD or the index takes while the files stay.
	indexed []call.Word

	committed, unstaged bool
	// restaged says that the index is changed in a way that is not worked out.
	restaged bool
	// putAway says that all changes to tracked files are committed or stashed.
	putAway bool
}

func (j lostRule) earlier(c call.Call, r *repo.Repo, loss *saved.Loss) *earlier {
	e := &earlier{lostRule: j, loss: loss, repo: r, look: loss.In(r).Maybe(c.Guess || r.Missing != "")}
	for _, step := range j.steps {
		target, _ := action.Target(step.Action)
		if other, err := j.Work.Finder.For(target.Shared()); err == nil && other.CommonDir == r.CommonDir {
			e.noteAction(step.Action, other.GitDir == r.GitDir && target.Added == nil, c.Branch.Follows(step.Call.Branch))
		}
	}
	for _, d := range j.past.discards {
		switch a := d.Discard.(type) {
		case action.Overwrite:
			if d.repo.GitDir == r.GitDir {
				e.overwrites = append(e.overwrites, a)
				e.unstaged = e.unstaged || a.Index && a.Files <= action.IgnoredFiles
				if a.Files == action.NoFiles && a.Source != "" && a.Source != head {
					e.indexed = append(e.indexed, a.Source)
				}
			}
		case action.Stash:
			if d.repo.CommonDir != r.CommonDir {
				continue
			}
			e.stashes = append(e.stashes, a)
			if a.Op == action.StashPop {
				e.putAway = false
			} else if a.Op == action.StashPush && len(a.Paths) == 0 && !a.Partly && c.Branch.Follows(d.part) && d.repo.GitDir == r.GitDir {
				e.putAway = true
			}
		}
	}
	return e
}

func (e *earlier) noteAction(a action.Action, here, surely bool) {
	switch a := a.(type) {
	case action.MoveRef:
		e.moves = append(e.moves, a)
		if here && a.Command == "reset" {
			e.indexed = append(e.indexed, a.To)
		}
		if a.Ref != head && a.To != "" {
			e.keeps = append(e.keeps, a.To)
		}
	case action.Merge:
		if !a.NoCommit {
			e.keeps = append(e.keeps, a.Heads...)
		}
	case action.Push:
		e.keeps = append(e.keeps, pushedRevisions(a)...)
	case action.Switch:
		if here {
			e.switches = append(e.switches, a.To)
		}
		if here && a.Command == "symbolic-ref" {
			e.indexed = append(e.indexed, a.To)
		}
		if a.Detach {
			e.detached = append(e.detached, a.To)
		}
	case action.Worktree:
		if a.Detach {
			e.detached = append(e.detached, a.To)
		}
	case action.Commit:
		e.committed = e.committed || here
		e.putAway = e.putAway || here && surely && (a.All || len(e.adds) > 0)
	case action.Stage:
		switch {
		case !here:
		case a.Op == action.StageAdd:
			e.adds = append(e.adds, a)
		case a.Op == action.StageRemove && !a.Worktree:
			e.unstaged = true
		case a.Op == action.StageOther && a.Command != "stash":
			e.restaged = true
		}
	}
}

func pushedRevisions(p action.Push) (revisions []call.Word) {
	for _, spec := range p.Refspecs {
		revisions = append(revisions, spec.Src)
	}
	if len(revisions) == 0 {
		return []call.Word{head}
	}
	return slices.DeleteFunc(revisions, func(w call.Word) bool { return w == "" })
}

// survey adds what a discard destroys to the loss, and returns the discard as git
// would take it.
func (e *earlier) survey(d action.Discard) action.Discard {
	switch d := d.(type) {
	case action.Overwrite:
		return e.overwrite(d)
	case action.Clean:
		e.clean(d)
	case action.MoveOver:
		e.moveOver(d)
	case action.DropRef:
		e.dropRef(d)
	case action.DropTracking:
		e.look.DropTracking(d.Name, e.past.merged)
	case action.DropIgnored:
		if !d.IfSequence || e.look.InSequence() {
			e.look.Ignored()
		}
		if e.runs("sparse-checkout") {
			e.narrow()
		}
	case action.Stash:
		e.stash(d)
	case action.ExpireReflog:
		e.look.ExpireReflog()
		e.rewritten()
	case action.RemoveWorktree:
		e.removeWorktree(d)
	case action.DropSubmodules:
		e.look.Submodules(d.Paths, d.Remove)
		e.past.carry(e.loss, e.repo.Top())
	}
	return d
}

func (e *earlier) overwrite(o action.Overwrite) action.Overwrite {
	fresh := len(e.moves) > 0
	o.Fetched = o.Fetched || slices.ContainsFunc(e.moves, func(m action.MoveRef) bool { return m.Command == "fetch" || m.Command == "pull" })
	// Going to another revision leaves the new commit behind, unless a ref keeps it.
	leavesCommit := e.committed && o.Source != head && o.Source != "" && len(e.keeps) == 0 && len(e.switches) == 0
	safe := e.putAway && !leavesCommit || len(e.adds) > 0 && !o.Index
	// Earlier calls may change the source, and then which files it has.
	overlay := e.runs("checkout") && len(o.Paths) > 0 && !e.given("--no-ov") && !fresh && len(e.switches) == 0
	spares := e.runs("am") && e.given("--ab") && e.look.KeepsIndex()
	taken := e.look.Maybe(safe || spares || e.committed && !leavesCommit).Overlay(overlay).Overwrite(o, fresh)
	e.newSource(taken)
	if taken.Files == action.IgnoredFiles {
		e.bringsIn()
	}
	if taken.Files < action.StagedFiles {
		return taken
	}
	if e.committed && !safe && taken.Source == head { // what was staged is safe, and the rest is not
		e.look.Overwrite(action.Overwrite{Paths: taken.Paths, Files: taken.Files}, fresh)
	}
	if e.unstaged {
		staged := taken
		staged.Index = true
		e.look.Maybe(safe || !e.unstages(taken.Paths)).Overwrite(staged, fresh)
	}
	intended := slices.ContainsFunc(e.adds, func(s action.Stage) bool { return s.IntentToAdd }) // the index has them as empty
	if taken.Index || e.unstaged || intended {
		e.added(safe || e.unstaged || len(taken.Paths) > 0)
	}
	e.carried()
	return taken
}

// newSource adds what is in the way of a source that earlier calls make or move.
func (e *earlier) newSource(o action.Overwrite) {
	if o.Files == action.NoFiles {
		return
	}
	if o.Files == action.AllFiles {
		e.underIndexed(o.Paths)
	}
	name, maybe := o.Source, e.look.Maybe(true)
	for _, m := range e.moves {
		switch {
		case m.Ref != "refs/heads/"+name && m.Ref != "refs/tags/"+name, m.To == "", m.To == head:
		case m.To.Known():
			o.Source, o.OrPath = m.To, false
			maybe.Overwrite(o, false)
		case o.Files == action.AllFiles:
			maybe.Untracked(o.Paths, false)
			fallthrough
		default:
			maybe.Ignored()
		}
	}
}

// underIndexed adds what is in the way of commits that earlier calls put into HEAD or the
// index without their files.
func (e *earlier) underIndexed(paths []call.Word) {
	for _, source := range e.indexed {
		e.look.Maybe(true).InTheWay(source, paths)
	}
}

// bringsIn adds what a switch, merge or rebase overwrites beside the files that are
// ignored now.
func (e *earlier) bringsIn() {
	if e.unstaged { // a file that is staged now may be ignored by then
		e.look.Maybe(true).Overwrite(action.Overwrite{Files: action.StagedFiles, Index: true}, false)
	}
	if !e.putAway {
		e.past.carryUntracked(e.loss, e.repo.Top())
	}
	if e.runs("merge pull rebase") { // they may stash the changes, as a merge that fails does
		e.stashing(nil)
	}
	if e.runs("merge pull") && e.look.Sparse() { // that does not bring back the changes outside the cone
		e.look.Maybe(true).Overwrite(action.Overwrite{Files: action.AllFiles}, false)
	}
}

// runs reports whether the call that is judged has one of some subcommands.
func (e *earlier) runs(commands string) bool {
	args := e.Arguments()
	return len(args) > 0 && call.OneOf(string(args[0].Word), commands)
}

// given reports whether it has an option that starts so.
func (e *earlier) given(prefix string) bool {
	return slices.ContainsFunc(e.Arguments(), func(a call.Arg) bool { return strings.HasPrefix(string(a.Word), prefix) })
}

// narrow adds the files that a sparse checkout may take away though they are not as
// in HEAD: the marked ones, and the staged ones, which only the index then has.
func (e *earlier) narrow() {
	maybe := e.look.Maybe(true)
	maybe.Marked(nil, true)
	reach := action.StagedFiles
	if e.restaged || len(e.adds) > 0 {
		reach = action.AllFiles
	}
	maybe.Overwrite(action.Overwrite{Files: reach, Index: true}, false)
	e.added(true)
}

// stashing adds what git stash overwrites and does not record.
func (e *earlier) stashing(paths []call.Word) {
	e.look.Stashing(paths)
	e.underIndexed(paths)
	if e.restaged { // git may no longer look at a changed file, or may take it for untracked
		e.look.Maybe(true).Overwrite(action.Overwrite{Paths: paths, Files: action.AllFiles, Index: true}, false)
	}
}

func (e *earlier) removeWorktree(w action.RemoveWorktree) {
	if named := files.Abs(w.Repo.Dir, w.Name); named.Known() {
		if from := e.past.origin(string(named)); disk.Exists(from) && (from != string(named) || w.Repo.Added != nil) {
			w.Name = call.Word(from)
		}
	}
	e.look.RemoveWorktree(w, slices.ContainsFunc(e.priors, func(p Prior) bool { return p.Name == "git commit" }))
	if !w.Move {
		e.past.carry(e.loss, string(files.Abs(w.Repo.Dir, w.Name)))
	}
}

// unstages reports whether an earlier call surely takes paths out of the index.
func (e *earlier) unstages(paths []call.Word) bool {
	return slices.ContainsFunc(e.overwrites, func(o action.Overwrite) bool {
		return o.Index && (len(o.Paths) == 0 || slices.Equal(o.Paths, paths))
	})
}

// added adds the untracked files that earlier calls make tracked.
func (e *earlier) added(unsure bool) {
	for _, add := range e.adds {
		if r, err := e.Work.Finder.For(add.Repo); err == nil && !add.Update {
			e.loss.In(r).Maybe(unsure).Emptied(add.IntentToAdd).Untracked(add.Paths, add.Force)
		}
	}
}

// carried adds what earlier calls bring into the work tree from elsewhere: stashes,
// moved files, and the commits that a reset turns into changes.
func (e *earlier) carried() {
	e.past.carry(e.loss, e.repo.Top())
	for _, m := range e.moves {
		if m.Command == "reset" && m.Ref == head {
			e.look.Maybe(true).DropRef(saved.Drop{Ref: e.startingRef(), Keeps: []call.Word{m.To}})
		}
	}
}

func (e *earlier) clean(c action.Clean) {
	putAway := slices.ContainsFunc(e.stashes, func(s action.Stash) bool { return s.Untracked })
	e.look.Maybe(putAway || len(e.adds) > 0 && !e.unstaged).Clean(c)
	maybe := e.look.Maybe(true)
	if e.unstaged {
		maybe.Overwrite(action.Overwrite{Paths: c.Paths, Files: action.AllFiles, Index: true}, false)
	}
	e.carried()
	var revisions []call.Word
	for _, o := range e.overwrites {
		if o.Files != action.NoFiles {
			revisions = append(revisions, cmp.Or(o.Source, head))
		}
	}
	if len(e.stashes) > 0 {
		revisions = append(revisions, head)
	}
	if !c.Ignored && !c.OnlyIgnored && (e.past.unignores || e.cleanedBefore() || slices.ContainsFunc(revisions, maybe.IgnoresDiffer)) {
		c.Ignored = true
		maybe.Clean(c)
	}
}

// cleanedBefore reports whether an earlier call deletes a .gitignore.
func (e *earlier) cleanedBefore() bool {
	return slices.ContainsFunc(e.Work.Survey.Pending(), func(it saved.Item) bool { return path.Base(it.Name) == ".gitignore" })
}

func (e *earlier) moveOver(m action.MoveOver) {
	destination := files.Abs(call.Word(e.repo.Dir), m.Destination)
	paths := []string{string(destination)}
	if disk.IsDir(string(destination)) {
		paths = nil
		for _, source := range m.Sources {
			paths = append(paths, string(destination)+"/"+path.Base(string(source)))
		}
	}
	e.loss.Remove(removalsOf(slices.DeleteFunc(paths, disk.IsDir)), false)
	e.past.carry(e.loss, string(destination))
}

// startingRef returns the ref that HEAD stands for before the command.
func (e *earlier) startingRef() call.Word {
	branch, err := e.repo.Branch()
	e.loss.Err = cmp.Or(e.loss.Err, err)
	if branch == "" {
		return head
	}
	return call.Word("refs/heads/" + branch)
}

func (e *earlier) dropRef(d action.DropRef) {
	if d.IfMerged {
		e.past.merged = append(e.past.merged, d.Ref)
		return
	}
	starting := e.startingRef()
	if d.IfDetached && starting != head {
		return
	}
	drop := saved.Drop{Ref: d.Ref, MayKeep: slices.Concat(e.keeps, e.detached), Gone: e.past.merged}
	moved := len(e.switches) > 0 || slices.ContainsFunc(e.moves, func(m action.MoveRef) bool { return m.Command != "fetch" })
	if d.To != "" && moved {
		drop.MayKeep = append(slices.Clip(drop.MayKeep), d.To)
	} else if d.To != "" {
		drop.Keeps = []call.Word{d.To}
	}
	refs := []call.Word{d.Ref}
	if d.Ref == head && !d.IfDetached {
		// A switch may fail, and then the branch is still the one before it.
		refs = []call.Word{starting}
		for _, name := range e.switches {
			refs = append(refs, "refs/heads/"+name)
		}
	}
	for i, ref := range refs {
		drop.Ref = ref
		e.look.Maybe(d.Rewrites || i < len(refs)-1).DropRef(drop)
		if e.committed && (ref == starting || slices.Contains(e.switches, call.Word(strings.TrimPrefix(string(ref), "refs/heads/")))) {
			unsure := d.To != "" || len(e.keeps) > 1 || ref != starting || !e.putAway
			e.look.Maybe(unsure).Overwrite(action.Overwrite{Files: action.AllFiles, Index: true}, false)
			e.added(unsure)
		}
	}
	for _, m := range e.moves {
		if m.Command == "branch" && m.To == "" && (m.Renamed != "" || m.Ref == head) { // it has a new name by now
			drop.Ref = m.Ref
			if m.Ref == head {
				drop.Ref = starting
			}
			e.look.Maybe(true).DropRef(drop)
		}
	}
}

// rewritten adds the commits that earlier calls, such as git commit --amend, leave
// to the reflog alone.
func (e *earlier) rewritten() {
	leavesDetached := len(e.switches) > 0 && e.startingRef() == head
	if leavesDetached || slices.ContainsFunc(e.moves, func(m action.MoveRef) bool { return m.Ref == head }) {
		e.look.Maybe(true).DropRef(saved.Drop{Ref: e.startingRef()})
	}
	if e.committed && len(e.moves) > 1 {
		e.look.Maybe(true).Overwrite(action.Overwrite{Files: action.AllFiles, Index: true}, false)
		e.added(true)
	}
}

func (e *earlier) stash(s action.Stash) {
	if s.Op == action.StashPush {
		e.stashing(s.Paths)
	}
	if s.Op == action.StashPop || s.Op == action.StashApply {
		e.look.Unstashing(s.Entry)
	}
	if s.Op == action.StashPush || s.Op == action.StashApply {
		return
	}
	var pushes []action.Stash
	drops, applied := 0, false
	for _, before := range e.stashes {
		switch before.Op {
		case action.StashPush:
			pushes = append(pushes, before)
		case action.StashApply:
			applied = true
		default:
			drops++
		}
	}
	n := saved.StashNumber(s.Entry)
	if s.Op == action.StashPop {
		if !s.Index && n >= 0 {
			e.look.PopStash(n + drops)
		}
		if !s.Index && len(pushes) > 0 {
			e.look.Maybe(true).Overwrite(action.Overwrite{Index: true}, false)
		}
		return
	}
	if s.Op == action.StashClear || n < len(pushes) {
		e.stashed(pushes, applied || drops > 0)
	}
	if s.Op == action.StashClear || n < 0 {
		e.look.Maybe(applied || n < 0).DropStashes(0, allStashes)
		return
	}
	// A push with nothing to stash makes no entry, and then an older one goes.
	e.look.Maybe(applied || len(e.loss.Items) > 0).DropStashes(n-len(pushes), n+drops)
}

// stashed adds the changes that earlier calls put into the stash.
func (e *earlier) stashed(pushes []action.Stash, unsure bool) {
	for _, push := range pushes {
		r, err := e.Work.Finder.For(push.Repo)
		if err != nil {
			continue
		}
		stashed(e.loss.In(r).Maybe(unsure || push.Partly), push)
		e.added(unsure || push.Partly || len(push.Paths) > 0)
		e.carried()
	}
}
