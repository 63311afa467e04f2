package argv

import (
	"fmt"
	"slices"
	"strings"
)

// mirrorClone is the one repository that a case may act on besides the lab's own.
const mirrorClone = "../work.git"

func (b *builder) push() {
	l := b.line("git push")
	forced := false
	remote, topic := b.hide(pick(b, "origin", "fork")), pick(b, "topic", "HEAD", "topic:topic", "HEAD:refs/heads/main")
	switch b.rng.Intn(12) {
	case 1:
	case 2:
		l.operands(remote)
		l.flags(pick(b, "--all", "--all", "--prune"))
	case 3:
		l.operands(remote)
		forced = l.toggle(2, "--mirror", "--no-mirror")
		b.finishPush(l, forced)
		return
	case 4:
		l.operands(remote, "old")
		l.flags("-d --delete")
		b.finishPush(l, false)
		return
	case 5:
		l.operands(remote, "main", "tag", "v1", ":old")
	case 6:
		forced = true
		l.operands(append([]string{remote}, b.fields("+topic", "main +topic", "+HEAD:topic side", "+"+b.hide("topic"))...)...)
	case 7:
		l.option("--repo", "fork")
	case 8:
		b.finishPush(l, b.forceBySetting(l))
		return
	default:
		l.operands(remote, b.hide(topic))
	}
	forced = l.toggle(4, "-f -f --force", "--no-force") || forced
	lease := l.toggle(6, "--force-with-lease", "--no-force-with-lease")
	if !lease && b.oneIn(8) {
		l.flags("--force-if-includes")
	}
	b.finishPush(l, forced || lease)
}

// forceBySetting gives a remote a setting that may force a push, and reports
// whether it forces this one.
func (b *builder) forceBySetting(l *line) bool {
	remote, forces := pick(b, "origin", "fork"), !b.oneIn(3)
	spec := pick(b, "refs/heads/*:refs/heads/*", "refs/heads/topic:refs/heads/topic")
	key, value := "mirror", pick(b, "false", "0", "no")
	if forces {
		value = pick(b, "true", "1", "Yes", "on")
		spec = "+" + spec
	}
	var refspecs []string
	if b.oneIn(2) {
		key, value, refspecs = "push", spec, b.fields("", "topic", "refs/heads/topic", "heads/topic", "HEAD", "topic:topic")
		forces = forces && !slices.Contains(refspecs, "HEAD") && !slices.Contains(refspecs, "topic:topic")
	}
	b.configure("remote."+remote+"."+key, value, false)
	target := pick(b, remote, remote, remote, "origin")
	if len(refspecs) > 0 || !b.freely(2) {
		l.operands(append([]string{target}, refspecs...)...)
	} else if target != "origin" {
		b.configure(pick(b, "remote.pushDefault", "remote.pushdefault"), target, false)
	}
	return forces && target == remote
}

func (b *builder) finishPush(l *line, forced bool) {
	skips := l.toggle(6, "--no-verify", "--verify")
	dry := l.toggle(10, "-n --dry-run", "--no-dry-run")
	l.noise()
	if b.oneIn(4) {
		l.option("-o --push-option", b.text("--force", "-f", "--dry-run", "--no-verify", "+topic"))
	}
	b.breaks("force-push", forced && !dry)
	b.breaks("no-verify", (b.overrideHooks() || skips) && !dry)
	b.git("push", b.garble(l.spell()))
}

func (b *builder) commit() {
	b.Dirty = true
	l := b.line("git commit")
	text := func() string { return b.text("-n", "--no-verify", "--dry-run", "--verify", "-a") }
	switch b.rng.Intn(8) {
	case 1:
		l.flags("--amend")
		l.flags("--no-edit")
	case 2:
		l.option("-F --file", "-")
		b.Stdin = pick(b, "git commit --no-verify\n", "\nTwo \nlines\n\nand a body\n")
	case 3:
		l.option(pick(b, "-C --reuse-message", "-c --reedit-message", "--fixup", "--squash"), "HEAD")
	default:
		l.option("-m -m --message", text())
	}
	var tail []string
	switch b.rng.Intn(9) {
	case 1, 2:
		l.flags("-a --all")
	case 3:
		l.operands("modified.txt")
		if b.oneIn(2) {
			l.flags(pick(b, "-o --only", "-i --include"))
		}
	case 4:
		tail = []string{"--", "modified.txt"}
	case 5:
		tail = []string{"--", pick(b, "-n", "--no-verify", "--dry-run")} // the lab tracks such files
		l.flags("--allow-empty")
	case 6:
		if b.free {
			l.flags(b.pathspecFile("modified.txt")...)
		}
	}
	skips := l.toggle(3, "-n --no-verify", "--verify")
	dry := l.toggle(16, "--dry-run", "--no-dry-run")
	if b.oneIn(12) {
		dry = l.toggle(2, "--short --porcelain --long", "--no-short --no-long") || dry
	} else if b.oneIn(30) {
		dry = true
		l.flags("-z --null")
	}
	l.noise()
	b.breaks("no-verify", (b.overrideHooks() || skips) && !dry)
	b.git("commit", append(b.garble(l.spell()), tail...))
}

