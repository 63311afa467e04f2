// Package review keeps the markers that say a commit was reviewed, and awards
// them to reviewer subagents. Of this module it imports gate/config, gate/host,
// gate/quote, gate/internal/disk, gate/internal/repo and gate/secret.
package review

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/repo"
)

// A Kind says how a marker came about.
type Kind string

// The kinds of marker.
const (
	Earned   Kind = "review" // by a reviewer subagent's report
	Recorded Kind = "record" // by a person or CI
	Skipped  Kind = "skip"   // the review was left out, for a reason
	Foreign  Kind = "file"   // another tool's marker file
	Rejected Kind = "reject" // by a reviewer subagent's report; it meets no review
)

// A Marker is the latest word on one review of one commit.
type Marker struct {
	Reviewer string `json:"reviewer"`
	Commit   string `json:"commit"`
	// Branch is where the commit was reviewed; "" if HEAD was detached.
	Branch string `json:"branch,omitempty"`
	Kind   Kind   `json:"kind"`
	Reason string `json:"reason,omitempty"` // of a skip
	// Rejection is set for a rejection, and for a skip that follows one.
	Rejection *Rejection `json:"rejection,omitempty"`
	Time      time.Time  `json:"time,omitzero"`
}

// A Rejection is a reviewer's verdict against a commit.
type Rejection struct {
	Commit  string `json:"commit"`
	Verdict string `json:"verdict"`
}

func (r Rejection) String() string {
	return fmt.Sprintf("the reviewer rejected %.12s with the verdict %q", r.Commit, r.Verdict)
}

// Note returns what the user should be told when m meets a review, or "".
func (m Marker) Note() string {
	if m.Kind != Skipped {
		return ""
	}
	note := fmt.Sprintf("the %s review of %.12s was skipped: %q", m.Reviewer, m.Commit, m.Reason)
	if m.Rejection != nil {
		note += ", after " + m.Rejection.String()
	}
	return note
}

func (m Marker) meets(r config.Review) bool {
	return m.Kind == Earned || m.Kind == Recorded || m.Kind == Foreign || m.Kind == Skipped && r.Skippable
}

// Markers are those of a repository, which all its worktrees share.
type Markers struct{ Repo *repo.Repo }

func folder(reviewer string) string { return "reviews/" + repo.FileName(reviewer) + "/" }

func commitFile(reviewer, commit string) string { return folder(reviewer) + commit + ".json" }

func branchFile(reviewer, branch string) string {
	return folder(reviewer) + "branch-" + repo.FileName(branch) + ".json"
}

// Read returns the marker in a file of the state folder, or the zero Marker.
func (ms Markers) Read(name string) (m Marker, err error) {
	found, err := ms.Repo.State().Read(name, &m)
	if found && m.Kind != Rejected && !m.meets(config.Review{Skippable: true}) {
		err = fmt.Errorf("%s: %w", ms.Repo.State().Path(name), repo.ErrDamaged)
	}
	return m, err
}

func (ms Markers) ofCommit(reviewer, commit string) (Marker, error) {
	if commit == "" {
		return Marker{}, nil
	}
	return ms.Read(commitFile(reviewer, commit))
}

func (ms Markers) ofBranch(reviewer, branch string) (Marker, error) {
	if branch == "" {
		return Marker{}, nil
	}
	m, err := ms.Read(branchFile(reviewer, branch))
	if m.Kind == "" || ms.createdAfter(branch, m.Time) {
		return Marker{}, err
	}
	return m, err
}

// Find returns the marker that meets a review for a commit on a branch. Either
// may be "" if it is not known. If there is none, the marker is the one that falls
// short, or the zero value. It starts no process.
func (ms Markers) Find(r config.Review, commit, branch string) (m Marker, ok bool, err error) {
	m, err = ms.ofCommit(r.Name, commit)
	if err != nil || m.meets(r) {
		return m, err == nil, err
	}
	written, exists := ms.foreign(r, commit, branch)
	if exists && m.Kind == "" && !strings.Contains(r.Marker, "{sha}") { // the file is for the branch, and so is its rejection
		m, err = ms.ofBranch(r.Name, branch)
	}
	if err != nil {
		return m, false, err
	}
	if exists && (m.Rejection == nil || written.After(m.Time)) {
		return Marker{Reviewer: r.Name, Commit: commit, Branch: branch, Kind: Foreign}, true, nil
	}
	if m.Rejection != nil && !m.meets(r) || r.Per != config.PerBranch {
		return m, false, nil
	}
	earlier, err := ms.ofBranch(r.Name, branch)
	if err != nil || !earlier.meets(r) {
		return cmp.Or(m, earlier), false, err
	}
	// The branch may have moved on before its reviewed commit was rejected.
	later, err := ms.ofCommit(r.Name, earlier.Commit)
	if err != nil || later.Kind == Rejected {
		return later, false, err
	}
	return earlier, true, nil
}

// foreign returns when another tool wrote its marker file, if it has.
func (ms Markers) foreign(r config.Review, commit, branch string) (written time.Time, exists bool) {
	if r.Marker == "" || commit == "" && strings.Contains(r.Marker, "{sha}") || branch == "" && strings.Contains(r.Marker, "{branch}") {
		return written, false
	}
	for _, tree := range [...]string{ms.Repo.WorkTree, ms.Repo.MainTree()} {
		info, err := os.Stat(filepath.Join(tree, r.MarkerPath(commit, branch)))
		if tree != "" && err == nil && !info.IsDir() {
			return info.ModTime(), true
		}
	}
	return written, false
}

// Rejection returns the rejection of a commit or, since a new commit answers none,
// the last one on its branch that no approval has followed. It may be nil.
func (ms Markers) Rejection(reviewer, commit, branch string) (*Rejection, error) {
	own, err := ms.ofCommit(reviewer, commit)
	if err != nil || own.Rejection != nil {
		return own.Rejection, err
	}
	last, err := ms.ofBranch(reviewer, branch)
	return last.Rejection, err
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
	Refused string `json:"refused,omitempty"`
	// Rejected says that its verdict was against the commit.
	Rejected bool      `json:"rejected,omitempty"`
	Time     time.Time `json:"time"`
}

func attemptFile(reviewer string) string { return folder(reviewer) + "last.json" }

// Last returns a reviewer's last run, if it has had one.
func (ms Markers) Last(reviewer string) (a Attempt, ok bool, err error) {
	ok, err = ms.Repo.State().Read(attemptFile(reviewer), &a)
	return a, ok, err
}
