package rules

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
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

// Discards returns the ways in which the call that was judged last may destroy files.
func (j *Judge) Discards() []action.Discard { return j.discards }

// Arguments returns those of the git or gh call that was judged last, from the
// subcommand on and after any alias.
func (j *Judge) Arguments() []call.Arg {
	if n := len(j.reader.Commands); n > 0 {
		return j.reader.Commands[n-1]
	}
	return nil
}

// ownCommand keeps the gate's controls that are meant for people from the agent.
func (j *Judge) ownCommand(c call.Call) {
	if f, found := Bypasses(c); found {
		j.found = append(j.found, f)
	}
	if c.Program() != "shgate" || slices.ContainsFunc(c.Args, asksHelp) {
		return
	}
	var words []call.Word
	forced := false
	for _, arg := range c.Args[1:] {
		if strings.HasPrefix(string(arg.Word), "-") {
			forced = forced || call.OneOf(strings.TrimLeft(string(arg.Word), "-"), "force force=true force=1")
		} else {
			words = append(words, arg.Word)
		}
	}
	switch {
	case len(words) == 0:
	case words[0] == "review" && slices.Contains(words[:min(3, len(words))], "record") && !slices.Contains(words, "skip"):
		j.found = append(j.found, Finding{
			Rule:    string(config.RuleReview),
			What:    "shgate review record is for people and CI.",
			Instead: "Run the reviewer subagent, which earns the marker itself. shgate review status says how.",
		})
	case words[0] == "allow":
		j.found = append(j.found, Finding{
			Rule:    Bypass,
			What:    "shgate allow is for people.",
			Instead: "Tell the user why the command must run, and ask them to run shgate allow in a terminal of their own.",
		})
	case words[0] == "claim" && slices.Contains(words, "release") && forced:
		j.found = append(j.found, Finding{
			Rule:    string(config.RuleClaim),
			What:    "shgate claim release --force is for people.",
			Instead: "Wait for the claim to expire, or ask the user to release it.",
		})
	}
}

func asksHelp(a call.Arg) bool { return a.Word == "--help" || a.Word == "-h" }
