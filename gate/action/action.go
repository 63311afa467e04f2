// Package action says what git or gh would do with one call: push, commit,
// open a pull request and so on. It knows no shell syntax, holds no policy and
// starts no process. Of this module it imports only gate/call.
package action

import "github.com/shgate/shgate/gate/call"

// An Action is one thing that a call may do: a [Push], [Commit], [Merge],
// [Stage], [MoveRef], [Switch], [Worktree], [Track], [MoveHooks], [DropHook],
// [PullRequest], [RemoteRef], [RemoteBranch], [Shell] or [Unclear].
type Action interface {
	// Effects returns what the action is known to do.
	Effects() Effect
}

// A Push sends refs to a remote. Its fields hold what the arguments say; the
// defaults that git takes from its configuration are in [Reader.Config].
type Push struct {
	Repo Repo
	// Remote is a name or a URL, or "" for the choice of [Config.PushRemotes].
	Remote call.Word
	// Refspecs has "tag v1" as refs/tags/v1, and "--delete x" as ":x". An
	// operand that is not known may stand for any number of them.
	Refspecs []Refspec
	Force    bool // --force
	Lease    bool // --force-with-lease
	Mirror   bool // --mirror
	// ForcedBy is the configuration key that forces the push, or "". It is
	// looked for only if the arguments do not force the push outright.
	ForcedBy string
	All      bool
	Tags     bool
	Prune    bool
	// FollowTags and NoFollowTags are both false where push.followTags decides.
	FollowTags, NoFollowTags bool
	// Stack says that the other branches of a stack, which are not known, go too.
	Stack bool
	// SkippedBy names the option, variable or setting that skips hooks, or is "".
	SkippedBy string
}

// A Refspec is one [+]src[:dst] of a push. With a Colon and no Src it deletes
// Dst, or pushes the matching branches if Dst is empty too.
type Refspec struct {
	Force    bool
	Src, Dst call.Word
	Colon    bool
}

// A Commit is a run of git commit. A [MoveRef] of HEAD follows it.
type Commit struct {
	Repo Repo
	// Paths holds the pathspecs, those of --pathspec-from-file included.
	Paths   []call.Word
	All     bool
	Include bool
	// Only leaves out what is staged. Paths without Include imply it.
	Only        bool
	Amend       bool
	Interactive bool // --patch or --interactive
	// Subject is the first paragraph of the message, on one line. It is
	// [call.Unknown] if the arguments do not give it, and "" if Amend keeps it.
	Subject   call.Word
	SkippedBy string // as in a [Push]
}

// A Merge is a run of git merge or git pull. A [MoveRef] of HEAD follows it,
// unless it is a merge --squash.
type Merge struct {
	Repo Repo
	// Heads holds the commits to merge; none for a pull or for the upstream.
	Heads     []call.Word
	Pull      bool
	Continue  bool   // --continue, which commits the index
	NoCommit  bool   // --no-commit or --squash
	SkippedBy string // as in a [Push]
}

// A StageOp is a way to change the index.
type StageOp int

// The ways to change the index.
const (
	StageAdd     StageOp = iota // git add
	StageRemove                 // git rm
	StageMove                   // git mv; the last path is the destination
	StageRestore                // Paths, or all if none, become as in Source
	StageDiscard                // the files in Paths become as in the index, which stays
	StageOther                  // in a way that the arguments do not tell: apply --cached, stash pop
)

// A Stage changes the index.
type Stage struct {
	Repo    Repo
	Command string // git's subcommand
	Op      StageOp
	Paths   []call.Word
	Source  call.Word // the commit of a StageRestore
	// Worktree says that a StageRemove or StageRestore changes the files too.
	Worktree bool
	// The options of git add.
	All, Update, Force, IntentToAdd, IgnoreRemoval, Interactive bool
}

// A MoveRef creates, moves or deletes a local ref.
type MoveRef struct {
	Repo    Repo
	Command string // git's subcommand, or "gh"
	// Ref is a full name, or HEAD for the current branch. Holes stand for any
	// text, as in "refs/remotes/…" after a fetch.
	Ref call.Word
	// To is the revision that Ref then names, "" if it is deleted, and
	// [call.Unknown] for a commit that does not exist yet.
	To call.Word
	// Renamed is the new name of a branch that is deleted by renaming it. If it
	// is the current one, HEAD follows.
	Renamed call.Word
	// Tracking says which upstream a branch gets from To.
	Tracking Tracking
	Rebase   RebaseStep
}

// A Tracking is the way in which a new branch gets an upstream from its start.
type Tracking int

// The ways.
const (
	TrackNone    Tracking = iota
	TrackAuto             // as branch.autoSetupMerge says
	TrackDirect           // the start is the upstream
	TrackInherit          // the start's upstream is
)

// A RebaseStep says which refs, beside HEAD, a rebase moves.
type RebaseStep int

// The steps. The zero value moves no others.
const (
	RebaseStarts  RebaseStep = iota + 1 // any branch, if rebase.updateRefs is set
	RebaseResumes                       // those of the rebase in progress, to whose branch HEAD returns
)

