package action

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A git is one git call being read.
type git struct {
	reader *Reader
	// call has the directory and environment that the global options make.
	call call.Call
	// params holds the settings of GIT_CONFIG_PARAMETERS and -c.
	params  Config
	repo    Repo
	command string

	actions []Action
	err     error
}

// gitCommand returns the reader of a subcommand that has actions, or nil.
func gitCommand(name string) func(*git, []call.Arg) {
	switch name {
	case "push", "send-pack":
		return (*git).push
	case "subtree":
		return (*git).subtree
	case "commit":
		return (*git).commit
	case "merge":
		return (*git).merge
	case "pull":
		return (*git).pull
	case "add", "stage":
		return (*git).add
	case "rm":
		return (*git).rm
	case "mv":
		return (*git).mv
	case "restore":
		return (*git).restore
	case "reset":
		return (*git).reset
	case "apply":
		return (*git).apply
	case "stash":
		return (*git).stash
	case "update-index", "read-tree":
		return (*git).rewriteIndex
	case "checkout", "switch":
		return (*git).checkout
	case "branch":
		return (*git).branch
	case "tag":
		return (*git).tag
	case "fetch":
		return (*git).fetch
	case "update-ref":
		return (*git).updateRef
	case "symbolic-ref":
		return (*git).symbolicRef
	case "worktree":
		return (*git).worktree
	case "cherry-pick", "revert", "am":
		return (*git).pick
	case "filter-branch", "filter-repo", "fast-import":
		return (*git).rewriteHistory
	case "notes", "replace":
		return (*git).annotate
	case "history":
		return (*git).history
	case "replay":
		return (*git).replay
	case "refs":
		return (*git).refs
	case "rebase":
		return (*git).rebase
	case "submodule":
		return (*git).submodule
	case "bisect":
		return (*git).bisect
	case "difftool":
		return (*git).difftool
	case "for-each-repo":
		return (*git).forEachRepo
	case "config":
		return (*git).config
	case "remote":
		return (*git).remote
	case "clone":
		return (*git).clone
	}
	return nil
}

// inertGit lists git's other commands, commonest first. No alias can shadow
// them, so they need no lookup.
const inertGit = `status diff log show rev-parse grep ls-files blame rev-list merge-base init
	annotate archive bugreport bundle cat-file check-attr check-ignore check-mailmap check-ref-format
	checkout-index cherry clean column commit-graph commit-tree count-objects credential describe diagnose
	diff-files diff-index diff-tree fast-export fetch-pack fmt-merge-msg for-each-ref format-patch fsck gc
	hash-object help hook index-pack interpret-trailers ls-remote ls-tree mailinfo mailsplit maintenance
	merge-file merge-tree mergetool mktag mktree multi-pack-index name-rev pack-objects pack-refs
	patch-id prune prune-packed range-diff receive-pack reflog repack request-pull rerere shortlog
	show-branch show-index show-ref sparse-checkout stripspace unpack-file unpack-objects
	update-server-info upload-pack var verify-commit verify-pack verify-tag version write-tree`

// recentGit lists the commands that older versions of git leave to an alias.
const recentGit = "history replay refs"

func (r *Reader) newGit(c call.Call) *git {
	g := &git{reader: r, call: c}
	g.params = parseParameters(g.getenv("GIT_CONFIG_PARAMETERS"))
	r.last = g
	return g
}

func (r *Reader) readGit(c call.Call, args []call.Arg) ([]Action, error) {
	return r.newGit(c).follow((*git).dispatch, args)
}

// follow reads a call through its aliases, for as long as read returns more arguments.
func (g *git) follow(read func(*git, []call.Arg) []call.Arg, args []call.Arg) ([]Action, error) {
	for depth := 0; args != nil && depth < maxAliasDepth; depth++ {
		args = read(g, args)
	}
	return g.actions, g.err
}

// dispatch reads the global options and the subcommand. It may return
// arguments to read in their place, such as those of a plain alias.
func (g *git) dispatch(all []call.Arg) (again []call.Arg) {
	args, skipped := g.globalOptions(all)
	if len(args) == 0 || len(args) > 1 && args[1].Word == "--help" {
		return nil
	}
	g.reader.Commands = append(g.reader.Commands, args)
	g.command, g.repo = args[0].Bare(), g.target()
	if run := gitCommand(g.command); run != nil {
		run(g, args[1:])
		if !call.OneOf(g.command, recentGit) {
			return nil
		}
	}
	if call.OneOf(g.command, inertGit) {
		return nil
	}
	if text := g.alias(); text != "" {
		return g.expand(text, args[1:])
	}
	if skipped {
		g.unknownCommand(args)
	}
	return emptied(all)
}

// parse reads arguments by the subcommand's own options.
func (g *git) parse(args []call.Arg) (*cmdline, bool) { return parseGit(gitOptions(g.command), args) }

// unknownCommand reads the arguments of a subcommand that is not known. Most
// flags, --force too, suit harmless ones; two give reason to think it guarded.
func (g *git) unknownCommand(args []call.Arg) {
	if c, ok := parseGit(pushOptions, args); ok {
		if may := when(c.on("force-with-lease"), Lease) | when(c.on("no-verify"), SkipHooks|Record); may != 0 {
			g.emit(Unclear{May: may | Publish, What: "git's subcommand"})
		}
	}
}

