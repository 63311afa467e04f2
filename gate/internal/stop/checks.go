package stop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/shgate/shgate/gate/internal/repo"
)

// A check is a check run, or else a commit status, which fills the last fields.
type check struct {
	Name       string `json:"name"`
	Workflow   string `json:"workflowName"`
	Conclusion string `json:"conclusion"`
	Started    string `json:"startedAt"`
	DetailsURL string `json:"detailsUrl"`

	Context   string `json:"context"`
	State     string `json:"state"`
	TargetURL string `json:"targetUrl"`
}

func (c check) result() string { return cmp.Or(c.Conclusion, c.State) }

func (c check) pending() bool {
	return slices.Contains([]string{"", "PENDING", "EXPECTED"}, c.result())
}

func (c check) failed() bool {
	return !c.pending() && !slices.Contains([]string{"SUCCESS", "NEUTRAL", "SKIPPED"}, c.result())
}

// workflowRun returns the id of the run that a job belongs to, or "". One event
// starts a run, and its later attempts keep the id.
func (c check) workflowRun() string {
	_, rest, _ := strings.Cut(c.DetailsURL, "/actions/runs/")
	id, _, _ := strings.Cut(rest, "/")
	return id
}

// follows reports whether c is a later run of a check with the name of earlier.
func (c check) follows(earlier check) bool {
	return c.Name == earlier.Name && c.Workflow == earlier.Workflow && c.Context == earlier.Context && c.Started > earlier.Started
}

// replaces reports whether a later run of the check surely takes an earlier one's
// place. One that another event started does not, and the rollup has no events.
func (c check) replaces(earlier check) bool {
	if run := c.workflowRun(); run != "" {
		return c.follows(earlier) && run == earlier.workflowRun()
	}
	return c.follows(earlier) && c.result() != "SKIPPED"
}

// standing returns the failures that no later run for the same event replaces.
func (s *run) standing(pr pullRequest) []check {
	latest := sync.OnceValue(s.latestChecks)
	return slices.DeleteFunc(slices.Clone(pr.Checks), func(c check) bool {
		switch {
		case !c.failed(), slices.ContainsFunc(pr.Checks, func(later check) bool { return later.replaces(c) }):
			return true
		case c.workflowRun() == "", !slices.ContainsFunc(pr.Checks, func(later check) bool { return later.follows(c) }):
			return false
		case latest() == nil: // a cancelled run is most often one that made way for the next
			return c.result() == "CANCELLED" && slices.ContainsFunc(pr.Checks, func(later check) bool { return later.follows(c) && later.result() != "SKIPPED" })
		}
		return !slices.Contains(latest(), listedCheck{c.Name, c.Workflow, c.result()})
	})
}

// A listedCheck is a line of gh pr checks.
type listedCheck struct{ Name, Workflow, State string }

// latestChecks returns the latest run of each check for each event, or nil.
func (s *run) latestChecks() (checks []listedCheck) {
	out, err := s.repo.GH(repo.Command{Args: []string{"pr", "checks", "--json", "name,workflow,state"}, Timeout: ghTimeout})
	if unreadable := json.Unmarshal([]byte(out), &checks); unreadable != nil { // the status need not be 0 if a check failed
		why, _, _ := strings.Cut(cmp.Or(err, unreadable).Error(), "\n")
		s.note("Cannot tell which events ran the checks, which takes gh 2.50 or later, so an earlier failure counts: %s.", why)
		return nil
	}
	return checks
}

// requireChecks returns what is still awaited, or "" if there is an outcome.
func (s *run) requireChecks(pr pullRequest) (awaited string) {
	var failed, pending []string
	for _, c := range s.standing(pr) {
		detail := strings.TrimSpace(strings.ToLower(c.result()) + " " + cmp.Or(c.DetailsURL, c.TargetURL))
		failed = append(failed, fmt.Sprintf("%s (%s)", cmp.Or(c.Name, c.Context), detail))
	}
	for _, c := range pr.Checks {
		if c.pending() {
			pending = append(pending, cmp.Or(c.Name, c.Context))
		}
	}
	switch {
	case len(failed) > 0:
		s.block("Checks failed on pull request #%d: %s. Mend the cause and push.", pr.Number, listNames(failed))
	case len(pending) > 0:
		return "checks are still running: " + listNames(pending)
	}
	return ""
}
