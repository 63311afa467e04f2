package action

import (
	"cmp"

	"github.com/shgate/shgate/gate/call"
)

const (
	pickOptions table = `quit! continue! abort! skip! cleanup= n,no-commit e,edit s,signoff m,mainline=
		rerere-autoupdate strategy= X,strategy-option= S,gpg-sign? `
	cherryPickOptions       = pickOptions + `x, ff allow-empty allow-empty-message keep-redundant-commits empty=!+`
	revertOptions           = pickOptions + `reference`
	amOptions         table = `i,interactive n,no-verify b,binary 3,3way q,quiet s,signoff u,utf8 k,keep keep-non-patch
		m,message-id keep-cr c,scissors quoted-cr=! whitespace= ignore-space-change ignore-whitespace directory=
		exclude= include= C,= p,= patch-format= reject resolvemsg= continue! r,resolved! skip! abort! quit!
		show-current-patch?! retry!+ allow-empty! committer-date-is-author-date ignore-date rerere-autoupdate
		S,gpg-sign? empty=! rebasing`
)

// pick reads the commands that commit other commits' changes.
func (g *git) pick(args []call.Arg) {
	c, ok := g.parse(args)
	switch {
	case !ok || c.on("quit", "show-current-patch"):
	case c.on("no-commit"):
		g.stage(Stage{Op: StageOther})
	default:
		g.replayed(c)
		g.move(head, call.Unknown)
	}
}

// replayed notes it if a call makes commits from others with hooks skipped.
func (g *git) replayed(c *cmdline) {
	if c.on("abort") {
		return
	}
	if by := g.hooksOff(c); by != "" {
		g.emit(DropHook{Repo: g.repo, By: by})
	}
}

const rebaseOptions table = `onto= keep-base no-verify q,quiet v,verbose n,no-stat signoff
	committer-date-is-author-date reset-author-date ignore-date C,= ignore-whitespace whitespace= f,force-rebase
	no-ff continue! skip! abort! quit! edit-todo! show-current-patch! apply! m,merge! i,interactive!
	rerere-autoupdate empty=! k,keep-empty autosquash update-refs S,gpg-sign? autostash x,exec=
	allow-empty-message r,rebase-merges? fork-point s,strategy= X,strategy-option= root reschedule-failed-exec
	reapply-cherry-picks trailer=+`

func (g *git) rebase(args []call.Arg) {
	c, ok := parseGit(rebaseOptions, args)
	if !ok || c.on("edit-todo", "show-current-patch", "quit") {
		return
	}
	g.replayed(c)
	branch := c.operand(1, "")
	if c.on("root") {
		branch = cmp.Or(branch, c.operand(0, ""))
	}
	if branch != "" {
		g.emit(Switch{Repo: g.repo, Command: g.command, To: branch})
	}
	moved := MoveRef{Repo: g.repo, Command: g.command, Ref: head, To: call.Unknown}
	if _, chosen := c.last("update-refs"); !chosen {
		moved.Rebase = RebaseStarts
	}
	if c.on("continue", "skip", "abort") {
		moved.Rebase = RebaseResumes
	}
	g.emit(moved)
	if c.on("update-refs") {
		g.move(branchRef(call.Unknown), call.Unknown)
	}
	for _, text := range c.values("exec") {
		g.shell(text, nil)
	}
}

// history rewrites a commit, and with it every branch that has it.
func (g *git) history(args []call.Arg) {
	c, ok := parseGit("update-refs=! n,dry-run e,reedit-message! empty=!", args)
	if !ok || c.on("dry-run") || len(c.operands) < 2 {
		return
	}
	if verb := c.operands[0]; verb.Known() && !call.OneOf(string(verb), "drop fixup reword split") {
		return
	}
	g.move(head, call.Unknown)
	if c.value("update-refs") != "head" {
		g.move(branchRef(call.Unknown), call.Unknown)
	}
}

func (g *git) replay(args []call.Arg) {
	c, ok := parseGit("contained onto= advance= revert= ref= ref-action= linearize", args)
	if !ok || !c.on("onto", "advance", "revert") || c.value("ref-action") == "print" {
		return
	}
	name := cmp.Or(c.value("ref"), c.value("advance", "revert"), call.Unknown)
	g.received(Refspec{Dst: name})
}

// refs reads the forms of git refs that write.
func (g *git) refs(args []call.Arg) {
	c, ok := parseGit("message= no-deref+ create-reflog+", args)
	if !ok || len(c.operands) < 2 {
		return
	}
	switch ref, other := c.operands[1], c.operand(2, call.Unknown); c.operands[0] {
	case "create", "update":
		g.move(ref, other)
	case "delete":
		g.move(ref, "")
	case "rename":
		g.move(other, ref)
		g.move(ref, "")
	}
}
