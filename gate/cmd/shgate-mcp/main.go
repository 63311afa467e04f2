// Command shgate-mcp serves the gate's claims, reviews and verdicts to an agent
// over MCP. It is a program of its own, so that the hook links none of the SDK.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/shgate/shgate/gate/version"
)

const usage = `Usage: shgate-mcp

An MCP server on stdin and stdout, for an agent host to start. It acts on the
repository around its working directory, or around a call's cwd.
shgate init --mcp registers it.

Tools:
  claim_acquire, claim_heartbeat, claim_release, claim_resume, claim_list
  review_status, review_skip
  check

Options:
  --version  print the version
`

const instructions = `shgate guards this repository's git and gh commands. When other agents work in it too, ` +
	`claim your paths with claim_acquire before you change them, commit from a linked worktree, and release the claim when you are done. ` +
	`Pass cwd when you work outside the directory where the session started.`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "shgate-mcp:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		server := mcp.NewServer(&mcp.Implementation{Name: "shgate", Version: version.String()}, &mcp.ServerOptions{Instructions: instructions})
		addTools(server)
		return server.Run(context.Background(), &mcp.StdioTransport{})
	}
	switch args[0] {
	case "--help", "-h", "help":
		fmt.Print(usage)
	case "--version", "version":
		fmt.Println("shgate-mcp", version.String())
	default:
		return fmt.Errorf("unexpected argument %q; see shgate-mcp --help", args[0])
	}
	return nil
}
