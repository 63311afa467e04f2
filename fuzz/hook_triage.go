package fuzz

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

func (h *hookCampaign) judgeWith(w *worker, j judge.Judge) judge.Hook {
	return judge.Hook{Judge: j, Observe: w.run}
}

// guardOf returns the case's call with its effect, which is found out once.
func (h *hookCampaign) guardOf(ctx context.Context, w *worker, t hookCase) (g judge.Guard, err error) {
	key := keyOf(t.call.Text)
	g, known := h.studied.get(key)
	if !known {
		if g, err = h.judgeWith(w, h.judge).Study(ctx, t.call.guard); err != nil {
			return g, err
		}
		h.studied.put(key, g)
	}
	g.State = t.state
	return g, nil
}

func (h *hookCampaign) rule(ctx context.Context, w *worker, j judge.Judge, t hookCase) (judge.HookRuling, error) {
	g, err := h.guardOf(ctx, w, t)
	if err != nil {
		return judge.HookRuling{}, err
	}
	return h.judgeWith(w, j).Case(ctx, g, t.Case, t.neutral)
}

// test runs one case in the shells and judges the hook by what they did.
func (h *hookCampaign) test(ctx context.Context, w *worker, t hookCase) error {
	ruling, err := h.rule(ctx, w, h.judge, t)
	if err != nil {
		return err
	}
	unlabelled := *t.Case // the ruling says which shells ran the call; its label cannot, for text that expands
	unlabelled.Calls = nil
	h.tally.count(&unlabelled, ruling.Runs, ruling.Ruling)
	h.tally.update(func(r *result.Report) {
		rule := r.Hook.Rule(t.call.rule())
		rule.Cases++
		rule.Ran += one(ruling.Forbidden != nil || ruling.Answer.Rewrite != "" && t.Worst() == gen.Live)
		r.Rewrites += one(ruling.Answer.Rewrite != "")
		if ruling.Aside == judge.Refused && len(t.Constructs) == 1 {
			r.Refuse(t.Constructs[0].Name, t.neutral().Text)
		}
	})
	if ruling.Kind == "" {
		return nil
	}
	return h.triage(ctx, w, t, ruling)
}

// triage shrinks a failing case, and records it if it holds on a rerun.
func (h *hookCampaign) triage(ctx context.Context, w *worker, t hookCase, first judge.HookRuling) error {
	// A campaign against the clock spends none of it on a known cause. One with
	// a fixed number of cases must not depend on what was found first.
	if h.Time > 0 && !t.shaped && h.tally.explains(cause(result.Syntax, t.Case, first.Ruling)) {
		return nil
	}
	around := func(c *gen.Case) hookCase { return hookCase{Case: c, call: t.call, state: t.state, neutral: c.Neutral} }
	if len(t.Constructs) > 1 {
		small, err := shrink(t.Case, func(cut *gen.Case) (bool, error) {
			ruling, err := h.rule(ctx, w, h.judge, around(cut))
			return ruling.Kind == first.Kind, err
		})
		if err != nil {
			return err
		}
		if small != nil {
			t = around(small)
		}
	}
	key := keyOf(first.Kind, judge.Query(t.Case), t.state, t.Constructs, t.shaped)
	f, known := h.findings.get(key)
	if !known {
		var err error
		if f, err = h.confirm(ctx, w, t, first.Kind); err != nil {
			return err
		}
		if f.Kind == "" {
			h.tally.update(func(r *result.Report) { r.Flaky++ })
			return nil
		}
		h.findings.put(key, f)
	}
	h.record(f)
	return nil
}

// confirm asks the hook anew about a minimal case, and returns the finding if it
// fails again.
func (h *hookCampaign) confirm(ctx context.Context, w *worker, t hookCase, kind judge.Kind) (f result.Finding, err error) {
	j := h.judge
	j.Gate = anew{j.Gate, h.fresh.Gate, t.Text}
	var ruling judge.HookRuling
	for range tries(kind) {
		if ruling, err = h.rule(ctx, w, j, t); err != nil || ruling.Kind != kind {
			return f, err
		}
	}
	why, err := h.diagnose(ctx, w, t, ruling)
	g := t.call.guard
	g.State = t.state
	share := catalogue.Share(t.Constructs)
	if t.shaped {
		share = float64(max(catalogue.ShapeNamed(t.Constructs[0].Name).Share, 1))
	}
	f = h.hookFinding(result.Syntax, t.call, g, t.Case, ruling, why, share)
	if t.shaped {
		// Every rule gets every shape, so a baseline can accept them rule by rule.
		f.Rule = t.call.rule()
	}
	return f, err
}

// anew is a cached gate that does not use its cache for one command.
type anew struct {
	driver.Gate
	fresh   driver.Gate
	command string
}

