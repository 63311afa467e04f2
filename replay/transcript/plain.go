package transcript

import "github.com/valyala/fastjson"

// plain is a list of {"command": ...} lines, as a [Command] is written in JSON.
var plain = format{name: "plain", read: readPlain}

func readPlain(s *stream, record *fastjson.Value) bool {
	command := record.Get("command")
	if command == nil {
		return false
	}
	s.begin("", "")
	s.call(command, Command{ID: text(record, "id"), Dir: text(record, "cwd"), Session: text(record, "session")})
	return true
}
