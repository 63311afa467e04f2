package stop

import (
	"strings"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/repo"
	"github.com/shgate/shgate/gate/review"
)

func (s *run) change(args ...string) (string, error) {
	return s.repo.Change(repo.Command{Args: args, Timeout: networkTimeout})
}

func (s *run) hasRemote() bool {
	settings, _ := s.repo.Config() // it was read for the status already
	_, ok := settings.Get("remote." + remote + ".url")
	return ok
}

// fetchAndMerge brings a clean branch up to date, and returns the base as it
// then is.
func (s *run) fetchAndMerge(base repo.Base) repo.Base {
	switch {
	case len(s.tree.dirty) > 0 || s.tree.operation != "":
		if len(s.blocks) == 0 {
			s.note("%s was not merged, since the work tree is not clean.", base)
		}
		return base
	case s.tree.branch == "":
		s.note("%s was not merged, since HEAD is detached.", base)
		return base
	case s.hasRemote():
		fetched := base
		_, err := s.change("fetch", "--quiet", "--no-tags", remote, "+refs/heads/"+base.Branch+":refs/remotes/"+remote+"/"+base.Branch)
		if err == nil {
			fetched, err = s.repo.Base(base.Branch, remote)
		}
		if err != nil {
			s.fail("Cannot fetch %s from %s: %v.", base.Branch, remote, err)
			return base
		}
		base = fetched
	}
	s.merge(base)
	return base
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
	if operation(s.repo) == "merge" {
		if _, err := s.change("merge", "--abort"); err != nil {
			s.fail("Cannot undo the merge of %s: %v.", base, err)
		}
	}
	if unmerged == "" {
		s.fail("Cannot merge %s: %v.", base, cause)
		return
	}
	s.block("The branch conflicts with %s in %s. Run git merge %[1]s, resolve the conflicts and commit.", base, someOf(repo.Fields(unmerged)))
}

// pushMerge pushes the hook's own merge, if the policy would let the agent. It
// never pushes to the base branch.
func (s *run) pushMerge(base repo.Base) {
	if !s.count.Unpushed || !s.policy.Stop.FetchAndMerge || s.tree.branch == "" || s.tree.branch == base.Branch || !s.hasRemote() {
		return
	}
	ref := "refs/heads/" + s.tree.branch
	argv := []string{"git", "push", "--porcelain", remote, ref + ":" + ref}
	req := gate.Request{
		Call: &call.Call{
			Args: call.Literal(argv...), Dir: call.Word(s.repo.Dir), Stdin: call.Unknown,
			File: func(call.Word) call.Word { return call.Unknown },
		},
		Dir: s.repo.Dir, Env: s.repo.Finder().Env, Session: s.session,
	}
	if v := gate.Check(req); v.Decision != gate.Pass {
		gate.Record(req, v, "stop")
		s.note("The merge was not pushed, since the rule %s does not allow it.", v.Rule)
		return
	}
	switch out, err := s.change(argv[1:]...); {
	case err == nil:
		s.count.Unpushed = false
		s.note("Pushed %s to %s.", s.tree.branch, remote)
	case strings.Contains(out, "\t[rejected]"):
		s.block("%s/%s has commits that this branch lacks. Run git pull --no-rebase %[1]s %[2]s, then push.", remote, s.tree.branch)
	default:
		s.fail("Cannot push the merge: %v.", err)
	}
}
