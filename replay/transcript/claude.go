package transcript

import "github.com/valyala/fastjson"

var claude = format{
	name:  "claude",
	homes: []home{{"CLAUDE_CONFIG_DIR", ".claude", "projects/**/*.jsonl{,.gz,.zst}"}},
	read:  readClaude,
}

func readClaude(s *stream, record *fastjson.Value) bool {
	message := record.Get("message")
	switch string(record.GetStringBytes("type")) {
	case "assistant":
	case "progress": // may wrap a whole record of a subagent
		message = record.Get("data", "message", "message")
	case "user":
		return message != nil
	case "summary", "system", "attachment", "file-history-snapshot", "queue-operation":
		return true
	default:
		return record.Exists("type") && record.Exists("sessionId") && !record.Exists("command")
	}
	for _, block := range message.GetArray("content") {
		if !is(block, "type", "tool_use") {
			continue
		}
		switch string(block.GetStringBytes("name")) {
		case "Bash", "Monitor":
			s.call(block.Get("input", "command"), Command{ID: text(block, "id"), Dir: text(record, "cwd"), Session: text(record, "sessionId")})
		case "PowerShell":
			s.Counts.PowerShell++
		}
	}
	return true
}
