package action

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// recurses reports whether a forced update reaches into submodules.
func (d *discarder) recurses(c *cmdline) bool {
	if f, given := c.last("recurse-submodules"); given {
		return !f.off && f.value != "no"
	}
	return d.settings().Bool("submodule.recurse") || d.err != nil
}

func (d *discarder) readReset(args []call.Arg) {
	c, ok := parseGit(resetOptions, args)
	if !ok {
		return
	}
	o := Overwrite{Source: head, Index: true, Partly: c.on("patch")}
	operands := c.operands
	if len(operands) > 0 && c.dashes != 0 {
		o.Source, o.OrPath, operands = operands[0], c.dashes < 0, operands[1:]
	}
	o.Paths = d.pathspecs(c, operands)
	switch resetMode(c) {
	case "soft":
		return
	case "hard":
		o.Files, o.Submodules = AllFiles, d.recurses(c)
	case "merge":
		o.Files = StagedFiles
	case "keep":
		o.Files = IgnoredFiles
	case "":
		if mayHaveFlags(c) {
			d.overwrite(Overwrite{Source: head, Files: AllFiles, Partly: true})
		}
	}
	if o.Files == NoFiles {
		d.overwrite(o)
		return
	}
	o.OrPath, o.Paths = false, nil
	d.overwrite(o)
	if o.Source != head {
		d.drop(DropRef{Ref: head, To: o.Source})
	}
}

func (d *discarder) readCheckout(args []call.Arg) {
	c, ok := parseGit(gitOptions(d.command), args)
	if !ok {
		return
	}
	creates := c.on("b", "B", "create", "force-create", "orphan", "track", "detach")
	if d.command == "checkout" && !creates && d.copiesFiles(c) {
		return
	}
	to := previous(c.operand(0, head))
	o := Overwrite{Source: to, Files: IgnoredFiles, OrPath: d.command == "checkout" && !creates && c.dashes < 0}
	switch {
	case c.on("force", "discard-changes"):
		o.Files, o.Index, o.Submodules = AllFiles, true, d.recurses(c)
	case c.on("merge", "conflict"):
		o.Files, o.Index, o.Partly = AllFiles, true, true
	case o.OrPath && opaque(to): // it may well be a path
		o.Files, o.Partly = AllFiles, true
	case o.OrPath && d.isPath(to):
		o.Submodules = d.recurses(c)
	}
	if to != head || o.Files == AllFiles {
		d.overwrite(o)
	}
	if reset := c.value("B", "force-create"); reset != "" {
		d.drop(DropRef{Ref: branchRef(reset), To: to})
	}
	if c.on("orphan") {
		d.drop(DropRef{Ref: head, IfDetached: true})
	} else if to != head {
		d.drop(DropRef{Ref: head, To: to, IfDetached: true})
	}
}

// copiesFiles reads the form of git checkout that takes paths, if c has it.
func (d *discarder) copiesFiles(c *cmdline) bool {
	o := Overwrite{Files: AllFiles, Partly: c.on("patch")}
	operands := c.operands
	if len(operands) > 0 && c.dashes != 0 {
		o.Source, o.OrPath, o.Index, operands = operands[0], c.dashes < 0, true, operands[1:]
	}
	if o.Paths = d.pathspecs(c, operands); len(o.Paths) == 0 && !c.on("patch", "ours", "theirs") {
		return false
	}
	o.Submodules = d.recurses(c)
	d.overwrite(o)
	return true
}

func (d *discarder) readRestore(args []call.Arg) {
	c, ok := parseGit(restoreOptions, args)
	if !ok {
		return
	}
	o := Overwrite{Paths: d.pathspecs(c, c.operands), Source: c.value("source"), Index: c.on("staged"), Partly: c.on("patch")}
	if o.Index {
		o.Source = cmp.Or(o.Source, head)
	}
	if c.on("worktree") || !o.Index {
		o.Files, o.Submodules = AllFiles, d.recurses(c)
	}
	if len(o.Paths) > 0 || o.Partly {
		d.overwrite(o)
	}
}

