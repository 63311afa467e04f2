package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
)

// claimed reports whether the claim rule may have anything to judge in r.
func (s *Scene) claimed(r *repo.Repo, p *config.Policy) bool {
	if p.Mode(config.RuleClaim) == config.Off || r.CommonDir == s.Unclaimed {
		return false
	}
	claims, err := claim.Registry{Repo: r}.Live()
	if len(claims) > 0 || err != nil {
		return true
	}
	s.Unclaimed = r.CommonDir
	return false
}

// maxClassified bounds the commits and pushes of one command whose paths are
// worked out. Each takes several runs of git.
const maxClassified = 100

var (
	errUnknownTip = errors.New("the pushed commit is not known")
	errTooMany    = errors.New("the command has too many commits and pushes")
)

// claims applies the claim rule. It sees every action, since earlier ones change
// what a commit records.
func (j *Judge) claims(c call.Call, a action.Action) {
	target, ok := action.Target(a)
	if !ok {
		return
	}
	if j.concludes(a) {
		j.claims(c, action.Commit{Repo: target})
	}
	if j.Finder != nil {
		j.steps, j.edits = append(j.steps, claim.Step{Action: a, Call: c, Edits: j.edits, Writes: j.Writes}), nil
	}
	if !a.Effects().Has(action.Record | action.Publish) {
		return
	}
	p, _ := j.policy(target)
	if p.Mode(config.RuleClaim) == config.Off {
		return
	}
	if j.Finder == nil {
		j.needsRepository(p, config.RuleClaim, "")
		return
	}
	r, err := j.Finder.For(target.Shared())
	if err != nil || r.Missing != "" {
		return // it is not known or is still to be made; the shim sees the real call
	}
	if j.claimed(r, p) {
		j.classify(p, r, target.Added, a)
	}
}

// concludes reports whether an action commits the index to go on after a conflict.
func (j *Judge) concludes(a action.Action) bool {
	switch a := a.(type) {
	case action.Merge:
		return a.Continue
	case action.MoveRef:
		return call.OneOf(a.Command, "cherry-pick revert") && slices.Contains(j.Arguments(), call.Arg{Word: "--continue"})
	}
	return false
}

// classify finds fault with a commit or push in r, or in a worktree that is added to it.
func (j *Judge) classify(p *config.Policy, r *repo.Repo, added *action.Worktree, a action.Action) {
	pushed, isPush := a.(action.Push)
	classify, follows := claim.Registry{Repo: r}.Classify, followedToCommit
	if isPush {
		follows = followedToPush
	}
	if added != nil {
		classify, follows = claim.Registry{Repo: r}.ClassifyInNew, func(Prior) bool { return false }
	}
	breach, err := classify(j.Agent.For(j.call, j.Finder.Env), func() ([]string, error) {
		j.classified++
		switch {
		case j.classified > maxClassified:
			return nil, errTooMany
		case isPush:
			return j.pushedPaths(r, p, pushed)
		case added != nil:
			return claim.Named(string(added.Dir), j.steps), nil
		}
		return claim.Committed(j.Finder, j.steps)
	})
	switch after, unknown := errors.AsType[claim.UnknownError](err); {
	case unknown:
		verb := "commit"
		if isPush {
			verb = "push"
		}
		j.mayBreak(p, config.RuleClaim,
			"The rule claim depends on the paths of this "+verb+". git "+string(after)+" comes first in this command, so they cannot be known beforehand.",
			"Run the rest first, then "+verb+" in a command of its own.")
	case errors.Is(err, errUnknownTip):
		j.needs(p, config.RuleClaim, "the commits that are pushed")
	case err != nil:
		j.breaks(p, config.RuleClaim, "Agents hold claims here, and the gate cannot tell whether this breaks one: "+err.Error(),
			"Mend that and try again, or tell the user; shgate doctor checks the stored claims.")
	case breach != nil:
		f := Finding{Rule: string(config.RuleClaim), What: breach.What, Instead: breach.Instead}
		j.add(p.Mode(config.RuleClaim), j.priors.Doubt(j.call, follows, f)[0])
	}
}

// followedToCommit reports whether [claim.Committed] works out what an earlier call
// does to a commit's paths.
func followedToCommit(p Prior) bool {
	return p.LeavesFiles() || p.Named || p.Name == "git commit" ||
		p.stages(action.StageAdd, action.StageRemove, action.StageMove, action.StageRestore, action.StageDiscard)
}

// followedToPush reports whether the commits that a branch has are still all there
// after an earlier call, and still not on the remote.
func followedToPush(p Prior) bool {
	return !slices.ContainsFunc(p.Actions, func(a action.Action) bool {
		switch a := a.(type) {
		case action.MoveRef:
			return !call.OneOf(a.Command, "commit merge checkout switch tag")
		case action.Commit:
			return a.Amend
		}
		return false
	})
}

func (j *Judge) pushedPaths(r *repo.Repo, p *config.Policy, pushed action.Push) ([]string, error) {
	plan, err := j.pushes.Plan(pushed)
	if err != nil {
		return nil, err
	}
	var tips []string
	moved := false
	for _, u := range plan.Updates {
		switch {
		case u.Deletes():
		case u.Commit != "":
			tips = append(tips, u.Commit)
		case u.MovedBy != "":
			// A commit made in this command was judged on its own. What is left
			// is where the branch starts from.
			tip, err := commitOf(r, cmp.Or(u.Start, "HEAD"))
			if err != nil {
				return nil, err
			}
			tips, moved = append(tips, tip...), true
		case pushed.Repo.Added == nil:
			return nil, errUnknownTip
		}
	}
	if moved {
		more, err := j.joined(r)
		if err != nil {
			return nil, err
		}
		tips = append(tips, more...)
	}
	settings, err := j.reader.Config(pushed.Repo)
	if err != nil {
		return nil, err
	}
	remote := string(plan.Remote)
	if _, named := settings.Get("remote." + remote + ".url"); !named {
		remote = ""
	}
	return claim.Pushed(r, remote, p.BaseBranch, tips)
}

// joined returns the existing commits that earlier calls merge into a branch of
// r, or reset one to. It fails if they make commits that were never judged.
func (j *Judge) joined(r *repo.Repo) (commits []string, err error) {
	var revisions []call.Word
	for _, s := range j.steps {
		target, _ := action.Target(s.Action)
		if other, err := j.Finder.For(target); err != nil || other.CommonDir != r.CommonDir {
			continue
		}
		switch a := s.Action.(type) {
		case action.Merge:
			revisions = append(revisions, a.Heads...)
		case action.MoveRef:
			switch a.Command {
			case "cherry-pick", "revert", "am":
				return nil, claim.UnknownError(a.Command)
			case "reset":
				revisions = append(revisions, a.To)
			}
		}
	}
	slices.Sort(revisions)
	for _, revision := range slices.Compact(revisions) {
		if !revision.Known() {
			return nil, errUnknownTip
		}
		commit, err := commitOf(r, string(revision))
		if err != nil {
			return nil, err
		}
		commits = append(commits, commit...)
	}
	return commits, nil
}

// commitOf returns the commit that a revision names, or none.
func commitOf(r *repo.Repo, revision string) ([]string, error) {
	id, err := r.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if repo.Exited(err, 1) {
		return nil, nil
	}
	return []string{id}, err
}
