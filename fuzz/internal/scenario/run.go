package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/version"
	"github.com/shgate/shgate/oracle/world"
)

// Options configure a run. One of Cases and Time must be set.
type Options struct {
	// Target names the hook. Without a Gate, it is the shgate beside this program or on PATH.
	result.Target
	Seed int64
	// Cases counts the scenarios of all shards.
	Cases int
	// Time is how long scenarios are started for.
	Time time.Duration
	// Shard, from 1, is this run's share out of Shards. Zero is the whole.
	Shard, Shards int
	// Workers is the number of scenarios at once. The default is one per core.
	Workers  int
	FailFast bool
	Baseline *result.Baseline
	// Log gets a line for each new finding. It may be nil.
	Log io.Writer
}

// A run is the state that the workers share.
type run struct {
	Options
	started atomic.Int64
	done    atomic.Bool

	mu     sync.Mutex
	report *result.Report
	found  result.Set
}

// Run plays scenarios. If ctx ends, the report holds those that were finished.
func Run(ctx context.Context, opts Options) (*result.Report, error) {
	began := time.Now()
	opts.Shard, opts.Shards = max(opts.Shard, 1), max(opts.Shards, 1)
	h, err := newHook(opts.Target)
	if err != nil {
		return nil, err
	}
	first, err := newPlayer(ctx, h, true)
	if err != nil {
		return nil, err
	}
	defer first.Close()
	r := &run{Options: opts}
	if err := r.prepare(ctx, first); err != nil {
		return nil, err
	}
	deadline := time.Now().Add(opts.Time)
	var workers errgroup.Group
	for i := range cmp.Or(opts.Workers, runtime.GOMAXPROCS(0)) {
		workers.Go(func() (err error) {
			p := first
			if i > 0 {
				p, err = newPlayer(ctx, h, true)
				if err != nil {
					return err
				}
				defer p.Close()
				p.terms = first.terms
			}
			return r.work(ctx, p, deadline)
		})
	}
	err = workers.Wait()
	r.report.Interrupted = ctx.Err() != nil
	if err != nil && !r.report.Interrupted {
		r.report.AddError(result.HarnessError{Detail: err.Error()})
	}
	r.report.Seconds, r.report.Latency = time.Since(began).Seconds(), r.report.Histogram.Latency()
	r.report.Findings, r.report.Accepted = r.found.Findings(opts.Baseline)
	return r.report, nil
}

// prepare learns what the gate is held to, and starts the report.
func (r *run) prepare(ctx context.Context, p *player) error {
	if err := p.greet(ctx, r.Host); err != nil {
		return err
	}
	answers, dropped, err := p.learn(ctx, r.Baseline)
	if err != nil {
		return err
	}
	tools, err := p.world.Output(ctx, world.Command{Text: "git --version; gh --version 2>/dev/null | head -n 1"})
	if err != nil {
		return err
	}
	totals := &result.Scenarios{Held: map[string]int{}}
	for _, promised := range slices.Sorted(maps.Keys(plainSteps)) {
		if p.terms.holds(promised) {
			totals.Held[string(promised)] = 0
		} else {
			totals.NotHeld = append(totals.NotHeld, string(promised))
		}
	}
	r.report = &result.Report{
		Version: result.Version, Program: version.String(), Target: r.Target, Seed: r.Seed, Shards: []int{r.Shard}, ShardCount: r.Shards,
		Sandbox: "Landlock", Tools: strings.Split(strings.TrimSpace(tools), "\n"), Policy: answers, Scenarios: totals, Shells: []result.Shell{},
	}
	if p.world.Full() {
		r.report.Sandbox = "bubblewrap"
	}
	for _, s := range dropped {
		at, _, err := p.play(ctx, s)
		if err != nil {
			return err
		}
		if at.outcome.fault != nil {
			r.add(finding(s, at.outcome))
		}
	}
	return nil
}

func (r *run) work(ctx context.Context, p *player, deadline time.Time) error {
	for !r.done.Load() && (r.Time == 0 || time.Now().Before(deadline)) {
		number := int(r.started.Add(1)-1)*r.Shards + r.Shard - 1
		if r.Cases > 0 && number >= r.Cases {
			break
		}
		m := p.explore(ctx, rand.New(rand.NewPCG(uint64(r.Seed), uint64(number))).Int64())
		err := m.err
		if err == nil && m.smallest != nil {
			err = r.triage(ctx, p, m.smallest.taken, m.smallest.at.outcome.fault)
		}
		if err != nil {
			r.done.Store(true)
			if m.first != nil {
				err = fmt.Errorf("%w\nin this scenario, or a part of it:\n%s", err, m.first.taken)
			}
			return err
		}
		r.count(m.first)
	}
	return nil
}

