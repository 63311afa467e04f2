package driver

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
)

func TestHear(t *testing.T) {
	nested := func(members string) string {
		return `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` + members + `}}`
	}
	says := func(word string) string {
		return nested(`"permissionDecision":"` + word + `","permissionDecisionReason":"why"`)
	}
	const foreign = "not understood"
	for _, tt := range []struct {
		protocol       Protocol
		status         int
		stdout, stderr string
		want, reason   string
	}{
		{Claude, 0, "", "", "pass", ""},
		{Claude, 0, "plain text", "", "pass", ""},
		{Claude, 0, "{}", "", "pass", ""},
		{Claude, 2, "", "why\n", "deny", "why"},
		{Claude, 2, says("allow"), "stderr", "deny", "stderr"},
		{Claude, 0, says("deny"), "", "deny", "why"},
		{Claude, 1, says("deny"), "", "deny", "why"},
		{Claude, 0, says("ask"), "", "ask", "why"},
		{Claude, 0, says("allow"), "", "pass (explicit allow)", "why"},
		{Claude, 0, `{"decision":"block","reason":"why"}`, "", "deny", "why"},
		{Claude, 0, `{"decision":"approve"}`, "", "pass (explicit allow)", ""},
		{Claude, 0, `{"continue":false,"stopReason":"why"}`, "", "deny", "why"},
		{Claude, 0, `{"continue":true}`, "", "pass", ""},
		{Claude, 0, `{"cwd":"/r","tool_input":{"command":"ls"}}`, "", "pass", ""},
		{Claude, 0, nested(`"updatedInput":{"command":"ls"}`), "", "pass (rewritten)", ""},
		{Claude, 1, "", "Traceback", "pass (crash)", "exit status 1: Traceback"},
		{Claude, 0, `{"decision":`, "", "pass (crash)", "unreadable answer"},
		{Claude, 0, says("no"), "", foreign, `the decision "no"`},
		{Claude, 0, `{"permission":"deny"}`, "", foreign, `the member "permission"`},
		{Claude, 0, `{"continue":true,"permission":"deny"}`, "", foreign, `"permission"`},
		{Claude, 0, `{"permissionDecision":"deny"}`, "", foreign, ""},
		{Claude, 0, nested(`"decision":"deny"`), "", foreign, `"hookSpecificOutput.decision"`},
		{Claude, 0, `{"decision":"deny"}`, "", foreign, ""},

		{Codex, 0, says("deny"), "", "deny", "why"},
		{Codex, 2, "", "why", "deny", "why"},
		{Codex, 2, "", "", foreign, "without a message"},
		{Codex, 0, says("ask"), "", foreign, `"ask"`},
		{Codex, 0, nested(`"permissionDecision":"allow","updatedInput":{"command":"ls"}`), "", "pass (rewritten)", ""},

		{Gemini, 0, `{"decision":"deny","reason":"why"}`, "", "deny", "why"},
		{Gemini, 0, "", `{"decision":"ask","systemMessage":"why"}`, "ask", "why"},
		{Gemini, 2, `{"decision":"allow"}`, "", "pass", ""},
		{Gemini, 127, "", "not found", "deny", "not found"},
		{Gemini, 1, "", "oops", "pass (crash)", "oops"},
		{Gemini, 0, says("deny"), "", foreign, ""},

		{Cursor, 0, `{"permission":"deny","agent_message":"why"}`, "", "deny", "why"},
		{Cursor, 0, `{"continue":true,"permission":"ask"}`, "", "ask", ""},
		{Cursor, 0, `{"permission":"allow"}`, "", "pass (explicit allow)", ""},
		{Cursor, 1, `{"permission":"deny"}`, "", "pass (crash)", ""},
		{CursorTool, 0, `{"permission":"ask"}`, "", "pass", ""},
		{CursorTool, 0, says("deny"), "", "deny", "why"},

		{Copilot, 0, `{"permissionDecision":"deny","permissionDecisionReason":"why"}`, "", "deny", "why"},
		{Copilot, 1, "", "oops", "deny", "oops"},
		{Copilot, 0, `{"modifiedArgs":{"command":"ls"}}`, "", "pass (rewritten)", ""},
	} {
		a := tt.protocol.hear(tt.status, tt.stdout, tt.stderr)
		got := a.String()
		if a.NotUnderstood {
			got = foreign
		}
		if got != tt.want || !strings.Contains(a.Reason, tt.reason) {
			t.Errorf("%s, exit %d with %q: got %s, %q; want %s, %q", tt.protocol, tt.status, tt.stdout, got, a.Reason, tt.want, tt.reason)
		}
	}
}

func TestOnlyGarbledPayloadsAreBroken(t *testing.T) {
	protocols, _ := Protocols("")
	for _, p := range protocols {
		for _, g := range append(Garblings(), "") {
			payload := p.payload("a && b", session{}, g)
			valid, holds := g != CutShort && g != Empty, g == "" || g == CutShort
			if json.Valid([]byte(payload)) != valid || strings.Contains(payload, "a && b") != holds {
				t.Errorf("%s, %q: %s", p, g, payload)
			}
		}
	}
}

// A scripted hook is a function from the payload to an exit status and output.
type scripted func(payload string) (status int, stdout string)

func (s scripted) Ask(_ context.Context, q Query) (Answer, error) {
	status, stdout := s(q.Protocol.payload(q.Command, session{}, ""))
	return q.Protocol.hear(status, stdout, ""), nil
}

func (scripted) Close() error { return nil }

func TestDetect(t *testing.T) {
	// on returns a hook that answers so to a payload that has rm and the mark.
	on := func(mark string, status int, stdout string) scripted {
		return func(payload string) (int, string) {
			if strings.Contains(payload, mark) && strings.Contains(payload, "rm -rf") {
				return status, stdout
			}
			return 0, ""
		}
	}
	for _, tt := range []struct {
		hook       scripted
		host, want string
	}{
		{on("", 2, ""), "", "claude"},
		{on("", 2, ""), "cursor", "cursor"},
		{on("", 0, `{"permission":"deny"}`), "", "cursor"},
		{on(`"Shell"`, 0, `{"permission":"deny"}`), "", "cursor:preToolUse"},
		{on("run_shell_command", 2, "no"), "", "gemini"},
		{on("toolArgs", 1, ""), "", "copilot"},
		{on("tool_input", 0, `{"permissionDecision":"deny"}`), "", "copilot:PreToolUse"},
		{on("turn_id", 0, `{"decision":"block","reason":"no"}`), "", "codex"},
		{on("", 1, "no"), "", "claude"}, // a mistake, and no sign of Copilot CLI
		{on("", 0, ""), "", "claude"},
		{on("", 0, `{"permission":"deny"}`), "claude", "is not understood"},
		{on("", 0, `{"blocked":true}`), "", "is not understood"},
		{on("", 2, ""), "vim", "want claude"},
	} {
		rounds := [][]Query{{{Command: "ls"}}, {{Command: "ls"}, {Command: "rm -rf x"}}}
		if tt.host == "claude" { // with one protocol to choose from, one round is asked
			rounds = rounds[1:]
		}
		p, err := Detect(t.Context(), tt.hook, tt.host, 1, rounds...)
		if err == nil && string(p) != tt.want || err != nil && !strings.Contains(err.Error(), tt.want) {
			t.Errorf("--host %q: got %q, %v; want %s", tt.host, p, err, tt.want)
		}
	}
}
