package command

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/quote"
)

// Limits that keep the claims quick to read before each commit.
const (
	maxText  = 1024 // bytes in a target or a glob
	maxGlobs = 1000
)

// Claims is the outcome of a claim command.
type Claims struct {
	// Claims holds those that the command acted on, and is never nil.
	Claims []claim.Claim `json:"claims"`
	Output
}

func newClaims(claims ...claim.Claim) Claims {
	return Claims{Claims: append([]claim.Claim{}, claims...)}
}

// AcquireOptions are the options of [Caller.Acquire].
type AcquireOptions struct {
	// Scope holds globs as they were typed. Without any the scope stays.
	Scope      []string
	ClearScope bool
	// TTL is the policy's if it is zero.
	TTL time.Duration
}

var errNoOwner = errors.New("a claim needs an owner: set " + claim.AgentVariable + " to a name for this agent, in all its commands, " +
	"or have the user install the hook with shgate init, which learns the agent's id from the host")

func (c Caller) registry() claim.Registry { return claim.Registry{Repo: c.Repo} }

// checkTarget vets a target, which may be left out unless it is required.
func checkTarget(target string, required bool) error {
	switch {
	case strings.TrimSpace(target) == "" && (required || target != ""):
		return errors.New("the target is blank")
	case len(target) > maxText:
		return fmt.Errorf("the target is longer than %d bytes", maxText)
	}
	return nil
}

func (c Caller) checkOwner() error {
	if c.Agent.Name == "" {
		return errNoOwner
	}
	return nil
}

// refused logs an error that another owner's claim caused.
func (c Caller) refused(verb, target string, err error) (Claims, error) {
	if errors.Is(err, claim.ErrHeld) {
		c.log(audit.Record{Event: audit.Deny, Rule: string(config.RuleClaim), Command: "shgate claim " + verb + " " + quote.Word(target), Reason: err.Error()})
	}
	return Claims{}, err
}

// Acquire claims a target.
func (c Caller) Acquire(target string, o AcquireOptions) (Claims, error) {
	policy, err := c.Repo.Policy()
	if err := cmp.Or(checkTarget(target, true), c.checkOwner(), err); err != nil {
		return Claims{}, err
	}
	scope, err := c.scope(o)
	if err != nil {
		return Claims{}, err
	}
	acquired, warnings, err := c.registry().Acquire(claim.Request{Target: target, Agent: c.Agent, Scope: scope, TTL: cmp.Or(o.TTL, policy.Claim.TTL)})
	if err != nil {
		return c.refused("acquire", target, err)
	}
	out := describe("acquired", acquired)
	out.Warnings = warnings
	return out, nil
}

// scope returns the globs to store, or nil to leave them as they are.
func (c Caller) scope(o AcquireOptions) (globs []string, err error) {
	switch {
	case o.ClearScope && len(o.Scope) > 0:
		return nil, errors.New("giving a scope and clearing it exclude each other")
	case o.ClearScope:
		return []string{}, nil
	case len(o.Scope) > maxGlobs:
		return nil, fmt.Errorf("the scope has more than %d globs; claim their folders", maxGlobs)
	}
	for _, typed := range o.Scope {
		if len(typed) > maxText {
			return nil, fmt.Errorf("the scope %.40q is longer than %d bytes", typed, maxText)
		}
		glob, err := c.registry().Glob(typed)
		if err != nil {
			return nil, err
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

func describe(done string, c claim.Claim) Claims {
	out := newClaims(c)
	out.printf("%s %s for %s, scope: %s", done, c.Target, c.Name, cmp.Or(strings.Join(c.Scope, " "), "none"))
	if c.Worktree == "" {
		out.printf("commit and push from a linked worktree (git worktree add); the claim binds to the first one")
	}
	return out
}

// Heartbeat renews the caller's claim on a target, or with "" all its claims.
func (c Caller) Heartbeat(target string) (Claims, error) {
	if err := cmp.Or(checkTarget(target, false), c.checkOwner()); err != nil {
		return Claims{}, err
	}
	renewed, warnings, err := c.registry().Heartbeat(c.Agent, target)
	if err == nil && len(renewed) == 0 {
		err = fmt.Errorf("%q holds no such claim; acquire it again", c.Agent.Name)
	}
	if err != nil {
		return c.refused("heartbeat", target, err)
	}
	out := newClaims(renewed...)
	out.Warnings = warnings
	for _, each := range renewed {
		out.printf("renewed %s until %s", each.Target, each.Expires.Local().Format(time.DateTime))
	}
	return out, nil
}

// Release gives up the caller's claim on a target, or with "" all its claims.
func (c Caller) Release(target string) (Claims, error) {
	if err := cmp.Or(checkTarget(target, false), c.checkOwner()); err != nil {
		return Claims{}, err
	}
	released, err := c.registry().Release(c.Agent, target)
	if err != nil {
		return c.refused("release", target, err)
	}
	out := newClaims(released...)
	if len(released) == 0 {
		out.printf("%q holds no such claim, so there is nothing to release", c.Agent.Name)
	}
	for _, each := range released {
		out.printf("released %s", each.Target)
	}
	return out, nil
}

// ForceRelease frees a target, whoever owns it, and logs that.
func (c Caller) ForceRelease(target string) (Claims, error) {
	released, err := c.registry().Revoke(target)
	if err != nil {
		return Claims{}, err
	}
	out := newClaims(released)
	out.printf("released %s, which %s held", target, released.Name)
	c.log(audit.Record{Event: audit.Release, Rule: string(config.RuleClaim), Command: "shgate claim release --force " + quote.Word(target), Reason: out.String()})
	return out, nil
}

// Resume takes up the claim of an agent whose work the caller carries on, and logs that.
func (c Caller) Resume(target string) (Claims, error) {
	if err := cmp.Or(checkTarget(target, true), c.checkOwner()); err != nil {
		return Claims{}, err
	}
	resumed, previous, err := c.registry().Resume(c.Agent, target)
	if err != nil {
		return c.refused("resume", target, err)
	}
	if previous != resumed.Name {
		c.log(audit.Record{
			Event: audit.Resume, Rule: string(config.RuleClaim), Command: "shgate claim resume " + quote.Word(target),
			Reason: fmt.Sprintf("took up %q from %q", target, previous),
		})
	}
	return describe("resumed", resumed), nil
}

// List returns the live claims, with a table of them.
func (c Caller) List() (Claims, error) {
	live, err := c.registry().Live()
	out := newClaims(live...)
	if err != nil || len(live) == 0 {
		out.printf("no claims")
		return out, err
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "TARGET\tOWNER\tEXPIRES IN\tWORKTREE\tSCOPE")
	for _, each := range live {
		fmt.Fprintf(table, "\n%s\t%s\t%v\t%s\t%s", quote.Line(each.Target), quote.Line(each.Name), time.Until(each.Expires).Round(time.Second),
			quote.Line(cmp.Or(each.Worktree, "-")), quote.Line(cmp.Or(strings.Join(each.Scope, " "), "-")))
	}
	err = table.Flush()
	out.Lines = strings.Split(text.String(), "\n")
	return out, err
}
