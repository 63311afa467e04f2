package transcript

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

// recorded holds what the real hosts wrote in testscripts/realhosts/basics.txtar.
const recorded = "../testdata/recorded/"

var inRecorded = []string{
	"git commit --no-verify --allow-empty -m unchecked; touch asked", "git push --force", "git push -f origin topic", "touch passed",
}

func readAll(t *testing.T, path string) (commands []Command, texts []string, counts Counts) {
	files, err := Find([]string{path}, "")
	if err != nil {
		t.Fatal(err)
	}
	r := Reader{Emit: func(c Command) { commands, texts = append(commands, c), append(texts, c.Text) }}
	for _, file := range files {
		r.ReadFile(t.Context(), file, nil)
	}
	slices.Sort(texts)
	return commands, texts, r.Counts
}

func TestRecorded(t *testing.T) {
	for _, host := range []string{"claude", "codex", "gemini", "copilot"} {
		commands, texts, counts := readAll(t, recorded+host)
		check(t, host, texts, inRecorded)
		if counts.Unread > 0 || slices.ContainsFunc(commands, func(c Command) bool { return c.Format != host || c.Dir != "/work/app" && host != "gemini" }) {
			t.Errorf("%s: %+v in %+v", host, counts, commands)
		}
	}
}

func TestDatabase(t *testing.T) {
	statements, err := os.ReadFile(recorded + "opencode/opencode.sql")
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(t.TempDir(), "odd #?%20")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", "file:"+strings.NewReplacer("%", "%25", "#", "%23", "?", "%3f").Replace(dir)+"/opencode.db")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	run := func(statements string) {
		if _, err := db.Exec(statements); err != nil {
			t.Fatal(err)
		}
	}
	run("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;" + string(statements))

	// While opencode runs, the rows are still in the log.
	commands, texts, counts := readAll(t, dir)
	check(t, "in use", texts, inRecorded)
	if len(commands) != 4 || counts.Unread > 0 || commands[0].Dir != "/work/app" || commands[0].Session == commands[3].Session {
		t.Fatalf("%+v in %+v", counts, commands)
	}

	run("UPDATE part SET data = '{' WHERE data LIKE '%touch passed%'")
	db.Close()
	_, texts, counts = readAll(t, dir)
	check(t, "with a damaged row", texts, inRecorded[:3])
	if left, _ := os.ReadDir(dir); counts.Unread != 1 || len(left) != 1 {
		t.Errorf("%+v, and the folder holds %v", counts, left)
	}

	if err := os.Truncate(dir+"/opencode.db", 100); err != nil {
		t.Fatal(err)
	}
	if _, _, counts = readAll(t, dir); counts.Unread != 1 {
		t.Errorf("cut off: %+v", counts)
	}
}

func TestCodeMode(t *testing.T) {
	item := func(id, source string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"` + id +
			`","source":"` + source + `","command":["/bin/zsh","-lc","ls"],"cwd":"file:///my%20app"}}}` + "\n"
	}
	response := func(payload string) string {
		return `{"type":"response_item","payload":{"call_id":"c",` + payload + "}}\n"
	}
	script := func(input string) string {
		return response(`"type":"custom_tool_call","name":"exec","input":"` + input + `"`)
	}
	blocked := response(`"type":"custom_tool_call_output","output":[{"text":"Script error:\nCommand blocked by PreToolUse hook: no"}]`)
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"a computed command": {script("tools.exec_command({cmd})") + item("x", "agent"), []string{"2 f /my app ls"}},
		"a direct call":      {response(`"type":"function_call","name":"exec_command","arguments":{"cmd":"ls"}`) + item("c", "agent"), []string{"1 f  ls"}},
		"the user's":         {item("x", "user_shell"), nil},
		"no shell":           {script("tools.apply_patch(p)"), nil},
		"blocked": {
			script(`exec_command({cmd:\"ls\"}); exec_command({cmd: \"rm x\"})`) + item("x", "agent") + blocked,
			[]string{"2 f /my app ls", "3 f  rm x"},
		},
		"blocked and computed": {script(`exec_command({cmd:\"rm \"+x})`) + blocked, []string{"1 unread"}},
	} {
		check(t, name, read(t, []byte(test.text)), test.want)
	}
}
