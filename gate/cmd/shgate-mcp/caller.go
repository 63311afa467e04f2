package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/command"
	"github.com/shgate/shgate/gate/internal/repo"
)

// common holds the arguments that every tool takes.
type common struct {
	Cwd string `json:"cwd,omitempty" jsonschema:"a directory of the worktree to act in; by default the one where you stand or the session started"`
}

// dir returns the directory that the call names, or the server's own.
func (c common) dir() (string, error) {
	dir, err := filepath.Abs(c.Cwd)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		err = fmt.Errorf("cwd %s is not a directory", dir)
	}
	return dir, err
}

// caller returns the agent that makes a call, in its worktree. The server outlives
// changes of policy and branch, so nothing is kept from one call to the next.
func (c common) caller(req *mcp.CallToolRequest, target string) (command.Caller, error) {
	caller := command.Caller{Via: "mcp"}
	dir, err := c.dir()
	if err != nil {
		return caller, err
	}
	finder := repo.NewFinder(os.Environ())
	caller.Repo, err = finder.Find(dir)
	if err != nil {
		return caller, fmt.Errorf("%s: %w; give cwd", dir, err)
	}
	announced, err := claim.Registry{Repo: caller.Repo}.ToolCaller(req.Params.Name, target)
	if err != nil {
		return caller, err
	}
	caller.Agent = announced.Agent
	if announced.Name == "" {
		thread, _ := req.Params.Meta["threadId"].(string) // Codex sends the id that its commands get
		caller.Agent = claim.Agent{Name: thread}.In(finder.Env)
	}
	if c.Cwd == "" && announced.Dir != "" {
		standing, err := finder.Find(announced.Dir)
		if err == nil && standing.CommonDir == caller.Repo.CommonDir && standing.Missing == "" {
			caller.Repo = standing
		}
	}
	return caller, nil
}
