package saved_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/repo/repotest"
	"github.com/shgate/shgate/gate/internal/saved"
)

// What the gate does with a command, under lost-work = "save" and "deny".
type outcome string

const (
	// harmless: nothing is lost, and nothing is saved.
	harmless outcome = "harmless"
	// destroys: work is lost, and it is saved or the command denied.
	destroys outcome = "destroys"
	// unclear: as destroys, but an earlier call might have kept the work, and the denial says so.
	unclear outcome = "destroys, after another call"
	// probably: work is lost and saved, but the gate is not sure enough to deny.
	probably outcome = "probably destroys"
	// cautious: nothing is lost, and the gate saves but does not deny.
	cautious outcome = "harmless, saved all the same"
)

// The set-up of each case starts on main, which is pushed, with the files a, b and
// sub/c, and with .env, *.log and build/ ignored. "w FILE" writes a piece of work.
// "# displaced" says that other content takes its place, so that it is restored elsewhere.
var cases = []struct {
	setUp, command string
	want           outcome
}{
	{"", "git reset --hard && git clean -fdx && git checkout . && git stash clear", harmless},
	{"w a", "git reset --hard", destroys},
	{"w a", "git reset --ha -q", destroys},
	{"w a; git config alias.nuke 'reset --hard'", "git nuke", destroys},
	{"w a; git config alias.nuke '!git checkout .'", "cd sub && git nuke", destroys},
	{"w new", "git reset --hard", harmless},
	{"rm a", "git reset --hard", harmless},
	{"git mv a renamed", "git reset --hard", harmless},
	{"w new; git add new", "git reset --hard", destroys},
	{"w new; git add -N new", "git checkout -- new", destroys},
	{"w a; git add a; w a", "git reset --hard", destroys},
	{"w a; git add a; w a", "git restore --staged a", destroys},
	{"w a; git add a; w a", "git reset", destroys},
	{"w a; git add a; w a", "git reset a", destroys},
	{"w new; git add new; rm new", "git rm -f --cached new", destroys},
	{"w a; git add a", "git reset && git restore --staged .", harmless},
	{"w a; git add a", "git checkout . && git restore a", harmless},
	{"w a; git add a", "git checkout HEAD a", destroys},
	{"w new; git add new", "git checkout HEAD -- .", harmless},
	{"w a; git add a", "git restore --source=HEAD a && git add a", probably},
	{"w a; git add a", "git restore -SW .", destroys},
	{"git rm -q --cached a; w a", "git reset --hard", destroys},
	{"rm a; mkdir a; w a/x # displaced", "git checkout -f", destroys},
	{"rm a; mkdir a; w a/x # displaced", "git stash", probably},
	{"git update-index --assume-unchanged a; w a; w b", "git stash", probably},
	{"w sub/c; git push -q origin main:sub", "git checkout sub a", destroys},
	{"w new", "git ls-files -o | xargs rm", probably},
	{"rm -r sub; w sub # displaced", "git reset --hard", destroys},
	{"git update-index --assume-unchanged a; w a", "git reset --hard", destroys},
	{"git update-index --skip-worktree a; w a", "rm a", destroys},
	{"w a", "git checkout a", destroys},
	{"w a; w b", "git checkout b a", destroys},
	{"w a", "git checkout b; cd sub && git checkout .", harmless},
	{"w sub/c", "cd sub && git checkout .", destroys},
	{"w sub/c", "git -C sub restore c", destroys},
	{"w sub/c", "git checkout -- '*c'", destroys},
	{"w a", "git checkout -- $(git diff --name-only)", probably},
	{"w a", "git diff --name-only | xargs git checkout", probably},
	{"w a", "git checkout -- ../outside; git checkout nothing", harmless},
	{"w a; git branch other", "git checkout other && git switch -c third", harmless},
	{"w a; git branch other", "git switch --discard-changes other", destroys},
	{"w a", "git checkout -fb other", destroys},
	{"w a", "git rm -f a", destroys},
	{"w a", "git rm a; git rm --cached a", harmless},
	{"w a # displaced", "git mv -f b a", destroys},
	{"w a", "git read-tree --reset -u HEAD", destroys},
	{"w a", "git checkout-index -fa", destroys},
	{"w a", "git diff | git apply -R", probably},
	{"w a; git add a", "git reset --merge", destroys},
	{"w a", "git reset --merge && git reset --keep", harmless},
	{"w a; chmod +x a; ln -s work-99 work-link; w \"$(printf 'odd\\n\\377 \"name')\"", "git reset --hard && git clean -f", destroys},
	{"git checkout -q --orphan unborn; w new; git add new", "git reset --hard", destroys},
	{"w a", `cd "$(pwd -P | cat)" && git reset --hard`, destroys},

	// Files in the way of another commit's.
	{"tracks .env; w .env", "git checkout other", destroys},
	{"tracks .env; w .env", "git merge other", probably},
	{"tracks .env; w .env", "git rebase other", destroys},
	{"tracks .env; git merge other; git rm .env; git commit -m untrack; w .env", "git revert --no-edit HEAD", probably},
	{"w sub/c", "cd sub && git checkout :/", destroys},
	{"w a; git add a; w a", "git reset --keep", destroys},
	{"w a; git add a; git branch other", "git checkout -m other", cautious},
	{"w a", "echo a | git restore --pathspec-from-file=-", destroys},
	{"w a", "git --git-dir=.git --work-tree=. checkout -f", destroys},
	{"w a", "cd .. && GIT_DIR=repo/.git GIT_WORK_TREE=repo git reset --hard", destroys},
	{"w new", "cd .. && git --git-dir=repo/.git --work-tree=repo clean -f", destroys},
	{"topic", "git fetch -q origin +main:topic", probably},
	{"topic", "echo delete refs/heads/topic | git update-ref --stdin", destroys},
	{"topic; git push -q origin topic; git branch -D topic", "git push --prune origin 'refs/heads/*:refs/heads/*'", destroys},
	{"w a; git commit -qam x; git reset -q --hard HEAD~1", "git reflog expire --expire=now --all", destroys},
	{"tracks new; w new", "git checkout other", harmless},
	{"tracks new; w new", "git reset --hard other", destroys},
	{"tracks new; w new", "git checkout other -- .", destroys},
	{"tracks new; git push -q origin other; git branch -D other; w new", "git checkout -f other", destroys},

	// Unfinished merges.
	{"conflict", "git merge --abort", harmless},
	{"conflict", "git checkout --ours a", harmless},
	{"conflict; w a", "git merge --abort", destroys},
	{"conflict; w a; git add a", "git merge --abort", destroys},
	{"conflict; w a", "git checkout --theirs a", destroys},
	{"conflict rebase; w b", "git rebase --abort", destroys},

	{"w new; mkdir dir; w dir/x", "git clean -fd", destroys},
	{"mkdir dir; w dir/x; w .env", "git clean -f; git clean -n -dx; git clean -d", harmless},
	{"w new", "cd sub && git clean -fd", harmless},
	{"w new", "git clean -fd -e new", harmless},
	{"w new; git config clean.requireForce false", "git clean", destroys},
	{"w .env", "git clean -fx", destroys},
	{"w .env; w new", "git clean -fX", destroys},
	{"mkdir build; w build/x", "git clean -fdx", probably},
	{"nested", "git clean -fd", harmless},
	{"nested", "git clean -ffd", destroys},

	{"w a", "rm a", destroys},
	{"w new", "rm -f b new", destroys},
	{"w a", "rm b; rm -rf sub nothing", harmless},
	{"w sub/c; w sub/new", "rm -r sub", destroys},
	{"w one.txt; w sub/c", "rm -rf ./*", destroys},
	{"w sub/x.tmp", "find . -name '*.tmp' -delete", destroys},
	{"w sub/x.tmp", "find . -name '*.bak' -delete", harmless},
	{"w sub/x.tmp", "find sub -mmin -60 -type f -delete", probably},
	{"w sub/x.tmp", `git ls-files -o | while read -r f; do rm "$f"; done`, probably},
	{"w a", `rm -rf "$(mktemp -u)/cache"`, harmless},
	{"w .env", "rm .env", probably},
	{"w new # displaced", "mv b new", probably},
	{"w sub/c; ln -s sub link; git add link; git commit -qm link", "rm -rf link", harmless},
	{"mkdir -p node_modules/x build; echo >node_modules/x/y; echo >build/z", "rm -rf node_modules build", harmless},
	{"nested", "rm -rf nested", destroys},
	{"nested; mv nested ..", "rm -rf ../nested", probably},
	{"git clone -q ../remote ../clone", "rm -rf ../clone", harmless},

	{"w a; git stash -q", "git stash drop", destroys},
	{"w a; git stash -q; w new; git stash -qu", "git stash clear", destroys},
	{"w a; git stash -q; w b; git stash -q", "git stash drop 1", destroys},
	{"w a; git stash -q; w b; git stash -q", "git stash drop && git stash drop", destroys},
	{"w a; git stash -q", "git stash pop", harmless},
	{"w a; git add a; w a; git stash -q", "git stash pop", probably},
	{"w a; git stash -q; git stash apply -q", "git stash drop", cautious},
	{"w a; git stash -q; git stash apply -q", "git checkout .", cautious},
	{"topic; git checkout topic a", "git reset --hard", cautious},
	{"topic; git read-tree topic", "git checkout a && git reset", cautious},
	{"w a; git stash -q", "git stash apply && git stash drop", cautious},
	{"w a; git stash -q", "git update-ref -d refs/stash", destroys},
	{"w a; git stash -q", "git reflog expire --expire=now --all && git stash clear", destroys},

	{"topic", "git branch -D topic", destroys},
	{"topic", "git branch -d topic", harmless},
	{"topic; git branch keep topic", "git branch -D topic", harmless},
	{"topic; git branch keep topic", "git branch -D topic keep", destroys},
	{"topic; git push -q origin topic", "git branch -D topic", harmless},
	{"topic", "git branch -f topic main", destroys},
	{"topic", "git checkout -B topic", destroys},
	{"topic; git branch other", "git branch -M other topic", destroys},
	{"topic", "git update-ref -d refs/heads/topic", destroys},
	{"topic", "git branch | grep -v main | xargs git branch -D", probably},
	{"topic; git tag -a -m v1 v1 topic; git branch -D topic", "git tag -d v1", destroys},
	{"w a; git commit -qam x", "git reset --hard HEAD~1", destroys},
	{"w a; git commit -qam x", "git reset --soft HEAD~1 && git commit -qm y && git commit -q --amend -m z", harmless},
	{"git checkout -q --detach; w a; git commit -qam x", "git checkout main", destroys},
	{"git checkout -q --detach; w a; git commit -qam x", "git checkout b && git checkout -b keep", harmless},
	{"topic; git push -q origin topic", "git push origin --delete topic", harmless},
	{"topic; git push -q origin topic; git branch -D topic", "git push origin :topic", destroys},
	{"topic; git push -qu origin topic", "git branch -d topic && git push origin --delete topic", destroys},
	{"topic", "git push -f . main:topic", destroys},
	{"topic", "git push . --delete topic", destroys},
	{"topic; git push -q origin topic; git branch -D topic", "git fetch --prune && git branch -dr origin/topic", harmless},
	{"theirs; git fetch; git -C ../remote branch -D topic", "git fetch --prune", destroys},
	{"theirs; git fetch; git -C ../remote branch -D topic", "git remote prune origin", destroys},
	{"theirs; git fetch; git -C ../remote branch -D topic", "git branch -dr origin/topic", destroys},
	{"tracks .env; git push origin other:main; git update-ref refs/remotes/origin/main main; git branch -D other; git prune; w .env", "git pull", probably},
	{"tracks new; git push origin other:main; git update-ref refs/remotes/origin/main main; w new", "git fetch && git reset --hard origin/main", destroys},
	{"w .env", "git pull", harmless},
	{"w sub/c; git add sub; git sparse-checkout set other", "git reset", destroys},
	{"w sub/c; git add sub", "git sparse-checkout set other", cautious},
	{"w sub/x.log", "git sparse-checkout set other", probably},
	{"w a; git add a; w a", "git update-index --force-remove a", destroys},
	{"w sub/x.tmp", "find . -name '*.tmp' -not -path '*/keep/*' -exec rm {} +", probably},
	{"w sub/x-1", `rm ./sub/x-"$(date +1)"`, probably},
	{"w a; git stash -q; w b; git stash -q", "git reflog delete --rewrite stash@{1}", destroys},
	{"w a", "yes | git checkout -p", probably},
	{"submodule; w mod/new", "git submodule foreach git clean -fd", probably},
	{"topic", "git for-each-ref --format='delete %(refname)' refs/heads/topic | git update-ref --stdin", probably},
	{"theirs", "git push origin --delete topic", destroys},
	{"theirs", "git push --prune origin 'refs/heads/*:refs/heads/*'", probably},

	{"git worktree add -q ../tree", "git worktree remove ../tree", harmless},
	{"git worktree add -q ../tree; w ../tree/a", "git worktree remove tree", harmless},
	{"git worktree add -q ../tree; w ../tree/a; w ../tree/new", "git worktree remove --force tree", destroys},
	{"git worktree add -q ../tree; w ../tree/.env", "git worktree remove ../tree", probably},
	{"git worktree add -qd ../tree; cd ../tree; w a; git commit -qam x", "git worktree remove ../tree", destroys},
	{"git worktree add -q ../tree; git -C ../tree update-index --assume-unchanged a; w ../tree/a", "git worktree remove tree", destroys},
	{"git worktree add -q ../tree; mv ../tree ../moved; git worktree prune; w ../moved/a", "rm -r ../moved", probably},
	{"git worktree add -qd ../tree; cd ../tree; w a; git commit -qam x; git reset -q --hard main", "git worktree remove ../tree", probably},
	{"conflict; git merge --abort; git worktree add -qd ../tree; cd ../tree; w b; git rebase --autostash topic || :", "git worktree remove -f ../tree", destroys},
	{"git worktree add -q build/tree; w build/tree/a", "rm -rf build", destroys},
	{"git worktree add -q ../tree; w ../tree/a", "git -C ../tree checkout .", destroys},
	{"submodule; w mod/a", "git reset --hard", harmless},
	{"submodule; w mod/a", "git reset --hard --recurse-submodules", destroys},
	{"submodule; w mod/a", "git submodule update --force", destroys},
	{"submodule; w mod/new", "git submodule deinit -f mod", destroys},
	{"submodule; w mod/a", "git submodule foreach git reset --hard", probably},
	{"submodule; w mod/a", "rm -rf mod", destroys},
	{"submodule; git worktree add ../tree; w ../tree/mod/new", "git worktree remove --force tree", destroys},
	{"submodule; git submodule deinit mod; w mod/new", "rm mod/new", destroys},

	// Earlier calls of the same command.
	{"w a", "git stash && git stash drop", destroys},
	{"w new", "git stash -u; git stash clear", destroys},
	{"w a; git stash -q", "git stash; git stash drop", destroys},
	{"w a", "git stash && git reset --hard && git stash pop", cautious},
	{"w a; git stash -q", "git stash pop && git checkout .", probably},
	{"w a; git stash -q", "git stash pop && rm a", probably},
	{"w a", "git commit -qam x && git reset --hard", cautious},
	{"w new", "git add . && git commit -qm x && git reset --hard HEAD~1", unclear},
	{"w new", "git add -A && git reset --hard", destroys},
	{"w a; git add a", "git reset && git checkout .", unclear},
	{"w new; git add new", "git reset && git clean -f", probably},
	{"w a; git commit -qam x", "git reset HEAD~1 && git checkout .", probably},
	{"w a; git commit -qam x", "git branch keep && git reset --hard HEAD~1", cautious},
	{"git checkout -qb topic; w a", "git commit -qam x && git checkout main && git branch -D topic", unclear},
	{"w a", "git checkout -b t && git commit -qam x && git checkout main && git branch -D t", probably},
	{"topic", "git merge topic && git branch -D topic", cautious},
	{"topic", "git checkout topic && git reset --hard main", destroys},
	{"topic", "git branch -m topic old && git branch -D old", probably},
	{"echo secret >>.gitignore; w secret", "git checkout . && git clean -f", destroys},
	{"topic", "git worktree add ../tree && git -C ../tree branch -D topic", destroys},
	{"w a", "git worktree add -d tree && git -C tree reset --hard", harmless},
	{"w a", "mv a moved && rm moved", probably},
	{"w a", "git mv a moved && git rm -f moved", probably},
	{"w a", "git mv a sub/moved && rm -r sub", probably},
	{"w new", "mv new x && mv x sub/y && rm sub/*", probably},
	{"w new", "mv new x && mv b x", probably},
	{"w a # displaced", "echo >new && mv new a", probably},
	{"w new", "git add -N . && git checkout .", probably},
	{"w .env", "git switch --orphan empty && git clean -f && git switch main", probably},
	{"w a", "mkdir x && cd x && git reset --hard", probably},
	{"w a; w b", "git update-index --assume-unchanged a && git stash", probably},
	{"tracks new; w new", "git branch copy other && git checkout -f copy", probably},
	{"tracks new; w new", "git read-tree other && git checkout-index -fa", probably},
	{"w a; git stash -q", "git worktree add ../tree && cd ../tree && git stash pop && git checkout .", probably},
	{"git worktree add -q ../tree; w ../tree/a", "git worktree move ../tree ../moved && git -C ../moved checkout . && mv ../moved ../tree", unclear},
	{"topic; git push -q origin topic", "git branch -D topic && git push --prune origin 'refs/heads/*:refs/heads/*'", destroys},
}

