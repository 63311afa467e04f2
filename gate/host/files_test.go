package host

import (
	"slices"
	"strings"
	"testing"
)

func TestWeakened(t *testing.T) {
	installed := func(h Name) string {
		text, err := h.Install("", command)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	claude, codex, plugin := installed(Claude), installed(Codex), installed(Opencode)
	change := func(text, old, replacement string) string {
		if !strings.Contains(text, old) {
			t.Fatalf("no %s in %s", old, text)
		}
		return strings.Replace(text, old, replacement, 1)
	}
	const settings, first = "/app/.claude/settings.local.json", `"PreToolUse": [`
	const trust = "[hooks.state.x]\ntrusted_hash = \"a\"\n"
	for _, test := range []struct {
		path, before, after string
		want                bool
	}{
		{settings, claude, "", true},
		{settings, claude, claude + "}", true},
		{settings, claude, change(claude, "Write|", ""), true},
		{settings, claude, change(claude, "Monitor|", ""), true},
		{settings, claude, change(claude, `"timeout": 30`, `"timeout": 0.001`), true},
		{settings, claude, change(claude, `"onFailure": "block"`, `"async": true`), true},
		{settings, claude, change(claude, " hook", " hook || true"), true},
		{settings, claude, change(claude, "SubagentStop", "Other"), true},
		{settings, "", `{"disableAllHooks":true}`, true},
		{settings, "{}", `{"env":{"SHGATE_RULES__FORCE_PUSH":"off"}}`, true},
		{settings, claude, change(claude, "{", `{"model":"m","env":{"A":"b"},`), false},
		{settings, claude, change(claude, `"timeout": 30`, `"timeout": 60`), false},
		{settings, claude, change(claude, first, first+`{"hooks":[{"command":"lint"}]},`), false},
		{settings, "", claude, false},
		{settings, `{"model":"m"}`, "", false},
		{"/app/.codex/hooks.json", codex, change(codex, first, first+`{"hooks":[{"command":"lint"}]},`), true},
		{"/home/a/.codex/config.toml", "", "features.hooks = false\n", true},
		{"/home/a/.codex/config.toml", trust, "", true},
		{"/home/a/.codex/config.toml", trust, trust + "enabled = false\n", true},
		{"/home/a/.codex/config.toml", trust, "model = 'm'\n" + trust, false},
		{"/home/a/.gemini/settings.json", "", `{"hooksConfig":{"disabled":["shgate"]}} // off`, true},
		{"/home/a/.gemini/trustedFolders.json", "{}", `{"/app":"DO_NOT_TRUST"}`, true},
		{"/app/.opencode/plugins/shgate.js", plugin, change(plugin, "code === 0", "true"), true},
		{"/app/.git/" + EnrolmentFile, "codex\ngemini\n", "codex\n", true},
		{"/app/.git/" + EnrolmentFile, "codex\n", "codex\ngemini\n", false},
	} {
		files := Files(getenv, "/app/.git", "/app")
		i := slices.IndexFunc(files, func(f File) bool { return f.Path == test.path })
		if i < 0 || !IsSettingsName(test.path[strings.LastIndexByte(test.path, '/')+1:]) {
			t.Fatalf("%s is not listed", test.path)
		}
		if got := files[i].Weakened(test.before, test.after); got != test.want {
			t.Errorf("%s: got %v for the change to\n%s", test.path, got, test.after)
		}
	}
}

func TestTrustInCodex(t *testing.T) {
	in, err := Codex.Inspect(`{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"shgate hook"}]}]}}`)
	if err != nil {
		t.Fatal(err)
	}
	entry := codexTrustEntries("/h.json", in)[0]
	const table = "[hooks.state.\"/h.json:stop:0:0\"]"
	for before, undone := range map[string]bool{
		"": true, "# mine\r\nmodel = 'm'\r\n": true, "\ufeff[hooks.state.other]\ntrusted_hash = 'x'\n": true, "[hooks.state]\n": true,
		"model = 'm'": false, table + " # empty": false, "\ufeff" + table + "\ntrusted_hash = 'old' # why\n": false,
	} {
		after, err := TrustInCodex(before, "/h.json", in)
		file := readTOML(after)
		if err != nil || file.err != nil || file.get("hooks", "state", entry.key, "trusted_hash") != entry.hash || strings.Count(after, table) != 1 {
			t.Errorf("%q: got %q, %v", before, after, err)
		}
		if back := UntrustInCodex(after, "/h.json", in); undone && back != before {
			t.Errorf("%q came back as %q", before, back)
		}
	}
	for _, config := range []string{"hooks = {}\n", "[hooks]\nstate = { a = 1 }\n", "model = \n"} {
		if after, err := TrustInCodex(config, "/h.json", in); err == nil {
			t.Errorf("%q became %q", config, after)
		}
	}
}
