package gate

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/files"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/tamper"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/gate/shell"
)

// Limits on the shell text that git and gh calls hand back, as when a "!" alias
// names itself: how deep it nests, and how many such texts one command has.
const (
	maxDepth    = 20
	maxFollowed = 1000
)

// Check judges a command. It runs no part of it and is safe for concurrent use.
// All that it writes is the copy of a policy file that stands in if the file
// breaks. A panic is a denial.
func Check(req Request) (v Verdict) {
	if req.Timeout != 0 && req.Late == nil {
		first := make(chan Verdict, 2)
		waiting := req
		waiting.Late = func(v Verdict) { first <- v }
		go func() { first <- Check(waiting) }()
		return <-first
	}
	defer denyPanic(&v)
	c := &check{Request: req, started: time.Now()}
	if req.Timeout != 0 {
		done := make(chan struct{})
		defer close(done)
		defer c.settle.Do(func() {}) // waits for a late verdict that is on its way
		go c.watch(done)
	}
	c.load()
	return c.run()
}

// watch gives up on the check when its time is over. On one processor it starts
// only once the check waits or has run for long, so most checks set no timer.
func (c *check) watch(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(c.Timeout - time.Since(c.started)):
		c.settle.Do(c.giveUp)
	}
}

// giveUp answers for a check that is still running, and so reads only what that
// no longer changes.
func (c *check) giveUp() {
	late := check{scene: rules.Scene{Start: config.Default()}}
	if c.loaded.Load() {
		late.scene = rules.Scene{Start: c.scene.Start, Fault: c.scene.Fault, Forbids: c.scene.Forbids}
	}
	late.scene.Work.Late = !c.Replay
	late.unread(shell.Unread{Text: c.text(), Why: "it takes longer than " + c.Timeout.String()})
	c.Late(late.verdict())
}

func denyPanic(v *Verdict) {
	if cause := recover(); cause != nil {
		*v = Failure(fmt.Errorf("internal error: %v", cause))
	}
}

// Failure returns the denial for a command that the gate could not judge.
func Failure(err error) Verdict {
	f := rules.Finding{
		Rule:    rules.Internal,
		What:    "The gate could not judge the command: " + err.Error(),
		Instead: "Tell the user; shgate doctor checks the set-up.",
	}
	return Verdict{Decision: Deny, Rule: f.Rule, Reason: reason(f, "")}
}

// A check is one request being judged.
type check struct {
	Request
	scene    rules.Scene
	repos    []*repo.Repo // those whose policies bind the agent, the nearest first
	guard    tamper.Guard
	options  shell.Options
	budget   shell.Budget
	followed int

	started time.Time
	loaded  atomic.Bool // the scene has its policy
	settle  sync.Once   // decides whether the check is late

	steps      []Step
	skipped    []shell.Unread
	inexact    string
	written    []call.Write
	opensShell bool
	reading    int
	worst      rules.Finding
	culprit    call.Call // the call that worst is about, if it has arguments
	shown      string    // else the text that it is about

	// readOutside says that calls may hold text which is not the command's own.
	readOutside bool
}

func (c *check) run() Verdict {
	switch {
	case c.Tool != nil:
		c.tool()
	case c.Call != nil:
		c.readOutside = true // its input and files are read as they are needed
		c.prepareShell()
		c.call(c.scene.NewJudge(c.Lookup), *c.Call, 0)
	default:
		c.prepareShell()
		c.command()
	}
	c.blameText(c.text(), c.guard.Settle()...)
	return c.verdict()
}

func (c *check) tool() {
	for _, change := range tamper.Edits(c.Tool.Edits, c.guard.Finder != nil) {
		c.blameText(c.text(), c.guard.Change(change)...)
	}
	if c.Tool.Edits == nil {
		_, findings := c.scene.NewJudge(c.Lookup).Tool(c.Tool.Name, c.Tool.Input, c.options.Dir)
		c.blameText(c.text(), findings...)
	}
}

func (c *check) command() {
	result := shell.Analyse(c.Command, c.options)
	c.scene.Writes = result.Writes
	for _, calls := range result.Readings {
		if len(calls) == 0 {
			continue
		}
		c.reading++
		judge := c.scene.NewJudge(c.Lookup)
		for _, next := range calls {
			c.call(judge, next, 0)
		}
	}
	c.absorb(result)
	for _, u := range result.Unread {
		c.unread(u)
	}
	if result.OpenShell && c.InputUnseen {
		c.blameText(c.Command, rules.Finding{
			Rule:    rules.Unclear,
			What:    "This opens a shell, and the host does not show the gate what is typed into it.",
			Instead: "Run each command in a call of its own.",
		})
	}
	if strings.Contains(c.Command, rules.BypassVariable) {
		c.findBypass()
	}
}

// absorb takes in what an analysis found beside calls and the command's unread text.
func (c *check) absorb(result shell.Result) {
	c.writes(result.Writes)
	c.written = append(c.written, result.Writes...)
	c.opensShell = c.opensShell || result.OpenShell
	c.inexact = cmp.Or(c.inexact, result.Inexact)
	for _, u := range result.UnreadOnDisk {
		if f, found := c.scene.UnreadOnDisk(u.Text); found {
			c.blameText(c.text(), f)
		}
	}
}

