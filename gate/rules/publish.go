package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/push"
	"github.com/shgate/shgate/gate/repo"
	"github.com/shgate/shgate/gate/review"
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
	if rule == "" {
		return
	}
	plan, err := makePlan()
	if err == nil {
		j.protect(p, plan)
		err = j.review(p, target, plan)
	}
	if err != nil {
		j.failed(p, rule, err)
	}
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

// A gap is a pushed commit, and the reviews that it lacks.
type gap struct {
	push.Update
	lacks []config.Review
}

func (j *Judge) review(p *config.Policy, target action.Repo, plan push.Plan) error {
	due := p.ReviewsBefore(config.BeforePush)
	updates := slices.DeleteFunc(slices.Clone(plan.Updates), push.Update.Deletes)
	if len(due) == 0 || len(updates) == 0 || p.Mode(config.RuleReview) == config.Off {
		return nil
	}
	if j.Finder == nil {
		j.needsRepository(p, config.RuleReview, "")
		return nil
	}
	r, err := j.Finder.For(target)
	if repo.NotFound(err) || err == nil && r.Missing != "" {
		j.add(p.Mode(config.RuleReview), Finding{
			Rule:    Unclear,
			What:    "The rule review depends on the commit that is pushed, and the repository is not known or does not exist yet.",
			Instead: "Run the rest first, then push separately, naming the directory in full.",
		})
		return nil
	}
	var gaps []gap
	if err == nil {
		gaps, err = j.gaps(review.Markers{Repo: r}, due, updates)
	}
	if err != nil {
		return err
	}
	return j.reportGaps(p, plan, gaps)
}

// reportGaps finds fault with each gap whose commit is not on the base branch.
func (j *Judge) reportGaps(p *config.Policy, plan push.Plan, gaps []gap) error {
	var commits []string
	for _, g := range gaps {
		switch {
		case g.MovedBy != "":
			j.breaks(p, config.RuleReview,
				fmt.Sprintf("%s comes first in this command, so the commit to be pushed from %s is not known yet and cannot count as reviewed.", g.MovedBy, short(g.Src)),
				"Run the command without the push, have the commit reviewed, then push separately. "+howTo(g.lacks))
			return nil
		case g.Commit == "" && g.Src.Known():
			j.add(p.Mode(config.RuleReview), Finding{
				Rule:    Unclear,
				What:    "The rule review depends on the commit that is pushed, and " + short(g.Src) + " names none yet.",
				Instead: "Check the name. If this command creates it, push separately.",
			})
		case g.Commit == "":
			j.needs(p, config.RuleReview, "the commit that is pushed to "+short(g.Dst))
		default:
			commits = append(commits, g.Commit)
		}
	}
	off, err := plan.OffBase(p.BaseBranch, commits)
	if gaps = slices.DeleteFunc(gaps, func(g gap) bool { return !off[g.Commit] }); err == nil && len(gaps) > 0 {
		j.breaks(p, config.RuleReview, describeGaps(gaps),
			howTo(gaps[0].lacks)+" Then push again; shgate review status shows what is missing."+
				" If a review cannot apply: shgate review skip NAME --reason TEXT.")
	}
	return err
}

// gaps looks the markers up, and notes each skipped review.
func (j *Judge) gaps(markers review.Markers, due []config.Review, updates []push.Update) ([]gap, error) {
	var gaps []gap
	for _, u := range updates {
		g := gap{Update: u}
		for _, required := range due {
			switch m, found, err := markers.Find(required, u.Commit, u.Branch); {
			case err != nil:
				return nil, err
			case !found:
				g.lacks = append(g.lacks, required)
			case m.Kind == review.Skipped:
				j.Notes = appendOnce(j.Notes, fmt.Sprintf("shgate: the %s review of %.12s was skipped: %q", m.Reviewer, m.Commit, m.Reason))
			}
		}
		if len(g.lacks) > 0 {
			gaps = append(gaps, g)
		}
	}
	return gaps, nil
}

func describeGaps(gaps []gap) string {
	const most = 5
	var sentences []string
	for _, g := range gaps[:min(most, len(gaps))] {
		names := make([]string, len(g.lacks))
		for i, r := range g.lacks {
			names[i] = r.Name
		}
		sentences = append(sentences, fmt.Sprintf("Commit %.12s (%s) lacks a review by: %s.", g.Commit, short(g.Dst), strings.Join(names, ", ")))
	}
	if len(gaps) > most {
		sentences = append(sentences, fmt.Sprintf("So do %d more refs.", len(gaps)-most))
	}
	return strings.Join(sentences, " ")
}

func howTo(reviews []config.Review) string {
	steps := make([]string, len(reviews))
	for i, r := range reviews {
		steps[i] = review.How(r)
	}
	return strings.Join(steps, " ")
}

func short(ref call.Word) string {
	name := strings.TrimPrefix(string(ref), "refs/heads/")
	if name == call.Hole {
		return "some ref"
	}
	return call.Word(name).String()
}
