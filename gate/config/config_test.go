package config

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const full = `base_branch = "trunk"
protected_branches = ["main", "release/*"]

[rules]
pr-merge = "ask" # a comment

[title]
max_length = 50

[[review]]
name = "code"
before = [
  "push",
  "stop",
]

[[forbid]]
command = "terraform destroy"
reason = """
A person
does this."""

[stop]
enabled = true
ci_timeout = "90s"
`

func mustParse(t *testing.T, text string) *Policy {
	t.Helper()
	p, err := Parse("f", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestParse(t *testing.T) {
	p := mustParse(t, full)
	if p.BaseBranch != "trunk" || p.Mode(RulePRMerge) != Ask || !p.Stop.Enabled || p.Stop.CITimeout != 90*time.Second ||
		len(p.ReviewsBefore(BeforeStop)) != 1 || p.Reviews[0].Per != PerCommit || p.Forbids[0].Reason != "A person\ndoes this." {
		t.Errorf("got %+v", p)
	}
	if got := p.Origin("stop.enabled").String(); got != "f:24" {
		t.Errorf("origin %s", got)
	}
	if windows := mustParse(t, "\ufeff"+strings.ReplaceAll(full, "\n", "\r\n")); !reflect.DeepEqual(windows.Settings(), p.Settings()) {
		t.Errorf("with BOM and CRLF: %+v", windows)
	}
	inline := mustParse(t, `stop = {enabled = true}`+"\n"+`forbid = [{command = "a"}, {command = "b"}]`)
	if !inline.Stop.Enabled || len(inline.Forbids) != 2 {
		t.Errorf("inline tables: %+v", inline)
	}
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"[stop]\nenabled = true,\n":                      "f:2: not valid TOML",
		"wrappers = [\n\"a\"\n":                          "not valid TOML",
		"\n\n[stop]\nenable = true":                      `f:4: unknown key "stop.enable" (did you mean "stop.enabled"?)`,
		"[stop]\nbase_branch = 'x'":                      "f:2: unknown key \"stop.base_branch\" (base_branch belongs above the first table)",
		"wrappers\u00a0= []":                             `in "wrappers\u00a0= []"`,
		"[rule]\n":                                       `f:1: unknown table "rule" (did you mean "rules"?)`,
		"[rules]\nforce-push = 'no'":                     `f:2: rules.force-push must be deny, ask or off, not "no"`,
		"[rules]\nforce-push = false":                    "f:2: rules.force-push must be a string",
		"stop.enabled = 'true'":                          "f:1: stop.enabled must be true or false",
		"stop.max_blocks = -1":                           "must not be negative",
		"stop.max_blocks = 010":                          "f:1: ",
		"wrappers = 'rtk'":                               "f:1: wrappers must be a list",
		"base_branch = '--all'":                          "not a branch name",
		"title.pattern = '('":                            "f:1: title.pattern is not valid",
		"stop.skip_paths = ['[']":                        "not a valid glob",
		"wrappers = []\nwrappers = []":                   "f:2: wrappers is set twice",
		"[stop]\n[push]\n[stop]":                         "f:3: stop is set twice",
		"[review]\nname = 'a'":                           "f:1: write [[review]]",
		"\n[[forbid]]\nreason = 'x'":                     "f:2: [[forbid]] needs a command",
		"[[review]]\nname = 'a'\n[[review]]\nname = 'a'": "f:3: a second [[review]]",
		"[[review]]\nname = 'a'\nmarker = '../{sha}'":    "f:3: review.marker must be a path within",
		"\xff\xfe[\x00":                                  "f:1: the file is UTF-16",
		"a = " + strings.Repeat("[", MaxSize-4):          "f:1: ",
	} {
		if p, err := Parse("f", []byte(text)); p == nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestRulesTurnOnWithTheirSettings(t *testing.T) {
	for _, tt := range []struct {
		text string
		rule Rule
		want Mode
	}{
		{"", RuleForcePush, Deny}, {"", RulePRTitle, Off}, {"", RuleProtectedBranch, Off},
		{"title.conventional = true", RulePRTitle, Deny}, {"title.conventional = false", RulePRTitle, Off},
		{"title.pattern = 'x'", RulePRTitle, Deny}, {"protected_branches = ['main']", RuleProtectedBranch, Deny},
		{"rules.review = 'off'\n[[review]]\nname = 'a'", RuleReview, Off},
	} {
		if got := mustParse(t, tt.text).Mode(tt.rule); got != tt.want {
			t.Errorf("%q: %s is %s", tt.text, tt.rule, got)
		}
	}
}

func TestVariables(t *testing.T) {
	p, err := Load(Source{Env: Env{
		"SHGATE_AGENT=a", "SHGATE_STOP__ENABLED=1", "SHGATE_STOP__REQUIRE_COMMITTED=", "SHGATE_WRAPPERS=a, b", `SHGATE_STOP__SKIP_PATHS=["{a,b}"]`,
	}})
	if err != nil || !p.Stop.Enabled || !p.Stop.RequireCommitted ||
		!slices.Equal(p.Wrappers, []string{"a", "b"}) || !slices.Equal(p.Stop.SkipPaths, []string{"{a,b}"}) {
		t.Errorf("got %+v, %v", p, err)
	}
	for _, v := range []string{"SHGATE_STOP__ENABLE=1", "SHGATE_STOP__ENABLED=maybe", "SHGATE_FORBID__COMMAND=x", "SHGATE_WRAPPERS=[a"} {
		name, _, _ := strings.Cut(v, "=")
		if _, err := Load(Source{Env: Env{v}}); err == nil || !strings.HasPrefix(err.Error(), name+": ") {
			t.Errorf("%s: got %v", v, err)
		}
	}
}

func TestFileThatCannotBeReadIsAFault(t *testing.T) {
	for name, create := range map[string]func(string) error{
		"directory":     func(file string) error { return os.Mkdir(file, 0o755) },
		"pipe":          func(file string) error { return syscall.Mkfifo(file, 0o644) },
		"dangling link": func(file string) error { return os.Symlink("gone", file) },
		"too large":     func(file string) error { return os.WriteFile(file, []byte(strings.Repeat("\n", MaxSize+1)), 0o644) },
	} {
		root := t.TempDir()
		if err := create(filepath.Join(root, SharedFile)); err != nil {
			t.Fatal(err)
		}
		if p, err := Load(Source{Shared: ReadFile(filepath.Join(root, SharedFile))}); err == nil || !p.InRepo {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		if _, err := Parse("f", []byte(full)); err != nil {
			b.Fatal(err)
		}
	}
}
