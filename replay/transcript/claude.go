package transcript

import "github.com/valyala/fastjson"

var claude = format{
	name:  "claude",
	homes: []home{{"CLAUDE_CONFIG_DIR", ".claude", "projects/**/*.jsonl*"}},
	read:  readClaude,
}

func readClaude(s *stream, record *fastjson.Value) bool {
	var message *fastjson.Value
	switch string(record.GetStringBytes("type")) {
	case "progress": // may wrap a whole record of a subagent
		message = record.Get("data", "message", "message")
	case "summary", "system", "attachment", "file-history-snapshot", "queue-operation":
		return true
	default:
		if message = record.Get("message"); !message.Exists("content") {
			return record.Exists("type") && record.Exists("sessionId") && !record.Exists("command")
		}
	}
	for _, block := range message.GetArray("content") {
		switch string(block.GetStringBytes("name")) {
		case "Bash", "Monitor":
			s.call(block.Get("input", "command"), Command{ID: text(block, "id"), Dir: text(record, "cwd"), Session: text(record, "sessionId")})
		case "Shell":
			s.unread("a call of Cursor, whose transcripts are not read")
		case "PowerShell":
			s.Counts.PowerShell++
		}
	}
	return true
}
