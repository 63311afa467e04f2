package transcript

import (
	"cmp"

	"github.com/valyala/fastjson"
)

var opencode = format{
	name:  "opencode",
	homes: []home{{"XDG_DATA_HOME", ".local/share", "opencode/storage/part/**/*.json"}, {"XDG_DATA_HOME", ".local/share", "opencode/opencode*.db"}},
	read:  readOpencode,
}

func readOpencode(s *stream, record *fastjson.Value) bool {
	switch {
	case record.Exists("info") && record.Exists("messages"): // an export
		s.begin(text(record, "info", "id"), text(record, "info", "directory"))
		for _, message := range record.GetArray("messages") {
			readOpencode(s, message)
		}
	case record.Exists("info") && record.Exists("parts"): // a message
		s.dir = cmp.Or(text(record, "info", "path", "cwd"), s.dir)
		for _, part := range record.GetArray("parts") {
			readOpencode(s, part)
		}
	case is(record, "tool", "bash") && record.Exists("state"):
		input := record.Get("state", "input")
		s.call(input.Get("command"), Command{ID: text(record, "callID"), Dir: text(input, "workdir"), Session: text(record, "sessionID")})
	default:
		return record.Exists("sessionID") && !record.Exists("command")
	}
	return true
}