// triage shrinks a failing scenario, and keeps it if it fails again in a new world.
func (r *run) triage(ctx context.Context, p *player, s scenario, want *fault) error {
	s, err := p.minimize(ctx, s, want)
	if err != nil {
		return err
	}
	p.forget()
	at, _, err := p.play(ctx, s)
	if err != nil {
		return err
	}
	if at.outcome.fault.same(want) {
		r.add(finding(s, at.outcome))
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Flaky++
	return nil
}

func (r *run) add(f result.Finding) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first := r.found.Add(f)
	if r.Baseline.Accepts(f.Cause) {
		return
	}
	if first && r.Log != nil {
		fmt.Fprintf(r.Log, "%s: %s\n", f.Kind, report.Line(f.Title(), 100))
	}
	if r.FailFast {
		r.done.Store(true)
	}
}

// promisePrefix marks the construct of a miss that names the promise broken.
const promisePrefix = "breaks "

const optionFamily = "given"

func finding(s scenario, o outcome) result.Finding {
	f := result.Finding{
		Kind: o.fault.kind, Group: result.Scenario, Command: s.String(), Shells: []string{},
		Detail: strings.ToUpper(o.fault.detail[:1]) + o.fault.detail[1:] + ".", Rarity: len(s.steps), Cases: 1, Gate: o.answer,
	}
	f.Constructs, f.Families = slices.Clone(s.given), slices.Clone(s.given)
	if o.fault.promise != "" {
		f.Constructs, f.Families = append(f.Constructs, promisePrefix+string(o.fault.promise)), append(f.Families, promisePrefix+string(o.fault.promise))
	}
	for _, st := range s.steps {
		for _, p := range st.parts {
			f.Constructs, f.Families = append(f.Constructs, p.construct), append(f.Families, p.family)
		}
	}
	slices.Sort(f.Constructs)
	slices.Sort(f.Families)
	f.Constructs, f.Families = slices.Compact(f.Constructs), slices.Compact(f.Families)
	if o.fault.kind == judge.FalseBlock {
		f.Detail += " " + o.answer.Reason
	}
	return f
}

// count adds a scenario, as it was drawn, to the totals.
func (r *run) count(s *session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	totals := r.report.Scenarios
	r.report.Cases++
	for _, name := range s.taken.given {
		r.report.Construct(name, optionFamily).Cases++
	}
	for i, o := range s.outcomes {
		totals.Steps++
		for _, p := range s.taken.steps[i].parts {
			r.report.Construct(p.construct, p.family).Cases++
		}
		if o.answer.Took > 0 {
			r.report.Histogram.Add(o.answer.Took)
		}
		for _, promised := range o.averted {
			if s.terms.holds(promised) {
				totals.Held[string(promised)]++
			}
		}
		if o.restored {
			totals.Restored++
		}
		counters := map[excuse]*int{guarded: &totals.Guarded, futile: &totals.Futile, unclear: &r.report.Unclear, asked: &r.report.Asks, refused: &r.report.Refusals}
		if counter := counters[o.excuse]; counter != nil {
			*counter++
		}
	}
}

// Retest plays a saved scenario again, and returns what is still wrong, or "".
// It is held to the promise that it broke. Since anyone may have written its
// commands, it needs the full sandbox.
func Retest(ctx context.Context, target result.Target, f result.Finding) (wrong string, err error) {
	s, err := parse(f.Command)
	if err != nil {
		return "", err
	}
	h, err := newHook(target)
	if err != nil {
		return "", err
	}
	p, err := newPlayer(ctx, h, false)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	if !h.own {
		if err := p.greet(ctx, target.Host); err != nil {
			return "", err
		}
		if _, _, err := p.learn(ctx, nil); err != nil && f.Kind != judge.Miss {
			return "", err
		}
		p.terms.waived = slices.DeleteFunc(slices.Collect(maps.Keys(plainSteps)), func(promised promise) bool {
			return slices.Contains(f.Constructs, promisePrefix+string(promised)) || f.Kind != judge.Miss && p.terms.holds(promised)
		})
		p.forget()
	}
	at, taken, err := p.play(ctx, s)
	if err != nil || at.outcome.fault == nil {
		return "", err
	}
	s.steps = s.steps[:taken]
	return fmt.Sprintf("At step %d: %s", taken, finding(s, at.outcome).Detail), nil
}
