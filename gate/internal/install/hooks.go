package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/quote"
)

// SharedCommand goes to other machines, so it relies on PATH. The others name
// the program, since a host that was started from a desktop may have another PATH.
const SharedCommand = "shgate hook"

// install plans hooks that hold wherever in the repository the host is started.
// Few hosts read a checkout's settings from every directory and worktree, and
// whether or not it is trusted. The others also get a hook in the user's
// settings, which acts only in the repositories that are enrolled.
func (p *planner) install(h host.Name) {
	command := quote.Word(p.Program) + " hook"
	if p.Scope == host.User {
		p.addHooks(h, p.userFile(h), command)
		return
	}
	shared := h.Settings(host.Shared, p.Repo.WorkTree, p.getenv)
	root, everywhere := h.LocalRoot(p.site())
	local := h.Settings(host.Local, root, p.getenv)
	if _, err := os.Stat(filepath.Join(p.Repo.WorkTree, ".gitmodules")); err == nil {
		everywhere = false // a host started in a submodule takes that for the project
	}
	if p.Scope == host.Shared {
		p.exclude(p.Repo.WorkTree, shared, false)
		p.addHooks(h, shared, SharedCommand)
		p.note("Commit the shared settings. They do not hold everywhere on their own, so have each person run shgate init too.")
	}
	committed := p.committed(root, local)
	isShared := p.installed(h, shared).Command() == SharedCommand
	own := p.installed(h, local).Command()
	if committed || !everywhere {
		users := p.enrol(h, command)
		if h.Merges() {
			command = users
		}
	} else if isShared && (own == "" || own == SharedCommand) {
		p.addLocalHooks(h, root, local, SharedCommand) // so that the host merges the two
		return
	}
	// Shared hooks need no local ones beside them, and are not made local again.
	if !committed && (!isShared || own != "" && own != SharedCommand) {
		p.addLocalHooks(h, root, local, command)
	}
}

func (p *planner) userFile(h host.Name) string { return h.Settings(host.User, "", p.getenv) }

// installed returns no hooks for a file that the host cannot read either.
func (p *planner) installed(h host.Name, path string) host.Installed {
	in, _ := h.Inspect(p.text(path))
	return in
}

func (p *planner) addLocalHooks(h host.Name, root, path, command string) {
	p.excludeIfOwn(root, path)
	p.addHooks(h, path, command)
}

// excludeIfOwn hides a file from git, unless it is the user's and meant to be committed.
func (p *planner) excludeIfOwn(root, path string) {
	if _, absent := os.Lstat(path); absent != nil || isPrivate(path) {
		p.exclude(root, path, true)
	}
}

func isPrivate(path string) bool { return strings.Contains(filepath.Base(path), ".local.") }

func (p *planner) addHooks(h host.Name, path, command string) {
	p.edit(path, func(text string) (string, error) { return h.Install(text, command) })
	if h != host.Codex {
		return
	}
	config, in := host.CodexConfig(p.getenv), p.installed(h, path)
	before := p.text(config)
	for _, name := range spellings(path) {
		p.edit(config, func(text string) (string, error) { return host.TrustInCodex(text, name, in) })
	}
	if p.text(config) != before {
		p.note("Codex runs only hooks that are marked as trusted, so the gate's are, in %s.", config)
	}
}

// spellings returns a path as given and, if that differs, with the links in its
// directory resolved.
func spellings(path string) []string {
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return []string{path}
	}
	return slices.Compact([]string{path, filepath.Join(dir, filepath.Base(path))})
}

// enrol returns the command of the user's hook.
func (p *planner) enrol(h host.Name, command string) string {
	path := p.userFile(h)
	// A hook that the user installed for every repository stays so.
	if in := p.installed(h, path); in.Enrolled() || in.Command() == "" {
		command = host.EnrolledCommand(quote.Word(p.Program))
		p.note("The hooks in your own settings act only in the repositories where you ran shgate init.")
	}
	p.addHooks(h, path, command)
	p.setLine(enrolmentFile(p.Repo), string(h), true)
	p.setLine(p.roll(h), p.Repo.CommonDir, true)
	return command
}

// roll is the file that lists the repositories enrolled for a host, so that the
// last to leave can take the user's hook out.
func (p *planner) roll(h host.Name) string { return p.Finder.UserState().Path("enrolled/" + string(h)) }

func (p *planner) remove(h host.Name) {
	if p.Scope == host.User {
		p.removeHooks(h, p.userFile(h))
		return
	}
	main, everywhere := h.LocalRoot(p.site())
	if p.Scope == host.Shared {
		shared, local := h.Settings(host.Shared, p.Repo.WorkTree, p.getenv), h.Settings(host.Local, main, p.getenv)
		if p.installed(h, shared).Command() == "" {
			p.removeHooks(h, shared)
			return
		}
		p.removeHooks(h, shared)
		// What came with the shared hooks goes with them, unless there are local ones.
		switch own := p.installed(h, local).Command(); {
		case everywhere && own == SharedCommand:
			p.removeHooks(h, local)
		case own == "":
			p.leave(h)
		}
		return
	}
	for _, root := range slices.Compact([]string{p.Repo.WorkTree, main}) {
		if path := h.Settings(host.Local, root, p.getenv); !p.committed(root, path) {
			p.removeHooks(h, path)
			p.releaseIfNotPrivate(root, path)
		}
	}
	p.leave(h)
}

func (p *planner) releaseIfNotPrivate(root, path string) {
	if !isPrivate(path) {
		p.exclude(root, path, false)
	}
}

func (p *planner) removeHooks(h host.Name, path string) {
	in := p.installed(h, path)
	p.edit(path, h.Remove)
	if h == host.Codex && in.Command() != "" {
		for _, name := range spellings(path) {
			p.edit(host.CodexConfig(p.getenv), func(text string) (string, error) { return host.UntrustInCodex(text, name, in), nil })
		}
	}
}

// leave ends the repository's enrolment.
func (p *planner) leave(h host.Name) {
	p.setLine(enrolmentFile(p.Repo), string(h), false)
	path := p.userFile(h)
	if !filepath.IsAbs(path) {
		return
	}
	alone := strings.TrimSpace(p.text(p.roll(h))) == p.Repo.CommonDir
	p.setLine(p.roll(h), p.Repo.CommonDir, false)
	switch in := p.installed(h, path); {
	case in.Enrolled() && alone:
		p.removeHooks(h, path)
	case !in.Enrolled() && in.Command() != "":
		p.note("%s still runs the gate in every repository; shgate init --user --remove takes that out.", h.Title())
	}
}

// Verify reports the hosts that would still run no hook after the set-up, for a
// reason that only the user can take away.
func (s Setup) Verify() error {
	var errs []error
	for _, h := range s.Hosts {
		if why := h.SwitchedOff(s.site()); why != "" {
			errs = append(errs, fmt.Errorf("the hooks are installed, but %s will not run them: %s", h.Title(), why))
		} else if !slices.ContainsFunc(Sources(s.Finder, h, s.site()), InForce) {
			errs = append(errs, fmt.Errorf("the hooks are installed, but %s will not run them; shgate doctor says why", h.Title()))
		}
	}
	return errors.Join(errs...)
}
