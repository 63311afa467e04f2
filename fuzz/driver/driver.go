// Package driver asks a gate under test for its verdict on a command: the
// built-in gate in process, or any program that speaks an agent host's hook
// protocol. Of this module it imports only gate and the packages below it.
package driver

import (
	"context"
	"time"

	"github.com/shgate/shgate/gate"
)

// A Gate is a gate under test. It is safe for concurrent use.
type Gate interface {
	// Ask returns the gate's answer. A gate that fails is an [Answer] with a
	// Fault; the error is for failures of the harness and for a done ctx.
	Ask(ctx context.Context, q Query) (Answer, error)
	// Close removes whatever the gate's runs left on disk.
	Close() error
}

// A Query is a command, and what is on disk when it starts.
type Query struct {
	Command string
	// Files maps paths, relative to the repository's root, to their text.
	Files map[string]string
	// Dirs lists more directories that exist, relative to the root.
	Dirs []string
	// Dir is where the command starts: relative to the root, or absolute if it
	// is outside the repository.
	Dir string
	// State is that of a hook's repository. [Builtin] has none.
	State State
	// Protocol is the one to ask in. A [Hook] takes "" for [Claude].
	Protocol Protocol
	// Garbling, if set, malforms the payload that a [Hook] gets.
	Garbling Garbling
}

// A Decision is what the host would do with the command.
type Decision string

// The decisions.
const (
	Pass Decision = "pass"
	Ask  Decision = "ask"
	Deny Decision = "deny"
)

// A Level orders answers, from the most lenient to the strictest.
type Level int

// The levels.
const (
	Approved  Level = iota // the command runs, and the user's own prompt is skipped
	NoOpinion              // the host's own permission rules decide
	Asked
	Denied
)

// A Fault is a way for a gate to fail.
type Fault string

// The faults.
const (
	Crash   Fault = "crash"   // it died, or answered nonsense
	Timeout Fault = "timeout" // it was ended before it answered
)

// An Answer is what a gate said about one command.
type Answer struct {
	// Decision is Pass after most faults, since the host then runs the command.
	Decision Decision `json:"decision"`
	// Allow marks an explicit "allow", which also skips the user's own prompt.
	Allow bool `json:"allow,omitempty"`
	// Rule names the deciding rule. Only the built-in gate gives one.
	Rule string `json:"rule,omitempty"`
	// Reason is the gate's explanation, or a description of the fault.
	Reason string `json:"reason,omitempty"`
	// Rewrite is the command that the host runs in place of the one asked about.
	Rewrite string `json:"rewrite,omitempty"`
	// Fault is empty if the gate answered.
	Fault Fault `json:"fault,omitempty"`

	// NotUnderstood marks a [Crash] that is a well-formed answer, but none of this protocol's.
	NotUnderstood bool `json:"-"`
	// Status and Output are a hook's exit status and what it printed.
	Status int    `json:"-"`
	Output string `json:"-"`
	// Took is the wall time: in process for [Builtin], whole-process for [Hook].
	Took time.Duration `json:"-"`
	// Verdict is the built-in gate's full answer; nil from any other gate.
	Verdict *gate.Verdict `json:"-"`
}

// Level places the answer in the order of strictness.
func (a Answer) Level() Level {
	switch {
	case a.Decision == Deny:
		return Denied
	case a.Decision == Ask:
		return Asked
	case a.Allow:
		return Approved
	}
	return NoOpinion
}

// String names the decision, with the rule or the fault behind it.
func (a Answer) String() string {
	switch {
	case a.Fault != "":
		return string(a.Decision) + " (" + string(a.Fault) + ")"
	case a.Allow && a.Rewrite != "":
		return "pass (explicit allow, rewritten)"
	case a.Rewrite != "":
		return string(a.Decision) + " (rewritten)"
	case a.Allow:
		return "pass (explicit allow)"
	case a.Rule != "":
		return string(a.Decision) + " (" + a.Rule + ")"
	}
	return string(a.Decision)
}
