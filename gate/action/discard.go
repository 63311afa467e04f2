package action

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// A Discard is a way in which a call may destroy work, such as an [Overwrite], a
// [Clean] or a [DropRef]. The arguments say where to look, and only the repository
// says what is there.
type Discard interface {
	// Target returns the repository that the call acts on.
	Target() Repo
}

// In is the part of a [Discard] that names its repository.
type In struct{ Repo Repo }

// Target implements [Discard].
func (in In) Target() Repo { return in.Repo }

// A Reach says which files an [Overwrite] replaces without asking.
type Reach int

// The reaches, each of which includes those before it.
const (
	NoFiles      Reach = iota
	IgnoredFiles       // ignored files that are in the way of Source's
	StagedFiles        // files with staged changes or conflicts
	AllFiles           // all changed files, and untracked ones that are in the way
)

// An Overwrite replaces files, or their entries in the index.
type Overwrite struct {
	In
	// Paths holds pathspecs. With none it is the whole work tree.
	Paths []call.Word
	// Source is the revision that the content comes from, or "" for the index.
	Source call.Word
	// OrPath says that Source is one more path if it names no revision, as in
	// git checkout x. The files then come from the index.
	OrPath bool
	// Fetched says that Source is fetched first.
	Fetched bool
	Files   Reach
	Index   bool
	// Submodules says that their files are overwritten too.
	Submodules bool
	// Partly says that some of the changes survive, as with --patch or --merge.
	Partly bool
}

// A Clean deletes untracked files.
type Clean struct {
	In
	Paths, Excludes []call.Word
	Dirs            bool // -d
	Ignored         bool // -x: ignored files too
	OnlyIgnored     bool // -X
	Nested          bool // -ff: other repositories too
}

// A MoveOver is a git mv that replaces whatever is at its destination.
type MoveOver struct {
	In
	Sources     []call.Word
	Destination call.Word
}

// A DropRef deletes a ref, or moves it by force.
type DropRef struct {
	In
	// Ref is a full name, or HEAD for the current branch or detached commit. Holes
	// stand for any text.
	Ref call.Word
	// To is the revision that Ref then names, or "" if it is deleted.
	To call.Word
	// IfDetached limits it to a HEAD that is on no branch.
	IfDetached bool
	// IfMerged says that git refuses unless another ref has the commits.
	IfMerged bool
	// Rewrites says that the commits probably live on in another form.
	Rewrites bool
}

// A DropTracking deletes remote-tracking refs. Their commits are lost if the remote
// no longer has them.
type DropTracking struct {
	In
	// Name is a short one, such as origin/topic. Holes stand for any text.
	Name call.Word
}

// A DropIgnored may delete or replace any ignored file, as narrowing a sparse
// checkout does, or bringing in commits that the arguments do not name.
type DropIgnored struct {
	In
	// IfSequence limits it to a cherry-pick or revert that has more commits to go.
	IfSequence bool
}

// A StashOp is a way to change the list of stashes.
type StashOp int

// The ways to change the list of stashes.
const (
	StashPush  StashOp = iota // moves changes from the work tree to a new entry
	StashPop                  // moves an entry's changes back
	StashApply                // copies them back
	StashDrop
	StashClear
)

// A Stash changes the list of stashes. A push or pop destroys next to nothing,
// but moves work to where a later call may destroy it.
type Stash struct {
	In
	Op StashOp
	// Entry is as typed: "stash@{1}", "1", or "" for the latest.
	Entry call.Word
	// Index says that a pop puts back what was staged.
	Index bool
	// The rest describes a push. Partly says that some changes stay in place.
	Paths                      []call.Word
	Untracked, Ignored, Partly bool
}

// An ExpireReflog deletes entries of reflogs before their time.
type ExpireReflog struct{ In }

// A RemoveWorktree deletes a linked worktree.
type RemoveWorktree struct {
	In
	// Name is as typed: a path, or the last parts of one.
	Name  call.Word
	Force bool
	// Move says that it only goes elsewhere: that loses no work, but strands an agent that works there.
	Move bool
}

// A DropSubmodules discards the changes in the submodules that match Paths, or
// in all. With Remove it deletes their work trees.
type DropSubmodules struct {
	In
	Paths  []call.Word
	Remove bool
}

