package gate

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
)

type fakeDisk map[string]string

func (f fakeDisk) ReadFile(path string) (string, bool) {
	text, ok := f[path]
	return text, ok
}

func (fakeDisk) IsDir(string) bool { return true }

func parsePolicy(t *testing.T, text string) *config.Policy {
	t.Helper()
	p, err := config.Parse("policy", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// expect checks commands against their rule: "" for a pass, "ask RULE" for a question.
func expect(t *testing.T, policy string, want map[string]string) {
	t.Helper()
	req := Request{
		Dir: "/app", Policy: parsePolicy(t, policy), Lookup: NoConfig{},
		Env: []string{"HOME=/home/a", "FLAG=--force"},
		Files: fakeDisk{
			"/app/force.sh":  "git push -f\n",
			"/app/vague.sh":  "\"$tool\" pr merge 1\ngh pr create $flags\n",
			"/app/broken.sh": "if git push (((\n",
		},
	}
	for command, rule := range want {
		req.Command = command
		v := Check(req)
		got := v.Rule
		if v.Decision == Ask {
			got = "ask " + got
		}
		if got != rule || (v.Decision == Pass) != (rule == "") || rule != "" && !strings.HasPrefix(v.Reason, "shgate: ") {
			t.Errorf("%s\n\tgot %q, want %q\n\t%s", command, got, rule, v.Reason)
		}
	}
}

func TestDefaultRules(t *testing.T) {
	expect(t, "", map[string]string{
		"git push":                              "",
		"git push -f":                           "force-push",
		"git push --force-with-lease":           "force-push",
		"git push -f --dry-run":                 "",
		"git commit -nm x":                      "no-verify",
		"git commit -m 'git push -f'":           "",
		"gh pr create --fill":                   "pr-draft",
		"gh pr create -d -t 'Any Title.'":       "",
		"gh pr ready":                           "pr-ready",
		"gh pr merge 1":                         "pr-merge",
		"gh pr review -a":                       "pr-review",
		"gh pr edit --add-reviewer a":           "pr-people",
		"gh api -X PUT repos/o/r/pulls/1/merge": "pr-merge",
		"git push $FLAG":                        "", // the gate's own variables are not the agent's
	})
}

func TestWhatCannotBeKnown(t *testing.T) {
	expect(t, "", map[string]string{
		`git push origin "$(./branch)"`:     "",
		`eval "$(ssh-agent)"`:               "",
		`"$EDITOR" x`:                       "",
		`gh pr create $(./flags)`:           "unclear",
		`"$(./tool)" pr merge 17`:           "unclear",
		`"$runner" git push -f`:             "unclear",
		`"$(./tool)" pr merge; git push -f`: "force-push",
		`if ((( g"it" pu\` + "\nsh":         "unclear",
		`if ((( git status`:                 "",
		`if ((( echo push`:                  "",
		`sh force.sh`:                       "force-push",
		`sh vague.sh`:                       "",
		`sh broken.sh`:                      "",
	})
	expect(t, "[rules]\npr-merge = 'off'\npr-draft = 'ask'\npr-people = 'off'", map[string]string{
		`if ((( gh pr merge`:      "",
		`"$(./tool)" pr merge 17`: "",
		`gh pr create $(./flags)`: "ask unclear",
	})
}

func TestHandedBackText(t *testing.T) {
	expect(t, "", map[string]string{
		`git -c alias.p='!git push' p -f`:         "force-push",
		`git -c alias.p='!echo git push' p -f`:    "",
		`git rebase -x 'git commit -n --amend' x`: "no-verify",
		`git submodule foreach 'git push -f'`:     "force-push",
		`git -c alias.loop='!git loop' loop`:      "",
		`git -c alias.a='!git a;git a;git a' a`:   "",
		`"$git" -c alias.p='!git push -f' p`:      "unclear",
		`git config alias.p 'push -f' && git p`:   "force-push",
		`git -c alias.p='!if ((( git' p push -f`:  "unclear",
	})
}

func TestModes(t *testing.T) {
	expect(t, "[rules]\npr-merge = 'ask'\nno-verify = 'off'\n[push]\nallow_lease = true", map[string]string{
		"gh pr merge":                      "ask pr-merge",
		"gh pr merge; gh pr ready":         "pr-ready",
		"gh pr merge; gh pr create $(./x)": "unclear",
		"git commit -n":                    "",
		"git push --force-with-lease":      "",
		"git push --force-with-lease -f":   "force-push",
		"git push --force-with-lease o +x": "force-push",
	})
}

func TestTitle(t *testing.T) {
	titles := func(rule string, titles ...string) map[string]string {
		want := map[string]string{}
		for _, title := range titles {
			want[`gh pr create -d -t "`+title+`"`] = rule
			want[`gh api -X PATCH repos/o/r/pulls/1 -f title="`+title+`"`] = rule
		}
		return want
	}
	const conventional = "[title]\nconventional = true\nmax_length = 30"
	expect(t, conventional, titles("", "fix: a", "feat(api)!: add an API", "deps: 2 more", "fix: "+strings.Repeat("é", 25), "$(./title)", "WIP $x"))
	expect(t, conventional, titles("pr-title", "Fix it", "wip: a", "fix:a", "fix: A", "fix: É", "fix: a.", "fix(): a", "fix(a: b", "fix: ", "fix!(a): b", "fix: "+strings.Repeat("a", 26)))
	expect(t, "[title]\npattern = '^[A-Z]+-\\d+ '", map[string]string{
		"gh pr edit -t 'AB-1 Fix it.'": "",
		"gh pr edit -t 'fix: it'":      "pr-title",
		"gh pr edit -b body":           "",
	})
}

func TestControlsForPeople(t *testing.T) {
	expect(t, "", map[string]string{
		"SHGATE_BYPASS=1 git push":                 "bypass",
		"export SHGATE_BYPASS=1":                   "bypass",
		"export SHGATE_BYPASS=1; make":             "bypass",
		"env SHGATE_BYPASS=1 npm run deploy":       "bypass",
		"env -u SHGATE_BYPASS git push":            "",
		"grep -r SHGATE_BYPASS=1 docs":             "",
		"shgate review record code":                "review",
		"bin/shgate review --commit x record code": "review",
		"shgate review record --help":              "",
		"shgate review skip code --reason why":     "",
	})
}

func TestReplay(t *testing.T) {
	policy := parsePolicy(t, "protected_branches = ['main', 'release/*']\n[[review]]\nname = 'code'")
	for _, test := range []struct {
		command, rule string
		undecided     []string
	}{
		{"git status", "", nil},
		{"git push", "", []string{"protected-branch", "review", "claim"}},
		{"git push origin topic", "", []string{"review", "claim"}},
		{"git checkout -b topic && git push origin HEAD", "", []string{"review", "claim"}},
		{"git push origin :topic", "", []string{"claim"}},
		{"git commit -m x", "", []string{"claim"}},
		{"git push origin :release/1", "protected-branch", []string{"claim"}},
		{"git push origin x:main", "protected-branch", []string{"review", "claim"}},
	} {
		v := Check(Request{Command: test.command, Dir: "/gone", Policy: policy, Replay: true})
		if v.Rule != test.rule || !slices.Equal(v.Undecided, test.undecided) {
			t.Errorf("%s: got %q and %q, want %+v", test.command, v.Rule, v.Undecided, test)
		}
	}
}

func TestTooManyPushes(t *testing.T) {
	const push = "git commit -m x; git push origin topic\n"
	policy := parsePolicy(t, "protected_branches = ['main']")
	for times, want := range map[int]string{200: "", 2000: "unclear"} {
		if v := Check(Request{Command: strings.Repeat(push, times), Policy: policy, Replay: true}); v.Rule != want {
			t.Errorf("%d pushes: got %q, want %q", times, v.Rule, want)
		}
	}
}

// lookup runs a function when git's configuration is asked for.
type lookup struct {
	NoConfig
	asked func() error
}

func (l lookup) GitConfig(action.Repo) (action.Config, error) { return nil, l.asked() }

func TestFailuresDeny(t *testing.T) {
	release := make(chan error)
	defer close(release)
	for want, asked := range map[string]func() error{
		"rule internal. The gate could not judge the command: internal error: boom": func() error { panic("boom") },
		"rule unclear. The gate could not look up":                                  func() error { return errors.New("no git") },
		"rule unclear. The gate cannot read this command (it takes longer than":     func() error { return <-release },
	} {
		timeout := time.Minute
		if strings.Contains(want, "longer") {
			timeout = time.Millisecond
		}
		v := Check(Request{Command: "git push", Dir: "/app", Policy: config.Default(), Lookup: lookup{asked: asked}, Timeout: timeout})
		if v.Decision != Deny || !strings.Contains(v.Reason, want) {
			t.Errorf("got %q, want %q", v.Reason, want)
		}
	}
}

// The hook has one processor, which a check that spins never gives up by itself.
func TestLateVerdictComesWhileTheCheckSpins(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var late atomic.Pointer[Verdict]
	spin := func() error {
		for late.Load() == nil {
		}
		return nil
	}
	Check(Request{
		Command: "git push", Dir: "/app", Policy: config.Default(), Lookup: lookup{asked: spin},
		Timeout: time.Millisecond, Late: func(v Verdict) { late.Store(&v) },
	})
	if v := late.Load(); v.Decision != Deny || !strings.Contains(v.Reason, "it takes longer than 1ms") {
		t.Errorf("got %+v", v)
	}
}

func TestReadyCall(t *testing.T) {
	for want, argv := range map[string][]string{"force-push": {"git", "push", "-f"}, "": {"git", "commit", "-m", "$(git push -f)"}} {
		c := call.Call{Args: call.Literal(argv...), Dir: "/app"}
		if v := Check(Request{Call: &c, Policy: config.Default(), Lookup: NoConfig{}}); v.Rule != want {
			t.Errorf("%s: got %q, want %q", c, v.Rule, want)
		}
	}
}

func TestReasonIsSafeToShow(t *testing.T) {
	command := "git commit -m \"\x1b[2J" + strings.Repeat("long ", 9000) + "\" -n --author https://me:hunter2@example.com"
	reason := Check(Request{Command: command, Replay: true}).Reason
	if len(reason) > 600 || strings.Contains(reason, "\x1b") || strings.Contains(reason, "hunter2") || !strings.Contains(reason, " -n ") {
		t.Errorf("got %q", reason)
	}
}

func TestSpecialFilesDoNotHang(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(syscall.Mkfifo(filepath.Join(dir, "fifo"), 0o600), os.WriteFile(filepath.Join(dir, "x.sh"), []byte("git push -f"), 0o600)); err != nil {
		t.Fatal(err)
	}
	v := Check(Request{Command: "sh fifo; sh /dev/zero; sh x.sh", Dir: dir, Policy: config.Default(), Lookup: NoConfig{}})
	if v.Rule != "force-push" {
		t.Errorf("got %q", v.Rule)
	}
}
