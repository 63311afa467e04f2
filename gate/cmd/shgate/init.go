package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/install"
	"github.com/shgate/shgate/gate/quote"
)

const initUsage = `Usage: shgate init [--host NAME]... [--shared | --user] [--mcp] [--reviewer NAME]...
                   [--dry-run] [--remove]

Writes a commented .shgate.toml if there is none, and adds the gate's hooks to
the host's settings, so that they hold in every directory and worktree of this
repository. By default nothing that is committed changes. All else in the files
stays, and running it again changes nothing.

The hosts are claude, codex, gemini, cursor, copilot and opencode, or all.

Examples:
  shgate init                         Claude Code, for this repository
  shgate init --host codex,gemini
  shgate init --shared                for everyone who clones the repository
  shgate init --mcp --reviewer code
  shgate init --remove --dry-run
`

//go:embed policy.toml
var policyTemplate string

func runInit(args []string) error {
	flags := newFlags("init", initUsage)
	names := flags.List("host", "set up the host `NAME` (default claude; with --remove, all)")
	shared := flags.Bool("shared", false, "also use the repository's committed settings")
	user := flags.Bool("user", false, "use your own settings, for every repository")
	mcp := flags.Bool("mcp", false, "also register shgate-mcp, which serves claims")
	reviewers := flags.List("reviewer", "also define a subagent for the review `NAME`")
	dryRun := flags.Bool("dry-run", false, "show the changes and make none")
	remove := flags.Bool("remove", false, "take the hooks and the MCP server out; the policy and reviewers stay")
	if err := parseOptions(flags, args); err != nil {
		return err
	}
	hosts, err := chooseHosts(splitList(*names), *remove)
	if err != nil {
		return misuse(flags, err.Error())
	}
	s := install.Setup{Finder: newFinder(), Hosts: hosts, Remove: *remove, Reviewers: splitList(*reviewers), Policy: policyTemplate}
	switch {
	case *shared && *user:
		return misuse(flags, "--shared and --user exclude each other")
	case *remove && (*mcp || len(*reviewers) > 0):
		return misuse(flags, "--remove takes neither --mcp nor --reviewer")
	case slices.ContainsFunc(s.Reviewers, func(name string) bool { return name != filepath.Base(name) || name[0] == '.' }):
		return misuse(flags, "a reviewer's name is a plain word")
	case *shared:
		s.Scope = host.Shared
	case *user:
		s.Scope = host.User
	}
	s.Repo, err = s.Finder.Find(".")
	if err == nil && s.Repo.WorkTree == "" {
		s.Repo, err = nil, errors.New("a bare repository has no place for settings")
	}
	if err != nil && !*user {
		return fmt.Errorf("%w; run shgate init in a checkout, or with --user", err)
	}
	s.Program, err = ownPath()
	if err == nil && *mcp {
		s.MCPProgram, err = mcpPath(s.Program)
	}
	if err != nil {
		return err
	}
	return setUp(s, *dryRun)
}

func splitList(values []string) []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(values, " "), ",", " "))
}

func chooseHosts(names []string, remove bool) ([]host.Name, error) {
	if len(names) == 0 && !remove {
		return []host.Name{host.Claude}, nil
	}
	if len(names) == 0 || slices.Contains(names, "all") {
		return host.Names(), nil
	}
	var hosts []host.Name
	for _, name := range names {
		h := host.Name(strings.TrimSuffix(strings.TrimSuffix(name, "-code"), "-cli"))
		if !slices.Contains(host.Names(), h) {
			return nil, fmt.Errorf("unknown host %q", name)
		}
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}

// ownPath prefers the name that was typed, which outlives an upgrade that moves
// a link's target.
func ownPath() (string, error) {
	program, err := exec.LookPath(os.Args[0])
	if err != nil {
		program, err = os.Executable()
	}
	if err != nil {
		return "", err
	}
	return filepath.Abs(program)
}

func mcpPath(shgate string) (string, error) {
	for _, name := range [...]string{filepath.Join(filepath.Dir(shgate), "shgate-mcp"), "shgate-mcp"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("shgate-mcp is neither beside shgate nor on PATH; install it first")
}

func setUp(s install.Setup, dryRun bool) error {
	run := s.Apply
	if dryRun {
		run = s.Plan
	}
	plan, err := run()
	for _, e := range plan.Edits {
		name := e.Path
		if s.Repo != nil {
			name = strings.TrimPrefix(name, s.Repo.WorkTree+"/")
		}
		if dryRun {
			fmt.Printf("would %s %s\n%s", e.Verb(), quote.Line(name), quote.Text(e.Diff()))
		} else {
			fmt.Printf("%sd %s\n", e.Verb(), quote.Line(name))
		}
	}
	if err != nil {
		return err
	}
	switch {
	case len(plan.Edits) == 0 && s.Remove:
		fmt.Println("nothing to remove here; --shared and --user choose other settings")
	case len(plan.Edits) == 0:
		fmt.Println("nothing to change")
	}
	if len(plan.Edits) > 0 || s.Remove {
		for _, note := range plan.Notes {
			fmt.Println(quote.Text(note))
		}
	}
	if s.Remove || dryRun {
		return nil
	}
	if err := s.Verify(); err != nil {
		return errors.New(quote.Text(err.Error()))
	}
	if len(plan.Edits) > 0 {
		fmt.Println("Restart the agent, then check the set-up with shgate doctor.")
		fmt.Println("To see what the gate would have denied in your agents' past sessions, run shgate-replay.")
	}
	return nil
}
