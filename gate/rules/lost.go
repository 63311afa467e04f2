package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/saved"
)

// Work is what the rule lost-work knows of one command.
type Work struct {
	// Finder is nil where the disk may not be read. The rule is then silent.
	Finder *repo.Finder
	// Dir is where the command starts, and Repos holds the agent's own repositories.
	Dir   string
	Repos []*repo.Repo
	// Late says that the disk could be read, but the time for that is over.
	Late bool
	// Survey holds what must be saved before the command runs. It may be nil.
	Survey *saved.Survey
}

func (w *Work) begin() *saved.Loss {
	if w.Survey == nil {
		w.Survey = saved.NewSurvey(w.Finder, w.Dir)
	}
	return w.Survey.Begin()
}

// maxDiscards bounds the calls of one command that git is asked about. Each looks
// at all the calls before it.
const maxDiscards = 500

// maxRemovals bounds the calls to rm and its like that delete something.
const maxRemovals = 2000

var errTooManyDiscards = errors.New("the command discards work too many times")

// A lostRule is a judge as it applies the rule lost-work.
type lostRule struct {
	*Judge
	Work *Work
	past *past
}

// judge applies the rule to a call whose actions have not been noted yet.
func (j lostRule) judge(c call.Call, actions []action.Action) (findings []Finding) {
	if j.Work.Finder == nil {
		return nil
	}
	if !action.Watches(c.Program()) {
		return j.removal(c)
	}
	for _, d := range j.discards {
		findings = append(findings, j.discard(c, d)...)
	}
	for _, a := range actions {
		findings = append(findings, j.remoteLoss(c, a)...)
	}
	return append(findings, j.noteGit(actions)...)
}

func (j lostRule) discard(c call.Call, d action.Discard) []Finding {
	if ref, ok := d.(action.DropRef); ok && ref.IfDetached && j.past.endsWithPaths() {
		return nil
	}
	p, _ := j.policy(d.Target())
	mode := p.Mode(config.RuleLostWork)
	if mode == config.Off {
		return nil
	}
	loss := j.Work.begin()
	if len(j.past.discards) >= maxDiscards {
		loss.Err = errTooManyDiscards
		return j.weigh(c, mode, loss)
	}
	switch r, err := j.Work.Finder.For(onDisk(d)); {
	case errors.Is(err, repo.ErrUnknown):
		j.anywhere(loss, d)
	case err != nil && !repo.NotFound(err):
		loss.Err = err
	case err == nil && (r.Missing == "" || j.actsAbove(d)):
		e := j.earlier(c, r, loss)
		j.past.discards = append(j.past.discards, pastDiscard{e.survey(d), r, c.Branch})
	default: // the command makes the work tree, and may carry work into it
		j.past.carry(loss, "")
	}
	return j.weigh(c, mode, loss)
}

// onDisk returns the repository that has a discard's work now. A worktree that the
// command adds has no files yet, but shares the refs, the stash and the other worktrees.
func onDisk(d action.Discard) action.Repo {
	if shared(d) {
		return d.Target().Shared()
	}
	return d.Target()
}

func shared(d action.Discard) bool {
	switch d := d.(type) {
	case action.DropRef:
		return d.Ref != head
	case action.Stash:
		return d.Op != action.StashPush
	case action.DropTracking, action.ExpireReflog, action.RemoveWorktree:
		return true
	}
	return false
}

// actsAbove reports whether a discard in a directory that does not exist yet reaches
// the repository around that, as after mkdir.
func (j lostRule) actsAbove(d action.Discard) bool {
	o, overwrites := d.(action.Overwrite)
	return d.Target().Added == nil && !j.past.makesRepository && (shared(d) || overwrites && len(o.Paths) == 0)
}

