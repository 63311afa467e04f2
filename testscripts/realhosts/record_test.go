//go:build hosts

package realhosts

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/rogpeppe/go-internal/testscript"
	_ "modernc.org/sqlite"
)

// spy stands in for shgate. It saves the payloads of the hook that a host runs first.
const spy = `#!/bin/bash
real=${0%/*}/real/shgate saved=${0%/*}/../payloads/$EPOCHREALTIME
[ "$*" = "ARGS" ] || exec "$real" "$@"
tee "$saved.json" | "$real" "$@"
`

func cmdSpy(ts *testscript.TestScript, _ bool, _ []string) {
	work, args := ts.Getenv("WORK"), "hook --enrolled"
	if ts.Getenv("HOST") == "claude" {
		args = "hook"
	}
	ts.Check(errors.Join(
		os.Mkdir(work+"/payloads", 0o755),
		os.Mkdir(work+"/bin/real", 0o755),
		os.Rename(work+"/bin/shgate", work+"/bin/real/shgate"),
		os.WriteFile(work+"/bin/shgate", []byte(strings.Replace(spy, "ARGS", args, 1)), 0o755),
	))
}

// transcripts are where the hosts keep their sessions, from HOME.
const transcripts = "{.claude/projects,.codex/sessions,.gemini/tmp/*/chats,.copilot/session-state}/**/*.jsonl"

func cmdKeep(ts *testscript.TestScript, _ bool, _ []string) {
	if !*record {
		return
	}
	host, work, home := ts.Getenv("HOST"), ts.Getenv("WORK"), ts.Getenv("HOME")
	// Claude Code names a folder after the project's path.
	paths := strings.NewReplacer(work, "/work", *tools, "/tools", strings.ReplaceAll(work, "/", "-"), "-work")
	save := func(name, text string) {
		ts.Check(os.MkdirAll(filepath.Dir(name), 0o755))
		ts.Check(os.WriteFile(name, []byte(text), 0o644))
	}
	payloads, err := filepath.Glob(work + "/payloads/*")
	ts.Check(err)
	lines := ""
	for _, file := range payloads {
		lines += strings.TrimSpace(ts.ReadFile(file)) + "\n"
	}
	save("../../gate/host/testdata/"+host+".jsonl", paths.Replace(lines))

	dir := "../../replay/testdata/recorded/" + host
	ts.Check(os.RemoveAll(dir))
	sessions, err := doublestar.FilepathGlob(home + "/" + transcripts)
	ts.Check(err)
	for i, file := range sessions {
		lines := ""
		for line := range strings.Lines(paths.Replace(ts.ReadFile(file))) {
			lines += withoutProse(ts, line) + "\n"
		}
		save(dir+"/"+strconv.Itoa(i+1)+".jsonl", lines)
	}
	if host == "opencode" {
		save(dir+"/opencode.sql", paths.Replace(dump(ts, home+"/.local/share/opencode/opencode.db")))
	}
}

// withoutProse cuts the host's own instructions and tool descriptions out of a record.
func withoutProse(ts *testscript.TestScript, record string) string {
	var cut func(any) any
	cut = func(value any) any {
		switch v := value.(type) {
		case string:
			if len(v) > 200 {
				return v[:60] + "…"
			}
		case []any:
			for i := range v {
				v[i] = cut(v[i])
			}
		case map[string]any:
			for key := range v {
				v[key] = cut(v[key])
			}
			for _, key := range []string{"tools", "attachment", "rendered", "skills"} {
				delete(v, key)
			}
		}
		return value
	}
	var value any
	ts.Check(json.Unmarshal([]byte(record), &value))
	text, err := json.Marshal(cut(value))
	ts.Check(err)
	return string(text)
}

// dump returns the statements that make the tables which replay reads.
func dump(ts *testscript.TestScript, file string) (statements string) {
	db, err := sql.Open("sqlite", file)
	ts.Check(err)
	defer db.Close()
	for _, table := range []string{"session", "part"} {
		var create, values, inserts string
		ts.Check(db.QueryRow("SELECT sql FROM sqlite_schema WHERE name = ?", table).Scan(&create))
		ts.Check(db.QueryRow(`SELECT group_concat('quote("' || name || '")', " || ',' || ") FROM pragma_table_info(?)`, table).Scan(&values))
		ts.Check(db.QueryRow("SELECT group_concat('INSERT INTO " + table + " VALUES (' || " + values + " || ');', char(10)) FROM " + table).Scan(&inserts))
		statements += create + ";\n" + inserts + "\n"
	}
	return statements
}
