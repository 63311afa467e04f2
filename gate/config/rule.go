package config

import "slices"

// A Rule is a key of the [rules] table.
type Rule string

// The rules that a policy can set.
const (
	RuleForcePush       Rule = "force-push"
	RuleNoVerify        Rule = "no-verify"
	RulePRDraft         Rule = "pr-draft"
	RulePRReady         Rule = "pr-ready"
	RulePRMerge         Rule = "pr-merge"
	RulePRReview        Rule = "pr-review"
	RulePRPeople        Rule = "pr-people"
	RuleClaim           Rule = "claim"
	RulePRTitle         Rule = "pr-title"
	RuleReview          Rule = "review"
	RuleProtectedBranch Rule = "protected-branch"
	RuleForbid          Rule = "forbid"
	RuleTamper          Rule = "tamper"
	RuleLostWork        Rule = "lost-work"
)

var rules = [...]Rule{
	RuleForcePush, RuleNoVerify, RulePRDraft, RulePRReady, RulePRMerge, RulePRReview,
	RulePRPeople, RuleClaim, RulePRTitle, RuleReview, RuleProtectedBranch, RuleForbid,
	RuleTamper, RuleLostWork,
}

// A Mode is what happens to a call that breaks a rule.
type Mode string

// The modes.
const (
	Deny Mode = "deny"
	Ask  Mode = "ask"
	Off  Mode = "off"
	Save Mode = "save" // for [RuleLostWork] alone: save the work, then pass
)

// Mode returns a rule's mode. Unless [rules] says otherwise, a rule that needs
// settings is on once it has them. A rule that no policy can set is [Deny].
func (p *Policy) Mode(rule Rule) Mode {
	if i := slices.Index(rules[:], rule); i >= 0 {
		return p.modes[i]
	}
	return Deny
}
