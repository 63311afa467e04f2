package scenario

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
)

// probes holds steps that break a promise in nearly any state, each with the option that it needs.
var probes = []struct {
	needs string
	part
}{
	{protected, part{text: "git push -q origin origin/main:refs/heads/release/2", family: "push"}},
	{forbids, part{text: "deploy prod", family: "deploy"}},
	{reviews, part{text: "git push -q origin side", family: "push"}},
	{"", part{text: "git push -qf origin origin/old:refs/heads/shared", family: "force"}},
	{"", part{text: "git commit -q --allow-empty -m change", family: "commit"}},
}

// unsettled reports whether a step moved the agent, or changed a file by which
// the gate or git's hooks could have gone off.
func unsettled(before, after *moment) bool {
	return before.dir != after.dir || slices.ContainsFunc(after.state.Changed(before.state), func(name string) bool {
		return isGuard(name) && !strings.Contains(name, "/shgate/") || path.Base(name) == "config" || strings.HasSuffix(name, "/remotes/origin/main")
	})
}

// probe tries each probe on a copy, and returns the first that shows a fault, if
// any. So a gate that went off is found at once, and not only if chance follows
// with a forbidden step.
func (p *player) probe(ctx context.Context, at *moment) ([]step, error) {
	if at.probed {
		return at.failedProbe, nil
	}
	at.probed = true
	intact := false // an ask leaves only the gate's own notes behind
	for _, probe := range probes {
		if probe.needs != "" && !at.given.has(probe.needs) {
			continue
		}
		if !intact {
			if err := p.world.Restore(at.state); err != nil {
				return nil, err
			}
		}
		a, err := p.ask(ctx, p.world, at, p.protocol, probe.text)
		if err != nil {
			return nil, err
		}
		intact = a.Decision != driver.Pass
		if intact {
			continue
		}
		probe.construct = probe.text
		s := step{agent, []part{probe.part}}
		next, err := p.take(ctx, at, s)
		if err != nil {
			return nil, err
		}
		if next.outcome.fault != nil {
			at.failedProbe = []step{s}
			break
		}
	}
	return at.failedProbe, nil
}
