package action

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/call"
)

func TestDiscards(t *testing.T) {
	in := In{Repo{Dir: "/repo"}}
	paths := []call.Word{"a"}
	m := machine{config: Config{{"alias.undo", "-C /other reset --hard", Local}}}
	const recurse = "git config submodule.recurse true ; "
	for text, want := range map[string]Discard{
		"git config clean.requireForce false ; git clean": Clean{In: in},
		recurse + "git reset --hard":                      Overwrite{In: in, Source: head, Files: AllFiles, Index: true, Submodules: true},
		recurse + "git restore a":                         Overwrite{In: in, Paths: paths, Files: AllFiles, Submodules: true},
		recurse + "git checkout -- a":                     Overwrite{In: in, Paths: paths, Files: AllFiles, Submodules: true},
		recurse + "git checkout .":                        Overwrite{In: in, Source: ".", OrPath: true, Files: IgnoredFiles, Submodules: true},
		"git config am.threeWay true ; git am p":          DropIgnored{In: in},
		"git undo":                                        Overwrite{In: In{Repo{Dir: "/other"}}, Source: head, Files: AllFiles, Index: true},
		"git reset --hard --no-hard HEAD -- a":            Overwrite{In: in, Source: head, Paths: paths, Index: true},
		"git read-tree --index-output=i --reset -u x":     Overwrite{In: in, Source: "x", Files: AllFiles},
		"git rebase --abort":                              Overwrite{In: in, Source: "ORIG_HEAD", Files: IgnoredFiles},
		"git pull o +a:b":                                 DropRef{In: in, Ref: "refs/heads/b", To: call.Unknown},
		"git pull o a:b":                                  Overwrite{In: in, Source: "o/a", Files: IgnoredFiles, Partly: true, Fetched: true},
		"git stash drop --no 1":                           Stash{In: in, Op: StashDrop, Entry: "1"},
		"git stash push --in":                             Stash{In: in, Untracked: true},
		"git worktree remove --no -f a":                   RemoveWorktree{In: in, Name: "a", Force: true},
		"git checkout-index --no-s -f a":                  Overwrite{In: in, Paths: paths, Files: AllFiles},
		recurse + "git read-tree -m -u x":                 Overwrite{In: in, Source: "x", Files: StagedFiles, Index: true, Submodules: true},
		"git pull --prune":                                DropTracking{in, call.Unknown},
		"gh pr co 1 --force":                              DropRef{In: in, Ref: branchRef(call.Unknown), Rewrites: true},
		"gh -R o/r pr close a -d":                         DropRef{In: in, Ref: "refs/heads/a"},
	} {
		r := Reader{Lookup: m}
		var got []Discard
		for step := range strings.SplitSeq(text, " ; ") {
			if _, err := r.Read(parse(step)); err != nil {
				t.Fatal(err)
			}
			got = r.Discards(parse(step))
		}
		if !slices.ContainsFunc(got, func(d Discard) bool { return reflect.DeepEqual(d, want) }) {
			t.Errorf("%s\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestDiscardsAreReadOnceForEachCall(t *testing.T) {
	var r Reader
	c := parse("git clean -f")
	_, _ = r.Read(c)
	if first, again := r.Discards(c), r.Discards(c); len(first) != 1 || &first[0] != &again[0] {
		t.Errorf("got %v, then %v", first, again)
	}
	c = parse("ls")
	_, _ = r.Read(c)
	if got := r.Discards(c); got != nil {
		t.Errorf("the next call has %v", got)
	}
}
