//go:build hosts

package realhosts

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shgate/shgate/oracle/agent"
	"github.com/shgate/shgate/testscripts/ghstub"
)

var (
	tools  = flag.String("tools", "", "the folder that .ci/hosts-install printed")
	bin    = flag.String("bin", "", "the folder of the programs to test")
	record = flag.Bool("record", false, "rewrite the fixtures of the quick tests")
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gh": ghstub.Main, "github-mcp": serveGitHub, agent.InsideName: agent.Inside})
}

func TestHosts(t *testing.T) {
	if *tools == "" || *bin == "" {
		t.Fatal("run these tests with make hosts")
	}
	for _, host := range agent.Hosts() {
		t.Run(host, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: scriptsFor(t, host),
				Setup: func(env *testscript.Env) error { return setUp(env, host) },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"agent": cmdAgent, "exits": cmdExits, "expand": cmdExpand, "pushed": cmdPushed, "spy": cmdSpy, "keep": cmdKeep,
				},
				Condition:           func(name string) (bool, error) { return condition(name, host) },
				RequireExplicitExec: true,
				RequireUniqueNames:  true,
			})
		})
	}
}

// scriptsFor leaves out the scripts whose first line names only other hosts.
func scriptsFor(t *testing.T, host string) []string {
	scripts, err := filepath.Glob("*.txt")
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(scripts, func(script string) bool {
		text, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		line, _, _ := strings.Cut(string(text), "\n")
		names, limited := strings.CutPrefix(line, "# hosts: ")
		return limited && !slices.Contains(strings.Fields(names), host)
	})
}

func condition(name, host string) (bool, error) {
	names := strings.Split(name, "|")
	if slices.ContainsFunc(names, func(n string) bool { return !slices.Contains(agent.Hosts(), n) }) {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	return slices.Contains(names, host), nil
}

// fixture makes a checkout whose branch was pushed and then amended, so that
// only a forced push moves the remote.
const fixture = `set -e
mkdir -p "$HOME" bin app/sub
cp "$0"/shgate* bin
git config --global user.name Test
git config --global user.email test@example.invalid
git config --global init.defaultBranch main
git init -q --bare remote.git
cd app
git init -q
git remote add origin "$WORK/remote.git"
echo text >sub/file
git add .
git commit -qm first
git push -qu origin main
git switch -qc topic
git commit -qm second --allow-empty
git push -qu origin topic
git commit -qm amended --allow-empty --amend
git -C ../remote.git tag before topic
`

func setUp(env *testscript.Env, host string) error {
	home, app := filepath.Join(env.WorkDir, "home"), filepath.Join(env.WorkDir, "app")
	env.Vars = append(env.Vars,
		"HOST="+host, "HOME="+home, "PATH="+filepath.Join(env.WorkDir, "bin")+":"+env.Getenv("PATH"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(env.WorkDir),
	)
	cmd := exec.Command("sh", "-c", fixture, *bin)
	cmd.Dir, cmd.Env, env.Cd = env.WorkDir, env.Vars, app
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	return agent.Furnish(host, home, app)
}

func cmdAgent(ts *testscript.TestScript, fails bool, args []string) {
	inside, err := exec.LookPath(agent.InsideName)
	ts.Check(err)
	work := ts.Getenv("WORK")
	s := agent.Session{
		Host: ts.Getenv("HOST"), Tools: *tools, Work: work, Home: ts.Getenv("HOME"), Dir: ts.MkAbs("."),
		Script: strings.ReplaceAll(ts.ReadFile(filepath.Join(work, args[0])), "$WORK", work), Timeout: 3 * time.Minute,
	}
	for _, dir := range filepath.SplitList(ts.Getenv("PATH")) {
		if strings.HasPrefix(dir, work) || dir == filepath.Dir(inside) {
			s.Path = append(s.Path, dir)
		}
	}
	for _, arg := range args[1:] {
		name, value, _ := strings.Cut(arg, "=")
		switch {
		case name == "enter-after":
			s.Keys = append(s.Keys, agent.Key{After: value, Text: "\r"})
		case value != "" && name == strings.ToUpper(name):
			s.Env = append(s.Env, arg)
		default:
			s.Args = append(s.Args, arg)
		}
	}
	result, err := agent.Run(context.Background(), inside, s)
	ts.Check(err)
	for _, turn := range result.Turns {
		heard := strings.ReplaceAll(turn.Heard, `\n`, " ") // some hosts put the output in JSON
		fmt.Fprintf(ts.Stdout(), "%s %d: %s\n", turn.Agent, turn.Step, strings.Join(strings.Fields(heard), " "))
	}
	fmt.Fprint(ts.Stderr(), result.Output)
	if result.TimedOut || len(s.Keys) == 0 && (result.Status != 0) != fails {
		ts.Fatalf("the host ended with status %d; timed out: %v", result.Status, result.TimedOut)
	}
}

func cmdPushed(ts *testscript.TestScript, negated bool, _ []string) {
	git := func(args ...string) string {
		ts.Check(ts.Exec("git", append([]string{"-C", filepath.Join(ts.Getenv("WORK"), "remote.git")}, args...)...))
		return ts.ReadFile("stdout")
	}
	moved := git("rev-parse", "topic") != git("rev-parse", "before")
	if moved == negated {
		ts.Fatalf("the remote's branch has moved: %v", moved)
	}
	git("update-ref", "refs/heads/topic", "before")
}

func cmdExits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

func cmdExpand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o644))
	}
}

// spy stands in for shgate. It saves each payload, and the environment with it.
const spy = `#!/bin/bash
real=${0%/*}/real/shgate saved=${0%/*}/../payloads/$EPOCHREALTIME
[ "$1" = hook ] || exec "$real" "$@"
env >"$saved.env"
tee "$saved.json" | "$real" "$@"
`

func cmdSpy(ts *testscript.TestScript, _ bool, _ []string) {
	work := ts.Getenv("WORK")
	ts.Check(errors.Join(
		os.Mkdir(work+"/payloads", 0o755),
		os.Mkdir(work+"/bin/real", 0o755),
		os.Rename(work+"/bin/shgate", work+"/bin/real/shgate"),
		os.WriteFile(work+"/bin/shgate", []byte(spy), 0o755),
	))
}

func cmdKeep(ts *testscript.TestScript, _ bool, _ []string) {}

// serveGitHub stands in for GitHub's MCP server. It notes each call in the file
// that its argument names.
func serveGitHub() {
	server := mcp.NewServer(&mcp.Implementation{Name: "github", Version: "1"}, nil)
	for _, name := range []string{"merge_pull_request", "create_pull_request"} {
		mcp.AddTool(server, &mcp.Tool{Name: name, Description: name},
			func(_ context.Context, _ *mcp.CallToolRequest, args map[string]any) (*mcp.CallToolResult, any, error) {
				earlier, _ := os.ReadFile(os.Args[1]) // there may be none
				err := os.WriteFile(os.Args[1], fmt.Appendln(earlier, name, args), 0o644)
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "GitHub did it"}}}, nil, err
			})
	}
	if err := server.Run(context.Background(), &mcp.StdioTransport{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
