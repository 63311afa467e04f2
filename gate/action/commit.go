package action

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const commitOptions table = `q,quiet v,verbose F,file= author= date= m,message= c,reedit-message=
	C,reuse-message= fixup= squash= reset-author trailer=! s,signoff t,template= e,edit cleanup= status
	S,gpg-sign? a,all i,include interactive p,patch o,only n,no-verify dry-run short branch ahead-behind
	porcelain long z,null amend no-post-rewrite u,untracked-files? pathspec-from-file= pathspec-file-nul
	allow-empty allow-empty-message U,unified=+ inter-hunk-context=+`

func (g *git) commit(args []call.Arg) {
	c, ok := parseGit(commitOptions, args)
	if !ok {
		return
	}
	// Asking for a status format is asking for a dry run.
	format, asked := c.last("short", "porcelain", "long")
	if asked && !format.off || c.on("dry-run", "null") {
		return
	}
	commit := Commit{
		Repo:        g.repo,
		Paths:       g.pathspecs(c, c.operands),
		All:         c.on("all"),
		Include:     c.on("include"),
		Amend:       c.on("amend"),
		Interactive: c.on("interactive", "patch"),
		Subject:     g.subject(c),
		SkippedBy:   g.hooksOff(c),
	}
	if commit.All { // it takes no paths, so an unknown word is something else
		commit.Paths = slices.DeleteFunc(commit.Paths, opaque)
	}
	commit.Only = c.on("only") || hasPrefix(c.value("fixup"), "reword:") ||
		len(commit.Paths) > 0 && !commit.Include && !commit.Interactive
	g.emit(commit)
	g.move(head, call.Unknown)
}

// subject returns the [Commit.Subject] that the options give.
func (g *git) subject(c *cmdline) call.Word {
	message := call.Unknown
	switch messages, file := c.values("message"), c.value("file"); {
	case c.on("edit", "fixup", "squash", "reuse-message", "reedit-message"):
	case len(messages) > 0:
		message = messages[0]
	case file == "-":
		message = g.call.Stdin
	case file != "": // only a title is made from it, which is not worth a read for each commit
	case c.on("amend"):
		return ""
	}
	var lines []string
	for line := range strings.Lines(strings.TrimLeft(string(message), "\r\n")) {
		if strings.TrimSpace(line) == "" {
			break
		}
		lines = append(lines, strings.TrimRight(line, " \t\r\n"))
	}
	return cmp.Or(call.Word(strings.Join(lines, " ")), call.Unknown)
}

const mergeOptions table = `n, stat summary log? squash commit e,edit cleanup= ff ff-only! rerere-autoupdate
	verify-signatures s,strategy= X,strategy-option= m,message= F,file=! into-name= v,verbose q,quiet abort
	quit continue allow-unrelated-histories progress S,gpg-sign? autostash overwrite-ignore signoff no-verify
	compact-summary+`

func (g *git) merge(args []call.Arg) {
	c, ok := parseGit(mergeOptions, args)
	switch {
	case !ok || c.on("quit"):
	case c.on("abort"):
		g.stage(Stage{Op: StageRestore, Source: head, Worktree: true})
	default:
		g.finishMerge(c, Merge{Heads: c.operands, Continue: c.on("continue")})
	}
}

const pullOptions table = `v,verbose q,quiet progress recurse-submodules? r,rebase? n, stat summary log?
	signoff? squash commit edit cleanup= ff ff-only! verify verify-signatures autostash s,strategy=
	X,strategy-option= S,gpg-sign? allow-unrelated-histories all a,append upload-pack= f,force t,tags p,prune
	j,jobs? dry-run k,keep depth= shallow-since= shallow-exclude= deepen= unshallow! update-shallow refmap=!
	o,server-option= 4,ipv4 6,ipv6 negotiation-tip= show-forced-updates set-upstream compact-summary+
	negotiation-restrict=+ negotiation-include=+`

func (g *git) pull(args []call.Arg) {
	if c, ok := parseGit(pullOptions, args); ok && !c.on("dry-run") {
		if verify, chosen := c.last("verify"); chosen { // the other commands declare its opposite
			c.flags = append(c.flags, flag{name: "no-verify", off: !verify.off})
		}
		g.fetched(c)
		g.finishMerge(c, Merge{Pull: true})
	}
}

func (g *git) finishMerge(c *cmdline, m Merge) {
	commit, _ := c.last("commit")
	m.Repo, m.NoCommit, m.SkippedBy = g.repo, commit.off || c.on("squash"), g.mergeHooksOff(c)
	g.emit(m)
	if m.NoCommit {
		g.stage(Stage{Op: StageOther})
	}
	// --no-commit does not stop a fast-forward, nor --squash a rebase.
	if c.on("squash") && !m.Pull {
		return
	}
	moved := MoveRef{Repo: g.repo, Command: g.command, Ref: head, To: call.Unknown}
	rebase, _ := c.last("rebase")
	if m.Pull && !rebase.off && rebase.value != "false" && !c.on("ff-only") {
		moved.Rebase = RebaseStarts // pull.rebase may ask for it
	}
	g.emit(moved)
}
