package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/internal/command"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

// checkTime bounds a verdict, as in the hook.
const checkTime = 8 * time.Second

type acquireArgs struct {
	Target     string   `json:"target" jsonschema:"a name for the piece of work, such as login-form"`
	Scope      []string `json:"scope,omitempty" jsonschema:"globs or folders to claim, from the top of the work tree; left out or empty, the scope stays as it is"`
	ClearScope bool     `json:"clear_scope,omitempty" jsonschema:"drop the scope"`
	TTL        string   `json:"ttl,omitempty" jsonschema:"how long the claim lasts after your last command, such as 45m or 2h; by default the policy's"`
	common
}

type ownArgs struct {
	Target string `json:"target,omitempty" jsonschema:"the claim; by default all of yours"`
	common
}

type resumeArgs struct {
	Target string `json:"target" jsonschema:"the claim"`
	common
}

type statusArgs struct {
	Commit string `json:"commit,omitempty" jsonschema:"a revision; by default HEAD"`
	common
}

type skipArgs struct {
	Name   string `json:"name" jsonschema:"the review"`
	Reason string `json:"reason" jsonschema:"why it cannot apply; the user reads this"`
	statusArgs
}

type checkArgs struct {
	Command string `json:"command" jsonschema:"shell text"`
	common
}

func addTools(s *mcp.Server) {
	// Hosts ask the user before a call that may destroy something or reach out.
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	writes := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}

	addTool(s, "claim_acquire", writes, acquire,
		"Claim a named target and the paths in its scope, so that other agents cannot commit or push changes to them. Fails if another agent holds the target.")
	addTool(s, "claim_heartbeat", writes, func(req *mcp.CallToolRequest, in ownArgs) (command.Claims, error) {
		return as(req, in.common, in.Target, func(c command.Caller) (command.Claims, error) { return c.Heartbeat(in.Target) })
	}, "Renew your claims. Each shell command of yours does so too.")
	addTool(s, "claim_release", writes, func(req *mcp.CallToolRequest, in ownArgs) (command.Claims, error) {
		return as(req, in.common, in.Target, func(c command.Caller) (command.Claims, error) { return c.Release(in.Target) })
	}, "Give up your claims.")
	addTool(s, "claim_resume", writes, func(req *mcp.CallToolRequest, in resumeArgs) (command.Claims, error) {
		return as(req, in.common, in.Target, func(c command.Caller) (command.Claims, error) { return c.Resume(in.Target) })
	}, "Take up a claim whose work you carry on: after a restart in its worktree, or from a subagent of yours that has finished. It is logged.")
	addTool(s, "claim_list", reads, func(req *mcp.CallToolRequest, in common) (command.Claims, error) {
		return as(req, in, "", command.Caller.List)
	}, "List all agents' live claims.")
	addTool(s, "review_status", reads, func(req *mcp.CallToolRequest, in statusArgs) (command.Reviews, error) {
		return as(req, in.common, "", func(c command.Caller) (command.Reviews, error) { return c.ReviewStatus(cmp.Or(in.Commit, "HEAD")) })
	}, "Say which reviews a commit still lacks, and how to get them.")
	addTool(s, "review_skip", writes, skip,
		"Leave out a review that cannot apply. The reason is logged, and shown to the user at the push.")
	addTool(s, "check", reads, check,
		"Say whether the gate would let a shell command run, and if not why. Nothing is run or logged.")
}

// addTool adds a tool whose result is given both as text and as JSON.
func addTool[In any, Out fmt.Stringer](s *mcp.Server, name string, hints *mcp.ToolAnnotations, handle func(*mcp.CallToolRequest, In) (Out, error), description string) {
	tool := &mcp.Tool{Name: name, Description: description, Annotations: hints}
	mcp.AddTool(s, tool, func(_ context.Context, req *mcp.CallToolRequest, in In) (*mcp.CallToolResult, any, error) {
		out, err := handle(req, in)
		if err != nil {
			return nil, nil, errors.New("shgate: " + strings.TrimPrefix(quote.Text(err.Error()), "shgate: "))
		}
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: out.String()}}}, out, nil
	})
}

// as carries out a command for the agent that makes the call.
func as[Out any](req *mcp.CallToolRequest, in common, target string, do func(command.Caller) (Out, error)) (out Out, err error) {
	caller, err := in.caller(req, target)
	if err == nil {
		out, err = do(caller)
	}
	if err != nil && caller.Repo != nil {
		err = caller.Explain(err, "")
	}
	return out, err
}

func acquire(req *mcp.CallToolRequest, in acquireArgs) (command.Claims, error) {
	return as(req, in.common, in.Target, func(c command.Caller) (command.Claims, error) {
		ttl, err := time.ParseDuration(in.TTL)
		if in.TTL != "" && (err != nil || ttl <= 0) {
			return command.Claims{}, fmt.Errorf("ttl %.40q is not a duration above zero, such as 45m or 2h", in.TTL)
		}
		return c.Acquire(in.Target, command.AcquireOptions{Scope: in.Scope, ClearScope: in.ClearScope, TTL: ttl})
	})
}

func skip(req *mcp.CallToolRequest, in skipArgs) (skipped, error) {
	return as(req, in.common, "", func(c command.Caller) (skipped, error) {
		// The policy may forbid the command that this tool stands for.
		typed := "shgate review skip " + quote.Word(in.Name)
		v := gate.Check(gate.Request{Command: typed, Dir: c.Repo.Dir, Env: os.Environ(), Agent: c.Agent, Timeout: checkTime})
		if v.Decision != gate.Pass {
			return skipped{}, errors.New(v.Reason)
		}
		out, err := c.Skip(in.Name, cmp.Or(in.Commit, "HEAD"), in.Reason)
		return skipped{strings.Join(out.Lines, "\n"), out}, err
	})
}

type skipped struct {
	Result string `json:"result"`
	command.Output
}

// A verdict has the members of shgate check --json that an agent can act on.
type verdict struct {
	Verdict string   `json:"verdict"`
	Rule    string   `json:"rule"`
	Reason  string   `json:"reason"`
	Notes   []string `json:"notes,omitempty"`
}

func (v verdict) String() string {
	return strings.TrimSpace(strings.Join(append([]string{v.Verdict, v.Reason}, v.Notes...), "\n"))
}

func check(req *mcp.CallToolRequest, in checkArgs) (verdict, error) {
	caller, err := in.caller(req, "")
	request := gate.Request{Command: in.Command, Env: os.Environ(), Agent: caller.Agent, Timeout: checkTime}
	switch {
	case err == nil:
		request.Dir = caller.Repo.Dir
	case repo.NotFound(err):
		request.Dir, err = in.dir()
	}
	if err != nil {
		return verdict{}, err
	}
	request.Project, _ = os.Getwd() // hosts start the server in the project
	v := gate.Check(request)
	return verdict{v.Decision.String(), v.Rule, v.Reason, v.Notes}, nil
}
