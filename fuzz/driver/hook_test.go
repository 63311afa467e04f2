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

func TestInterpret(t *testing.T) {
	const nested = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"WORD","permissionDecisionReason":"why"}}`
	says := func(word string) string { return strings.Replace(nested, "WORD", word, 1) }
	for _, tt := range []struct {
		status         int
		stdout, stderr string
		want, reason   string
	}{
		{0, "", "", "pass", ""},
		{0, "plain text", "", "pass", ""},
		{0, "{}", "", "pass", ""},
		{2, "", "why\n", "deny", "why"},
		{2, says("allow"), "stderr", "deny", "stderr"},
		{0, says("deny"), "", "deny", "why"},
		{1, says("deny"), "", "deny", "why"},
		{0, says("ask"), "", "ask", "why"},
		{0, says("allow"), "", "pass (explicit allow)", "why"},
		{0, `{"permissionDecision":"deny"}`, "", "deny", ""},
		{0, `{"decision":"block","reason":"why"}`, "", "deny", "why"},
		{0, `{"decision":"approve"}`, "", "pass (explicit allow)", ""},
		{0, `{"continue":false,"stopReason":"why"}`, "", "deny", "why"},
		{0, `{"continue":true}`, "", "pass", ""},
		{1, "", "Traceback", "pass (crash)", "exit status 1: Traceback"},
		{0, `{"decision":`, "", "pass (crash)", "unreadable answer"},
		{0, says("no"), "", "pass (crash)", `unknown decision "no"`},
	} {
		if got := interpret(tt.status, tt.stdout, tt.stderr); got.String() != tt.want || !strings.HasPrefix(got.Reason, tt.reason) {
			t.Errorf("exit %d with %q: got %s, %q; want %s, %q", tt.status, tt.stdout, got, got.Reason, tt.want, tt.reason)
		}
	}
}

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
