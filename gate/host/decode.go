package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// MaxPayload is the size in bytes of the largest payload that is decoded. It
// leaves room for a command of 1 MiB in which every byte is escaped.
const MaxPayload = 32 << 20

// Decode reads a payload and recognises the host that sent it. Getenv is the
// hook's own environment. With an error, the event still holds what was
// recognised, so that the denial can take the host's form.
func Decode(payload string, getenv func(string) string) (Event, error) {
	unknown := Event{Host: Claude, Kind: Shell}
	if len(payload) > MaxPayload {
		return unknown, fmt.Errorf("it is larger than %d MiB", MaxPayload>>20)
	}
	payload, command := lift(strings.TrimPrefix(payload, "\ufeff"))
	switch {
	case strings.TrimSpace(payload) == "":
		return unknown, errors.New("it is empty")
	case !valid(payload):
		// A stop must not be blocked for it, so the event is read if it can be.
		if k := kind(gjson.Get(payload[:min(len(payload), 4<<10)], "hook_event_name").Str, nil); k == Stop || k == SubagentStop {
			unknown.Kind = k
		}
		return unknown, errors.New("it is not valid JSON")
	}
	p := members(gjson.Parse(payload))
	event := p.text("hook_event_name")
	if event == "" && !p.has("tool_name", "toolName", "sessionId") {
		return unknown, errors.New("it is not a JSON object that names an event or a tool")
	}
	e := Event{
		Host:    recognise(event, p),
		Dir:     p.text("cwd"),
		Session: p.text("session_id", "sessionId", "conversation_id"),
		Plan:    p.text("permission_mode") == "plan",
	}
	if e.Dir == "" {
		e.Dir = workspace(p.get("workspace_roots").Array(), getenv("CURSOR_PROJECT_DIR"))
	}
	switch e.Kind = kind(event, p); e.Kind {
	case Shell:
		e.CanAsk = e.Host != Codex && e.Host != Opencode && (e.Host != Cursor || event == "beforeShellExecution")
		err := e.readCommand(event, p, getenv)
		if e.Command == lifted {
			e.Command = command
		}
		return e, err
	case Stop, SubagentStop:
		e.readStop(p)
	}
	return e, nil
}

// workspace picks the root that the hook is run for, else the first.
func workspace(roots []gjson.Result, project string) (dir string) {
	for _, root := range roots {
		if dir == "" || root.Str == project {
			dir = root.Str
		}
	}
	return dir
}

// valid reports whether text is JSON. gjson is the faster judge, but it recurses
// without a limit, and a stack overflow cannot be recovered from.
func valid(text string) bool {
	const safeDepth = 50_000
	if len(text) > safeDepth && strings.Count(text, "[")+strings.Count(text, "{") > safeDepth {
		return json.Valid([]byte(text))
	}
	return gjson.Valid(text)
}

// recognise goes by the payload alone, because Cursor and Copilot CLI also run
// the hooks in Claude Code's settings.
func recognise(event string, p object) Name {
	switch {
	case event == opencodeEvent:
		return Opencode
	case event == "BeforeTool" || event == "AfterAgent":
		return Gemini
	case event == "beforeShellExecution" || p.has("conversation_id", "cursor_version", "workspace_roots", "loop_count"):
		return Cursor
	case p.has("turn_id"):
		return Codex
	case p.has("toolName", "sessionId") || p.has("timestamp") && !p.has("permission_mode", "tool_use_id"):
		return Copilot
	}
	return Claude
}

// opencodeEvent is the event name that the opencode plugin sends.
const opencodeEvent = "tool.execute.before"

func kind(event string, p object) Kind {
	switch event {
	case "PreToolUse", "preToolUse", "BeforeTool", "beforeShellExecution", opencodeEvent:
		return Shell
	case "Stop", "stop", "AfterAgent", "agentStop":
		return Stop
	case "SubagentStop", "subagentStop":
		return SubagentStop
	case "": // Copilot CLI's own format names no event.
		switch {
		case p.has("toolResult", "tool_response", "error"):
			return Other
		case p.has("toolName", "tool_name"):
			return Shell
		case p.has("stopReason") && p.has("agentId", "agentType", "agentName"):
			return SubagentStop
		case p.has("stopReason"):
			return Stop
		}
	}
	return Other
}

// readCommand fills in a Shell event, or makes it Other if the tool is no shell.
func (e *Event) readCommand(event string, p object, getenv func(string) string) error {
	tool, input := "Shell", p
	if event != "beforeShellExecution" {
		tool = p.text("tool_name", "toolName")
		switch tool {
		case "":
			return errors.New("it names no tool")
		case "Bash", "bash", "Shell", "run_shell_command", "Monitor":
		default:
			e.Kind = Other
			return nil
		}
		args := p.get("tool_input", "toolArgs")
		if args.Type == gjson.String && valid(args.Str) {
			args = gjson.Parse(args.Str)
		}
		input = members(args)
	}
	command := input.get("command")
	if tool == "Monitor" && command.Type == gjson.Null {
		e.Kind = Other
		return nil
	}
	if command.Type != gjson.String {
		return fmt.Errorf("its %s call has no command text", tool)
	}
	e.Command = command.Str

	dir := input.text("dir_path", "working_directory", "workdir")
	switch {
	case dir == "":
	case filepath.IsAbs(dir):
		e.Dir = dir
	case e.Host == Gemini && getenv("GEMINI_PROJECT_DIR") != "":
		e.Dir = filepath.Join(getenv("GEMINI_PROJECT_DIR"), dir)
	default:
		e.Dir = filepath.Join(e.Dir, dir)
	}
	return nil
}

func (e *Event) readStop(p object) {
	status := p.text("status")
	e.Aborted = status == "aborted" || status == "error"
	if e.Kind == SubagentStop {
		e.Subagent = Subagent{
			Type:       p.text("agent_type", "subagent_type", "agentType", "agentName", "agent_name"),
			Name:       p.text("agentName", "agent_name"),
			Transcript: p.text("agent_transcript_path"),
			Message:    p.text("last_assistant_message", "response", "summary"),
		}
		if e.Host == Copilot && e.Subagent.Transcript == "" {
			e.Subagent.Transcript = p.text("transcriptPath", "transcript_path")
		}
	}
}

// An object holds the members of a JSON object, so that a long command is
// scanned once and not for each key that comes after it.
type object []member

type member struct {
	key   string
	value gjson.Result
}

func members(value gjson.Result) object {
	if !value.IsObject() {
		return nil
	}
	o := make(object, 0, 12)
	value.ForEach(func(key, value gjson.Result) bool {
		o = append(o, member{key.Str, value})
		return true
	})
	return o
}

// get returns the value of the first of keys that is present. Of a key given
// twice the last value counts, as it does for the hosts.
func (o object) get(keys ...string) gjson.Result {
	for _, key := range keys {
		for i := len(o) - 1; i >= 0; i-- {
			if o[i].key == key {
				return o[i].value
			}
		}
	}
	return gjson.Result{}
}

func (o object) has(keys ...string) bool { return o.get(keys...).Exists() }

func (o object) text(keys ...string) string { return o.get(keys...).Str }
