package rules

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/saved"
	"github.com/shgate/shgate/gate/push"
)

// remoteLoss applies the rule lost-work to an action that deletes or overwrites a
// remote's refs.
func (j lostRule) remoteLoss(c call.Call, a action.Action) (findings []Finding) {
	target := action.Repo{Dir: c.Dir}
	var deletes bool
	var makePlan func(base string) (push.Plan, error)
	switch a := a.(type) {
	case action.Push:
		target = a.Repo
		makePlan = func(string) (push.Plan, error) { return j.pushes.Plan(a) }
		deletes = a.Prune || a.Mirror || a.Deletes()
	case action.RemoteRef:
		makePlan = func(base string) (push.Plan, error) { return j.pushes.PlanRef(a, target, base) }
		deletes = a.Commit == ""
	default:
		return nil
	}
	forces := a.Effects().Has(action.Force | action.Lease)
	if !deletes && !forces {
		return nil
	}
	p, _ := j.policy(target)
	mode := p.Mode(config.RuleLostWork)
	_, forceMode := guard(p, a.Effects()&(action.Force|action.Lease))
	if mode == config.Off || !deletes && forceMode == config.Deny {
		return nil
	}
	loss := j.Work.begin()
	plan, err := makePlan(p.BaseBranch)
	loss.Err = err
	r, err := j.Work.Finder.For(target.Shared())
	for _, u := range plan.Updates {
		if u.Deletes() && isBase(p, plan, u.Dst) {
			findings = append(findings, lost(mode, "This deletes "+short(u.Dst)+", the remote's base branch. No save can make up for that.", "Leave that to a person."))
		}
		if err != nil || r.Missing != "" || !u.Deletes() && !forces {
			continue
		}
		drop := saved.Drop{Ref: u.Dst, Gone: j.past.merged, MayKeep: j.earlier(c, r, loss).keeps}
		if !u.Deletes() {
			drop.Keeps = []call.Word{call.Word(u.Commit)}
		}
		// Whether history may be rewritten is for the rule force-push to say.
		loss.In(r).Maybe(!u.Deletes() || u.MovedBy != "" || c.Guess).DropRemoteRef(string(plan.Remote), drop)
	}
	if pushed, _ := a.(action.Push); (pushed.Prune || pushed.Mirror) && err == nil && r.Missing == "" {
		j.pruned(loss.In(r), plan)
	}
	return append(findings, j.weigh(c, mode, loss)...)
}

// pruned adds the remote's branches that a push prunes though the plan does not show
// it: those that were not fetched, and those whose local ones may be deleted first.
func (j lostRule) pruned(k saved.Look, plan push.Plan) {
	drop := saved.Drop{Ref: "refs/heads/" + call.Unknown, Gone: j.past.merged}
	for _, u := range plan.Updates {
		if u.Commit != "" || u.MovedBy == "git commit" {
			drop.Except = append(drop.Except, string(u.Dst))
		}
	}
	if slices.ContainsFunc(plan.Updates, func(u push.Update) bool { return strings.HasPrefix(string(u.Dst), "refs/heads/") }) {
		k.Maybe(true).DropRemoteRef(string(plan.Remote), drop)
	}
}

// isBase reports whether a ref is the remote's base branch. Where nothing says which
// that is, it goes by the usual names.
func isBase(p *config.Policy, plan push.Plan, ref call.Word) bool {
	name, isBranch := strings.CutPrefix(string(ref), "refs/heads/")
	base, _ := plan.Base(p.BaseBranch)
	return isBranch && (name == base || base == "" && (name == "main" || name == "master"))
}
