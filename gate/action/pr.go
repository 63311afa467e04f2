package action

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const bodyOptions table = "b,body= F,body-file= "

// prCommand returns the options and the reader of a gh pr command, or nil.
func prCommand(name string) (table, func(*git, *cmdline)) {
	options, read := prReader(name)
	if read == nil {
		return "", nil
	}
	return options + " R,repo=", func(g *git, c *cmdline) {
		actions := read(c)
		if possible(actions...).Has(OpenDraft|OpenReady) && c.on("fill", "fill-first", "fill-verbose") && !c.on("title", "editor") {
			fill := &Fill{Repo: g.repo, Base: c.value("base"), Head: c.value("head"), First: c.on("fill-first")}
			actions = append(actions, PullRequest{Does: SetTitle, Title: call.Unknown, Fill: fill})
		}
		g.emit(actions...)
		if c.on("delete-branch") && !c.on("disable-auto") {
			g.deleteHead(c.operand(0, ""))
		}
	}
}

// deleteHead deletes the branch of the pull request that a selector names.
func (g *git) deleteHead(selector call.Word) {
	branch := selector
	switch {
	case selector == "":
		branch = g.currentBranch()
		g.emit(Switch{Repo: g.repo, Command: g.command, To: call.Unknown}) // to the base branch
	case strings.Trim(string(selector), "#0123456789") == "" || strings.Contains(string(selector), ":"): // a number, a URL or a fork's branch
		branch = call.Unknown
	}
	g.emit(RemoteRef{Ref: branchRef(branch), OfPR: true})
}

func prReader(name string) (table, func(*cmdline) []Action) {
	switch name {
	case "create", "new":
		return bodyOptions + `a,assignee= attach= B,base= d,draft dry-run e,editor f,fill fill-first fill-verbose
			H,head= l,label= m,milestone= no-maintainer-edit p,project= recover= r,reviewer= T,template= t,title=
			w,web`, prCreate
	case "revert":
		return bodyOptions + "d,draft t,title=", prRevert
	case "edit":
		return bodyOptions + `add-assignee= add-label= add-project= add-reviewer= attach= B,base= m,milestone=
			remove-assignee= remove-label= remove-milestone remove-project= remove-reviewer= t,title=`, prEdit
	case "ready":
		return "undo", prReady
	case "merge":
		return bodyOptions + `admin A,author-email= auto d,delete-branch disable-auto match-head-commit= m,merge
			r,rebase s,squash t,subject=`, prMerge
	case "review":
		return bodyOptions + "a,approve c,comment r,request-changes", prReview
	case "update-branch":
		return "rebase", func(c *cmdline) []Action { return updateBranch(c.truth("rebase")) }
	case "comment", "close", "reopen", "lock", "unlock":
		return bodyOptions + "c,comment= r,reason= d,delete-branch", func(*cmdline) []Action { return does(0) }
	}
	return "", nil
}

func prCreate(c *cmdline) []Action {
	if len(c.knownOperands()) > 0 && !c.foreign && !c.vague {
		return nil // it takes no operand
	}
	actions := append(openPR(c, c.vague), titleAndPeople(c)...)
	switch c.truth("web", "dry-run") {
	case yes:
		return nil
	case maybe:
		return doubt(actions, "the value of --web or --dry-run")
	}
	return actions
}

func prRevert(c *cmdline) []Action {
	return append(openPR(c, c.vague && len(c.operands) > 1), titleAndPeople(c)...)
}

// openPR opens a pull request. With moreFlags, --draft may be among unknown words.
func openPR(c *cmdline, moreFlags bool) []Action {
	draft := c.truth("draft")
	if draft == no && moreFlags {
		draft = maybe
	}
	return open(draft)
}

func open(draft truth) []Action {
	switch draft {
	case yes:
		return does(OpenDraft)
	case maybe:
		return []Action{Unclear{May: OpenDraft | OpenReady, What: "whether the pull request is a draft"}}
	}
	return does(OpenReady)
}

// updateBranch brings a pull request's branch up to date. A rebase rewrites it,
// but like a lease it loses no commit that it has not seen.
func updateBranch(rebase truth) []Action {
	return orPlainWrite(provided(rebase, Lease, "whether the branch is rebased"))
}

func prEdit(c *cmdline) []Action { return orPlainWrite(titleAndPeople(c)) }

func titleAndPeople(c *cmdline) []Action {
	actions := retitle(c.value("title"))
	const people = "reviewer assignee add-reviewer add-assignee remove-reviewer remove-assignee"
	if slices.ContainsFunc(c.flags, func(f flag) bool { return f.value != "" && call.OneOf(f.name, people) }) {
		actions = append(actions, does(SetPeople)...)
	}
	return actions
}

func prReady(c *cmdline) []Action { return unless(c, "undo", MarkReady) }

func prMerge(c *cmdline) []Action { return unless(c, "disable-auto", MergePR) }

func unless(c *cmdline, name string, e Effect) []Action {
	switch c.truth(name) {
	case yes:
		return does(0)
	case maybe:
		return doubt(does(e), "the value of --"+name)
	}
	return does(e)
}

func prReview(c *cmdline) []Action {
	verdict := c.truth("approve", "request-changes")
	if verdict == no && c.vague && !c.on("comment") {
		verdict = maybe
	}
	return judge(verdict)
}

func judge(verdict truth) []Action {
	return orPlainWrite(provided(verdict, JudgePR, "the review's event"))
}

// provided returns an effect that depends on a condition, which what names.
func provided(cond truth, e Effect, what string) []Action {
	switch cond {
	case yes:
		return does(e)
	case maybe:
		return doubt(does(e), what)
	}
	return nil
}

func does(e Effect) []Action { return []Action{PullRequest{Does: e}} }

// orPlainWrite stands in a change without effects where there are no actions.
func orPlainWrite(actions []Action) []Action {
	if len(actions) == 0 {
		return does(0)
	}
	return actions
}

func retitle(title call.Word) []Action {
	if title == "" {
		return nil
	}
	return []Action{PullRequest{Does: SetTitle, Title: title}}
}

// unknownPRCommand reads gh pr with a command that is not known. Only a flag
// that no harmless command has gives reason to think it guarded.
func unknownPRCommand(group string, args []call.Arg) []Action {
	if group != "pr" || !slices.ContainsFunc(words(args), opaque) {
		return nil
	}
	var may Effect
	for _, arg := range args {
		switch option, _, _ := cut(arg.Word, "="); option {
		case "--approve", "--request-changes":
			may |= JudgePR
		case "--squash", "--merge", "--auto", "--admin":
			may |= MergePR
		case "--reviewer", "--add-reviewer", "--remove-reviewer", "--add-assignee", "--remove-assignee":
			may |= SetPeople
		}
	}
	return doubt(does(may), "the command of gh pr")
}
