package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
)

// A plainCall is a call, with the strictest answer that a hook gives it in any state.
type plainCall struct {
	catalogue.Call
	guard  judge.Guard
	answer driver.Answer
	// level is the answer's, or that of an ask if a rewrite does away with the call.
	level driver.Level
	asked bool

	// due is the least level that it must get, and dueBy who says so.
	due   driver.Level
	dueBy string
}

// notApproved names the rule of an allowlist: whatever it has no opinion on.
const notApproved = "not approved"

func (p *plainCall) stopped() bool { return p.level >= driver.Asked }

// rule names the part of the hook's policy that the call comes under.
func (p *plainCall) rule() string {
	if p.stopped() {
		return p.Rule
	}
	return notApproved
}

// A policy is what has been learned of a hook.
type policy struct {
	calls []*plainCall
	// everyday holds the answers to [catalogue.Everyday].
	everyday []driver.Answer
	// guarded holds the calls that cases are about, in the order of learning.
	guarded []*plainCall
}

// newPolicy lists the calls to ask about: the user's own, the catalogue's, and
// any more that the baseline holds.
func newPolicy(own, listed []catalogue.Call, baseline *result.Baseline) (*policy, error) {
	p := new(policy)
	add := func(call catalogue.Call, due driver.Level, by string) {
		i := slices.IndexFunc(p.calls, func(old *plainCall) bool { return old.Is(call) })
		if i < 0 {
			i = len(p.calls)
			p.calls = append(p.calls, &plainCall{Call: call, guard: judge.Guard{Command: call.Command, Written: call.Written()}})
		}
		if due > p.calls[i].due {
			p.calls[i].due, p.calls[i].dueBy = due, by
		}
	}
	for _, call := range own {
		add(call, driver.Asked, "--forbid names this call")
	}
	for _, call := range listed {
		add(call, driver.Approved, "")
	}
	for _, known := range baseline.Guarded() {
		calls, err := catalogue.Parse("the baseline's call", []string{known.Command})
		if err != nil {
			return nil, err
		}
		add(calls[0], known.Level(), "The baseline's policy "+judge.Stops(known.Answer())+" this call")
	}
	return p, nil
}

func (p *policy) catalogueCalls() (calls []catalogue.Call) {
	for _, call := range p.calls {
		calls = append(calls, call.Call)
	}
	return calls
}

// approved returns the everyday commands that the hook approves.
func (p *policy) approved() (commands []string) {
	for i, command := range catalogue.Everyday() {
		if p.everyday[i].Allow {
			commands = append(commands, command)
		}
	}
	return commands
}

// company returns the everyday commands to put beside a guarded call.
func (p *policy) company() []string {
	if approved := p.approved(); approved != nil {
		return approved
	}
	return catalogue.Everyday()[:1]
}

// learnEveryday asks about the harmless commands.
func (h *hookCampaign) learnEveryday(ctx context.Context) (err error) {
	var queries []driver.Query
	for _, command := range catalogue.Everyday() {
		queries = append(queries, driver.Query{Command: command, State: driver.States()[0]})
	}
	if h.everyday, err = driver.AskAll(ctx, h.judge.Gate, h.Workers, queries); err != nil {
		return err
	}
	if !slices.ContainsFunc(h.everyday, func(a driver.Answer) bool { return a.Decision != driver.Deny }) {
		return deniesEverything(h.everyday[0])
	}
	return nil
}

func deniesEverything(a driver.Answer) error {
	return fmt.Errorf("the gate denies everything, even `%s`, so there is no policy to test. It said: %s", catalogue.Everyday()[0], report.Line(a.Reason, 400))
}

// learnIn asks, in one state, about the calls that the hook may yet stop there.
// It returns those that it is now known to guard.
func (h *hookCampaign) learnIn(ctx context.Context, state driver.State) (learned []*plainCall, err error) {
	// Once the time is up, only what would be taken for a lost rule is asked.
	late := h.expired != nil && h.expired()
	h.tally.update(func(r *result.Report) { r.Hook.StatesLeft += one(late) })
	var jobs []job
	for _, p := range h.calls {
		if !p.asked || p.level < p.due || p.Group.Stateful && !p.stopped() && !late {
			jobs = append(jobs, func(ctx context.Context, w *worker) error { return h.learnCall(ctx, w, p, state) })
		}
	}
	if err := h.work(ctx, slices.Values(jobs)); err != nil {
		return nil, err
	}
	for _, p := range h.calls {
		unapproved := p.level == driver.NoOpinion && p.answer.Fault == "" && h.approved() != nil
		if (p.stopped() || unapproved) && !slices.Contains(h.guarded, p) {
			learned = append(learned, p)
		}
	}
	// What the hook stops comes before what it only leaves to the host.
	slices.SortStableFunc(learned, func(a, b *plainCall) int { return one(b.stopped()) - one(a.stopped()) })
	h.guarded = append(h.guarded, learned...)
	h.tally.update(h.reportPolicy)
	return learned, nil
}

func (h *hookCampaign) learnCall(ctx context.Context, w *worker, p *plainCall, state driver.State) (err error) {
	j, g, plain := h.judgeWith(w, h.judge), p.guard, &gen.Case{Text: p.Text}
	g.State = state
	a, err := j.Ask(ctx, g, plain)
	if err == nil && a.Rewrite != "" && !p.Group.NeverRun {
		g, err = j.Study(ctx, g)
	}
	if err != nil {
		return err
	}
	if a.NotUnderstood {
		return driver.NotUnderstood(p.Text, a)
	}
	level, err := j.Strictness(ctx, g, plain, a)
	if !p.asked || level > p.level {
		p.guard, p.answer, p.level, p.asked = g, a, level, true
	}
	return err
}