const functions = `
w() { n=$((n + 1)); echo "work-$n" >"$1"; }
topic() { git checkout -qb topic; w a; git commit -qam topic; git checkout -q main; }
tracks() { git checkout -qb other; echo theirs >"$1"; git add -f "$1"; git commit -qm other; git checkout -q main; }
conflict() { topic; w a; git commit -qam main; ! git "${1:-merge}" topic; }
nested() { git init -q nested; cd nested; w x; git add x; git commit -qm x; w x; cd ..; }
theirs() { git clone -q ../remote ../theirs; cd ../theirs; topic; git push -q origin topic; cd ../repo; rm -rf ../theirs; }
submodule() { git -c protocol.file.allow=always submodule -q add "$PWD/../remote" mod; git commit -qm mod; }
`

// forget deletes what only reflogs hold, stashes aside.
const forget = `
rm -rf .git/logs/HEAD .git/logs/refs/heads .git/logs/refs/remotes
git prune
`

// findWork prints the work that files, links and git's objects hold.
const findWork = `
cd ..
grep -rahos 'work-[0-9]*' --exclude-dir=.git --exclude-dir=remote --exclude-dir=home . || true
test ! -L repo/work-link || readlink repo/work-link
for dir in repo remote nested repo/nested; do
	test -d $dir/.git/objects || test -e $dir/refs/heads/topic || continue
	git -C $dir cat-file --batch-all-objects --batch | grep -ao 'work-[0-9]*' || true
done
`

