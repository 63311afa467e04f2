package claim

import (
	"fmt"
	"slices"
	"strings"
)

// A Breach says how a change breaks a claim, and what to do instead.
type Breach struct{ What, Instead string }

// Classify returns the breach of a commit or push by owner, or nil if there is
// none. It asks for the changed paths only if they can matter.
func (g Registry) Classify(owner string, changed func() ([]string, error)) (*Breach, error) {
	claims, err := g.Live()
	if err != nil {
		return nil, err
	}
	var own, others []Claim
	for _, c := range claims {
		if c.Owner == owner {
			own = append(own, c)
		} else if len(c.Scope) > 0 {
			others = append(others, c)
		}
	}
	astray := g.outOfTree(own)
	if astray == nil && len(others) == 0 {
		return nil, nil
	}
	paths, err := changed()
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	if b := overlapping(others, paths); b != nil {
		return b, nil
	}
	return astray, nil
}

func (g Registry) outOfTree(own []Claim) *Breach {
	fits := func(c Claim) bool { return g.canBind(c) || c.WorktreeID == g.Repo.WorktreeID() }
	if len(own) == 0 || slices.ContainsFunc(own, fits) {
		return nil
	}
	c, here := own[0], "the main checkout"
	if g.Repo.Linked() {
		here = fmt.Sprintf("the worktree %q", g.Repo.WorkTree)
	}
	b := &Breach{
		What:    fmt.Sprintf("This is out of tree: %q holds the claim %q, but acts from %s.", c.Owner, c.Target, here),
		Instead: "Work in a linked worktree (git worktree add), or give the claim up with shgate claim release.",
	}
	if g.bound(c) {
		b.Instead = fmt.Sprintf("Work in the claim's worktree, %q, or give the claim up with shgate claim release.", c.Worktree)
	}
	return b
}

func overlapping(others []Claim, paths []string) *Breach {
	const most = 5
	var sentences []string
	count := 0
	for _, path := range paths {
		for _, c := range others {
			i := slices.IndexFunc(c.Scope, func(glob string) bool { return covers(glob, path) })
			if i < 0 {
				continue
			}
			if count++; count <= most {
				sentences = append(sentences, fmt.Sprintf("%q is inside %q, which %q claims for %q.", path, c.Scope[i], c.Owner, c.Target))
			}
			break
		}
	}
	if count == 0 {
		return nil
	}
	if count > most {
		sentences = append(sentences, fmt.Sprintf("So are %d more paths.", count-most))
	}
	return &Breach{
		What:    "This is overlapping another agent's claim: " + strings.Join(sentences, " "),
		Instead: "Leave those paths out, or wait until the claim is released; shgate claim list shows the claims.",
	}
}
