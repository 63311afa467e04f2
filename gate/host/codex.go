package host

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// weakerThan reports whether hooks that Codex ran under its old config.toml may
// not run under this one.
func (f tomlFile) weakerThan(old tomlFile) bool {
	for _, was := range old.settings {
		leaf := was.key[len(was.key)-1]
		trust := leaf == "trusted_hash" || leaf == "trust_level" && was.value == "trusted"
		if trust && f.get(was.key...) != was.value {
			return true
		}
	}
	for _, now := range f.settings {
		leaf := now.key[len(now.key)-1]
		off := now.value == "false" && (leaf == "hooks" || leaf == "codex_hooks" || leaf == "enabled" && now.key[0] == "hooks")
		if off && old.get(now.key...) != "false" {
			return true
		}
	}
	return false
}

// codexFiles returns the files that configure a session, the weakest first.
func codexFiles(s Site) []string {
	paths := []string{"/etc/codex/config.toml", CodexConfig(s.Getenv)}
	if codexTrusts(s) {
		for _, dir := range slices.Backward(upToRoot(s)) {
			paths = append(paths, filepath.Join(dir, ".codex/config.toml"))
		}
	}
	return paths
}

// CodexConfig returns the path of the user's config.toml.
func CodexConfig(getenv func(string) string) string {
	return filepath.Join(codexHome.dir(getenv), "config.toml")
}

// codexValue returns the value in force of the first of keys that a file sets,
// and that file.
func codexValue(s Site, keys ...string) (value, path string) {
	for _, path := range slices.Backward(codexFiles(s)) {
		text, _ := readFile(path) // then Codex cannot read it either
		settings := readTOML(text)
		for _, table := range [][]string{{"profiles", settings.get("profile")}, nil} {
			for _, key := range keys {
				if value := settings.get(append(table, strings.Split(key, ".")...)...); value != "" {
					return value, path
				}
			}
		}
	}
	return "", ""
}

func codexOff(s Site) string {
	if value, path := codexValue(s, "features.hooks", "features.codex_hooks"); value == "false" {
		return path + " sets hooks = false under [features]; take that out"
	}
	return ""
}

// CodexLoginShell reports whether Codex runs commands in a login shell.
func CodexLoginShell(s Site) bool {
	value, _ := codexValue(s, "allow_login_shell")
	return value != "false"
}

func codexTrusts(s Site) bool {
	text := s.homeFile(codexHome, "config.toml")
	settings := readTOML(text)
	level := func(dir string) string { return settings.get("projects", dir, "trust_level") }
	return cmp.Or(level(s.Dir), level(s.Root), level(s.Main)) == "trusted"
}

// codexSkips says why Codex does not run the hooks of a file that it reads.
func codexSkips(s Site, source Source) string {
	text := s.homeFile(codexHome, "config.toml")
	settings := readTOML(text)
	for _, t := range codexTrustEntries(source.Path, source.Installed) {
		switch {
		case settings.get("hooks", "state", t.key, "enabled") == "false":
			return "the hook is switched off in its /hooks"
		case settings.get("hooks", "state", t.key, "trusted_hash") != t.hash:
			return "the hook is not marked as trusted, as /hooks does"
		}
	}
	return ""
}

// A trustEntry is how Codex notes that the user has approved one hook.
type trustEntry struct{ key, hash string }

func (t trustEntry) header() string { return "\n[hooks.state." + jsonString(t.key) + "]\n" }

// codexTrustEntries returns the entries for the gate's hooks in the file at path.
// The hash is that of the hook as JSON, with Codex's defaults filled in.
func codexTrustEntries(path string, in Installed) []trustEntry {
	var entries []trustEntry
	for kind, event := range [...]string{Shell: "pre_tool_use", Stop: "stop", SubagentStop: "subagent_stop"} {
		if in.Commands[kind] == "" {
			continue
		}
		h := in.handlers[kind]
		handler := fields{"async": false, "timeout": 600}
		for _, m := range members(h.value) {
			handler[m.key] = m.value.Value()
		}
		identity := fields{"event_name": event, "hooks": []fields{handler}}
		if h.matcher != "" {
			identity["matcher"] = h.matcher
		}
		entries = append(entries, trustEntry{
			key:  fmt.Sprintf("%s:%s:%d:%d", path, event, h.group, h.index),
			hash: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(encode(identity)))),
		})
	}
	return entries
}

// TrustInCodex returns the text of the user's config.toml with the gate's hooks
// in the file at path marked as trusted. Without that Codex skips them in silence.
func TrustInCodex(config, path string, in Installed) (string, error) {
	for _, t := range codexTrustEntries(path, in) {
		var err error
		config, err = setTOML(config, []string{"hooks", "state", t.key}, t.header(), "trusted_hash", t.hash)
		if err != nil {
			return "", err
		}
	}
	return config, nil
}

// UntrustInCodex undoes [TrustInCodex].
func UntrustInCodex(config, path string, in Installed) string {
	for _, t := range codexTrustEntries(path, in) {
		config = removeTOML(config, t.header(), "trusted_hash", t.hash)
	}
	return config
}
