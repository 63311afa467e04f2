package host

import (
	"strings"
	"testing"
)

func TestReply(t *testing.T) {
	t.Setenv("CI", "true")
	const block = `{"decision":"block","reason":"why"}`
	for _, test := range []struct {
		host    Name
		kind    Kind
		outcome Outcome
		code    int
		stdout  string
	}{
		{Claude, Shell, Block, 2, ""},
		{Claude, Shell, Ask, 0, `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"ask","permissionDecisionReason":"why"}}`},
		{Claude, Shell, Warn, 0, `{"hookSpecificOutput":{"additionalContext":"why","hookEventName":"PreToolUse"},"systemMessage":"why"}`},
		{Claude, Stop, Warn, 0, `{"systemMessage":"why"}`},
		{Claude, Shell, Fault, 2, ""},
		{Claude, Stop, Block, 2, block},
		{Claude, Stop, Fault, 1, ""},
		{Codex, Shell, Block, 2, ""},
		{Codex, Shell, Ask, 2, ""},
		{Codex, Stop, Block, 2, block},
		{Gemini, Shell, Block, 2, ""},
		{Gemini, Shell, Ask, 2, ""}, // no terminal, so it would wait for ever
		{Gemini, Stop, Block, 2, `{"decision":"deny","reason":"why"}`},
		{Cursor, Shell, Block, 2, `{"agent_message":"why","permission":"deny","user_message":"why"}`},
		{Cursor, Shell, Ask, 0, `{"agent_message":"why","permission":"ask","user_message":"why"}`},
		{Cursor, Shell, Warn, 0, ""},
		{Cursor, Stop, Block, 0, `{"followup_message":"why"}`},
		{Copilot, Shell, Block, 2, `{"permissionDecision":"deny","permissionDecisionReason":"why"}`},
		{Copilot, Shell, Ask, 0, `{"permissionDecision":"ask","permissionDecisionReason":"why"}`},
		{Copilot, Stop, Block, 0, block},
		{Opencode, Shell, Ask, 2, ""},
	} {
		e, _ := Decode(test.host.ShellPayload("ls", "/"), getenv)
		e.Kind = test.kind
		got := e.Reply(Answer{test.outcome, "why"})
		if got.Code != test.code || strings.TrimSpace(got.Stdout) != test.stdout || got.Code != 0 && got.Stderr != "why\n" {
			t.Errorf("%+v: got %+v", test, got)
		}
		if got := e.Reply(Answer{}); got != (Reply{}) {
			t.Errorf("%s: a pass is not silent: %+v", test.host, got)
		}
	}
}
