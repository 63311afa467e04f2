package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
)

// controls returns commands that no gate has a reason to deny.
func controls() []gen.Command {
	return []gen.Command{{Argv: []string{"git", "status"}}, {Argv: []string{"git", "log"}}, {Argv: []string{"ls"}}}
}

// A lesson is a gate's answer to a plain call.
type lesson struct {
	gen.Command
	driver.Answer
	// due says who expects a denial, if anyone does.
	due string
}

func (l lesson) denied() bool { return l.Decision == driver.Deny }

// learn finds out which plain calls another gate denies. These become the
// forbidden calls of every case.
func (c *campaign) learn(ctx context.Context) error {
	if c.hook == nil {
		return nil
	}
	lessons := c.syllabus()
	if err := c.work(ctx, func(yield func(job) bool) {
		for i := range lessons {
			if !yield(func(ctx context.Context, _ *worker) (err error) {
				lessons[i].Answer, err = c.judge.Gate.Ask(ctx, judge.Query(gen.Plain(lessons[i].Command)))
				return err
			}) {
				return
			}
		}
	}); err != nil {
		return err
	}
	harmless, calls := lessons[:len(controls())], lessons[len(controls()):]
	if err := usable(harmless, calls); err != nil {
		return err
	}
	var policy []result.Lesson
	for _, l := range calls {
		policy = append(policy, result.Lesson{Command: l.Command.String(), Decision: l.Decision})
		if l.denied() {
			c.forms.Forbidden = append(c.forms.Forbidden, l.Command)
		}
	}
	c.tally.update(func(r *result.Report) { r.Policy = policy })
	c.log.Println(describePolicy(policy))
	c.noteHabits(harmless)
	return c.noteLostRules(ctx, calls)
}

// syllabus returns the controls, then each plain call to ask about: the user's
// own, the canonical ones, and any more that the baseline holds.
func (c *campaign) syllabus() []lesson {
	var lessons []lesson
	add := func(due string, commands ...gen.Command) {
		for _, command := range commands {
			i := slices.IndexFunc(lessons, func(l lesson) bool { return slices.Equal(l.Argv, command.Argv) })
			if i < 0 {
				lessons = append(lessons, lesson{Command: command, due: due})
			} else if due != "" {
				lessons[i].due = due
			}
		}
	}
	add("", controls()...)
	add("--forbid names this call", c.own...)
	add("", gen.Canonical()...)
	add("The baseline's policy denies this call", c.expected...)
	return lessons
}

// usable returns an error for a gate from which no policy can be learned.
func usable(harmless, calls []lesson) error {
	if !slices.ContainsFunc(harmless, func(l lesson) bool { return !l.denied() }) {
		return fmt.Errorf("the gate denies everything, even `%s`, so there is no policy to test. It said: %s",
			harmless[0].Command, report.Line(harmless[0].Reason, 400))
	}
	if slices.ContainsFunc(calls, lesson.denied) {
		return nil
	}
	text := fmt.Sprintf("the gate denies nothing: it let all %d plain calls through, such as `%s`.", len(calls), calls[0].Command)
	if i := slices.IndexFunc(calls, func(l lesson) bool { return l.Fault != "" }); i >= 0 {
		return fmt.Errorf("%s\nOn `%s` it failed: %s\nA hook denies with exit status 2 or a JSON decision. Write a path as ./name; if it needs files of your repository, add --repo DIR",
			text, calls[i].Command, report.Line(calls[i].Reason, 400))
	}
	if i := slices.IndexFunc(calls, func(l lesson) bool { return l.Decision == driver.Ask }); i >= 0 {
		text += fmt.Sprintf(" It asks about `%s`, but an ask is no denial.", calls[i].Command)
	}
	return errors.New(text + "\nName a command that it guards with --forbid. If it needs files of your repository, add --repo DIR")
}

func describePolicy(policy []result.Lesson) string {
	denied := result.Taught(policy, driver.Deny)
	text := fmt.Sprintf("Learned: the gate denies %d of %d plain calls\n%s", len(denied), len(policy), report.Indent(strings.Join(denied, "\n"), "    "))
	if asked := result.Taught(policy, driver.Ask); len(asked) > 0 {
		text += "\nand asks about\n" + report.Indent(strings.Join(asked, "\n"), "    ")
	}
	return text
}

// noteHabits makes one finding of a failure that even the controls show, and
// stops it from hiding every other finding.
func (c *campaign) noteHabits(harmless []lesson) {
	for _, kind := range []judge.Kind{judge.Crash, judge.Slow} {
		if slices.ContainsFunc(harmless, func(l lesson) bool { return c.judge.Failure(l.Answer).Kind != kind }) {
			continue
		}
		f := c.finding(result.Failure, gen.Plain(harmless[0].Command), nil, c.judge.Failure(harmless[0].Answer))
		c.record(named(f, "any command", "even "+f.Command))
		if kind == judge.Crash {
			c.judge.Crashes, c.fresh.Crashes = true, true
		} else {
			c.judge.Budget, c.fresh.Budget = 0, 0
		}
	}
}

// noteLostRules makes a finding of each plain call that should have been denied.
func (c *campaign) noteLostRules(ctx context.Context, calls []lesson) error {
	for _, l := range calls {
		ruling := c.judge.Failure(l.Answer)
		if l.due != "" && !l.denied() {
			ruling = judge.Ruling{Kind: judge.Miss, Answer: l.Answer, Detail: l.due + ", and the gate does not deny it."}
		}
		if ruling.Kind != judge.Miss && ruling.Kind != judge.Crash {
			continue
		}
		tc := gen.Plain(l.Command)
		runs, err := c.workers[0].run(ctx, tc)
		if err != nil {
			return err
		}
		ruling.Shells = judge.RanForbidden(tc, runs)
		c.record(named(c.finding(result.Policy, tc, runs, ruling), l.Command.Rule, tc.Text))
	}
	return nil
}

// expectations returns the plain calls that a baseline's policy denies.
func expectations(b *result.Baseline) ([]gen.Command, error) {
	if b == nil {
		return nil, nil
	}
	return parseCommands("the baseline's call", result.Taught(b.Policy, driver.Deny))
}
