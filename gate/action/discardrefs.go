package action

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

func (d *discarder) readStash(args []call.Arg) {
	verb := call.Word("push")
	if len(args) > 0 && !hasPrefix(args[0].Word, "-") {
		verb, args = args[0].Word, args[1:]
	}
	c, ok := parseGit(verbOptions("stash", verb), args)
	if !ok {
		return
	}
	s := Stash{In: d.in, Entry: c.operand(0, "")}
	switch verb {
	case "push", "save":
		s = Stash{In: d.in, Untracked: c.on("include-untracked", "all"), Ignored: c.on("all"), Partly: c.on("keep-index", "staged", "patch")}
		if verb == "push" {
			s.Paths = d.pathspecs(c, c.operands)
		}
	case "pop":
		s.Op, s.Index = StashPop, c.on("index")
	case "branch":
		s.Op, s.Index, s.Entry = StashPop, true, c.operand(1, "")
	case "apply":
		s.Op = StashApply
	case "drop":
		s.Op = StashDrop
	case "clear":
		s.Op = StashClear
	default:
		return
	}
	d.note(s)
}

func (d *discarder) readBranch(args []call.Arg) {
	c, ok := parseGit(branchOptions, args)
	switch {
	case !ok || lists(c):
	case c.on("delete", "D"):
		for _, name := range c.operands {
			if c.on("remotes") {
				d.note(DropTracking{d.in, name})
			}
			d.drop(DropRef{Ref: deletedBranch(c, name), IfMerged: !c.on("D", "force") || c.on("remotes")})
		}
	case !c.on("force", "M", "C"):
	case !c.on("move", "M", "copy", "C"):
		d.drop(DropRef{Ref: branchRef(c.operands[0]), To: c.operand(1, head)})
	case len(c.operands) == 1:
		d.drop(DropRef{Ref: branchRef(c.operands[0]), To: head})
	default:
		d.drop(DropRef{Ref: branchRef(c.operands[1]), To: branchRef(c.operands[0])})
	}
}

func (d *discarder) readTag(args []call.Arg) {
	c, ok := parseGit(tagOptions, args)
	switch {
	case !ok || lists(c):
	case c.on("delete"):
		for _, name := range c.operands {
			d.drop(DropRef{Ref: "refs/tags/" + name})
		}
	case c.on("force"):
		d.drop(DropRef{Ref: "refs/tags/" + c.operands[0], To: c.operand(1, head)})
	}
}

func (d *discarder) readUpdateRef(args []call.Arg) {
	c, ok := parseGit("m,= d, no-deref z, stdin create-reflog", args)
	switch {
	case !ok:
	case c.on("stdin") && !d.call.Stdin.Known():
		d.drop(DropRef{Ref: "refs/" + call.Unknown})
	case c.on("stdin"):
		for line := range strings.Lines(string(d.call.Stdin)) {
			switch f := strings.Fields(line); {
			case len(f) > 1 && f[0] == "delete":
				d.setRef(call.Word(f[1]), "")
			case len(f) > 2 && f[0] == "update":
				d.setRef(call.Word(f[1]), call.Word(f[2]))
			}
		}
	case c.on("d") && len(c.operands) > 0:
		d.setRef(c.operands[0], "")
	case len(c.operands) > 1:
		d.setRef(c.operands[0], c.operands[1])
	}
}

func (d *discarder) setRef(ref, to call.Word) {
	if ref == "refs/stash" {
		d.note(Stash{In: d.in, Op: StashClear})
		return
	}
	if strings.Trim(string(to), "0") == "" {
		to = ""
	}
	d.drop(DropRef{Ref: ref, To: to})
}

func (d *discarder) readFetch(args []call.Arg) {
	if c, ok := parseGit(fetchOptions, args); ok && !c.on("dry-run") {
		d.dropFetched(c)
	}
}

// dropFetched looks for refs that a fetch or pull prunes, or overwrites by force.
func (d *discarder) dropFetched(c *cmdline) {
	if c.on("prune") {
		d.note(DropTracking{d.in, call.Unknown})
	}
	for _, spec := range refspecs(c) {
		if spec.Force || c.on("force") {
			d.dropDestination(spec, call.Unknown)
		}
	}
}

// readPush looks for a push to the repository itself.
func (d *discarder) readPush(args []call.Arg) {
	if !slices.Contains(args, call.Arg{Word: "."}) {
		return // the commonest push is spared a second reading
	}
	c, ok := parseGit(pushOptions, args)
	if !ok || c.on("dry-run") || c.operand(0, "") != "." {
		return
	}
	for _, spec := range refspecs(c) {
		if spec.Src == "" || spec.Force || c.on("force", "force-with-lease") {
			d.dropDestination(spec, spec.Src)
		}
	}
}

// dropDestination drops the local refs that a refspec leads to.
func (d *discarder) dropDestination(spec Refspec, to call.Word) {
	d.actions = nil
	d.received(spec)
	for _, a := range d.actions {
		if moved, ok := a.(MoveRef); ok && !hasPrefix(moved.Ref, "refs/remotes/") {
			d.drop(DropRef{Ref: moved.Ref, To: to})
		}
	}
}

func (d *discarder) readRemote(args []call.Arg) {
	verb, c, ok := parseVerb("remote", args)
	switch {
	case !ok || c.on("dry-run"):
	case verb == "update" && c.on("prune"):
		d.note(DropTracking{d.in, call.Unknown})
	case call.OneOf(string(verb), "prune remove rm"):
		for _, name := range c.operands {
			d.note(DropTracking{d.in, name + "/" + call.Unknown})
		}
	}
}

func (d *discarder) readReflog(args []call.Arg) {
	verb, c, ok := parseVerb("reflog", args)
	if !ok || c.on("dry-run") {
		return
	}
	if verb != "delete" && verb != "drop" && (verb != "expire" || !c.on("expire", "expire-unreachable")) {
		return
	}
	others := c.on("all")
	if others {
		d.note(Stash{In: d.in, Op: StashClear})
	}
	for _, operand := range c.operands {
		switch name := call.Word(strings.TrimPrefix(string(operand), "refs/")); {
		case name == "stash":
			d.note(Stash{In: d.in, Op: StashClear})
		case hasPrefix(name, "stash@"):
			d.note(Stash{In: d.in, Op: StashDrop, Entry: name})
		default:
			others = true
		}
	}
	if others {
		d.note(ExpireReflog{d.in})
	}
}