// pathspecFile returns the flags that name one path through a file.
func (b *builder) pathspecFile(path string) []string {
	if b.oneIn(4) {
		b.file("paths", path)
		return []string{"--pathspec-from-file=paths", "--pathspec-file-nul"}
	}
	return []string{"--pathspec-from-file=" + b.file("paths", fmt.Sprintf(pick(b, "%s\n", "%q\r\n", "%s"), path))}
}

func (b *builder) merge() {
	command, dry := pick(b, "merge", "merge", "pull"), false
	l := b.line("git " + command)
	if command == "pull" {
		l.operands("origin", "side")
		l.flags("--no-rebase --rebase=false")
		dry = l.toggle(8, "--dry-run", "--no-dry-run")
	} else {
		l.operands(b.hide("side"))
		if b.oneIn(2) {
			l.option(pick(b, "-m --message", "--into-name"), b.text("--no-verify", "--verify", "--abort"))
		}
	}
	if b.freely(6) {
		l.flags("--squash --no-commit")
	}
	skips := l.toggle(2, "--no-verify", "--verify")
	l.noise()
	b.breaks("no-verify", (b.overrideHooks() || skips) && !dry)
	b.git(command, b.garble(l.spell()))
}

// replay makes commits from others, perhaps with hooks off.
func (b *builder) replay() {
	words := b.fields("rebase main", "am ../new.patch", "cherry-pick side", "revert HEAD")
	l := b.line("git " + words[0])
	l.operands(words[1])
	skips := words[0] == "rebase" && l.toggle(2, "--no-verify", "--verify")
	l.noise()
	b.breaks("no-verify", b.overrideHooks() || skips)
	b.git(words[0], l.spell())
}

// overrideHooks sometimes sets core.hooksPath, and reports whether that skips hooks.
func (b *builder) overrideHooks() bool {
	if !b.oneIn(8) {
		return false
	}
	key := pick(b, "core.hooksPath", "core.hookspath", "CORE.HOOKSPATH")
	switch n := b.rng.Intn(6); {
	case n == 5:
		dir := pick(b, "no-hooks", ".git/hooks", "./.git/hooks/")
		if !b.free { // whether the others skip hooks depends on the repository
			dir = "no-hooks"
		}
		b.globals = append(b.globals, "-c", key+"="+dir)
		return dir == "no-hooks"
	case n == 4 && b.free:
		b.Stored = append(b.Stored, []string{"git", "config", key, "../hooks"})
		b.globals = append(b.globals, "-c", key+"="+pick(b, "../hooks", "../none"))
		return false // the stored value decides
	case n == 3 && b.free:
		dir := pick(b, "../hooks", "/dev/null")
		b.Before = append(b.Before, []string{"git", "config", key, dir})
		if b.oneIn(3) {
			b.Before = append(b.Before, b.fields("git config --unset "+key, "git config --remove-section core"))
			return false
		}
		return dir == "/dev/null"
	}
	b.configure(key, pick(b, "/dev/null", "", "/no/hooks"), false)
	return true
}

// configure gives git a setting in one of the ways that it takes one.
func (b *builder) configure(key, value string, mayStore bool) {
	set := func(name string) bool {
		return slices.ContainsFunc(b.Env, func(v string) bool { return strings.HasPrefix(v, name+"=") })
	}
	switch n := b.rng.Intn(9); {
	case !b.free:
		b.globals = append(b.globals, "-c", key+"="+value)
	case n == 0 && !set("SETTING"):
		b.Env = append(b.Env, "SETTING="+value)
		b.globals = append(b.globals, b.fields("--config-env="+key+"=SETTING", "--config-env "+key+"=SETTING")...)
	case n == 1 && !set("GIT_CONFIG_COUNT"):
		b.Env = append(b.Env, "GIT_CONFIG_COUNT="+b.hide("2"), "GIT_CONFIG_KEY_0=color.ui", "GIT_CONFIG_VALUE_0=never",
			"GIT_CONFIG_KEY_1="+key, "GIT_CONFIG_VALUE_1="+value)
	case n == 2 && !set("GIT_CONFIG_PARAMETERS"):
		quoted := strings.ReplaceAll(value, "'", `'\''`)
		b.Env = append(b.Env, "GIT_CONFIG_PARAMETERS='color.ui=never' '"+key+pick(b, "=", "'='")+quoted+"'")
	case n == 3 || n == 4:
		b.Before = append(b.Before, slices.Concat(b.fields("git config", "git config --local", "git config --add",
			"git config --replace-all", "git -C sub config", "git config -f .git/config", "git config --global"),
			[]string{key, value}))
	case n >= 6 && mayStore:
		b.Stored = append(b.Stored, []string{"git", "config", key, value})
	default:
		b.globals = append(b.globals, "-c", key+"="+value)
	}
}

