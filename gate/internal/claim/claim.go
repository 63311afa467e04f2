// Package claim lets the agents in one repository claim paths, and tells when a
// commit or push would break a claim. Of this module it imports gate/action,
// gate/call, gate/config, gate/internal/disk, gate/host, gate/quote and gate/internal/repo.
package claim

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

const (
	file = "claims.json"
	// keepExpired is how long an owner can come back to its scope.
	keepExpired = 7 * 24 * time.Hour
)

// A Claim is one agent's hold on a named target.
type Claim struct {
	Target string `json:"target"`
	Agent         // the owner
	// Scope holds globs from the top of the work tree; it may be empty.
	Scope []string `json:"scope"`
	// Worktree is the path of the linked worktree that the claim is bound to,
	// and WorktreeID its [repo.Repo.WorktreeID]. Both are "" until it binds.
	Worktree   string `json:"worktree"`
	WorktreeID string `json:"worktree_id"`
	// SeenIn is the id of the last linked worktree where the owner ran a command
	// while the claim was not bound.
	SeenIn    string    `json:"seen_in,omitempty"`
	Acquired  time.Time `json:"acquired"`
	Heartbeat time.Time `json:"heartbeat"`
	Expires   time.Time `json:"expires"`
}

// Live reports whether c has not expired.
func (c Claim) Live() bool { return time.Now().Before(c.Expires) }

func (c Claim) ttl() time.Duration { return c.Expires.Sub(c.Heartbeat) }

func (c *Claim) renew(ttl time.Duration) {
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
	unlock, err := g.Repo.State().Lock(file)
	if err != nil {
		return err
	}
	defer unlock()
	return g.rewrite(change)
}

// rewrite is update for a caller that holds the lock.
func (g Registry) rewrite(change func([]Claim) ([]Claim, error)) error {
	store := g.Repo.State()
	claims, err := g.List()
	if err != nil {
		return err
	}
	claims, err = change(claims)
	if err != nil {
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
		c.Worktree, c.WorktreeID, c.SeenIn = g.Repo.WorkTree, g.Repo.WorktreeID(), ""
	}
}

// A Request asks for a target.
type Request struct {
	Target string
	Agent  Agent
	// Scope replaces the claim's scope unless it is nil.
	Scope []string
	TTL   time.Duration
}

// ErrHeld is the error, wrapped, when another owner's claim is in the way.
var ErrHeld = errors.New("is claimed by")

func (g Registry) held(a Agent, c Claim) error {
	err := fmt.Errorf("%q %w %q until %s", c.Target, ErrHeld, c.Name, c.Expires.Local().Format(time.DateTime))
	return fmt.Errorf("%w. %s", err, g.WayOut(a, c))
}

// Controls reports whether a may renew, change or release c when it names the target.
func (g Registry) Controls(a Agent, c Claim) bool { return g.owns(a, c) || g.mayOwn(a, c) }

// Acquire takes a target that is free, expired or the agent's already. It warns
// of each live scope of another owner that overlaps the claim's, and of a scope
// that it drops.
func (g Registry) Acquire(req Request) (c Claim, warnings []string, err error) {
	err = g.update(func(claims []Claim) ([]Claim, error) {
		c = Claim{Target: req.Target, Agent: req.Agent, Scope: []string{}, Acquired: time.Now().UTC()}
		if i := slices.IndexFunc(claims, func(old Claim) bool { return old.Target == req.Target }); i >= 0 {
			if g.Controls(req.Agent, claims[i]) {
				c = claims[i]
			} else if claims[i].Live() {
				return nil, g.held(req.Agent, claims[i])
			}
			claims = slices.Delete(claims, i, i+1)
		}
		if req.Scope != nil && len(req.Scope) == 0 && len(c.Scope) > 0 {
			warnings = append(warnings, fmt.Sprintf("the scope of %q is cleared, so other agents may now change %s", c.Target, quote.Line(strings.Join(c.Scope, " "))))
		}
		if req.Scope != nil {
			c.Scope = req.Scope
		}
		c.renew(req.TTL)
		g.bind(&c)
		warnings = append(warnings, scopeWarnings(c, claims)...)
		return append(claims, c), nil
	})
	return c, warnings, err
}

