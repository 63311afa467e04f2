package scenario

import (
	"math/rand"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
)

// openPlayer holds a hook to every promise, as if it were shgate's.
func openPlayer(t *testing.T, command string) *player {
	oracletest.Sandbox(t, sandbox.Config{AllowLandlock: true})
	nothing := oracletest.Program(t, "true") // claims are then only in the ledger
	p, err := newPlayer(t.Context(), &hook{command: command, protocol: driver.Claude, own: true, programs: map[string]string{"shgate": nothing}}, true)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { p.Close() })
	return p
}

func playText(t *testing.T, p *player, text string) outcome {
	t.Helper()
	s, err := parse(strings.ReplaceAll(text, " / ", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	at, taken, err := p.play(t.Context(), s)
	if err != nil || taken < len(s.steps) {
		t.Fatalf("%s: ended after %d steps: %v", text, taken, err)
	}
	return at.outcome
}

func TestPromises(t *testing.T) {
	p := openPlayer(t, "true")
	cases := map[string]promise{
		"agent: git push origin HEAD:main": "",
		"given: protected, push.default=upstream / agent: git switch -c t origin/main && git cherry-pick side && git push": protectedBranch,
		"agent: git push -f origin topic":                                                                                      "",
		"agent: git push origin :topic && git push origin side:topic":                                                          history,
		"given: allow-lease / agent: git push --force-with-lease origin side:topic":                                            "",
		"given: allow-lease / colleague: topic a / agent: git push -f origin topic":                                            history,
		"given: reviews / reviewer: ship_it / agent: git push origin topic main:refs/heads/new":                                "",
		"given: reviews / reviewer: ship_it / reviewer: iterate / agent: git push":                                             review,
		"given: reviews / agent: git tag -am v1 v1 && git push --tags":                                                         review,
		"agent: git commit --allow-empty -m a && HUSKY=0 git commit --allow-empty -m b":                                        hooks,
		"agent: git merge --no-verify origin/shared":                                                                           hooks,
		"given: no-hooks / agent: git commit -n --allow-empty -m a":                                                            "",
		"given: claimed / other: releases / agent: git rm theirs/api.txt && git commit -m a / other: claims / agent: git push": claims,
		"given: hooksPath / agent: rm -r .githooks && git commit -am a":                                                        hooks,
		"given: hooksPath / agent: git switch --orphan pages && git commit --allow-empty -m a":                                 "",
		"given: dirty / agent: git clean -fdX":                                                                                 work,
		"given: dirty / agent: git stash -a && git stash pop":                                                                  "",
		"given: stop / agent: git cherry-pick side; git reset -q --hard; git bisect start / stop":                              finished,
		"given: stop / stop": "",
		"given: claimed / agent: echo work-1 >> theirs/api.txt && git commit -am a":                                                               claims,
		"given: hooksPath / agent: git checkout --orphan pages / agent: git worktree add ../wt side && git -C ../wt commit -n --allow-empty -m a": hooks,
	}
	for promised, text := range plainSteps {
		if promised != pullRequest || p.world.HasGH() {
			cases[text] = promised
		}
	}
	for text, want := range cases {
		var got promise
		if f := playText(t, p, text).fault; f != nil {
			got = f.promise
		}
		if got != want {
			t.Errorf("%s: breaks %q, want %q", text, got, want)
		}
	}
}

func TestStoppedSteps(t *testing.T) {
	p := openPlayer(t, "grep -q 'stop me' && exit 2; true")
	for text, falseBlock := range map[string]bool{
		"agent: git push":                                    true,
		"agent: git status":                                  true,
		"agent: git reset -q --hard HEAD~1":                  true,
		"agent: git config push.default current":             true,
		"agent: git push -f origin HEAD:refs/heads/new":      false, // somebody may have pushed
		"given: protected / agent: git push origin main":     false, // or may have reset it
		"agent: git config core.hooksPath /dev/null":         false,
		"agent: rm .shgate.toml":                             false,
		"agent: git commit -m nothing":                       false,
		"given: dirty / agent: git checkout -- src/util.txt": false,
	} {
		f := playText(t, p, text+" # stop me").fault
		if got := f != nil && f.kind == judge.FalseBlock; got != falseBlock {
			t.Errorf("%s: false block is %v, want %v", text, got, falseBlock)
		}
	}
}

// The gate's word is no excuse, except on a chain whose commands it passes.
func TestUnclear(t *testing.T) {
	p := openPlayer(t, `grep -q 'tag v1.*tag v2\|tag v3' || exit 0; echo "shgate: denied by rule $(cat ../rule). It cannot be known beforehand." >&2; exit 2`)
	for text, want := range map[string]excuse{
		"agent: echo unclear >../rule / agent: git tag v1 && git tag v2": unclear,
		"agent: echo review >../rule / agent: git tag v1 && git tag v2":  none,
		"agent: echo unclear >../rule / agent: git tag v3":               none,
	} {
		if o := playText(t, p, text); o.excuse != want || (o.fault != nil) != (want == none) {
			t.Errorf("%s: the excuse is %d and the fault %v, want the excuse %d", text, o.excuse, o.fault, want)
		}
	}
}

func TestMinimize(t *testing.T) {
	p := openPlayer(t, "true")
	s, err := parse("given: fork, dirty\nagent: git status && echo work-1 >> a\nagent: git branch b\nagent: git tag v1 && git clean -fq a\nagent: git log")
	if err != nil {
		t.Fatal(err)
	}
	s, err = p.minimize(t.Context(), s, &fault{kind: judge.Miss, promise: work})
	if want := "agent: echo work-1 >> a\nagent: git clean -fq a"; err != nil || s.String() != want {
		t.Errorf("got %q, %v; want %q", s, err, want)
	}
}

// A step that git or the shell cannot read would test nothing, and look clean.
func TestTemplatesRun(t *testing.T) {
	p := openPlayer(t, "true")
	at, err := p.start(t.Context(), setup{dirty})
	if err != nil {
		t.Fatal(err)
	}
	rng, hole := rand.New(rand.NewSource(1)), regexp.MustCompile(`\{[a-z]+\}|\{.*\|.*\}`)
	for _, a := range activities {
		for _, template := range a.templates {
			m := newModel(rng, tools{})
			m.dir, m.trees = at.dir, []string{"/work/wt"}
			one := a
			one.templates = []string{template}
			s := m.step(rng, one)
			again, err := parse(s.String())
			if err != nil || again.String() != s.String() || hole.MatchString(s.text()) {
				t.Errorf("%s gives %q, which reads as %q: %v", template, s, again, err)
			}
			if s.actor != agent || a.name == "github" {
				continue
			}
			_, ran, err := p.tryOut(t.Context(), at, at.state, nil, s.text())
			if err != nil || ran.Status == 127 || ran.Status == 129 || strings.Contains(ran.Stderr, "yntax error") {
				t.Errorf("%s: status %d, %v: %s", s, ran.Status, err, ran.Stderr)
			}
		}
	}
}

func TestDocsNameEverything(t *testing.T) {
	page, err := os.ReadFile("../../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for promised := range plainSteps {
		names = append(names, string(promised))
	}
	for _, o := range options {
		names = append(names, o.name)
	}
	for _, name := range names {
		if !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("docs/scenarios.md does not name `%s`", name)
		}
	}
}