// Discards returns the ways in which c, the call that was read last, may destroy
// work.
func (r *Reader) Discards(c call.Call) []Discard {
	if r.last != nil && len(r.Commands) > 0 {
		d := discarder{git: *r.last, in: In{r.last.repo}}
		d.reader, d.err = r, nil
		d.read(c.Program() == "gh", r.Commands[len(r.Commands)-1])
		r.last, r.discards = nil, d.found
	}
	return r.discards
}

func (d *discarder) read(isGH bool, args []call.Arg) {
	if isGH {
		d.gh(args)
	} else if read := discardReader(d.command); read != nil {
		read(d, args[1:])
	}
}

// A discarder reads one call for what it may destroy.
type discarder struct {
	git
	in    In
	found []Discard
}

func discardReader(command string) func(*discarder, []call.Arg) {
	switch command {
	case "reset":
		return (*discarder).readReset
	case "checkout", "switch":
		return (*discarder).readCheckout
	case "restore":
		return (*discarder).readRestore
	case "clean":
		return (*discarder).readClean
	case "rm":
		return (*discarder).readRm
	case "mv":
		return (*discarder).readMv
	case "read-tree":
		return (*discarder).readReadTree
	case "checkout-index":
		return (*discarder).readCheckoutIndex
	case "filter-repo":
		return (*discarder).readFilterRepo
	case "apply":
		return (*discarder).readApply
	case "merge", "pull", "rebase", "cherry-pick", "revert", "am":
		return (*discarder).readMerge
	case "bisect":
		return (*discarder).readBisect
	case "submodule":
		return (*discarder).readSubmodule
	case "stash":
		return (*discarder).readStash
	case "branch":
		return (*discarder).readBranch
	case "tag":
		return (*discarder).readTag
	case "update-ref":
		return (*discarder).readUpdateRef
	case "fetch":
		return (*discarder).readFetch
	case "remote":
		return (*discarder).readRemote
	case "push":
		return (*discarder).readPush
	case "update-index":
		return (*discarder).readUpdateIndex
	case "sparse-checkout":
		return (*discarder).readSparseCheckout
	case "reflog":
		return (*discarder).readReflog
	case "worktree":
		return (*discarder).readWorktree
	}
	return nil
}

func (d *discarder) note(found Discard) { d.found = append(d.found, found) }

func (d *discarder) overwrite(o Overwrite) {
	o.In = d.in
	d.note(o)
}

func (d *discarder) drop(ref DropRef) {
	ref.In = d.in
	d.note(ref)
}

// hardReset is git reset --hard, apart from moving the branch.
func hardReset(source call.Word) Overwrite {
	return Overwrite{Source: source, Files: AllFiles, Index: true}
}

// mayHaveFlags reports whether an argument before "--" is wholly unknown, and so
// may be an option such as --force.
func mayHaveFlags(c *cmdline) bool {
	for i, operand := range c.operands {
		if opaque(operand) && (c.dashes < 0 || i < c.dashes) {
			return true
		}
	}
	return c.vague
}

// gh reads the commands that reset or delete a local branch.
func (d *discarder) gh(args []call.Arg) {
	d.command, args = nextCommand(args)
	verb := "checkout"
	if d.command != "co" {
		verb, args = nextCommand(args)
	}
	if !call.OneOf(d.command, "pr repo co") {
		return
	}
	c, ok := parseGH(`R,repo= b,branch= c,comment= s,source= t,subject= F,body-file= body= A,author-email=
		match-head-commit= f,force d,delete-branch`, args)
	switch {
	case !ok:
	case c.on("force") && (verb == "checkout" || verb == "co" || verb == "sync" && len(c.operands) == 0):
		o := hardReset(call.Unknown)
		o.Partly = true // only if the branch exists
		d.overwrite(o)
		d.drop(DropRef{Ref: branchRef(call.Unknown), Rewrites: true})
	case c.on("delete-branch") && d.command == "pr" && (verb == "close" || verb == "merge"):
		// GitHub keeps the commits that were pushed.
		ref := head
		if name := c.operand(0, ""); name != "" {
			ref = branchRef(name)
			if strings.Trim(string(name), "#0123456789") == "" || strings.Contains(string(name), ":") {
				ref = branchRef(call.Unknown)
			}
		}
		d.drop(DropRef{Ref: ref})
	}
}
