// Package fuzz runs campaigns: it generates cases, runs them in real shells,
// asks a gate about each, and shrinks every disagreement to a minimal finding.
// It may import gate, oracle and the packages below it.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/version"
	"github.com/shgate/shgate/oracle/sandbox"
)

// Options describe a campaign. At least one of Cases and Time must be set.
type Options struct {
	result.Target
	// Shells holds names or paths; nil is the default five.
	Shells []string
	Seed   int64
	// Cases is the number of cases of all shards together. With it, and without
	// Time, the findings depend on neither the workers nor the sharding.
	Cases int
	// Time is how long after the start new cases are begun.
	Time time.Duration
	// Shard, from 1, is this run's share out of Shards. Zero is the whole.
	Shard, Shards int
	// Workers is the number of cases in progress at once; zero is one per core.
	Workers int
	// Budget is the time that the gate may take on a command; zero is any.
	Budget time.Duration
	// Baseline, if not nil, holds accepted findings and the expected policy.
	Baseline *result.Baseline

	// FailFast ends the campaign at its first finding.
	FailFast bool

	// Corpus holds more text to test and to mutate. It applies to the built-in
	// gate, as do Known, Screen and RealTools.
	Corpus []string
	// Known holds the differences that are understood, and are only counted.
	Known result.Known
	// Screen is the number of cases that only the gate reads for each case that
	// the shells run. Those that look wrong or new are run too.
	Screen int
	// RealTools makes one run of the real git or gh for every so many cases.
	RealTools int

	// Log receives the learned policy, progress, and findings as they are made.
	Log io.Writer
}

// grace is how long the cases in progress may go on once the time is up.
const grace = 10 * time.Second

// briefLimits end the endless loops that mutation and shrinking make. An ordinary
// case takes a few milliseconds.
var briefLimits = sandbox.Limits{Time: 3 * time.Second, CPU: 120 * time.Millisecond, Output: 512 << 10}

// A campaign is the state that the workers share.
type campaign struct {
	Options
	*subject
	lab     *lab
	workers []*worker
	tally   *tally
	log     *report.Progress

	// policy is what is asked and learned of a hook; nil for the built-in gate.
	policy *policy
	// fresh asks the gate every time; judge may use an earlier answer.
	fresh, judge judge.Judge
	// confirmed remembers the minimal cases that the shells have confirmed.
	confirmed memo[result.Finding]
	// source makes the cases of the built-in gate.
	source *source
	// stop ends the campaign.
	stop context.CancelCauseFunc
}

// errFound ends a campaign that fails fast.
var errFound = errors.New("a finding was made")

// A job is one unit of work.
type job func(context.Context, *worker) error

// Run runs a campaign. If ctx ends first, it returns what was found until then.
// After an error, too, the report is not nil if any case was run.
func Run(ctx context.Context, opts Options) (r *result.Report, err error) {
	start := time.Now()
	c, err := open(ctx, opts)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, c.close()) }()

	c.log = report.StartProgress(c.Log, func() string { return c.status(time.Since(start)) })
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c.stop = stop
	err = c.run(running, start)
	if errors.Is(context.Cause(running), errFound) {
		err = nil
	}
	c.log.Stop()

	r = c.tally.finish(c.Baseline)
	r.Seconds, r.Interrupted = time.Since(start).Round(time.Millisecond).Seconds(), ctx.Err() != nil
	switch {
	case err == nil || r.Interrupted:
		return r, nil
	case r.Ran() == 0:
		return nil, err
	}
	r.AddError(result.HarnessError{Detail: err.Error()})
	return r, nil
}

