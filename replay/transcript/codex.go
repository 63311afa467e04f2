package transcript

import (
	"path"
	"strings"

	"github.com/valyala/fastjson"
	"mvdan.cc/sh/v3/syntax"
)

var codex = format{
	name:  "codex",
	homes: []home{{"CODEX_HOME", ".codex", "sessions/**/*.jsonl*"}, {"CODEX_HOME", ".codex", "archived_sessions/**/*.jsonl*"}},
	read:  readCodex,
}

func readCodex(s *stream, record *fastjson.Value) bool {
	payload := record.Get("payload")
	switch string(record.GetStringBytes("type")) {
	case "session_meta":
		s.begin(text(payload, "id"), text(payload, "cwd"))
	case "turn_context":
		s.dir = s.resolve(text(payload, "cwd"))
	case "response_item":
		readCodexItem(s, payload)
	case "function_call", "local_shell_call": // the earliest files have no wrapper
		readCodexItem(s, record)
	case "event_msg":
		if is(payload, "type", "item_completed") && is(payload.Get("item"), "type", "CommandExecution") {
			s.codeMode.readItem(s, payload.Get("item"))
		}
	case "compacted", "world_state", "token_usage_record": // these hold no new call
	default:
		return false
	}
	return true
}

func readCodexItem(s *stream, item *fastjson.Value) {
	var args *fastjson.Value
	switch string(item.GetStringBytes("type")) {
	case "function_call":
		switch string(item.GetStringBytes("name")) {
		case "exec_command", "shell_command", "shell", "container.exec":
			args = s.embedded(item.Get("arguments"))
		default:
			other, _ := s.inner.ParseBytes(item.GetStringBytes("arguments")) // nil has no command
			s.otherTool(other)
		}
	case "local_shell_call":
		args = item.Get("action")
	case "custom_tool_call":
		if is(item, "name", "exec") {
			s.codeMode.noteScript(s, item)
		}
	case "custom_tool_call_output":
		s.codeMode.readOutput(s, item)
	}
	if args == nil {
		return
	}
	c := Command{ID: text(item, "call_id"), Dir: text(args, "workdir") + text(args, "working_directory")}
	s.codeMode.noteDirect(c.ID)
	switch argv := args.GetArray("command"); {
	case args.Exists("cmd"):
		s.call(args.Get("cmd"), c)
	case len(argv) > 0:
		readCodexArgv(s, argv, c)
	default:
		s.call(args.Get("command"), c)
	}
}

// readCodexArgv takes the script out of ["bash", "-lc", SCRIPT], and quotes any
// other argument vector.
func readCodexArgv(s *stream, argv []*fastjson.Value, c Command) {
	switch program := strings.ToLower(path.Base(text(argv[0]))); {
	case strings.Contains(program, "powershell") || strings.Contains(program, "pwsh"):
		s.Counts.PowerShell++
		return
	case program == "apply_patch": // an edit, which no shell sees
		return
	case len(argv) == 3 && strings.HasSuffix(program, "sh") && (text(argv[1]) == "-lc" || text(argv[1]) == "-c"):
		s.call(argv[2], c)
		return
	}
	words := make([]string, len(argv))
	for i, arg := range argv {
		var err error
		if words[i], err = syntax.Quote(text(arg), syntax.LangBash); err != nil || arg.Type() != fastjson.TypeString {
			s.unread("a command with an argument that is not text")
			return
		}
	}
	s.call(new(fastjson.Arena).NewString(strings.Join(words, " ")), c)
}
