package action

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

func (g *git) stage(s Stage) {
	s.Repo, s.Command = g.repo, g.command
	g.emit(s)
}

// pathspecs returns the given operands, or the lines of --pathspec-from-file.
func (g *git) pathspecs(c *cmdline, operands []call.Word) []call.Word {
	name := c.value("pathspec-from-file")
	if name == "" {
		return operands
	}
	if name != "-" {
		name = join(g.call.Dir, name)
	}
	text := read(g.call, name)
	if !text.Known() { // a NUL between paths reads as a hole too
		return []call.Word{call.Unknown}
	}
	if c.on("pathspec-file-nul") {
		return []call.Word{text}
	}
	var paths []call.Word
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		if unquoted, err := strconv.Unquote(line); err == nil && line[0] == '"' {
			line = unquoted
		}
		paths = append(paths, call.Word(line))
	}
	return paths
}

const addOptions table = `n,dry-run v,verbose i,interactive p,patch e,edit f,force u,update renormalize
	N,intent-to-add A,all ignore-removal refresh ignore-errors ignore-missing sparse chmod= warn-embedded-repo
	pathspec-from-file= pathspec-file-nul U,unified=+ inter-hunk-context=+`

func (g *git) add(args []call.Arg) {
	c, ok := parseGit(addOptions, args)
	if !ok || c.on("dry-run", "refresh") && !c.on("edit", "interactive", "patch") { // those pay the others no heed
		return
	}
	// --ignore-removal is --no-all, and the other way round.
	last, chosen := c.last("all", "ignore-removal")
	all := chosen && (last.name == "all") != last.off
	s := Stage{
		Op:            StageAdd,
		Paths:         g.pathspecs(c, c.operands),
		All:           all,
		IgnoreRemoval: chosen && !all,
		Update:        c.on("update", "renormalize"),
		Force:         c.on("force"),
		IntentToAdd:   c.on("intent-to-add"),
		Interactive:   c.on("interactive", "patch", "edit"),
	}
	if len(s.Paths) > 0 || s.All || s.Update || s.Interactive {
		g.stage(s)
	}
}

const rmOptions table = `n,dry-run q,quiet cached f,force r, ignore-unmatch sparse pathspec-from-file=
	pathspec-file-nul`

func (g *git) rm(args []call.Arg) {
	if c, ok := parseGit(rmOptions, args); ok && !c.on("dry-run") {
		if paths := g.pathspecs(c, c.operands); len(paths) > 0 {
			g.stage(Stage{Op: StageRemove, Paths: paths, Worktree: !c.on("cached")})
		}
	}
}

func (g *git) mv(args []call.Arg) {
	c, ok := parseGit("v,verbose n,dry-run f,force k, sparse", args)
	switch {
	case !ok || c.on("dry-run"):
	case len(c.operands) > 1:
		g.stage(Stage{Op: StageMove, Paths: c.operands})
	case !c.operand(0, "").Known():
		g.stage(Stage{Op: StageOther})
	}
}

const restoreOptions table = `s,source= S,staged W,worktree ignore-unmerged overlay q,quiet
	recurse-submodules? progress m,merge conflict= 2,ours! 3,theirs! p,patch ignore-skip-worktree-bits
	pathspec-from-file= pathspec-file-nul U,unified=+ inter-hunk-context=+`

func (g *git) restore(args []call.Arg) {
	switch c, ok := parseGit(restoreOptions, args); {
	case !ok:
	case c.on("staged"):
		g.restorePaths(c, cmp.Or(c.value("source"), head), c.operands, c.on("worktree"))
	case !c.on("source"):
		g.discard(c)
	}
}

func (g *git) discard(c *cmdline) {
	if paths := g.pathspecs(c, c.operands); len(paths) > 0 && !c.on("patch") {
		g.stage(Stage{Op: StageDiscard, Paths: paths, Worktree: true})
	}
}

func (g *git) restorePaths(c *cmdline, source call.Word, operands []call.Word, worktree bool) {
	switch paths := g.pathspecs(c, operands); {
	case c.on("patch"):
		g.stage(Stage{Op: StageOther})
	case len(paths) > 0:
		g.stage(Stage{Op: StageRestore, Source: source, Paths: paths, Worktree: worktree})
	}
}

const resetOptions table = `q,quiet no-refresh mixed soft hard merge keep recurse-submodules? p,patch
	N,intent-to-add pathspec-from-file= pathspec-file-nul U,unified=+ inter-hunk-context=+ auto-advance+`

func (g *git) reset(args []call.Arg) {
	c, ok := parseGit(resetOptions, args)
	if !ok {
		return
	}
	mode := resetMode(c)
	source, paths := head, c.operands
	if len(paths) > 0 && c.dashes != 0 && (mode != "" || c.dashes > 0 || !g.isPath(paths[0])) {
		source, paths = paths[0], paths[1:]
	}
	if len(paths) > 0 || c.on("patch", "pathspec-from-file") {
		g.restorePaths(c, source, paths, false)
		return
	}
	if mode != "soft" {
		g.stage(Stage{Op: StageRestore, Source: source, Worktree: mode != "" && mode != "mixed"})
	}
	if source != head {
		g.move(head, source)
	}
}

// resetMode returns the option that says how far git reset goes, or "". A negated
// one brings back the default.
func resetMode(c *cmdline) string {
	mode, _ := c.last("mixed", "soft", "hard", "merge", "keep")
	if mode.off {
		return ""
	}
	return mode.name
}

// isPath reports whether an operand that may be a revision or a path is a path:
// no ref can have that name, or a file does.
func (g *git) isPath(w call.Word) bool {
	if hasPrefix(w, ".") || hasPrefix(w, "/") || strings.HasSuffix(string(w), "/") || strings.Contains(string(w), "*") {
		return true
	}
	return w.Known() && w != head && w != "-" && !opaque(read(g.call, join(g.call.Dir, w)))
}

func (g *git) apply(args []call.Arg) {
	c, ok := parseGit("index cached 3,3way N,intent-to-add check stat numstat summary apply p,= C,=", args)
	if ok && c.on("index", "cached", "3way", "intent-to-add") &&
		(c.on("apply") || !c.on("check", "stat", "numstat", "summary")) {
		g.stage(Stage{Op: StageOther})
	}
}

func (g *git) stash(args []call.Arg) {
	if asksHelp(args) || len(args) > 0 && call.OneOf(string(args[0].Word), "list show drop clear create store") {
		return
	}
	if len(args) > 1 && args[0].Word == "branch" {
		g.move(branchRef(args[1].Word), call.Unknown)
		g.emit(Switch{Repo: g.repo, Command: g.command, To: args[1].Word})
	}
	g.stage(Stage{Op: StageOther})
}

func (g *git) rewriteIndex(args []call.Arg) {
	refresh := func(arg call.Arg) bool {
		word := string(arg.Word)
		return word == "-q" || len(word) > len("--re") && (strings.HasPrefix("--refresh", word) || strings.HasPrefix("--really-refresh", word))
	}
	onlyRefreshes := g.command == "update-index" && len(slices.DeleteFunc(slices.Clone(args), refresh)) == 0
	if !asksHelp(args) && !onlyRefreshes {
		g.stage(Stage{Op: StageOther})
	}
}

func asksHelp(args []call.Arg) bool { return len(args) == 1 && args[0].Word == "-h" }
