package tamper

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/rules"
)

const insteadOfHooks = "Leave the hooks on, and fix what they report."

func isHookName(name string) bool { return call.OneOf(name, action.GuardHooks) }

// A removedHook is the finding on a hook that a later call may yet put back.
type removedHook struct {
	path string
	rules.Finding
}

// Settle returns the findings on the git hooks that were removed and have not
// been put back. It is called before each git call, and at the command's end.
func (g *Guard) Settle() []rules.Finding {
	var found []rules.Finding
	for _, hook := range g.removed {
		found = append(found, hook.Finding)
	}
	g.removed = nil
	return found
}

// gitHooks applies the no-verify rule to the files of hooks that git now runs.
// To install or update one passes.
func (g *Guard) gitHooks(c files.Change, repos []*repo.Repo) []rules.Finding {
	for _, r := range repos {
		p, _ := r.Policy()
		mode := p.Mode(config.RuleNoVerify)
		if mode == config.Off || !mayReachHooks(c, r) {
			continue
		}
		finding := rules.Finding{Rule: string(config.RuleNoVerify), Ask: mode == config.Ask, Instead: insteadOfHooks}
		hooks, err := activeHooks(r)
		if err != nil {
			finding.Rule, finding.What = rules.Unclear, "The gate could not look up which git hooks this would change: "+err.Error()
			return []rules.Finding{finding}
		}
		for _, hook := range hooks {
			if !c.Reaches(hook.path) {
				continue
			}
			finding.What = sentence(c, g.short(hook.path), "so git would no longer run that hook's checks")
			switch {
			case c.Op == files.Remove || c.Op == files.Move:
				g.removed = append(g.removed, removedHook{hook.path, finding})
			case c.Op == files.Chmod && hook.executed && stopsRunning(c), c.Op == files.Write && checksNothing(c):
				return []rules.Finding{finding}
			case c.Op == files.Write:
				g.removed = slices.DeleteFunc(g.removed, func(h removedHook) bool { return h.path == hook.path })
			}
		}
	}
	return nil
}

// mayReachHooks spares most changes the run of git that tells where the hooks are.
func mayReachHooks(c files.Change, r *repo.Repo) bool {
	file := string(c.Path)
	if isHookName(path.Base(file)) || c.Reaches(r.CommonDir+"/hooks/pre-commit") {
		return true
	}
	if !c.Recursive || !disk.IsDir(file) {
		return false
	}
	return strings.Contains(file, "hook") || mayTrackHooks(r)
}

// mayTrackHooks reports whether the repository's own configuration names a directory of hooks.
func mayTrackHooks(r *repo.Repo) bool {
	settings, _ := disk.Text(r.CommonDir + "/config")
	return strings.Contains(strings.ToLower(settings), "hookspath")
}

// A hook is a file that git runs, or that husky has a shell read.
type hook struct {
	path     string
	executed bool
}

func activeHooks(r *repo.Repo) ([]hook, error) {
	settings, err := r.Config()
	if err != nil {
		return nil, err
	}
	dir := r.HooksDir(string(settings.HooksPath()))
	var hooks []hook
	for name := range strings.FieldsSeq(action.GuardHooks) {
		file := physical(path.Join(dir, name))
		if info, err := os.Stat(file); err != nil || info.Mode()&0o100 == 0 {
			continue
		}
		hooks = append(hooks, hook{file, true})
		if target, err := repo.Physical(file); err == nil && target != file {
			hooks = append(hooks, hook{target, true})
		}
		if script := physical(path.Join(dir, "..", name)); path.Base(dir) == "_" && disk.Exists(script) {
			hooks = append(hooks, hook{script, false})
		}
	}
	return hooks, nil
}

// checksNothing reports whether a hook is replaced by one that succeeds at once.
func checksNothing(c files.Change) bool {
	if c.From == "/dev/null" || path.Base(string(c.From)) == "true" {
		return true
	}
	for line := range strings.Lines(string(c.Text)) {
		switch line = strings.TrimSpace(line); {
		case line == "exit 0" || line == "exit":
			return true
		case line != "" && line != "true" && line != ":" && line[0] != '#':
			return false
		}
	}
	return true
}

// uninstalled returns the changes of a hook manager's command that removes hooks.
func (g *Guard) uninstalled(c call.Call) []files.Change {
	if len(c.Args) < 2 || c.Args[1].Word != "uninstall" || !c.Dir.Known() {
		return nil
	}
	r, err := g.Finder.Find(string(c.Dir))
	if err != nil {
		return nil
	}
	hooks, _ := activeHooks(r) // without git the manager does nothing either
	var changes []files.Change
	for _, hook := range hooks {
		changes = append(changes, files.Change{Op: files.Remove, Path: call.Word(hook.path)})
	}
	return changes
}