func open(ctx context.Context, opts Options) (c *campaign, err error) {
	opts.Shard, opts.Shards = max(opts.Shard, 1), max(opts.Shards, 1)
	opts.Workers = cmp.Or(opts.Workers, runtime.GOMAXPROCS(0))
	opts.Log = cmp.Or[io.Writer](opts.Log, io.Discard)
	c = &campaign{Options: opts}
	if c.subject, err = newSubject(ctx, opts.Target, opts.Budget); err != nil {
		return nil, err
	}
	calls := c.own
	if c.hook != nil {
		if c.policy, err = newPolicy(c.own, c.listed, opts.Baseline); err != nil {
			return nil, errors.Join(err, c.close())
		}
		calls = c.policy.catalogueCalls()
	}
	c.lab, err = newLab(opts.Shells, calls)
	if err == nil {
		// Other people's text needs the full sandbox, and none of their programs.
		inert := !slices.ContainsFunc(calls, func(call catalogue.Call) bool { return !call.Inert() })
		c.lab.AllowLandlock, c.lab.StubOthers = inert && len(opts.Corpus) == 0, len(opts.Corpus) > 0
		if c.hook == nil {
			c.lab.Limits, c.lab.ToolsOnly = briefLimits, true
		}
	}
	for len(c.workers) < opts.Workers && err == nil {
		var w *worker
		w, err = c.lab.newWorker(ctx)
		if err == nil {
			c.workers = append(c.workers, w)
		}
	}
	if err != nil {
		return nil, errors.Join(err, c.close())
	}
	c.tally = &tally{report: result.Report{
		Version: result.Version, Program: version.String(), Target: opts.Target, Seed: opts.Seed,
		Shards: []int{opts.Shard}, ShardCount: opts.Shards,
		Shells: c.lab.describe(), Missing: c.lab.missing, Sandbox: c.workers[0].confinement(),
	}}
	c.fresh = judge.Judge{Gate: timed{c.gate, c.tally}, Budget: opts.Budget, Check: c.lab.check(c.builtin)}
	// Landlock refuses some calls that a shell would make.
	c.fresh.Check.Complete = c.fresh.Check.Complete && c.workers[0].oracle.Full()
	c.judge = c.fresh
	if c.hook != nil {
		c.judge.Gate = &cached{Gate: c.fresh.Gate}
	} else {
		c.source = newSource(opts, catalogue.Commands(c.own))
	}
	return c, nil
}

func (c *campaign) close() error {
	err := c.gate.Close()
	for _, w := range c.workers {
		err = errors.Join(err, w.close())
	}
	return err
}

func (c *campaign) run(ctx context.Context, start time.Time) error {
	if err := c.workers[0].canary(ctx); err != nil {
		return err
	}
	// The clock is started when there are cases to run. However long a hook took
	// over the plain calls, half the time is for those.
	limited, cancel := ctx, context.CancelFunc(func() {})
	defer func() { cancel() }()
	startClock := func() (context.Context, func() bool) {
		if c.Time == 0 {
			return ctx, func() bool { return false }
		}
		deadline := time.Now().Add(max(c.Time-time.Since(start), c.Time/2))
		limited, cancel = context.WithDeadline(ctx, deadline.Add(grace))
		return limited, func() bool { return time.Now().After(deadline) }
	}
	var err error
	if c.hook != nil {
		err = c.runHook(ctx, startClock)
	} else {
		err = c.schedule(startClock())
	}
	if limited.Err() != nil && ctx.Err() == nil {
		return nil
	}
	return err
}

// work hands the jobs to the workers, and returns when all are done.
func (c *campaign) work(ctx context.Context, jobs iter.Seq[job]) error {
	group, running := errgroup.WithContext(ctx)
	queue := make(chan job)
	for _, w := range c.workers {
		group.Go(func() error {
			for do := range queue {
				if err := do(running, w); err != nil {
					return err
				}
			}
			return nil
		})
	}
	jobs(func(j job) bool {
		select {
		case queue <- j:
			return true
		case <-running.Done():
			return false
		}
	})
	close(queue)
	return cmp.Or(group.Wait(), ctx.Err())
}

func (c *campaign) status(elapsed time.Duration) string {
	counts, findings := c.tally.progress()
	if counts.Ran() == 0 {
		return "starting: canaries and plain calls"
	}
	line := elapsed.Truncate(time.Second).String()
	if c.Time > 0 {
		line += "/" + c.Time.String()
	}
	line += "  " + report.Count(counts.Cases)
	if c.Cases > 0 {
		line += "/" + report.Count((c.Cases+c.Shards-c.Shard)/c.Shards)
	}
	line += fmt.Sprintf(" cases (%.0f/s)  %s", float64(counts.Cases)/elapsed.Seconds(), report.Plural(findings, "finding"))
	if counts.Screened > 0 {
		line += "  " + report.Count(counts.Screened) + " screened"
	}
	return line
}
