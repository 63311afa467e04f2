package action

import (
	"errors"
	"path"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

var errTooManyEdits = errors.New("the command changes it too often to follow")

const configOptions table = `global system local worktree f,file= blob= get get-all get-regexp get-urlmatch
	replace-all add unset unset-all rename-section remove-section l,list fixed-value e,edit get-color
	get-colorbool t,type= bool! int! bool-or-int! bool-or-str! path! expiry-date! z,null name-only includes
	show-origin show-scope default= all+ append+ comment=+ value=+`

// config remembers what git config writes, in its old form or as "git config set".
func (g *git) config(args []call.Arg) {
	var verb call.Word
	if len(args) > 0 && call.OneOf(string(args[0].Word), "set unset remove-section rename-section get list edit") {
		verb, args = args[0].Word, args[1:]
	}
	c, ok := parseGitLeading(configOptions, args)
	if !ok || len(c.rest) == 0 || c.on("file") && !strings.HasSuffix(string(c.value("file")), ".git/config") {
		return
	}
	key, _ := c.next()
	value, hasValue := c.next()
	e := edit{Setting: Setting{canonicalKey(key), value}, repo: g.repo, global: c.on("global", "system")}
	switch {
	case verb == "unset" || c.on("unset", "unset-all"):
		e.op = unsetKey
	case verb == "remove-section" || c.on("remove-section"):
		e.op, e.Key = removeSection, canonicalKey(key+".")
	case !hasValue || verb != "" && verb != "set",
		c.on("get", "get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool", "rename-section"):
		return
	case c.on("add", "append", "value") || len(c.rest) > 0: // a pattern may leave other values standing
		e.op = addValue
	}
	g.remember(e)
}

const remoteAddOptions table = `f,fetch tags t,track= m,master= mirror?`

func (g *git) remote(args []call.Arg) {
	c, ok := parseGitLeading("v,verbose", args)
	if !ok {
		return
	}
	verb, _ := c.next()
	if c, ok = parseGit(remoteAddOptions, c.rest); !ok {
		return
	}
	section := "remote." + string(c.operand(0, "")) + "."
	switch verb {
	case "add":
		g.remember(edit{Setting: Setting{section + "url", c.operand(1, "")}, repo: g.repo})
		if c.on("mirror") && c.value("mirror") != "fetch" {
			g.remember(edit{Setting: Setting{section + "mirror", "true"}, repo: g.repo})
		}
	case "remove", "rm":
		g.remember(edit{Setting: Setting{section, c.operand(0, "")}, repo: g.repo, op: removeRemote})
	case "update", "prune":
		g.move("refs/remotes/"+call.Unknown, call.Unknown)
	}
}

const cloneOptions table = `v,verbose q,quiet progress reject-shallow n,no-checkout bare mirror l,local
	no-hardlinks s,shared recurse-submodules? recursive? j,jobs= template= reference= reference-if-able=
	dissociate o,origin= b,branch= u,upload-pack= depth= shallow-since= shallow-exclude= single-branch no-tags
	shallow-submodules separate-git-dir= c,config= server-option= 4,ipv4 6,ipv6 filter= also-filter-submodules
	remote-submodules sparse bundle-uri= ref-format=+ revision=+`

// clone remembers the settings that the new repository starts with.
func (g *git) clone(args []call.Arg) {
	c, ok := parseGit(cloneOptions, args)
	if !ok || len(c.operands) == 0 {
		return
	}
	name := strings.TrimSuffix(strings.TrimRight(string(c.operands[0]), "/"), "/.git")
	name = strings.TrimSuffix(path.Base(strings.ReplaceAll(name, ":", "/")), ".git")
	if c.on("mirror", "bare") {
		name += ".git"
	}
	repo := Repo{Dir: join(g.repo.Dir, c.operand(1, call.Word(name)))}
	for _, text := range c.values("config") {
		g.remember(edit{Setting: parseSetting(text), repo: repo, op: addValue})
	}
	if c.on("mirror") {
		remote := call.Word("origin")
		if c.on("origin") {
			remote = c.value("origin")
		}
		g.remember(edit{Setting: Setting{"remote." + string(remote) + ".mirror", "true"}, repo: repo})
	}
}

const hooksPath = "core.hookspath"

// skipsHooks reports whether a commit, push or merge goes without the
// repository's hooks.
func (g *git) skipsHooks(c *cmdline) bool {
	if c.on("no-verify") {
		return true
	}
	if dir, ok := g.repo.Config.Get(hooksPath); ok {
		return dir == "" || dir == "/dev/null" || !dir.Known() || !g.isHooksDir(dir)
	}
	// Storing the path is how hooks are installed, unless it leads to none.
	edits, err := g.reader.edited(nil, g.repo, "core.")
	g.fail(err)
	dir, ok := edits.Get(hooksPath)
	return ok && (dir == "" || hasPrefix(dir, "/") && dir.Known() && !g.hasHooks(dir))
}

// isHooksDir reports whether dir is where the repository has its hooks anyway.
func (g *git) isHooksDir(dir call.Word) bool {
	repo := g.repo
	repo.Config = nil
	config, err := g.reader.Config(repo)
	g.fail(err)
	usual, ok := config.Get(hooksPath)
	if !ok {
		usual = ".git/hooks"
	}
	return path.Clean(string(join(repo.Dir, dir))) == path.Clean(string(join(repo.Dir, usual)))
}

func (g *git) hasHooks(dir call.Word) bool {
	for hook := range strings.FieldsSeq("pre-commit commit-msg pre-push pre-merge-commit") {
		if read(g.call, join(dir, call.Word(hook))).Bare() != "" {
			return true
		}
	}
	return false
}
