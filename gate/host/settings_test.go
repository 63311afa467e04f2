package host

import (
	"encoding/json"
	"strings"
	"testing"
)

const command = "'/opt/my tools/shgate' hook"

func TestInstallAndRemove(t *testing.T) {
	const other = `{"matcher": "Edit", "hooks": [{"type": "command", "command": "lint"}]}`
	for _, h := range Names() {
		files := []string{""}
		if h != Opencode {
			files = append(files,
				"{\n  \"version\": 1,\n  \"z\": 1.50, \"a\": [\"<é>\"]\n}\n",
				"\ufeff{\r\n\t\"version\": 1,\r\n\t\"x\": {}\r\n}",
				`{"version":1,"x":true}`,
				"{\n    \"hooks\": {\n        \""+h.describe().hooks[0].event+"\": [\n            "+other+"\n        ]\n    },\n    \"version\": 1\n}\n",
			)
		}
		if h == Gemini {
			files = append(files, "// mine\n{\n  /* a */ \"a\": 1 // last\n}\n")
		}
		for _, before := range files {
			after, err := h.Install(before, command)
			if err != nil {
				t.Fatalf("%s: %q: %v", h, before, err)
			}
			if h != Opencode && !strings.HasPrefix(before, "//") && !json.Valid([]byte(strings.TrimPrefix(after, "\ufeff"))) {
				t.Errorf("%s: not JSON:\n%s", h, after)
			}
			if strings.Contains(before, "\r") && strings.Count(after, "\r\n") != strings.Count(after, "\n") {
				t.Errorf("%s: mixed line ends: %q", h, after)
			}
			in, err := h.Inspect(after)
			for kind := Shell; kind < kinds; kind++ {
				if err != nil || strings.HasPrefix(in.Commands[kind], command) != h.Sends(kind) {
					t.Errorf("%s: found %+v, %v in\n%s", h, in, err, after)
				}
			}
			if again, _ := h.Install(after, command); again != after {
				t.Errorf("%s: a second install changed\n%s\nto\n%s", h, after, again)
			}
			moved, _ := h.Install(after, "shgate hook")
			if strings.Contains(moved, "my tools") || strings.Count(moved, `"shgate hook`) != strings.Count(after, command) {
				t.Errorf("%s: the old command was not replaced:\n%s", h, moved)
			}
			if back, err := h.Remove(moved); back != before || err != nil {
				t.Errorf("%s: removal gave %q, %v; want %q", h, back, err, before)
			}
		}
	}
}

func TestRemoveLeavesNeighbours(t *testing.T) {
	const before = `{"hooks":{"Stop":[{"hooks":[{"command":"shgate","args":["hook"]}, {"command":"not-shgate hook"}]}]}}`
	const want = `{"hooks":{"Stop":[{"hooks":[{"command":"not-shgate hook"}]}]}}`
	if got, err := Claude.Remove(before); got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFailsClosedOnlyWhereSafe(t *testing.T) {
	for _, h := range Names() {
		for _, entry := range h.describe().hooks {
			closed := strings.Contains(entry.entry, "onFailure") || strings.Contains(entry.entry, "failClosed")
			if want := entry.kinds[0] == Shell && (h == Claude || h == Codex); closed != want {
				t.Errorf("%s %s: fails closed = %v", h, entry.event, closed)
			}
		}
	}
}

func TestInstallRefusesWhatItCannotKeep(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":        "line 3",
		"{ // mine\n}":           "line 1",
		"[]":                     "not a JSON object",
		"\xff\xfe{\x00}\x00":     "not UTF-8",
		`{"hooks":[]}`:           "not an object",
		`{"hooks":{"Stop":"x"}}`: "not an array",
	} {
		if _, err := Claude.Install(text, command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := Opencode.Install("export const Mine = 1\n", command); err == nil {
		t.Error("another plugin was overwritten")
	}
}
