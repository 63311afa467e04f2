package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// EnrolmentFile is the path, from a repository's common git directory, of the
// list of hosts whose hook in the user's settings acts in that repository.
const EnrolmentFile = "info/shgate-hosts"

// A File is one that can hold the gate's hook, or switch it off.
type File struct {
	Path string
	Host Name // "" for the enrolment file
	role role
	dir  string // the directory of a checkout that it is for; "" for the others
}

type role int

const (
	holdsHooks role = iota
	holdsTrust      // the folders whose own hooks the host runs
	codexConfig
	enrols
)

// A place is where a host looks for a file.
type place struct {
	anchor anchor
	path   string
	role   role
}

type anchor int

const (
	inCheckout anchor = iota
	inHome
	onSystem
)

func (host *description) places() []place {
	places := make([]place, 0, 8)
	if host.local != "" {
		places = append(places, place{inCheckout, host.local, holdsHooks})
	}
	places = append(places, place{inCheckout, host.shared, holdsHooks}, place{inHome, host.user, holdsHooks})
	return append(places, host.others...)
}

// Files lists the files of all hosts for the user and for each of dirs, which
// are the checkouts and other directories that a host may be started in.
// CommonDir is the repository's common git directory, or "". It touches no file.
func Files(getenv func(string) string, commonDir string, dirs ...string) []File {
	var files []File
	if commonDir != "" {
		files = append(files, File{filepath.Join(commonDir, EnrolmentFile), "", enrols, ""})
	}
	for i := range hosts {
		files = append(files, hosts[i].name.Files(getenv, dirs...)...)
	}
	return files
}

// Files is the host's part of [Files].
func (n Name) Files(getenv func(string) string, dirs ...string) []File {
	var files []File
	host := n.describe()
	for _, p := range host.places() {
		bases := dirs
		switch p.anchor {
		case inHome:
			bases = []string{host.home.dir(getenv)}
		case onSystem:
			bases = []string{"/"}
		}
		for _, base := range bases {
			file := File{Path: filepath.Join(base, p.path), Host: n, role: p.role}
			if p.anchor == inCheckout && file.Path != n.Settings(User, "", getenv) { // a checkout may be the home
				file.dir = base
			}
			if filepath.IsAbs(base) && !slices.ContainsFunc(files, func(f File) bool { return f.Path == file.Path }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// IsSettingsName reports whether one of [Files] can have a base name. It spares
// other files the search for their repository.
func IsSettingsName(base string) bool {
	named := func(p place) bool { return filepath.Base(p.path) == base }
	for i := range hosts {
		if slices.ContainsFunc(hosts[i].places(), named) {
			return true
		}
	}
	return base == filepath.Base(EnrolmentFile)
}

// Weakened reports whether a change of the file's text removes or weakens the
// gate's hooks, or switches them off. No file is the text "", so Weakened(text, "")
// says whether the gate depends on what the file holds.
func (f File) Weakened(before, after string) bool {
	switch {
	case before == after:
		return false
	case f.role == enrols:
		return !subset(strings.Fields(before), strings.Fields(after))
	case f.role == holdsTrust:
		was, now := readTrust(before), readTrust(after)
		return !subset(was.trusted, now.trusted) || !subset(now.refused, was.refused) || switchedOff(before, after)
	case f.role == codexConfig:
		return readTOML(after).weakerThan(readTOML(before))
	}
	was, _ := f.Host.Inspect(before) // of a file that the host cannot read, nothing is in force
	now, _ := f.Host.Inspect(after)
	if f.Host.describe().format == pluginSource {
		return was.Commands[Shell] != "" && after != pluginFor(was.Commands[Shell])
	}
	for kind, command := range was.Commands {
		if command != "" && !f.Host.keeps(was.handlers[kind], now.handlers[kind]) {
			return true
		}
	}
	return switchedOff(before, after)
}

// keeps reports whether a handler still does all that it did.
func (n Name) keeps(was, now handler) bool {
	if now.command != was.command {
		return false
	}
	for _, tool := range n.describe().shells {
		if n.describe().matches(was.matcher, tool) && !n.describe().matches(now.matcher, tool) {
			return false
		}
	}
	// Codex trusts a hook by its place and its exact content.
	if n == Codex && (now.group != was.group || now.index != was.index || now.matcher != was.matcher) {
		return false
	}
	old, changed := members(was.value), members(now.value)
	for _, m := range slices.Concat(old, changed) {
		a, b := old.get(m.key), changed.get(m.key)
		switch {
		case string(pretty.Ugly([]byte(a.Raw))) == string(pretty.Ugly([]byte(b.Raw))):
		case n == Codex:
			return false
		case m.key == "matcher" || m.key == "description" || m.key == "statusMessage":
		case strings.HasPrefix(m.key, "timeout") && a.Exists() && b.Num > a.Num:
		case m.key == "onFailure" && b.Str == "block":
		default:
			return false
		}
	}
	return true
}

// switchedOff reports whether a JSON file has gained a setting that keeps hooks
// from running, or that changes what the gate finds in its environment.
func switchedOff(before, after string) bool {
	was, now := lenient(before), lenient(after)
	if !subset(switches(now), switches(was)) {
		return true
	}
	old, changed := members(was.Get("env")), members(now.Get("env"))
	return slices.ContainsFunc(slices.Concat(old, changed), func(m member) bool {
		matters := strings.HasPrefix(m.key, "SHGATE_") || m.key == "PATH" || m.key == "CLAUDE_CODE_SIMPLE"
		return matters && old.get(m.key).String() != changed.get(m.key).String()
	})
}

// switches names the settings of a JSON file that keep the gate's hooks from running.
func switches(root gjson.Result) []string {
	var on []string
	p := members(root)
	for _, key := range [...]string{"disableAllHooks", "allowManagedHooksOnly"} {
		if p.get(key).Bool() {
			on = append(on, key)
		}
	}
	hooks := members(p.get("hooksConfig"))
	if hooks.get("enabled").Type == gjson.False {
		on = append(on, "hooksConfig.enabled = false")
	}
	if slices.ContainsFunc(hooks.get("disabled").Array(), func(name gjson.Result) bool { return strings.Contains(name.Str, "shgate") }) {
		on = append(on, "shgate in hooksConfig.disabled")
	}
	return on
}

// lenient reads JSON that may have comments. What is not valid is empty.
func lenient(text string) gjson.Result {
	plain := string(pretty.Spec([]byte(strings.TrimPrefix(text, "\ufeff"))))
	if !valid(plain) {
		return gjson.Result{}
	}
	return gjson.Parse(plain)
}

func subset(some, all []string) bool {
	return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
}
