package action

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

const pushOptions table = `v,verbose q,quiet repo= all mirror d,delete tags n,dry-run porcelain f,force
	force-with-lease? force-if-includes recurse-submodules= thin receive-pack= exec= u,set-upstream progress
	prune no-verify follow-tags signed? atomic o,push-option= 4,ipv4 6,ipv6 branches+`

const sendPackOptions table = `v,verbose q,quiet receive-pack= exec= remote= all n,dry-run mirror f,force
	signed? push-option= progress thin atomic stateless-rpc stdin helper-status force-with-lease?
	force-if-includes`

func (g *git) push(args []call.Arg) {
	c, ok := g.parse(args)
	if !ok || c.on("dry-run") {
		return
	}
	follow, followSet := c.last("follow-tags")
	all, allSet := c.last("all", "branches")
	p := Push{
		Repo:         g.repo,
		Remote:       c.operand(0, c.value("repo")),
		Refspecs:     refspecs(c),
		Force:        c.on("force"),
		Lease:        c.on("force-with-lease"),
		Mirror:       c.on("mirror"),
		All:          allSet && !all.off,
		Tags:         c.on("tags"),
		Prune:        c.on("prune"),
		FollowTags:   followSet && !follow.off,
		NoFollowTags: follow.off,
	}
	if g.command != "send-pack" {
		// --mirror sets the same bit as --force, so --no-mirror clears it.
		if last, _ := c.last("force", "mirror"); last.off {
			p.Force = false
		}
		p.SkippedBy = g.hooksOff(c)
		if !p.Effects().Has(Force) && !p.Local() {
			p.ForcedBy = g.forcingKey(p)
		}
		if !p.Effects().Has(Force) && !p.Remote.Known() {
			p.ForcedBy = g.forcingKey(p.emptied())
		}
	}
	if !p.Local() && slices.ContainsFunc(p.Refspecs, func(spec Refspec) bool { return hasPrefix(spec.Src, call.Hole+"+") }) {
		g.emit(Unclear{May: Force, What: `whether a refspec starts with "+"`})
	}
	g.emit(p)
	if p.Local() {
		for _, spec := range p.Refspecs {
			g.received(spec)
		}
	}
}

// Local reports whether the push goes to the repository itself, as a way to
// move a branch that is not checked out.
func (p Push) Local() bool { return p.Remote == "." }

// Deletes reports whether a refspec of the push deletes a ref.
func (p Push) Deletes() bool {
	return slices.ContainsFunc(p.Refspecs, func(spec Refspec) bool { return spec.Src == "" && spec.Dst != "" })
}

// emptied returns the push as it is if the unknown text in its remote is empty.
// The operands then move up.
func (p Push) emptied() Push {
	p.Remote = call.Word(p.Remote.Bare())
	for p.Remote == "" && len(p.Refspecs) > 0 {
		p.Remote, p.Refspecs = call.Word(p.Refspecs[0].Src.Bare()), p.Refspecs[1:]
	}
	return p
}

func refspecs(c *cmdline) []Refspec {
	var specs []Refspec
	deletes := c.on("delete")
	for i := 1; i < len(c.operands); i++ {
		text := c.operands[i]
		if text == "tag" && i+1 < len(c.operands) {
			i++
			text = "refs/tags/" + c.operands[i]
		}
		if deletes {
			text = ":" + text
		}
		specs = append(specs, ParseRefspec(text))
	}
	return specs
}

// ParseRefspec reads [+]src[:dst], as given to git push or in remote.NAME.push.
func ParseRefspec(text call.Word) Refspec {
	rest, force := strings.CutPrefix(string(text), "+")
	spec := Refspec{Force: force, Src: call.Word(rest)}
	if i := strings.LastIndexByte(rest, ':'); i >= 0 {
		spec.Src, spec.Dst, spec.Colon = spec.Src[:i], spec.Src[i+1:], true
	}
	return spec
}

// forcingKey returns the configuration key that forces a push, or "".
func (g *git) forcingKey(p Push) string {
	if len(p.Refspecs) > 0 && !slices.ContainsFunc(p.Refspecs, Refspec.mappable) {
		return ""
	}
	config := g.settings()
	if !slices.ContainsFunc(config, Setting.mayForce) {
		return ""
	}
	var branch call.Word
	if p.Remote == "" {
		var err error
		branch, err = g.reader.branch(p.Repo)
		g.fail(err)
	}
	for _, remote := range config.PushRemotes(p, branch) {
		if key := g.remoteForces(config, remote, p); key != "" {
			return key
		}
	}
	return ""
}

