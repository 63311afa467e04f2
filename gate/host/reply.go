package host

import (
	"encoding/json"
	"strings"
)

// A Reply is an [Answer] in the form that one host understands.
type Reply struct {
	Stdout, Stderr string
	Code           int
}

// Reply encodes an answer to the event. It never says "allow", which on some
// hosts would skip the user's own permission prompt.
func (e Event) Reply(a Answer) Reply {
	text := strings.TrimRight(a.Text, "\n")
	switch {
	case a.Outcome == Pass:
		return Reply{}
	case a.Outcome == Warn:
		return e.warn(text)
	case e.Kind.Guards() && a.Outcome == Ask && e.Asks():
		return Reply{Stdout: e.Host.describe().answers.permission("ask", text).String()}
	case e.Kind.Guards():
		return e.deny(text)
	case a.Outcome == Fault:
		return Reply{Stderr: text + "\n", Code: 1}
	}
	return e.Host.describe().answers.block(text)
}

type fields map[string]any

func (f fields) String() string {
	data, _ := json.Marshal(f) // strings and maps of them always encode
	return string(data) + "\n"
}

// A dialect is the form of one host's answers.
type dialect struct {
	// permission is the JSON for the decision "ask" or "deny".
	permission func(decision, reason string) fields
	// jsonDenial reports that the host takes a denial's reason from that JSON.
	jsonDenial bool
	// block keeps an agent working.
	block func(reason string) Reply
	// systemMessage reports that the host shows the user a member of that name.
	systemMessage bool
	// context tells the agent something without approving its call; nil if nothing does.
	context func(text string) fields
}

// deny exits 2, which denies on every host even if the host was mistaken for
// another.
func (e Event) deny(reason string) Reply {
	r := Reply{Stderr: reason + "\n", Code: 2}
	if answers := e.Host.describe().answers; answers.jsonDenial {
		r.Stdout = answers.permission("deny", reason).String()
	}
	return r
}

// warn tells the user and, before a tool call, the agent.
func (e Event) warn(text string) Reply {
	answers, answer := e.Host.describe().answers, fields{}
	if e.Kind.Guards() && answers.context != nil {
		answer = answers.context(text)
	}
	if answers.systemMessage {
		answer["systemMessage"] = text
	}
	r := Reply{Stderr: text + "\n"}
	if len(answer) > 0 {
		r.Stdout = answer.String()
	}
	return r
}

func claudePermission(decision, reason string) fields {
	return fields{"hookSpecificOutput": fields{
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}

func claudeContext(text string) fields {
	return fields{"hookSpecificOutput": fields{"hookEventName": "PreToolUse", "additionalContext": text}}
}

// claudeBlock also prints JSON, since Claude Code takes a bare exit 2 that
// mentions a missing file for a hook that failed to start.
func claudeBlock(reason string) Reply {
	return Reply{Stdout: fields{"decision": "block", "reason": reason}.String(), Stderr: reason + "\n", Code: 2}
}

func geminiPermission(decision, reason string) fields {
	return fields{"decision": decision, "systemMessage": reason}
}

func geminiBlock(reason string) Reply {
	return Reply{Stdout: fields{"decision": "deny", "reason": reason}.String(), Stderr: reason + "\n", Code: 2}
}

func cursorPermission(decision, reason string) fields {
	return fields{"permission": decision, "user_message": reason, "agent_message": reason}
}

func cursorBlock(reason string) Reply {
	return Reply{Stdout: fields{"followup_message": reason}.String()}
}

func copilotPermission(decision, reason string) fields {
	return fields{"permissionDecision": decision, "permissionDecisionReason": reason}
}

func copilotContext(text string) fields { return fields{"additionalContext": text} }

// copilotBlock exits 0, since 2 is only a warning there.
func copilotBlock(reason string) Reply {
	return Reply{Stdout: fields{"decision": "block", "reason": reason}.String()}
}
