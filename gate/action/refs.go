package action

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const head call.Word = "HEAD"

func branchRef(name call.Word) call.Word { return "refs/heads/" + name }

func (g *git) move(ref, to call.Word) {
	g.emit(MoveRef{Repo: g.repo, Command: g.command, Ref: ref, To: to})
}

// create makes or resets a branch, which may then track its start.
func (g *git) create(c *cmdline, name, start call.Word) {
	m := MoveRef{Repo: g.repo, Command: g.command, Ref: branchRef(name), To: start}
	switch track, chosen := c.last("track"); {
	case c.on("move", "M", "copy", "C") || track.value == "inherit":
		m.Tracking = TrackInherit
	case !chosen:
		m.Tracking = TrackAuto
	case !track.off:
		m.Tracking = TrackDirect
	}
	g.emit(m)
}

// previous spells out "-", the branch that was checked out before.
func previous(name call.Word) call.Word {
	if name == "-" {
		return "@{-1}"
	}
	return name
}

const (
	switchingOptions table = `guess q,quiet recurse-submodules? progress m,merge conflict= d,detach t,track?
		f,force orphan= overwrite-ignore ignore-other-worktrees `
	checkoutOptions = switchingOptions + `b,= B,= l, overlay 2,ours! 3,theirs! p,patch
		ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul U,unified=+ inter-hunk-context=+ auto-advance+`
	switchOptions = switchingOptions + `c,create= C,force-create= discard-changes`
)

// checkout reads git checkout and git switch.
func (g *git) checkout(args []call.Arg) {
	c, ok := g.parse(args)
	if !ok {
		return
	}
	to := previous(c.operand(0, head))
	created := c.value("b", "B", "create", "force-create", "orphan")
	if _, chosen := c.last("track"); chosen && created == "" { // --no-track too names the branch after the remote's
		remoteBranch := strings.TrimPrefix(strings.TrimPrefix(string(to), "refs/"), "remotes/")
		_, created, _ = cut(call.Word(remoteBranch), "/")
	}
	switch {
	case c.on("orphan"):
		to = created
	case created != "":
		g.create(c, created, to)
		to = created
	case to == head && c.on("force") && !c.on("detach") && len(c.operands) < 2:
		g.stage(Stage{Op: StageRestore, Source: head, Worktree: true})
		return
	case g.command == "checkout" && g.checkoutPaths(c), to == head && !c.on("detach"):
		return
	}
	g.emit(Switch{Repo: g.repo, Command: g.command, To: to, Detach: c.on("detach"), Orphan: c.on("orphan")})
}

// checkoutPaths reads the form of git checkout that copies files, if c has it.
func (g *git) checkoutPaths(c *cmdline) bool {
	if len(c.operands) == 0 || c.dashes == 0 || c.dashes < 0 && g.isPath(c.operands[0]) {
		g.discard(c)
		return !c.on("detach")
	}
	if len(c.operands) == 1 && !c.on("patch", "pathspec-from-file") {
		return false
	}
	g.restorePaths(c, c.operands[0], c.operands[1:], true)
	return true
}

const listingOptions table = ` color? column? contains=! no-contains=! with=! without=! merged=! no-merged=! sort= points-at=
	format= i,ignore-case l,list! create-reflog f,force d,delete omit-empty+`

// lists reports whether git branch or git tag only prints.
func lists(c *cmdline) bool {
	return len(c.operands) == 0 || c.on("list", "contains", "no-contains", "with", "without", "merged", "no-merged", "points-at", "forked")
}

const branchOptions = `v,verbose q,quiet t,track? set-upstream u,set-upstream-to= unset-upstream r,remotes!
	abbrev? a,all! D, m,move M, c,copy C, show-current edit-description recurse-submodules delete-merged=+ dry-run+ forked=+` + listingOptions

func (g *git) branch(args []call.Arg) {
	c, ok := parseGit(branchOptions, args)
	switch {
	case !ok || c.on("dry-run"):
	case c.on("delete-merged"):
		g.move(branchRef(call.Unknown), "")
	case c.on("set-upstream-to", "unset-upstream"):
		g.emit(Track{Repo: g.repo, Branch: c.operand(0, head), Upstream: c.value("set-upstream-to")})
	case lists(c) || c.on("edit-description"):
	case c.on("delete", "D"):
		for _, name := range c.operands {
			g.move(deletedBranch(c, name), "")
		}
	case !c.on("move", "M", "copy", "C"):
		if !c.on("remotes", "all") {
			g.create(c, c.operands[0], c.operand(1, head))
		}
	case len(c.operands) == 1:
		g.create(c, c.operands[0], head)
		if c.on("move", "M") {
			g.move(head, "")
			g.emit(Switch{Repo: g.repo, Command: g.command, To: c.operands[0]})
		}
	default:
		g.create(c, c.operands[1], branchRef(c.operands[0]))
		if c.on("move", "M") && c.operands[0] != c.operands[1] {
			g.emit(MoveRef{Repo: g.repo, Command: g.command, Ref: branchRef(c.operands[0]), Renamed: c.operands[1]})
		}
	}
}

