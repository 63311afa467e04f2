package driver

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A dialect is the JSON that one host reads from a hook. Its strings are paths.
type dialect struct {
	// decisions lists where a decision may stand, the strongest place first.
	decisions []decisionField
	reasons   []string
	rewrite   string
	// others lists the members that the host knows, and that decide nothing.
	others []string
}

type decisionField struct {
	path  string
	words map[string]Level
}

const specific = "hookSpecificOutput."

func (p Protocol) dialect() dialect {
	usual := map[string]Level{"deny": Denied, "ask": Asked, "allow": Approved}
	claude := dialect{
		decisions: []decisionField{
			{specific + "permissionDecision", map[string]Level{"deny": Denied, "ask": Asked, "defer": Asked, "allow": Approved}},
			// "allow" is no word of Claude Code's, but hooks print it and the command goes on as they mean.
			{"decision", map[string]Level{"block": Denied, "approve": Approved, "allow": NoOpinion}},
			{"continue", map[string]Level{"false": Denied, "true": NoOpinion}},
		},
		reasons: []string{specific + "permissionDecisionReason", "reason", "stopReason"},
		rewrite: specific + "updatedInput",
		others:  []string{"suppressOutput", "systemMessage", specific + "hookEventName", specific + "additionalContext"},
	}
	cursor := dialect{
		decisions: []decisionField{{"permission", usual}},
		reasons:   []string{"agent_message", "user_message", "agentMessage", "userMessage"},
		others:    []string{"continue"},
	}
	switch p {
	case Codex:
		claude.decisions = []decisionField{
			{specific + "permissionDecision", map[string]Level{"deny": Denied, "allow": NoOpinion}},
			{"decision", map[string]Level{"block": Denied}},
			{"continue", map[string]Level{"true": NoOpinion}},
		}
	case Gemini:
		return dialect{
			decisions: []decisionField{
				{"decision", map[string]Level{"deny": Denied, "block": Denied, "ask": Asked, "allow": NoOpinion, "approve": NoOpinion}},
				claude.decisions[2],
			},
			reasons: []string{"reason", "stopReason", "systemMessage"},
			rewrite: specific + "tool_input",
			others:  claude.others,
		}
	case Cursor:
		return cursor
	case CursorTool: // it takes Claude Code's answers too, and does not enforce an ask
		words := map[string]Level{"deny": Denied, "ask": NoOpinion, "allow": Approved}
		return dialect{
			decisions: []decisionField{{"permission", words}, {specific + "permissionDecision", words}, claude.decisions[1]},
			reasons:   slices.Concat(cursor.reasons, claude.reasons),
			rewrite:   "updated_input",
			others:    slices.Concat(cursor.others, claude.others),
		}
	case Copilot, CopilotPascal:
		return dialect{
			decisions: []decisionField{{"permissionDecision", usual}},
			reasons:   []string{"permissionDecisionReason"},
			rewrite:   "modifiedArgs",
			others:    []string{"additionalContext"},
		}
	}
	return claude
}

// hear reads a hook's exit status and output as the host does.
func (p Protocol) hear(status int, stdout, stderr string) Answer {
	stdout, stderr = strings.TrimSpace(stdout), strings.TrimSpace(stderr)
	text := cmp.Or(stderr, stdout)
	if p == Gemini {
		stdout = cmp.Or(stdout, stderr)
	}
	a, decided := p.read(stdout)
	denied := Answer{Decision: Deny, Reason: text}
	if a.Decision == Deny {
		denied.Reason = cmp.Or(a.Reason, stderr)
	}
	switch failed := fmt.Sprintf("exit status %d", status); {
	case status == 0:
	case p.Host() == string(Copilot):
		a = denied
	case p == Gemini && decided:
	case p == Gemini && status == 2 && text == "", p == Codex && status == 2 && stderr == "":
		a = notUnderstood(p.Title() + " lets the command run on exit status 2 without a message")
	case status == 2, p == Gemini && status > 2 && text != "":
		a = denied
	case !decided || p == Codex || p.Host() == string(Cursor):
		a = crashed(failed, text)
	}
	a.Status, a.Output = status, text
	return a
}

// read returns the answer in a hook's output, and whether it holds a decision or a rewrite.
func (p Protocol) read(stdout string) (a Answer, decided bool) {
	a.Decision = Pass
	if !strings.HasPrefix(stdout, "{") {
		return a, false
	}
	if !gjson.Valid(stdout) {
		return crashed("unreadable answer, which is not valid JSON", stdout), false
	}
	reply, d := gjson.Parse(stdout), p.dialect()
	for _, path := range d.reasons {
		a.Reason = cmp.Or(a.Reason, reply.Get(path).Str)
	}
	level, decided, err := d.decision(reply)
	if d.rewrite != "" {
		a.Rewrite = reply.Get(d.rewrite + ".command").Str
	}
	if err == nil && !decided && a.Rewrite == "" {
		err = d.unknownMember(reply)
	}
	if err != nil {
		return notUnderstood(fmt.Sprintf("%s does not understand %s in the answer %s", p.Title(), err, stdout)), false
	}
	a.Decision = [...]Decision{Approved: Pass, NoOpinion: Pass, Asked: Ask, Denied: Deny}[level]
	a.Allow = level == Approved
	if level == Denied {
		a.Rewrite = ""
	}
	return a, decided || a.Rewrite != ""
}

// decision returns the first decision in a reply, unless a later one denies.
func (d dialect) decision(reply gjson.Result) (level Level, found bool, err error) {
	level = NoOpinion
	for _, field := range d.decisions {
		word := reply.Get(field.path).String()
		said, known := field.words[word]
		switch {
		case word == "", word == "true" && known:
		case !known && !found:
			return level, false, fmt.Errorf("the decision %q", word)
		case !found, said == Denied && field.path == "continue":
			level, found = said, true
		}
	}
	return level, found, nil
}

// unknownMember names what a reply without a decision has in place of one.
func (d dialect) unknownMember(reply gjson.Result) error {
	if reply.Get("cwd").Exists() {
		return nil // many hooks pass their payload on, which decides nothing
	}
	known := slices.Concat(d.reasons, d.others, []string{d.rewrite})
	for _, field := range d.decisions {
		known = append(known, field.path)
	}
	for _, prefix := range []string{"", specific} {
		for _, key := range reply.Get(prefix + "@keys").Array() {
			path := prefix + key.Str
			if key.Str != "" && path+"." != specific && !slices.Contains(known, path) {
				return fmt.Errorf("the member %q", path)
			}
		}
	}
	return nil
}

func crashed(how, output string) Answer {
	if output != "" {
		how += ": " + output
	}
	return Answer{Decision: Pass, Fault: Crash, Reason: how}
}

func notUnderstood(why string) Answer {
	return Answer{Decision: Pass, Fault: Crash, Reason: why, NotUnderstood: true}
}
