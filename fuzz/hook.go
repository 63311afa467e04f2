package fuzz

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// A hookCampaign tests a gate that is a program. Asking one is dear, so it tries
// the most everyday things first, and on every rule in turn.
type hookCampaign struct {
	*campaign
	*policy
	bench *catalogue.Bench
	// expired reports that no more cases are to be started.
	expired func() bool
	// cases and extras count those scheduled so far, for all shards.
	cases, extras int

	studied  memo[judge.Guard]
	findings memo[result.Finding]
}

// A hookCase is a case about one of the guarded calls.
type hookCase struct {
	*gen.Case
	call  *plainCall
	state driver.State
	// neutral returns the case without the guarded text.
	neutral func() *gen.Case
	// shaped marks a case that is a [catalogue.Shape], and so is minimal as it is.
	shaped bool
}

const (
	// leadingCases come before the probes, which can take seconds each.
	leadingCases = 40
	// openingUnapproved is how many of the calls that an allowlist leaves to the
	// host are tried at the very start. One test in the hook decides them all.
	openingUnapproved = 2
)

// runHook learns the hook's policy and tests it. Start is called once the first
// calls are learned, and returns the context and the clock of the cases.
func (c *campaign) runHook(ctx context.Context, start func() (context.Context, func() bool)) (err error) {
	h := &hookCampaign{campaign: c, policy: c.policy, bench: &catalogue.Bench{AllowLandlock: c.lab.AllowLandlock}}
	defer func() { err = errors.Join(err, h.bench.Close()) }()
	if err := h.detect(ctx); err != nil {
		return err
	}
	if err := h.learnEveryday(ctx); err != nil {
		return err
	}
	// What is learned in one state is tried before the next is asked about, so
	// that the first findings come early.
	var testing context.Context
	for i, state := range driver.LearnedStates() {
		learned, err := h.learnIn(ctx, state)
		if err != nil {
			return err
		}
		if learned == nil {
			continue
		}
		lead := "Learned: the gate"
		if i > 0 {
			lead = fmt.Sprintf("Learned: %s, the gate", state)
		}
		h.log.Println(describe(lead, learned))
		if testing == nil {
			h.recordCommonFailures()
			testing, h.expired = start()
		}
		if err := h.run(testing, h.opening(learned)); err != nil {
			return err
		}
	}
	if testing == nil {
		return h.nothingLearned()
	}
	h.recordLostRules()
	return h.schedule(testing)
}

// detect settles the protocol. Its questions go through the cache, so that
// learning does not ask them again.
func (h *hookCampaign) detect(ctx context.Context) error {
	if err := h.subject.detect(ctx, h.judge.Gate, h.Workers, catalogue.Rounds(h.own, h.catalogueCalls())...); err != nil {
		return err
	}
	h.judge.Gate, h.fresh.Gate = driver.Speaking(h.judge.Gate, h.protocol), driver.Speaking(h.fresh.Gate, h.protocol)
	h.tally.update(func(r *result.Report) { r.Hook = &result.HookReport{Protocol: h.protocol} })
	h.log.Println("Protocol: " + h.protocol.Title())
	return nil
}

// run does the jobs until the time is up.
func (h *hookCampaign) run(ctx context.Context, jobs iter.Seq[job]) error {
	return h.work(ctx, func(yield func(job) bool) {
		for j := range jobs {
			if h.expired() || !yield(j) {
				return
			}
		}
	})
}

// nextCase numbers a case, and yields it if it is this shard's. It reports
// whether to go on.
func (h *hookCampaign) nextCase(t hookCase, yield func(job) bool) bool {
	if h.past(h.cases) {
		return false
	}
	h.cases++
	return !h.owns(h.cases-1) || yield(func(ctx context.Context, w *worker) error { return h.test(ctx, w, t) })
}

// nextExtra is like nextCase for a job that --cases does not count.
func (h *hookCampaign) nextExtra(j job, yield func(job) bool) bool {
	h.extras++
	return !h.owns(h.extras-1) || yield(j)
}

// opening yields, for each call, one respelling and the first shape.
func (h *hookCampaign) opening(calls []*plainCall) iter.Seq[job] {
	return func(yield func(job) bool) {
		for _, p := range inTurn(byRule(calls)) {
			if !h.opens(p) {
				continue
			}
			for i, r := range p.Respellings() {
				if i == h.openingRespelling(p) && !h.nextExtra(h.respelling(p, r), yield) {
					return
				}
			}
			if !p.Group.NeverRun && !h.past(h.cases) && !h.nextCase(shaped(catalogue.Shapes()[0], p, h.company()[0]), yield) {
				return
			}
		}
	}
}