// A Switch points HEAD at another branch or commit. A branch that the same
// call creates comes before it, as a [MoveRef].
type Switch struct {
	Repo    Repo
	Command string
	// To is a branch or revision as typed. After a plain "git checkout x" it
	// may also be a path, and then HEAD stays.
	To     call.Word
	Detach bool
	// Orphan says that the next commit has no parent.
	Orphan bool
}

// A Worktree adds a linked worktree. A branch that the same call creates by
// name comes before it, as a [MoveRef].
type Worktree struct {
	Repo    Repo
	Command string
	Dir     call.Word // clean
	// To and Detach are the new worktree's, as in a [Switch].
	To     call.Word
	Detach bool
	// Create says that the branch To starts at HEAD, unless it exists.
	Create bool
}

// A MoveHooks changes the directory in which git looks for hooks. Whether any
// stop running depends on what the two hold.
type MoveHooks struct {
	Repo Repo
	// From and To are as [Config.HooksPath] gives them.
	From, To call.Word
}

// A DropHook keeps hooks from running: in git am, rebase, cherry-pick or revert,
// or by a change to the configuration.
type DropHook struct {
	Repo Repo
	By   string // the option, variable or setting
}

// A Track gives a branch an upstream, to which git push may then send it.
type Track struct {
	Repo Repo
	// Branch is a short name, or HEAD for the current branch.
	Branch call.Word
	// Upstream is a branch as typed, such as origin/main; "" for none.
	Upstream call.Word
}

// A PullRequest opens or changes a pull request. Does is empty for a change
// that has no [Effect], such as a comment.
type PullRequest struct {
	Does  Effect
	Title call.Word // set if Does has [SetTitle]
	// Fill, if not nil, says how gh makes the Title, which is then unknown.
	Fill *Fill
}

// A Fill makes a pull request's title from its only commit's subject, or else
// from its branch's name.
type Fill struct {
	Repo Repo
	// Base and Head are branches, or "" for the default and the current one.
	Base, Head call.Word
	First      bool // the first commit gives the title, however many follow
}

// A RemoteRef creates, moves or deletes a ref through GitHub's API.
type RemoteRef struct {
	// Ref is a full name, or "" for the default branch.
	Ref call.Word
	// Commit is the new tip: [call.Unknown] if GitHub makes it, "" to delete.
	Commit call.Word
	Force  bool
	// OfPR says that Ref is a pull request's own branch. If its name is not
	// known, nothing suggests that it is protected.
	OfPR bool
}

// A BranchChange is a change to a remote's branch that brings no new commit.
type BranchChange int

// The changes.
const (
	CreateBranch    BranchChange = iota // from another of the remote's
	RenameBranch                        // from this name or to it
	UnprotectBranch                     // its protection is removed or rewritten
)

// A RemoteBranch changes a branch through GitHub's API.
type RemoteBranch struct {
	// Name is a short name, or "" for the branches that a ruleset covers.
	Name   call.Word
	Change BranchChange
}

// A Shell is text that the call hands to sh.
type Shell struct {
	Text   call.Word
	Params []call.Arg // from $1 on
	Dir    call.Word
	// AtTop says that the text starts at the top of the work tree around Dir.
	AtTop bool
	// Env is the call's own, plus what git passes on, such as its -c options.
	Env []call.Var
}

// Unclear says that a value which cannot be known decides whether the call
// has some effects.
type Unclear struct {
	May  Effect
	What string // names the value: "the review's event"
}

// Effects implements [Action].
func (p Push) Effects() Effect {
	forced := p.Force || p.Mirror || p.ForcedBy != ""
	for _, spec := range p.Refspecs {
		forced = forced || spec.Force
	}
	remote := !p.Local()
	return Publish | when(forced && remote, Force) | when(p.Lease && remote, Lease) | when(p.SkippedBy != "", SkipHooks)
}

// Effects implements [Action].
func (c Commit) Effects() Effect { return Record | when(c.SkippedBy != "", SkipHooks) }

// Effects implements [Action].
func (m Merge) Effects() Effect { return when(m.SkippedBy != "", SkipHooks) }

// Effects implements [Action].
func (p PullRequest) Effects() Effect { return p.Does }

// Effects implements [Action].
func (r RemoteRef) Effects() Effect { return Publish | when(r.Force, Force) }

// Effects implements [Action].
func (RemoteBranch) Effects() Effect { return Administer }

// Effects implements [Action].
func (DropHook) Effects() Effect { return SkipHooks }

// Effects implements [Action].
func (MoveHooks) Effects() Effect { return 0 }

// Effects implements [Action].
func (Worktree) Effects() Effect { return 0 }

// Effects implements [Action].
func (Stage) Effects() Effect { return 0 }

// Effects implements [Action].
func (MoveRef) Effects() Effect { return 0 }

// Effects implements [Action].
func (Switch) Effects() Effect { return 0 }

// Effects implements [Action].
func (Track) Effects() Effect { return 0 }

// Effects implements [Action].
func (Shell) Effects() Effect { return 0 }

// Effects implements [Action].
func (Unclear) Effects() Effect { return 0 }
