package doctor

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/host"
)

// checkMCP starts the MCP server as each host that has it would.
func (d *doctor) checkMCP() {
	for _, h := range host.Names() {
		for _, scope := range [...]host.Scope{host.Local, host.User} {
			path := h.MCPSettings(scope, d.site.Root, d.site.Getenv)
			text, _ := os.ReadFile(path) // one that cannot be read registers nothing
			program := h.MCPProgram(string(text))
			if program == "" {
				continue
			}
			switch err := d.listTools(program); {
			case err != nil:
				d.say(Fail, h.Title(), "the MCP server %s in %s does not work: %v; run shgate init --host %s --mcp again", program, d.short(path), err, h)
			case scope != host.User && !h.Trusts(d.site):
				d.say(Warn, h.Title(), "it skips the MCP server in %s until you trust this folder", d.short(path))
			default:
				d.say(OK, h.Title(), "the MCP server in %s answers, and offers %s", d.short(path), claimTool)
			}
			break
		}
	}
}

const claimTool = "claim_acquire"

// listTools speaks the protocol by hand, since shgate must not link the SDK.
func (d *doctor) listTools(program string) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program)
	cmd.Dir, cmd.Env, cmd.WaitDelay = d.site.Dir, d.finder.Env, time.Second
	in, noIn := cmd.StdinPipe()
	out, noOut := cmd.StdoutPipe()
	if err := cmp.Or(noIn, noOut, cmd.Start()); err != nil {
		return err
	}
	defer cmd.Wait() //nolint:errcheck // its answers are what counts
	defer cancel()
	context.AfterFunc(ctx, func() { out.Close() }) // a child of its own may hold the pipe

	lines := bufio.NewScanner(out)
	lines.Buffer(nil, 1<<20)
	ask := func(request string) gjson.Result {
		_, _ = io.WriteString(in, request+"\n") // then no answer comes
		for lines.Scan() {
			if gjson.Get(lines.Text(), "id").Exists() {
				return gjson.Get(lines.Text(), "result")
			}
		}
		return gjson.Result{}
	}
	const hello = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":` +
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"shgate doctor","version":"1"}}}`
	if !ask(hello).Exists() {
		return errors.New("it does not answer")
	}
	tools := ask(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	if !slices.ContainsFunc(tools.Get("tools.#.name").Array(), func(name gjson.Result) bool { return name.Str == claimTool }) {
		return errors.New("it offers no " + claimTool)
	}
	return nil
}