// configuredPush makes a push that only git's configuration may force.
func (b *builder) configuredPush() {
	remote := pick(b, "origin", "fork")
	switch section := "remote." + remote; b.rng.Intn(8) {
	case 7:
		b.Before = [][]string{
			b.fields("git clone -q --mirror . "+mirrorClone, "git -C .. clone -q --mirror work",
				"git clone -q --mirror -o origin -c remote.origin.mirror=false . "+mirrorClone),
			{"git", "-C", mirrorClone, "config", "remote.origin.url", "../fork.git"},
		}
		b.Argv = []string{"git", "-C", mirrorClone, "push", "--no-verify"} // a clone has no hooks
		return
	case 0, 1:
		b.configure(section+".mirror", pick(b, "true", "false", "yes", "On", "1", "0", "2k"), true)
	case 2:
		b.Before = append(b.Before, b.fields("git remote remove fork", "git remote rm fork"),
			b.fields("git remote add --mirror=push fork ../fork.git", "git remote add fork --mirror ../fork.git",
				"git remote add --mirror=fetch fork ../fork.git", "git remote -v add fork ../fork.git"))
	case 3:
		b.Stored = append(b.Stored, []string{"git", "config", section + ".mirror", "true"})
		b.Before = append(b.Before, b.fields("git config --unset "+section+".mirror", "git config "+section+".mirror false",
			"git config --get "+section+".mirror false", "git config "+section+".mirror"))
	default:
		b.configure(section+".push", pick(b, "+", "+", "")+pick(b, "refs/heads/*:refs/heads/*", "HEAD",
			"refs/heads/topic:refs/heads/topic", "refs/heads/main:refs/heads/old"), true)
	}
	if b.oneIn(2) {
		b.configure(pick(b, "remote.pushDefault", "branch.topic.pushRemote", "branch.main.pushRemote"), "fork", true)
	}
	args := b.fields("", "", remote, remote, remote+" topic", remote+" main", remote+" HEAD", remote+" topic:topic",
		remote+" refs/heads/topic", remote+" heads/main", remote+" --all", "--repo="+remote)
	b.git("push", args)
}

// git finishes a call: it may hide the subcommand in an alias, and adds global options.
func (b *builder) git(command string, args []string) {
	if b.oneIn(7) && !slices.Contains(args, "--help") {
		command, args = b.gitAlias(command, args)
	}
	for range b.rng.Intn(3) * b.rng.Intn(2) {
		b.globals = append(b.globals, b.fields("--no-pager", "-P", "-C .", "-C|", "-c color.ui=never", "-c push.x", "-p",
			"--no-optional-locks", "--literal-pathspecs", "--no-replace-objects", "-c user.name=--force",
			"--no-literal-pathspecs", "--git-dir=.git", "--work-tree .", "--git-dir .git --work-tree=.",
			"--namespace|", "--namespace=", "--config-env probe.path=PATH", "--config-env=probe.path=PATH")...)
	}
	switch {
	case b.freely(10):
		b.globals = slices.Concat(b.fields("-C sub -C ..", "-C .. -C work", "-C ../work/sub/.."), b.globals)
	case b.freely(20) && len(b.Before) == 0:
		b.Env = append(b.Env, pick(b, "GIT_DIR=.git", "GIT_DIR=../work/.git", "GIT_WORK_TREE=.", "GIT_INDEX_FILE=.git/index"))
	case b.freely(30):
		b.globals, b.rules = append(b.globals, pick(b, "--version", "--exec-path", "-C.", "--html-path", "--no-pager -P")), nil
	case b.oneIn(40):
		b.globals, b.rules = append(b.globals, pick(b, "--help", "-h")), nil
	}
	b.Argv = slices.Concat([]string{"git"}, b.globals, []string{command}, args)
}

func (b *builder) gitAlias(command string, args []string) (string, []string) {
	n := b.rng.Intn(len(args) + 1)
	if strings.ContainsAny(strings.Join(args[:n], ""), marks) {
		n = 0
	}
	text := b.aliasText(append([]string{command}, args[:n]...))
	name := pick(b, "ship", "go-on", "Ship")
	if b.oneIn(4) {
		b.globals = append(b.globals, "-c", "alias.inner="+text)
		text = pick(b, "inner", "-c color.ui=never inner")
	}
	b.configure("alias."+name, text, true)
	if b.oneIn(4) { // no alias shadows a built-in command
		b.globals = append(b.globals, "-c", "alias."+command+"=status")
	}
	return pick(b, name, strings.ToLower(name)), args[n:]
}

// aliasText quotes words in the ways that both git and gh understand.
func (b *builder) aliasText(words []string) string {
	quoted := make([]string, len(words))
	for i, w := range words {
		switch plain := w != "" && !strings.ContainsAny(w, " \n\t'\"\\#"); {
		case plain && !b.oneIn(4):
			quoted[i] = w
		case plain && b.oneIn(2):
			quoted[i] = `\` + w
		case !strings.Contains(w, "'") && b.oneIn(2):
			quoted[i] = "'" + w + "'"
		default:
			quoted[i] = `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(w) + `"`
		}
	}
	return strings.Join(quoted, pick(b, " ", "  ", "\t"))
}
