package doctor

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/install"
	"github.com/shgate/shgate/gate/internal/repo"
)

func (d *doctor) checkHosts() {
	for _, h := range host.Names() {
		sources := install.Sources(d.finder, h, d.site)
		wanted := install.EnrolledAt(d.finder, h, d.site) || slices.ContainsFunc(sources, func(s host.Source) bool { return s.Err == nil })
		for _, s := range sources {
			switch {
			case s.Err != nil && wanted && s.Skipped == "":
				d.say(Fail, h.Title(), "%s: %v", d.short(s.Path), s.Err)
			case s.Err != nil:
				d.say(Warn, h.Title(), "%s: %v", d.short(s.Path), s.Err)
			}
		}
		if wanted {
			d.hosts = append(d.hosts, h)
			d.checkHost(h, sources)
		}
	}
	if len(d.hosts) == 0 {
		d.say(Fail, "hooks", "no host runs the gate; run shgate init")
	}
}

func (d *doctor) checkHost(h host.Name, sources []host.Source) {
	off := h.SwitchedOff(d.site)
	if off != "" {
		d.say(Fail, h.Title(), "it runs no hook: %s", off)
	}
	running := slices.DeleteFunc(slices.Clone(sources), func(s host.Source) bool { return s.Skipped != "" })
	for _, s := range running {
		for _, event := range s.Idle {
			d.say(Fail, h.Title(), "the %s hook in %s decides nothing, because of its matcher, if or async; %s", event, d.short(s.Path), d.cure(h, s))
		}
	}
	guards := slices.DeleteFunc(slices.Clone(running), func(s host.Source) bool { return !install.InForce(s) })
	if len(guards) == 0 {
		d.explainNoGuard(h, sources)
		return
	}
	// Each is tried, since a broken one denies every command.
	sound := off == ""
	for _, s := range guards {
		sound = d.probe(h, s) && sound
	}
	if sound {
		d.say(OK, h.Title(), "the hook in %s denies %q and passes %q", d.short(guards[0].Path), d.forbidden(), harmless)
	}
	d.checkEvents(h, running, d.cure(h, guards[0]))
	if d.repo != nil {
		d.checkReach(h, guards)
	}
}

// cure names the run of init that rewrites a source.
func (d *doctor) cure(h host.Name, s host.Source) string {
	cure := "run shgate init --host " + string(h)
	switch {
	case s.User && !s.Enrolled():
		cure += " --user"
	case s.Path == h.Settings(host.Shared, d.site.Root, d.site.Getenv) && s.Command() == install.SharedCommand:
		cure += " --shared"
	}
	return cure + " again"
}

func (d *doctor) explainNoGuard(h host.Name, sources []host.Source) {
	explained := false
	for _, s := range sources {
		if s.Skipped != "" && s.Err == nil {
			d.say(Fail, h.Title(), "it skips the hook in %s, since %s; run shgate init --host %s", d.short(s.Path), s.Skipped, h)
			explained = true
		}
	}
	if !explained {
		d.say(Fail, h.Title(), "no hook sees its commands; run shgate init --host %s", h)
	}
}

func (d *doctor) checkEvents(h host.Name, running []host.Source, cure string) {
	has := func(kind host.Kind) bool {
		return slices.ContainsFunc(running, func(s host.Source) bool { return s.Commands[kind] != "" })
	}
	if !has(host.FileEdit) || !has(host.MCP) {
		d.say(Fail, h.Title(), "the hook does not see its file tools and MCP tools, as in an install by an older shgate; %s", cure)
	} else if i := slices.IndexFunc(running, func(s host.Source) bool { return install.InForce(s) && s.Commands[host.MCP] == "" }); i >= 0 {
		d.say(Warn, h.Title(), "the hooks in %s are from an older shgate; %s", d.short(running[i].Path), d.cure(h, running[i]))
	}
	switch {
	case len(d.policy.Reviews) == 0:
	case !h.Sends(host.SubagentStop):
		d.say(Warn, h.Title(), "it has no SubagentStop event, so reviewers earn no marker; use shgate review record, or a marker file")
	case !has(host.SubagentStop):
		d.say(Fail, h.Title(), "the SubagentStop hook is missing, so reviewers earn no marker; %s", cure)
	}
	switch {
	case !d.policy.Stop.Enabled:
	case !h.Sends(host.Stop):
		d.say(Warn, h.Title(), "nothing can block its stop, so [stop] has no effect there")
	case !has(host.Stop):
		d.say(Fail, h.Title(), "the stop hook is missing; %s", cure)
	}
}

