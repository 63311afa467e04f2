package review

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/secret"
)

// Award judges the reviewer subagent that an event says has finished, and stores
// the marker that it earned or its rejection. The error is that of storing; why no
// marker was earned is in the attempt.
func (ms Markers) Award(reviewer string, e host.Event) (Attempt, error) {
	t, unread := readTranscript(e)
	r := finalReport(cmp.Or(e.Subagent.Message, t.lastText), t.handback)
	m := Marker{Reviewer: reviewer, Kind: Earned}
	refusal := errors.Join(r.check(), unread)
	if refusal == nil {
		m.Commit, refusal = ms.named(r)
	}
	if refusal == nil {
		m.Branch, refusal = ms.checkedOutSince(m.Commit, t.start)
	}
	var err error
	switch {
	case refusal == nil:
		err = ms.Put(m)
	case r.rejects():
		m.Commit, err = ms.reject(reviewer, r)
	}
	attempt := Attempt{Commit: m.Commit, Rejected: r.rejects(), Time: time.Now().UTC()}
	if refusal != nil {
		attempt.Refused = refusal.Error()
	}
	if err != nil {
		return attempt, err
	}
	return attempt, ms.Repo.State().Write(attemptFile(reviewer), attempt)
}

// named returns the commit that a report names.
func (ms Markers) named(r report) (string, error) {
	commit, err := ms.Commit(r.commit)
	// A branch or tag may be named like a commit id.
	if err != nil || !r.namesCommit() || !strings.HasPrefix(commit, r.commit) {
		return "", fmt.Errorf("REVIEWED: %s does not name exactly one commit of this repository", r.commit)
	}
	return commit, nil
}

// reject stores a rejection, which needs less proof than an approval: where the
// report names no commit, it is of HEAD.
func (ms Markers) reject(reviewer string, r report) (commit string, err error) {
	commit, err = ms.named(r)
	if err != nil {
		commit, err = ms.Commit("HEAD")
	}
	if err != nil {
		return "", err
	}
	branches, err := ms.Repo.Git("for-each-ref", "--points-at", commit, "--format=%(refname:lstrip=2)", "refs/heads/")
	if err != nil {
		return "", err
	}
	m := Marker{Reviewer: reviewer, Commit: commit, Kind: Rejected, Rejection: &Rejection{commit, quote.Clip(secret.Mask(r.verdict), 80)}}
	err = ms.Put(m)
	for branch := range strings.FieldsSeq(branches) {
		m.Branch = branch
		err = errors.Join(err, ms.Put(m))
	}
	return commit, err
}

// Commit returns the id of the commit that a revision names.
func (ms Markers) Commit(revision string) (string, error) {
	id, err := ms.Repo.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if repo.Exited(err, 1) {
		return "", fmt.Errorf("%q names no commit", revision)
	}
	return id, err
}

// checkedOutSince returns the branch of a worktree whose HEAD has been on commit from
// start until now. Only there did the reviewer see the files of that commit.
func (ms Markers) checkedOutSince(commit string, start time.Time) (branch string, err error) {
	// Git lists a worktree that was moved by hand under its old path.
	if head, _ := ms.Commit("HEAD"); head == commit && ms.Repo.WorkTree != "" && checkReflog(ms.Repo, commit, start) == nil {
		return ms.Repo.Branch()
	}
	list, err := ms.Repo.Git("worktree", "list", "--porcelain")
	if err != nil {
		return "", err
	}
	err = fmt.Errorf("no worktree has HEAD on %.12s, so HEAD moved during the review or the report names another commit", commit)
	for entry := range strings.SplitSeq(list, "\n\n") {
		value := func(label string) string {
			_, rest, _ := strings.Cut("\n"+entry, "\n"+label)
			line, _, _ := strings.Cut(rest, "\n")
			return line
		}
		if value("HEAD ") != commit || value("prunable") != "" {
			continue
		}
		tree, refusal := ms.Repo.Finder().Find(value("worktree "))
		if refusal == nil {
			refusal = checkReflog(tree, commit, start)
		}
		if refusal == nil {
			return value("branch refs/heads/"), nil
		}
		err = refusal
	}
	return "", err
}

// checkReflog checks a worktree's HEAD reflog. An entry that names the same commit,
// as from a reset or a stash, is no move.
func checkReflog(tree *repo.Repo, commit string, start time.Time) error {
	log, err := tree.Git("log", "--walk-reflogs", "--date=unix", "--format=%H %gd", "HEAD", "--")
	if err != nil {
		return err
	}
	if log == "" && disk.Exists(tree.GitDir+"/logs/HEAD") { // it has been emptied, and HEAD has not moved since
		return nil
	}
	for line := range strings.Lines(log) { // newest first
		id, selector, _ := strings.Cut(strings.TrimSpace(line), " HEAD@{")
		if id != commit {
			return fmt.Errorf("HEAD moved during the review: it was on %.12s, not only on %.12s", id, commit)
		}
		at, err := strconv.ParseInt(strings.TrimSuffix(selector, "}"), 10, 64)
		if err == nil && at <= start.Unix() {
			return nil
		}
	}
	return fmt.Errorf("the HEAD reflog of %s does not go back to the start of the review", tree.WorkTree)
}