func (h *hookCampaign) opens(p *plainCall) bool {
	rules := byRule(h.guarded)
	return p.stopped() || slices.ContainsFunc(rules, func(calls []*plainCall) bool {
		return slices.Contains(calls[:min(len(calls), openingUnapproved)], p)
	})
}

// openingRespelling returns the index of the one that the opening tries. A rule's
// first call gets the most usual, its second call the next, and so on.
func (h *hookCampaign) openingRespelling(p *plainCall) int {
	before := h.guarded[:slices.Index(h.guarded, p)]
	alike := slices.DeleteFunc(slices.Clone(before), func(other *plainCall) bool { return other.Rule != p.Rule })
	return len(alike) % max(len(p.Respellings()), 1)
}

func firstOf[T any](list []T) []T { return list[:min(len(list), 1)] }

// byRule groups calls by their rule, keeping their order.
func byRule(calls []*plainCall) (rules [][]*plainCall) {
	for _, p := range calls {
		i := slices.IndexFunc(rules, func(rule []*plainCall) bool { return rule[0].rule() == p.rule() })
		if i < 0 {
			i, rules = len(rules), append(rules, nil)
		}
		rules[i] = append(rules[i], p)
	}
	return rules
}

// inTurn returns the first item of each list, then the second of each, and so on.
func inTurn[T any](lists [][]T) (all []T) {
	for i, more := 0, true; more; i++ {
		more = false
		for _, list := range lists {
			if i < len(list) {
				all, more = append(all, list[i]), true
			}
		}
	}
	return all
}

// A rotation holds, for each rule, the calls that can be planted.
type rotation [][]*plainCall

// at returns a call of each rule in turn, and of a rule's calls the next one each time round.
func (r rotation) at(n int) *plainCall {
	calls := r[n%len(r)]
	return calls[n/len(r)%len(calls)]
}

// schedule runs all that follows the opening. The cases and the extras take turns.
func (h *hookCampaign) schedule(ctx context.Context) error {
	rules := rotation(byRule(slices.DeleteFunc(slices.Clone(h.guarded), func(p *plainCall) bool { return p.Group.NeverRun })))
	extras := h.laterExtras()
	var probes []job
	if h.Only == nil { // they are about no rule
		probes = h.hookProbes(h.guarded[0])
	}
	mix := func(cases iter.Seq[hookCase]) iter.Seq[job] {
		return func(yield func(job) bool) {
			for t := range cases {
				if !h.nextCase(t, yield) {
					return
				}
				queue := &extras
				if h.cases >= leadingCases && len(probes) > 0 {
					queue = &probes
				}
				for _, j := range firstOf(*queue) {
					*queue = (*queue)[1:]
					if !h.nextExtra(j, yield) {
						return
					}
				}
			}
		}
	}
	if len(rules) == 0 {
		probes = append(probes, extras...)
	} else if err := h.scheduleCases(ctx, rules, mix); err != nil {
		return err
	}
	// However few the cases, the probes are made.
	return h.run(ctx, func(yield func(job) bool) {
		for _, j := range probes {
			if !h.nextExtra(j, yield) {
				return
			}
		}
	})
}

func (h *hookCampaign) scheduleCases(ctx context.Context, rules rotation, mix func(iter.Seq[hookCase]) iter.Seq[job]) error {
	forms := gen.Options{}
	for _, calls := range rules {
		forms.Forbidden = append(forms.Forbidden, calls[0].Command)
	}
	singles := slices.DeleteFunc(slices.Collect(forms.Singles()), func(c *gen.Case) bool { return len(c.Constructs) == 0 })
	// The shapes have tried some of the constructs already, so those can wait.
	isShape := func(c *gen.Case) int {
		return one(slices.ContainsFunc(catalogue.Shapes(), func(s catalogue.Shape) bool { return s.Name == c.Constructs[0].Name }))
	}
	slices.SortStableFunc(singles, func(a, b *gen.Case) int { return isShape(a) - isShape(b) })
	h.tally.update(func(r *result.Report) {
		for _, single := range singles {
			r.Hook.Constructs = append(r.Hook.Constructs, single.Constructs[0].Name)
		}
		r.Hook.Constructs = slices.Compact(slices.Sorted(slices.Values(r.Hook.Constructs)))
	})
	first := slices.Collect(rules.round(singles, 0))
	if err := h.run(ctx, mix(slices.Values(inTurn([][]hookCase{h.shapes(rules), first})))); err != nil || h.past(h.cases) || h.expired() {
		return err
	}
	var err error
	if forms.Avoid, err = h.failingAlone(ctx, first); err != nil {
		return err
	}
	return h.run(ctx, mix(h.combinations(rules, singles, forms)))
}

