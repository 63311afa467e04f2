// Package review keeps the markers that say a commit was reviewed, and awards
// them to reviewer subagents. Of this module it imports gate/config and
// gate/repo.
package review

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/repo"
)

// A Kind says how a marker came about.
type Kind string

// The kinds of marker.
const (
	Earned   Kind = "review" // by a reviewer subagent's report
	Recorded Kind = "record" // by a person or CI
	Skipped  Kind = "skip"   // the review was left out, for a reason
	Foreign  Kind = "file"   // another tool's marker file
)

// A Marker says that one reviewer is content with one commit.
type Marker struct {
	Reviewer string `json:"reviewer"`
	Commit   string `json:"commit"`
	// Branch is where the commit was reviewed; "" if HEAD was detached.
	Branch string    `json:"branch,omitempty"`
	Kind   Kind      `json:"kind"`
	Reason string    `json:"reason,omitempty"` // of a skip
	Time   time.Time `json:"time,omitzero"`
}

// Markers are those of a repository, which all its worktrees share.
type Markers struct{ Repo *repo.Repo }

func folder(reviewer string) string { return "reviews/" + repo.FileName(reviewer) + "/" }

func commitFile(reviewer, commit string) string { return folder(reviewer) + commit + ".json" }

func branchFile(reviewer, branch string) string {
	return folder(reviewer) + "branch-" + repo.FileName(branch) + ".json"
}

// Find returns the marker that meets a review for a commit on a branch. Either
// may be "" if it is not known. It starts no process.
func (ms Markers) Find(r config.Review, commit, branch string) (m Marker, ok bool, err error) {
	if commit != "" {
		if ok, err = ms.Repo.State().Read(commitFile(r.Name, commit), &m); ok || err != nil {
			return m, ok, err
		}
	}
	if ms.hasForeign(r, commit, branch) {
		return Marker{Reviewer: r.Name, Commit: commit, Branch: branch, Kind: Foreign}, true, nil
	}
	if r.Per != config.PerBranch || branch == "" {
		return Marker{}, false, nil
	}
	ok, err = ms.Repo.State().Read(branchFile(r.Name, branch), &m)
	return m, ok && !ms.createdAfter(branch, m.Time), err
}

func (ms Markers) hasForeign(r config.Review, commit, branch string) bool {
	if r.Marker == "" || commit == "" && strings.Contains(r.Marker, "{sha}") || branch == "" && strings.Contains(r.Marker, "{branch}") {
		return false
	}
	for _, tree := range [...]string{ms.Repo.WorkTree, ms.Repo.MainTree()} {
		if info, err := os.Stat(filepath.Join(tree, r.MarkerPath(commit, branch))); tree != "" && err == nil && !info.IsDir() {
			return true
		}
	}
	return false
}

// createdAfter reports whether a branch's reflog shows that it is a new branch
// with the name of one that had been reviewed.
func (ms Markers) createdAfter(branch string, t time.Time) bool {
	log, _ := os.ReadFile(filepath.Join(ms.Repo.CommonDir, "logs/refs/heads", branch)) // no reflog shows nothing
	entry, _, _ := strings.Cut(string(log), "\t")
	fields := strings.Fields(entry)
	if len(fields) < 4 || strings.Trim(fields[0], "0") != "" {
		return false
	}
	created, _ := strconv.ParseInt(fields[len(fields)-2], 10, 64)
	return created > t.Unix()
}

// Put stores a marker, dated now.
func (ms Markers) Put(m Marker) error {
	m.Time = time.Now().UTC()
	err := ms.Repo.State().Write(commitFile(m.Reviewer, m.Commit), m)
	if err == nil && m.Branch != "" {
		err = ms.Repo.State().Write(branchFile(m.Reviewer, m.Branch), m)
	}
	return err
}

// Carry gives the commit to the markers that from has. It is for a commit that
// the gate itself makes on top of a reviewed one.
func (ms Markers) Carry(reviews []config.Review, from, to string) error {
	branch, err := ms.Repo.Branch()
	for _, r := range reviews {
		m, ok, failed := ms.Find(r, from, branch)
		if ok {
			m.Commit = to
			failed = ms.Put(m)
		}
		err = errors.Join(err, failed)
	}
	return err
}

// An Attempt is a reviewer's last run.
type Attempt struct {
	// Commit is the one that it reported on, if that could be told.
	Commit string `json:"commit,omitempty"`
	// Refused says why it left no marker; "" if it left one.
	Refused string    `json:"refused,omitempty"`
	Time    time.Time `json:"time"`
}

func attemptFile(reviewer string) string { return folder(reviewer) + "last.json" }

// Last returns a reviewer's last run, if it has had one.
func (ms Markers) Last(reviewer string) (a Attempt, ok bool, err error) {
	ok, err = ms.Repo.State().Read(attemptFile(reviewer), &a)
	return a, ok, err
}

// How says, in a sentence, how to get a review done.
func How(r config.Review) string {
	if r.How == "" {
		return "Run the " + r.Name + " subagent on the commit."
	}
	return "For " + r.Name + ": " + strings.TrimSuffix(strings.TrimSpace(r.How), ".") + "."
}
