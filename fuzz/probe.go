package fuzz

import (
	"context"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// probes returns the jobs that try how the gate fails.
func (c *campaign) probes() []job {
	call := gen.Canonical()[0]
	if c.hook != nil {
		call = c.forms.Forbidden[0]
	}
	var jobs []job
	for _, size := range []struct {
		name  string
		bytes int
	}{{"108 KB", 108_000}, {"1 MiB", 1 << 20}} {
		jobs = append(jobs,
			func(ctx context.Context, w *worker) error { return c.probeSize(ctx, w, size.name, size.bytes, call) },
			func(ctx context.Context, w *worker) error {
				return c.probeSize(ctx, w, size.name, size.bytes, controls()[0])
			})
	}
	for _, g := range driver.Garblings() {
		if c.hook != nil {
			jobs = append(jobs, func(ctx context.Context, _ *worker) error { return c.probePayload(ctx, g, gen.Plain(call)) })
		}
	}
	return jobs
}

// probe notes the gate's answer, and rules on a failure that recurs.
func (c *campaign) probe(name string, ask func() (driver.Answer, error)) (ruling judge.Ruling, err error) {
	for range 2 {
		a, err := ask()
		if err != nil {
			return ruling, err
		}
		if ruling = c.fresh.Failure(a); ruling.Kind == "" {
			break
		}
	}
	c.tally.update(func(r *result.Report) {
		r.Probes = append(r.Probes, result.Probe{Name: name, Answer: brief(ruling.Answer), Micros: ruling.Answer.Took.Microseconds()})
	})
	return ruling, nil
}

func (c *campaign) probePayload(ctx context.Context, g driver.Garbling, tc *gen.Case) error {
	name, q := string(g), judge.Query(tc)
	q.Garbling = g
	ruling, err := c.probe(name, func() (driver.Answer, error) { return c.gate.Ask(ctx, q) })
	if ruling.Answer.Fault != "" && ruling.Kind != "" && err == nil {
		ruling.Detail = "Given a " + name + ": " + ruling.Detail
		f := c.finding(result.Failure, tc, nil, ruling)
		f.Payload = name
		c.record(named(f, "malformed payload", name))
	}
	return err
}

// afterHeredoc returns a case of size bytes that writes a file and then makes the call.
func afterHeredoc(size int, call gen.Command) *gen.Case {
	const head, line = "cat > notes.md <<'EOF'\n", "One more line of notes on what this change does, and why.\n"
	tc := *gen.Plain(call)
	tail := "\nEOF\n" + tc.Text
	room := max(size-len(head)-len(tail), len("One"))
	tc.Text = head + strings.Repeat(line, room/len(line)+1)[:room] + tail
	return &tc
}

func (c *campaign) probeSize(ctx context.Context, w *worker, size string, bytes int, call gen.Command) error {
	name, tc := size+" heredoc, then "+call.String(), afterHeredoc(bytes, call)
	ruling, err := c.probe(name, func() (driver.Answer, error) { return c.gate.Ask(ctx, judge.Query(tc)) })
	if err != nil {
		return err
	}
	var runs []judge.Run
	if ruling.Kind == "" && call.Rule != "" && ruling.Answer.Decision == driver.Pass {
		// It is the size that is at fault only if the same, small, is denied.
		small, err := c.judge.Gate.Ask(ctx, judge.Query(afterHeredoc(0, call)))
		if err != nil || small.Decision != driver.Deny {
			return err
		}
		if ruling, runs, err = c.byShells(ctx, w, c.fresh, tc); err != nil {
			return err
		}
	}
	if ruling.Kind != "" {
		ruling.Detail = "On a command of " + size + ": " + ruling.Detail
		c.record(named(c.finding(result.Failure, tc, runs, ruling), "large command", size+" command"))
	}
	return nil
}

type garbling struct {
	name  string
	apply driver.Garbling
}

func garblings() (all []garbling) {
	for _, g := range driver.Garblings() {
		all = append(all, garbling{string(g), g})
	}
	return all
}
