package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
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
	if len(payload) > MaxPayload {
		return Event{Host: Claude, Kind: Shell}, fmt.Errorf("it is larger than %d MiB", MaxPayload>>20)
	}
	payload = strings.TrimPrefix(payload, "\ufeff")
	rest, command := lift(payload)
	e, err := decode(rest, getenv)
	switch {
	case e.Command == lifted:
		e.Command = command
	case len(rest) != len(payload) && e.Kind != Other:
		return decode(payload, getenv) // what was lifted is no shell command
	}
	return e, err
}

func decode(payload string, getenv func(string) string) (Event, error) {
	unknown := Event{Host: Claude, Kind: Shell}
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
		Name:    event,
		CallID:  p.text("tool_use_id"),
		Dir:     p.text("cwd"),
		Session: cmp.Or(p.text("parentAgentId"), p.text("session_id", "sessionId", "conversation_id")),
		AgentID: p.text("agent_id", "agentId", "subagent_id"),
		Plan:    p.text("permission_mode") == "plan",
		Trial:   p.get(trialKey).Bool(),
	}
	host := e.Host.describe()
	e.Project = p.text("project_dir")
	if e.Project == "" && host.projectVariable != "" {
		e.Project = getenv(host.projectVariable)
	}
	if roots := p.get("workspace_roots"); roots.Exists() {
		e.Project = workspace(roots.Array(), e.Project)
	}
	if e.Dir == "" {
		e.Dir = e.Project
	}
	switch e.Kind = kind(event, p); e.Kind {
	case Shell:
		e.CanAsk = host.asks && (e.Host != Cursor || strings.HasPrefix(event, "before"))
		err := e.readCall(event, p)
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
	case event == "beforeShellExecution" || event == "beforeMCPExecution" || p.has("conversation_id", "cursor_version", "workspace_roots", "loop_count"):
		return Cursor
	case p.has("turn_id"):
		return Codex
	case p.has("toolName", "sessionId") || p.has("timestamp") && !p.has("permission_mode", "tool_use_id"):
		return Copilot
	}
	return Claude
}

// trialKey is at the top of a payload, where an agent's arguments cannot reach.
const trialKey = "shgate_trial"

// opencodeEvent is the event name that the opencode plugin sends.
const opencodeEvent = "tool.execute.before"

// kind returns Shell for any tool call.
func kind(event string, p object) Kind {
	switch event {
	case "PreToolUse", "preToolUse", "BeforeTool", "beforeShellExecution", "beforeMCPExecution", opencodeEvent:
		return Shell
	case "Stop", "stop", "AfterAgent", "agentStop":
		if p.has("timestamp") && p.has("agent_id", "agentId") {
			return Other // Copilot CLI also sends it for a subagent, before SubagentStop
		}
		return Stop
	case "SubagentStop", "subagentStop":
		return SubagentStop
	case "": // Copilot CLI's own format names no event.
		switch {
		case p.has("toolResult", "tool_response", "error"):
			return Other
		case p.has("toolName", "tool_name"):
			return Shell
		case p.has("stopReason") && p.has("agentName", "response"):
			return SubagentStop
		case p.has("stopReason") && !p.has("agentId"):
			return Stop
		}
	}
	return Other
}

// readCall fills in a tool call, and sets its kind.
func (e *Event) readCall(event string, p object) error {
	if event == "beforeShellExecution" {
		return e.readCommand("Shell", p)
	}
	tool := p.text("tool_name", "toolName")
	args := p.get("tool_input", "toolArgs")
	if args.Type == gjson.String && valid(args.Str) {
		args = gjson.Parse(args.Str)
	}
	switch tool {
	case "":
		return errors.New("it names no tool")
	case "Bash", "bash", "Shell", "run_shell_command", "Monitor":
		return e.readCommand(tool, members(args))
	}
	call := Tool{Name: tool, Input: args.String()}
	context := members(p.get("mcp_context"))
	server, name, isMCP := e.Host.splitMCP(tool)
	switch {
	case context.has("tool_name"):
		e.Kind, call.Server, call.Name = MCP, context.text("server_name"), context.text("tool_name")
	case event == "beforeMCPExecution":
		e.Kind = MCP
	case isFileTool(tool, args):
		e.Kind = FileEdit
	case isMCP:
		e.Kind, call.Server, call.Name = MCP, server, name
	default:
		e.Kind, e.CanAsk = Other, false
		return nil
	}
	e.Tool = call
	return nil
}

// splitMCP reads the name under which the host offers a server's tool.
func (n Name) splitMCP(tool string) (server, name string, ok bool) {
	for _, form := range n.describe().mcpNames {
		rest, found := strings.CutPrefix(tool, form.prefix)
		if !found {
			continue
		}
		if form.separator == "" {
			return "", rest, true
		}
		// Servers' names hold the separator more often than tools' names do.
		if server, name, found := strings.CutLast(rest, form.separator); found && server != "" {
			return server, name, true
		}
	}
	return "", "", false
}

func (e *Event) readCommand(tool string, input object) error {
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
	case e.Host == Gemini && e.Project != "":
		e.Dir = filepath.Join(e.Project, dir)
	default:
		e.Dir = filepath.Join(e.Dir, dir)
	}
	return nil
}

func (e *Event) readStop(p object) {
	status := p.text("status")
	e.Aborted = status == "aborted" || status == "error"
	e.tasks = p.get("background_tasks").Raw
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

// Tasks returns what still runs in the background at a Stop event.
func (e Event) Tasks() []Task {
	var running []Task
	for _, value := range gjson.Parse(e.tasks).Array() {
		task := members(value)
		if status := task.text("status"); status == "running" || status == "pending" {
			running = append(running, Task{task.text("id"), task.text("type") == "subagent", task.text("agent_type")})
		}
	}
	return running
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
		for _, v := range slices.Backward(o) {
			if v.key == key {
				return v.value
			}
		}
	}
	return gjson.Result{}
}

func (o object) has(keys ...string) bool { return o.get(keys...).Exists() }

func (o object) text(keys ...string) string { return o.get(keys...).Str }
