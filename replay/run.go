package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/secret"
	"github.com/shgate/shgate/replay/internal/outcome"
)

// A replay is one run of the program.
type replay struct {
	options
	input    *input
	subject  *subject
	baseline baseline
	lab      *lab // nil without --oracle

	report outcome.Report
	// Crashes of the gate and of the one it is compared with.
	crashes, crashesBefore crashes
}

// crashes tells a gate that fails on some commands from one that cannot start.
type crashes struct {
	count  int
	reason string // the first one, masked
	// foreign is about the first answer that was not understood.
	foreign error
}

func (c *crashes) add(a *driver.Answer, command string) {
	if a == nil || a.Fault != driver.Crash {
		return
	}
	if a.NotUnderstood && c.foreign == nil {
		c.foreign = errors.New(secret.From(command)(driver.NotUnderstood(command, *a).Error()))
	}
	c.count++
	if c.count == 1 {
		c.reason = report.Line(secret.From(command)(a.Reason), 300)
	}
}

func run(ctx context.Context, o options) (err error) {
	r := &replay{options: o}
	if r.subject, err = openSubject(ctx, o.gate, o.policy, o.forbid, o); err != nil {
		return err
	}
	defer r.subject.Close()
	if r.baseline, err = openBaseline(ctx, o); err != nil {
		return err
	}
	defer r.baseline.gate.Close()
	if r.input, err = openInput(o); err != nil {
		return err
	}
	if o.oracle {
		if r.lab, err = openLab(ctx, r.subject, o); err != nil {
			return fmt.Errorf("--oracle: %w", err)
		}
		defer r.lab.close()
	}
	if err := outcome.Prepare(o.out); err != nil {
		return err
	}
	if err := r.tally(ctx); err != nil && ctx.Err() == nil {
		return err
	}
	r.report.Interrupted = ctx.Err() != nil
	return r.conclude()
}

// describe returns a report that holds only the run's settings.
func (r *replay) describe() outcome.Report {
	head := outcome.Report{Gate: r.subject.name, Masked: !r.noMask, Timing: "in-process"}
	head.Budget = int64((r.budget + time.Microsecond - 1) / time.Microsecond)
	if r.subject.hook != nil {
		head.Timing, head.Protocol = "whole-process", r.subject.protocol
	}
	if r.against != "" {
		head.Against = &outcome.Comparison{With: r.against}
	}
	if r.lab != nil {
		head.Oracle = &outcome.Oracle{Shells: r.lab.shells, MissingShells: r.lab.missing, Programs: r.lab.programs}
	}
	return head
}

// tally replays all the input into the report.
func (r *replay) tally(ctx context.Context) (err error) {
	r.report = r.describe()
	if r.report.Unguarded, err = r.subject.unguarded(ctx, r.workers); err != nil {
		return err
	}
	tally := outcome.NewTally(&r.report)
	var judged, denied atomic.Int64
	p := pipeline{input: r.input, workers: r.workers, batchSize: fullBatch, judge: r.judge}
	if other := r.baseline.gate; r.oracle || r.subject.hook != nil || other != nil && other.hook != nil {
		p.batchSize = 1 // each command starts a process
	}
	p.collect = func(res *outcome.Result) {
		tally.Add(res)
		r.crashes.add(&res.Answer, res.Text)
		r.crashesBefore.add(res.Before, res.Text)
		judged.Add(1)
		denied.Store(int64(r.report.Denied))
	}
	start := time.Now()
	progress := report.StartProgress(os.Stderr, func() string {
		n := int(judged.Load())
		return fmt.Sprintf("%s of %s, %s (%s a second), %s denied", report.Count(int(r.input.done.Load())), report.Plural(len(r.input.files), "file"),
			report.Plural(n, "command"), report.Count(int(float64(n)/time.Since(start).Seconds())), report.Count(int(denied.Load())))
	})
	counts, err := p.run(ctx)
	progress.Stop()
	tally.Finish(counts, time.Since(start))
	return err
}

func (r *replay) judge(ctx context.Context, worker int, res *outcome.Result) (err error) {
	res.Key = res.Command.Key()
	if res.Answer, res.Undecided, err = r.subject.ask(ctx, res.Command); err != nil {
		return err
	}
	if res.Before, err = r.baseline.before(ctx, res); err != nil {
		return err
	}
	if r.lab != nil {
		res.Trial, err = r.lab.try(ctx, worker, res)
	}
	return err
}

// conclude writes the reports, and returns how the run ended.
func (r *replay) conclude() error {
	trouble := r.trouble()
	if err := r.report.WriteTerminal(os.Stdout); err != nil {
		return err
	}
	if trouble != nil && report.SameFile(r.baseline.report, filepath.Join(r.out, report.JSONFile)) {
		return trouble // a run that went wrong must not replace the report that it is held to
	}
	if err := r.report.Save(r.out); err != nil {
		return err
	}
	fmt.Printf("Reports: %s, .md and .json\n", quote.Text(filepath.Join(r.out, report.HTMLFile)))
	if trouble == nil && r.report.Findings() != nil {
		return errFindings
	}
	return trouble
}

// trouble returns the reason why the run shows nothing, if there is one.
func (r *replay) trouble() error {
	switch rep := &r.report; {
	case rep.Interrupted:
		return errors.New("interrupted; the report covers only a part of the input")
	case rep.Commands == 0:
		return fmt.Errorf("%w in %s", errNoCommand, report.Plural(rep.Files, "file"))
	case r.crashes.foreign != nil, r.crashesBefore.foreign != nil:
		return fmt.Errorf("%w\nName its host with --host", cmp.Or(r.crashes.foreign, r.crashesBefore.foreign))
	case r.crashes.count == rep.Commands:
		return fmt.Errorf("the gate failed on every command: %s", r.crashes.reason)
	case r.crashesBefore.count == rep.Commands:
		return fmt.Errorf("--against: that gate failed on every command: %s", r.crashesBefore.reason)
	case rep.Against != nil && rep.Against.Compared == 0:
		return fmt.Errorf("--against: %s holds none of these commands, so nothing was compared", r.baseline.report)
	case rep.Oracle != nil && rep.Oracle.Commands == 0:
		return errors.New("--oracle: the sandbox could run no command")
	}
	return nil
}
