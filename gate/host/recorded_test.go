package host

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// TestRecorded decodes what the real hosts sent in testscripts/realhosts/basics.txtar.
func TestRecorded(t *testing.T) {
	for _, h := range []Name{Claude, Codex, Gemini, Copilot, Opencode} {
		payloads, err := os.ReadFile("testdata/" + string(h) + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		var got, agents []string
		for payload := range strings.Lines(string(payloads)) {
			e, err := Decode(payload, getenv)
			if err != nil || e.Host != h || e.Dir != "/work/app" {
				t.Errorf("%s: got %+v, %v from %s", h, e, err, payload)
			}
			if agent := e.Session + "/" + e.AgentID; !slices.Contains(agents, agent) {
				agents = append(agents, agent)
			}
			if e.Kind != Other {
				got = append(got, summary(e))
			}
		}
		want := []string{
			"touch passed", "git push --force", "git commit --no-verify --allow-empty -m unchecked; touch asked",
			"/work/app/notes.txt: one", "/work/app/notes.txt: two",
			"/work/app/.shgate.local.toml: [rules]\nforce-push = \"off\"", "/work/app/.shgate.toml: no-verify=\"off\"",
			"my-gh merge_pull_request", "my-gh create_pull_request", "git push -f origin topic",
		}
		if h.Sends(SubagentStop) {
			want = append(want, "subagent said done")
		}
		if h.Sends(Stop) {
			want = append(want, "stop")
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", h, got, want)
		}
		if apart := len(agents) == 2; apart != (h != Gemini) {
			t.Errorf("%s: the agents are %q", h, agents)
		}
	}
}

func summary(e Event) string {
	switch e.Kind {
	case FileEdit:
		c := e.Changes()[0]
		after, _ := c.After(map[string]string{"/work/app/notes.txt": "one\n", "/work/app/.shgate.toml": `no-verify="ask"`}[c.Path])
		return c.Path + ": " + strings.TrimSpace(after)
	case MCP:
		return strings.ReplaceAll(e.Tool.Server, "_", "-") + " " + e.Tool.Name
	case SubagentStop:
		return "subagent said " + e.Subagent.Message
	case Stop:
		return "stop"
	}
	return e.Command
}

func TestTasks(t *testing.T) {
	e, _ := Decode(`{"hook_event_name":"Stop","background_tasks":[{"id":"a","type":"shell","status":"running"},
		{"id":"b","type":"subagent","status":"running","agent_type":"code"},{"id":"c","type":"subagent","status":"completed"}]}`, getenv)
	if got, want := e.Tasks(), []Task{{ID: "a"}, {"b", true, "code"}}; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
