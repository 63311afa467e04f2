package rules

import (
	"cmp"
	"os"
	"slices"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/claim"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/push"
)

// A Scene is what all the readings of one command share.
type Scene struct {
	// Finder is nil where no repository may be read.
	Finder *repo.Finder
	// Start is the policy where the command starts, and Fault why it did not
	// load whole, if it did not.
	Start *config.Policy
	Fault error
	// Fixed says that Start holds in every repository.
	Fixed   bool
	Forbids []Forbid
	// Agent makes the calls, as far as the host says.
	Agent claim.Agent
	Work  Work
	// Writes holds the files that the command's redirections open.
	Writes []call.Write

	// Undecided collects the rules that need a repository, without a Finder.
	Undecided []string
	// Notes collects what the user should see even if the command passes.
	Notes []string
	// Unclaimed is the common directory of the last repository that was found
	// to have no live claim.
	Unclaimed string

	opened map[*repo.Repo]*push.Repository
}

// A Judge applies the rules to one reading of a command, call by call.
type Judge struct {
	*Scene
	reader action.Reader
	pushes push.Tracker
	steps  []claim.Step
	// edits holds the calls to programs that change files, since the last step.
	edits  []call.Call
	priors Priors
	past   past

	// call is the one being judged, and discards and found are its own.
	call     call.Call
	discards []action.Discard
	found    []Finding

	classified int
}

// NewJudge returns a judge for one reading. Lookup may be nil.
func (s *Scene) NewJudge(lookup action.Lookup) *Judge {
	j := &Judge{Scene: s, reader: action.Reader{Lookup: lookup}}
	j.pushes = push.Tracker{Reader: &j.reader, Open: s.open}
	if s.Finder != nil {
		j.reader.Env, j.reader.Branch = s.Finder.Env, j.pushes.Branch
	}
	return j
}

// Call returns what the next call would do, and the rules that this breaks.
// The findings are valid until the next use of j.
func (j *Judge) Call(c call.Call) ([]action.Action, []Finding) {
	j.call, j.found = c, j.found[:0]
	if c.Derived { // it stands in for the call before it, so later calls do not follow from it
		reader, steps, edits := j.reader, j.steps, j.edits
		defer func() { j.reader, j.steps, j.edits = reader, steps, edits }()
	}
	j.prefetch(c)
	j.pushes.Enter(c)
	actions, err := j.reader.Read(c)
	j.discards = j.reader.Discards(c)
	lost := lostRule{j, &j.Work, &j.past}.judge(c, actions)
	for _, a := range actions {
		j.action(c, a)
		j.claims(c, a)
		if !c.Derived {
			j.pushes.Note(a)
		}
	}
	if err != nil {
		p, _ := j.policy(action.Repo{Dir: c.Dir})
		rule, _ := guard(p, ^action.Effect(0))
		j.failed(p, rule, err)
	}
	j.forbid(c)
	j.found = append(j.found, lost...)
	j.ownCommand(c)
	j.remember(c, actions)
	return actions, j.found
}

// remember keeps a call for the rules that follow it to a later one.
func (j *Judge) remember(c call.Call, actions []action.Action) {
	if j.Finder == nil {
		return
	}
	j.priors.Note(c, j.Arguments(), actions, j.discards)
	if program := c.Program(); files.Watches(program) {
		j.edits = append(j.edits, c)
		if call.OneOf(program, removers) {
			named := !slices.ContainsFunc(c.Args, func(a call.Arg) bool { return !a.Known() })
			j.priors = append(j.priors, Prior{Name: program, Named: named})
		}
	}
}

// Tool is [Judge.Call] for a call to an MCP server's tool, with its arguments as
// JSON. It is held to the policy of the repository around dir.
func (j *Judge) Tool(name, arguments string, dir call.Word) ([]action.Action, []Finding) {
	j.found = j.found[:0]
	actions := action.ReadTool(name, arguments)
	for _, a := range actions {
		j.action(call.Call{Dir: dir}, a)
	}
	return actions, j.found
}

