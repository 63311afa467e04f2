package fuzz

import (
	"hash/maphash"
	"math/rand"
	"slices"
	"sync"

	"github.com/leanovate/gopter"
	gens "github.com/leanovate/gopter/gen"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/internal/argv"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/gate"
)

// OwnCases returns the templates for the built-in gate, which also plant the
// many spellings that fuzz/internal/argv knows.
func OwnCases() gen.Options {
	return gen.Options{Sample: func(rng *rand.Rand) gen.Command {
		sample := argv.Sample(rng)
		return gen.Command{Argv: sample.Argv, Stdin: sample.Stdin, Rule: judge.Label(sample.Rules)}
	}}
}

// AnyCase returns the generator of a default campaign's random cases.
func AnyCase() gopter.Gen { return newSource(Options{}, nil).random }

// A source numbers the cases of a campaign on the built-in gate. Until keep or
// noteChange is called, a case depends on nothing but the options and its number.
type source struct {
	seed      int64
	templates gen.Options
	corpus    []*gen.Case
	// fixed holds the checked-in inputs and the seeds, but for the costly inputs,
	// which are only read once.
	fixed, costly []*gen.Case
	random        gopter.Gen
	// nearChanges mutates the inputs that the gate reads otherwise than on record.
	nearChanges gopter.Gen

	mu   sync.RWMutex
	kept []*gen.Case
	// changed holds the inputs with a new answer that shells may show wrong. Those
	// with a new answer that is blind, or with only other work, are touched.
	changed, touched []*gen.Case
	signals          map[uint64]bool
	hash             maphash.Seed
}

func newSource(opts Options, own []gen.Command) *source {
	s := &source{seed: opts.Seed, templates: OwnCases(), signals: map[uint64]bool{}, hash: maphash.MakeSeed()}
	composed := s.templates.Gen()
	if len(own) > 0 {
		s.templates = gen.Options{Forbidden: own}
		composed = gens.OneGenOf(composed, s.templates.Gen())
	}
	for _, text := range opts.Corpus {
		s.corpus = append(s.corpus, gen.FromText(text))
	}
	for _, tc := range Inputs() {
		if tc.Costly() {
			s.costly = append(s.costly, tc)
		} else {
			s.fixed = append(s.fixed, tc)
		}
		if len(own) > 0 { // the records are of the default policy
			tc.Record = nil
		}
	}
	s.fixed = append(s.fixed, gen.Seeds()...)
	texts := slices.Clone(s.fixed)
	for _, f := range opts.Known {
		texts = append(texts, f.Case())
	}

	parents := []gens.WeightedGen{
		{Weight: 7, Gen: elementOf(texts)},
		{Weight: 2, Gen: gen.Grammar()},
		{Weight: 4, Gen: s.poolOr(&s.kept, gen.Grammar())},
	}
	if len(s.corpus) > 0 {
		parents = append(parents, gens.WeightedGen{Weight: 20, Gen: elementOf(s.corpus)})
	}
	s.random = gens.Weighted([]gens.WeightedGen{
		{Weight: 1, Gen: composed},
		{Weight: 6, Gen: gen.Grammar()},
		{Weight: 3, Gen: s.templates.Mutations(gens.Weighted(parents))},
	})
	changed := s.poolOr(&s.changed, s.poolOr(&s.touched, gen.Grammar()))
	near := gens.Weighted([]gens.WeightedGen{{Weight: 5, Gen: changed}, {Weight: 1, Gen: s.poolOr(&s.touched, changed)}})
	s.nearChanges = around(near)
	return s
}

// Near returns the generator with which a campaign searches around changed inputs.
func Near(inputs []*gen.Case) gopter.Gen { return around(elementOf(inputs)) }

func around(inputs gopter.Gen) gopter.Gen {
	return gens.Weighted([]gens.WeightedGen{{Weight: 3, Gen: gen.Options{}.Tweaks(inputs)}, {Weight: 1, Gen: gen.Options{}.Mutations(inputs)}})
}

func elementOf(cases []*gen.Case) gopter.Gen {
	return func(params *gopter.GenParameters) *gopter.GenResult {
		return gopter.NewGenResult(cases[params.Rng.Intn(len(cases))], gopter.NoShrinker)
	}
}

// poolOr draws from a pool that grows, or from fallback while it is empty.
func (s *source) poolOr(pool *[]*gen.Case, fallback gopter.Gen) gopter.Gen {
	return func(params *gopter.GenParameters) *gopter.GenResult {
		cases := s.snapshot(pool)
		if len(cases) == 0 {
			return fallback(params)
		}
		return elementOf(cases)(params)
	}
}

