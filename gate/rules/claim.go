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
	if merge, ok := a.(action.Merge); ok && merge.Continue {
		a = action.Commit{Repo: target}
	}
	if j.Finder != nil {
		j.steps = append(j.steps, claim.Step{Action: a, Call: c})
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
	r, err := j.Finder.For(target)
	if err != nil || r.Missing != "" {
		return // it is not known or is still to be made; the shim sees the real call
	}
	if !j.claimed(r, p) {
		return
	}
	breach, err := claim.Registry{Repo: r}.Classify(j.Agent.For(c, j.Finder.Env), func() ([]string, error) {
		j.classified++
		if j.classified > maxClassified {
			return nil, errTooMany
		}
		if pushed, ok := a.(action.Push); ok {
			return j.pushedPaths(r, p, pushed)
		}
		return claim.Committed(j.Finder, j.steps)
	})
	switch {
	case errors.Is(err, errUnknownTip):
		j.needs(p, config.RuleClaim, "the commits that are pushed")
	case err != nil:
		j.breaks(p, config.RuleClaim, "Agents hold claims here, and the gate cannot tell whether this breaks one: "+err.Error(),
			"Mend that and try again, or tell the user; shgate doctor checks the stored claims.")
	case breach != nil:
		j.breaks(p, config.RuleClaim, breach.What, breach.Instead)
	}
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
		case u.Commit != "":
			tips = append(tips, u.Commit)
		case u.MovedBy != "":
			// A commit made in this command was judged on its own. What is left
			// is the branch as it is now, or HEAD if it is still to be made.
			tip, err := commitOf(r, "refs/heads/"+u.Branch)
			if tip == nil && err == nil {
				tip, err = commitOf(r, "HEAD")
			}
			if err != nil {
				return nil, err
			}
			tips, moved = append(tips, tip...), true
		case !u.Deletes():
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
				return nil, fmt.Errorf("what is pushed after git %s cannot be known beforehand; push in a command of its own", a.Command)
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
