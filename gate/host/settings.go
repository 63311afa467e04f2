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
	host := n.describe()
	switch {
	case scope == User:
		return filepath.Join(host.home.dir(getenv), host.user)
	case scope == Local && host.local != "":
		return filepath.Join(root, host.local)
	}
	return filepath.Join(root, host.shared)
}

// Sends reports whether the host has an event of a kind.
func (n Name) Sends(kind Kind) bool {
	return slices.ContainsFunc(n.describe().hooks, func(h hook) bool { return slices.Contains(h.kinds, kind) })
}

func (n Name) parse(settings string) (*document, error) {
	return parseDocument(settings, n.describe().format == commentedJSON)
}

// Install returns the text of a settings file with hooks that run command. An
// entry of the gate's keeps its place, and what the user tuned in it.
func (n Name) Install(settings, command string) (string, error) {
	host := n.describe()
	if host.format == pluginSource {
		if _, err := pluginCommand(settings); err != nil {
			return "", err
		}
		return pluginFor(command), nil
	}
	d, err := n.parse(settings)
	if err != nil {
		return "", err
	}
	if host.format == versionedJSON && !d.get("version").Exists() {
		d.add("", "version", "1")
	}
	if !d.get("hooks").Exists() {
		d.add("", "hooks", "{}")
	}
	if !d.get("hooks").IsObject() {
		return "", errors.New(`"hooks" is not an object`)
	}
	for _, h := range host.hooks {
		path := "hooks." + h.event
		if !d.get(path).Exists() {
			d.add("hooks", h.event, "[]")
		}
		if !d.get(path).IsArray() {
			return "", fmt.Errorf("%q is not an array", path)
		}
		command := command + host.onFailure[h.kinds[0]]
		if !host.update(d, h, command) {
			d.removeHandlers(h.event)
			d.add(path, "", fmt.Sprintf(h.entry, jsonString(h.matcher), jsonString(command), h.timeout))
		}
	}
	return d.String(), nil
}

// update brings the gate's one entry for an event up to date, if it can.
func (host *description) update(d *document, h hook, command string) bool {
	found := d.handlers(h.event)
	if len(found) != 1 || found[0].idle {
		return false
	}
	old := found[0]
	narrow := slices.ContainsFunc(h.kinds, func(k Kind) bool { return !host.reaches(k, old) })
	if narrow && (!old.alone || h.matcher == "") || old.command != command && old.commandPath == "" {
		return false
	}
	if narrow {
		d.set(old.path+".matcher", h.matcher)
	}
	if old.command != command {
		d.set(old.commandPath, command)
	}
	return true
}

// Remove returns the text of a settings file without the gate's hooks, or ""
// if the file then holds nothing.
func (n Name) Remove(settings string) (string, error) {
	if n.describe().format == pluginSource {
		_, err := pluginCommand(settings)
		return "", err
	}
	d, err := n.parse(settings)
	if err != nil {
		return "", err
	}
	removed := false
	for _, h := range n.describe().hooks {
		if d.removeHandlers(h.event) {
			removed = true
			d.removeIfEmpty("hooks." + h.event)
		}
	}
	if !removed {
		return settings, nil
	}
	d.removeIfEmpty("hooks")
	return d.unlessEmpty(), nil
}

// Installed describes the gate's hooks in one settings file.
type Installed struct {
	// Commands holds, by [Kind], the shell command that the host runs, or "".
	Commands [kinds]string
	// Idle names the events whose hook is there but decides nothing: its matcher
	// leaves out the shell, or the host does not wait for it.
	Idle []string

	handlers [kinds]handler
}

// Inspect finds the gate's hooks in the text of a settings file.
func (n Name) Inspect(settings string) (Installed, error) {
	var in Installed
	host := n.describe()
	if host.format == pluginSource {
		command, err := pluginCommand(settings)
		in.Commands[Shell] = command
		if strings.ReplaceAll(settings, "\r\n", "\n") == pluginFor(command) {
			in.Commands[FileEdit], in.Commands[MCP] = command, command
		}
		return in, err
	}
	d, err := n.parse(settings)
	if err != nil {
		return in, err
	}
	for _, h := range host.hooks {
		found := d.handlers(h.event)
		for _, kind := range h.kinds {
			i := slices.IndexFunc(found, func(f handler) bool { return host.reaches(kind, f) })
			switch {
			case i >= 0:
				in.Commands[kind], in.handlers[kind] = found[i].command, found[i]
			case len(found) > 0 && kind == h.kinds[0]:
				in.Idle = append(in.Idle, h.event)
			}
		}
	}
	return in, nil
}

