package transcript

import (
	"bytes"
	"cmp"

	"github.com/valyala/fastjson"
)

var copilot = format{
	name:  "copilot",
	homes: []home{{"COPILOT_HOME", ".copilot", "session-state/*/events.jsonl*"}, {"COPILOT_HOME", ".copilot", "session-state/*.jsonl*"}},
	read:  readCopilot,
}

func readCopilot(s *stream, record *fastjson.Value) bool {
	kind := record.GetStringBytes("type")
	if bytes.IndexByte(kind, '.') < 0 || !record.Exists("data") {
		return false
	}
	switch data := record.Get("data"); string(kind) {
	case "session.start":
		s.begin(text(data, "sessionId"), text(data, "context", "cwd"))
	case "session.resume", "session.context_changed":
		s.dir = cmp.Or(text(data, "context", "cwd"), text(data, "cwd"), s.dir)
	case "tool.execution_start": // requests and hook events repeat the call
		switch text(data, "toolName") {
		case "bash":
			s.call(s.embedded(data.Get("arguments")).Get("command"), Command{ID: text(data, "toolCallId")})
		case "powershell":
			s.Counts.PowerShell++
		case "str_replace_editor": // whose "command" is view, create and so on
		default:
			s.otherTool(data.Get("arguments"))
		}
	}
	return true
}
