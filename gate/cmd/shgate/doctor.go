package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/repo"
)

const doctorUsage = `Usage: shgate doctor

Checks that the gate is really on in this repository: the policy loads, the base
branch exists, each installed hook denies a forbidden command and passes a
harmless one, and the shim, if there is one, comes first on PATH. The exit status
is 1 if a check fails; a warning leaves it 0.

Example:
  shgate init && shgate doctor
`

// A doctor prints the result of each check.
type doctor struct {
	repo   *repo.Repo // nil outside a checkout
	root   string
	policy *config.Policy
	failed bool
}

func (d *doctor) say(result, topic, format string, args ...any) {
	fmt.Printf("%-4s  %s: %s\n", result, topic, gate.Printable(fmt.Sprintf(format, args...)))
}

func (d *doctor) fail(topic, format string, args ...any) {
	d.failed = true
	d.say("FAIL", topic, format, args...)
}

func runDoctor(args []string) error {
	if err := parseOptions(newFlags("doctor", doctorUsage), args); err != nil {
		return err
	}
	var d doctor
	finder := newFinder()
	r, err := finder.Find(".")
	switch {
	case err == nil && r.WorkTree != "":
		d.repo, d.root = r, r.WorkTree
	case err == nil || repo.NotFound(err):
		d.say("warn", "repository", "not in a checkout, so only your own settings are checked")
		if d.root, err = os.Getwd(); err != nil {
			return err
		}
	default:
		return err
	}
	d.checkPolicy(finder)
	d.checkBase()
	d.checkHosts()
	d.checkShim()
	if d.failed {
		return exitCode(1)
	}
	return nil
}

func (d *doctor) checkPolicy(finder *repo.Finder) {
	var err error
	switch d.policy, err = finder.Policy(d.repo); {
	case err != nil:
		d.fail("policy", "%v", err)
	case d.policy.InRepo:
		d.say("ok", "policy", "the repository's policy loads")
	default:
		d.say("ok", "policy", "no %s, so the defaults and your own settings hold", config.SharedFile)
	}
}

func (d *doctor) checkBase() {
	if d.repo == nil {
		return
	}
	needed := d.policy.BaseBranch != "" || d.policy.Stop.Enabled
	switch base, err := d.repo.Base(d.policy.BaseBranch, "origin"); {
	case errors.Is(err, repo.ErrNoBase) && !needed:
		d.say("warn", "base branch", "%v", err)
	case err != nil:
		d.fail("base branch", "%v", err)
	case !base.Remote && len(d.policy.ReviewsBefore(config.BeforePush)) > 0:
		d.say("warn", "base branch", "%s is only local, so every pushed commit needs its reviews", base)
	default:
		d.say("ok", "base branch", "%s", base)
	}
}

func (d *doctor) checkHosts() {
	found := false
	for _, h := range host.Names() {
		var paths []string
		for _, scope := range [...]host.Scope{host.Local, host.Shared, host.User} {
			if path := h.Settings(scope, d.root, os.Getenv); !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		found = d.checkHost(h, paths) || found
	}
	if !found {
		d.fail("hooks", "no host runs the gate; run shgate init")
	}
}

// checkHost reports whether any of a host's settings files runs the gate.
func (d *doctor) checkHost(h host.Name, paths []string) bool {
	var installed [host.MCP + 1]bool
	var faults []string
	for _, path := range paths {
		text, err := readIfExists(path)
		var in host.Installed
		if err == nil {
			in, err = h.Inspect(text)
		}
		path = strings.TrimPrefix(path, d.root+"/")
		if err != nil {
			faults = append(faults, path+": "+err.Error())
		} else if in.Disabled {
			faults = append(faults, path+" sets disableAllHooks")
		}
		for _, event := range in.Idle {
			d.fail(h.Title(), "the %s hook in %s decides nothing, because of its matcher or async; run shgate init --host %s", event, path, h)
		}
		for kind, command := range in.Commands {
			installed[kind] = installed[kind] || command != ""
		}
		if command := in.Commands[host.Shell]; command != "" {
			d.probe(h, path, command)
		}
	}
	for _, fault := range faults {
		if installed[host.Shell] {
			d.fail(h.Title(), "%s", fault)
		} else {
			d.say("warn", h.Title(), "%s", fault)
		}
	}
	if installed[host.Shell] {
		d.checkEvents(h, installed[:])
	}
	return installed[host.Shell]
}

func (d *doctor) checkEvents(h host.Name, installed []bool) {
	switch {
	case len(d.policy.Reviews) == 0:
	case !h.Sends(host.SubagentStop):
		d.say("warn", h.Title(), "it has no SubagentStop event, so reviewers earn no marker; use shgate review record, or a marker file")
	case !installed[host.SubagentStop]:
		d.fail(h.Title(), "the SubagentStop hook is missing, so reviewers earn no marker; run shgate init --host %s", h)
	}
	switch {
	case !d.policy.Stop.Enabled:
	case !h.Sends(host.Stop):
		d.say("warn", h.Title(), "nothing can block its stop, so [stop] has no effect there")
	case !installed[host.Stop]:
		d.fail(h.Title(), "the stop hook is missing; run shgate init --host %s", h)
	}
	if h == host.Codex {
		d.say("note", h.Title(), "it skips the hook until you trust it in /hooks, which cannot be checked from here")
	}
}

// probe runs an installed hook as the host would.
func (d *doctor) probe(h host.Name, path, command string) {
	const harmless = "git status"
	forbidden := "git push --force"
	if d.policy.Mode(config.RuleForcePush) != config.Deny {
		forbidden = "shgate review record code" // which no policy allows
	}
	if code, said := d.send(command, h.ShellPayload(forbidden, d.root)); code != 2 || !strings.Contains(said, "shgate: denied") {
		d.fail(h.Title(), "the hook in %s did not deny %q (exit %d: %.200s)", path, forbidden, code, said)
	} else if code, said := d.send(command, h.ShellPayload(harmless, d.root)); code != 0 || said != "" {
		d.fail(h.Title(), "the hook in %s did not pass %q in silence (exit %d: %.200s)", path, harmless, code, said)
	} else {
		d.say("ok", h.Title(), "the hook in %s denies %q and passes %q", path, forbidden, harmless)
	}
}

func (d *doctor) send(command, payload string) (code int, said string) {
	ctx, cancel := context.WithTimeout(context.Background(), host.ShellTimeout*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = d.root, strings.NewReader(payload), time.Second
	cmd.Env = append(os.Environ(), "CLAUDE_PROJECT_DIR="+d.root)
	out, err := cmd.CombinedOutput()
	if err != nil && len(out) == 0 {
		out = []byte(err.Error())
	}
	return cmd.ProcessState.ExitCode(), strings.TrimSpace(string(out))
}

func (d *doctor) checkShim() {
	env, installed := os.Environ(), false
	for _, name := range [...]string{"git", "gh"} {
		var real, shim string
		for path, isShim := range repo.Programs(name, env) {
			switch {
			case isShim && shim == "" && real != "":
				d.fail("shim", "%s comes after %s on PATH, so it is never used", path, real)
				shim = path
			case isShim && shim == "":
				d.say("ok", "shim", "%s comes first on PATH", path)
				shim = path
			case !isShim && real == "":
				real = path
			}
		}
		if installed = installed || shim != ""; real == "" && name == "git" {
			d.fail("git", "the real git is not on PATH")
		}
	}
	if !installed {
		d.say("note", "shim", "not on PATH, so calls from make or other programs are not seen; shgate shim install DIR adds it")
	}
}
