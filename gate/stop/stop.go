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

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/repo"
	"github.com/shgate/shgate/gate/review"
)

const (
	remote = "origin"
	// budget leaves time to answer before the host gives up on the hook.
	budget = (host.StopTimeout - 30) * time.Second
	// networkTimeout bounds one fetch, merge or push, hooks included.
	networkTimeout = 2 * time.Minute
)

// A run is one stop event being answered.
type run struct {
	repo     *repo.Repo
	policy   *config.Policy
	session  string
	deadline time.Time
	tree     tree
	count    counter

	blocks []string // what the agent can mend
	faults []string // what only a person can
	notes  []string
}

// Run answers a stop event. Env is the hook's own environment.
func Run(event host.Event, env []string) host.Answer {
	deadline := time.Now().Add(budget)
	finder := repo.NewFinder(env)
	finder.Deadline = deadline
	r, err := finder.Find(event.Dir)
	if err != nil && !repo.NotFound(err) {
		return fault(err)
	}
	policy, err := finder.Policy(r)
	if err != nil {
		return fault(fmt.Errorf("the policy does not load: %w", err))
	}
	if !policy.Stop.Enabled || event.Plan || event.Aborted || r == nil || r.WorkTree == "" {
		return host.Answer{}
	}
	if r, err = finder.Find(r.WorkTree); err != nil { // the agent may stand in .git, or in a folder that a merge removes
		return fault(err)
	}
	s := &run{repo: r, policy: policy, session: event.Session, deadline: deadline}
	if s.tree, err = readTree(r, policy); err != nil {
		return fault(err)
	}
	if s.count, err = loadCounter(r, s.tree); err != nil {
		return fault(err)
	}
	s.gates()
	return s.conclude()
}

func fault(err error) host.Answer {
	return host.Answer{Outcome: host.Fault, Text: "shgate: the stop gates were not checked: " + gate.Printable(err.Error())}
}

func (s *run) block(format string, args ...any) { s.blocks = append(s.blocks, sentence(format, args)) }
func (s *run) fail(format string, args ...any)  { s.faults = append(s.faults, sentence(format, args)) }
func (s *run) note(format string, args ...any)  { s.notes = append(s.notes, sentence(format, args)) }

func sentence(format string, args []any) string {
	return gate.Printable(strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", " "))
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
	if s.policy.Stop.FetchAndMerge {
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

func (s *run) requireCommitted() {
	if !s.policy.Stop.RequireCommitted {
		return
	}
	if len(s.tree.dirty) > 0 {
		s.block("There is uncommitted work: %s. Commit it, or remove what is not wanted.", someOf(s.tree.dirty))
	}
	if op := s.tree.operation; op != "" {
		s.block("A %s is in progress. Finish it with git %[1]s --continue, or give it up with git %[1]s --abort.", op)
	}
}

// requireReviews reports whether every review that is due has its marker.
func (s *run) requireReviews() (met bool) {
	met = true
	for _, r := range s.policy.ReviewsBefore(config.BeforeStop) {
		switch m, found, err := (review.Markers{Repo: s.repo}).Find(r, s.tree.head, s.tree.branch); {
		case err != nil:
			met = false
			s.fail("Cannot read the %s review's marker: %v.", r.Name, err)
		case !found:
			met = false
			s.block("Commit %.12s lacks the %s review. %s If it cannot apply: shgate review skip %[2]s --reason TEXT.", s.tree.head, r.Name, review.How(r))
		case m.Kind == review.Skipped:
			s.note("The %s review of %.12s was skipped: %q.", r.Name, m.Commit, m.Reason)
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

func someOf(names []string) string {
	const most = 20
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
