package testscripts

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
)

// mcpSessions holds each script's connection to the server that it started last.
var mcpSessions sync.Map

// cmdMCP drives a server through the SDK's own client.
func cmdMCP(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) >= 2 && args[0] == "start" {
		startMCP(ts, args[1], args[2:])
		return
	}
	value, started := mcpSessions.Load(ts)
	if !started || len(args) != 2 && !slices.Equal(args, []string{"tools"}) {
		ts.Fatalf("usage: mcp start PROGRAM [VAR=VALUE...], then mcp tools or mcp TOOL JSON")
	}
	session, ctx := value.(*mcp.ClientSession), testOf(ts).Context()
	if len(args) == 1 {
		for tool, err := range session.Tools(ctx, nil) {
			ts.Check(err)
			printMCP(ts, tool)
		}
		return
	}
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
	ts.Check(err)
	for _, content := range result.Content {
		fmt.Fprintln(ts.Stdout(), content.(*mcp.TextContent).Text)
	}
	if result.StructuredContent != nil {
		printMCP(ts, result.StructuredContent)
	}
	if result.IsError != negated {
		ts.Fatalf("the tool's result has isError = %v", result.IsError)
	}
}

func printMCP(ts *testscript.TestScript, v any) { ts.Check(json.NewEncoder(ts.Stdout()).Encode(v)) }

// startMCP gives the server only a few variables, as hosts do.
func startMCP(ts *testscript.TestScript, program string, env []string) {
	cmd := exec.Command(filepath.Join(filepath.SplitList(ts.Getenv("PATH"))[0], program))
	cmd.Dir, cmd.Env = ts.MkAbs("."), env
	for _, name := range []string{"PATH", "HOME", "GIT_CONFIG_NOSYSTEM", "GIT_CEILING_DIRECTORIES"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "testscript", Version: "1"}, nil)
	t := testOf(ts)
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	ts.Check(err)
	mcpSessions.Store(ts, session)
	ts.Defer(func() {
		mcpSessions.Delete(ts)
		if err := session.Close(); err != nil {
			t.Errorf("the server did not end cleanly: %v", err)
		}
	})
}
