package claim

import (
	"slices"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
)

// An Observer keeps the claims up to date with one command that the hook or shim
// has judged. It waits for no lock and reports no failure, since neither may hold
// up an answer. The next command makes up for what it leaves undone.
type Observer struct {
	Finder *repo.Finder
	Agent  Agent
	// Dir is where the command starts.
	Dir string
	// Denied says that the command will not run.
	Denied bool
	// Unclaimed is the common directory of a repository that has no live claim.
	Unclaimed string

	last sighting
}

// A sighting is an agent at work in a worktree.
type sighting struct {
	agent   Agent
	repo    *repo.Repo
	commits bool
}

// Start counts the command as a heartbeat in the repository where it starts.
func (o *Observer) Start() {
	if r, err := o.Finder.Find(o.Dir); err == nil {
		o.see(sighting{agent: o.Agent.In(o.Finder.Env), repo: r})
	}
}

// Call notes one of the command's calls, and what it does.
func (o *Observer) Call(c call.Call, actions []action.Action) {
	if !o.Denied {
		announceCommand(o.Finder, o.Agent, c, o.Dir)
	}
	for _, a := range actions {
		target, ok := action.Target(a)
		if !ok || !a.Effects().Has(action.Record|action.Publish) {
			continue
		}
		if r, err := o.Finder.For(target); err == nil && r.Missing == "" {
			o.see(sighting{o.Agent.For(c, o.Finder.Env), r, !o.Denied && a.Effects().Has(action.Record)})
		}
	}
}

func (o *Observer) see(s sighting) {
	if s != o.last && s.agent.Name != "" && s.repo.CommonDir != o.Unclaimed {
		o.last = s
		_ = Registry{s.repo}.touch(s.agent, s.commits)
	}
}

// touch renews the agent's live claims, and binds them to this worktree if the
// call commits. To keep calls cheap, it writes only once a hundredth of a claim's
// life has gone by.
func (g Registry) touch(a Agent, commits bool) error {
	moved := func(c Claim) bool {
		return g.owns(a, c) && g.canBind(c) && (commits || c.SeenIn != g.Repo.WorktreeID())
	}
	due := func(c Claim) bool {
		active := g.owns(a, c) || c.Name == a.Session // a parent waits for its subagent
		return c.Live() && (moved(c) || active && time.Since(c.Heartbeat) > c.ttl()/100)
	}
	if claims, err := g.List(); !slices.ContainsFunc(claims, due) {
		return err
	}
	unlock, err := g.Repo.State().LockWithin(file, 0)
	if err != nil {
		return err
	}
	defer unlock()
	return g.rewrite(func(claims []Claim) ([]Claim, error) {
		for i := range claims {
			c := &claims[i]
			if !due(*c) {
				continue
			}
			c.renew(c.ttl())
			switch {
			case !moved(*c):
			case commits:
				g.bind(c)
			default:
				c.SeenIn = g.Repo.WorktreeID()
			}
		}
		return claims, nil
	})
}
