package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/audit"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/command"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/review"
	"github.com/shgate/shgate/gate/quote"
)

const reviewUsage = `Usage:
  shgate review status [--json]
  shgate review record NAME
  shgate review skip NAME --reason TEXT

A commit needs a marker from each [[review]] of the policy before it is pushed.
A reviewer subagent earns one by ending its report with these two lines:

  REVIEWED: <sha>
  VERDICT: ship_it

Any other verdict rejects the commit, and takes back a marker that it had.

status   says which markers are missing, and why the last review left none
record   gives the marker by hand; for people and CI, and denied to agents
skip     leaves a review out, unless it has skippable = false; the reason, and
         a rejection before it, are logged and shown at the push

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
	verb, name := flags.Arg(0), flags.Arg(1)
	switch {
	case verb == "status" && flags.NArg() == 1:
	case verb != "record" && verb != "skip" || flags.NArg() != 2:
		return misuse(flags, "expected status, record NAME or skip NAME")
	case verb == "skip" && strings.TrimSpace(*reason) == "":
		return misuse(flags, "review skip needs --reason TEXT")
	}
	caller, err := newCaller()
	if err != nil {
		return err
	}
	var out command.Reviews
	tool := ""
	switch verb {
	case "status":
		out, err = caller.ReviewStatus(*revision)
	case "record":
		out.Output, err = caller.Record(name, *revision)
	default:
		out.Output, err = caller.Skip(name, *revision, *reason)
		tool = "review_skip"
	}
	switch {
	case err != nil:
		return caller.Explain(err, tool)
	case *asJSON && verb == "status":
		return printJSON(out)
	}
	printOutput(out.Output)
	return nil
}

// answerSubagent stores a listed reviewer's marker or rejection. It never blocks.
func answerSubagent(event host.Event) host.Answer {
	if event.Aborted {
		return host.Answer{}
	}
	repos, err := newFinder().Around(event.Dir, event.Project)
	if err != nil {
		return failure(event, err)
	}
	agent := event.Subagent
	for _, r := range repos {
		policy, fault := r.Policy()
		i := slices.IndexFunc(policy.Reviews, func(r config.Review) bool { return r.Name == agent.Type || r.Name == agent.Name })
		if i >= 0 {
			return award(r, policy.Reviews[i].Name, event)
		}
		if fault != nil {
			return failure(event, fault)
		}
	}
	return host.Answer{}
}

func award(r *repo.Repo, name string, event host.Event) host.Answer {
	attempt, err := review.Markers{Repo: r}.Award(name, event)
	if err != nil {
		return failure(event, fmt.Errorf("storing the %s review: %w", name, err))
	}
	if attempt.Rejected {
		audit.Log{Store: r.State()}.Append(audit.Record{
			Event: audit.Reject, Via: "hook", Rule: string(config.RuleReview), Agent: claim.AgentOf(event).In(r.Finder().Env).Name, Dir: event.Dir,
			Reason: fmt.Sprintf("the %s review rejected %.12s: %s", name, attempt.Commit, attempt.Refused),
		})
	}
	if attempt.Refused == "" {
		return host.Answer{}
	}
	return host.Answer{Outcome: host.Warn, Text: "shgate: the " + name + " review left no marker: " + quote.Line(attempt.Refused)}
}
