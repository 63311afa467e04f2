package action

import (
	"cmp"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const head call.Word = "HEAD"

func branchRef(name call.Word) call.Word { return "refs/heads/" + name }

func (g *git) move(ref, to call.Word) {
	g.emit(MoveRef{Repo: g.repo, Command: g.command, Ref: ref, To: to})
}

const (
	switchingOptions table = `guess q,quiet recurse-submodules? progress m,merge conflict= d,detach t,track?
		f,force orphan= overwrite-ignore ignore-other-worktrees `
	checkoutOptions = switchingOptions + `b,= B,= l, overlay 2,ours! 3,theirs! p,patch
		ignore-skip-worktree-bits pathspec-from-file= pathspec-file-nul`
	switchOptions = switchingOptions + `c,create= C,force-create= discard-changes`
)

// checkout reads git checkout and git switch.
func (g *git) checkout(args []call.Arg) {
	options := checkoutOptions
	if g.command == "switch" {
		options = switchOptions
	}
	c, ok := parseGit(options, args)
	if !ok {
		return
	}
	to := c.operand(0, head)
	if to == "-" {
		to = "@{-1}"
	}
	created := c.value("b", "B", "create", "force-create", "orphan")
	if _, name, ok := cut(to, "/"); ok && created == "" && c.on("track") {
		created = name
	}
	switch {
	case c.on("orphan"):
		to = created
	case created != "":
		g.move(branchRef(created), to)
		to = created
	case g.command == "checkout" && g.checkoutPaths(c), to == head && !c.on("detach"):
		return
	}
	g.emit(Switch{Repo: g.repo, Command: g.command, To: to, Detach: c.on("detach")})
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

const listingOptions table = ` color? column? contains? no-contains? merged? no-merged? sort= points-at=
	format= i,ignore-case l,list create-reflog f,force d,delete omit-empty+`

// lists reports whether git branch or git tag only prints.
func lists(c *cmdline) bool {
	return len(c.operands) == 0 || c.on("list", "contains", "no-contains", "merged", "no-merged", "points-at")
}

const branchOptions = `v,verbose q,quiet t,track? set-upstream u,set-upstream-to= unset-upstream r,remotes
	abbrev? a,all D, m,move M, c,copy C, show-current edit-description recurse-submodules` + listingOptions

func (g *git) branch(args []call.Arg) {
	c, ok := parseGit(branchOptions, args)
	switch {
	case !ok:
	case c.on("set-upstream-to", "unset-upstream"):
		g.emit(Track{Repo: g.repo, Branch: c.operand(0, head), Upstream: c.value("set-upstream-to")})
	case lists(c) || c.on("edit-description", "remotes", "all"):
	case c.on("delete", "D"):
		for _, name := range c.operands {
			g.move(branchRef(name), "")
		}
	case !c.on("move", "M", "copy", "C"):
		g.move(branchRef(c.operands[0]), c.operand(1, head))
	case len(c.operands) == 1:
		g.move(branchRef(c.operands[0]), head)
		if c.on("move", "M") {
			g.move(head, "")
			g.emit(Switch{Repo: g.repo, Command: g.command, To: c.operands[0]})
		}
	default:
		g.move(branchRef(c.operands[1]), branchRef(c.operands[0]))
		if c.on("move", "M") && c.operands[0] != c.operands[1] {
			g.emit(MoveRef{Repo: g.repo, Command: g.command, Ref: branchRef(c.operands[0]), Renamed: c.operands[1]})
		}
	}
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
	show-forced-updates write-commit-graph stdin`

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
	for _, spec := range refspecs(c) {
		g.received(spec)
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
	default:
		g.move(c.operands[0], c.operands[1])
	}
}

func (g *git) worktree(args []call.Arg) {
	c, ok := parseGit("f,force b,= B,= d,detach checkout lock reason= q,quiet track guess-remote", args)
	if ok && c.operand(0, "") == "add" && c.on("b", "B") {
		g.move(branchRef(c.value("b", "B")), c.operand(2, head))
	}
}

const pickOptions table = `quit continue abort skip cleanup= n,no-commit m,mainline= strategy=
	X,strategy-option= S,gpg-sign? show-current-patch?`

// pick reads the commands that commit other commits' changes.
func (g *git) pick(args []call.Arg) {
	if g.command == "am" { // its -m and -n mean other things
		if !asksHelp(args) {
			g.move(head, call.Unknown)
		}
		return
	}
	switch c, ok := parseGit(pickOptions, args); {
	case !ok || c.on("quit"):
	case c.on("no-commit"):
		g.stage(Stage{Op: StageOther})
	default:
		g.move(head, call.Unknown)
	}
}

const rebaseOptions table = `onto= keep-base no-verify q,quiet v,verbose n,no-stat signoff
	committer-date-is-author-date reset-author-date ignore-date C,= ignore-whitespace whitespace= f,force-rebase
	no-ff continue! skip! abort! quit! edit-todo! show-current-patch! apply! m,merge! i,interactive!
	rerere-autoupdate empty=! k,keep-empty autosquash update-refs S,gpg-sign? autostash x,exec=
	allow-empty-message r,rebase-merges? fork-point s,strategy= X,strategy-option= root reschedule-failed-exec
	reapply-cherry-picks`

func (g *git) rebase(args []call.Arg) {
	c, ok := parseGit(rebaseOptions, args)
	if !ok || c.on("edit-todo", "show-current-patch", "quit") {
		return
	}
	branch := c.operand(1, "")
	if c.on("root") {
		branch = cmp.Or(branch, c.operand(0, ""))
	}
	if branch != "" {
		g.emit(Switch{Repo: g.repo, Command: g.command, To: branch})
	}
	g.move(head, call.Unknown)
	if c.on("update-refs") {
		g.move(branchRef(call.Unknown), call.Unknown)
	}
	for _, text := range c.values("exec") {
		g.shell(text, nil)
	}
}