// A handler is an entry of a settings file that runs the gate.
type handler struct {
	path         string // its group's, if it is alone in that
	alone        bool
	group, index int    // its place in the event's list
	commandPath  string // "" if the command is not one string
	command      string
	matcher      string
	idle         bool // the host does not wait for it, or runs it only on a condition
	value        gjson.Result
}

// reaches reports whether the host asks a handler about every event of a kind.
func (host *description) reaches(kind Kind, h handler) bool {
	var tools []string
	switch kind {
	case Shell:
		tools = host.shells[:1]
	case FileEdit:
		tools = host.fileTools
	case MCP:
		form := host.mcpNames[0]
		tools = []string{form.prefix + "server" + form.separator + "some_tool"}
	}
	return !h.idle && !slices.ContainsFunc(tools, func(tool string) bool { return !host.matches(h.matcher, tool) })
}

func (host *description) matches(matcher, tool string) bool {
	if matcher == "" || matcher == "*" {
		return true
	}
	if host.wholeMatch(matcher) {
		matcher = "^(" + matcher + ")$"
	}
	matches, _ := regexp.MatchString(matcher, tool) // one that is not valid matches nothing
	return matches
}

func onlyNames(matcher string) bool { return !strings.ContainsAny(matcher, `.*+?^$()[]{}\`) }

func always(string) bool { return true }

func never(string) bool { return false }

func (d *document) handlers(event string) []handler {
	var found []handler
	for i, entry := range d.get("hooks." + event).Array() {
		path := "hooks." + event + "." + strconv.Itoa(i)
		group := entry.Get("hooks").Array()
		flat := len(group) == 0
		if flat {
			group = []gjson.Result{entry}
		}
		for j, value := range group {
			h := handler{
				path: path, alone: len(group) == 1, group: i, index: j, value: value,
				command: gateCommand(value), matcher: entry.Get("matcher").Str,
				idle: value.Get("async").Bool() || value.Get("asyncRewake").Bool() || value.Get("if").Exists(),
			}
			if h.command == "" {
				continue
			}
			own := path
			if !flat {
				own += ".hooks." + strconv.Itoa(j)
			}
			if !h.alone {
				h.path = own
			}
			for _, key := range [...]string{"command", "bash"} {
				if value.Get(key).Str == h.command {
					h.commandPath = own + "." + key
				}
			}
			found = append(found, h)
		}
	}
	return found
}

const (
	enrolledFlag = " --enrolled"
	neverBlock   = " || exit 1"
	thenBlock    = " || exit 2" // the shell says how the gate ended
)

// EnrolledCommand returns the command of a hook that acts only in enrolled
// repositories. Program is quoted for the shell. If it goes missing, the hosts
// deny every call, and that too must stay within those repositories.
func EnrolledCommand(program string) string {
	return "test -x " + program + ` || test -e "$(git rev-parse --git-path ` + EnrolmentFile + ` 2>/dev/null)" || exit 0; ` +
		program + " hook" + enrolledFlag
}

// Enrolled reports whether the hooks act only in enrolled repositories.
func (in Installed) Enrolled() bool { return strings.HasSuffix(in.Command(), enrolledFlag) }

// Command returns the command that the shell's hook was installed with, or "".
func (in Installed) Command() string { return withoutFallback(in.Commands[Shell]) }

func withoutFallback(command string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(command), neverBlock), thenBlock)
}

// gateCommand returns a handler's command line if it is the gate's, else "".
func gateCommand(handler gjson.Result) string {
	var command strings.Builder
	command.WriteString(members(handler).text("command", "bash", "exec"))
	for _, arg := range handler.Get("args").Array() {
		command.WriteString(" " + arg.Str)
	}
	bare := strings.TrimSuffix(withoutFallback(command.String()), enrolledFlag)
	program, ok := strings.CutSuffix(bare, " hook")
	if !ok || !strings.HasPrefix(filepath.Base(strings.Trim(program, `'" `)), "shgate") {
		return ""
	}
	return command.String()
}

func (d *document) removeHandlers(event string) (removed bool) {
	for found := d.handlers(event); len(found) > 0; found = d.handlers(event) {
		d.remove(found[0].path)
		removed = true
	}
	return removed
}

//go:embed opencode.js
var plugin string

const pluginLine = "const command = "

func pluginFor(command string) string {
	return strings.Replace(plugin, pluginLine+`"shgate hook"`, pluginLine+jsonString(command), 1)
}

// pluginCommand returns the command that the gate's opencode plugin runs.
func pluginCommand(text string) (string, error) {
	header, _, _ := strings.Cut(plugin, "\n")
	_, rest, _ := strings.Cut(text, pluginLine)
	if text != "" && !strings.Contains(text, header) {
		return "", errors.New("it was not written by shgate init")
	}
	return gjson.Parse(rest).Str, nil
}
