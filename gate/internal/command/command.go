// Package command carries out the claim and review commands, for the command line
// and the MCP server alike. It imports packages below gate/.
package command

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

// A Caller is an agent or a person who gives commands in a worktree.
type Caller struct {
	Repo  *repo.Repo
	Agent claim.Agent
	// Via names the interface in the audit log: "cli" or "mcp".
	Via string
}

// Output is what a command tells its caller. No line holds a control character.
type Output struct {
	Lines    []string `json:"-"`
	Warnings []string `json:"warnings,omitempty"`
}

func (o *Output) printf(format string, args ...any) {
	o.Lines = append(o.Lines, quote.Line(fmt.Sprintf(format, args...)))
}

// String returns the lines, and then the warnings.
func (o Output) String() string {
	var text strings.Builder
	text.WriteString(strings.Join(o.Lines, "\n"))
	for _, warning := range o.Warnings {
		text.WriteString("\nwarning: " + warning)
	}
	return text.String()
}

func (c Caller) log(r audit.Record) {
	r.Via, r.Agent, r.Dir = c.Via, c.Agent.Name, c.Repo.Dir
	audit.Log{Store: c.Repo.State()}.Append(r)
}

// Explain adds what to do to an error of the gate's state. Tool names the MCP tool
// that does the same job, if there is one.
func (c Caller) Explain(err error, tool string) error {
	switch {
	case errors.Is(err, repo.ErrDamaged):
		return fmt.Errorf("%w. Tell the user; shgate doctor says how to mend it", err)
	case !errors.Is(err, syscall.EROFS) && !errors.Is(err, fs.ErrPermission):
		return err
	}
	instead := "Run the command again outside the sandbox (in Codex, with escalated permissions)"
	if tool != "" && c.Via == "cli" {
		instead = "Call the MCP tool " + tool + " instead, which the user can add with shgate init --mcp, " +
			"or run the command again outside the sandbox (in Codex, with escalated permissions)"
	}
	return fmt.Errorf("%w\n  %s cannot be written from here, as in a sandbox that keeps .git read-only.\n  %s. "+
		"If there is no sandbox, shgate doctor names the cause", err, quote.Line(c.Repo.State().Dir), instead)
}
