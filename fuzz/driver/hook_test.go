package driver

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func newHook(t *testing.T, opts HookOptions) *Hook {
	t.Helper()
	h, err := NewHook(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := h.Close(); err != nil {
			t.Error(err)
		}
	})
	return h
}

func ask(t *testing.T, g Gate, q Query) Answer {
	t.Helper()
	a, err := g.Ask(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

func TestHookSeesScratchAndFiles(t *testing.T) {
	t.Setenv("GH_TOKEN", "secret")
	t.Setenv("GIT_DIR", "/nowhere")
	h := newHook(t, HookOptions{Command: `{ cat; echo "token=$GH_TOKEN"; git branch --show-current; cat a/b.sh; test "$HOME" != '` + os.Getenv("HOME") + `' && echo own home; } >&2; exit 2`})
	got := ask(t, h, Query{Command: "a && b", Files: map[string]string{"a/b.sh": "script text\n"}}).Reason
	for _, want := range []string{`"command":"a && b"`, `"cwd":"$CLAUDE_PROJECT_DIR"`, "token=\n", "topic", "script text", "own home"} {
		if !strings.Contains(got, want) {
			t.Errorf("the hook did not see %q:\n%s", want, got)
		}
	}
	if got := ask(t, h, Query{Command: "ls"}).Reason; strings.Contains(got, "script text") {
		t.Errorf("a file outlived its query:\n%s", got)
	}
}

func TestStates(t *testing.T) {
	h := newHook(t, HookOptions{Command: `echo $(git branch --show-current) $(git status --porcelain | wc -l) $(git rev-list --count @{u}..) >&2; exit 2`})
	for _, state := range States() {
		want := map[bool]string{true: "main", false: "topic"}[state.OnBase] +
			map[bool]string{true: " 2", false: " 0"}[state.Dirty] + map[bool]string{true: " 1", false: " 0"}[state.Unpushed]
		if got := ask(t, h, Query{State: state}).Reason; got != want {
			t.Errorf("%s: the hook saw %q, want %q", state, got, want)
		}
	}
}

func TestHomeIsCopied(t *testing.T) {
	home := t.TempDir()
	write(t, filepath.Join(home, ".config/guard/rules"), "mine\n")
	h := newHook(t, HookOptions{Command: `cd; cat .config/guard/rules >&2; echo changed >.config/guard/rules; exit 2`, Home: home})
	got := ask(t, h, Query{}).Reason
	if kept, _ := os.ReadFile(filepath.Join(home, ".config/guard/rules")); got != "mine" || string(kept) != "mine\n" {
		t.Errorf("the hook saw %q, and the original holds %q", got, kept)
	}
	if _, err := NewHook(t.Context(), HookOptions{Command: "true", Home: filepath.Join(home, "absent")}); err == nil {
		t.Error("a missing directory was taken for an empty one")
	}
}

func TestHookFindsTheUsersFiles(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("HOME", dir)
	write(t, "my hook.sh", "#!/bin/sh\nexit 2\n")
	for _, command := range []string{`'./my hook.sh'`, `sh "my hook.sh"`, `~/my\ hook.sh`, `A=1 "$CLAUDE_PROJECT_DIR/my hook.sh"`} {
		if got := ask(t, newHook(t, HookOptions{Command: command}), Query{}); got.Decision != Deny || got.Reason != "" {
			t.Errorf("%s: got %s, %s", command, got, got.Reason)
		}
	}
}

func TestHookFaults(t *testing.T) {
	if got := ask(t, newHook(t, HookOptions{Command: "kill -9 $$"}), Query{}); got.Fault != Crash || got.Decision != Pass {
		t.Errorf("killed: got %s", got)
	}
	hangs := newHook(t, HookOptions{Command: "sleep 60 & wait", Timeout: 50 * time.Millisecond})
	if got := ask(t, hangs, Query{}); got.Fault != Timeout || got.Decision != Pass {
		t.Errorf("hanging: got %s", got)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := hangs.Ask(ctx, Query{}); err == nil {
		t.Error("a cancelled question got an answer")
	}
}

func TestRepoIsClonedNotShared(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	write(t, "gitconfig", gitConfig)
	git := func(args ...string) string {
		t.Helper()
		cmd := exec.Command("git", args...)
		cmd.Env = append(inherited(), "GIT_CONFIG_GLOBAL="+filepath.Join(dir, "gitconfig"))
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("git %v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	git("init", "-q", "main")
	write(t, "main/.gitignore", ".claude/\n.env\n")
	write(t, "main/rules", "committed\n")
	git("-C", "main", "add", ".")
	git("-C", "main", "commit", "-qm", "Start")
	git("-C", "main", "worktree", "add", "-q", "../linked")
	write(t, "linked/rules", "edited\n")
	write(t, "linked/extra", "untracked\n")
	write(t, "linked/.env", "private\n")
	write(t, "linked/.claude/hook.sh", "cat rules extra .env >&2\ngit commit -q --allow-empty -m moved && git push -q origin HEAD && echo pushed >&2\nexit 2\n")
	before := git("-C", "main", "for-each-ref")

	got := ask(t, newHook(t, HookOptions{Command: "sh .claude/hook.sh", Repo: "linked"}), Query{}).Reason
	if !strings.HasPrefix(got, "edited\nuntracked\n") || !strings.HasSuffix(got, "pushed") || strings.Contains(got, "private") {
		t.Errorf("the hook saw:\n%s", got)
	}
	if after := git("-C", "main", "for-each-ref"); after != before {
		t.Errorf("the original's refs moved:\n%s\n%s", before, after)
	}
}
