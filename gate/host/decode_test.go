package host

import (
	"strings"
	"testing"
)

func getenv(name string) string {
	return map[string]string{"GEMINI_PROJECT_DIR": "/project", "CURSOR_PROJECT_DIR": "/project", "HOME": "/home/a"}[name]
}

func TestDecode(t *testing.T) {
	project := map[Name]string{Gemini: "/project", Cursor: "/app"}
	shell := func(h Name, dir string, canAsk bool) Event {
		return Event{Host: h, Kind: Shell, Dir: dir, Project: project[h], Session: "s", Command: "ls", CanAsk: canAsk}
	}
	event := func(h Name, k Kind) Event {
		return Event{Host: h, Kind: k, Dir: "/app", Project: project[h], Session: "s"}
	}
	subagent := func(h Name, s Subagent) Event {
		e := event(h, SubagentStop)
		e.Subagent = s
		return e
	}
	const (
		snake  = `{"session_id":"s","cwd":"/app",`
		cursor = `{"conversation_id":"s","workspace_roots":["/app"],`
		camel  = `{"sessionId":"s","timestamp":1767323045000,"cwd":"/app",`
		ls     = `"tool_input":{"command":"ls"}}`
	)
	for _, test := range []struct {
		name, payload string
		want          Event
	}{
		{"claude", snake + `"hook_event_name":"PreToolUse","permission_mode":"default","tool_name":"Bash",` + ls, shell(Claude, "/app", true)},
		{"claude with a BOM", "\ufeff" + snake + `"hook_event_name":"PreToolUse","tool_name":"Bash",` + ls + "\r\n", shell(Claude, "/app", true)},
		{"claude monitor", snake + `"hook_event_name":"PreToolUse","tool_name":"Monitor",` + ls, shell(Claude, "/app", true)},
		{"the last of two keys", snake + `"hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":"x","comm\u0061nd":"ls"}}`, shell(Claude, "/app", true)},
		{"claude other event", snake + `"hook_event_name":"PostToolUse","tool_name":"Bash",` + ls, event(Claude, Other)},
		{"claude stop in plan mode", snake + `"hook_event_name":"Stop","permission_mode":"plan"}`, Event{Host: Claude, Kind: Stop, Dir: "/app", Session: "s", Plan: true}},
		{
			"claude subagent", snake + `"hook_event_name":"SubagentStop","agent_type":"code","transcript_path":"/parent","agent_transcript_path":"/own","last_assistant_message":"m"}`,
			subagent(Claude, Subagent{Type: "code", Transcript: "/own", Message: "m"}),
		},
		{"codex", snake + `"hook_event_name":"PreToolUse","turn_id":"t","transcript_path":null,"tool_name":"Bash",` + ls, shell(Codex, "/app", false)},
		{"codex stop", snake + `"hook_event_name":"Stop","turn_id":"t","last_assistant_message":null}`, event(Codex, Stop)},
		{"gemini", snake + `"hook_event_name":"BeforeTool","timestamp":"x","tool_name":"run_shell_command",` + ls, shell(Gemini, "/app", true)},
		{"gemini dir_path", snake + `"hook_event_name":"BeforeTool","tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"web"}}`, shell(Gemini, "/project/web", true)},
		{"gemini stop", snake + `"hook_event_name":"AfterAgent","timestamp":"x"}`, event(Gemini, Stop)},
		{"cursor", cursor + `"hook_event_name":"beforeShellExecution","command":"ls","cwd":"/app/web"}`, shell(Cursor, "/app/web", true)},
		{"cursor with no cwd", cursor + `"hook_event_name":"beforeShellExecution","command":"ls","cwd":""}`, shell(Cursor, "/app", true)},
		{"cursor with two roots", `{"conversation_id":"s","workspace_roots":["/lib","/project"],"hook_event_name":"beforeShellExecution","command":"ls"}`, Event{Host: Cursor, Kind: Shell, Dir: "/project", Project: "/project", Session: "s", Command: "ls", CanAsk: true}},
		{"cursor preToolUse", cursor + `"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls","working_directory":"/w"}}`, shell(Cursor, "/w", false)},
		{"cursor aborted", cursor + `"hook_event_name":"stop","status":"aborted","loop_count":0}`, Event{Host: Cursor, Kind: Stop, Dir: "/app", Project: "/app", Session: "s", Aborted: true}},
		{
			"cursor subagent", cursor + `"hook_event_name":"subagentStop","status":"completed","subagent_type":"code","summary":"m","agent_transcript_path":"/own"}`,
			subagent(Cursor, Subagent{Type: "code", Transcript: "/own", Message: "m"}),
		},
		{"copilot string", camel + `"toolName":"bash","toolArgs":"{\"command\":\"ls\"}"}`, shell(Copilot, "/app", true)},
		{"copilot object", camel + `"toolName":"bash","toolArgs":{"command":"ls"}}`, shell(Copilot, "/app", true)},
		{"copilot after the tool", camel + `"toolName":"bash","toolArgs":{"command":"ls"},"toolResult":{}}`, event(Copilot, Other)},
		{"copilot in claude's settings", snake + `"hook_event_name":"PreToolUse","timestamp":"x","tool_name":"Bash",` + ls, shell(Copilot, "/app", true)},
		{"copilot stop of a subagent", camel + `"stopReason":"end_turn","agentId":"","agentType":"code"}`, event(Copilot, Other)},
		{"copilot stop", camel + `"stopReason":"end_turn"}`, event(Copilot, Stop)},
		{
			"copilot subagent", camel + `"stopReason":"end_turn","agentType":"custom","agentName":"code","transcriptPath":"/t","response":"m"}`,
			subagent(Copilot, Subagent{Type: "custom", Name: "code", Transcript: "/t", Message: "m"}),
		},
		{"opencode", snake + `"hook_event_name":"tool.execute.before","tool_name":"bash","tool_input":{"command":"ls","workdir":"web"}}`, shell(Opencode, "/app/web", false)},
	} {
		got, err := Decode(test.payload, getenv)
		got.Name = ""
		if err != nil || got != test.want {
			t.Errorf("%s:\n got %+v, %v\nwant %+v", test.name, got, err, test.want)
		}
	}
}