type scratch struct {
	Root, Dir string
	Env       []string
	t         *testing.T
}

func (s scratch) sh(script string) string {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	out, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// work returns the pieces of work that are there after a script.
func (s scratch) work(script string) []string {
	s.t.Helper()
	return slices.Compact(slices.Sorted(strings.FieldsSeq(s.sh(script + findWork))))
}

func (s scratch) setMode(mode string) {
	s.t.Helper()
	dir := filepath.Join(s.Root, "home/.config/shgate")
	if err := cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(dir+"/config.toml", fmt.Appendf(nil, "[rules]\nlost-work = %q\n", mode), 0o600)); err != nil {
		s.t.Fatal(err)
	}
}

func (s scratch) request(command string) gate.Request {
	return gate.Request{Command: command, Dir: s.Dir, Env: s.Env}
}

// hook does what the hook does with a command.
func (s scratch) hook(command string) gate.Verdict {
	req := s.request(command)
	return gate.Enforce(req, gate.Check(req), "The test", func() bool { return true })
}

func (s scratch) shelf() saved.Shelf {
	s.t.Helper()
	shelf, err := saved.Open(repo.NewFinder(s.Env), s.Dir)
	if err != nil {
		s.t.Fatal(err)
	}
	return shelf
}

func (s scratch) saves() []*saved.Save {
	s.t.Helper()
	saves, err := s.shelf().List()
	if err != nil {
		s.t.Fatal(err)
	}
	return saves
}