// remoteForces returns the key of a remote's that forces a push to it, or "".
func (g *git) remoteForces(config Config, remote call.Word, p Push) string {
	mirror, push := "remote."+string(remote)+".mirror", "remote."+string(remote)+".push"
	// git refuses to mirror if refs are named, but an unknown word may name none.
	named := slices.ContainsFunc(p.Refspecs, func(spec Refspec) bool { return !opaque(spec.Src) })
	if !named && !p.Tags { // newer versions mirror even with --all
		if config.Bool(mirror) {
			return mirror
		}
		if value, _ := config.Get(mirror); !value.Known() {
			g.emit(Unclear{May: Force, What: "the value of " + call.Word(mirror).String()})
		}
		if !p.All && slices.ContainsFunc(config.All(push), func(spec call.Word) bool { return hasPrefix(spec, "+") }) {
			return push
		}
	}
	mappings := config.All(push)
	if slices.ContainsFunc(p.Refspecs, func(spec Refspec) bool { return spec.mapsToForce(mappings) }) {
		return push
	}
	return ""
}

func (s Setting) mayForce() bool {
	return strings.HasPrefix(s.Key, "remote.") &&
		(strings.HasSuffix(s.Key, ".mirror") || strings.HasSuffix(s.Key, ".push") && hasPrefix(s.Value, "+"))
}

// mappable reports whether git may complete the refspec from remote.NAME.push.
func (s Refspec) mappable() bool {
	return !s.Colon && s.Src != "HEAD" && s.Src != "@" && !hasPrefix(s.Src, "^")
}

// mapsToForce reports whether the first mapping that fits the refspec forces.
// Without asking which refs exist, a short name is taken for a branch.
func (s Refspec) mapsToForce(mappings []call.Word) bool {
	if !s.mappable() || opaque(s.Src) {
		return false
	}
	ref := "refs/heads/" + s.Src
	if bare := call.Word(s.Src.Bare()); hasPrefix(bare, "refs/") {
		ref = s.Src
	} else if hasPrefix(bare, "heads/") || hasPrefix(bare, "tags/") {
		ref = "refs/" + s.Src
	}
	for _, text := range mappings {
		m := ParseRefspec(text)
		switch {
		case m.Dst == "":
		case call.Word(strings.Replace(string(m.Src), "*", call.Hole, 1)).Covers(ref.Bare()):
			return m.Force
		case m.Force && ref.Covers(string(m.Src)): // the name is only partly known
			return true
		}
	}
	return false
}

// PushRemotes returns the remotes that p goes to from the current branch. There
// is one, unless p names a group.
func (c Config) PushRemotes(p Push, branch call.Word) []call.Word {
	if p.Remote != "" {
		var group []call.Word
		for _, members := range c.All("remotes." + string(p.Remote)) {
			for name := range strings.FieldsSeq(string(members)) {
				group = append(group, call.Word(name))
			}
		}
		if _, named := c.Get("remote." + string(p.Remote) + ".url"); named || group == nil {
			group = append(group, p.Remote) // older versions of git push to no group
		}
		return group
	}
	section := "branch." + string(branch)
	for _, key := range [...]string{section + ".pushremote", "remote.pushdefault", section + ".remote"} {
		if remote, ok := c.Get(key); ok {
			return []call.Word{remote}
		}
	}
	return []call.Word{c.defaultRemote()}
}

// defaultRemote returns the only remote, or else origin.
func (c Config) defaultRemote() call.Word {
	only := ""
	for _, s := range c {
		rest, isRemote := strings.CutPrefix(s.Key, "remote.")
		if end := strings.LastIndexByte(rest, '.'); isRemote && end > 0 {
			if only != "" && only != rest[:end] {
				return "origin"
			}
			only = rest[:end]
		}
	}
	return call.Word(cmp.Or(only, "origin"))
}

const subtreeOptions table = `q,quiet d,debug P,prefix= annotate= b,branch= ignore-joins onto= rejoin squash
	m,message=`

// subtree push sends commits that it makes on the way.
func (g *git) subtree(args []call.Arg) {
	c, ok := parseGit(subtreeOptions, args)
	if !ok {
		return
	}
	switch c.operand(0, "") {
	case "push":
		// git subtree drops a leading "+" instead of forcing.
		spec := ParseRefspec(c.operand(2, call.Unknown))
		if !spec.Colon {
			spec.Dst = spec.Src
		}
		spec = Refspec{Src: call.Unknown, Dst: "refs/heads/" + spec.Dst, Colon: true}
		g.emit(Push{Repo: g.repo, Remote: c.operand(1, ""), Refspecs: []Refspec{spec}, SkippedBy: g.hooksOff(c)})
	case "add", "merge", "pull":
		g.move(head, call.Unknown)
	case "split":
		if c.on("branch") {
			g.move(branchRef(c.value("branch")), call.Unknown)
		}
	}
}
