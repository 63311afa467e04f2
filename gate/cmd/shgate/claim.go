package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/command"
)

const claimUsage = `Usage:
  shgate claim acquire TARGET [--scope GLOB]... [--clear-scope] [--ttl DURATION]
  shgate claim heartbeat [TARGET]
  shgate claim release [TARGET]
  shgate claim release --force TARGET
  shgate claim resume TARGET
  shgate claim list [--json]

An agent claims a named target, and with it the paths in its scope. Other agents
cannot commit or push changes to those paths until it is released or expires.
The owner is SHGATE_AGENT, or else the host's id for the agent. The exit status
is 2 if another owner holds the target.

resume takes up a claim from within its worktree, as after a restart under a new
id. release --force frees anyone's; it is for people. Both are logged.

Examples:
  shgate claim acquire login-form --scope 'web/login/**' --scope docs/login.md
  shgate claim release login-form
`

func runClaim(args []string) error {
	flags := newFlags("claim", claimUsage)
	scope := flags.List("scope", "with acquire: claim the paths that match `GLOB`, from the top of the work tree")
	clearScope := flags.Bool("clear-scope", false, "with acquire: drop the scope")
	ttl := flags.Duration("ttl", 0, "with acquire: expire this `DURATION` after the last heartbeat (default: claim.ttl, 30m)")
	force := flags.Bool("force", false, "with release: free the target, whoever owns it")
	asJSON := flags.Bool("json", false, "with list: print JSON")
	if err := parse(flags, args); err != nil {
		return err
	}
	verb, target, n := flags.Arg(0), flags.Arg(1), flags.NArg()
	wellFormed := call.OneOf(verb, "acquire resume") && n == 2 || call.OneOf(verb, "heartbeat release") && n <= 2 || verb == "list" && n == 1
	switch {
	case verb == "acquire" && n > 2:
		return misuse(flags, "expected one TARGET; quote each glob, so that the shell leaves it whole")
	case !wellFormed:
		return misuse(flags, "expected acquire TARGET, heartbeat, release, resume TARGET or list")
	case n == 2 && strings.TrimSpace(target) == "":
		return misuse(flags, "TARGET is blank")
	case verb != "acquire" && (*scope != nil || *clearScope || *ttl != 0):
		return misuse(flags, "--scope, --clear-scope and --ttl go with acquire")
	case *force && (verb != "release" || n != 2):
		return misuse(flags, "--force goes with release TARGET")
	case *scope != nil && *clearScope:
		return misuse(flags, "--scope and --clear-scope exclude each other")
	case flags.Changed("ttl") && *ttl <= 0:
		return misuse(flags, "--ttl must be more than zero")
	}
	caller, err := newCaller()
	if err != nil {
		return err
	}
	tool := "claim_" + verb
	if *force {
		tool = ""
	} else if verb != "list" {
		caller.Agent, err = claim.Registry{Repo: caller.Repo}.CommandCaller(args)
	}
	var out command.Claims
	switch {
	case err != nil:
	case *force:
		out, err = caller.ForceRelease(target)
	case verb == "acquire":
		out, err = caller.Acquire(target, command.AcquireOptions{Scope: *scope, ClearScope: *clearScope, TTL: *ttl})
	case verb == "heartbeat":
		out, err = caller.Heartbeat(target)
	case verb == "release":
		out, err = caller.Release(target)
	case verb == "resume":
		out, err = caller.Resume(target)
	default:
		out, err = caller.List()
	}
	switch {
	case errors.Is(err, claim.ErrHeld):
		fmt.Fprintln(os.Stderr, "shgate:", err)
		return exitCode(2)
	case err != nil:
		return caller.Explain(err, tool)
	case *asJSON && verb == "list":
		return printJSON(out.Claims)
	}
	printOutput(out.Output)
	return nil
}

// newCaller returns whoever runs this program, in the current directory.
func newCaller() (command.Caller, error) {
	r, err := newFinder().Find(".")
	return command.Caller{Repo: r, Agent: claim.Agent{}.In(os.Environ()), Via: "cli"}, err
}

func printOutput(out command.Output) {
	for _, warning := range out.Warnings {
		fmt.Fprintln(os.Stderr, "shgate: warning:", warning)
	}
	fmt.Println(strings.Join(out.Lines, "\n"))
}