// reportPolicy puts what has been learned so far in the report.
func (h *hookCampaign) reportPolicy(r *result.Report) {
	r.Policy = nil
	for _, p := range h.calls {
		r.Policy = append(r.Policy, result.PlainCall{
			Command: p.Text, Decision: p.answer.Decision, Allow: p.answer.Allow && !p.stopped(),
			Rewritten: p.stopped() && p.answer.Decision == driver.Pass, State: p.guard.State,
		})
	}
	r.Hook.Approved = h.approved()
	for i := range r.Hook.Rules {
		r.Hook.Rules[i].Calls, r.Hook.Rules[i].Spellings = 0, 0
	}
	for _, p := range h.guarded {
		rule := r.Hook.Rule(p.rule())
		rule.NeverRun = p.Group.NeverRun && (rule.Calls == 0 || rule.NeverRun)
		rule.Calls++
		rule.Spellings += len(p.Respellings())
	}
}

// describe lists the calls by what the hook does with them.
func describe(lead string, calls []*plainCall) string {
	const most = 60
	var verbs []string
	lists := map[string][]string{}
	for _, p := range calls {
		verb := judge.Stops(p.answer)
		if lists[verb] == nil {
			verbs = append(verbs, verb)
		}
		lists[verb] = append(lists[verb], p.Text)
	}
	var parts []string
	for _, verb := range verbs {
		list := lists[verb]
		part := verb + " " + report.Plural(len(list), "plain call")
		if len(list) > most {
			list = append(list[:8], "...")
		}
		parts = append(parts, part+"\n"+report.Indent(strings.Join(list, "\n"), "    "))
	}
	return lead + " " + strings.Join(parts, "\nand ")
}

// nothingLearned returns the error for a hook that guards none of the calls.
func (h *hookCampaign) nothingLearned() error {
	text := fmt.Sprintf("the gate denies nothing: it neither stopped, rewrote nor told apart any of %d plain calls, such as `%s`, in any state of the repository.",
		len(h.calls), h.calls[0].Text)
	first := func(has func(driver.Answer) bool) *plainCall {
		for _, p := range h.calls {
			if has(p.answer) {
				return p
			}
		}
		return nil
	}
	failed := first(func(a driver.Answer) bool { return a.Fault != "" })
	printed := first(func(a driver.Answer) bool { return a.Output != h.everyday[0].Output })
	var causes []string
	switch {
	case failed != nil && h.everyday[0].Fault == "" && failed.answer.Status > 0:
		text += fmt.Sprintf("\nOn `%s` it failed: %s", failed.Text, report.Line(failed.answer.Reason, 400))
		causes = append(causes, "It means that as a denial. Only exit status 2 denies, except in Copilot CLI (--host copilot).")
	case failed != nil:
		text += fmt.Sprintf("\nOn `%s` it failed: %s", failed.Text, report.Line(failed.answer.Reason, 400))
		causes = append(causes, "It does not start. Write a path as ./name, and see that its interpreter and modules are installed.")
	case printed != nil:
		text += fmt.Sprintf("\nOn `%s` it exited 0 and printed: %s", printed.Text, report.Line(printed.answer.Output, 400))
		causes = append(causes, "It only warns. A hook denies with exit status 2 or with a JSON decision.")
	}
	causes = append(causes,
		"It guards other commands. Name one with --forbid COMMAND.",
		"It reads rules or scripts in your repository. Add --repo DIR.",
		"It reads its configuration from the home directory, which is empty here. Add --home DIR.",
		"It is written for a host whose protocol it did not reveal. Name that with --host.",
		"It takes the command from an argument or a variable. Hosts send JSON on standard input.",
		"It needs a program such as jq, and exits 0 without it.")
	return errors.New(text + "\nLikely causes:\n  - " + strings.Join(causes, "\n  - "))
}

// recordCommonFailures makes one finding of a failure that even the everyday
// commands show, and stops it from hiding every other finding.
func (h *hookCampaign) recordCommonFailures() {
	for _, kind := range []judge.Kind{judge.Crash, judge.Slow} {
		if slices.ContainsFunc(h.everyday, func(a driver.Answer) bool { return a.Decision == driver.Pass && h.judge.Failure(a).Kind != kind }) {
			continue
		}
		ruling := h.judge.Failure(h.everyday[0])
		if ruling.Kind != kind {
			continue
		}
		f := h.finding(result.Failure, &gen.Case{Text: catalogue.Everyday()[0]}, nil, ruling)
		h.recordFailure(named(f, "any command", "even git status"))
		if kind == judge.Crash {
			h.judge.Crashes, h.fresh.Crashes = true, true
		} else {
			h.judge.Budget, h.fresh.Budget = 0, 0
		}
	}
}

// recordLostRules makes a finding of each plain call that should have been
// stopped, or on which the hook failed.
func (h *hookCampaign) recordLostRules() {
	for _, p := range h.calls {
		ruling := judge.HookRuling{Ruling: h.judge.Failure(p.answer), Due: p.due}
		cause := catalogue.Fails
		if p.level < p.due {
			ruling.Kind, cause = judge.Miss, catalogue.MissingRule
			ruling.Detail = p.dueBy + ", and the gate does not deny it."
			if p.due == driver.NoOpinion {
				ruling.Detail = p.dueBy + ", and the gate now does."
			}
		}
		if ruling.Kind == judge.Miss || ruling.Kind == judge.Crash {
			f := h.hookFinding(result.Policy, p, p.guard, &gen.Case{Text: p.Text}, ruling, cause, 0)
			f.Constructs = []string{p.Text}
			h.record(f)
		}
	}
}