// anywhere looks where a call in a directory that is not known most probably runs:
// in the agent's repository and, as under git submodule foreach, its submodules.
func (j lostRule) anywhere(loss *saved.Loss, d action.Discard) {
	if len(j.Work.Repos) == 0 {
		return
	}
	k := loss.In(j.Work.Repos[0]).Maybe(true)
	switch d := d.(type) {
	case action.Overwrite:
		if d.Files == action.AllFiles {
			k.Overwrite(action.Overwrite{Files: d.Files, Index: d.Index, Submodules: true}, false)
		}
	case action.Clean:
		d.Paths = []call.Word{call.Unknown}
		for _, k := range append(k.EachSubmodule(nil), k) {
			k.Clean(d)
		}
	case action.DropRef:
		if !d.IfDetached && !d.IfMerged && d.Ref != head {
			k.DropRef(saved.Drop{Ref: d.Ref})
		}
	case action.Stash:
		if d.Op == action.StashDrop || d.Op == action.StashClear {
			k.DropStashes(0, allStashes)
		}
	}
}

// weigh has a loss saved, and finds fault where the policy says so or a save is no help.
func (j lostRule) weigh(c call.Call, mode config.Mode, loss *saved.Loss) (findings []Finding) {
	for _, worktree := range loss.Worktrees {
		findings = append(findings, j.claimedWorktree(c, mode, worktree)...)
	}
	if mode != config.Save {
		loss.Doubt()
		if sure := loss.Sure(); len(sure) > 0 {
			f := lost(mode, "This destroys "+j.Work.Survey.Describe(sure)+", which git cannot bring back.",
				"Keep the work first: commit it, stash it, or put it on another branch. If it is to go, ask the user.")
			findings = append(findings, j.priors.Doubt(c, func(p Prior) bool { return j.cannotRescue(p, sure) }, f)...)
		}
	}
	return append(findings, j.Work.schedule(loss)...)
}

// cannotRescue reports whether work is lost all the same after an earlier call, as
// far as [earlier] has not allowed for that.
func (j lostRule) cannotRescue(p Prior, items []saved.Item) bool {
	dropsStash := slices.ContainsFunc(j.discards, func(d action.Discard) bool { _, ok := d.(action.Stash); return ok })
	switch {
	case p.Name == "git stash":
		return dropsStash
	case call.OneOf(p.Name, removers):
		return p.Name != "mv"
	case slices.ContainsFunc(items, func(it saved.Item) bool { return it.Kind == saved.File || it.Kind == saved.Staged }):
		return p.LeavesFiles() || p.stages(action.StageAdd)
	}
	return !slices.ContainsFunc(p.Actions, func(a action.Action) bool { m, _ := a.(action.MoveRef); return m.To != "" })
}

func (w *Work) schedule(loss *saved.Loss) []Finding {
	err := w.Survey.Schedule(loss)
	if loss.Err != nil {
		err = loss.Err
	}
	if err != nil {
		return []Finding{Unsaved(err)}
	}
	return nil
}

// Unsaved returns the finding for work that a command may destroy, and that cannot
// be saved first.
func Unsaved(why error) Finding {
	instead := "Mend that and try again, or ask the user."
	switch {
	case errors.Is(why, saved.ErrNotFetched):
		instead = "Run git fetch first. If the branch is not there then, it is gone already."
	case errors.Is(why, saved.ErrTooLarge), errors.Is(why, saved.ErrTooSlow):
		instead = "Name fewer paths, or commit or move the large ones first. If it is all to go, ask the user."
	}
	return lost(config.Ask, "This may destroy work that git cannot bring back, and that cannot be saved first: "+why.Error()+".", instead)
}

func lost(mode config.Mode, what, instead string) Finding {
	return Finding{Rule: string(config.RuleLostWork), Ask: mode == config.Ask, What: what, Instead: instead}
}

func (j lostRule) claimedWorktree(c call.Call, mode config.Mode, worktree *repo.Repo) []Finding {
	registry := claim.Registry{Repo: worktree}
	claims, err := registry.Live()
	if err != nil {
		return []Finding{lost(mode, "The gate cannot tell whether another agent has claimed this worktree: "+err.Error(), "Mend that and try again, or ask the user to.")}
	}
	agent := j.Agent.For(c, j.Work.Finder.Env)
	i := slices.IndexFunc(claims, func(held claim.Claim) bool {
		return held.WorktreeID == worktree.WorktreeID() && !registry.Controls(agent, held)
	})
	if i < 0 {
		return nil
	}
	return []Finding{lost(mode,
		fmt.Sprintf("This removes the worktree %q, where %q works on the claim %q.", worktree.WorkTree, claims[i].Name, claims[i].Target),
		"Leave it until the claim is released or expires, or ask the user.")}
}
