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
		return e.ask(text)
	case e.Kind.Guards():
		return e.deny(text)
	case a.Outcome == Fault:
		return Reply{Stderr: text + "\n", Code: 1}
	}
	return e.block(text)
}

type fields map[string]any

func (f fields) String() string {
	data, _ := json.Marshal(f) // strings and maps of them always encode
	return string(data) + "\n"
}

// deny exits 2, which denies on every host even if the host was mistaken for
// another. Cursor and Copilot CLI take the reason from JSON.
func (e Event) deny(reason string) Reply {
	r := Reply{Stderr: reason + "\n", Code: 2}
	if e.Host == Cursor || e.Host == Copilot {
		r.Stdout = e.permission("deny", reason).String()
	}
	return r
}

func (e Event) ask(reason string) Reply {
	return Reply{Stdout: e.permission("ask", reason).String()}
}

func (e Event) permission(decision, reason string) fields {
	switch e.Host {
	case Gemini:
		return fields{"decision": decision, "systemMessage": reason}
	case Cursor:
		return fields{"permission": decision, "user_message": reason, "agent_message": reason}
	case Copilot:
		return fields{"permissionDecision": decision, "permissionDecisionReason": reason}
	}
	return fields{"hookSpecificOutput": fields{
		"hookEventName": "PreToolUse", "permissionDecision": decision, "permissionDecisionReason": reason,
	}}
}

// block keeps an agent working. It always prints JSON, since Claude Code takes
// a bare exit 2 that mentions a missing file for a hook that failed to start.
func (e Event) block(reason string) Reply {
	decision := fields{"decision": "block", "reason": reason}
	switch e.Host {
	case Cursor:
		return Reply{Stdout: fields{"followup_message": reason}.String()}
	case Copilot: // exit 2 is only a warning here
		return Reply{Stdout: decision.String()}
	case Gemini:
		decision["decision"] = "deny"
	}
	return Reply{Stdout: decision.String(), Stderr: reason + "\n", Code: 2}
}

// warn tells the user and, before a tool call, the agent, as far as the host has
// a way that does not approve the call.
func (e Event) warn(text string) Reply {
	answer := fields{}
	if e.Host == Claude || e.Host == Codex || e.Host == Gemini {
		answer["systemMessage"] = text
	}
	switch {
	case !e.Kind.Guards():
	case e.Host == Claude || e.Host == Codex:
		answer["hookSpecificOutput"] = fields{"hookEventName": "PreToolUse", "additionalContext": text}
	case e.Host == Copilot:
		answer["additionalContext"] = text
	}
	r := Reply{Stderr: text + "\n"}
	if len(answer) > 0 {
		r.Stdout = answer.String()
	}
	return r
}
