package argv

import (
	"cmp"
	"context"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/push"
	"github.com/shgate/shgate/oracle/realtool"
)

// plan states the refs that the gate expects the remote to receive. A plan also
// lists refs that are up to date; those are left out here, as git leaves them out.
func (l lookup) plan(tracker *push.Tracker, actions []action.Action) (said facts, err error) {
	for _, a := range actions {
		p, ok := a.(action.Push)
		if !ok {
			continue
		}
		plan, err := tracker.Plan(p)
		if err != nil {
			return nil, err
		}
		has, err := l.git(p.Repo, "", "ls-remote", string(plan.Remote))
		if err != nil {
			return nil, err
		}
		for _, u := range plan.Updates {
			switch line := "\t" + string(u.Dst) + "\n"; {
			case u.Deletes() && !u.Dst.Known(): // whatever the remote turns out to have
				said.add(maybe+"sends", string(plan.Remote+" "+u.Dst)+" nothing")
			case u.Deletes() && strings.Contains(has, line):
				said.add("sends", string(plan.Remote+" "+u.Dst)+" nothing")
			case u.MovedBy != "":
				said.add(maybe+"sends", string(plan.Remote+" "+u.Dst+" "+call.Unknown))
			case !u.Deletes() && (u.Commit == "" || !strings.Contains(has, u.Commit+line)):
				said.add("sends", string(plan.Remote+" "+u.Dst)+" "+cmp.Or(u.Commit, "unknown"))
			}
		}
	}
	return said, nil
}

func (l lookup) open(repo action.Repo) (*push.Repository, error) {
	if repo.Added != nil {
		return nil, nil
	}
	branch, err := l.Branch(repo)
	if err != nil {
		return nil, err
	}
	dirs, err := l.git(repo, "", "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
	gitDir, commonDir, _ := strings.Cut(strings.TrimSpace(dirs), "\n")
	git := func(stdin string, args ...string) (string, error) { return l.git(repo, stdin, args...) }
	return &push.Repository{GitDir: gitDir, CommonDir: commonDir, Branch: branch, Git: git}, err
}

// received states the refs that the remotes received, with tags peeled.
func (t *Tester) received(ctx context.Context, updates []realtool.Update) (did facts, err error) {
	for _, u := range updates {
		if strings.HasPrefix(u.Ref, "refs/tags/") && u.New != "" {
			u.New, err = t.lab.Output(ctx, "git", "rev-parse", u.New+"^{}")
			if err != nil {
				return nil, err
			}
		}
		did.add("sends", u.Remote+" "+u.Ref+" "+cmp.Or(strings.TrimSpace(u.New), "nothing"))
	}
	return did, nil
}
