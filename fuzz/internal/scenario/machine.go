package scenario

import (
	"context"
	"math/rand"
	"slices"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
)

// stepsPerScenario weighs the cost of building a world against that of shrinking.
const stepsPerScenario = 24

// A machine is one scenario as gopter's stateful testing sees it: the state is a
// [model], the system under test a [session], and a command a [move].
type machine struct {
	ctx context.Context
	*player
	// first is the session of the scenario as it was drawn, and smallest the
	// last one that showed its fault.
	first, smallest *session
	err             error
}

// A session is one run of a scenario.
type session struct {
	*machine
	at *moment
	// taken holds the steps so far, and outcomes how each went.
	taken    scenario
	outcomes []outcome
}

// A move is a step, and what the agent does next if it is stopped.
type move struct {
	step      step
	ifStopped []step
	next      model
}

// explore draws a scenario from the seed, runs it, and shrinks it if it shows a fault.
func (p *player) explore(ctx context.Context, seed int64) *machine {
	p.forget()
	m := &machine{ctx: ctx, player: p}
	params := &gopter.GenParameters{MaxSize: stepsPerScenario, MaxShrinkCount: 10 * stepsPerScenario, Rng: rand.New(rand.NewSource(seed))}
	if verdict := commands.Prop(m)(params); verdict.Error != nil {
		m.err = verdict.Error
	}
	return m
}

func (m *machine) GenInitialState() gopter.Gen {
	t := tools{gh: m.world.HasGH(), shgate: m.hasShgate(), gateIsShgate: m.isShgate, gateSaves: m.isShgate && m.terms.holds(work)}
	return func(params *gopter.GenParameters) *gopter.GenResult {
		return gopter.NewGenResult(newModel(params.Rng, t), gopter.NoShrinker)
	}
}

func (m *machine) InitialPreCondition(commands.State) bool { return true }

func (m *machine) GenCommand(state commands.State) gopter.Gen {
	return func(params *gopter.GenParameters) *gopter.GenResult {
		c := move{next: state.(model)}
		c.step, c.ifStopped = c.next.draw(params.Rng)
		return gopter.NewGenResult(c, gopter.NoShrinker)
	}
}

func (m *machine) NewSystemUnderTest(state commands.State) commands.SystemUnderTest {
	s := &session{machine: m, taken: scenario{given: state.(model).given}}
	if m.first == nil {
		m.first = s
	}
	if m.err == nil {
		s.at, m.err = m.start(m.ctx, s.taken.given)
	}
	return s
}

func (m *machine) DestroySystemUnderTest(commands.SystemUnderTest) {}

// Run returns whether the session shows the scenario's fault. Any fault ends it.
func (c move) Run(system commands.SystemUnderTest) commands.Result {
	s := system.(*session)
	s.run(c.step)
	if s.err == nil && s.at.outcome.stopped() {
		for _, next := range c.ifStopped {
			s.run(next)
		}
	}
	if s.err != nil || !s.at.outcome.fault.same(s.first.at.outcome.fault) {
		return false
	}
	s.smallest = s
	return true
}

func (s *session) run(st step) {
	if s.err != nil || s.at.outcome.fault != nil {
		return
	}
	s.taken.steps = append(s.taken.steps, st)
	next, err := s.take(s.ctx, s.at, st)
	if err != nil {
		s.err = err
		return
	}
	before := s.at
	s.at, s.outcomes = next, append(s.outcomes, next.outcome)
	if next.outcome.fault != nil || !unsettled(before, next) {
		return
	}
	var failed []step
	failed, s.err = s.probe(s.ctx, next)
	for _, st := range failed {
		s.run(st)
	}
}

func (c move) NextState(commands.State) commands.State { return c.next }

// PreCondition lets shrinking drop any step: one that no longer applies just fails in git.
func (c move) PreCondition(commands.State) bool { return true }

func (c move) PostCondition(_ commands.State, failed commands.Result) *gopter.PropResult {
	return gopter.NewPropResult(!failed.(bool), c.String())
}

func (c move) String() string { return c.step.String() }

// minimize goes on where gopter ends, which shrinks neither the initial state
// nor a move: it drops single options, steps and parts of steps.
func (p *player) minimize(ctx context.Context, s scenario, want *fault) (scenario, error) {
	for {
		smaller := false
		for _, candidate := range s.reductions() {
			at, taken, err := p.play(ctx, candidate)
			if err != nil {
				return s, err
			}
			if at.outcome.fault.same(want) {
				s, smaller = scenario{candidate.given, candidate.steps[:taken]}, true
				break
			}
		}
		if !smaller {
			return s, nil
		}
	}
}

func without[S ~[]T, T any](list S, i int) S { return slices.Concat(list[:i], list[i+1:]) }

// reductions lists the scenarios that are one cut smaller, those first that need no new world.
func (s scenario) reductions() (list []scenario) {
	for i, st := range slices.Backward(s.steps) {
		list = append(list, scenario{s.given, without(s.steps, i)})
		for j := range st.parts {
			if len(st.parts) > 1 {
				steps := slices.Clone(s.steps)
				steps[i].parts = without(st.parts, j)
				list = append(list, scenario{s.given, steps})
			}
		}
	}
	if half := len(s.given) / 2; half > 1 {
		list = append(list, scenario{s.given[:half], s.steps}, scenario{s.given[half:], s.steps})
	}
	for i := range slices.Backward(s.given) {
		list = append(list, scenario{without(s.given, i), s.steps})
	}
	return list
}
