package action

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// GuardHooks lists the hooks that can stop a commit, a merge, a rebase or a push.
const GuardHooks = "pre-commit commit-msg prepare-commit-msg pre-merge-commit pre-push pre-rebase pre-applypatch applypatch-msg"

const hooksPath = "core.hookspath"

// The variables that make a hook manager skip hooks: husky, lefthook, pre-commit,
// prek, overcommit, hk, simple-git-hooks and their like, and the names that are
// usual in plain hooks.
const (
	skipIfOff = `HUSKY LEFTHOOK HK VITE_GIT_HOOKS`
	skipIfOn  = `SKIP PREK_SKIP SKIP_CHECK SKIP_CHECKS LEFTHOOK_EXCLUDE HK_SKIP_STEP HK_SKIP_STEPS HK_SKIP_HOOK HK_SKIP_HOOKS
		HUSKY_SKIP_HOOKS OVERCOMMIT_DISABLE OVERCOMMIT_DISABLED SKIP_SIMPLE_GIT_HOOKS GITHOOKS_DISABLE
		CAPTAINHOOK_SKIP_HOOKS SKIP_HOOKS SKIP_GIT_HOOKS NO_VERIFY`
)

// HookVariable reports whether a variable can switch a repository's hooks off.
func HookVariable(name string) bool { return call.OneOf(name, skipIfOff) || call.OneOf(name, skipIfOn) }

// skipsHooks says whether a variable, as it is set, switches hooks off.
func skipsHooks(v call.Var) truth {
	off := scalar(v.Value).is("0", "false")
	switch {
	case v.Unset || v.Value == "":
	case call.OneOf(v.Name, skipIfOff):
		return off
	case call.OneOf(v.Name, skipIfOn):
		return yes - off
	}
	return no
}

// hooksOff returns the option, variable or setting by which a call that runs
// hooks goes without them, or "".
func (g *git) hooksOff(c *cmdline) string {
	if c.on("no-verify") {
		return "--no-verify"
	}
	for _, v := range g.call.Env {
		switch skipsHooks(v) {
		case yes:
			return v.Name
		case maybe:
			g.emit(Unclear{May: SkipHooks, What: "the value of " + v.Name})
		}
	}
	if g.leavesHooksDir() {
		return "core.hooksPath"
	}
	if slices.ContainsFunc(g.repo.Config, Setting.disablesHook) {
		return "a hook.* setting"
	}
	// The call's own settings, or its choice of configuration files, may hide stored hooks.
	if slices.ContainsFunc(g.repo.Config, Setting.namesHook) || slices.ContainsFunc(g.repo.Env, g.choosesConfig) {
		usual := g.repo
		usual.Config, usual.Env = nil, nil
		g.compareHooks(g.settingsOf(usual), g.settings())
	}
	return ""
}

// choosesConfig reports whether one of [Repo.Env] changes the files that git reads.
func (g *git) choosesConfig(v call.Var) bool {
	return !strings.HasSuffix(v.Name, "_PATHSPECS") && !slices.Contains(g.reader.Env, v.Name+"="+string(v.Value))
}

// leavesHooksDir reports whether the call, or an earlier one, points
// core.hooksPath away from the repository's hooks.
func (g *git) leavesHooksDir() bool {
	if dir, ok := g.repo.Config.Get(hooksPath); ok {
		return dir == "" || dir == "/dev/null" || !dir.Known() || !g.isHooksDir(dir)
	}
	// Storing the path is how hooks are installed, unless it leads to none.
	edits, err := g.reader.edited(nil, g.repo, "core.")
	g.fail(err)
	dir, ok := edits.Get(hooksPath)
	return ok && (dir == "" || hasPrefix(dir, "/") && dir.Known() && !g.hasHooks(dir))
}

// isHooksDir reports whether dir is where the repository has its hooks anyway.
func (g *git) isHooksDir(dir call.Word) bool {
	usual, ok := g.storedSettings().Get(hooksPath)
	if !ok {
		usual = ".git/hooks"
	}
	return path.Clean(string(join(g.repo.Dir, dir))) == path.Clean(string(join(g.repo.Dir, usual)))
}

