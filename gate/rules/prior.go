package rules

import (
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A Prior is an earlier call of a command that may change files or refs. The gate
// sees the disk as it is before the whole command, so each rule either follows
// such a call or cannot be sure of what it finds after it.
type Prior struct {
	// Name is the program, and git's subcommand.
	Name     string
	Actions  []action.Action
	Discards []action.Discard
	// Named says that it is rm or its like, and that all its operands are known.
	Named bool
}

// Priors holds the earlier calls of one reading, in order.
type Priors []Prior

// Note adds a git or gh call, unless it changes nothing. Args start at the subcommand.
func (ps *Priors) Note(c call.Call, args []call.Arg, actions []action.Action, discards []action.Discard) {
	if len(args) > 0 && len(actions)+len(discards) > 0 && !c.Derived {
		*ps = append(*ps, Prior{Name: c.Program() + " " + args[0].Bare(), Actions: actions, Discards: discards})
	}
}

// Doubt returns the findings on c as unclear if they come after a call that the
// rule does not follow. Those on a script's calls stay, since an unclear one
// would not stop it.
func (ps Priors) Doubt(c call.Call, follows func(Prior) bool, findings ...Finding) []Finding {
	if len(findings) == 0 || c.Script != "" {
		return findings
	}
	i := slices.IndexFunc(ps, func(p Prior) bool { return !follows(p) })
	if i < 0 {
		return findings
	}
	for n, f := range findings {
		findings[n] = f.After(ps[i].Name)
	}
	return findings
}

// After returns a finding as it stands after a call whose outcome is not worked out.
func (f Finding) After(earlier string) Finding {
	if f.Rule == Unclear {
		return f
	}
	return Finding{
		Rule: Unclear, Ask: f.Ask,
		What:    earlier + " comes first in this command, and its outcome cannot be known beforehand. This may then break the rule " + f.Rule + ": " + f.What,
		Instead: "Run " + earlier + " in a command of its own, and the rest after it. If this is stopped again: " + f.Instead,
	}
}

// LeavesFiles reports whether p changes neither the index, nor the files, nor the
// commit that HEAD is on.
func (p Prior) LeavesFiles() bool {
	for _, d := range p.Discards {
		switch d := d.(type) {
		case action.DropRef, action.DropTracking, action.ExpireReflog:
		case action.Stash:
			if d.Op != action.StashDrop && d.Op != action.StashClear {
				return false
			}
		default:
			return false
		}
	}
	return len(p.Actions)+len(p.Discards) > 0 && !slices.ContainsFunc(p.Actions, func(a action.Action) bool {
		switch a := a.(type) {
		case action.Stage:
			return true
		case action.MoveRef:
			return a.Ref == head && a.Command != "branch"
		case action.Switch: // one that goes to another commit has a discard
			return a.Orphan || a.Command == "symbolic-ref"
		}
		return false
	})
}

// stages reports whether p is git add, or another change to the index whose paths
// are known.
func (p Prior) stages(ops ...action.StageOp) bool {
	return slices.ContainsFunc(p.Actions, func(a action.Action) bool {
		s, ok := a.(action.Stage)
		return ok && slices.Contains(ops, s.Op) && (s.Op == action.StageAdd || !slices.ContainsFunc(s.Paths, unknownWord))
	})
}

func unknownWord(w call.Word) bool { return !w.Known() }
