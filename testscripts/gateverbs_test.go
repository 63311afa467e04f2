package testscripts

import (
	"encoding/json"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func cmdHook(ts *testscript.TestScript, args []string) {
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": ts.MkAbs("."),
		"tool_name": "Bash", "tool_input": map[string]string{"command": args[1]},
	})
	ts.Check(err)
	file := ts.Getenv("TMPDIR") + "/payload.json"
	ts.Check(os.WriteFile(file, payload, 0o600))
	cmdExits(ts, []string{args[0], "sh", "-c", `exec shgate hook <"$0"`, file})
}

// cmdVerdicts reports every wrong line, and not only the first.
func cmdVerdicts(ts *testscript.TestScript, args []string) {
	var wrong []string
	for line := range strings.Lines(ts.ReadFile(args[0])) {
		want, command, _ := strings.Cut(strings.TrimSpace(line), " ")
		if want == "" || want[0] == '#' {
			continue
		}
		_ = ts.Exec("shgate", "check", "--json", strings.TrimSpace(command)) // the verdict says more than the status
		var v struct{ Verdict, Rule, Reason string }
		ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &v))
		if got := strings.TrimSuffix(v.Verdict+":"+v.Rule, ":"); got != want {
			wrong = append(wrong, line+"  got "+got+" "+v.Reason)
		}
	}
	if wrong != nil {
		ts.Fatalf("wrong verdicts:\n%s", strings.Join(wrong, "\n"))
	}
}
