package host

import (
	_ "embed"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Names lists the hosts.
func Names() []Name { return []Name{Claude, Codex, Gemini, Cursor, Copilot, Opencode} }

// Title returns the host's product name.
func (n Name) Title() string {
	return [...]string{"Claude Code", "Codex", "Gemini CLI", "Cursor", "Copilot CLI", "opencode"}[slices.Index(Names(), n)]
}

// A Scope says whose settings hold the hooks.
type Scope int

// The scopes.
const (
	Local  Scope = iota // this checkout's, not committed
	Shared              // the repository's, committed
	User                // the user's, for every repository
)

// Settings returns the path of the host's settings file for a scope. Hosts
// that have no file for local settings use the shared one.
func (n Name) Settings(scope Scope, root string, getenv func(string) string) string {
	home := func(variable, folder string) string {
		if dir := getenv(variable); variable != "" && dir != "" {
			return dir
		}
		return filepath.Join(getenv("HOME"), folder)
	}
	var local, shared, user string
	switch n {
	case Claude:
		local, shared = ".claude/settings.local.json", ".claude/settings.json"
		user = home("CLAUDE_CONFIG_DIR", ".claude") + "/settings.json"
	case Codex:
		shared, user = ".codex/hooks.json", home("CODEX_HOME", ".codex")+"/hooks.json"
	case Gemini:
		shared, user = ".gemini/settings.json", home("", ".gemini")+"/settings.json"
	case Cursor:
		shared, user = ".cursor/hooks.json", home("", ".cursor")+"/hooks.json"
	case Copilot:
		local, shared = ".github/copilot/settings.local.json", ".github/hooks/shgate.json"
		user = home("COPILOT_HOME", ".copilot") + "/hooks/shgate.json"
	case Opencode:
		shared, user = ".opencode/plugins/shgate.js", home("XDG_CONFIG_HOME", ".config")+"/opencode/plugins/shgate.js"
	}
	switch {
	case scope == User:
		return user
	case scope == Local && local != "":
		return filepath.Join(root, local)
	}
	return filepath.Join(root, shared)
}

// A hook is the gate's entry for one event.
type hook struct {
	kind  Kind
	event string
	entry string // JSON
}

// hooks returns the entries that run command. The shell event fails closed
// where the host offers that, except on Cursor, where silence would then block
// too. A stop event never does: a missing gate would keep the agent for ever.
func (n Name) hooks(command string) []hook {
	entry := func(format string, timeout int) string { return fmt.Sprintf(format, jsonString(command), timeout) }
	switch n {
	case Claude, Codex:
		matcher := "Bash|Monitor"
		if n == Codex {
			matcher = "^Bash$"
		}
		const stop = `{"hooks":[{"type":"command","command":%s,"timeout":%d}]}`
		return []hook{
			{Shell, "PreToolUse", entry(`{"matcher":"`+matcher+`","hooks":[{"type":"command","command":%s,"timeout":%d,"onFailure":"block"}]}`, ShellTimeout)},
			{Stop, "Stop", entry(stop, StopTimeout)},
			{SubagentStop, "SubagentStop", entry(stop, ShellTimeout)},
		}
	case Gemini:
		const handler = `"hooks":[{"type":"command","name":"shgate","command":%s,"timeout":%d}]}`
		return []hook{
			{Shell, "BeforeTool", entry(`{"matcher":"run_shell_command",`+handler, ShellTimeout*1000)},
			{Stop, "AfterAgent", entry("{"+handler, StopTimeout*1000)},
		}
	case Cursor:
		const handler = `{"command":%s,"timeout":%d}`
		return []hook{
			{Shell, "beforeShellExecution", entry(handler, ShellTimeout)},
			{Stop, "stop", entry(handler, StopTimeout)},
			{SubagentStop, "subagentStop", entry(handler, ShellTimeout)},
		}
	case Copilot:
		const handler = `{"type":"command","bash":%s,"timeoutSec":%d}`
		return []hook{
			{Shell, "preToolUse", entry(`{"type":"command","matcher":"bash","bash":%s,"timeoutSec":%d}`, ShellTimeout)},
			{Stop, "agentStop", entry(handler, StopTimeout)},
			{SubagentStop, "subagentStop", entry(handler, ShellTimeout)},
		}
	}
	return []hook{{kind: Shell}}
}

// Sends reports whether the host has an event of a kind.
func (n Name) Sends(kind Kind) bool {
	return slices.ContainsFunc(n.hooks(""), func(h hook) bool { return h.kind == kind })
}

// Install returns the text of a settings file with hooks that run command.
// Entries that already do are left as the user tuned them.
func (n Name) Install(settings, command string) (string, error) {
	if n == Opencode {
		if _, err := pluginCommand(settings); err != nil {
			return "", err
		}
		return strings.Replace(plugin, pluginLine+`"shgate hook"`, pluginLine+jsonString(command), 1), nil
	}
	d, err := parseDocument(settings, n == Gemini)
	if err != nil {
		return "", err
	}
	if (n == Cursor || n == Copilot) && !d.get("version").Exists() {
		d.add("", "version", "1")
	}
	if !d.get("hooks").Exists() {
		d.add("", "hooks", "{}")
	}
	if !d.get("hooks").IsObject() {
		return "", errors.New(`"hooks" is not an object`)
	}
	for _, h := range n.hooks(command) {
		path := "hooks." + h.event
		if !d.get(path).Exists() {
			d.add("hooks", h.event, "[]")
		}
		if !d.get(path).IsArray() {
			return "", fmt.Errorf("%q is not an array", path)
		}
		if found := d.handlers(h.event); len(found) != 1 || found[0].command != command || !n.reaches(h.kind, found[0]) {
			d.removeHandlers(h.event)
			d.add(path, "", h.entry)
		}
	}
	return d.String(), nil
}

// Remove returns the text of a settings file without the gate's hooks, or ""
// if the file then holds nothing.
func (n Name) Remove(settings string) (string, error) {
	if n == Opencode {
		_, err := pluginCommand(settings)
		return "", err
	}
	d, err := parseDocument(settings, n == Gemini)
	if err != nil {
		return "", err
	}
	removed := false
	for _, h := range n.hooks("") {
		if d.removeHandlers(h.event) {
			removed = true
			d.removeIfEmpty("hooks." + h.event)
		}
	}
	if !removed {
		return settings, nil
	}
	d.removeIfEmpty("hooks")
	if rest := strings.Join(strings.Fields(d.text), ""); rest == "{}" || rest == `{"version":1}` {
		return "", nil
	}
	return d.String(), nil
}

// Installed describes the gate's hooks in one settings file.
type Installed struct {
	// Commands holds, by [Kind], the shell command that the host runs, or "".
	Commands [SubagentStop + 1]string
	// Disabled reports that the file switches all hooks off.
	Disabled bool
	// Idle names the events whose hook is there but decides nothing: its matcher
	// leaves out the shell, or the host does not wait for it.
	Idle []string
}

// Inspect finds the gate's hooks in the text of a settings file.
func (n Name) Inspect(settings string) (Installed, error) {
	var in Installed
	if n == Opencode {
		command, err := pluginCommand(settings)
		in.Commands[Shell] = command
		return in, err
	}
	d, err := parseDocument(settings, n == Gemini)
	if err != nil {
		return in, err
	}
	in.Disabled = d.get("disableAllHooks").Bool()
	for _, h := range n.hooks("") {
		found := d.handlers(h.event)
		if i := slices.IndexFunc(found, func(f handler) bool { return n.reaches(h.kind, f) }); i >= 0 {
			in.Commands[h.kind] = found[i].command
		} else if len(found) > 0 {
			in.Idle = append(in.Idle, h.event)
		}
	}
	return in, nil
}

// A handler is an entry of a settings file that runs the gate.
type handler struct {
	path    string // its group's, if it is alone in that
	command string
	matcher string
	async   bool
}

// reaches reports whether the host asks a handler about every event of a kind.
func (n Name) reaches(kind Kind, h handler) bool {
	if h.async || kind != Shell || h.matcher == "" || h.matcher == "*" {
		return !h.async
	}
	pattern := h.matcher
	if n == Copilot || n == Claude && !strings.ContainsAny(pattern, `.*+?^$()[]{}\`) {
		pattern = "^(" + pattern + ")$"
	}
	matches, _ := regexp.MatchString(pattern, n.shellTool()) // one that is not valid matches nothing
	return matches
}

// shellTool names the host's shell. Cursor has no name for it, and matches the
// command's text.
func (n Name) shellTool() string {
	return [...]string{"Bash", "Bash", "run_shell_command", "", "bash", "bash"}[slices.Index(Names(), n)]
}

func (d *document) handlers(event string) []handler {
	var found []handler
	for i, entry := range d.get("hooks." + event).Array() {
		path := "hooks." + event + "." + strconv.Itoa(i)
		group := entry.Get("hooks").Array()
		if len(group) == 0 {
			group = []gjson.Result{entry}
		}
		for j, h := range group {
			next := handler{path, gateCommand(h), entry.Get("matcher").Str, h.Get("async").Bool()}
			if len(group) > 1 {
				next.path += ".hooks." + strconv.Itoa(j)
			}
			if next.command != "" {
				found = append(found, next)
			}
		}
	}
	return found
}

// gateCommand returns a handler's command line if it is the gate's, else "".
func gateCommand(handler gjson.Result) string {
	command := members(handler).text("command", "bash", "exec")
	for _, arg := range handler.Get("args").Array() {
		command += " " + arg.Str
	}
	program, ok := strings.CutSuffix(strings.TrimSpace(command), " hook")
	if !ok || !strings.HasPrefix(filepath.Base(strings.Trim(program, `'" `)), "shgate") {
		return ""
	}
	return command
}

func (d *document) removeHandlers(event string) (removed bool) {
	for found := d.handlers(event); len(found) > 0; found = d.handlers(event) {
		d.remove(found[0].path)
		removed = true
	}
	return removed
}

func (d *document) removeIfEmpty(path string) {
	if value := d.get(path); strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == "" {
		d.remove(path)
	}
}

//go:embed opencode.js
var plugin string

const pluginLine = "const command = "

// pluginCommand returns the command that the gate's opencode plugin runs.
func pluginCommand(text string) (string, error) {
	header, _, _ := strings.Cut(plugin, "\n")
	_, rest, _ := strings.Cut(text, pluginLine)
	if text != "" && !strings.Contains(text, header) {
		return "", errors.New("it was not written by shgate init")
	}
	return gjson.Parse(rest).Str, nil
}

// ShellPayload returns what the host sends before it runs a command in dir.
func (n Name) ShellPayload(command, dir string) string {
	input := fields{"command": command}
	p := fields{"hook_event_name": n.hooks("")[0].event, "cwd": dir, "tool_name": n.shellTool(), "tool_input": input}
	switch n {
	case Codex:
		p["turn_id"] = "0"
	case Cursor:
		p = fields{"hook_event_name": "beforeShellExecution", "cwd": dir, "command": command}
	case Copilot:
		p = fields{"cwd": dir, "toolName": n.shellTool(), "toolArgs": input.String()}
	case Opencode:
		p["hook_event_name"] = opencodeEvent
	}
	return p.String()
}