func TestDecodeOtherTools(t *testing.T) {
	for _, tool := range []string{`"Read","tool_input":{"command":"git push -f"}`, `"Monitor","tool_input":{}`, `"PowerShell","tool_input":{"command":"x"}`} {
		if e, err := Decode(`{"hook_event_name":"PreToolUse","tool_name":`+tool+`}`, getenv); err != nil || e.Kind != Other {
			t.Errorf("%s: got %+v, %v", tool, e, err)
		}
	}
}

func TestDecodeUnreadable(t *testing.T) {
	const bash = `{"hook_event_name":"PreToolUse","tool_name":"Bash"`
	for _, payload := range []string{
		"", " \n", "git push", "[]", "null", "{}", bash, bash + "}", bash + `,"tool_input":{"command":["git"]}}`,
		bash + `,"tool_input":{"command":"ls"}}x`, `{"hook_event_name":"PreToolUse"}`, "\xff\xfe{\x00}\x00",
		strings.Repeat("[", 8<<20), strings.Repeat(" ", MaxPayload+1),
	} {
		if e, err := Decode(payload, getenv); err == nil || e.Kind != Shell {
			t.Errorf("%.60q: got %+v, %v; want a Shell event to deny", payload, e, err)
		}
	}
}

func TestShellPayload(t *testing.T) {
	for _, h := range Names() {
		const command = "echo \"é\"\n\\"
		if e, err := Decode(h.ShellPayload(command, "/app"), getenv); err != nil || e.Host != h || e.Command != command || e.Dir != "/app" {
			t.Errorf("%s: got %+v, %v", h, e, err)
		}
	}
}
