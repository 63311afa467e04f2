package transcript

import (
	"bytes"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"
)

// codeMode follows a Codex session whose model calls its tools from JavaScript.
// The commands that ran are recorded as CommandExecution items. Those items
// also restate the direct calls of other models.
type codeMode struct {
	direct   map[string]bool // the ids of direct calls
	itemized bool            // whether the session has any item
	scripts  []Place         // those that call the shell, while there is no item

	latest   Command  // the last script that calls the shell
	commands []string // the texts of the items since
}

func (m *codeMode) noteDirect(id string) {
	if m.direct == nil {
		m.direct = make(map[string]bool)
	}
	m.direct[id] = true
}

func (m *codeMode) noteScript(s *stream, call *fastjson.Value) {
	if !bytes.Contains(call.GetStringBytes("input"), []byte("exec_command")) && !bytes.Contains(call.GetStringBytes("input"), []byte("shell_command")) {
		return
	}
	m.latest, m.commands = Command{ID: text(call, "call_id"), Text: text(call, "input"), Place: s.place}, m.commands[:0]
	if !m.itemized {
		m.scripts = append(m.scripts, s.place)
	}
}

func (m *codeMode) readItem(s *stream, item *fastjson.Value) {
	m.itemized, m.scripts = true, nil
	id, argv := text(item, "id"), item.GetArray("command")
	// The user's own commands, and what is typed into a running one, are no calls.
	if m.direct[id] || is(item, "source", "user_shell") || is(item, "source", "unified_exec_interaction") {
		return
	}
	c := Command{ID: id, Dir: text(item, "cwd")}
	if address, err := url.Parse(c.Dir); err == nil && address.Scheme == "file" {
		c.Dir = address.Path
	}
	if len(argv) == 0 {
		s.call(item.Get("command"), c)
		return
	}
	m.commands = append(m.commands, text(argv[len(argv)-1]))
	readCodexArgv(s, argv, c)
}

var cmdLiteral = regexp.MustCompile(`\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")\s*[,}]`)

// readOutput finds a command that a hook blocked, which has no item. It is the
// script's first that did not run, if the script spells it out.
func (m *codeMode) readOutput(s *stream, result *fastjson.Value) {
	if m.latest.Text == "" || !is(result, "call_id", m.latest.ID) {
		return
	}
	blocked := slices.ContainsFunc(result.GetArray("output"), func(part *fastjson.Value) bool {
		return strings.HasPrefix(text(part, "text"), "Script error:\nCommand blocked by PreToolUse hook")
	})
	if !blocked {
		return
	}
	m.scripts = slices.DeleteFunc(m.scripts, func(at Place) bool { return at == m.latest.Place })
	for _, match := range cmdLiteral.FindAllStringSubmatch(m.latest.Text, -1) {
		literal, err := s.inner.Parse(match[1])
		if err == nil && !slices.Contains(m.commands, text(literal)) {
			s.call(literal, Command{ID: m.latest.ID})
			return
		}
	}
	s.Counts.unread(m.latest.Place, "a code-mode script whose blocked command is not spelled out")
}

// end counts the scripts of a session that has no items, as older releases wrote.
func (m *codeMode) end(s *stream) {
	for _, at := range m.scripts {
		s.Counts.unread(at, "a code-mode script in a session that does not record its commands")
	}
	*m = codeMode{}
}
