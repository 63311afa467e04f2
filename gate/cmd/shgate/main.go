// Command shgate is the gate: a hook that stands in front of a coding agent's
// shell, and the commands that set it up and look into it. Under the name git
// or gh it is the shim.
//
// A process that lives for milliseconds need not watch its CPU limit, nor name
// its memory mappings.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/shim"
	"github.com/shgate/shgate/gate/version"
)

const usage = `shgate stops a coding agent from force-pushing, skipping review or approving
a pull request by accident. It reads commands as real shells do.

Usage:
  shgate init                       write a policy and install the hooks
  shgate doctor                     check that the gate is really on
  shgate check [--json] COMMAND     judge a command: exit 0 pass, 2 deny
  shgate explain COMMAND            show its calls, their actions and the rule
  shgate hook                       answer an agent host's payload on stdin
  shgate config get KEY             print a policy value and where it came from
  shgate log                        read the audit log
  shgate allow [ID]                 let one denied command through once
  shgate review status|record|skip  review markers
  shgate claim acquire|heartbeat|release|resume|list
                                    path claims between agents
  shgate saved list|restore|prune   work that was saved before a command destroyed it
  shgate shim install DIR           put a guarded git and gh in DIR
  shgate completion bash|zsh|fish   print a script for the shell's completion
  shgate --version

Examples:
  shgate init --host codex
  shgate check 'git commit -m "never git push --force"'
  shgate explain 'f=--force; git push $f'

Run shgate COMMAND --help for a command's options.
`

func main() {
	if name := shim.Name(os.Args[0]); name != "" {
		os.Exit(shim.Main(name, os.Args[1:]))
	}
	exit(run(os.Args[1:]))
}

// exit ends the program as a command's outcome asks.
func exit(err error) {
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "shgate:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

func run(args []string) error {
	if len(args) == 0 {
		fmt.Fprint(os.Stderr, usage)
		return exitCode(1)
	}
	switch name, args := args[0], args[1:]; name {
	case "hook":
		return runHook(args)
	case "check":
		return runCheck(args)
	case "explain":
		return runExplain(args)
	case "init":
		return runInit(args)
	case "doctor":
		return runDoctor(args)
	case "review":
		return runReview(args)
	case "config":
		return runConfig(args)
	case "log":
		return runLog(args)
	case "allow":
		return runAllow(args)
	case "completion":
		return runCompletion(args)
	case "saved":
		return runSaved(args)
	case "claim":
		return runClaim(args)
	case "shim":
		return runShim(args)
	case "version", "--version":
		fmt.Println("shgate", version.String())
	case "help", "--help", "-h":
		if len(args) > 0 && args[0] != name {
			return run([]string{args[0], "--help"})
		}
		fmt.Print(usage)
	default:
		return fmt.Errorf("unknown command %q; see shgate --help", name)
	}
	return nil
}

// An exitCode ends the program with that status and no further message.
type exitCode int

func (c exitCode) Error() string { return "exit status " + strconv.Itoa(int(c)) }

func newFinder() *repo.Finder { return repo.NewFinder(os.Environ()) }
