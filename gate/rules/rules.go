// Package rules turns actions, the policy and facts about a repository into
// findings. It knows no shell syntax.
package rules

// The names of denials that no policy can switch off.
const (
	Unclear  = "unclear"  // a rule needs something that cannot be known
	Policy   = "policy"   // the policy does not load
	Internal = "internal" // the gate failed, or could not read its input
)
