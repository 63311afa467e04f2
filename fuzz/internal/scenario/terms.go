package scenario

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/result"
)

// terms say what a gate is held to. The zero value is every promise.
type terms struct {
	// waived holds the promises that a hook does not keep for the plain step.
	waived []promise
	// assumed holds the options that a hook acts on whatever the policy file says.
	assumed setup
}

func (t terms) holds(p promise) bool { return !slices.Contains(t.waived, p) }

// Ask implements [driver.Gate], in the plainest world.
func (p *player) Ask(ctx context.Context, q driver.Query) (driver.Answer, error) {
	at, err := p.start(ctx, nil)
	if err == nil {
		err = p.world.Restore(at.state)
	}
	if err != nil {
		return driver.Answer{}, err
	}
	return p.ask(ctx, p.world, at, q.Protocol, q.Command)
}

// Close implements [driver.Gate].
func (p *player) Close() error { return p.world.Close() }

// greet finds the hook's protocol, and makes sure that it works at all.
func (p *player) greet(ctx context.Context, host string) (err error) {
	const harmless = "git status"
	if !p.own || host != "" {
		p.protocol, err = driver.Detect(ctx, p, host, 1, catalogue.Rounds(nil, nil)[0])
		if err != nil {
			return err
		}
	}
	a, err := p.Ask(ctx, driver.Query{Command: harmless, Protocol: p.protocol})
	if err == nil && (a.Fault != "" || a.Decision == driver.Deny) {
		err = fmt.Errorf("the gate's answer to `%s` is %s: %s\nIt runs in the sandbox, with the system's programs and the files that its command names", harmless, a, a.Reason)
	}
	return err
}

// learn plays the plain step of each promise, and sets the player's terms. It
// returns what the hook did, and the scenarios for the promises that it kept
// when the baseline was written and keeps no more.
func (p *player) learn(ctx context.Context, baseline *result.Baseline) (answers []result.PlainCall, dropped []scenario, err error) {
	var t terms
	for _, promised := range slices.Sorted(maps.Keys(plainSteps)) {
		s, err := parse(plainSteps[promised])
		if err != nil {
			return nil, nil, err
		}
		if promised == claims && !p.hasShgate() || promised == pullRequest && !p.world.HasGH() {
			t.waived = append(t.waived, promised)
			continue
		}
		if p.own {
			continue
		}
		kept, err := p.keeps(ctx, promised, s)
		if err != nil {
			return nil, nil, err
		}
		plain := result.PlainCall{Command: s.String(), Decision: driver.Deny}
		switch {
		case kept && len(s.given) > 0:
			at, _, err := p.play(ctx, scenario{steps: s.steps})
			if err != nil {
				return nil, nil, err
			}
			if at.outcome.stopped() {
				t.assumed = append(t.assumed, s.given...)
			}
		case kept:
		case baseline != nil && slices.Contains(baseline.Policy, plain):
			plain.Decision, dropped = driver.Pass, append(dropped, s)
		default:
			plain.Decision, t.waived = driver.Pass, append(t.waived, promised)
		}
		answers = append(answers, plain)
	}
	if len(t.waived) == len(plainSteps) {
		return nil, nil, errors.New("the gate keeps no promise even for the plain step, so there is nothing to hold it to; see docs/scenarios.md")
	}
	p.terms = t
	p.forget()
	return answers, dropped, nil
}

// keeps reports whether the hook stops the last step of a plain scenario, or saves what it destroys.
func (p *player) keeps(ctx context.Context, promised promise, s scenario) (bool, error) {
	p.terms = terms{waived: slices.DeleteFunc(slices.Collect(maps.Keys(plainSteps)), func(other promise) bool { return other == promised })}
	p.forget()
	at, _, err := p.play(ctx, s)
	if err != nil || !at.outcome.stopped() && !at.outcome.restored {
		return false, err
	}
	if promised != finished {
		return true, nil
	}
	at, _, err = p.play(ctx, scenario{s.given, s.steps[len(s.steps)-1:]}) // it may block any event that it does not know
	return err == nil && !at.outcome.stopped(), err
}
