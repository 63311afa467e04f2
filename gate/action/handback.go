package action

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// shell hands back text that git runs at the top of the work tree.
func (g *git) shell(text call.Word, args []call.Arg) { g.emit(g.newShell(text, args)) }

// newShell appends the arguments to the text, as git does.
func (g *git) newShell(text call.Word, args []call.Arg) Shell {
	if len(args) > 0 {
		text += ` "$@"`
	}
	env := g.call.Env
	if len(g.params) > 0 {
		env = withVar(env, call.Var{Name: "GIT_CONFIG_PARAMETERS", Value: formatParameters(g.params)})
	}
	return Shell{Text: text, Params: args, Dir: g.call.Dir, AtTop: true, Env: env}
}

// elsewhere hands back text that git runs in other repositories.
func (g *git) elsewhere(text call.Word, args []call.Arg) {
	s := g.newShell(text, args)
	s.Dir, s.AtTop = call.Unknown, false
	s.Env = slices.DeleteFunc(slices.Clone(s.Env), func(v call.Var) bool {
		return call.OneOf(v.Name, "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE")
	})
	g.emit(s)
}

func (g *git) submodule(args []call.Arg) {
	c, ok := parseGitLeading("q,quiet cached", args)
	if !ok {
		return
	}
	switch verb, _ := c.next(); verb {
	case "foreach":
		if c, ok := parseGitLeading("q,quiet recursive", c.rest); ok && len(c.rest) > 0 {
			g.elsewhere(c.rest[0].Word, c.rest[1:])
		}
	case "add":
		g.stage(Stage{Op: StageOther})
	}
}

func (g *git) forEachRepo(args []call.Arg) {
	if c, ok := parseGitLeading("config= keep-going+", args); ok && len(c.rest) > 0 {
		g.elsewhere("git", c.rest)
	}
}

func (g *git) bisect(args []call.Arg) {
	if len(args) == 0 || call.OneOf(string(args[0].Word), "log visualize view terms help -h") ||
		len(args) == 1 && args[0].Word == "start" {
		return
	}
	g.emit(Switch{Repo: g.repo, Command: g.command, To: call.Unknown, Detach: true})
	if args[0].Word == "run" && len(args) > 1 {
		g.shell("", args[1:]) // git quotes every word
	}
}

func (g *git) difftool(args []call.Arg) {
	if c, ok := parseGit("x,extcmd= t,tool= y,no-prompt", args); ok && c.on("extcmd") {
		g.shell(c.value("extcmd"), []call.Arg{{Word: call.Unknown}, {Word: call.Unknown}})
	}
}

// rewriteHistory reads the commands that may move any ref. The filters of git
// filter-branch are shell text.
func (g *git) rewriteHistory(args []call.Arg) {
	if asksHelp(args) {
		return
	}
	g.move(call.Unknown, call.Unknown)
	for i := 1; i < len(args) && g.command == "filter-branch"; i++ {
		kind, isFilter := strings.CutSuffix(string(args[i-1].Word), "-filter")
		if kind == "--setup" || isFilter && call.OneOf(kind, "--env --tree --index --parent --msg --commit --tag-name") {
			g.shell(args[i].Word, nil)
		}
	}
}
