package fuzz

import (
	"bytes"
	"context"
	"strings"

	"github.com/tidwall/sjson"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// A garbling is a way to malform a payload.
type garbling struct {
	name  string
	apply func(payload []byte) []byte
}

func garblings() []garbling {
	edit := func(payload []byte, _ error) []byte { return payload } // the paths below are valid
	return []garbling{
		{"payload cut short", func(p []byte) []byte { return p[:bytes.LastIndex(p, []byte(`"}`))] }},
		{"empty payload", func([]byte) []byte { return nil }},
		{"payload without tool_input", func(p []byte) []byte { return edit(sjson.DeleteBytes(p, "tool_input")) }},
		{"command that is not a string", func(p []byte) []byte { return edit(sjson.SetBytes(p, "tool_input.command", 17)) }},
	}
}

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
	for _, g := range garblings() {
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

func (c *campaign) probePayload(ctx context.Context, g garbling, tc *gen.Case) error {
	ruling, err := c.probe(g.name, func() (driver.Answer, error) { return c.hook.AskGarbled(ctx, judge.Query(tc), g.apply) })
	if ruling.Answer.Fault != "" && ruling.Kind != "" && err == nil {
		ruling.Detail = "Given a " + g.name + ": " + ruling.Detail
		f := c.finding(result.Failure, tc, nil, ruling)
		f.Payload = g.name
		c.record(named(f, "malformed payload", g.name))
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
