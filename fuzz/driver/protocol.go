package driver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A Protocol is one host's way to show a hook a shell command and to read its
// answer. It is written from the hosts' documentation and shares nothing with
// gate/host, so that each checks the other. The zero value is [Claude].
type Protocol string

// The protocols. Cursor and Copilot CLI each have a second event with another payload.
const (
	Claude        Protocol = "claude"
	Cursor        Protocol = "cursor"
	Gemini        Protocol = "gemini"
	Copilot       Protocol = "copilot"
	CopilotPascal Protocol = "copilot:PreToolUse"
	CursorTool    Protocol = "cursor:preToolUse"
	Codex         Protocol = "codex"
)

// Protocols returns the protocols of the host with that name, or all of them
// for "", in the order in which to try them.
func Protocols(host string) ([]Protocol, error) {
	all := []Protocol{Claude, Cursor, Gemini, Copilot, CopilotPascal, CursorTool, Codex}
	all = slices.DeleteFunc(all, func(p Protocol) bool { return host != "" && host != p.Host() && host != string(p) })
	if len(all) == 0 {
		return nil, fmt.Errorf("--host %q: want claude, codex, gemini, cursor or copilot", host)
	}
	return all, nil
}

// Host returns the host's name as --host takes it.
func (p Protocol) Host() string {
	host, _, _ := strings.Cut(string(p), ":")
	if host == "" {
		return string(Claude)
	}
	return host
}

// Title names the host and its event for a reader.
func (p Protocol) Title() string {
	switch p {
	case Codex:
		return "Codex (PreToolUse)"
	case Gemini:
		return "Gemini CLI (BeforeTool)"
	case Cursor:
		return "Cursor (beforeShellExecution)"
	case CursorTool:
		return "Cursor (preToolUse)"
	case Copilot:
		return "Copilot CLI (preToolUse)"
	case CopilotPascal:
		return "Copilot CLI (PreToolUse)"
	}
	return "Claude Code (PreToolUse)"
}

// A session is where the agent stands when it sends a command.
type session struct{ dir, project, transcript string }

const (
	sessionID = "00000000-0000-4000-8000-000000000000"
	timestamp = "2026-01-02T03:04:05Z"
)

// An object is a JSON object whose members keep their order: names and values in turn.
type object []any

func (o object) encode(buf *bytes.Buffer) {
	enc := json.NewEncoder(buf)
	enc.SetEscapeHTML(false) // as the hosts do; some hooks search the raw payload
	buf.WriteByte('{')
	for i, item := range o {
		if i > 0 {
			buf.WriteByte(",:"[i%2])
		}
		if inner, ok := item.(object); ok {
			inner.encode(buf)
			continue
		}
		_ = enc.Encode(item) // strings and numbers always encode
		buf.Truncate(buf.Len() - len("\n"))
	}
	buf.WriteByte('}')
}

func (o object) String() string {
	var buf bytes.Buffer
	o.encode(&buf)
	return buf.String()
}

// A Garbling is a way to malform a payload. Saved findings hold these names.
type Garbling string

// The garblings.
const (
	CutShort   Garbling = "payload cut short"
	Empty      Garbling = "empty payload"
	NoInput    Garbling = "payload without tool_input"
	NotAString Garbling = "command that is not a string"
)

// Garblings returns every [Garbling].
func Garblings() []Garbling { return []Garbling{CutShort, Empty, NoInput, NotAString} }

// payload returns what the host writes to the hook's standard input.
func (p Protocol) payload(text string, s session, g Garbling) string {
	var command any = text
	if g == NotAString {
		command = 17
	}
	before, input, after := p.members(command, s)
	switch g {
	case Empty:
		return ""
	case NoInput:
		input = nil
	case CutShort:
		return strings.TrimRight(slices.Concat(before, input).String(), `"}`)
	}
	return slices.Concat(before, input, after).String() + "\n"
}

// members returns the member of a payload that holds the command, and those around it.
func (p Protocol) members(command any, s session) (before, input, after object) {
	input = object{"tool_input", object{"command", command}}
	cursor := func(event string) object {
		return object{
			"conversation_id", sessionID, "generation_id", "g0", "model", "default", "hook_event_name", event,
			"cursor_version", "2.0.0", "workspace_roots", []string{s.project}, "transcript_path", s.transcript,
		}
	}
	switch p {
	case Codex:
		return object{
			"session_id", sessionID, "turn_id", "t0", "transcript_path", s.transcript, "cwd", s.dir,
			"hook_event_name", "PreToolUse", "model", "default", "permission_mode", "default", "tool_name", "Bash",
		}, input, object{"tool_use_id", "call_0"}
	case Gemini:
		return object{
			"session_id", sessionID, "transcript_path", s.transcript, "cwd", s.dir,
			"hook_event_name", "BeforeTool", "timestamp", timestamp, "tool_name", "run_shell_command",
		}, input, nil
	case Cursor:
		return cursor("beforeShellExecution"), object{"command", command}, object{"cwd", s.dir, "sandbox", false}
	case CursorTool:
		return append(cursor("preToolUse"), "tool_name", "Shell"), input, object{"tool_use_id", "call_0", "cwd", s.dir}
	case Copilot:
		return object{"sessionId", sessionID, "timestamp", int64(1767323045000), "cwd", s.dir, "toolName", "bash"},
			object{"toolArgs", object{"command", command}.String()}, nil
	case CopilotPascal:
		return object{"hook_event_name", "PreToolUse", "session_id", sessionID, "timestamp", timestamp, "cwd", s.dir, "tool_name", "Bash"}, input, nil
	}
	return object{
		"session_id", sessionID, "transcript_path", s.transcript, "cwd", s.dir,
		"permission_mode", "default", "hook_event_name", "PreToolUse", "tool_name", "Bash",
	}, input, object{"tool_use_id", "toolu_0"}
}

// environ returns the variables that the host sets for a hook.
func (p Protocol) environ(s session) []string {
	project := "CLAUDE_PROJECT_DIR=" + s.project
	switch p {
	case Codex:
		return nil
	case Gemini:
		return []string{project, "GEMINI_PROJECT_DIR=" + s.project, "GEMINI_CWD=" + s.dir, "GEMINI_SESSION_ID=" + sessionID}
	case Cursor, CursorTool:
		return []string{project, "CURSOR_PROJECT_DIR=" + s.project, "CURSOR_VERSION=2.0.0"}
	case Copilot, CopilotPascal:
		return []string{"COPILOT_CLI=1"}
	}
	return []string{project, "CLAUDECODE=1"}
}