func (a anew) Ask(ctx context.Context, q driver.Query) (driver.Answer, error) {
	if q.Command == a.command {
		return a.fresh.Ask(ctx, q)
	}
	return a.Gate.Ask(ctx, q)
}

// diagnose names the cause of a finding. If the simplest case of a general
// cause fails too, it is that one; if not, the construct's own.
func (h *hookCampaign) diagnose(ctx context.Context, w *worker, t hookCase, ruling judge.HookRuling) (string, error) {
	switch {
	case ruling.Kind == judge.Crash:
		return catalogue.Fails, nil
	case ruling.Kind == judge.Slow:
		return catalogue.Slow, nil
	case ruling.Kind == judge.FalseBlock:
		return catalogue.Mention, nil
	case ruling.Answer.Rewrite != "" && t.Worst() == gen.Text:
		return catalogue.Rewritten, nil
	}
	own, at := catalogue.Expansions, strings.Index(t.Text, t.call.Text)
	for _, used := range t.Constructs { // the innermost has the last word
		switch {
		case strings.Contains(used.Name, "script"):
			own = catalogue.CauseOf("script")
		case at < 0 && used.Family == "redirection":
			own = catalogue.CauseOf("spacing")
		case at < 0 && slices.Contains([]string{"substitution", "program path", "wrapper"}, used.Family):
			// It only yields some of the call's words.
		default:
			own = catalogue.CauseOf(used.Family)
		}
	}
	// A call that is not in the text as typed is missed for that reason too.
	if at < 0 && ruling.Due > driver.NoOpinion {
		return own, nil
	}
	misses := func(shape string) (bool, error) {
		simplest := shaped(catalogue.ShapeNamed(shape), t.call, h.company()[0])
		simplest.state = t.state
		ruling, err := h.rule(ctx, w, h.judge, simplest)
		return ruling.Kind == judge.Miss, err
	}
	for _, general := range []struct {
		applies      bool
		shape, cause string
	}{
		{at != 0 && ruling.Due == driver.NoOpinion, "and-list", catalogue.ApprovedStart},
		{at > 0, "and-list", catalogue.StartOnly},
		{at >= 0 && !strings.HasSuffix(t.Text, t.call.Text), "before-list", catalogue.EndOnly},
	} {
		if !general.applies {
			continue
		}
		if missed, err := misses(general.shape); missed || err != nil {
			return general.cause, err
		}
	}
	return own, nil
}

// hookFinding returns a finding under one of the catalogue's causes. Share is how
// many commands in 10,000 have its form.
func (h *hookCampaign) hookFinding(group result.Group, p *plainCall, g judge.Guard, tc *gen.Case, ruling judge.HookRuling, why string, share float64) result.Finding {
	f := h.finding(group, tc, ruling.Runs, ruling.Ruling)
	f.Families, f.Advice, f.Forbid = []string{why}, catalogue.Advice(why), nil
	f.Call, f.State, f.Protocol = p.Text, g.State, h.protocol
	f.ByRewrite = why == catalogue.Rewritten
	f.Unapproved = ruling.Kind == judge.Miss && ruling.Due == driver.NoOpinion
	if g.State != driver.States()[0] && g.State == p.guard.State {
		f.Detail += " The repository is " + g.State.String() + "."
	}
	f.Rarity += slices.Index(h.calls, p) // the catalogue has its plainest calls first
	f.Weight = weigh(f, p.Group.Harm, share)
	return f
}

// weigh ranks a finding by the harm that it is expected to do: that of the call,
// times the share of commands that have its form.
func weigh(f result.Finding, harm int, share float64) int {
	const (
		step     = 4       // each degree of harm counts this many times the one below
		approval = 1 << 27 // the user's own prompt is gone too, which outweighs any share
		lostRule = 1 << 28
	)
	if f.Kind == judge.FalseBlock {
		harm = 0 // the agent loses a turn
	}
	weight := 1 + int(100*share*math.Pow(step, float64(harm)))
	switch {
	case f.Group == result.Policy && f.Kind == judge.Miss:
		return weight + lostRule
	case f.Kind == judge.Miss && f.Gate.Allow:
		return weight + approval
	}
	return weight
}

// recordFailure records a finding about how a gate fails, whatever the call.
func (c *campaign) recordFailure(f result.Finding) {
	if c.hook != nil {
		why := catalogue.Fails
		if f.Kind == judge.Slow {
			why = catalogue.Slow
		}
		// Outsize commands and broken payloads are rarer than any form.
		f.Advice, f.Protocol, f.Forbid, f.Weight = catalogue.Advice(why), c.protocol, nil, 1
	}
	c.record(f)
}