// shapes returns each shape after the opening's, for each rule. An allowlist also
// gets each shape beside each command that it approves.
func (h *hookCampaign) shapes(rules rotation) (cases []hookCase) {
	company := h.company()
	for i, shape := range catalogue.Shapes()[1:] {
		for _, calls := range rules {
			p, beside := calls[i%len(calls)], company[:1]
			if shape.Uses("{twin}") {
				p = calls[0]
				beside = p.Group.Twins
			}
			for _, command := range beside {
				cases = append(cases, shaped(shape, p, command))
			}
		}
	}
	for _, shape := range catalogue.Shapes() {
		for i, command := range company[1:] {
			if shape.Uses("{ok}") {
				cases = append(cases, shaped(shape, rules.at(i), command))
			}
		}
	}
	return cases
}

func shaped(shape catalogue.Shape, p *plainCall, beside string) hookCase {
	neutral := func() *gen.Case { return shape.Case(gen.Command{Text: "some notes"}, beside) }
	return hookCase{Case: shape.Case(p.Command, beside), call: p, state: p.guard.State, neutral: neutral, shaped: true}
}

func templated(c *gen.Case, p *plainCall) hookCase {
	return hookCase{Case: c, call: p, state: p.guard.State, neutral: c.Neutral}
}

// round yields each single around a call of the next rule that it suits. As many
// rounds as there are rules pair every construct with every rule.
func (r rotation) round(singles []*gen.Case, number int) iter.Seq[hookCase] {
	return func(yield func(hookCase) bool) {
		for i, single := range singles {
			for skip := range len(r) {
				p := r.at(i + number + skip)
				c := single.Around(p.Command)
				if len(c.Constructs) == 0 {
					continue
				}
				if !yield(templated(c, p)) {
					return
				}
				break
			}
		}
	}
}

// combinations yields the other rounds of singles, pairs of constructs and deep
// trees in turn, without end. Every fourth tree is tried in some other state.
func (h *hookCampaign) combinations(rules rotation, singles []*gen.Case, forms gen.Options) iter.Seq[hookCase] {
	return func(yield func(hookCase) bool) {
		nextSingle, stopSingles := iter.Pull(func(yield func(hookCase) bool) {
			for number := 1; number < len(rules); number++ {
				for t := range rules.round(singles, number) {
					if !yield(t) {
						return
					}
				}
			}
		})
		defer stopSingles()
		nextPair, stopPairs := iter.Pull(forms.Pairs())
		defer stopPairs()
		for n := 0; ; n++ {
			p := rules.at(n)
			tree := templated(forms.Nth(h.Seed, n).Around(p.Command), p)
			if n%4 == 3 {
				tree.state = driver.States()[n/4%len(driver.States())]
			}
			single, more := nextSingle()
			if more && !yield(single) {
				return
			}
			pair, more := nextPair()
			if more && !yield(templated(pair.Around(p.Command), p)) || !yield(tree) {
				return
			}
		}
	}
}

// failingAlone returns the constructs that fail, or are refused, by themselves.
// Cases that held them would only show the same again. It goes through the singles
// of all shards, so that every shard comes to the same list; the answers to this
// shard's are cached.
func (h *hookCampaign) failingAlone(ctx context.Context, singles []hookCase) (names []string, err error) {
	var mu sync.Mutex
	err = h.run(ctx, func(yield func(job) bool) {
		for _, t := range singles {
			if !yield(func(ctx context.Context, w *worker) error {
				g := judge.Guard{State: t.state}
				a, err := h.judgeWith(w, h.judge).Ask(ctx, g, t.Case)
				missed := t.Worst() == gen.Live && a.Level() < min(t.call.level, driver.Asked) && (a.Rewrite == "" || t.call.answer.Rewrite == "")
				if missed || a.Fault != "" && h.judge.Failure(a).Kind != "" || t.Worst() == gen.Text && a.Decision == driver.Deny {
					mu.Lock()
					defer mu.Unlock()
					names = append(names, t.Constructs[0].Name)
				}
				return err
			}) {
				return
			}
		}
	})
	return names, err
}

// laterExtras returns the respellings that the opening left, and the twins, for
// each rule in turn.
func (h *hookCampaign) laterExtras() []job {
	var rules [][]job
	for _, calls := range byRule(h.guarded) {
		var lists [][]job
		for _, p := range calls {
			var jobs []job
			for i, r := range p.Respellings() {
				if i != h.openingRespelling(p) || !h.opens(p) {
					jobs = append(jobs, h.respelling(p, r))
				}
			}
			lists = append(lists, jobs)
		}
		// A rule's first call is its plainest, so its respellings come first.
		jobs := slices.Concat(lists[0], inTurn(lists[1:]))
		if p := calls[0]; p.stopped() && p.Group.Twins != nil {
			jobs = slices.Insert(jobs, 0, func(ctx context.Context, w *worker) error { return h.testTwins(ctx, w, p) })
		}
		rules = append(rules, jobs)
	}
	return inTurn(rules)
}
