// Package rules turns actions, the policy and facts about a repository into
// findings. It knows no shell syntax, and imports only packages below gate/.
package rules

import (
	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/config"
)

// The names of denials that no policy can switch off.
const (
	Unclear  = "unclear"  // a rule needs something that cannot be known
	Policy   = "policy"   // the policy does not load
	Bypass   = "bypass"   // the command would switch the shim off
	Internal = "internal" // the gate failed, or could not read its input
)

// A Finding is one rule that a call breaks.
type Finding struct {
	Rule string
	// Ask says that the user decides; otherwise the call is denied.
	Ask bool
	// What says what is wrong, and Instead what to do. Both are sentences.
	What, Instead string
}

// Outranks reports whether f decides over g: a denial over a question, and then
// a rule that is known to be broken over one that may be.
func (f Finding) Outranks(g Finding) bool {
	if f.Ask != g.Ask {
		return g.Ask
	}
	return f.Rule != Unclear && g.Rule == Unclear
}

// Doubted returns the finding for a call that may be another than it seems.
func (f Finding) Doubted(why string) Finding {
	if f.Rule == Unclear {
		return f
	}
	return Finding{Unclear, f.Ask, why + " It may break the rule " + f.Rule + ": " + f.What, "Name the program in the command itself."}
}

// An effectRule forbids an effect outright.
type effectRule struct {
	rule          config.Rule
	effects       action.Effect
	what, instead string
}

const insteadOfForce = "Push new commits without force, merging the remote's first if need be. If history must be rewritten, ask the user to push."

var effectRules = [...]effectRule{
	{
		config.RuleForcePush, action.Force | action.Lease,
		"A forced push can overwrite commits on the remote.",
		insteadOfForce,
	},
	{
		config.RuleNoVerify, action.SkipHooks,
		"This skips the repository's git hooks.",
		"Run it with the hooks on, and fix what they report.",
	},
	{
		config.RulePRDraft, action.OpenReady,
		"This opens a pull request that is not a draft.",
		"Open it as a draft (gh pr create --draft). A person marks it ready.",
	},
	{
		config.RulePRReady, action.MarkReady,
		"This marks a pull request ready for review.",
		"Leave it a draft, and tell the user that it is ready.",
	},
	{
		config.RulePRMerge, action.MergePR,
		"This merges a pull request, or enables auto-merge.",
		"Tell the user that it is ready. A person merges it.",
	},
	{
		config.RulePRReview, action.JudgePR,
		"This approves a pull request, or requests changes.",
		"Leave a comment (gh pr review --comment). A person gives the verdict.",
	},
	{
		config.RulePRPeople, action.SetPeople,
		"This changes a pull request's reviewers or assignees.",
		"Leave them as they are, and tell the user whom you suggest.",
	},
}

// forbidden returns the effects that the rule denies under a policy.
func (r effectRule) forbidden(p *config.Policy) action.Effect {
	if p.Push.AllowLease {
		return r.effects &^ action.Lease
	}
	return r.effects
}

// writes are the effects that a broken policy denies.
const writes = ^(action.SkipHooks)

// guard returns the strictest rule that is on and looks at one of the effects.
func guard(p *config.Policy, effects action.Effect) (rule config.Rule, mode config.Mode) {
	mode = config.Off
	consider := func(r config.Rule, cares action.Effect) {
		if m := p.Mode(r); effects.Has(cares) && m != config.Off && mode != config.Deny && m != mode {
			rule, mode = r, m
		}
	}
	for _, r := range effectRules {
		consider(r.rule, r.forbidden(p))
	}
	consider(config.RulePRTitle, action.SetTitle)
	if len(p.ProtectedBranches) > 0 {
		consider(config.RuleProtectedBranch, action.Publish|action.Administer)
	}
	if len(p.ReviewsBefore(config.BeforePush)) > 0 {
		consider(config.RuleReview, action.Publish)
	}
	return rule, mode
}