// Heartbeat renews the agent's claim on a target, or with "" all its claims. It
// warns as [Registry.Acquire] does for a claim that had expired.
func (g Registry) Heartbeat(a Agent, target string) (renewed []Claim, warnings []string, err error) {
	err = g.update(func(claims []Claim) ([]Claim, error) {
		chosen, err := g.choose(claims, a, target)
		for _, i := range chosen {
			c := &claims[i]
			if !c.Live() {
				warnings = append(warnings, scopeWarnings(*c, claims)...)
			}
			c.renew(c.ttl())
			renewed = append(renewed, *c)
		}
		return claims, err
	})
	return renewed, warnings, err
}

// Release drops the agent's claim on a target, or with "" all its claims.
func (g Registry) Release(a Agent, target string) (released []Claim, err error) {
	err = g.update(func(claims []Claim) (kept []Claim, _ error) {
		chosen, err := g.choose(claims, a, target)
		for i, c := range claims {
			if slices.Contains(chosen, i) {
				released = append(released, c)
			} else {
				kept = append(kept, c)
			}
		}
		return kept, err
	})
	return released, err
}

// choose returns the indexes of the agent's claim on a target, or with "" of all
// its claims.
func (g Registry) choose(claims []Claim, a Agent, target string) (chosen []int, err error) {
	for i, c := range claims {
		switch {
		case target == "" && g.owns(a, c), c.Target == target && g.Controls(a, c):
			chosen = append(chosen, i)
		case c.Target == target && c.Live():
			return nil, g.held(a, c)
		}
	}
	return chosen, nil
}

// Revoke drops the claim on a target, whoever owns it, and returns it as it was.
func (g Registry) Revoke(target string) (c Claim, err error) {
	err = g.update(func(claims []Claim) ([]Claim, error) {
		i, err := indexOf(claims, target)
		if err != nil {
			return nil, err
		}
		c = claims[i]
		return slices.Delete(claims, i, i+1), nil
	})
	return c, err
}

// Resume makes a the owner of the claim on a target, if it [Registry.CanResume]
// it. It returns the claim and its previous owner.
func (g Registry) Resume(a Agent, target string) (c Claim, previous string, err error) {
	err = g.update(func(claims []Claim) ([]Claim, error) {
		i, err := indexOf(claims, target)
		if err != nil {
			return nil, err
		}
		c, previous = claims[i], claims[i].Name
		switch {
		case g.owns(a, c):
		case g.CanResume(a, c):
			c.Agent = a
		case c.Live():
			return nil, g.held(a, c)
		default:
			return nil, fmt.Errorf("the claim on %q has expired; acquire it", target)
		}
		c.renew(c.ttl())
		g.bind(&c)
		claims[i] = c
		return claims, nil
	})
	return c, previous, err
}

func indexOf(claims []Claim, target string) (int, error) {
	i := slices.IndexFunc(claims, func(c Claim) bool { return c.Target == target })
	if i < 0 {
		return i, fmt.Errorf("nobody claims %q; shgate claim list shows the claims", target)
	}
	return i, nil
}

// CanResume reports whether a may take another's claim up: it stands in the
// claim's worktree, or the owner is its subagent.
func (g Registry) CanResume(a Agent, c Claim) bool {
	home := c.SeenIn
	if g.bound(c) {
		home = c.WorktreeID
	}
	return home == g.Repo.WorktreeID() || c.Session != "" && c.Session == a.Name
}

// WayOut says what a can do when another's claim is in its way.
func (g Registry) WayOut(a Agent, c Claim) string {
	target := quote.Word(c.Target)
	if strings.HasPrefix(c.Target, "-") {
		target = "-- " + target
	}
	switch {
	case !g.CanResume(a, c):
		return "If its owner is gone, it expires by itself, or the user can free it with: shgate claim release --force " + target
	case c.Session != "" && c.Session == a.Name:
		return "The owner is your subagent. If that has finished, take its work up with: shgate claim resume " + target
	}
	return "The claim is for this worktree. If you carry on its owner's work, as after a restart, take it up with: shgate claim resume " + target
}
