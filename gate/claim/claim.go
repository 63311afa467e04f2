// Package claim lets the agents in one repository claim paths, and tells when a
// commit or push would break a claim. Of this module it imports gate/action,
// gate/call, gate/config and gate/repo.
package claim

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/repo"
)

// AgentVariable names the agent, and so the owner of its claims.
const AgentVariable = "SHGATE_AGENT"

const (
	file = "claims.json"
	// keepExpired is how long an owner can come back to its scope.
	keepExpired = 7 * 24 * time.Hour
)

// Owner names the agent: by [AgentVariable], else by the session id of a hook's
// payload, else by the one that hosts give their commands. It may be "".
func Owner(env config.Env, session string) string {
	return cmp.Or(env.Get(AgentVariable), session,
		env.Get("CLAUDE_CODE_SESSION_ID"), env.Get("CODEX_THREAD_ID"), env.Get("COPILOT_AGENT_SESSION_ID"), env.Get("GEMINI_SESSION_ID"))
}

// A Claim is one agent's hold on a named target.
type Claim struct {
	Target string `json:"target"`
	Owner  string `json:"owner"`
	// Scope holds globs from the top of the work tree; it may be empty.
	Scope []string `json:"scope"`
	// Worktree is the path of the linked worktree that the claim is bound to,
	// and WorktreeID its [repo.Repo.WorktreeID]. Both are "" until it binds.
	Worktree   string    `json:"worktree"`
	WorktreeID string    `json:"worktree_id"`
	Acquired   time.Time `json:"acquired"`
	Heartbeat  time.Time `json:"heartbeat"`
	Expires    time.Time `json:"expires"`
}

// Live reports whether c has not expired.
func (c Claim) Live() bool { return time.Now().Before(c.Expires) }

func (c Claim) ttl() time.Duration { return c.Expires.Sub(c.Heartbeat) }

func (c *Claim) beat(ttl time.Duration) {
	c.Heartbeat = time.Now().UTC()
	c.Expires = c.Heartbeat.Add(ttl)
}

// A Registry holds a repository's claims, as seen from one of its worktrees.
type Registry struct{ Repo *repo.Repo }

type stored struct {
	Claims []Claim `json:"claims"`
}

// List returns the claims by target, expired ones included.
func (g Registry) List() ([]Claim, error) {
	var s stored
	_, err := g.Repo.State().Read(file, &s)
	return s.Claims, err
}

// Live returns the claims that have not expired.
func (g Registry) Live() ([]Claim, error) {
	claims, err := g.List()
	if len(claims) == 0 {
		return nil, err
	}
	return slices.DeleteFunc(claims, func(c Claim) bool { return !c.Live() }), err
}

// update changes the claims under the lock. When it returns, they are stored.
func (g Registry) update(change func([]Claim) ([]Claim, error)) error {
	store := g.Repo.State()
	unlock, err := store.Lock(file)
	if err != nil {
		return err
	}
	defer unlock()
	claims, err := g.List()
	if err != nil {
		return err
	}
	if claims, err = change(claims); err != nil {
		return err
	}
	claims = slices.DeleteFunc(claims, func(c Claim) bool { return time.Since(c.Expires) > keepExpired })
	if len(claims) == 0 {
		return store.Remove(file) // so that the hook has nothing to read
	}
	slices.SortFunc(claims, func(a, b Claim) int { return cmp.Compare(a.Target, b.Target) })
	return store.Write(file, stored{claims})
}

// bound reports whether c is bound to a worktree that still exists.
func (g Registry) bound(c Claim) bool {
	if c.WorktreeID == "" {
		return false
	}
	_, err := os.Stat(filepath.Join(g.Repo.CommonDir, c.WorktreeID))
	return err == nil
}

func (g Registry) canBind(c Claim) bool { return g.Repo.Linked() && !g.bound(c) }

func (g Registry) bind(c *Claim) {
	if g.canBind(*c) {
		c.Worktree, c.WorktreeID = g.Repo.WorkTree, g.Repo.WorktreeID()
	}
}

// A Request asks for a target.
type Request struct {
	Target, Owner string
	// Scope replaces the claim's scope unless it is nil.
	Scope []string
	TTL   time.Duration
}

// ErrHeld is the error, wrapped, when another owner's claim is in the way.
var ErrHeld = errors.New("is claimed by")

func held(c Claim) error {
	return fmt.Errorf("%q %w %q until %s", c.Target, ErrHeld, c.Owner, c.Expires.Local().Format(time.DateTime))
}

// Acquire takes a target that is free, expired or the owner's already. It warns
// of each live scope of another owner that overlaps the claim's.
func (g Registry) Acquire(req Request) (c Claim, warnings []string, err error) {
	err = g.update(func(claims []Claim) ([]Claim, error) {
		c = Claim{Target: req.Target, Owner: req.Owner, Scope: []string{}, Acquired: time.Now().UTC()}
		if i := slices.IndexFunc(claims, func(old Claim) bool { return old.Target == req.Target }); i >= 0 {
			if claims[i].Owner == req.Owner {
				c = claims[i]
			} else if claims[i].Live() {
				return nil, held(claims[i])
			}
			claims = slices.Delete(claims, i, i+1)
		}
		if req.Scope != nil {
			c.Scope = req.Scope
		}
		c.beat(req.TTL)
		g.bind(&c)
		warnings = overlaps(c, claims)
		return append(claims, c), nil
	})
	return c, warnings, err
}

// Heartbeat renews the owner's claim on a target, or with "" all its claims.
func (g Registry) Heartbeat(owner, target string) ([]Claim, error) {
	return g.each(owner, target, func(c *Claim) bool { c.beat(c.ttl()); return true })
}

// Release drops the owner's claim on a target, or with "" all its claims.
func (g Registry) Release(owner, target string) ([]Claim, error) {
	return g.each(owner, target, func(*Claim) bool { return false })
}

// each visits the owner's claims on a target, and returns them.
func (g Registry) each(owner, target string, keep func(*Claim) bool) (visited []Claim, err error) {
	err = g.update(func(claims []Claim) (kept []Claim, _ error) {
		for _, c := range claims {
			if c.Target == target && c.Owner != owner && c.Live() {
				return nil, held(c)
			}
			if c.Owner != owner || target != "" && c.Target != target {
				kept = append(kept, c)
				continue
			}
			if keep(&c) {
				kept = append(kept, c)
			}
			visited = append(visited, c)
		}
		return kept, nil
	})
	return visited, err
}

// Touch counts a gated call as a heartbeat of the owner's live claims, and binds
// them to this worktree if the call commits. To keep calls cheap, it writes only
// once a hundredth of a claim's life has gone by.
func (g Registry) Touch(owner string, commits bool) error {
	due := func(c Claim) bool {
		return c.Owner == owner && c.Live() && (time.Since(c.Heartbeat) > c.ttl()/100 || commits && g.canBind(c))
	}
	if claims, err := g.List(); !slices.ContainsFunc(claims, due) {
		return err
	}
	_, err := g.each(owner, "", func(c *Claim) bool {
		if c.Live() {
			c.beat(c.ttl())
			if commits {
				g.bind(c)
			}
		}
		return true
	})
	return err
}
