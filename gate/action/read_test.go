package action

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/call"
)

// parse makes a call in /repo from words separated by spaces. In a word, "…" is
// a hole, which alone is spread, and "␣" a space. Leading NAME=value words are the environment, and the
// text after " < " is the input and every file.
func parse(text string) call.Call {
	word := func(s string) call.Word {
		return call.Word(strings.NewReplacer("…", call.Hole, "␣", " ").Replace(s))
	}
	text, input, ok := strings.Cut(text, " < ")
	if !ok {
		input = "…"
	}
	c := call.Call{Dir: "/repo", Stdin: word(input), File: func(name call.Word) call.Word {
		if !name.Known() {
			return call.Unknown
		}
		return word(input)
	}}
	for field := range strings.SplitSeq(text, " ") {
		if name, value, ok := strings.Cut(field, "="); ok && c.Args == nil {
			c.Env = append(c.Env, call.Var{Name: name, Value: word(value)})
		} else {
			c.Args = append(c.Args, call.Arg{Word: word(field), Spread: field == "…"})
		}
	}
	return c
}

// machine is a [Lookup] on which /repo and /tree are one repository.
type machine struct {
	config  Config
	aliases map[string]string
	err     error
}

func (m machine) GitConfig(Repo) (Config, error)                  { return m.config, m.err }
func (m machine) Branch(Repo) (string, error)                     { return "topic", m.err }
func (m machine) GHAliases([]call.Var) (map[string]string, error) { return m.aliases, m.err }

func (m machine) CommonDir(r Repo) (string, error) {
	return map[string]string{"/repo": "a", "/tree": "a", "/other": "b"}[r.place()], m.err
}

// readAll returns the actions of the last of some calls, separated by " ; ".
func readAll(t *testing.T, m machine, text string) (actions []Action) {
	t.Helper()
	r := Reader{Lookup: m}
	for step := range strings.SplitSeq(text, " ; ") {
		var err error
		if actions, err = r.Read(parse(step)); err != nil {
			t.Fatalf("%s: %v", step, err)
		}
	}
	return actions
}