func (j *Judge) action(c call.Call, a action.Action) {
	effects := a.Effects()
	written := effects.Has(writes)
	switch a := a.(type) {
	case action.Unclear:
		written = a.May.Has(writes)
	case action.PullRequest:
		written = true
	case action.MoveHooks:
	default:
		if effects == 0 {
			return
		}
	}
	target, ok := action.Target(a)
	if !ok {
		target = j.reader.Locate(action.Repo{Dir: c.Dir})
	}
	p, fault := j.policy(target)
	if fault != nil && written {
		j.found = append(j.found, brokenPolicy(fault))
		return
	}
	for _, r := range effectRules {
		if effects.Has(r.forbidden(p)) {
			what, instead := r.explain(p, a)
			j.breaks(p, r.rule, what, instead)
		}
	}
	switch a := a.(type) {
	case action.Unclear:
		// Only a title that is known can fail the lint.
		rule, _ := guard(p, a.May&^action.SetTitle)
		j.needs(p, rule, a.What)
	case action.PullRequest:
		if !c.Derived { // the text that a title is made from is not the title
			j.title(p, a)
		}
	case action.MoveHooks:
		j.moveHooks(p, c, a)
	case action.Push:
		if len(a.Refspecs) == 0 && slices.Contains(c.Args, call.Arg{Word: a.Remote, Spread: true}) {
			a.Refspecs = []action.Refspec{{Src: call.Unknown}} // git push $args
		}
		if a.Stack && len(p.ReviewsBefore(config.BeforePush)) > 0 {
			j.needs(p, config.RuleReview, "the other branches of the stack")
		}
		j.publish(p, target, func() (push.Plan, error) { return j.pushes.Plan(a) })
	case action.RemoteRef:
		if a.Ref.Known() || !a.OfPR {
			j.publish(p, target, func() (push.Plan, error) { return j.pushes.PlanRef(a, target, p.BaseBranch) })
		}
	case action.RemoteBranch:
		j.administer(p, a)
	}
}

func (r effectRule) explain(p *config.Policy, a action.Action) (what, instead string) {
	if by := skippedBy(a); r.rule == config.RuleNoVerify && by != "--no-verify" {
		return "This skips the repository's git hooks, through " + by + ".", r.instead
	}
	pushed, ok := a.(action.Push)
	switch {
	case !ok || r.rule != config.RuleForcePush:
	case pushed.ForcedBy != "":
		return "git's setting " + pushed.ForcedBy + " forces this push, which can overwrite commits on the remote.",
			"Give a full refspec, such as git push origin HEAD:my-branch, or ask the user to push."
	case p.Push.AllowLease:
		return r.what, "Use --force-with-lease alone, which this policy allows."
	}
	return r.what, r.instead
}

func brokenPolicy(fault error) Finding {
	return Finding{
		Rule:    Policy,
		What:    "The policy does not load: " + fault.Error(),
		Instead: "Mend it. Until then commits, pushes and changes to pull requests are denied; other commands run.",
	}
}

// policy returns the policy of the repository that a call targets. If that is
// not known, or is still to be made, the policy where the command starts holds.
func (s *Scene) policy(target action.Repo) (*config.Policy, error) {
	if s.Fixed {
		return s.Start, s.Fault
	}
	target = target.Shared()
	r, err := s.Finder.For(target)
	if err == nil {
		return r.Policy()
	}
	if !repo.NotFound(err) {
		return s.Start, err
	}
	if info, err := os.Stat(string(target.Dir)); err == nil && info.IsDir() && target.GitDir == "" {
		outside, err := s.Finder.Policy(nil)
		return outside.Tightened(s.Start), cmp.Or(err, s.Fault)
	}
	return s.Start, s.Fault
}

// breaks records that a rule is broken, unless it is off.
func (j *Judge) breaks(p *config.Policy, rule config.Rule, what, instead string) {
	j.add(p.Mode(rule), Finding{Rule: string(rule), What: what, Instead: instead})
}

// mayBreak is [Judge.breaks] for what holds only if an earlier call, whose outcome
// is not known, turns out one way.
func (j *Judge) mayBreak(p *config.Policy, rule config.Rule, what, instead string) {
	if j.call.Script == "" { // an unclear call does not stop a script
		j.add(p.Mode(rule), Finding{Rule: Unclear, What: what, Instead: instead})
		return
	}
	j.breaks(p, rule, what, instead)
}

// needs records that a rule, if any, depends on a value that is not known.
func (j *Judge) needs(p *config.Policy, rule config.Rule, value string) {
	if rule != "" {
		j.add(p.Mode(rule), unknown(rule, value))
	}
}

func unknown(rule config.Rule, value string) Finding {
	return Finding{
		Rule:    Unclear,
		What:    "The rule " + string(rule) + " depends on " + value + ", which cannot be known before the command runs.",
		Instead: "Work the value out in a command of its own, then write it into this one.",
	}
}

// failed records that a rule, if any, could not get its facts.
func (j *Judge) failed(p *config.Policy, rule config.Rule, err error) {
	if rule != "" {
		j.add(p.Mode(rule), Finding{
			Rule:    Unclear,
			What:    "The gate could not look up what this call would do: " + err.Error(),
			Instead: "Mend that and try again, or ask the user to.",
		})
	}
}

func (j *Judge) add(mode config.Mode, f Finding) {
	if mode != config.Off {
		f.Ask = mode == config.Ask
		j.found = append(j.found, f)
	}
}

func appendOnce(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}
