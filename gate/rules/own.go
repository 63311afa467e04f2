package rules

import (
	"slices"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
)

// BypassVariable lets a person's call through the shim.
const BypassVariable = "SHGATE_BYPASS"

// Bypasses finds fault with a call that has [BypassVariable] set.
func Bypasses(c call.Call) (f Finding, found bool) {
	v, ok := c.Lookup(BypassVariable)
	return Finding{
		Rule:    Bypass,
		What:    BypassVariable + " switches the gate off, and is for people.",
		Instead: "Run the command without it. If a rule is in the way, tell the user.",
	}, ok && !v.Unset && v.Value != "" && v.Value != "0"
}

// ownCommand keeps the gate's controls that are meant for people from the agent.
func (j *Judge) ownCommand(c call.Call) {
	if f, found := Bypasses(c); found {
		j.found = append(j.found, f)
	}
	if c.Program() == "shgate" && startsWith(c.Args[1:], []string{"review", "record"}) && !slices.ContainsFunc(c.Args, asksHelp) {
		j.found = append(j.found, Finding{
			Rule:    string(config.RuleReview),
			What:    "shgate review record is for people and CI.",
			Instead: "Run the reviewer subagent, which earns the marker itself. If a review cannot apply: shgate review skip NAME --reason TEXT.",
		})
	}
}

func asksHelp(a call.Arg) bool { return a.Word == "--help" || a.Word == "-h" }
