package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/audit"
	"github.com/shgate/shgate/gate/claim"
	"github.com/shgate/shgate/gate/config"
)

const claimUsage = `Usage:
  shgate claim acquire TARGET [--scope GLOB]... [--clear-scope]
  shgate claim heartbeat [TARGET]
  shgate claim release [TARGET]
  shgate claim list [--json]

An agent claims a named target, and with it the paths in its scope. Other agents
cannot commit or push changes to those paths until it is released or expires.
The owner is SHGATE_AGENT, or else the host's session id. The exit status is 2 if
another owner holds the target.

Examples:
  shgate claim acquire login-form --scope 'web/login/**' --scope docs/login.md
  shgate claim release login-form
`

func runClaim(args []string) error {
	flags := newFlags("claim", claimUsage)
	scope := flags.List("scope", "with acquire: claim the paths that match `GLOB`, from the top of the work tree")
	clearScope := flags.Bool("clear-scope", false, "with acquire: drop the scope")
	ttl := flags.Duration("ttl", 0, "with acquire: expire this `DURATION` after the last heartbeat (default: claim.ttl, 30m)")
	asJSON := flags.Bool("json", false, "with list: print JSON")
	if err := parse(flags, args); err != nil {
		return err
	}
	verb, target, n := flags.Arg(0), flags.Arg(1), flags.NArg()
	wellFormed := verb == "acquire" && n == 2 || (verb == "heartbeat" || verb == "release") && n <= 2 || verb == "list" && n == 1
	switch {
	case verb == "acquire" && n > 2:
		return misuse(flags, "expected one TARGET; quote each glob, so that the shell leaves it whole")
	case !wellFormed:
		return misuse(flags, "expected acquire TARGET, heartbeat, release or list")
	case n == 2 && strings.TrimSpace(target) == "":
		return misuse(flags, "TARGET is blank")
	case verb != "acquire" && (*scope != nil || *clearScope || *ttl != 0):
		return misuse(flags, "--scope, --clear-scope and --ttl go with acquire")
	case *scope != nil && *clearScope:
		return misuse(flags, "--scope and --clear-scope exclude each other")
	case flags.Changed("ttl") && *ttl <= 0:
		return misuse(flags, "--ttl must be more than zero")
	case *clearScope:
		*scope = []string{}
	}
	r, err := newFinder().Find(".")
	if err != nil {
		return err
	}
	registry, owner := claim.Registry{Repo: r}, claim.Owner(os.Environ(), "")
	switch {
	case verb == "list":
		return listClaims(registry, *asJSON)
	case owner == "":
		return errors.New("a claim needs an owner: set " + claim.AgentVariable + " to a name for this agent, in all its commands")
	case verb == "acquire":
		err = acquire(registry, claim.Request{Target: target, Owner: owner, Scope: *scope, TTL: *ttl})
	case verb == "heartbeat":
		err = heartbeat(registry, owner, target)
	default:
		err = release(registry, owner, target)
	}
	if errors.Is(err, claim.ErrHeld) {
		audit.Log{Store: r.State()}.Append(audit.Record{
			Event: audit.Deny, Via: "cli", Rule: string(config.RuleClaim), Agent: owner, Dir: r.Dir,
			Command: "shgate claim " + verb + " " + target, Reason: err.Error(),
		})
		fmt.Fprintln(os.Stderr, "shgate:", err)
		return exitCode(2)
	}
	return err
}

func acquire(registry claim.Registry, req claim.Request) error {
	policy, err := registry.Repo.Policy()
	if err != nil {
		return err
	}
	req.TTL = cmp.Or(req.TTL, policy.Claim.TTL)
	for i, typed := range req.Scope {
		if req.Scope[i], err = registry.Glob(typed); err != nil {
			return err
		}
	}
	c, warnings, err := registry.Acquire(req)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "shgate: warning:", warning)
	}
	fmt.Println(gate.Printable(fmt.Sprintf("acquired %s for %s, scope: %s", c.Target, c.Owner, cmp.Or(strings.Join(c.Scope, " "), "none"))))
	if c.Worktree == "" {
		fmt.Println("commit and push from a linked worktree (git worktree add); the claim binds to the first one")
	}
	return nil
}

func heartbeat(registry claim.Registry, owner, target string) error {
	claims, err := registry.Heartbeat(owner, target)
	if err == nil && len(claims) == 0 {
		return fmt.Errorf("%q holds no such claim; acquire it again", owner)
	}
	for _, c := range claims {
		fmt.Println("renewed", gate.Printable(c.Target), "until", c.Expires.Local().Format(time.DateTime))
	}
	return err
}

func release(registry claim.Registry, owner, target string) error {
	claims, err := registry.Release(owner, target)
	if err != nil {
		return err
	}
	if len(claims) == 0 {
		fmt.Printf("%q holds no such claim, so there is nothing to release\n", owner)
	}
	for _, c := range claims {
		fmt.Println("released", gate.Printable(c.Target))
	}
	return nil
}

func listClaims(registry claim.Registry, asJSON bool) error {
	claims, err := registry.Live()
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(append([]claim.Claim{}, claims...))
	case len(claims) == 0:
		fmt.Println("no claims")
		return nil
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tOWNER\tEXPIRES IN\tWORKTREE\tSCOPE")
	for _, c := range claims {
		fmt.Fprintf(table, "%s\t%s\t%v\t%s\t%s\n", gate.Printable(c.Target), gate.Printable(c.Owner), time.Until(c.Expires).Round(time.Second),
			gate.Printable(cmp.Or(c.Worktree, "-")), gate.Printable(cmp.Or(strings.Join(c.Scope, " "), "-")))
	}
	return table.Flush()
}
