package testscripts

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shgate/shgate/testscripts/ghstub"
)

var update = flag.Bool("update", false, "rewrite the expected files in scripts")

// realGH is the gh that the stub hides, or "" if none is installed.
var realGH string

func TestMain(m *testing.M) {
	realGH, _ = exec.LookPath("gh")
	testscript.Main(m, map[string]func(){"gh": ghstub.Main})
}

func TestScripts(t *testing.T) {
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	programs := newPrograms(t, checkout)
	for _, dir := range scriptDirs(t) {
		t.Run(dir, func(t *testing.T) {
			t.Parallel()
			bin := programs.buildFor(t, dir)
			testscript.Run(t, testscript.Params{
				Dir:                 dir,
				Setup:               func(env *testscript.Env) error { return setUp(env, checkout, bin) },
				Cmds:                verbs,
				Condition:           condition,
				RequireExplicitExec: true,
				RequireUniqueNames:  true,
				UpdateScripts:       *update,
			})
		})
	}
}

func scriptDirs(t *testing.T) (dirs []string) {
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if name == "realhosts" { // make hosts runs these
			return fs.SkipDir
		}
		if dir := filepath.Dir(name); filepath.Ext(name) == ".txtar" && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return dirs
}

const gitConfig = `[user]
	name = Test
	email = test@example.invalid
[init]
	defaultBranch = main
`

// testKey finds a script's [testing.TB] among its values.
type testKey struct{}

// setUp completes a script's environment, of which testscript inherits only PATH.
func setUp(env *testscript.Env, checkout, bin string) error {
	t, ok := env.T().(testing.TB)
	if !ok {
		return errors.New("scripts must run under go test")
	}
	env.Values[testKey{}] = t
	home := filepath.Join(env.WorkDir, "home")
	env.Vars = append(env.Vars,
		"PATH="+bin+string(filepath.ListSeparator)+env.Getenv("PATH"),
		"HOME="+home,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
		"GIT_TERMINAL_PROMPT=0",
		"SHGATE_FUZZ_GH="+realGH, // the campaign runs it in the sandbox, against a mock
		"CHECKOUT="+checkout,
		"SAMPLES="+filepath.Join(checkout, "replay", "testdata", "samples"),
	)
	env.Defer(func() {
		if calls, err := os.ReadFile(filepath.Join(env.WorkDir, ghstub.Refused)); err == nil {
			t.Errorf("gh was called unexpectedly:\n%s", strings.TrimSpace(string(calls)))
		}
	})
	if err := os.MkdirAll(home, 0o755); err != nil {
		return err
	}
	file := filepath.Join(home, ".gitconfig")
	own, _ := os.ReadFile(file) // a script may bring its own settings, which win
	return os.WriteFile(file, fmt.Append(nil, gitConfig, string(own)), 0o644)
}
