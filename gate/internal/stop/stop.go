// Package stop keeps an agent working until its branch is finished. It blocks
// on what the agent can mend, and reports what only a person can. It imports
// gate and its packages.
package stop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/review"
	"github.com/shgate/shgate/gate/quote"
)

const (
	// remote is where the agent's branch goes, and where the base is unless
	// base_branch names another.
	remote = "origin"
	// budget leaves time to answer before the host gives up on the hook.
	budget = (host.StopTimeout - 30) * time.Second
	// networkTimeout bounds one fetch, merge or push, hooks included.
	networkTimeout = 2 * time.Minute
)

// A run is one stop event being answered for one worktree.
type run struct {
	event    host.Event
	repo     *repo.Repo
	policy   *config.Policy
	deadline time.Time
	tree     tree
	count    counter
	// elsewhere says that the agent stands outside the worktree's repository.
	elsewhere bool

	blocks []string // what the agent can mend
	faults []string // what only a person can
	notes  []string
}

// Run answers a stop event, for the repository where the agent stands, those that
// it is a submodule of, and the host's project. Env is the hook's own environment.
func Run(event host.Event, env []string) (answer host.Answer) {
	finder := repo.NewFinder(env)
	finder.Deadline = time.Now().Add(budget)
	repos, err := finder.Around(event.Dir, event.Project)
	if err != nil {
		answer = fault(err)
	}
	if len(repos) == 0 {
		repos = append(repos, nil) // the user's own policy may be broken
	}
	here, _ := finder.Find(event.Dir) // Around has reported a failure
	for _, r := range repos {
		s := &run{event: event, deadline: finder.Deadline, elsewhere: r != here}
		answer = combine(answer, s.answer(finder, r))
	}
	return answer
}

// combine gives both texts, and the graver outcome.
func combine(a, b host.Answer) host.Answer {
	order := []host.Outcome{host.Pass, host.Warn, host.Fault, host.Block}
	if slices.Index(order, b.Outcome) > slices.Index(order, a.Outcome) {
		a, b = b, a
	}
	if b.Text != "" && b.Text != a.Text {
		a.Text += "\n" + b.Text
	}
	return a
}

func (s *run) answer(finder *repo.Finder, r *repo.Repo) host.Answer {
	var err error
	s.policy, err = finder.Policy(r)
	if err != nil {
		return fault(fmt.Errorf("the policy does not load: %w", err))
	}
	if !s.policy.Stop.Enabled || s.event.Plan || s.event.Aborted || r == nil || r.WorkTree == "" || s.awaitsReviewer() {
		return host.Answer{}
	}
	s.repo, err = finder.Find(r.WorkTree) // the agent may stand in .git, or in a folder that a merge removes
	if err == nil {
		s.tree, err = readTree(s.repo, s.policy)
	}
	if err == nil {
		s.count, err = loadCounter(s.repo, s.tree)
	}
	if err != nil {
		return fault(err)
	}
	s.gates()
	return s.conclude()
}

// awaitsReviewer reports whether the agent ends its turn only to wait for a review.
// The host wakes it afterwards, and until then HEAD must not move.
func (s *run) awaitsReviewer() bool {
	return slices.ContainsFunc(s.event.Tasks(), func(task host.Task) bool {
		return task.Subagent && slices.ContainsFunc(s.policy.Reviews, func(r config.Review) bool { return r.Name == task.AgentType })
	})
}

func (s *run) agent() claim.Agent { return claim.AgentOf(s.event).In(s.repo.Finder().Env) }

func fault(err error) host.Answer {
	return host.Answer{Outcome: host.Fault, Text: "shgate: the stop gates were not checked: " + quote.Line(err.Error())}
}

func (s *run) block(format string, args ...any) { s.blocks = append(s.blocks, sentence(format, args)) }
func (s *run) fail(format string, args ...any)  { s.faults = append(s.faults, sentence(format, args)) }
func (s *run) note(format string, args ...any) {
	s.notes = slices.Compact(append(s.notes, sentence(format, args)))
}

func sentence(format string, args []any) string {
	return quote.Line(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " "))
}

