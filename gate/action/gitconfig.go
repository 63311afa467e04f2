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
	if !ok || len(c.rest) == 0 {
		return
	}
	scope, ok := scopeOf(c)
	if !ok {
		return
	}
	key, _ := c.next()
	value, hasValue := c.next()
	e := edit{Setting: Setting{canonicalKey(key), value, scope}, repo: g.repo}
	switch {
	case verb == "unset" || c.on("unset", "unset-all"):
		e.op = unsetKey
	case verb == "rename-section" || c.on("rename-section"):
		g.renameSection(scope, canonicalKey(key+"."), canonicalKey(value+"."))
		return
	case verb == "remove-section" || c.on("remove-section"):
		e.op, e.Key = removeSection, canonicalKey(key+".")
	case !hasValue || verb != "" && verb != "set",
		c.on("get", "get-all", "get-regexp", "get-urlmatch", "get-color", "get-colorbool"):
		return
	case c.on("add", "append", "value") || len(c.rest) > 0: // a pattern may leave other values standing
		e.op = addValue
	}
	g.edit(e)
}

func (g *git) edit(e edit) {
	g.editHooks(e)
	g.remember(e)
}

// renameSection moves the settings of a section, which ends in a dot, to another.
func (g *git) renameSection(scope Scope, from, to string) {
	before := g.storedSettings()
	g.edit(edit{Setting: Setting{Key: from, Scope: scope}, repo: g.repo, op: removeSection})
	for _, s := range before {
		if s.Scope == scope && s.section() == from {
			s.Key = to + s.Key[len(from):]
			g.edit(edit{Setting: s, repo: g.repo, op: addValue})
		}
	}
}

// scopeOf returns the scope that git config writes to, if git reads that file.
func scopeOf(c *cmdline) (Scope, bool) {
	switch file := string(c.value("file")); {
	case c.on("system"):
		return System, true
	case c.on("global"), path.Base(file) == ".gitconfig", strings.HasSuffix(file, "/git/config"):
		return Global, true
	default: // --worktree too, which is the local file unless an extension is on
		return Local, !c.on("file") || strings.HasSuffix(file, ".git/config")
	}
}

func (g *git) remote(args []call.Arg) {
	verb, c, ok := parseVerb("remote", args)
	if !ok || c.on("dry-run") {
		return
	}
	section := "remote." + string(c.operand(0, "")) + "."
	switch verb {
	case "add":
		g.remember(edit{Setting: Setting{section + "url", c.operand(1, ""), Local}, repo: g.repo})
		if c.on("mirror") && c.value("mirror") != "fetch" {
			g.remember(edit{Setting: Setting{section + "mirror", "true", Local}, repo: g.repo})
		}
	case "remove", "rm":
		g.remember(edit{Setting: Setting{section, c.operand(0, ""), Local}, repo: g.repo, op: removeRemote})
		g.move("refs/remotes/"+c.operand(0, call.Unknown)+"/"+call.Unknown, "")
	case "rename":
		g.renameRemote(c.operand(0, ""), c.operand(1, ""))
		g.move("refs/remotes/"+call.Unknown, call.Unknown)
	case "update", "prune":
		g.move("refs/remotes/"+call.Unknown, call.Unknown)
	}
}

// renameRemote gives a remote's settings, and those that choose it, to a new name.
func (g *git) renameRemote(from, to call.Word) {
	repo, section := g.repo, "remote."+string(from)+"."
	before := g.storedSettings()
	g.remember(edit{Setting: Setting{section, from, Local}, repo: repo, op: removeRemote})
	for _, s := range before {
		name, own := strings.CutPrefix(s.Key, section)
		switch {
		case s.Scope != Local:
			continue
		case own:
			s.Key = "remote." + string(to) + "." + name
			s.Value = call.Word(strings.Replace(string(s.Value), ":refs/remotes/"+string(from)+"/", ":refs/remotes/"+string(to)+"/", 1))
		case s.choosesRemote() && s.Value == from:
			s.Value = to
		default:
			continue
		}
		g.remember(edit{Setting: s, repo: repo, op: addValue})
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
		g.remember(edit{Setting: Setting{"remote." + string(remote) + ".mirror", "true", Local}, repo: repo})
	}
}
