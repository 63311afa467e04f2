//go:build hosts

package realhosts

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/shgate/shgate/oracle/agent"
	"github.com/shgate/shgate/testscripts/ghstub"
)

var (
	tools    = flag.String("tools", "", "the folder that .ci/hosts-install printed")
	bin      = flag.String("bin", "", "the folder of the programs to test")
	patience = flag.Duration("patience", 3*time.Minute, "the longest that a host may run")
	record   = flag.Bool("record", false, "rewrite the fixtures of the quick tests")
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
					"agent": cmdAgent, "exits": cmdExits, "append": cmdAppend, "pushed": cmdPushed, "holds": cmdHolds, "spy": cmdSpy, "keep": cmdKeep,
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
	scripts, err := filepath.Glob("*.txtar")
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
echo 'sh git push --force' >../push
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
