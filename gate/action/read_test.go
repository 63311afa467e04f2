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
		actions, err = r.Read(parse(step))
		if err != nil {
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
		git push -f . a:b => nothing
		git rebase --no-verify main => skip-hooks
		git am -3n x.patch => skip-hooks
		git am -p -n x.patch => nothing
		git cherry-pick -n x => nothing`)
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
		git push -…f => force
		git commit -a…text => nothing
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
		gh api -X…PUT repos/o/r/pulls/1/merge => merge-pr
		gh api -X…POST repos/o/r/pulls/1/requested_reviewers => set-people
		gh api -X…=POST repos/o/r/pulls/1/requested_reviewers => set-people
		gh api -…XPOST repos/o/r/pulls/1/requested_reviewers => set-people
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
		gh pr update-branch 1 => nothing
		gh pr update-branch --rebase => lease
		gh stack view => nothing
		gh stack push => lease
		gh stack sync => lease
		gh stack submit --auto => nothing
		gh stack submit => open-ready
		gh stack link 1 2 => nothing
		gh stack link --open 1 2 => mark-ready
		gh stack merge --help => nothing
		gh extension exec stack merge => merge-pr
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
			{"remote.origin.url", "a", Local}, {"remote.backup.mirror", "true", Local}, {"remote.mine.push", "+refs/heads/w/*:refs/heads/*", Local},
			{"alias.pf", "push -f", Local}, {"alias.status", "push -f", Local}, {"alias.loop", "loop", Local}, {"core.hookspath", ".husky", Local},
		},
		aliases: map[string]string{"land": "pr merge $1 -s", "pr ship": "land", "loop": "loop"},
	}, `
		git push => nothing
		git push backup => force
		git push backup … => force
		git push … backup => force
		git push backup --all => force
		git push mine --all => nothing
		git push mine => force
		git push mine w/x => force
		git push mine x => nothing
		git -c remote.o.push=+refs/heads/*:refs/heads/* push o HEAD ^refs/heads/x => nothing
		git -c branch.topic.pushRemote=backup push => force
		git -c remote.backup.mirror=false push backup => nothing
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.mirror GIT_CONFIG_VALUE_0=1 git push => force
		GIT_CONFIG_COUNT=0 GIT_CONFIG_KEY_0=remote.origin.mirror GIT_CONFIG_VALUE_0=1 git push => nothing
		git config set remote.origin.mirror true ; git -C /tree push => force
		git config remote.origin.mirror true ; git -C /other push => nothing
		git config --end-of-options remote.origin.mirror true ; git push => force
		git config --rename-section remote.backup remote.origin ; git push => force
		git config --rename-section remote.backup remote.origin ; git push backup => nothing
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
		gh alias set issue␣land pr␣merge ; gh issue land 1 => merge-pr
		gh alias set repo␣autolink␣go pr␣ready ; gh repo autolink go => mark-ready
		gh alias set stack pr␣list ; gh stack merge => nothing
		git -c alias.whatchanged=push␣-f whatchanged => force
		git -c alias.history=push␣-f history => force
		git -c remotes.all=origin␣backup push all => force
		git remote rename backup spare ; git push spare => force
		git remote rename backup spare ; git push backup => nothing
		git -c remotes.all=origin push all => nothing
		git config --global remote.backup.mirror false ; git push backup => force
		git worktree add ../new ; git -C ../new config remote.origin.mirror 1 ; git push => force
		git -c branch.topic.mergeOptions=--no-verify merge x => skip-hooks
		git -c branch.topic.mergeOptions=--no-verify merge --verify x => nothing
		git -c branch.other.mergeOptions=--no-verify merge x => nothing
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
		"git commit --pathspec-from-file=- < a\n\"b\\tc\"\n": Commit{Repo: repo, Paths: []call.Word{"a", "b\tc"}, Only: true, Subject: call.Unknown},
		"gh pr comment -b x":                          PullRequest{},
		"gh api repos/o/r/pulls/1/comments -f body=x": PullRequest{},
		"git commit -a …":                             Commit{Repo: repo, All: true, Paths: []call.Word{}, Subject: call.Unknown},
		"git checkout -b new main":                    MoveRef{Repo: repo, Command: "checkout", Ref: "refs/heads/new", To: "main", Tracking: TrackAuto},
		"git reset main":                              Stage{Repo: repo, Command: "reset", Op: StageRestore, Source: "main"},
		"git reset file < text":                       Stage{Repo: repo, Command: "reset", Op: StageRestore, Source: "HEAD", Paths: []call.Word{"file"}},
		"git submodule foreach git push -f":           Shell{Text: `git "$@"`, Params: args("push", "-f"), Dir: call.Unknown},
		"git -c alias.x=!ls x a": Shell{Text: `ls "$@"`, Params: args("a"), Dir: "/repo", AtTop: true,
			Env: []call.Var{{Name: "GIT_CONFIG_PARAMETERS", Value: "'alias.x=!ls'"}}},
		"gh repo sync":        MoveRef{Repo: repo, Command: "gh", Ref: "refs/remotes/" + call.Unknown, To: call.Unknown},
		"git add -en":         Stage{Repo: repo, Command: "add", Op: StageAdd, Interactive: true},
		"git branch -ca new":  MoveRef{Repo: repo, Command: "branch", Ref: "refs/heads/new", To: "HEAD", Tracking: TrackInherit},
		"git checkout -f":     Stage{Repo: repo, Command: "checkout", Op: StageRestore, Source: "HEAD", Worktree: true},
		"git branch -dr o/a":  MoveRef{Repo: repo, Command: "branch", Ref: "refs/remotes/o/a"},
		"git branch -D @{-1}": MoveRef{Repo: repo, Command: "branch", Ref: branchRef(call.Unknown)},
		"git restore a":       Stage{Repo: repo, Command: "restore", Op: StageDiscard, Paths: []call.Word{"a"}, Worktree: true},
		"gh pr edit -t x":     PullRequest{Does: SetTitle, Title: "x"},
		"gh api -X DELETE repos/o/r/git/refs/heads%2Fmain": RemoteRef{Ref: "refs/heads/main"},
	} {
		if got := readAll(t, machine{}, text); len(got) == 0 || !reflect.DeepEqual(got[0], want) {
			t.Errorf("%s\n got %+v\nwant %+v", text, got, want)
		}
	}
}

// The shell gives a call twice after a cd that may fail.
func TestRepeatedEditStillMovesHooks(t *testing.T) {
	got := readAll(t, machine{}, "git config core.hooksPath x ; git config core.hooksPath x")
	if want := []Action{MoveHooks{Repo: Repo{Dir: "/repo"}, To: "x"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]Effect{
		"if (/usr/bin/git -C x commit":    Record,
		"if (/usr/bin/git -C x commit -n": Record | SkipHooks,
		"${x:-gh} -R o/r pr ready":        MarkReady,
		"gh api x mergePullRequest(":      MergePR,
		"gh api x -fassignees[]=a":        SetPeople,
		"git status; pushd":               0,
		"digit push, gh issue create":     0,

		`set out (complete -C "git pull origin ")`:    0,
		"rm -f x; git push origin topic; head -n 1 y": Publish,
		"git push origin $branch":                     Publish,
		"set f -f; git push origin $f":                Publish | Force,
		"git push origin ${x:-+a}":                    Publish | Force,
		"git push origin a ${x--f}":                   Publish | Force,
		"git push":                                    Publish | Force,
		"git push origin :a; git push origin a":       Publish | Force,
		"git push --force-with-lease origin a":        Publish | Lease,
		"git push origin a 2>&1 -f":                   Publish | Force,
		`git push origin $'\x2df'`:                    Publish | Force | Lease | SkipHooks,
		"set -x HUSKY 0; git commit -m x":             Record | SkipHooks,
		"git commit -m 'a; b' -n":                     Record | SkipHooks,
		"echo -f | xargs git push origin":             Publish | Force,
		"a=(git push origin a\n-f)":                   Publish | Force,
		"git rebase -x 'git push -f' main":            Publish | Force,
		"gh pr create --draft; gh pr review -c":       OpenDraft,
		"gh pr create >out":                           OpenDraft | OpenReady | SetPeople | SetTitle,
		"gh api repos/o/r/pulls":                      0,
		"gh stack merge $n":                           MergePR,
	} {
		if got := Mentions(text); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestReadTool(t *testing.T) {
	for text, want := range map[string]Effect{
		`mcp__github__merge_pull_request {}`:                                         MergePR,
		`my-server-merge_pull_request {}`:                                            MergePR,
		`mcp__x__premerge_pull_request {}`:                                           0,
		`create_pull_request {"title": "x"}`:                                         OpenReady | SetTitle,
		`create_pull_request {"draft": true, "reviewers": []}`:                       OpenDraft,
		`create_pull_request {"draft": "true", "reviewers": ["a"]}`:                  OpenDraft | SetPeople,
		`create_pull_request {"draft": tr`:                                           OpenDraft | OpenReady,
		`update_pull_request {"body": "x", "draft": null}`:                           0,
		`update_pull_request {"draft": true}`:                                        0,
		`update_pull_request {"draft": false, "reviewers": ["a"]}`:                   MarkReady | SetPeople,
		`update_pull_request_draft_state {"draft": false}`:                           MarkReady,
		`update_pull_request_title {"title": "x"}`:                                   SetTitle,
		`pull_request_review_write {"method": "create"}`:                             0,
		`pull_request_review_write {"method": "create", "event": "APPROVE"}`:         JudgePR,
		`pull_request_review_write {"method": "delete_pending", "event": "APPROVE"}`: 0,
		`create_pull_request_review {"event": "COMMENT"}`:                            0,
		`submit_pending_pull_request_review {"event": "REQUEST_CHANGES"}`:            JudgePR,
		`request_copilot_review {}`:                                                  SetPeople,
		`update_pull_request_branch {}`:                                              0,
		`push_files {"branch": "main"}`:                                              Publish,
		`delete_file {"owner": "o", "repo": "r"}`:                                    Publish,
		`mcp__files__delete_file {"path": "a"}`:                                      0,
		`create_branch {"repo": "r", "branch": "a"}`:                                 Administer,
	} {
		name, arguments, _ := strings.Cut(text, " ")
		if got := possible(ReadTool(name, arguments)...); got != want {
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
				r.Discards(c)
				Respell(c, c.Program(), c.Args[1:])
			}
		}
		Mentions(text)
		ReadTool("update_pull_request", text)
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