func newTemplate(t *testing.T) scratch {
	made := repotest.New(t)
	s := scratch{made.Root, made.Dir, made.Env, t}
	s.sh(`mkdir sub; echo a >a; echo b >b; echo c >sub/c; printf '.env\n*.log\nbuild/\n' >.gitignore
		git add .; git commit -qm first
		git init -q --bare --template= -b main ../remote; git remote add origin ../remote; git push -qu origin main`)
	return s
}

// clone copies a scratch repository with all that is beside it.
func (s scratch) clone(t *testing.T) scratch {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err = cmp.Or(err, os.CopyFS(root, os.DirFS(s.Root))); err != nil {
		t.Fatal(err)
	}
	c := scratch{Root: root, Dir: filepath.Join(root, "repo"), t: t}
	for _, v := range s.Env {
		c.Env = append(c.Env, strings.ReplaceAll(v, s.Root, root))
	}
	return c
}

// TestEffects runs each command with the real git, and holds the gate to what
// happens: all the work that disappears must come back.
func TestEffects(t *testing.T) {
	template := newTemplate(t)
	for i, c := range cases {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			t.Logf("%s, then: %s", c.setUp, c.command)
			s := template.clone(t)
			before := s.work(functions + "git update-index -q --refresh; ({ :; " + c.setUp + "\n}) >/dev/null 2>&1")

			s.setMode("deny")
			if v := gate.Check(s.request(c.command)); v.Rule != map[outcome]string{destroys: "lost-work", unclear: "unclear"}[c.want] {
				t.Errorf("under deny it is %v, but it %s. %s", v.Decision, c.want, v.Reason)
			}
			s.setMode("save")
			if v := s.hook(c.command); v.Decision != gate.Pass {
				t.Fatal(v.Reason)
			}
			saves := s.saves()
			if (len(saves) == 0) != (c.want == harmless) {
				t.Errorf("there are %d saves, but it is %s", len(saves), c.want)
			}

			if after := s.work("(set +e; " + c.command + "; true) >/dev/null 2>&1" + forget); slices.Equal(before, after) != (c.want == harmless || c.want == cautious) {
				t.Errorf("the case is wrong: there was %q, and there is %q", before, after)
			}
			if c.want == harmless {
				return
			}
			for _, save := range saves {
				to := ""
				if strings.HasSuffix(c.setUp, "# displaced") {
					to = filepath.Join(s.Root, "restored")
				}
				outcomes, err := save.Restore(repo.NewFinder(s.Env), to)
				for _, o := range outcomes {
					err = cmp.Or(err, o.Err)
				}
				if err != nil {
					t.Errorf("restoring: %v in %v", err, outcomes)
				}
			}
			if after := s.work(forget); !slices.Equal(before, after) {
				t.Errorf("there was %q, and after restoring there is %q", before, after)
			}
		})
	}
}
