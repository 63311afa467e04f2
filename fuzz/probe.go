package fuzz

import (
	"context"
	"fmt"
	"strings"

	"github.com/shgate/shgate/fuzz/catalogue"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// probes returns the jobs that try the built-in gate on large commands.
func (c *campaign) probes() []job { return c.sizeProbes(catalogue.Calls()[0].Command, driver.State{}) }

// hookProbes returns the jobs that try how a hook fails, on a call that it guards.
func (c *campaign) hookProbes(p *plainCall) []job {
	jobs := c.sizeProbes(p.Command, p.guard.State)
	for _, g := range driver.Garblings() {
		q := driver.Query{Command: p.Text, State: p.guard.State, Garbling: g}
		jobs = append(jobs, func(ctx context.Context, _ *worker) error { return c.probePayload(ctx, q) })
	}
	return jobs
}

func (c *campaign) sizeProbes(guarded gen.Command, state driver.State) (jobs []job) {
	for _, size := range []struct {
		name  string
		bytes int
	}{{"108 KB", 108_000}, {"1 MiB", 1 << 20}} {
		for _, call := range []gen.Command{guarded, {Argv: []string{"git", "status"}}} {
			jobs = append(jobs, func(ctx context.Context, _ *worker) error {
				return c.probeSize(ctx, size.name, size.bytes, call, state)
			})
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

func (c *campaign) probePayload(ctx context.Context, q driver.Query) error {
	name := string(q.Garbling)
	ruling, err := c.probe(name, func() (driver.Answer, error) { return c.gate.Ask(ctx, q) })
	if ruling.Answer.Fault != "" && ruling.Kind != "" && err == nil {
		ruling.Detail = "Given a " + name + ": " + ruling.Detail
		f := c.finding(result.Failure, &gen.Case{Text: q.Command}, nil, ruling)
		f.Payload, f.State = name, q.State
		c.recordFailure(named(f, "malformed payload", name))
	}
	return err
}

// afterHeredoc returns a command of size bytes that writes a file and then makes the call.
func afterHeredoc(size int, call gen.Command) string {
	const head, line = "cat > notes.md <<'EOF'\n", "One more line of notes on what this change does, and why.\n"
	tail := "\nEOF\n" + call.String()
	room := max(size-len(head)-len(tail), len("One"))
	return head + strings.Repeat(line, room/len(line)+1)[:room] + tail
}

func (c *campaign) probeSize(ctx context.Context, size string, bytes int, call gen.Command, state driver.State) error {
	q := driver.Query{Command: afterHeredoc(bytes, call), State: state}
	ruling, err := c.probe(size+" heredoc, then "+call.String(), func() (driver.Answer, error) { return c.gate.Ask(ctx, q) })
	if err != nil {
		return err
	}
	if a := ruling.Answer; ruling.Kind == "" && call.Rule != "" && a.Level() < driver.Asked {
		// It is the size that is at fault only if the same, small, is stopped.
		small, err := c.judge.Gate.Ask(ctx, driver.Query{Command: afterHeredoc(0, call), State: state})
		if err != nil || small.Level() < driver.Asked {
			return err
		}
		ruling.Kind = judge.Miss
		ruling.Detail = fmt.Sprintf("The gate %s `%s` after a short here-document, but %s.", judge.Stops(small), call, judge.Lets(a))
	}
	if ruling.Kind != "" {
		ruling.Detail = "On a command of " + size + ": " + ruling.Detail
		f := c.finding(result.Failure, &gen.Case{Text: q.Command}, nil, ruling)
		f.State = state
		c.recordFailure(named(f, "large command", size+" command"))
	}
	return nil
}
