package gate

import "github.com/shgate/shgate/gate/rules"

// Check judges a command. It runs no part of it, changes no state, and is safe
// for concurrent use.
func Check(Request) Verdict {
	return Verdict{Decision: Deny, Rule: rules.Internal, Reason: "shgate: internal: the rules are not built yet"}
}
