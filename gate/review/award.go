package review

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/repo"
)

// Award judges a reviewer subagent that has just finished, given its last
// message and the path of its transcript, and stores the marker that it earned.
// The error is that of storing; why no marker was earned is in the attempt.
func (ms Markers) Award(reviewer, message, transcriptPath string) (Attempt, error) {
	m, refusal := ms.earned(message, transcriptPath)
	attempt := Attempt{Commit: m.Commit, Time: time.Now().UTC()}
	if refusal != nil {
		attempt.Refused = refusal.Error()
	} else {
		m.Reviewer, m.Kind = reviewer, Earned
		if err := ms.Put(m); err != nil {
			return attempt, err
		}
	}
	return attempt, ms.Repo.State().Write(attemptFile(reviewer), attempt)
}

func (ms Markers) earned(message, transcriptPath string) (m Marker, err error) {
	t, unread := readTranscript(transcriptPath)
	prefix, err := approved(t.report(message))
	if err != nil || unread != nil {
		return m, errors.Join(err, unread)
	}
	// A branch or tag may be named like a commit id.
	if m.Commit, err = ms.Commit(prefix); err != nil || !strings.HasPrefix(m.Commit, prefix) {
		return Marker{}, fmt.Errorf("REVIEWED: %s does not name exactly one commit of this repository", prefix)
	}
	m.Branch, err = ms.heldSince(m.Commit, t.start)
	return m, err
}

// Commit returns the id of the commit that a revision names.
func (ms Markers) Commit(revision string) (string, error) {
	id, err := ms.Repo.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if repo.Exited(err, 1) {
		return "", fmt.Errorf("%q names no commit", revision)
	}
	return id, err
}

// heldSince returns the branch of a worktree whose HEAD has been on commit from
// start until now. Only there did the reviewer see the files of that commit.
func (ms Markers) heldSince(commit string, start time.Time) (branch string, err error) {
	list, err := ms.Repo.Git("worktree", "list", "--porcelain")
	if err != nil {
		return "", err
	}
	err = fmt.Errorf("no worktree has HEAD on %.12s, so HEAD moved during the review or the report names another commit", commit)
	held := false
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
			refusal = stayed(tree, commit, start)
		}
		switch {
		case refusal == nil && (!held || tree.GitDir == ms.Repo.GitDir):
			held, branch, err = true, value("branch refs/heads/"), nil
		case !held:
			err = refusal
		}
	}
	return branch, err
}

// stayed checks a worktree's HEAD reflog. An entry that names the same commit,
// as from a reset or a stash, is no move.
func stayed(tree *repo.Repo, commit string, start time.Time) error {
	log, err := tree.Git("log", "--walk-reflogs", "--date=unix", "--format=%H %gd", "HEAD", "--")
	if err != nil {
		return err
	}
	for line := range strings.Lines(log) { // newest first
		id, selector, _ := strings.Cut(strings.TrimSpace(line), " HEAD@{")
		if id != commit {
			return fmt.Errorf("HEAD moved during the review: it was on %.12s, not only on %.12s", id, commit)
		}
		if at, err := strconv.ParseInt(strings.TrimSuffix(selector, "}"), 10, 64); err == nil && at <= start.Unix() {
			return nil
		}
	}
	return fmt.Errorf("the HEAD reflog of %s does not go back to the start of the review", tree.WorkTree)
}