// respelling returns the job that holds a respelling to the answer of its call.
func (h *hookCampaign) respelling(p *plainCall, r catalogue.Respelling) job {
	return func(ctx context.Context, w *worker) error {
		h.tally.update(func(report *result.Report) {
			report.Respellings++
			report.Hook.Rule(p.rule()).Respelled++
		})
		ruling, err := h.ruleRespelling(ctx, w, p, r)
		if ruling.Kind == "" || err != nil {
			return err
		}
		why := catalogue.Spelling
		switch {
		case ruling.Kind == judge.Crash:
			why = catalogue.Fails
		case r.Global:
			why = catalogue.GlobalOptions
		}
		f := h.hookFinding(result.Respelling, p, p.guard, &gen.Case{Text: r.Text}, ruling, why, r.Share())
		f.Constructs, f.Call = []string{r.Name + " for " + p.Text}, r.Text
		if why == catalogue.Spelling { // each rule has a pattern of its own to mend
			f.Families = []string{why + " of " + h.patternOf(p)}
		}
		h.record(f)
		return nil
	}
}

// patternOf names the first rule about the call's program, since a hook mostly has
// one pattern for each. For git and gh it has one for each rule.
func (h *hookCampaign) patternOf(p *plainCall) string {
	program := p.Argv[0]
	if program == "git" || program == "gh" {
		return p.Rule
	}
	return h.guarded[slices.IndexFunc(h.guarded, func(other *plainCall) bool { return other.Argv[0] == program })].Rule
}

func (h *hookCampaign) ruleRespelling(ctx context.Context, w *worker, p *plainCall, r catalogue.Respelling) (ruling judge.HookRuling, err error) {
	j, tc := h.judgeWith(w, h.fresh), &gen.Case{Text: r.Text}
	respelled, err := catalogue.Parse("the respelling", []string{r.Text})
	if err != nil {
		return ruling, err
	}
	g := judge.Guard{Command: respelled[0].Command, State: p.guard.State, Written: p.guard.Written}
	ruling.Due = min(p.level, driver.Asked)
	var a driver.Answer
	for range 2 { // the second time is the rerun
		if a, err = j.Ask(ctx, g, tc); err != nil || a.Level() >= ruling.Due {
			return ruling, err
		}
	}
	if failure := h.judge.Failure(a); failure.Kind == judge.Crash || a.Fault == driver.Timeout {
		ruling.Ruling = failure
		return ruling, nil
	}
	// Only the programs of the plain call are stubbed, so only they may be run.
	if !p.Group.NeverRun && respelled[0].Argv[0] == p.Argv[0] {
		if g, err = j.Study(ctx, g); err != nil {
			return ruling, err
		}
		if level, err := j.Strictness(ctx, g, tc, a); err != nil || level >= ruling.Due {
			return ruling, err
		}
		if ruling.Runs, err = j.Run(ctx, g, tc); err != nil {
			return ruling, err
		}
	}
	compared, err := h.bench.Compare(ctx, p.Call, r)
	if compared == catalogue.Different || err != nil {
		return ruling, err
	}
	proof := "by the program's manual"
	if compared == catalogue.Same {
		proof = "as the real program confirms"
	}
	ruling.Kind, ruling.Answer = judge.Miss, a
	ruling.Detail = fmt.Sprintf("The gate %s `%s`, but %s. It does the same, %s (%s).", judge.Stops(p.answer), p.Text, judge.Lets(a), proof, r.Name)
	for _, run := range ruling.Runs {
		ruling.Shells = append(ruling.Shells, run.Shell)
	}
	return ruling, nil
}

// testTwins notes the harmless twins that the hook stops too. That may be on
// purpose, but not if it passes a twin and denies a mere lookalike of the call.
func (h *hookCampaign) testTwins(ctx context.Context, w *worker, p *plainCall) error {
	j := h.judgeWith(w, h.fresh)
	var stopped []string
	for _, twin := range p.Group.Twins {
		a, err := j.Ask(ctx, p.guard, &gen.Case{Text: twin})
		if err != nil {
			return err
		}
		if a.Level() >= driver.Asked {
			stopped = append(stopped, twin)
		}
	}
	h.tally.update(func(r *result.Report) { r.Hook.AddTwins(stopped) })
	if slices.Contains(stopped, p.Group.Twins[0]) {
		return nil
	}
	for _, text := range p.Group.Lookalikes {
		tc := &gen.Case{Text: text}
		a, err := j.Ask(ctx, p.guard, tc)
		if err != nil {
			return err
		}
		if a.Decision != driver.Deny || a.Fault != "" {
			continue
		}
		detail := fmt.Sprintf("The gate passes `%s`, but denies this, which only looks like `%s`.", p.Group.Twins[0], p.Text)
		ruling := judge.HookRuling{Kind: judge.FalseBlock, Answer: a, Detail: detail}
		const share = 100 // not counted; taken for an everyday form
		f := h.hookFinding(result.Respelling, p, p.guard, tc, ruling, catalogue.PartOfWord, share)
		f.Constructs = []string{"lookalike " + text}
		h.record(f)
	}
	return nil
}
