package claim

import (
	"fmt"
	"slices"
	"strings"
)

// A Breach says how a change breaks a claim, and what to do instead.
type Breach struct{ What, Instead string }

// Classify returns the breach of a commit or push by an agent, or nil if there is
// none. It asks for the changed paths only if they can matter.
func (g Registry) Classify(a Agent, changed func() ([]string, error)) (*Breach, error) {
	claims, err := g.Live()
	if err != nil {
		return nil, err
	}
	return g.classify(a, g.others(a, claims), g.outOfTree(a, claims), changed)
}

// ClassifyInNew is [Registry.Classify] for a worktree that is still to be added,
// to which the agent's own claim may bind.
func (g Registry) ClassifyInNew(a Agent, changed func() ([]string, error)) (*Breach, error) {
	others, err := g.Others(a)
	if err != nil {
		return nil, err
	}
	return g.classify(a, others, nil, changed)
}

func (g Registry) classify(a Agent, others []Claim, astray *Breach, changed func() ([]string, error)) (*Breach, error) {
	if astray == nil && len(others) == 0 {
		return nil, nil
	}
	paths, err := changed()
	if err != nil || len(paths) == 0 {
		return nil, err
	}
	if overlaps := Overlaps(others, paths); len(overlaps) > 0 {
		return g.overlapping(a, overlaps), nil
	}
	return astray, nil
}

// Others returns the live claims that keep an agent out of some paths.
func (g Registry) Others(a Agent) ([]Claim, error) {
	claims, err := g.Live()
	return g.others(a, claims), err
}

func (g Registry) others(a Agent, claims []Claim) []Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c Claim) bool { return len(c.Scope) == 0 || g.Controls(a, c) })
}

func (g Registry) outOfTree(a Agent, claims []Claim) *Breach {
	fits := func(c Claim) bool { return g.Controls(a, c) && (g.canBind(c) || c.WorktreeID == g.Repo.WorktreeID()) }
	i := slices.IndexFunc(claims, func(c Claim) bool { return g.owns(a, c) })
	if i < 0 || slices.ContainsFunc(claims, fits) {
		return nil
	}
	c, here := claims[i], "the main checkout"
	if g.Repo.Linked() {
		here = fmt.Sprintf("the worktree %q", g.Repo.WorkTree)
	}
	b := &Breach{
		What:    fmt.Sprintf("This is out of tree: %q holds the claim %q, but acts from %s.", c.Name, c.Target, here),
		Instead: "Work in a linked worktree (git worktree add), or give the claim up with shgate claim release.",
	}
	if g.bound(c) {
		b.Instead = fmt.Sprintf("Work in the claim's worktree, %q, or give the claim up with shgate claim release.", c.Worktree)
	}
	return b
}

// An Overlap is a path inside a claim's scope.
type Overlap struct {
	Path, Glob string
	Claim      *Claim
}

// Overlaps returns each path that one of the claims covers, with the first that does.
func Overlaps(claims []Claim, paths []string) (overlaps []Overlap) {
	for _, path := range paths {
		for i := range claims {
			c := &claims[i]
			if j := slices.IndexFunc(c.Scope, func(glob string) bool { return covers(glob, path) }); j >= 0 {
				overlaps = append(overlaps, Overlap{path, c.Scope[j], c})
				break
			}
		}
	}
	return overlaps
}

func (g Registry) overlapping(a Agent, overlaps []Overlap) *Breach {
	const most = 5
	var sentences []string
	for _, o := range overlaps[:min(most, len(overlaps))] {
		sentences = append(sentences, fmt.Sprintf("%q is inside %q, which %q claims for %q.", o.Path, o.Glob, o.Claim.Name, o.Claim.Target))
	}
	if len(overlaps) > most {
		sentences = append(sentences, fmt.Sprintf("So are %d more paths.", len(overlaps)-most))
	}
	b := &Breach{What: "This is overlapping another agent's claim: " + strings.Join(sentences, " ")}
	if i := slices.IndexFunc(overlaps, func(o Overlap) bool { return g.CanResume(a, *o.Claim) }); i >= 0 {
		b.Instead = "Leave those paths out, unless the work is yours. " + g.WayOut(a, *overlaps[i].Claim)
	} else {
		b.Instead = "Leave those paths out, or wait until the claim is released; shgate claim list shows the claims. " + g.WayOut(a, *overlaps[0].Claim)
	}
	return b
}