func (g *git) hasHooks(dir call.Word) bool {
	for hook := range strings.FieldsSeq(GuardHooks) {
		if read(g.call, join(dir, call.Word(hook))).Bare() != "" {
			return true
		}
	}
	return false
}

// compareHooks emits what a change of configuration does to the hooks.
func (g *git) compareHooks(before, after Config) {
	from, to := before.HooksPath(), after.HooksPath()
	if from != to {
		g.emit(MoveHooks{Repo: g.repo, From: from, To: to})
	}
	for _, s := range before {
		name, isEvent := strings.CutSuffix(s.Key, ".event")
		if !s.namesHook() || !isEvent || !call.OneOf(string(s.Value), GuardHooks) {
			continue
		}
		command := before.hookCommand(name, s.Value)
		if command != "" && command != after.hookCommand(name, s.Value) {
			g.emit(DropHook{Repo: g.repo, By: name})
			return
		}
	}
}

// HooksPath returns the directory that core.hooksPath names, or "" for git's own.
func (c Config) HooksPath() call.Word {
	dir, ok := c.Get(hooksPath)
	if ok && dir == "" {
		return "/" // git then looks for /pre-commit
	}
	return dir
}

// hookCommand returns what the hook of a section, such as "hook.lint", runs on
// an event, or "".
func (c Config) hookCommand(section string, event call.Word) call.Word {
	runs := false
	for _, value := range c.All(section + ".event") {
		runs = value == event || runs && value != "" // an empty value clears the list
	}
	for _, key := range [...]string{section + ".enabled", "hook." + string(event) + ".enabled"} {
		if _, set := c.Get(key); set && !c.Bool(key) {
			runs = false
		}
	}
	if command, _ := c.Get(section + ".command"); runs {
		return command
	}
	return ""
}

func (s Setting) namesHook() bool { return strings.HasPrefix(s.Key, "hook.") }

func (s Setting) disablesHook() bool {
	return s.namesHook() && strings.HasSuffix(s.Key, ".enabled") && !strings.HasPrefix(s.Key, "hook.post-") && !Config{s}.Bool(s.Key)
}

// mergesUnverified reports whether a setting gives --no-verify to a branch's merges.
func (s Setting) mergesUnverified() bool {
	if !strings.HasPrefix(s.Key, "branch.") || !strings.HasSuffix(s.Key, ".mergeoptions") {
		return false
	}
	args, _ := splitAlias(s.Value, false)
	c, ok := parseGit(mergeOptions, args)
	return ok && c.on("no-verify")
}

// mergeHooksOff is [git.hooksOff] for a merge, which also takes options from a setting.
func (g *git) mergeHooksOff(c *cmdline) string {
	_, chosen := c.last("no-verify")
	if chosen || !slices.ContainsFunc(g.repo.Config, Setting.mergesUnverified) {
		return g.hooksOff(c)
	}
	branch, err := g.reader.branch(g.repo)
	g.fail(err)
	for _, s := range g.repo.Config {
		if s.mergesUnverified() && (branch == "" || ("branch." + branch + ".mergeoptions").Covers(s.Key)) {
			return "branch.*.mergeOptions"
		}
	}
	return g.hooksOff(c)
}

// editHooks emits what an edit of the stored configuration does to the hooks. It
// is called before the edit is remembered.
func (g *git) editHooks(e edit) {
	if e.adds() && e.mergesUnverified() {
		g.emit(DropHook{Repo: g.repo, By: "branch.*.mergeOptions"})
	}
	if e.Key == hooksPath || e.Key == "core." || e.namesHook() {
		before := g.storedSettings()
		after := e.apply(slices.Clone(before))
		// The earlier edit may be this very call on another path, as after a cd that may fail.
		if e.Key == hooksPath && before.HooksPath() == after.HooksPath() {
			before, _ = g.reader.stored(g.repo) // storedSettings has kept a failure
		}
		g.compareHooks(before, after)
	}
}
