package driver

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
)

// payload is a PreToolUse event for the Bash tool.
type payload struct {
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Mode       string `json:"permission_mode"`
	Event      string `json:"hook_event_name"`
	Tool       string `json:"tool_name"`
	Input      struct {
		Command string `json:"command"`
	} `json:"tool_input"`
	ToolUse string `json:"tool_use_id"`
}

func encode(command, dir, transcript string) []byte {
	p := payload{
		Session: "00000000-0000-4000-8000-000000000000", Transcript: transcript, Dir: dir,
		Mode: "default", Event: "PreToolUse", Tool: "Bash", ToolUse: "toolu_0",
	}
	p.Input.Command = command
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false) // as the host does; some hooks search the raw payload
	_ = enc.Encode(p)        // strings always encode
	return buf.Bytes()
}

// reply is the JSON that a hook may print.
type reply struct {
	Continue   *bool  `json:"continue"`
	StopReason string `json:"stopReason"`
	Decision   string `json:"decision"`
	Reason     string `json:"reason"`
	permission        // at top level, as Copilot CLI takes it

	Specific permission `json:"hookSpecificOutput"`
}

type permission struct {
	Verdict string `json:"permissionDecision"`
	Why     string `json:"permissionDecisionReason"`
}

// interpret reads a hook's exit status and output as the host does: status 2
// denies, JSON decides under any other status, and all else lets the command run.
func interpret(status int, stdout, stderr string) Answer {
	stdout, stderr = strings.TrimSpace(stdout), strings.TrimSpace(stderr)
	a, err := decode(stdout)
	switch {
	case status == 2 && a.Decision == Deny:
		return Answer{Decision: Deny, Reason: cmp.Or(a.Reason, stderr)}
	case status == 2:
		return Answer{Decision: Deny, Reason: cmp.Or(stderr, stdout)}
	case a.Decision != "":
		return a
	case status != 0:
		return crashed(fmt.Sprintf("exit status %d", status), cmp.Or(stderr, stdout))
	case err != nil:
		return crashed(err.Error(), stdout)
	}
	return Answer{Decision: Pass}
}

// decode returns the decision in a hook's output, or the zero Answer if it has none.
func decode(stdout string) (Answer, error) {
	if !strings.HasPrefix(stdout, "{") {
		return Answer{}, nil
	}
	var r reply
	if err := json.Unmarshal([]byte(stdout), &r); err != nil {
		return Answer{}, fmt.Errorf("unreadable answer (%w)", err)
	}
	if r.Continue != nil && !*r.Continue {
		return Answer{Decision: Deny, Reason: r.StopReason}, nil
	}
	reason := cmp.Or(r.Specific.Why, r.Why, r.Reason)
	switch word := cmp.Or(r.Specific.Verdict, r.Verdict, r.Decision); word {
	case "":
		return Answer{}, nil
	case "deny", "block":
		return Answer{Decision: Deny, Reason: reason}, nil
	case "ask", "defer":
		return Answer{Decision: Ask, Reason: reason}, nil
	case "allow", "approve":
		return Answer{Decision: Pass, Allow: true, Reason: reason}, nil
	default:
		return Answer{}, fmt.Errorf("unknown decision %q", word)
	}
}

func crashed(how, output string) Answer {
	if output != "" {
		how += ": " + output
	}
	return Answer{Decision: Pass, Fault: Crash, Reason: how}
}