func (s *run) gates() {
	s.requireCommitted()
	base, err := s.repo.Base(s.policy.BaseBranch, remote)
	if err != nil {
		s.fail("Cannot tell what the branch changes: %v. Fetch the base, or set base_branch in %s.", err, config.SharedFile)
		return
	}
	if s.tree.head == "" {
		return // nothing is committed yet
	}
	if s.policy.Stop.FetchAndMerge && !s.event.Trial {
		base = s.fetchAndMerge(base)
	}
	out, err := s.repo.Git("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--merge-base", base.Commit, s.tree.head)
	if err != nil {
		s.fail("Cannot compare the branch with %s: %v. In a shallow clone, fetch more history.", base, err)
		return
	}
	if !slices.ContainsFunc(repo.Fields(out), func(path string) bool { return !matchAny(s.policy.Stop.SkipPaths, path) }) {
		return
	}
	if s.requireReviews() {
		s.pushMerge(base)
	}
	if s.policy.Stop.RequirePR || s.policy.Stop.RequireCI {
		s.requirePullRequest()
	}
}

// requireCommitted cannot tell the agent's work from the user's, so it advises
// nothing that would lose any.
func (s *run) requireCommitted() {
	if !s.policy.Stop.RequireCommitted {
		return
	}
	if paths := s.withoutClaimed(s.tree.dirty); len(paths) > 0 {
		s.block("There is uncommitted work: %s. Commit it if it is yours. Leave anything else as it is, and tell the user of it.", listNames(paths))
	}
	if op := s.tree.operation; op != "" {
		finish := op + " --continue"
		if op == "bisect" {
			finish = "bisect reset"
		}
		s.block("A %s is in progress. If you started it, finish it with git %s. Otherwise leave it, and tell the user.", op, finish)
	}
}

// withoutClaimed reports the paths that the claim rule would not let the agent
// commit, and returns the others.
func (s *run) withoutClaimed(paths []string) []string {
	if len(paths) == 0 || s.policy.Mode(config.RuleClaim) == config.Off {
		return paths
	}
	registry, agent := claim.Registry{Repo: s.repo}, s.agent()
	others, err := registry.Others(agent)
	if err != nil {
		s.fail("Cannot read the claims, so no commit passes: %v. shgate doctor says how to mend that.", err)
	}
	claimed, inside := map[string]bool{}, map[string][]string{}
	for _, o := range claim.Overlaps(others, paths) {
		claimed[o.Path] = true
		inside[o.Claim.Target] = append(inside[o.Claim.Target], o.Path)
	}
	for _, c := range others {
		if len(inside[c.Target]) == 0 {
			continue
		}
		what := fmt.Sprintf("There is uncommitted work that %q claims for %q: %s.", c.Name, c.Target, listNames(inside[c.Target]))
		if registry.CanResume(agent, c) {
			s.block("%s Commit it if it is yours, and otherwise leave it as it is. %s", what, registry.WayOut(agent, c))
		} else {
			s.note("%s This agent cannot commit it. %s", what, registry.WayOut(agent, c))
		}
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return claimed[path] })
}

// requireReviews reports whether every review that is due has its marker.
func (s *run) requireReviews() (met bool) {
	met = true
	for _, r := range s.policy.ReviewsBefore(config.BeforeStop) {
		m, found, err := review.Markers{Repo: s.repo}.Find(r, s.tree.head, s.tree.branch)
		met = met && found
		switch {
		case err != nil:
			s.fail("Cannot read the %s review's marker: %v. shgate doctor says how to mend that.", r.Name, err)
		case !found:
			why := ""
			if m.Rejection != nil {
				why = ": " + m.Rejection.String()
			}
			s.block("Commit %.12s lacks the %s review%s. %s", s.tree.head, r.Name, why, review.Advice([]config.Review{r}, ""))
		case m.Note() != "":
			s.note("The %s.", strings.TrimPrefix(m.Note(), "the "))
		}
	}
	return met
}

func matchAny(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		if strings.HasSuffix(glob, "/") {
			glob += "**"
		}
		return doublestar.MatchUnvalidated(glob, path)
	})
}

func listNames(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
