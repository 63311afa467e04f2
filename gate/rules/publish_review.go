package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/review"
	"github.com/shgate/shgate/gate/push"
)

// A gap is a pushed commit, and the reviews that it lacks.
type gap struct {
	push.Update
	lacks []config.Review
	// rejections holds the verdicts that reviewers gave against it.
	rejections []string
	atHead     bool // the review commands take it without --commit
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
		case g.MovedBy == "git commit":
			j.breaks(p, config.RuleReview,
				fmt.Sprintf("%s comes first in this command, so the commit to be pushed from %s is not known yet and cannot count as reviewed.", g.MovedBy, short(g.Src)),
				"Run the command without the push, have the commit reviewed, then push separately. "+review.Advice(g.lacks, ""))
			return nil
		case g.MovedBy != "": // it may well end on a commit that needs no review, or has one
			j.mayBreak(p, config.RuleReview,
				fmt.Sprintf("%s comes first in this command, so the commit to be pushed from %s, on which the rule review depends, cannot be known beforehand.", g.MovedBy, short(g.Src)),
				"Run the command without the push, then push separately. A new commit needs its review first. "+review.Advice(g.lacks, ""))
			return nil
		case g.Commit == "" && g.Src.Known():
			j.add(p.Mode(config.RuleReview), Finding{
				Rule:    Unclear,
				What:    "The rule review depends on the commit that is pushed, and " + short(g.Src) + " names none yet.",
				Instead: "Check the name. If this command creates it, push separately.",
			})
		case g.Commit == "" && plan.ByAPI:
			j.add(p.Mode(config.RuleReview), Finding{
				Rule:    Unclear,
				What:    "The rule review depends on the commit that goes to " + short(g.Dst) + ", which GitHub would make or choose.",
				Instead: "Commit in the checkout, have the commit reviewed, then push it with git.",
			})
		case g.Commit == "":
			j.needs(p, config.RuleReview, "the commit that is pushed to "+short(g.Dst))
		default:
			commits = append(commits, g.Commit)
		}
	}
	off, err := plan.OffBase(p.BaseBranch, commits)
	gaps = slices.DeleteFunc(gaps, func(g gap) bool { return !off[g.Commit] })
	if err == nil && len(gaps) > 0 {
		j.breaks(p, config.RuleReview, describeGaps(gaps), advise(gaps)+" Then push again.")
	}
	return err
}

// gaps looks the markers up, and notes each skipped review.
func (j *Judge) gaps(markers review.Markers, due []config.Review, updates []push.Update) ([]gap, error) {
	current, err := markers.Repo.Branch()
	if err != nil {
		return nil, err
	}
	var gaps []gap
	for _, u := range updates {
		g := gap{Update: u, atHead: u.Src == "HEAD" || u.Branch != "" && u.Branch == current}
		for _, required := range due {
			switch m, found, err := markers.Find(required, u.Commit, u.Branch); {
			case err != nil:
				return nil, err
			case !found:
				g.lacks = append(g.lacks, required)
				if m.Rejection != nil {
					g.rejections = append(g.rejections, m.Rejection.String())
				}
			case m.Note() != "":
				j.Notes = appendOnce(j.Notes, "shgate: "+m.Note())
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
		sentence := fmt.Sprintf("Commit %.12s (%s) lacks a review by: %s", g.Commit, short(g.Dst), strings.Join(names, ", "))
		if len(g.rejections) > 0 {
			sentence += " (" + strings.Join(g.rejections, "; ") + ")"
		}
		if len(gaps) > 1 {
			sentence += fmt.Sprintf("; use --commit %.12s", g.Commit)
		}
		sentences = append(sentences, sentence+".")
	}
	if len(gaps) > most {
		sentences = append(sentences, fmt.Sprintf("So do %d more refs.", len(gaps)-most))
	}
	return strings.Join(sentences, " ")
}

// advise says how to get the reviews that any gap lacks, by the first one's commit.
func advise(gaps []gap) string {
	var lacks []config.Review
	for _, g := range gaps {
		for _, r := range g.lacks {
			if !slices.ContainsFunc(lacks, func(listed config.Review) bool { return listed.Name == r.Name }) {
				lacks = append(lacks, r)
			}
		}
	}
	if len(gaps) == 1 && gaps[0].atHead {
		return review.Advice(lacks, "")
	}
	return review.Advice(lacks, gaps[0].Commit)
}