// checkEffects reads lines of the form "calls => effects". Only effects that a
// default rule forbids are shown, and unclear ones end in "?".
func checkEffects(t *testing.T, m machine, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		text, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		const harmless = Publish | Record | OpenDraft | SetTitle
		var sure, may Effect
		for _, a := range readAll(t, m, text) {
			sure, may = sure|a.Effects()&^harmless, may|possible(a)&^harmless
		}
		got := sure.String()
		if may != sure {
			got = (may &^ sure).String() + "?"
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestGitFlags(t *testing.T) {
	checkEffects(t, machine{}, `
		git push -uf origin x => force
		git push --force --no-force => nothing
		git push --force --no-mirror => nothing
		git push --force-w => lease
		git push --forc => nothing
		git push --force-if-includes => nothing
		git push -force => nothing
		git push -o -f => nothing
		git push -f -o => nothing
		git push -- origin +x => force
		git push --force=yes => nothing
		git push -f --brand-new -Y => force
		git push -f --{a,b} => nothing
		git push -f␣-u => nothing
		git push -fn => nothing
		git push -fh => nothing
		git -C/repo push -f => nothing
		git --brand-new push -f => force
		/usr/lib/git-core/git-push -f => force
		git send-pack --force url x => force
		git commit -anm x => skip-hooks
		git commit -mn => nothing
		git commit -n --verify => nothing
		git commit --no-no-verify => nothing
		git commit -n --short => nothing
		git commit --inter -n => skip-hooks
		git merge -n x => nothing
		git merge --no-veri x => nothing
		git merge --abort --no-verify => nothing
		git pull --no-verify => skip-hooks
		git rebase --no-verify main => nothing`)
}

func TestUnknownValues(t *testing.T) {
	checkEffects(t, machine{}, `
		git push origin … => nothing
		git push … => nothing
		git push origin …-fix => nothing
		git push origin +… => force
		git push --force… => force
		git push …--force => force
		git push -f… => force
		git push --force-with-lease=… => lease
		git push --… -f => force
		git … push -f => force
		git -C … push -f => force
		git push origin …-foo => nothing
		git push origin …+x => force?
		git commit …-anm text => skip-hooks
		git -c …core.hooksPath= commit => skip-hooks
		gh pr create --title… text => open-ready
		gh pr new -F … - => open-ready
		gh api …graphql -F=query=@- < mutation { mergePullRequest { id } } => merge-pr
		gh api graphql -F… query=@- < mutation { mergePullRequest { id } } => merge-pr
		gh api graphql -F …query=@-… < mutation { mergePullRequest { id } } => merge-pr
		git -C … dir push -f => force
		git -C … grep commit -n => nothing
		gh -R … o/r pr merge => merge-pr
		gh pr create --title … text => open-ready
		gh pr create --title … --draft => nothing
		gh api graphql -F … query=@- < mutation { mergePullRequest { id } } => merge-pr
		gh api graphql --input … file < {"query": "mutation { mergePullRequest { id } }"} => merge-pr
		gh api graphql …-f query=mutation{mergePullRequest{id}} => merge-pr
		git … --force => nothing
		git … origin --force-with-lease => lease?
		git … --no-verify => skip-hooks?
		git commit -m … -n => skip-hooks
		git commit -m… -n => skip-hooks
		git -c core.hooksPath=… commit => skip-hooks
		git -c remote.origin.mirror=… push => force?
		git -c … push => nothing
		… pr merge 17 => merge-pr
		…/tool-… pr merge 17 => nothing
		… notes.txt => nothing
		gh pr create … => open-ready?
		gh pr create --draft … => nothing
		gh pr create --draft=… => open-ready?
		gh pr create --title … => open-ready
		gh pr create -d -r … => set-people
		gh … pr ready => mark-ready
		gh pr … 17 => nothing
		gh pr … 17 --approve => judge-pr?
		gh pr ready … => mark-ready
		gh pr edit … --title x => nothing
		gh pr review 17 … => judge-pr?
		gh pr review … --comment => nothing
		gh api -X PUT repos/…/pulls/…/merge => merge-pr
		gh api -X PUT …/merge => merge-pr
		gh api -X PUT repos/…/contents/merge => nothing
		gh api -X PUT repos/o/r/… => nothing
		gh api -X … repos/o/r/pulls/1/merge => merge-pr?
		gh api repos/o/r/pulls/1/reviews -f event=… => judge-pr?
		gh api repos/o/r/pulls/1/reviews -f … => judge-pr?
		gh api repos/o/r/pulls/1/reviews -f body=… => nothing
		gh api repos/o/r/pulls/1/reviews --input f => judge-pr?
		gh api repos/o/r/pulls/1/reviews --input - < {"event": "COMMENT", "body": "…", "line": …} => nothing
		gh api repos/o/r/pulls/1/reviews … => nothing
		gh api … -f event=APPROVE => judge-pr?
		gh api … -f body=x => nothing
		gh api graphql -f query=… => nothing
		gh api graphql -F query=@- < mutation { mergePullRequest(input: {pullRequestId: …}) { … } } => merge-pr
		gh api graphql -F query=@- < mutation(…: ID!) { mergePullRequest(input: …) { id } } => merge-pr?
		gh api graphql -F query=@- < mutation(…: ID!) { addComment(input: …) { id } } => nothing
		gh api graphql -F query=@- < mutation { addPullRequestReview(input: {event: …}) { id } } => judge-pr?`)
}

func TestGHFlags(t *testing.T) {
	checkEffects(t, machine{}, `
		gh -R o/r pr review -ab ok => judge-pr
		gh pr -a 17 review => judge-pr
		gh pr --draft create => nothing
		gh pr create --draft␣--fill => nothing
		gh pr create --{draft,fill} => nothing
		gh pr create {-d,-f} => nothing
		gh pr create --brand-new value => open-ready
		gh pr create --draft=maybe => nothing
		gh pr create -d=false => open-ready
		gh pr create --web -a me => nothing
		gh pr create --dry-run => nothing
		gh pr create -d --reviewer= => nothing
		gh pr revert 17 => open-ready
		gh pr revert … -d => nothing
		gh pr merge --help=false => merge-pr
		gh pr merge --disable-auto => nothing
		gh issue edit 3 --add-assignee me => nothing
		gh repo sync o/r --force => force
		gh repo sync --force => nothing
		gh api --brand-new x -X put https://host/api/v3/repos/o/r/pulls/1/merge/ => merge-pr
		gh api https://host/api/graphql -f query=mutation{mergePullRequest{id}} => merge-pr
		gh api graphql -X GET -f query=mutation{mergePullRequest{id}} => nothing
		gh api -X POST repos/o/r/pulls/1/reviews?event=APPROVE => judge-pr
		gh api repos/o/r/pulls -f draft => nothing
		gh api repos/o/r/pulls --input - < {"draft": true, "draft": false} => open-ready
		gh api graphql -F query=@- < mutation { ...A } fragment A on Mutation { ...A mergePullRequest { id } } => merge-pr`)
}

func TestConfiguration(t *testing.T) {
	checkEffects(t, machine{
		config: Config{
			{"remote.origin.url", "a"}, {"remote.backup.mirror", "true"}, {"remote.mine.push", "+refs/heads/w/*:refs/heads/*"},
			{"alias.pf", "push -f"}, {"alias.status", "push -f"}, {"alias.loop", "loop"}, {"core.hookspath", ".husky"},
		},
		aliases: map[string]string{"land": "pr merge $1 -s", "pr ship": "land", "loop": "loop"},
	}, `
		git push => nothing
		git push backup => force
		git push backup … => force
		git push … backup => force
		git push mine => force
		git push mine w/x => force
		git push mine x => nothing
		git -c branch.topic.pushRemote=backup push => force
		git -c remote.backup.mirror=false push backup => nothing
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.mirror GIT_CONFIG_VALUE_0=1 git push => force
		GIT_CONFIG_COUNT=0 GIT_CONFIG_KEY_0=remote.origin.mirror GIT_CONFIG_VALUE_0=1 git push => nothing
		git config set remote.origin.mirror true ; git -C /tree push => force
		git config remote.origin.mirror true ; git -C /other push => nothing
		git config unset remote.backup.mirror ; git push backup => nothing
		git clone --mirror host:a/b.git ; git -C b.git push => force
		git clone -c core.hooksPath=/dev/null url d ; git -C d/sub commit => skip-hooks
		git config core.hooksPath /dev/null ; git commit => skip-hooks
		git config core.hooksPath .githooks ; git commit => nothing
		git -c core.hooksPath=./.husky commit => nothing
		git -c core.hooksPath=other commit => skip-hooks
		git PF => force
		git pf --help => nothing
		git status => nothing
		git loop => nothing
		gh land 17 => merge-pr
		gh land 17 --disable-auto => nothing
		gh pr ship 17 => merge-pr
		gh loop => nothing
		gh alias delete land ; gh land 17 => nothing
		gh alias set go - < pr ready ; gh go => mark-ready`)
}

func TestLookupsAreRareAndTheirFailuresCount(t *testing.T) {
	broken := machine{err: errors.New("broken")}
	for text, fails := range map[string]bool{
		"git status": false, "git commit -m x": false, "git push -f": false, "git push origin HEAD:x": false,
		"git -c alias.x=log x": false, "gh pr view": false, "gh issue list": false, "… push": false,
		"git push": true, "git ship": true, "gh ship": true,
	} {
		r := Reader{Lookup: broken}
		if _, err := r.Read(parse(text)); errors.Is(err, broken.err) != fails {
			t.Errorf("%s: error %v", text, err)
		}
	}
}

func TestActions(t *testing.T) {
	repo := Repo{Dir: "/repo"}
	args := func(ws ...string) []call.Arg { return call.Literal(ws...) }
	for text, want := range map[string]Action{
		"git -C a -C /b -C c --git-dir=g push -d o x tag v": Push{Repo: Repo{Dir: "/b/c", GitDir: "/b/c/g"}, Remote: "o",
			Refspecs: []Refspec{{Dst: "x", Colon: true}, {Dst: "refs/tags/v", Colon: true}}},
		"git commit --pathspec-from-file=- < a\n\"b\\tc\"\n": Commit{Repo: repo, Paths: []call.Word{"a", "b\tc"}, Only: true},
		"gh pr comment -b x":                          PullRequest{},
		"gh api repos/o/r/pulls/1/comments -f body=x": PullRequest{},
		"git commit -a …":                             Commit{Repo: repo, All: true, Paths: []call.Word{}},
		"git checkout -b new main":                    MoveRef{Repo: repo, Command: "checkout", Ref: "refs/heads/new", To: "main"},
		"git reset main":                              Stage{Repo: repo, Command: "reset", Op: StageRestore, Source: "main"},
		"git reset file < text":                       Stage{Repo: repo, Command: "reset", Op: StageRestore, Source: "HEAD", Paths: []call.Word{"file"}},
		"git submodule foreach git push -f":           Shell{Text: `git "$@"`, Params: args("push", "-f"), Dir: call.Unknown},
		"git -c alias.x=!ls x a": Shell{Text: `ls "$@"`, Params: args("a"), Dir: "/repo", AtTop: true,
			Env: []call.Var{{Name: "GIT_CONFIG_PARAMETERS", Value: "'alias.x=!ls'"}}},
		"git restore a":   Stage{Repo: repo, Command: "restore", Op: StageDiscard, Paths: []call.Word{"a"}, Worktree: true},
		"gh pr edit -t x": PullRequest{Does: SetTitle, Title: "x"},
		"gh api -X DELETE repos/o/r/git/refs/heads%2Fmain": RemoteRef{Ref: "refs/heads/main"},
	} {
		if got := readAll(t, machine{}, text); len(got) == 0 || !reflect.DeepEqual(got[0], want) {
			t.Errorf("%s\n got %+v\nwant %+v", text, got, want)
		}
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]Effect{
		"if (/usr/bin/git -C x commit": Record | SkipHooks,
		"${x:-gh} -R o/r pr ready":     MarkReady,
		"gh api x mergePullRequest(":   MergePR,
		"gh api x -fassignees[]=a":     SetPeople,
		"git status; pushd":            0,
		"digit push, gh issue create":  0,
	} {
		if got := Mentions(text); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestDeepRequestsAreUnclear(t *testing.T) {
	checkEffects(t, machine{}, fmt.Sprintf(`
		gh api repos/o/r/pulls --input - < %[1]s => open-ready?
		gh api graphql -F query=@- < mutation { mergePullRequest(input: %[1]s => merge-pr?`, strings.Repeat("[", 1<<20)))
}

// FuzzRead checks that no argument list makes the reader panic.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"git -c alias.x=push␣'-f' x --repo=a tag +b:c", "git config --unset a.b", "git checkout -tb a -- b",
		"gh api graphql -F a[][b]=null -F query=@- < mutation($a: T = 1) { updateRefs(input: {refUpdates: $a}) { b } }",
		`gh api repos/a/b/issues/1 --input - < {"assignee": […]}`, "gh alias set -s a $1 ; gh a b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		var r Reader
		for step := range strings.SplitSeq(text, " ; ") {
			if c := parse(step); len(c.Args) > 0 {
				_, _ = r.Read(c)
			}
		}
		Mentions(text)
	})
}

func BenchmarkRead(b *testing.B) {
	for name, text := range map[string]string{
		"status":  "git status --short",
		"commit":  "git commit -qam text --signoff",
		"push":    "git push -u origin topic",
		"create":  "gh pr create --draft --title x --body y",
		"graphql": "gh api graphql -F query=@- < mutation { mergePullRequest(input: {pullRequestId: 1}) { id } }",
		"large":   "git commit" + strings.Repeat(" -z --amend -C x", 1<<16),
	} {
		c := parse(text)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = new(Reader).Read(c)
			}
		})
	}
}