// deletedBranch returns the ref that an operand of git branch --delete names.
func deletedBranch(c *cmdline, name call.Word) call.Word {
	if hasPrefix(previous(name), "@{") {
		name = call.Unknown
	}
	if c.on("remotes") {
		return "refs/remotes/" + name
	}
	return branchRef(name)
}

const tagOptions = `n,? v,verify a,annotate m,message=! F,file= e,edit s,sign cleanup= u,local-user=
	trailer=+` + listingOptions

func (g *git) tag(args []call.Arg) {
	c, ok := parseGit(tagOptions, args)
	switch {
	case !ok || lists(c) || c.on("n", "verify"):
	case c.on("delete"):
		for _, name := range c.operands {
			g.move("refs/tags/"+name, "")
		}
	default:
		g.move("refs/tags/"+c.operands[0], c.operand(1, head))
	}
}

const fetchOptions table = `v,verbose q,quiet all set-upstream a,append atomic upload-pack= f,force m,multiple
	t,tags n, j,jobs= prefetch p,prune P,prune-tags recurse-submodules? dry-run write-fetch-head k,keep
	u,update-head-ok progress depth= shallow-since= shallow-exclude= deepen= unshallow! refetch! update-shallow
	refmap=! o,server-option= 4,ipv4 6,ipv6 negotiation-tip= negotiate-only filter= auto-maintenance auto-gc
	show-forced-updates write-commit-graph stdin submodule-prefix= recurse-submodules-default=
	porcelain+ negotiation-restrict=+ negotiation-include=+`

func (g *git) fetch(args []call.Arg) {
	if c, ok := parseGit(fetchOptions, args); ok && !c.on("dry-run") {
		g.fetched(c)
	}
}

// fetched moves the refs that a fetch or pull writes. Tags that merely come
// along are left out: they are already on the remote.
func (g *git) fetched(c *cmdline) {
	g.move("refs/remotes/"+call.Unknown, call.Unknown)
	g.move("FETCH_HEAD", call.Unknown)
	if c.on("prefetch") {
		g.move("refs/prefetch/"+call.Unknown, call.Unknown)
	}
	for _, spec := range refspecs(c) {
		g.received(spec)
		if c.on("set-upstream") && spec.Dst == "" {
			branch := strings.TrimPrefix(string(spec.Src), "refs/heads/")
			g.emit(Track{Repo: g.repo, Branch: head, Upstream: c.operands[0] + "/" + call.Word(branch)})
		}
	}
}

// received moves the local refs that a refspec leads to.
func (g *git) received(spec Refspec) {
	switch dst := call.Word(strings.ReplaceAll(string(spec.Dst), "*", call.Hole)); {
	case hasPrefix(dst, "refs/"):
		g.move(dst, call.Unknown)
	case hasPrefix(dst, "heads/"), hasPrefix(dst, "tags/"):
		g.move("refs/"+dst, call.Unknown)
	case dst != "":
		g.move(branchRef(dst), call.Unknown)
	}
}

func (g *git) updateRef(args []call.Arg) {
	c, ok := parseGit("m,= d, no-deref z, stdin create-reflog", args)
	switch {
	case !ok:
	case c.on("stdin"):
		g.move(call.Unknown, call.Unknown)
	case c.on("d"):
		g.move(c.operand(0, call.Unknown), "")
	case len(c.operands) > 0:
		g.move(c.operands[0], c.operand(1, call.Unknown))
	}
}

func (g *git) symbolicRef(args []call.Arg) {
	c, ok := parseGit("q,quiet d,delete short recurse m,=", args)
	switch {
	case !ok || len(c.operands) < 2:
	case c.operands[0] == head:
		name := strings.TrimPrefix(string(c.operands[1]), "refs/heads/")
		g.emit(Switch{Repo: g.repo, Command: g.command, To: call.Word(name)})
	case hasPrefix(c.operands[1], "refs/"):
		g.move(c.operands[0], c.operands[1])
	default: // git does not complete a short name here
		g.move(c.operands[0], call.Unknown)
	}
}

// annotate reads git notes and git replace, which keep refs of their own that a push can send.
func (g *git) annotate(args []call.Arg) {
	if len(args) > 0 && !call.OneOf(string(args[0].Word), "list show get-ref -h") {
		g.move(call.Word("refs/"+g.command+"/")+call.Unknown, call.Unknown)
	}
}
