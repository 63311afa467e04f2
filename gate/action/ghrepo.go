package action

import (
	"cmp"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// localCommand returns the options and the reader of a gh command that may run
// git, or nil.
func localCommand(name string) (table, func(*git, *cmdline)) {
	switch name {
	case "repo sync":
		return "b,branch= force s,source=", repoSync
	case "repo create", "repo new":
		return `add-readme c,clone d,description= disable-issues disable-wiki g,gitignore= h,homepage= include-all-branches
			internal l,license= private public push r,remote= s,source= t,team= p,template= y,confirm`, repoCreate
	case "pr checkout", "pr co":
		return "b,branch= detach f,force recurse-submodules worktree= R,repo=", prCheckout
	case "issue develop":
		return "b,base= branch-repo= i,issue-repo= c,checkout l,list n,name= worktree= R,repo=", issueDevelop
	}
	return "", nil
}

// repoSync moves a branch: of the named repository, or else of the local one.
func repoSync(g *git, c *cmdline) {
	if len(c.operands) == 0 {
		g.move("refs/remotes/"+call.Unknown, call.Unknown)
		g.move(branchRef(call.Unknown), call.Unknown)
		return
	}
	ref := RemoteRef{Commit: call.Unknown}
	if branch := c.value("branch"); branch != "" {
		ref.Ref = branchRef(branch)
	}
	g.emit(forceRef(ref, c.truth("force"))...)
}

func forceRef(ref RemoteRef, force truth) []Action {
	ref.Force = force == yes
	if force == maybe {
		return []Action{ref, Unclear{May: Force, What: "whether the update is forced"}}
	}
	return []Action{ref}
}

// repoCreate pushes the current branch of its source to the new repository.
func repoCreate(g *git, c *cmdline) {
	if !c.on("push") || !c.on("source") {
		return
	}
	g.call.Dir = join(g.call.Dir, c.value("source"))
	g.repo = g.target()
	g.emit(Push{Repo: g.repo, Remote: cmp.Or(c.value("remote"), "origin"), Refspecs: []Refspec{{Src: head}}, SkippedBy: g.hooksOff(c)})
}

// prCheckout gives the branch no name even with --branch, since a push may go
// to the pull request's own.
func prCheckout(g *git, c *cmdline) { g.enter(c, call.Unknown) }

// issueDevelop has GitHub make a branch, which it names after the issue's number and title.
func issueDevelop(g *git, c *cmdline) {
	if !c.on("checkout", "worktree") || c.on("list") || len(c.operands) == 0 {
		return
	}
	issue := string(c.operands[0])
	number := call.Word(issue[strings.LastIndexAny(issue, "/#")+1:])
	name := cmp.Or(c.value("name"), number+"-"+call.Unknown)
	g.move(branchRef(name), call.Unknown)
	g.enter(c, name)
}

// enter checks a branch out, here or in a new worktree.
func (g *git) enter(c *cmdline, branch call.Word) {
	if dir := c.value("worktree"); dir != "" {
		g.emit(g.reader.addWorktree(Worktree{Repo: g.repo, Command: g.command, Dir: join(g.repo.Dir, dir), To: branch}))
	} else {
		g.emit(Switch{Repo: g.repo, Command: g.command, To: branch})
	}
}

// stack reads GitHub's extension for stacked pull requests.
func (g *git) stack(args []call.Arg) {
	verb, args := nextCommand(args)
	c, ok := parseGH("auto open remote= base= m,message=", args)
	if !ok {
		return
	}
	if call.OneOf(verb, "sync rebase modify add init") {
		g.move(branchRef(call.Unknown), call.Unknown)
	}
	if call.OneOf(verb, "push sync submit") {
		g.emit(Push{Repo: g.repo, Remote: c.value("remote"), Refspecs: []Refspec{{Src: head}}, Stack: true,
			Lease: verb != "submit", SkippedBy: g.hooksOff(c)})
	}
	switch {
	case verb == "merge":
		g.emit(does(MergePR)...)
	case verb == "link" || verb == "submit" && c.on("open"):
		g.emit(orPlainWrite(provided(c.truth("open"), MarkReady, "the value of --open"))...)
	case verb == "submit":
		g.emit(open(c.truth("auto"))...)
	case call.OneOf(verb, "add init checkout switch up down top bottom trunk"):
		g.emit(Switch{Repo: g.repo, Command: g.command, To: call.Unknown})
	}
}
