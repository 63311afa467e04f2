//go:build bench

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var mcpRows = []row{
	{"mcp/start", func(l *lab) comparison { return comparison{subject: mcpStart{l}} }, goal{}},
	{"mcp/acquire", mcpAcquireRow(1), goal{}},
	{"mcp/acquire-200", mcpAcquireRow(200), goal{}},
	{"mcp/check", mcpCheckRow(small), goal{}},
	{"mcp/check-108KB", mcpCheckRow(heredoc(108_000)), goal{}},
}

func (l *lab) connect() (*mcp.ClientSession, error) {
	cmd := exec.Command(filepath.Join(l.bin, "shgate-mcp"))
	cmd.Dir, cmd.Env = l.work(), append([]string{"SHGATE_AGENT=bench"}, l.env...)
	client := mcp.NewClient(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	return client.Connect(context.Background(), &mcp.CommandTransport{Command: cmd}, nil)
}

// mcpStart is what a host does once for each session: it starts the server and
// lists its tools.
type mcpStart struct{ lab *lab }

func (s mcpStart) time() (time.Duration, error) {
	start := time.Now()
	session, err := s.lab.connect()
	if err != nil {
		return 0, err
	}
	defer session.Close()
	list, err := session.ListTools(context.Background(), nil)
	if err == nil && len(list.Tools) == 0 {
		err = fmt.Errorf("%s has no tools", session.InitializeResult().ServerInfo.Name)
	}
	return time.Since(start), err
}

// A toolCall is one call to a server that is running, as its client sees it.
type toolCall struct {
	session *mcp.ClientSession
	params  *mcp.CallToolParams
	want    string // the start of the answer
}

func (l *lab) tool(name string, arguments map[string]any, want string) toolCall {
	session, err := l.connect()
	l.check(err)
	if err == nil {
		l.cleanUps = append(l.cleanUps, session.Close)
	}
	return toolCall{session, &mcp.CallToolParams{Name: name, Arguments: arguments}, want}
}

func (c toolCall) time() (time.Duration, error) {
	start := time.Now()
	result, err := c.session.CallTool(context.Background(), c.params)
	took := time.Since(start)
	if err != nil {
		return 0, err
	}
	if answer, _ := json.Marshal(result.Content); result.IsError || !strings.Contains(string(answer), `"`+c.want) {
		return 0, fmt.Errorf("wrong answer from %s: %.2000s", c.params.Name, answer)
	}
	return took, nil
}

func mcpAcquireRow(claims int) func(*lab) comparison {
	return func(l *lab) comparison {
		return comparison{
			baseline: acquireRow(claims)(l).subject, against: "shgate claim acquire",
			subject: l.tool("claim_acquire", map[string]any{"target": "mine", "scope": []string{"src/**"}}, "acquired mine"),
		}
	}
}

func mcpCheckRow(command string) func(*lab) comparison {
	return func(l *lab) comparison {
		return comparison{
			baseline: checkRow(command)(l).subject, against: "shgate check",
			subject: l.tool("check", map[string]any{"command": command}, "pass"),
		}
	}
}
