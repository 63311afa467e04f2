package push

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// listedRefs are those of /repo, which is on topic. Each object is named for its branch.
const listedRefs = `m refs/heads/main
t refs/heads/topic
o refs/remotes/origin/HEAD refs/remotes/origin/main
o refs/remotes/origin/main
x refs/remotes/origin/old
u refs/remotes/upstream/main
v refs/tags/v1
`

// stored is the configuration of /repo.
type stored struct{ action.Lookup }

func (stored) GitConfig(action.Repo) (action.Config, error) {
	return action.Config{
		{Key: "remote.origin.url", Value: "host:r.git"},
		{Key: "remote.origin.fetch", Value: "+refs/heads/*:refs/remotes/origin/*"},
		{Key: "branch.topic.remote", Value: "origin"},
		{Key: "branch.topic.merge", Value: "refs/heads/old"},
	}, nil
}

// fakeGit lists the refs, and takes each revision for the name of its own commit.
func fakeGit(stdin string, args ...string) (string, error) {
	switch args[0] {
	case "for-each-ref":
		return listedRefs, nil
	case "cat-file":
		return strings.ReplaceAll(stdin, "^{}", ""), nil
	}
	return "", errors.New("unexpected git " + args[0])
}

// planOf follows git calls, separated by ";", and returns the last push's plan.
func planOf(command string, git func(string, ...string) (string, error)) (t *Tracker, plan Plan, err error) {
	repo := &Repository{GitDir: "/repo/.git", CommonDir: "/repo/.git", Branch: "topic", Git: git}
	t = &Tracker{Reader: &action.Reader{Lookup: stored{}}, Open: func(r action.Repo) (*Repository, error) {
		if r.Dir != "/repo" {
			return nil, nil
		}
		return repo, nil
	}}
	for text := range strings.SplitSeq(command, ";") {
		actions, failed := t.Reader.Read(call.Call{Args: call.Literal(strings.Fields("git " + text)...), Dir: "/repo"})
		if failed != nil {
			return t, plan, failed
		}
		for _, a := range actions {
			if p, ok := a.(action.Push); ok {
				plan, err = t.Plan(p)
			}
			t.Note(a)
		}
	}
	return t, plan, err
}

func TestPlan(t *testing.T) {
	const upstream = "config push.default upstream; "
	for command, want := range map[string]string{
		"push":                             "heads/topic=t",
		"push origin main v1":              "heads/main=m tags/v1=v",
		"push origin topic~1:refs/heads/a": "heads/a=t~1",
		"push origin :old":                 "heads/old deleted",
		"push --all":                       "heads/main=m heads/topic=t",
		"push origin :":                    "heads/main=m",
		"push origin refs/heads/* ^refs/heads/main":     "heads/topic=t",
		"push --prune origin refs/heads/*":              "heads/main=m heads/old deleted heads/topic=t",
		"push . topic:main":                             "",
		"-c push.default=nothing push":                  "",
		"-c remote.origin.push=HEAD:refs/for/main push": "for/main=t",

		"commit -mx; push":                                "heads/topic after git commit",
		"commit -mx; push origin main":                    "heads/main=m",
		"switch -c a main; push origin HEAD":              "heads/a after git switch",
		"switch -c a; push origin HEAD":                   "heads/a=t",
		"switch -d main; push":                            "",
		"branch -m a; push origin HEAD":                   "heads/a after git branch",
		"replay --advance main a; push origin main topic": "heads/main after git replay heads/topic=t",

		"worktree add /tree; -C /tree push origin HEAD":      "heads/tree=t",
		"worktree add /tree main; -C /tree/sub push":         "heads/main=m",
		"worktree add /tree main; -C /tree commit -mx; push": "heads/topic=t",
		"worktree add -d /tree; -C /tree push origin HEAD:a": "heads/a after git worktree",
		"-C /elsewhere push origin HEAD":                     "heads/…=",

		upstream + "push":                                               "heads/old=t",
		upstream + "switch -c a origin; push":                           "heads/main after git switch",
		upstream + "switch -c a --no-track origin; push":                "heads/a after git switch",
		upstream + "switch -c a -t main; push":                          "",
		upstream + "switch -c a -t main; push origin a":                 "heads/main=m",
		upstream + "branch -m a; push":                                  "heads/old after git branch",
		upstream + "branch --unset-upstream; push":                      "heads/topic=t",
		upstream + "worktree add -b a /tree origin/main; -C /tree push": "heads/main=o",
	} {
		_, plan, err := planOf(command, fakeGit)
		var got []string
		for _, u := range plan.Updates {
			switch name := strings.TrimPrefix(u.Dst.String(), "refs/"); {
			case u.Deletes():
				got = append(got, name+" deleted")
			case u.MovedBy != "":
				got = append(got, name+" after "+u.MovedBy)
			default:
				got = append(got, name+"="+u.Commit)
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want || err != nil {
			t.Errorf("%s\n got %s (error: %v)\nwant %s", command, got, err, want)
		}
	}
}

func TestBase(t *testing.T) {
	_, plan, _ := planOf("push host:r.git topic", fakeGit)
	for name, want := range map[string]string{"": "main o", "old": "old x", "upstream/main": "main u", "absent": "absent "} {
		if branch, commit := plan.Base(name); branch+" "+commit != want {
			t.Errorf("base %q is %s at %q, want %s", name, branch, commit, want)
		}
	}
}

func TestReplaced(t *testing.T) {
	for command, want := range map[string]call.Word{
		"push origin :topic; push":                 "refs/heads/topic",
		"push -d host:r v1; push origin --tags":    "refs/tags/v1",
		"push origin :topic; push elsewhere topic": "",
		"push origin :old; push origin :old topic": "",
	} {
		tracker, plan, _ := planOf(command, fakeGit)
		if got, err := tracker.Replaced(plan, action.Repo{Dir: "/repo"}); got != want || err != nil {
			t.Errorf("%s: got %q (error: %v), want %q", command, got, err, want)
		}
	}
}

func TestFailuresAreNotEmptyPlans(t *testing.T) {
	broken := errors.New("broken")
	if _, _, err := planOf("push", func(string, ...string) (string, error) { return "", broken }); !errors.Is(err, broken) {
		t.Errorf("with a broken git: %v", err)
	}
	var many strings.Builder
	for i := range maxEarlier + 1 {
		fmt.Fprintf(&many, "branch b%d;", i)
	}
	if _, _, err := planOf(many.String()+"push", fakeGit); !errors.Is(err, errTooMany) {
		t.Errorf("past the limit: %v", err)
	}
}
