package rules

import (
	"errors"
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/claim"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/repo"
)

// Owner returns the agent that a call is made for, as the shim would see it.
func Owner(c call.Call, env config.Env, session string) string {
	if v, ok := c.Lookup(claim.AgentVariable); ok && v.Value.Known() {
		env = append(slices.Clip(env), v.Name+"="+string(v.Value))
	}
	return claim.Owner(env, session)
}

// claims applies the claim rule. It sees every action, since earlier ones change
// what a commit records.
func (j *Judge) claims(c call.Call, a action.Action) {
	target, ok := action.Target(a)
	if !ok || j.Finder == nil {
		return
	}
	if merge, ok := a.(action.Merge); ok && merge.Continue {
		a = action.Commit{Repo: target}
	}
	j.steps = append(j.steps, claim.Step{Action: a, Call: c})
	if !a.Effects().Has(action.Record | action.Publish) {
		return
	}
	p, _ := j.policy(target)
	if p.Mode(config.RuleClaim) == config.Off {
		return
	}
	r, err := j.Finder.For(target)
	if err != nil || r.Missing != "" {
		return // it is not known or is still to be made; the shim sees the real call
	}
	breach, err := claim.Registry{Repo: r}.Classify(Owner(c, j.Finder.Env, j.Session), func() ([]string, error) {
		if pushed, ok := a.(action.Push); ok {
			return j.pushedPaths(r, pushed)
		}
		return claim.Committed(j.Finder, j.steps)
	})
	switch {
	case errors.Is(err, errUnknownTip):
		j.needs(p, config.RuleClaim, "the commits that are pushed")
	case err != nil:
		j.breaks(p, config.RuleClaim, "Agents hold claims here, and the gate cannot tell whether this breaks one: "+err.Error(),
			"Mend that and try again, or ask the user to.")
	case breach != nil:
		j.breaks(p, config.RuleClaim, breach.What, breach.Instead)
	}
}

var errUnknownTip = errors.New("the pushed commit is not known")

func (j *Judge) pushedPaths(r *repo.Repo, pushed action.Push) ([]string, error) {
	plan, err := j.pushes.Plan(pushed)
	if err != nil {
		return nil, err
	}
	var tips []string
	for _, u := range plan.Updates {
		switch {
		case u.Commit != "":
			tips = append(tips, u.Commit)
		case u.MovedBy != "":
			// A commit made in this command was judged on its own. What is left
			// is the branch as it is now, or HEAD if it is still to be made.
			for _, revision := range [...]string{"refs/heads/" + u.Branch, "HEAD"} {
				if tip, err := r.Git("rev-parse", "--verify", "--quiet", revision); err == nil {
					tips = append(tips, tip)
					break
				} else if !repo.Exited(err, 1) {
					return nil, err
				}
			}
		case !u.Deletes():
			return nil, errUnknownTip
		}
	}
	settings, err := j.reader.Config(pushed.Repo)
	if err != nil {
		return nil, err
	}
	remote := string(plan.Remote)
	if _, named := settings.Get("remote." + remote + ".url"); !named {
		remote = ""
	}
	return claim.Pushed(r, remote, tips)
}
