package transcript

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/valyala/fastjson"
)

var gemini = format{
	name:  "gemini",
	homes: []home{{"GEMINI_CLI_HOME", "", ".gemini/tmp/*/chats/**/*.json*"}},
	read:  readGemini,
}

func readGemini(s *stream, record *fastjson.Value) bool {
	switch {
	case record.Exists("sessionId") && (record.Exists("projectHash") || record.Exists("startTime") || record.Exists("kind") || record.Exists("messages")):
		s.begin(text(record, "sessionId"), geminiRoot(s.place.File))
	case record.Exists("$set"):
		record = record.Get("$set")
	case record.Exists("$rewindTo"): // the commands that it takes back did run
	case is(record, "type", "gemini") || record.Exists("toolCalls"):
		readGeminiMessage(s, record)
	default:
		return false
	}
	for _, message := range record.GetArray("messages") {
		readGeminiMessage(s, message)
	}
	return true
}

func readGeminiMessage(s *stream, message *fastjson.Value) {
	for _, call := range message.GetArray("toolCalls") {
		if !is(call, "name", "run_shell_command") {
			s.otherTool(call.Get("args"))
			continue
		}
		c := Command{ID: text(call, "id"), Dir: cmp.Or(text(call, "args", "dir_path"), text(call, "args", "directory"))}
		if s.complete(call.Get("args", "command"), &c) {
			if c.ID != "" {
				c.ID = s.session + "/" + c.ID // ids are unique only within a session
			}
			s.revise(c)
		}
	}
}

// geminiRoot returns the project's directory, which is named only in a file
// beside the chats folder.
func geminiRoot(file string) string {
	project, _, found := strings.Cut(file, "/chats/")
	if !found {
		return ""
	}
	root, _ := os.ReadFile(filepath.Join(project, ".project_root")) // older versions have none
	return strings.TrimSpace(string(root))
}