// checkReach warns of the other places in the repository where the host would
// run no hook.
func (d *doctor) checkReach(h host.Name, guards []host.Source) {
	subdirectory := d.site
	subdirectory.Dir = filepath.Join(d.site.Root, "any subdirectory")
	places := []host.Site{subdirectory}
	listed, err := d.repo.Query(repo.Command{Args: []string{"worktree", "list", "--porcelain"}})
	if err != nil {
		d.say(Warn, h.Title(), "the other worktrees were not checked: %v", err)
	}
	if _, err := os.Stat(filepath.Join(d.site.Root, ".gitmodules")); err == nil && !slices.ContainsFunc(guards, func(s host.Source) bool { return s.User }) {
		d.say(Warn, h.Title(), "it runs no hook when started in a submodule; run shgate init --host %s", h)
	}
	for entry := range strings.SplitSeq(listed, "\n\n") {
		first, rest, _ := strings.Cut(entry, "\n")
		if root, ok := strings.CutPrefix(first, "worktree "); ok && rest != "bare" && !strings.Contains(rest, "\nprunable") {
			places = append(places, host.Site{Dir: root, Root: root, Main: d.site.Main, Getenv: d.site.Getenv})
		}
	}
	var open []string
	for _, site := range places {
		if site.Dir == d.site.Dir {
			continue
		}
		if off := h.SwitchedOff(site); off != "" && off != h.SwitchedOff(d.site) {
			d.say(Warn, h.Title(), "it runs no hook when started in %s: %s", d.short(site.Dir), off)
		} else if !slices.ContainsFunc(install.Sources(d.finder, h, site), install.InForce) {
			open = append(open, d.short(site.Dir))
		}
	}
	if len(open) > 0 {
		d.say(Warn, h.Title(), "it runs no hook when started in %s; run shgate init --host %s", strings.Join(open, " or "), h)
	}
}

const harmless = "git status"

func (d *doctor) forbidden() string {
	if d.policy.Mode(config.RuleForcePush) != config.Deny {
		return "shgate review record code" // which no policy allows
	}
	return "git push --force"
}

// probe runs an installed hook as the host would, and reports whether it works.
func (d *doctor) probe(h host.Name, s host.Source) bool {
	code, said := d.send(h, s, d.forbidden())
	if code != 2 || !strings.Contains(said, "shgate: denied") {
		d.say(Fail, h.Title(), "the hook in %s did not deny %q (exit %d: %.200s); %s", d.short(s.Path), d.forbidden(), code, said, d.cure(h, s))
		return false
	}
	code, said = d.send(h, s, harmless)
	if code != 0 || said != "" {
		d.say(Fail, h.Title(), "the hook in %s did not pass %q in silence (exit %d: %.200s)", d.short(s.Path), harmless, code, said)
		return false
	}
	return true
}

func (d *doctor) send(h host.Name, s host.Source, command string) (code int, said string) {
	ctx, cancel := context.WithTimeout(context.Background(), host.ShellTimeout*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", s.Commands[host.Shell])
	cmd.Dir, cmd.Stdin, cmd.WaitDelay = d.site.Dir, strings.NewReader(h.TrialPayload(command, d.site.Dir)), time.Second
	cmd.Env = slices.Clone(d.finder.Env)
	if name := h.ProjectVariable(); name != "" {
		cmd.Env = append(cmd.Env, name+"="+d.site.Dir)
	}
	out, err := cmd.CombinedOutput()
	if err != nil && len(out) == 0 {
		out = []byte(err.Error())
	}
	return cmd.ProcessState.ExitCode(), strings.TrimSpace(string(out))
}