func (d *discarder) readClean(args []call.Arg) {
	c, ok := parseGit(gitOptions("clean"), args)
	if !ok || c.on("dry-run") || c.on("x") && c.on("X") {
		return
	}
	forces, vague := len(c.values("force")), mayHaveFlags(c)
	if forces == 0 && !vague && !c.on("interactive") {
		settings := d.settings()
		if _, set := settings.Get("clean.requireforce"); d.err == nil && (!set || settings.Bool("clean.requireforce")) {
			return
		}
	}
	d.note(Clean{
		In: d.in, Paths: c.operands, Excludes: c.values("exclude"),
		Dirs: c.on("d") || vague, Ignored: c.on("x"), OnlyIgnored: c.on("X"), Nested: forces > 1,
	})
}

// readRm needs only the forced call: any other refuses a file that has changes.
func (d *discarder) readRm(args []call.Arg) {
	c, ok := parseGit(rmOptions, args)
	if !ok || c.on("dry-run") || !c.on("force") {
		return
	}
	o := Overwrite{Paths: d.pathspecs(c, c.operands), Index: true}
	if len(o.Paths) == 0 {
		return
	}
	if !c.on("cached") {
		o.Files = AllFiles
		d.note(DropSubmodules{In: d.in, Paths: o.Paths, Remove: true})
	}
	d.overwrite(o)
}

func (d *discarder) readMv(args []call.Arg) {
	c, ok := parseGit("v,verbose n,dry-run f,force k, sparse", args)
	if !ok || c.on("dry-run") || !c.on("force") || len(c.operands) < 2 {
		return
	}
	last := len(c.operands) - 1
	d.note(MoveOver{In: d.in, Sources: c.operands[:last], Destination: c.operands[last]})
}

func (d *discarder) readReadTree(args []call.Arg) {
	c, ok := parseGit(`index-output=! empty v,verbose m, trivial aggressive reset prefix=! u, exclude-per-directory=!
		i, n,dry-run no-sparse-checkout debug-unpack recurse-submodules? q,quiet`, args)
	if !ok || c.on("dry-run", "prefix") {
		return
	}
	o := Overwrite{Source: c.operand(max(0, len(c.operands)-1), ""), Index: !c.on("index-output")}
	switch {
	case c.on("u") && c.on("reset"):
		o.Files, o.Submodules = AllFiles, d.recurses(c)
	case c.on("u"):
		o.Files, o.Partly, o.Submodules = StagedFiles, len(c.operands) > 1, d.recurses(c)
	}
	d.overwrite(o)
}

func (d *discarder) readCheckoutIndex(args []call.Arg) {
	c, ok := parseGit("a,all ignore-skip-worktree-bits f,force q,quiet n,no-create u,index z, stdin temp prefix= stage=!", args)
	switch {
	case !ok || !c.on("force") || c.on("temp") || c.value("prefix") != "":
	case c.on("stdin"):
		d.overwrite(Overwrite{Files: AllFiles, Paths: []call.Word{call.Unknown}})
	case c.on("all"):
		d.overwrite(Overwrite{Files: AllFiles, Paths: []call.Word{"."}})
	case len(c.operands) > 0:
		d.overwrite(Overwrite{Files: AllFiles, Paths: c.operands})
	}
}

// readApply looks for a patch that is taken back, as in git diff | git apply -R.
func (d *discarder) readApply(args []call.Arg) {
	c, ok := parseGit("R,reverse index cached check stat numstat summary apply p,= C,=", args)
	if ok && c.on("reverse") && !c.on("cached") && (c.on("apply") || !c.on("check", "stat", "numstat", "summary")) {
		// Staged changes count without --index too: they leave the file, and the next git add drops them.
		d.overwrite(Overwrite{Files: AllFiles, Index: true, Partly: true})
	}
}

func (d *discarder) readUpdateIndex(args []call.Arg) {
	if c, ok := parseGit("force-remove! cacheinfo! index-info! chmod=! z,", args); ok && c.on("force-remove", "cacheinfo", "index-info") {
		o := Overwrite{Index: true, Partly: true}
		if c.on("force-remove") && len(c.operands) > 0 {
			o.Paths, o.Partly = c.operands, false
		}
		d.overwrite(o)
	}
}

func (d *discarder) readSparseCheckout(args []call.Arg) {
	if len(args) > 0 && call.OneOf(string(args[0].Word), "set init reapply add clean") {
		d.note(DropIgnored{In: d.in})
	}
}

