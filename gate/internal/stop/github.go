package stop

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/internal/repo"
)

type pullRequest struct {
	Number int     `json:"number"`
	State  string  `json:"state"`
	Head   string  `json:"headRefOid"`
	Checks []check `json:"statusCheckRollup"`
}

const ghTimeout = 30 * time.Second

var errNoPullRequest = errors.New("the branch has no pull request")

// viewPullRequest asks gh about the current branch's pull request.
func viewPullRequest(r *repo.Repo, checks bool) (pr pullRequest, err error) {
	fields := "number,state,headRefOid"
	if checks {
		fields += ",statusCheckRollup"
	}
	out, err := r.GH(repo.Command{Args: []string{"pr", "view", "--json", fields}, Timeout: ghTimeout})
	if exit, ok := errors.AsType[*repo.ExitError](err); ok && strings.Contains(exit.Stderr, "pull requests found") {
		return pr, errNoPullRequest
	}
	if err == nil && (json.Unmarshal([]byte(out), &pr) != nil || pr.State == "") {
		err = fmt.Errorf("gh answered %.80q, which is not a pull request", out)
	}
	return pr, err
}

// requirePullRequest checks the pull request and its checks. It waits for them
// only while nothing else blocks.
func (s *run) requirePullRequest() {
	if s.tree.branch == "" {
		s.block("HEAD is detached, so there is no pull request. Make a branch with git switch -c NAME, push it and open one.")
		return
	}
	settings := s.policy.Stop
	timeout := min(settings.CITimeout, time.Until(s.deadline)-2*ghTimeout)
	if s.count.Hatch != "" {
		timeout = 0 // the agent may stop whatever the checks say
	}
	for end := time.Now().Add(timeout); ; {
		awaited := s.pollOnce()
		switch {
		case awaited == "" || len(s.blocks) > 0:
			return
		case time.Until(end) <= 0:
			s.block("After %v, %s. Wait with gh pr checks --watch, then stop again.", timeout.Round(time.Second), awaited)
			return
		}
		time.Sleep(min(settings.CIInterval, time.Until(end)))
	}
}

// pollOnce returns what is still awaited, or "" if there is an outcome.
func (s *run) pollOnce() (awaited string) {
	pr, err := viewPullRequest(s.repo, s.policy.Stop.RequireCI)
	current := pr.Head == s.tree.head
	switch {
	case errors.Is(err, errNoPullRequest):
		s.block("The branch %s has no pull request. Push it, and open one with gh pr create --draft.", s.tree.branch)
	case err != nil:
		s.fail("Cannot ask GitHub about the pull request: %v. Check that gh is installed, logged in and online.", err)
	case pr.State == "CLOSED":
		s.block("Pull request #%d is closed. Reopen it with gh pr reopen, or open another.", pr.Number)
	case pr.State == "MERGED" && !current && !s.contains(pr.Head):
		s.block("Pull request #%d was merged without commit %.12s. Open another for the new work.", pr.Number, s.tree.head)
	case pr.State == "MERGED" || !s.policy.Stop.RequireCI:
	case !current && s.contains("refs/remotes/"+remote+"/"+s.tree.branch) && !s.contains(pr.Head) && s.isBehind(pr.Head):
		return fmt.Sprintf("pull request #%d does not show commit %.12s yet", pr.Number, s.tree.head)
	case !current:
		s.block("Pull request #%d is at %.12s, so its checks are not for commit %.12s. Pull what is missing here, and push.", pr.Number, pr.Head, s.tree.head)
	case len(pr.Checks) == 0:
		return fmt.Sprintf("pull request #%d has no checks yet", pr.Number)
	default:
		return s.requireChecks(pr)
	}
	return ""
}

// contains reports whether a revision is known to hold HEAD.
func (s *run) contains(revision string) bool { return s.isAncestor(s.tree.head, revision) }

// isBehind reports whether HEAD is known to hold a revision.
func (s *run) isBehind(revision string) bool { return s.isAncestor(revision, s.tree.head) }

func (s *run) isAncestor(older, newer string) bool {
	_, err := s.repo.Git("merge-base", "--is-ancestor", "--end-of-options", older, newer)
	return err == nil
}
