package stop

import (
	"cmp"
	"errors"
	"strings"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/review"
)

func (s *run) change(args ...string) (string, error) {
	return s.repo.Change(repo.Command{Args: args, Timeout: networkTimeout})
}

func (s *run) hasRemote(name string) bool {
	settings, _ := s.repo.Config() // it was read for the status already
	_, ok := settings.Get("remote." + name + ".url")
	return ok
}

// fetchAndMerge brings a clean branch up to date, and returns the base as it
// then is.
func (s *run) fetchAndMerge(base repo.Base) repo.Base {
	// A host runs two hooks at once if both the user's and the project's settings have one.
	unlock, err := s.repo.State().LockWithin("stop/merge", networkTimeout)
	if err != nil {
		s.fail("Cannot merge %s: %v.", base, err)
		return base
	}
	defer unlock()
	from := cmp.Or(base.RemoteName(), remote)
	switch {
	case len(s.tree.dirty) > 0 || s.tree.operation != "":
		if len(s.blocks) == 0 {
			s.note("%s was not merged, since the work tree is not clean.", base)
		}
		return base
	case s.tree.branch == "":
		s.note("%s was not merged, since HEAD is detached.", base)
		return base
	case s.hasRemote(from):
		fetched := base
		_, err := s.change("fetch", "--quiet", "--no-tags", "--", from, "+refs/heads/"+base.Branch+":refs/remotes/"+from+"/"+base.Branch)
		if err == nil {
			fetched, err = s.repo.Base(base.Branch, from)
		}
		if err != nil {
			s.fail("Cannot fetch %s from %s: %v.", base.Branch, from, err)
			return base
		}
		base = fetched
	}
	if !s.isBehind(base.Commit) && s.canMerge(base) {
		s.merge(base)
	}
	return base
}

// canMerge tries the merge without touching the work tree, and says why not.
func (s *run) canMerge(base repo.Base) bool {
	result, conflicts, err := s.preview(base)
	var lost []string
	if err == nil {
		lost, err = overwritten(s.repo, s.tree.head, result)
	}
	switch {
	case err != nil:
		s.fail("Cannot merge %s: %v.", base, err)
	case len(lost) > 0: // the agent's own git merge would overwrite them too, so it is not told to run one
		s.fail("%s was not merged, since that would overwrite files that git ignores or does not track here: %s. "+
			"They are as they were. Keep a copy of them before anyone merges it.", base, listNames(lost))
	case len(conflicts) > 0:
		s.blockOnConflicts(base, conflicts)
	default:
		return true
	}
	return false
}

// preview returns the tree that merging the base would check out.
func (s *run) preview(base repo.Base) (result string, conflicts []string, err error) {
	const usageStatus = 129
	out, err := s.change("merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", s.tree.head, base.Commit)
	fields := repo.Fields(out)
	switch {
	case repo.Exited(err, usageStatus): // before git 2.38; the base has every path that a merge adds, renamed folders aside
		return base.Commit, nil, nil
	case len(fields) == 0 || err != nil && !repo.Exited(err, 1):
		return "", nil, cmp.Or(err, errors.New("git merge-tree names no tree"))
	}
	return fields[0], fields[1:], nil
}

func (s *run) blockOnConflicts(base repo.Base, paths []string) {
	s.block("The branch conflicts with %s in %s. Run git merge %[1]s, resolve the conflicts and commit.", base, listNames(paths))
}

func (s *run) merge(base repo.Base) {
	// The options override settings that would leave the merge half done.
	_, err := s.change("merge", "--quiet", "--no-edit", "--ff", "--commit", "--no-squash", "--no-autostash", "--no-overwrite-ignore", base.Ref)
	if err != nil {
		s.undoMerge(base, err)
		return
	}
	head, err := s.repo.Git("rev-parse", "HEAD")
	if err != nil {
		s.fail("Cannot read HEAD after merging %s: %v.", base, err)
		return
	}
	if head == s.tree.head {
		return
	}
	if err := (review.Markers{Repo: s.repo}).Carry(s.policy.Reviews, s.tree.head, head); err != nil {
		s.fail("Cannot carry the review markers over the merge: %v.", err)
	}
	s.tree.head, s.count.Commit, s.count.Unpushed = head, head, head != base.Commit
	s.note("Merged %s into %s.", base, s.tree.branch)
}

// undoMerge puts the tree back as it was, which was clean, and says why.
func (s *run) undoMerge(base repo.Base, cause error) {
	unmerged, _ := s.repo.Git("diff-index", "--cached", "-z", "--name-only", "--diff-filter=U", "HEAD") // without them, cause is reported
	if op, _ := operation(s.repo); op == "merge" {
		if _, err := s.change("merge", "--abort"); err != nil {
			s.fail("Cannot undo the merge of %s: %v.", base, err)
		}
	}
	if unmerged == "" {
		s.fail("Cannot merge %s: %v.", base, cause)
		return
	}
	s.blockOnConflicts(base, repo.Fields(unmerged))
}

// pushMerge pushes the hook's own merge, if the policy would let the agent. It
// never pushes to the base branch.
func (s *run) pushMerge(base repo.Base) {
	if !s.count.Unpushed || s.event.Trial || !s.policy.Stop.FetchAndMerge || s.tree.branch == "" || s.tree.branch == base.Branch || !s.hasRemote(remote) {
		return
	}
	ref := "refs/heads/" + s.tree.branch
	argv := []string{"git", "push", "--porcelain", remote, ref + ":" + ref}
	req := gate.Request{
		Call: &call.Call{
			Args: call.Literal(argv...), Dir: call.Word(s.repo.Dir), Stdin: call.Unknown,
			File: func(call.Word) call.Word { return call.Unknown },
		},
		Dir: s.repo.Dir, Env: s.repo.Finder().Env, Session: s.event.Session, Agent: claim.AgentOf(s.event),
	}
	if v := gate.Check(req); v.Decision != gate.Pass {
		gate.Record(req, v, "stop")
		s.note("The merge was not pushed, since the rule %s does not allow it.", v.Rule)
		return
	}
	out, err := s.change(argv[1:]...)
	switch {
	case err == nil:
		s.count.Unpushed = false
		s.note("Pushed %s to %s.", s.tree.branch, remote)
	case strings.Contains(out, "\t[rejected]"):
		s.block("%s/%s has commits that this branch lacks. Run git pull --no-rebase %[1]s %[2]s, then push.", remote, s.tree.branch)
	default:
		s.fail("Cannot push the merge: %v.", err)
	}
}