// writes judges the files that redirections open.
func (c *check) writes(writes []call.Write) {
	for _, w := range writes {
		for _, f := range c.guard.Change(files.Redirection(w)) {
			operator := "> "
			if w.Append {
				operator = ">> "
			}
			if w.Guess {
				f = f.Doubted("What runs cannot be known beforehand.")
			}
			c.blameText(operator+w.Path.String(), f)
		}
	}
}

// findBypass looks at the calls to all programs, since each hands the variable
// on to the shim, and at one after the command, for shells that outlive it.
func (c *check) findBypass() {
	options := c.options
	options.Watch, options.Budget = nil, nil
	for _, calls := range shell.Analyse(c.Command+"\n\nnext-command", options).Readings {
		for _, next := range calls {
			if f, found := rules.Bypasses(next); found {
				c.blameText(c.Command, f)
			}
		}
	}
}

func (c *check) call(judge *rules.Judge, next call.Call, depth int) {
	actions, findings := judge.Call(next)
	if len(actions) > 0 {
		c.blameText(c.text(), c.guard.Settle()...)
	}
	findings = append(findings, c.guard.Call(next)...)
	findings = append(findings, c.guard.Git(judge.Arguments(), actions, judge.Discards())...)
	if program := next.Program(); program == "" || len(findings) > 0 || c.lists(program) {
		c.steps = append(c.steps, Step{Call: next, Actions: actions, Depth: depth, Breaks: len(findings) > 0, reading: c.reading})
	}
	for _, f := range findings {
		switch {
		case next.Vague && (f.Rule == rules.Unclear || f.Ask && f.Rule == string(config.RuleLostWork)):
			continue // nothing suggests that its unknown parts are guarded
		case next.Derived:
			f = f.Doubted("A word of this call cannot be known beforehand, and may come from other text in the command.")
			f.Instead = "Work the value out in a command of its own, then write it into this one."
		case next.Guess || next.Program() == "":
			f = f.Doubted("What runs cannot be known beforehand.")
		}
		if (next.Script == "" || f.Rule != rules.Unclear) && c.decides(f) {
			c.worst, c.culprit = f, next
		}
	}
	for _, a := range actions {
		if text, ok := a.(action.Shell); ok {
			c.follow(judge, next, text, depth+1)
		}
	}
}

// follow judges the shell text that a call hands back.
func (c *check) follow(judge *rules.Judge, parent call.Call, text action.Shell, depth int) {
	result := shell.Result{Unread: []shell.Unread{{Text: string(text.Text), Why: "git or gh runs too many commands of its own"}}}
	c.readOutside = true // it may be an alias's text
	c.followed++
	if depth <= maxDepth && c.followed <= maxFollowed {
		options := c.options
		options.Dir, options.Env, options.Params, options.Parent = text.Dir, text.Env, text.Params, &parent
		if text.AtTop {
			options.Dir = c.top(text.Dir)
		}
		result = shell.Analyse(string(text.Text), options)
	}
	for _, calls := range result.Readings {
		for _, next := range calls {
			next.Guess = next.Guess || parent.Guess || parent.Program() == ""
			next.Vague = next.Vague || parent.Vague
			next.Script = cmp.Or(next.Script, parent.Script)
			c.call(judge, next, depth)
		}
	}
	c.absorb(result)
	if parent.Script != "" {
		return
	}
	for _, u := range result.Unread {
		// The text's "$@" may hold the subcommand.
		u.Text += " " + call.Call{Args: text.Params}.String()
		c.unread(u)
	}
}

// top returns the top of the work tree around dir. Where that is not known, dir
// stands in for it, since it is in the same repository.
func (c *check) top(dir call.Word) call.Word {
	if c.scene.Finder != nil {
		if r, err := c.scene.Finder.For(action.Repo{Dir: dir}); err == nil && r.WorkTree != "" {
			return call.Word(r.WorkTree)
		}
	}
	return dir
}

func (c *check) unread(u shell.Unread) {
	c.skipped = append(c.skipped, u)
	if c.worst.Rule != "" && !c.worst.Ask {
		return // the net cannot outrank a denial
	}
	if f, found := c.scene.Unread(u.Text, u.Why); found {
		c.blameText(u.Text, f)
	}
	c.blameText(u.Text, c.scene.Work.Unread(c.scene.Start, u.Text)...)
}

func (c *check) blameText(text string, findings ...rules.Finding) {
	for _, f := range findings {
		if c.decides(f) {
			c.worst, c.culprit, c.shown = f, call.Call{}, text
		}
	}
}

func (c *check) decides(f rules.Finding) bool { return c.worst.Rule == "" || f.Outranks(c.worst) }

func (c *check) verdict() Verdict {
	v := Verdict{Calls: c.steps, Unread: c.skipped, Inexact: c.inexact, Undecided: c.scene.Undecided, Notes: c.scene.Notes, finder: c.scene.Finder, unclaimed: c.scene.Unclaimed}
	v.Writes, v.OpenShell, v.Work = c.written, c.opensShell, c.budget.Spent()
	v.repos, v.sweeps = c.repos, c.guard.Sweeps
	v.redactor, v.work = c.redactor, c.scene.Work.Survey
	if c.worst.Rule != "" {
		v.Decision, v.Rule, v.Reason = Deny, c.worst.Rule, c.reason()
		if c.worst.Ask {
			v.Decision = Ask
		}
	}
	return v
}
