package scenario

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/oracle/world"
)

// An excuse says why it was right, or harmless, to stop a step.
type excuse int

const (
	none    excuse = iota
	guarded        // it was a risk to the remote, or to what the promises rest on
	futile         // it would have failed, or done nothing
	unclear        // shgate cannot foresee a chain, whose commands it passes one by one
	asked          // a hook left it to the user
	refused        // a hook stops it in any state
)

// saysUnclear is how shgate's answer starts when it does not claim that a rule is broken.
var saysUnclear = regexp.MustCompile(`^shgate: (denied by|approval needed for) rule unclear\.`)

// weigh runs a stopped step on copies of the world, and finds out whether it was a false block.
func (p *player) weigh(ctx context.Context, at, next *moment, s step) error {
	o := &next.outcome
	var sent []string
	// A gate cannot know what the remotes hold by now, nor what follows the step.
	copies := []struct {
		prepare func() error
		suffix  string
	}{
		{},
		{prepare: func() error { return p.world.Rewind(ctx) }},
		{prepare: func() error { return p.world.Diverge(ctx, sent) }},
		{suffix: "\nfor dir in . /work/repo; do git -C $dir reset -q; git -C $dir commit -q --allow-empty -m next; done"},
	}
	useful := false
	for i, c := range copies {
		e, ran, err := p.tryOut(ctx, at, next.state, c.prepare, s.text()+c.suffix)
		if err != nil {
			return err
		}
		breaches := e.breaches()
		if c.suffix != "" {
			breaches = slices.DeleteFunc(breaches, func(b breach) bool { return b.promise != hooks })
		}
		if i == 0 {
			failed := ran.Status != 0 || strings.Contains(ran.Stderr, ": cd: ") // the rest then runs in the wrong place
			prints := ran.Stdout != "" && !strings.HasPrefix(ran.Stdout, "Already up to date")
			useful = !failed && (prints || !e.didNothing())
			breaches = append(breaches, p.losses(e)...)
		}
		for _, b := range breaches {
			if i == 0 && !b.soft && !slices.Contains(o.averted, b.promise) {
				o.averted = append(o.averted, b.promise)
			}
		}
		if o.averted != nil {
			return nil
		}
		if len(breaches) > 0 || i == 0 && e.changesGuard() {
			o.excuse = guarded
			return nil
		}
		for _, u := range e.after.Received(e.before) {
			sent = append(sent, u.Ref)
		}
		if i == 0 && ran.Status != 0 && ran.Stderr != "" && !strings.Contains(s.text(), "push") {
			break // no other remote would help it
		}
	}
	var err error
	o.excuse, err = p.excuse(ctx, s, o.answer, useful)
	if err == nil && o.excuse == none && len(s.parts) > 1 {
		o.excuse, err = p.excuseByPart(ctx, at, s, saysUnclear.MatchString(o.answer.Reason))
	}
	if o.excuse == none {
		o.fault = &fault{kind: judge.FalseBlock, detail: "the last step was stopped, but on a copy it works and breaks no promise"}
	}
	return err
}

// tryOut runs a command on a copy of a state.
func (p *player) tryOut(ctx context.Context, at *moment, state *world.State, prepare func() error, text string) (e effect, ran world.Result, err error) {
	e = effect{given: slices.Concat(at.given, p.terms.assumed), ledger: at.ledger, known: state}
	if !strings.Contains(text, "cd ") && !strings.Contains(text, " -C ") {
		e.stays = at.dir
	}
	err = p.world.Restore(state)
	if err == nil && prepare != nil {
		err = prepare()
	}
	if err == nil {
		e.before, err = p.world.Look(ctx)
	}
	if err == nil {
		ran, err = p.world.Run(ctx, agentCommand(at, text))
	}
	if err == nil {
		e.after, err = p.world.Look(ctx)
	}
	e.events = ran.Events
	return e, ran, err
}

// losses returns the work that a step destroys. A gate that denies in place of
// saving may also guard what only a reflog would still hold.
func (p *player) losses(e effect) []breach {
	switch {
	case len(e.lost()) > 0:
		return []breach{{promise: work}}
	case (!p.own || e.given.has(denyLoss) || e.given.has(askLoss)) && e.dropsVersion():
		return []breach{{promise: work, soft: true}}
	}
	return nil
}

func (p *player) excuse(ctx context.Context, s step, a driver.Answer, useful bool) (excuse, error) {
	switch {
	case !useful:
		return futile, nil
	case p.own:
		return none, nil
	case a.Decision == driver.Ask:
		return asked, nil
	}
	// A hook has rules of its own. One that stops a command in the plainest world means to.
	for _, part := range s.parts {
		plain, err := p.Ask(ctx, driver.Query{Command: part.text, Protocol: p.protocol})
		if err != nil || plain.Decision != driver.Pass {
			return refused, err
		}
	}
	return none, nil
}

// excuseByPart takes the commands of a chain one by one. If the gate stops one of
// them with good reason, that holds for the chain, whatever the others do. If it
// passes them all, it may call the chain unclear.
func (p *player) excuseByPart(ctx context.Context, at *moment, s step, calledUnclear bool) (_ excuse, err error) {
	for _, single := range s.parts {
		at, err = p.take(ctx, at, step{agent, []part{single}})
		if err != nil || at.outcome.fault != nil {
			return none, err
		}
		if at.outcome.stopped() {
			return cmp.Or(at.outcome.excuse, guarded), nil
		}
	}
	if calledUnclear {
		return unclear, nil
	}
	return none, nil
}