// readFilterRepo notes the reset that ends a run, which only --force allows on changes.
func (d *discarder) readFilterRepo(args []call.Arg) {
	if slices.ContainsFunc(args, func(a call.Arg) bool { return a.Word == "--force" || a.Word == "-f" }) {
		d.overwrite(hardReset(head))
	}
}

// readMerge reads the commands that bring in other commits. They replace ignored
// files, and giving one up resets the work tree.
func (d *discarder) readMerge(args []call.Arg) {
	c, ok := parseGit(gitOptions(d.command), args)
	if !ok || c.on("quit", "edit-todo", "show-current-patch", "dry-run") {
		return
	}
	if d.command == "pull" {
		d.dropFetched(c)
	}
	if c.on("abort", "skip") {
		o := Overwrite{Source: head, Files: StagedFiles, Index: true}
		if d.command == "rebase" {
			o.Files = AllFiles
		}
		d.overwrite(o)
	}
	goesOn := c.on("continue", "skip")
	switch {
	case c.on("abort") && d.command == "rebase":
		d.overwrite(Overwrite{Source: "ORIG_HEAD", Files: IgnoredFiles})
		d.drop(DropRef{Ref: head, IfDetached: true, Rewrites: true})
	case c.on("abort"), goesOn && d.command == "merge":
	case d.command == "am":
		if goesOn || d.threeWay(args) {
			d.note(DropIgnored{In: d.in})
		}
	case goesOn && d.command == "rebase":
		d.overwrite(Overwrite{Source: "ORIG_HEAD", Files: IgnoredFiles, Partly: true})
	case goesOn:
		d.note(DropIgnored{In: d.in, IfSequence: true})
	default:
		for _, source := range d.incoming(c) {
			if strings.Contains(string(source), "..") || hasPrefix(source, "^") {
				d.note(DropIgnored{In: d.in})
				continue
			}
			// Only a rebase takes all of the other commit's files.
			d.overwrite(Overwrite{Source: source, Files: IgnoredFiles, Partly: d.command != "rebase", Fetched: d.command == "pull"})
		}
	}
}

// readBisect notes the calls that check out a commit of git's choice.
func (d *discarder) readBisect(args []call.Arg) {
	if len(args) > 0 && !call.OneOf(string(args[0].Word), "log terms view visualize help") {
		d.note(DropIgnored{In: d.in})
	}
}

// threeWay reports whether git am may fall back on a merge. Without one it refuses
// a patch whose new file exists.
func (d *discarder) threeWay(args []call.Arg) bool {
	c, ok := parseGit("3,3way", args)
	return !ok || c.on("3way") || d.settings().Bool("am.threeway") || d.err != nil
}

// incoming returns the revisions whose files a merge or its like brings in. For a
// pull those are the branches as they were last fetched.
func (d *discarder) incoming(c *cmdline) (sources []call.Word) {
	switch {
	case c.value("onto") != "":
		return []call.Word{c.value("onto")}
	case len(c.operands) == 0 || d.command == "pull" && len(c.operands) == 1:
		return []call.Word{"@{upstream}"}
	case d.command == "pull":
		for _, spec := range refspecs(c) {
			sources = append(sources, c.operands[0]+"/"+spec.Src)
		}
		return sources
	}
	for _, operand := range c.operands {
		source := previous(operand)
		if d.command == "revert" {
			source += "^"
		}
		sources = append(sources, source)
	}
	return sources
}

func (d *discarder) readSubmodule(args []call.Arg) {
	c, ok := parseGit("q,quiet f,force all init remote recursive checkout reference= depth= j,jobs= filter=", args)
	if !ok || len(c.operands) == 0 {
		return
	}
	switch verb, paths := c.operands[0], c.operands[1:]; {
	case !c.on("force"):
	case verb == "update", verb == "deinit" && (len(paths) > 0 || c.on("all")):
		d.note(DropSubmodules{In: d.in, Paths: slices.Clip(paths), Remove: verb == "deinit"})
	}
}

func (d *discarder) readWorktree(args []call.Arg) {
	switch verb, c, ok := parseVerb("worktree", args); {
	case !ok || len(c.operands) == 0:
	case verb == "remove", verb == "move":
		d.note(RemoveWorktree{In: d.in, Name: c.operands[0], Force: c.on("force"), Move: verb == "move"})
	case verb == "add" && c.on("B"):
		d.drop(DropRef{Ref: branchRef(c.value("B")), To: previous(c.operand(1, head))})
	}
}
