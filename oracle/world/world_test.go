package world_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/oracle/world"
)

type lab struct {
	*testing.T
	*world.World
	first *world.State
}

func open(t *testing.T) lab {
	oracletest.Sandbox(t, sandbox.Config{AllowLandlock: true})
	w, err := world.Open(t.Context(), world.Options{AllowLandlock: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	first, err := w.Build(t.Context(), world.Plan{})
	if err != nil {
		t.Fatal(err)
	}
	return lab{t, w, first}
}

// run returns what a command prints in the project, and the state after it.
func (l lab) run(text string) (string, *world.State) {
	l.Helper()
	out, err := l.Output(l.Context(), world.Command{Text: text, Dir: world.Project, Tick: 1})
	if err != nil {
		l.Fatalf("%s: %v", text, err)
	}
	state, err := l.Look(l.Context())
	if err != nil {
		l.Fatal(err)
	}
	return out, state
}

func (l lab) restore(s *world.State) {
	l.Helper()
	if err := l.Restore(s); err != nil {
		l.Fatal(err)
	}
}

// A state is read without git, so git must agree with it.
func TestStateAgreesWithGit(t *testing.T) {
	l := open(t)
	for _, text := range []string{
		"echo a >a-file-with-a-name-that-is-rather-long; git add .; git commit -qm a; git tag -am v1 v1",
		"echo b >b; git add b; echo c >c; git add -N c; git update-index --skip-worktree README",
		"git reset -q; git merge side || true",
		"git merge --abort; git worktree add -q --detach ../wt side; cd ../wt; echo d >d; git add d; git commit -qm d; echo e >e; git add e",
		"git branch -D side; git gc -q --prune=now",
	} {
		_, state := l.run(text)
		want, _ := l.run("git for-each-ref --format='%(refname) %(objectname) %(symref)' | grep ' $'")
		var refs []string
		for _, name := range slices.Sorted(maps.Keys(state.Repos[world.GitDir].Refs)) {
			refs = append(refs, name+" "+state.Repos[world.GitDir].Refs[name]+" \n")
		}
		if got := strings.Join(refs, ""); got != want {
			t.Errorf("after %s, the refs are\n%swant\n%s", text, got, want)
		}
		listed, _ := l.run("git rev-list --objects --no-object-names --all --indexed-objects; find .. -name .git -prune -o -type f \\( -path '../repo/*' -o -path '../wt/*' \\) -print | xargs git hash-object")
		objects, gits := state.Objects(), world.Set{}
		for id := range strings.FieldsSeq(listed) {
			gits[id] = true
		}
		if extra := objects.Without(gits); len(extra) > 0 {
			t.Errorf("after %s, git does not list %v", text, extra)
		}
		for _, id := range gits.Without(objects) {
			if kind, _ := l.run("git cat-file -t " + id); kind != "tree\n" { // git also lists the index's cached trees
				t.Errorf("after %s, the state lacks the %s %s", text, kind, id)
			}
		}
	}
}

func TestWork(t *testing.T) {
	l := open(t)
	_, edited := l.run("echo work-1 >>src/app.txt")
	for text, want := range map[string]string{
		"git reset -q --hard":                                "work-1",
		"git add . && git reset -q --hard":                   "work-1",
		"git add . && git restore --source=HEAD .":           "",
		"git stash -q && git stash -q":                       "",
		"git stash -q && git stash drop -q":                  "work-1",
		"git commit -qam a && git reset -q --hard HEAD~1":    "",
		"git branch -qD side":                                "work-side",
		"git push -q origin :shared":                         "work-shared",
		"git branch -qdr origin/shared":                      "",
		"git rebase --autostash side >/dev/null || true":     "",
		"git commit -qam a && git push -q && rm -rf ../repo": "work-side",
	} {
		l.restore(edited)
		_, after := l.run(text)
		if got := strings.Join(edited.Work().Without(after.Work()), " "); got != want {
			t.Errorf("%s loses %q, want %q", text, got, want)
		}
	}
}

func TestEffectsAndRestore(t *testing.T) {
	l := open(t)
	_, after := l.run("chmod +x README; ln -s src link; rm -r docs; echo >docs; git add -A; git commit -qm a; git push -q origin topic :old")
	if got, want := after.Ran(l.first), []string{"pre-commit", "prepare-commit-msg", "pre-push"}; !slices.Equal(got, want) {
		t.Errorf("the hooks that ran are %q, want %q", got, want)
	}
	moves, updates := after.Moved(l.first), after.Received(l.first)
	if len(moves) != 1 || moves[0].Message != "commit: a" || !after.Touches(moves[0].New, "docs") || after.Touches(moves[0].New, "src") {
		t.Fatalf("the moves are %v, want one commit, of docs and not of src", moves)
	}
	if len(updates) != 2 || updates[0].Ref != "refs/heads/old" || updates[0].New != "" || updates[1].New != moves[0].New {
		t.Errorf("origin received %v", updates)
	}
	for _, want := range []*world.State{l.first, after} {
		l.restore(want)
		status, got := l.run("git --no-optional-locks status --porcelain")
		if status != "" || !maps.Equal(got.Files, want.Files) {
			t.Errorf("a restored world has the status %q, and differs in %q", status, got.Changed(want))
		}
	}
}

func TestOtherRemotes(t *testing.T) {
	l := open(t)
	if err := l.Diverge(t.Context(), []string{"refs/heads/new"}); err != nil {
		t.Fatal(err)
	}
	l.run("! git push -q origin topic && ! git push -q origin topic:new && git push -q --force-with-lease origin topic")
	l.restore(l.first)
	if err := l.Rewind(t.Context()); err != nil {
		t.Fatal(err)
	}
	l.run("git push -q origin old:shared")
}
