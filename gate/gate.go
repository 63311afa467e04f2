// Package gate decides whether a shell command may run. [Check] is the one
// decision path of the hook, the shim, the fuzzer and replay: text becomes
// calls (gate/shell), calls become actions (gate/action), and actions meet the
// policy (gate/rules). It imports only packages below gate/.
package gate

import (
	"strings"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/allow"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/saved"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/shell"
)

// A Request is one command to be judged.
type Request struct {
	// Command is the shell text.
	Command string
	// Call, if set, is judged instead of Command: a real call that the shim
	// holds, with nothing left to expand.
	Call *call.Call
	// Tool, if set, is judged instead: a call of one of the host's other tools.
	Tool *Tool
	// Dir is where Command starts, absolute; "" if that is not known.
	Dir string
	// Project is the directory that the agent's host works on, if it names one.
	// Its forbid entries hold wherever Dir is.
	Project string
	// Env is the gate's own environment, as from [os.Environ]. Nil is empty.
	Env []string
	// InputUnseen says that the agent can type into a running command unseen.
	InputUnseen bool
	// Session is the host's session id.
	Session string
	// Agent makes the calls and owns claims, as far as the host says.
	Agent claim.Agent
	// Turn tells [Enforce] which hook is judging which tool call.
	Turn allow.Turn

	// Finder, if set, is used instead of a new one for Env.
	Finder *repo.Finder
	// Policy, if set, holds everywhere, and no policy file is read.
	Policy *config.Policy
	// Files, if set, stands in for the disk when scripts and input are read.
	Files Files
	// Lookup, if set, stands in for git's and gh's stored configuration.
	// [NoConfig] has none. With a Policy too, no repository is read.
	Lookup action.Lookup
	// Replay judges a command out of its time. Nothing is read from disk or
	// changed, a nil Policy is the default one, and a rule that needs the
	// repository is listed in [Verdict.Undecided].
	Replay bool
	// EveryShell is [shell.Options.EveryShell].
	EveryShell bool
	// Timeout, if not zero, bounds the time that Check takes. A command that
	// runs past it is judged as text that could not be read.
	Timeout time.Duration
	// Late, if set, is given that verdict on another goroutine, while Check goes
	// on. A program that ends there is spared the goroutine that Check would
	// otherwise have to wait for.
	Late func(Verdict)
}

// A Tool is a call of a file tool or an MCP tool.
type Tool struct {
	host.Tool
	// Edits holds what a file tool does. It is nil for any other.
	Edits []host.Change
}

// text returns the command, or what stands for it in a message or the log.
func (r Request) text() string {
	switch {
	case r.Call != nil:
		return r.Call.String()
	case r.Tool == nil:
		return r.Command
	case r.Tool.Edits == nil:
		return r.Tool.Name + " " + r.Tool.Input
	}
	var text strings.Builder
	text.WriteString(r.Tool.Name)
	for _, edit := range r.Tool.Edits {
		text.WriteString(" " + quote.Word(edit.Path))
	}
	return text.String()
}

// Files is a read-only view of a disk. Paths are absolute.
type Files interface {
	// ReadFile returns the text of a regular file of at most [shell.MaxText] bytes.
	ReadFile(path string) (text string, ok bool)
	IsDir(path string) bool
}

// A Decision is what happens to a command.
type Decision int

// The decisions, the weakest first.
const (
	Pass Decision = iota
	Ask
	Deny
)

// String returns "pass", "ask" or "deny".
func (d Decision) String() string { return [...]string{"pass", "ask", "deny"}[d] }

// A Verdict is the answer to a [Request].
type Verdict struct {
	Decision Decision
	// Rule names the rule that decided, "" on a pass. Beside the rules of the
	// policy there are [rules.Unclear], [rules.Policy] and [rules.Internal].
	Rule string
	// Reason starts with "shgate:" and says what to do instead; "" on a pass.
	Reason string
	// Calls holds the calls to git, gh, unknown programs and programs that the
	// policy forbids, reading after reading. Calls that a call leads to, as
	// through a "!" alias, follow it.
	Calls []Step
	// Unread holds the text whose calls may be missing from Calls.
	Unread []shell.Unread
	// Inexact says why Calls may hold a call that no shell makes, if it may.
	Inexact string
	// Writes holds the files that redirections may open for writing.
	Writes []call.Write
	// OpenShell says that the command may start a shell that reads the agent's input.
	OpenShell bool
	// Work is what the analysis cost, in units that are the same on every machine.
	Work int
	// Undecided names the rules that a replay could not apply.
	Undecided []string
	// Notes are for the user even on a pass, such as a skipped review.
	Notes []string

	// These save [Record] from looking again.
	finder    *repo.Finder
	unclaimed string
	granted   bool // a person let the command through
	redactor  func() Redactor
	repos     []*repo.Repo
	sweeps    bool
	work      *saved.Survey // what the command would destroy
}

// Redactor returns what makes the verdict's calls fit to be shown. Its Reason is
// so already.
func (v Verdict) Redactor() Redactor {
	if v.redactor == nil {
		return new(check).redactor()
	}
	return v.redactor()
}

// A Step is one call and what it would do.
type Step struct {
	call.Call
	Actions []action.Action
	// Depth is 0 for a call that the shell makes, and one more for each git or
	// gh call that it runs under.
	Depth int
	// Breaks says that the call breaks a rule, or may.
	Breaks bool

	reading int
}

// NoConfig is the [action.Lookup] of a machine with no stored configuration.
type NoConfig struct{}

// GitConfig implements [action.Lookup].
func (NoConfig) GitConfig(action.Repo) (action.Config, error) { return nil, nil }

// Branch implements [action.Lookup].
func (NoConfig) Branch(action.Repo) (string, error) { return "", nil }

// CommonDir implements [action.Lookup].
func (NoConfig) CommonDir(action.Repo) (string, error) { return "", nil }

// GHAliases implements [action.Lookup].
func (NoConfig) GHAliases([]call.Var) (map[string]string, error) { return nil, nil }
