package gate

import (
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
)

// Record does what follows from a verdict on a real command: it logs a denial,
// and counts the command as a heartbeat of the agent's claims. Via names the
// caller. A failure here changes no verdict, so none is reported.
func Record(req Request, v Verdict, via string) {
	f := v.finderFor(req)
	if event := v.event(); event != "" {
		log := v.Log(f, req.Dir)
		r := audit.Record{Event: event, Via: via, Rule: v.Rule, Agent: req.Agent.In(req.Env).Name, Dir: req.Dir, Command: req.text(), Reason: v.Reason}
		if v.allowable() {
			r.ID = commandID(f, req)
		}
		log.Append(r, req.Env...)
	}
	if req.Call == nil && v.Decision != Deny { // the shim's call is a part of the hook's command
		for _, r := range v.checkouts(f, req.Dir) {
			r.NoteRisk(v.sweeps)
		}
	}
	o := claim.Observer{Finder: f, Agent: req.Agent, Dir: req.Dir, Denied: v.Decision == Deny, Unclaimed: v.unclaimed}
	o.Start()
	for _, step := range v.Calls {
		o.Call(step.Call, step.Actions)
	}
}

// checkouts returns those whose policy files the command may take away, each once:
// the ones around the agent, and any other that a call of it runs in or acts on.
func (v Verdict) checkouts(f *repo.Finder, dir string) []*repo.Repo {
	if !v.sweeps {
		return v.repos
	}
	others := v.Repos(f, dir)
	for _, step := range v.Calls {
		if r, err := f.For(action.Repo{Dir: step.Dir}); err == nil {
			others = append(others, r)
		}
	}
	all := slices.Clone(v.repos)
	for _, r := range others {
		if !slices.ContainsFunc(all, func(seen *repo.Repo) bool { return seen.GitDir == r.GitDir }) {
			all = append(all, r)
		}
	}
	return all
}

func (v Verdict) finderFor(req Request) *repo.Finder {
	if v.finder != nil {
		return v.finder
	}
	return repo.NewFinder(req.Env)
}

// event returns what the audit log says of a verdict, or "".
func (v Verdict) event() audit.Event {
	switch {
	case v.granted:
		return audit.Use
	case v.Decision == Ask:
		return audit.Ask
	case v.Decision == Deny:
		return audit.Deny
	}
	return ""
}

// Repos returns the repositories that the calls act on. Where no call names
// one, it is the one around dir, if any.
func (v Verdict) Repos(f *repo.Finder, dir string) (repos []*repo.Repo) {
	var targets []action.Repo
	for _, step := range v.Calls {
		for _, a := range step.Actions {
			if target, ok := action.Target(a); ok && target.Known() {
				targets = append(targets, target)
			}
		}
	}
	for _, target := range targets {
		if r, err := f.For(target); err == nil {
			repos = append(repos, r)
		}
	}
	if r, err := f.Find(dir); err == nil && len(targets) == 0 {
		repos = append(repos, r)
	}
	return repos
}

// Log returns the audit log for a command that starts in dir: that of the
// repository there, else of one that it acts on, else the user's own.
func (v Verdict) Log(f *repo.Finder, dir string) audit.Log {
	if _, err := f.Find(dir); err != nil {
		if repos := v.Repos(f, dir); len(repos) > 0 {
			return audit.Log{Store: repos[0].State()}
		}
	}
	return audit.Open(f, dir)
}
