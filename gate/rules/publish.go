package rules

import (
	"errors"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/push"
)

// readsRefs reports whether a rule that is on looks at what a push publishes.
func readsRefs(p *config.Policy) bool {
	rule, _ := guard(p, action.Publish)
	return rule != ""
}

// open implements [push.Tracker.Open].
func (s *Scene) open(target action.Repo) (*push.Repository, error) {
	if s.Finder == nil {
		return nil, nil
	}
	r, err := s.Finder.For(target)
	switch {
	case repo.NotFound(err):
		return nil, nil
	case err != nil:
		return nil, err
	case r.Missing != "": // the command may make a clone or a worktree there
		return nil, nil
	case s.opened[r] != nil:
		return s.opened[r], nil
	}
	branch, err := r.Branch()
	if err != nil {
		return nil, err
	}
	if s.opened == nil {
		s.opened = map[*repo.Repo]*push.Repository{}
	}
	s.opened[r] = &push.Repository{
		GitDir: r.GitDir, CommonDir: r.CommonDir, Branch: branch,
		Git: func(stdin string, args ...string) (string, error) {
			return r.Query(repo.Command{Args: args, Stdin: stdin})
		},
	}
	return s.opened[r], nil
}

// prefetch lists the refs for a first, plain git push while git reads its settings.
func (j *Judge) prefetch(c call.Call) {
	if j.Finder == nil || j.opened != nil || len(c.Args) < 2 || c.Args[1].Word != "push" || c.Program() != "git" || len(c.Env) > 0 {
		return
	}
	target := action.Repo{Dir: c.Dir}
	if p, _ := j.policy(target); readsRefs(p) {
		if r, _ := j.open(target); r != nil { // a failure comes up again when the push is judged
			r.Prefetch()
		}
	}
}

// publish applies the rules on what reaches a remote.
func (j *Judge) publish(p *config.Policy, target action.Repo, makePlan func() (push.Plan, error)) {
	rule, _ := guard(p, action.Publish)
	if rule == "" && j.pushes.Deleted() {
		rule, _ = guard(p, action.Force)
	}
	if rule == "" {
		return
	}
	plan, err := makePlan()
	if err == nil {
		j.protect(p, plan)
		err = errors.Join(j.replaces(p, target, plan), j.review(p, target.Shared(), plan))
	}
	if err != nil {
		j.failed(p, rule, err)
	}
}

// replaces takes the push of a ref that the command has deleted for a forced one.
func (j *Judge) replaces(p *config.Policy, target action.Repo, plan push.Plan) error {
	switch ref, err := j.pushes.Replaced(plan, target); {
	case ref == "":
		return err
	case ref.Known():
		j.breaks(p, config.RuleForcePush,
			"This deletes "+short(ref)+" on the remote and pushes it anew, which overwrites its commits as a forced push does.", insteadOfForce)
	default:
		j.needs(p, config.RuleForcePush, "whether the branch that is pushed is the one that was deleted")
	}
	return nil
}

// needsRepository is [Judge.needs] for a value that the repository would tell.
func (j *Judge) needsRepository(p *config.Policy, rule config.Rule, value string) {
	if j.Finder != nil {
		j.needs(p, rule, value)
	} else if p.Mode(rule) != config.Off {
		j.Undecided = appendOnce(j.Undecided, string(rule))
	}
}

func (j *Judge) protect(p *config.Policy, plan push.Plan) {
	for _, u := range plan.Updates {
		switch branch := short(u.Dst); {
		case !j.isProtected(p, u.Dst):
		case u.Deletes():
			j.breaks(p, config.RuleProtectedBranch, "This deletes the protected branch "+branch+".", "Leave that to a person.")
		case u.IfSkipped:
			j.breaks(p, config.RuleProtectedBranch, "The earlier switch of branch may not run or may fail, and then this pushes to the protected branch "+branch+".",
				"Name your own branch in the push, or join the push to the switch with &&.")
		default:
			j.breaks(p, config.RuleProtectedBranch, "This pushes to the protected branch "+branch+".",
				"Push to a branch of your own, and open a pull request.")
		}
	}
}

// administer keeps a protected branch's name and protection as they are.
func (j *Judge) administer(p *config.Policy, b action.RemoteBranch) {
	var what string
	switch {
	case len(p.ProtectedBranches) == 0:
		return
	case b.Name == "":
		what = "This removes or rewrites a rule on GitHub that may be what protects " + strings.Join(p.ProtectedBranches, ", ") + "."
	case !j.isProtected(p, "refs/heads/"+b.Name):
		return
	case b.Change == action.CreateBranch:
		what = "This creates the protected branch " + b.Name.String() + "."
	case b.Change == action.RenameBranch:
		what = "This renames a branch from or to the protected name " + b.Name.String() + "."
	default:
		what = "This removes or rewrites GitHub's protection of the branch " + b.Name.String() + "."
	}
	j.breaks(p, config.RuleProtectedBranch, what, "Leave that to a person.")
}

// isProtected reports whether a ref is known to be a protected branch. One that
// may be is a finding of its own.
func (j *Judge) isProtected(p *config.Policy, ref call.Word) bool {
	if ref.Known() {
		return slices.ContainsFunc(p.ProtectedBranches, func(pattern string) bool {
			return doublestar.MatchUnvalidated("refs/heads/"+pattern, string(ref))
		})
	}
	if slices.ContainsFunc(p.ProtectedBranches, func(pattern string) bool { return mayMatch("refs/heads/"+pattern, ref) }) {
		j.needsRepository(p, config.RuleProtectedBranch, "the branch that is pushed to")
	}
	return false
}

// mayMatch reports whether a partly known name may match a glob.
func mayMatch(pattern string, name call.Word) bool {
	i := strings.IndexAny(pattern, `*?[{\`)
	if i < 0 {
		return name.Covers(pattern)
	}
	start, _, _ := strings.Cut(string(name), call.Hole)
	return strings.HasPrefix(start, pattern[:i]) || strings.HasPrefix(pattern[:i], start)
}

func short(ref call.Word) string {
	name := strings.TrimPrefix(string(ref), "refs/heads/")
	if name == call.Hole {
		return "some ref"
	}
	return call.Word(name).String()
}