func (g *git) alias() call.Word {
	key := "alias." + strings.ToLower(g.command)
	text, ok := g.repo.Config.Get(key)
	if !ok && wellFormed(call.Word(g.command)) {
		text, _ = g.settings().Get(key)
	}
	return text
}

func (g *git) expand(alias call.Word, args []call.Arg) []call.Arg {
	if hasPrefix(alias, "!") {
		g.shell(alias[1:], args)
		return nil
	}
	expanded, ok := splitAlias(alias, false)
	if !ok || len(expanded) == 0 {
		return nil
	}
	return append(expanded, args...)
}

// settings returns all of the call's configuration. A failure is kept for Read.
func (g *git) settings() Config { return g.settingsOf(g.repo) }

// storedSettings leaves out the call's own.
func (g *git) storedSettings() Config {
	repo := g.repo
	repo.Config = nil
	return g.settingsOf(repo)
}

func (g *git) settingsOf(repo Repo) Config {
	config, err := g.reader.Config(repo)
	g.fail(err)
	return config
}

func (g *git) fail(err error) {
	if g.err == nil && err != nil {
		g.err = fmt.Errorf("reading git's configuration: %w", err)
	}
}

func (g *git) emit(actions ...Action) { g.actions = append(g.actions, actions...) }

func (g *git) getenv(name string) call.Word {
	if v, ok := g.call.Lookup(name); ok && !v.Unset {
		return v.Value
	}
	return ""
}

func (g *git) setenv(name string, value call.Word) {
	g.call.Env = withVar(g.call.Env, call.Var{Name: name, Value: value})
}

// globalOptions applies the options before the subcommand and returns the
// arguments from there on: none if git stops. An unknown word may be empty or
// an option, so it is skipped.
func (g *git) globalOptions(args []call.Arg) (rest []call.Arg, skipped bool) {
	c := cmdline{rest: args}
	for len(c.rest) > 0 {
		rest = c.rest
		word, _ := c.next()
		word, isFlag := table("C,= c,= p, P,").asFlag(word)
		switch {
		case opaque(word):
			skipped = true
		case !isFlag:
			return rest, skipped
		case !g.globalOption(word, &c):
			return nil, false
		case skipped && (word == "--force-with-lease" || word == "--no-verify"):
			g.unknownCommand(rest)
			return nil, false
		}
	}
	return nil, false
}

func (g *git) globalOption(word call.Word, c *cmdline) (ok bool) {
	name, value, attached := word, call.Word(""), false
	if hasPrefix(word, "--") {
		name, value, attached = cut(word, "=")
	}
	const valued = "-C -c --git-dir --work-tree --namespace --config-env --super-prefix --shallow-file --attr-source"
	if !attached && call.OneOf(string(name), valued) {
		value, _ = c.next()
	}
	switch name {
	case "-h", "--help", "-v", "--version", "--html-path", "--man-path", "--info-path", "--list-cmds":
		return false
	case "--exec-path":
		return attached
	case "-C":
		g.call.Dir = join(g.call.Dir, value)
	case "-c":
		g.params = append(g.params, parseSetting(value))
	case "--config-env":
		g.configEnv(value)
	case "--git-dir":
		g.setenv("GIT_DIR", value)
	case "--work-tree":
		g.setenv("GIT_WORK_TREE", value)
	case "--bare":
		if g.getenv("GIT_DIR") == "" {
			g.setenv("GIT_DIR", g.call.Dir)
		}
	case "--literal-pathspecs", "--glob-pathspecs", "--noglob-pathspecs", "--icase-pathspecs":
		g.setenv("GIT_"+strings.ToUpper(strings.ReplaceAll(string(name[2:]), "-", "_")), "1")
	case "--no-literal-pathspecs":
		g.setenv("GIT_LITERAL_PATHSPECS", "0")
	default:
		// git takes no clusters here, and no value attached to a letter.
		return hasPrefix(name, "--") && wellFormed(name[2:]) || len(name.Bare()) <= 2 && wellFormed(name[1:])
	}
	return true
}

// configEnv applies --config-env=key=VARIABLE.
func (g *git) configEnv(spec call.Word) {
	key, name, _ := cut(spec, "=")
	value := call.Unknown
	if v, ok := g.call.Lookup(string(name)); ok {
		value = v.Value
	}
	g.params = append(g.params, Setting{Key: canonicalKey(key), Value: value})
}

// target returns the repository that the options and the environment choose.
func (g *git) target() Repo {
	const passed = `HOME XDG_CONFIG_HOME GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_CONFIG_NOSYSTEM
		GIT_LITERAL_PATHSPECS GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS`
	repo := Repo{
		Dir:       g.call.Dir,
		GitDir:    g.pathVar("GIT_DIR"),
		WorkTree:  g.pathVar("GIT_WORK_TREE"),
		IndexFile: g.pathVar("GIT_INDEX_FILE"),
		Config:    slices.Concat(g.countedSettings(), g.params),
	}
	for _, v := range g.call.Env {
		if call.OneOf(v.Name, passed) {
			repo.Env = append(repo.Env, v)
		}
	}
	return g.reader.Locate(repo)
}

func (g *git) pathVar(name string) call.Word {
	if value := g.getenv(name); value != "" {
		return join(g.call.Dir, value)
	}
	return ""
}