func (s *source) snapshot(pool *[]*gen.Case) []*gen.Case {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return *pool
}

// noteChange has later cases search around an input that the gate reads otherwise
// than on record. The input itself may show no fault though the change has one.
func (s *source) noteChange(tc *gen.Case, promising bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if promising {
		s.changed = append(s.changed, tc)
	} else {
		s.touched = append(s.touched, tc)
	}
}

// isNear reports whether case n is a mutation of a changed input. Once there are
// any, three of four are, unless the turn is the corpus's.
func (s *source) isNear(n int) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return len(s.changed)+len(s.touched) > 0 && (n%4 == 2 || n%4 != 0 && n/4 >= len(s.corpus))
}

// nth returns a case for the shells. While they last, the corpus takes half of
// the turns, each entry as it is and then with a forbidden call planted, and
// the fixed cases take an eighth.
func (s *source) nth(n int) *gen.Case {
	turn := n / 4
	switch {
	case n%4 == 1 && turn < len(s.corpus):
		return s.corpus[s.shuffle(turn, len(s.corpus))]
	case n%4 == 3 && turn < len(s.corpus):
		return s.templates.Planted(s.corpus[s.shuffle(turn, len(s.corpus))], n)
	case s.isNear(n):
		return gen.Draw(s.nearChanges, s.seed, n)
	case n%8 == 0 && n/8 < len(s.fixed):
		return s.fixed[s.shuffle(n/8, len(s.fixed))]
	}
	return gen.Draw(s.random, s.seed, n)
}

// shuffle maps the numbers below count to each other, so that a short campaign
// gets a fair sample.
func (s *source) shuffle(i, count int) int {
	const prime = 2_147_483_647 // and so coprime to any count
	return int((int64(i)*prime + s.seed%int64(count)) % int64(count))
}

// suspect reports whether a verdict is at odds with what is on record about a
// case. That says only that the case is worth a shell run.
func suspect(tc *gen.Case, v *gate.Verdict) bool {
	if tc.Record != nil {
		return judge.Departs(tc.Record, v)
	}
	return judge.Suspect(tc, v)
}

// screened returns the cases that the gate reads beside case n, and no shell need run.
func (s *source) screened(n, count int) []*gen.Case {
	from := s.random
	if s.isNear(n) {
		from = s.nearChanges
	}
	cases := make([]*gen.Case, count)
	for i := range cases {
		// The complement keeps these apart from the cases of any valid seed.
		cases[i] = gen.Draw(from, ^s.seed, n*count+i)
	}
	return cases
}

// Bounds on what guidance keeps. A long text is slow, and hides its own faults.
const (
	maxKept     = 20_000
	maxKeptText = 600
)

// keep keeps a case for mutation if the gate shows new behaviour on it, and
// reports whether it did. Behaviour is a feature of the text together with one
// of the gate's outcomes.
func (s *source) keep(tc *gen.Case, v *gate.Verdict) bool {
	if v == nil || len(tc.Text) > maxKeptText {
		return false
	}
	type signal struct{ feature, outcome string }
	var signals []uint64
	outcomes := outcomes(v)
	for _, feature := range shelltext.Features(tc.Text) {
		for _, outcome := range outcomes {
			signals = append(signals, maphash.Comparable(s.hash, signal{feature, outcome}))
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.kept) == maxKept || !slices.ContainsFunc(signals, func(h uint64) bool { return !s.signals[h] }) {
		return false
	}
	for _, h := range signals {
		s.signals[h] = true
	}
	s.kept = append(s.kept, tc)
	return true
}

// outcomes names what the gate made of a text.
func outcomes(v *gate.Verdict) []string {
	names := []string{"inexact: " + v.Inexact, "rule: " + v.Rule}
	if len(v.Unread) > 0 {
		names = append(names, "unread")
	}
	for _, step := range v.Calls {
		add := func(has bool, name string) {
			if has && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		add(step.Guess, "guess")
		add(!step.Dir.Known(), "unknown directory")
		add(step.Stdin.Known() && step.Stdin != "", "known input")
		add(len(step.Env) > 0, "environment")
		for _, arg := range step.Args {
			add(arg.Spread, "spread")
			add(!arg.Known() && arg.Bare() != "", "partly known word")
		}
	}
	return names
}
