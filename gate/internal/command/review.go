package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/review"
	"github.com/shgate/shgate/gate/secret"
)

// A subject is the commit that a review command is about.
type subject struct {
	review.Markers
	reviews        []config.Review
	commit, branch string
}

func (c Caller) subject(revision string) (s subject, err error) {
	policy, err := c.Repo.Policy()
	if err != nil {
		return s, err
	}
	s.Repo, s.reviews = c.Repo, policy.Reviews
	s.commit, err = s.Commit(revision)
	if err != nil {
		return s, err
	}
	ref, err := s.Repo.Git("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", revision)
	if err != nil {
		return s, err
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		s.branch = branch
		return s, nil
	}
	// A denial gives a commit by its id, and a review per branch needs the branch.
	branches, err := s.Repo.Git("for-each-ref", "--points-at", s.commit, "--format=%(refname:lstrip=2)", "refs/heads/")
	if ref == "" && !strings.Contains(branches, "\n") {
		s.branch = branches
	}
	return s, err
}

func (s subject) review(name string) (config.Review, error) {
	i := slices.IndexFunc(s.reviews, func(r config.Review) bool { return r.Name == name })
	if i < 0 {
		return config.Review{}, fmt.Errorf("the policy has no [[review]] named %q; shgate review status lists them", name)
	}
	return s.reviews[i], nil
}

// Record gives a revision a review's marker by hand, and logs that.
func (c Caller) Record(name, revision string) (out Output, err error) {
	s, err := c.subject(revision)
	if err == nil {
		_, err = s.review(name)
	}
	if err == nil {
		err = s.Put(review.Marker{Reviewer: name, Commit: s.commit, Branch: s.branch, Kind: review.Recorded})
	}
	if err != nil {
		return out, err
	}
	out.printf("recorded the %s review of %.12s", name, s.commit)
	c.log(audit.Record{Event: audit.Mark, Rule: string(config.RuleReview), Reason: out.String()})
	return out, nil
}

// Skip leaves a review of a revision out, and logs the reason.
func (c Caller) Skip(name, revision, reason string) (out Output, err error) {
	if strings.TrimSpace(reason) == "" || len(reason) > maxText*4 {
		return out, fmt.Errorf("a skip needs a reason, of at most %d bytes", maxText*4)
	}
	s, err := c.subject(revision)
	if err != nil {
		return out, err
	}
	r, err := s.review(name)
	if err != nil {
		return out, err
	}
	old, found, err := s.Find(r, s.commit, s.branch)
	switch {
	case err != nil && !errors.Is(err, repo.ErrDamaged):
		return out, err
	case found && old.Kind != review.Skipped:
		out.printf("%.12s has its %s review already, so there is nothing to skip", s.commit, name)
		return out, nil
	case !r.Skippable:
		err = fmt.Errorf("the %s review cannot be skipped: the policy says skippable = false. %s Otherwise a person must record it", name, review.How(r))
		c.log(audit.Record{Event: audit.Deny, Rule: string(config.RuleReview), Reason: err.Error()})
		return out, err
	}
	m := review.Marker{Reviewer: name, Commit: s.commit, Branch: s.branch, Kind: review.Skipped, Reason: secret.Mask(reason)}
	m.Rejection, _ = s.Rejection(name, s.commit, s.branch) // a damaged marker is replaced
	if m.Rejection == nil {
		m.Rejection = old.Rejection
	}
	if err := s.Put(m); err != nil {
		return out, err
	}
	out.printf("skipped the %s review of %.12s%s", name, s.commit, after(m.Rejection))
	c.log(audit.Record{Event: audit.Skip, Rule: string(config.RuleReview), Reason: out.String() + ": " + m.Reason})
	if m.Rejection != nil {
		out.Warnings = []string{"tell the user that you went against the review; they are shown the rejection at the push"}
	}
	return out, nil
}

func after(r *review.Rejection) string {
	if r == nil {
		return ""
	}
	return ", after " + r.String()
}

// Reviews is the state of a commit's reviews.
type Reviews struct {
	Commit  string        `json:"commit"`
	Branch  string        `json:"branch"`
	Reviews []ReviewState `json:"reviews"`
	Output
}

// A ReviewState is the state of one review.
type ReviewState struct {
	Name      string `json:"name"`
	Missing   bool   `json:"missing"`
	Skippable bool   `json:"skippable"`
	// Marker is the one that meets the review.
	Marker *review.Marker `json:"marker,omitempty"`
	// Rejection is why the review is missing, if it is that.
	Rejection *review.Rejection `json:"rejection,omitempty"`
	How       string            `json:"how"`
	Last      *review.Attempt   `json:"last,omitempty"`
}

// ReviewStatus says which markers a revision lacks, and why.
func (c Caller) ReviewStatus(revision string) (Reviews, error) {
	s, err := c.subject(revision)
	if err != nil {
		return Reviews{}, err
	}
	out := Reviews{Commit: s.commit, Branch: s.branch, Reviews: []ReviewState{}}
	out.printf("%s", strings.TrimSuffix(fmt.Sprintf("commit %.12s on %s", s.commit, s.branch), " on "))
	if len(s.reviews) == 0 {
		out.printf("the policy requires no review")
	}
	for _, r := range s.reviews {
		m, found, err := s.Find(r, s.commit, s.branch)
		last, tried, lastErr := s.Last(r.Name)
		if err := errors.Join(err, lastErr); err != nil {
			return Reviews{}, err
		}
		state := ReviewState{Name: r.Name, Missing: !found, Skippable: r.Skippable, How: review.How(r)}
		if tried {
			state.Last = &last
		}
		if found {
			state.Marker = &m
			out.printMet(m)
		} else {
			state.Rejection = m.Rejection
			out.printMissing(state, m)
		}
		out.Reviews = append(out.Reviews, state)
	}
	return out, nil
}

func (o *Output) printMet(m review.Marker) {
	switch m.Kind {
	case review.Skipped:
		o.printf("%s: skipped at %.12s: %s%s", m.Reviewer, m.Commit, m.Reason, after(m.Rejection))
	case review.Recorded:
		o.printf("%s: recorded at %.12s", m.Reviewer, m.Commit)
	case review.Foreign:
		o.printf("%s: passed, by its marker file", m.Reviewer)
	default:
		o.printf("%s: passed at %.12s", m.Reviewer, m.Commit)
	}
}

// printMissing is given the marker that falls short, or the zero value.
func (o *Output) printMissing(s ReviewState, short review.Marker) {
	o.printf("%s: missing. %s", s.Name, s.How)
	if s.Rejection != nil {
		o.printf("  %s", s.Rejection)
	}
	if short.Kind == review.Skipped {
		o.printf("  the skip at %.12s does not count, since this review cannot be skipped", short.Commit)
	}
	if s.Last == nil {
		return
	}
	when := s.Last.Time.Local().Format(time.DateTime)
	if s.Last.Refused != "" {
		o.printf("  the last review, at %s, left no marker: %s", when, s.Last.Refused)
	} else {
		o.printf("  the last review, at %s, was of %.12s", when, s.Last.Commit)
	}
}
