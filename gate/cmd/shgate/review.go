package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/audit"
	"github.com/shgate/shgate/gate/claim"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/repo"
	"github.com/shgate/shgate/gate/review"
	"github.com/shgate/shgate/gate/secret"
)

const reviewUsage = `Usage:
  shgate review status [--json]
  shgate review record NAME
  shgate review skip NAME --reason TEXT

A commit needs a marker from each [[review]] of the policy before it is pushed.
A reviewer subagent earns one by ending its report with these two lines:

  REVIEWED: <sha>
  VERDICT: ship_it

status   says which markers are missing, and why the last review left none
record   gives the marker by hand; for people and CI, and denied to agents
skip     leaves a review out; the reason is logged and shown at the push

Examples:
  shgate review status
  shgate review record code --commit v1.2.0
  shgate review skip code --reason 'only the changelog changed'
`

func runReview(args []string) error {
	flags := newFlags("review", reviewUsage)
	revision := flags.String("commit", "HEAD", "act on the commit that `REV` names, and not on HEAD")
	reason := flags.String("reason", "", "with skip: the `TEXT` that says why")
	asJSON := flags.Bool("json", false, "with status: print JSON")
	if err := parse(flags, args); err != nil {
		return err
	}
	verb, kind := flags.Arg(0), review.Recorded
	switch {
	case verb == "status" && flags.NArg() == 1:
	case verb != "record" && verb != "skip" || flags.NArg() != 2:
		return misuse(flags, "expected status, record NAME or skip NAME")
	case verb == "skip" && strings.TrimSpace(*reason) == "":
		return misuse(flags, "review skip needs --reason TEXT")
	case verb == "skip":
		kind = review.Skipped
	}
	s, err := findSubject(*revision)
	switch {
	case err != nil:
		return err
	case verb == "status":
		return s.status(*asJSON)
	}
	return s.mark(flags.Arg(1), kind, secret.Mask(*reason))
}

// A subject is the commit that a review command is about.
type subject struct {
	review.Markers
	reviews        []config.Review
	commit, branch string
}

func findSubject(revision string) (s subject, err error) {
	if s.Repo, err = newFinder().Find("."); err != nil {
		return s, err
	}
	policy, err := s.Repo.Policy()
	if err != nil {
		return s, err
	}
	s.reviews = policy.Reviews
	if s.commit, err = s.Commit(revision); err != nil {
		return s, err
	}
	ref, err := s.Repo.Git("rev-parse", "--symbolic-full-name", "--verify", "--end-of-options", revision)
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		s.branch = branch
	}
	return s, err
}

func (s subject) mark(name string, kind review.Kind, reason string) error {
	i := slices.IndexFunc(s.reviews, func(r config.Review) bool { return r.Name == name })
	if i < 0 {
		return fmt.Errorf("the policy has no [[review]] named %q; shgate review status lists them", name)
	}
	m, found, err := s.Find(s.reviews[i], s.commit, s.branch)
	if kind == review.Skipped && err == nil && found && m.Kind != review.Skipped {
		fmt.Printf("%.12s has its %s review already, so there is nothing to skip\n", s.commit, name)
		return nil
	}
	if err := s.Put(review.Marker{Reviewer: name, Commit: s.commit, Branch: s.branch, Kind: kind, Reason: reason}); err != nil {
		return err
	}
	event, done := audit.Mark, "recorded"
	if kind == review.Skipped {
		event, done = audit.Skip, "skipped"
	}
	what := fmt.Sprintf("%s the %s review of %.12s", done, name, s.commit)
	audit.Log{Store: s.Repo.State()}.Append(audit.Record{
		Event: event, Via: "cli", Rule: string(config.RuleReview), Agent: claim.Owner(os.Environ(), ""),
		Dir: s.Repo.Dir, Reason: strings.TrimSuffix(what+": "+reason, ": "),
	})
	fmt.Println(what)
	return nil
}

type reviewState struct {
	Name    string          `json:"name"`
	Missing bool            `json:"missing"`
	Marker  *review.Marker  `json:"marker,omitempty"`
	How     string          `json:"how"`
	Last    *review.Attempt `json:"last,omitempty"`
}

func (s subject) status(asJSON bool) error {
	states := []reviewState{}
	for _, r := range s.reviews {
		m, found, err := s.Find(r, s.commit, s.branch)
		last, tried, lastErr := s.Last(r.Name)
		if err = errors.Join(err, lastErr); err != nil {
			return err
		}
		state := reviewState{Name: r.Name, Missing: !found, How: review.How(r)}
		if found {
			state.Marker = &m
		}
		if tried {
			state.Last = &last
		}
		states = append(states, state)
	}
	if asJSON {
		return printJSON(map[string]any{"commit": s.commit, "branch": s.branch, "reviews": states})
	}
	fmt.Println(strings.TrimSuffix(fmt.Sprintf("commit %.12s on %s", s.commit, s.branch), " on "))
	if len(states) == 0 {
		fmt.Println("the policy requires no review")
	}
	for _, state := range states {
		state.print()
	}
	return nil
}

func (s reviewState) print() {
	switch m := s.Marker; {
	case s.Missing:
		fmt.Printf("%s: missing. %s\n", s.Name, gate.Printable(s.How))
	case m.Kind == review.Skipped:
		fmt.Printf("%s: skipped at %.12s: %s\n", s.Name, m.Commit, gate.Printable(m.Reason))
	case m.Kind == review.Recorded:
		fmt.Printf("%s: recorded at %.12s\n", s.Name, m.Commit)
	case m.Kind == review.Foreign:
		fmt.Printf("%s: passed, by its marker file\n", s.Name)
	default:
		fmt.Printf("%s: passed at %.12s\n", s.Name, m.Commit)
	}
	if !s.Missing || s.Last == nil {
		return
	}
	when := s.Last.Time.Local().Format(time.DateTime)
	if s.Last.Refused != "" {
		fmt.Printf("  the last review, at %s, left no marker: %s\n", when, gate.Printable(s.Last.Refused))
	} else {
		fmt.Printf("  the last review, at %s, was of %.12s\n", when, s.Last.Commit)
	}
}

// answerSubagent gives a listed reviewer its marker. It never blocks.
func answerSubagent(event host.Event) host.Answer {
	r, err := newFinder().Find(event.Dir)
	if repo.NotFound(err) || event.Aborted {
		return host.Answer{}
	}
	if err != nil {
		return failure(event, err)
	}
	policy, fault := r.Policy()
	agent := event.Subagent
	i := slices.IndexFunc(policy.Reviews, func(r config.Review) bool { return r.Name == agent.Type || r.Name == agent.Name })
	if i < 0 {
		if fault != nil {
			return failure(event, fault)
		}
		return host.Answer{}
	}
	name := policy.Reviews[i].Name
	switch attempt, err := (review.Markers{Repo: r}).Award(name, agent.Message, agent.Transcript); {
	case err != nil:
		return failure(event, fmt.Errorf("storing the %s review: %w", name, err))
	case attempt.Refused != "":
		return host.Answer{Outcome: host.Warn, Text: "shgate: the " + name + " review left no marker: " + gate.Printable(attempt.Refused)}
	}
	return host.Answer{}
}
