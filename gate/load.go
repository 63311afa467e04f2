package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/tamper"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/gate/shell"
)

// load finds the policy where the command starts.
func (c *check) load() {
	c.scene = rules.Scene{Start: c.Policy, Fixed: true, Agent: c.Agent}
	if c.Call != nil && c.Call.Dir.Known() {
		c.Dir = string(c.Call.Dir)
	}
	if !c.Replay && (c.Policy == nil || c.Lookup == nil) {
		c.scene.Finder = c.Finder
		if c.Finder == nil {
			c.scene.Finder = repo.NewFinder(c.Env)
		}
		if c.Timeout != 0 { // git is given less time, so that a slow query is reported as such
			c.scene.Finder.Deadline = c.started.Add(c.Timeout * 3 / 4)
		}
		if c.Lookup == nil {
			c.Lookup = c.scene.Finder
		}
	}
	switch {
	case c.Policy != nil:
	case c.Replay:
		c.scene.Start = config.Default()
	default:
		c.loadPolicy()
	}
	c.options = shell.Options{
		Dir:        cmp.Or(call.Word(c.Dir), call.Unknown),
		Inherited:  inherited(c.Env),
		Wrappers:   c.scene.Start.Wrappers,
		EveryShell: c.EveryShell,
	}
	for _, entry := range c.scene.Start.Forbids {
		c.scene.Forbids = append(c.scene.Forbids, rules.ParseForbid(entry, c.parseCall))
	}
	c.guard = tamper.Guard{Repos: c.repos, Policy: c.scene.Start, Project: c.Project}
	if c.Files == nil {
		c.guard.Finder = c.scene.Finder
		c.scene.Work = rules.Work{Finder: c.scene.Finder, Dir: c.Dir, Repos: c.repos}
	}
	c.loaded.Store(true)
}

func (c *check) loadPolicy() {
	repos, err := c.scene.Finder.Around(c.Dir, c.Project)
	var nearest *repo.Repo
	if len(repos) > 0 {
		nearest = repos[0]
	}
	c.scene.Fixed, c.repos = false, repos
	c.scene.Start, c.scene.Fault = c.scene.Finder.Policy(nearest)
	if err != nil {
		c.scene.Fault = err
	}
	for _, outer := range repos[min(1, len(repos)):] {
		policy, _ := outer.Policy() // its last good entries hold, and its fault stops calls that target it
		c.scene.Start = c.scene.Start.Following(policy)
	}
}

// parseCall returns the call that a forbid entry's command makes.
func (c *check) parseCall(command string) call.Call {
	if strings.ContainsAny(command, `"'\$~=`) {
		for _, calls := range shell.Analyse(command, shell.Options{Dir: call.Unknown, Inherited: c.options.Inherited}).Readings {
			if len(calls) > 0 {
				return calls[0]
			}
		}
	}
	return call.Call{Args: call.Literal(strings.Fields(command)...)}
}

func (c *check) prepareShell() {
	c.options.Budget, c.options.Resolver = &c.budget, &resolver{check: c}
	c.options.Watch, c.options.WatchVar = c.watches, c.watchesVariable
	c.options.Leaf = func(program string) bool { return action.Watches(program) || program == "shgate" }
	c.options.NoFile = func(word string) bool { return strings.HasPrefix(strings.TrimPrefix(word, "+"), "refs/") }
}

// watchesVariable selects the variables that git, gh, hook managers, the shim and
// forbid entries read.
func (c *check) watchesVariable(name string) bool {
	return strings.HasPrefix(name, "GIT") || strings.HasPrefix(name, "GH_") || strings.HasPrefix(name, "SHGATE_") || action.HookVariable(name) ||
		slices.ContainsFunc(c.scene.Forbids, func(f rules.Forbid) bool { return f.Reads(name) })
}

func (c *check) watches(program string) bool { return c.lists(program) || tamper.Watches(program) }

// lists reports whether a program's calls are in a verdict even if they pass.
func (c *check) lists(program string) bool {
	for _, f := range c.scene.Forbids {
		if f.Program == program {
			return true
		}
	}
	return action.Watches(program) || program == "shgate"
}
