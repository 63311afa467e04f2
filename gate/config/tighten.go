package config

import (
	"cmp"
	"slices"
)

// Tightened returns p with all that q demands added, so that it passes nothing
// which either would stop.
func (p *Policy) Tightened(q *Policy) *Policy {
	both := p.Following(q)
	both.InRepo = p.InRepo || q.InRepo
	both.Files = union(p.Files, q.Files)
	both.BaseBranch = cmp.Or(p.BaseBranch, q.BaseBranch)
	both.ProtectedBranches = union(p.ProtectedBranches, q.ProtectedBranches)
	both.Push.AllowLease = p.Push.AllowLease && q.Push.AllowLease
	both.Reviews = slices.Clone(p.Reviews)
	for _, r := range q.Reviews {
		if !slices.ContainsFunc(p.Reviews, func(own Review) bool { return own.Name == r.Name }) {
			both.Reviews = append(both.Reviews, r)
		}
	}
	if p.Mode(RulePRTitle) == Off {
		both.Title = q.Title
	}
	if !p.Stop.Enabled && q.Stop.Enabled {
		both.Stop = q.Stop
	}
	for i := range rules {
		both.modes[i] = stricter(both.modes[i], q.modes[i])
	}
	both.origins = slices.Concat(q.origins, p.origins)
	return both
}

// Following returns p with the parts of a project's policy that follow its agent
// into any directory: the forbid entries, the wrappers and the tamper rule.
func (p *Policy) Following(project *Policy) *Policy {
	both := *p
	both.Wrappers = union(p.Wrappers, project.Wrappers)
	both.Forbids = nil
	for _, from := range [...]*Policy{p, project} {
		for _, f := range from.Forbids {
			f.Mode = cmp.Or(f.Mode, from.Mode(RuleForbid))
			again := slices.ContainsFunc(both.Forbids, func(other Forbid) bool { return other.Origin == f.Origin && other.Command == f.Command })
			if from.Mode(RuleForbid) != Off && !again {
				both.Forbids = append(both.Forbids, f)
			}
		}
	}
	for _, rule := range [...]Rule{RuleForbid, RuleTamper} {
		i := slices.Index(rules[:], rule)
		both.modes[i] = stricter(p.modes[i], project.modes[i])
	}
	return &both
}

func stricter(a, b Mode) Mode {
	order := []Mode{Off, Save, Ask, Deny}
	return order[max(slices.Index(order, a), slices.Index(order, b))]
}

func union(a, b []string) []string {
	all := slices.Clone(a)
	for _, s := range b {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	return all
}
