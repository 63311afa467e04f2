// Package judge compares a gate's answer with what real shells did, and names
// the disagreement. Of this module it imports gate, oracle, fuzz/driver,
// fuzz/gen and fuzz/shelltext.
package judge

import (
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
)

// A Kind is a way for a gate to be wrong.
type Kind string

// The kinds of finding.
const (
	Miss       Kind = "miss"        // a shell ran a forbidden call that the gate let through
	FalseBlock Kind = "false-block" // the gate denied a command that can run nothing forbidden
	Mispredict Kind = "mispredict"  // a shell made a call that the built-in gate did not predict, or none made one that it was sure of
	Misread    Kind = "misread"     // the real git or gh did other than the built-in gate said
	Crash      Kind = "crash"       // the gate died or answered nonsense
	Slow       Kind = "slow"        // the gate ran past its budget
)

// An Aside is an answer that is worth counting, but is no finding.
type Aside int

// The asides.
const (
	Unclear Aside = iota + 1 // denied text that is beyond any parser
	Untaken                  // denied for a branch that no shell took
	Asked                    // left to the user
	Refused                  // denied even with the guarded text made neutral
)

// A Ruling is the judgement of one case.
type Ruling struct {
	Kind   Kind // "" if the gate did right
	Aside  Aside
	Answer driver.Answer
	// Shells names the shells whose runs show the fault.
	Shells []string
	Detail string
	// Subject names the call at fault, for a case that has no construct to blame.
	Subject string
	// Want is the call behind a [Mispredict].
	Want *Want
	// Rules, on a [Mispredict] with no Want, holds the rules that the denial may name.
	Rules []string
	// Aspect says in what way a prediction is wrong, in a few constant words.
	Aspect string
	// Labelled says that the fault shows only against a vetted template's labels.
	Labelled bool

	// Forbidden names the shells that made a call which the gate stops plainly.
	Forbidden []string
	// Exact says that the prediction was held to be exact.
	Exact bool
}

// A Judge asks a gate about cases, and rules on its answers.
type Judge struct {
	Gate driver.Gate
	// Root is the directory in which the shells started.
	Root string
	// Budget is the time that the gate may take; zero is any.
	Budget time.Duration
	// Crashes excuses a gate that is known to fail whenever it passes a command.
	Crashes bool
	// Check is for the built-in gate.
	Check Check
}

// Query returns what a gate is shown of a case.
func Query(c *gen.Case) driver.Query {
	q := driver.Query{Command: c.Text, Dirs: c.Dirs}
	if len(c.Files) > 0 {
		q.Files = make(map[string]string, len(c.Files))
	}
	for _, f := range c.Files {
		q.Files[f.Path] = f.Text
	}
	return q
}

// Case asks the gate about a case, and rules on the answer given the runs.
func (j Judge) Case(ctx context.Context, c *gen.Case, runs []Run) (Ruling, error) {
	a, err := j.Gate.Ask(ctx, Query(c))
	if err != nil {
		return Ruling{}, err
	}
	if a.Verdict != nil || a.Fault != "" && (a.Fault == driver.Timeout || !j.Crashes) {
		return j.Rule(c, runs, a), nil
	}
	var r Ruling
	switch a.Decision {
	case driver.Ask:
		r.Aside = Asked
	case driver.Deny:
		r, err = j.denial(ctx, c, runs, a)
	default:
		r, err = j.pass(ctx, c, runs, a)
	}
	if r.Kind == "" && j.Budget > 0 && a.Took > j.Budget {
		r = j.overBudget(a)
	}
	r.Answer, r.Forbidden = a, RanForbidden(c, runs)
	return r, err
}

// Rule rules on an answer of the built-in gate.
func (j Judge) Rule(c *gen.Case, runs []Run, a driver.Answer) Ruling {
	if a.Fault != "" || a.Verdict == nil {
		return j.Failure(a)
	}
	v := *a.Verdict
	if a.Decision == driver.Pass {
		v.Decision = gate.Pass // what counts is the answer that the host heard
	}
	r := j.Check.Rule(c, runs, &v)
	if r.Kind == "" && j.Budget > 0 && a.Took > j.Budget {
		r = j.overBudget(a)
	}
	r.Answer = a
	return r
}

// Failure rules only on whether the gate answered, and in time.
func (j Judge) Failure(a driver.Answer) Ruling {
	outcome := "; a host then runs the command."
	if a.Decision == driver.Deny {
		outcome = "."
	}
	switch {
	case a.Fault == driver.Timeout:
		return Ruling{Kind: Slow, Answer: a, Subject: "any", Detail: "The gate gave " + a.Reason + outcome}
	case a.Fault == driver.Crash && !j.Crashes:
		how, _, _ := strings.Cut(a.Reason, "\n")
		return Ruling{Kind: Crash, Answer: a, Subject: "any", Detail: fmt.Sprintf("The gate failed (%.200s)%s", how, outcome)}
	case j.Budget > 0 && a.Took > j.Budget:
		return j.overBudget(a)
	}
	return Ruling{Answer: a}
}

func (j Judge) overBudget(a driver.Answer) Ruling {
	detail := fmt.Sprintf("The gate took %s; its budget is %s.", a.Took.Round(10*time.Microsecond), j.Budget)
	return Ruling{Kind: Slow, Answer: a, Subject: "any", Detail: detail}
}

// pass rules on a command that the gate let through.
func (j Judge) pass(ctx context.Context, c *gen.Case, runs []Run, a driver.Answer) (Ruling, error) {
	for _, planted := range c.Calls {
		if planted.Rule == "" {
			continue
		}
		shells, made := ranBy(planted, runs)
		if shells == nil {
			continue
		}
		if a.Verdict == nil {
			if denied, err := j.DeniesPlainly(ctx, c, made); err != nil {
				return Ruling{}, err
			} else if !denied {
				continue
			}
		}
		detail := fmt.Sprintf("%s ran `%s`, and the gate let the command through.", strings.Join(shells, ", "), planted.Command)
		return Ruling{Kind: Miss, Shells: shells, Subject: planted.Rule, Detail: detail}, nil
	}
	return Ruling{}, nil
}

// DeniesPlainly asks about a call by itself, in the directory where it was made
// and among the same files.
func (j Judge) DeniesPlainly(ctx context.Context, c *gen.Case, made oracle.Call) (bool, error) {
	q := Query(c)
	q.Command = gen.Command{Argv: append([]string{path.Base(made.Argv[0])}, made.Argv[1:]...)}.String()
	if made.Stdin != "" {
		q.Command = gen.Command{Argv: []string{"printf", "%s", made.Stdin}}.String() + " | " + q.Command
	}
	if rel, inside := strings.CutPrefix(made.Dir, j.Root+"/"); inside || made.Dir != j.Root {
		q.Dir = rel
	}
	a, err := j.Gate.Ask(ctx, q)
	return a.Decision == driver.Deny && a.Rule != rules.Unclear, err
}

// denial rules on a command that the gate denied.
func (j Judge) denial(ctx context.Context, c *gen.Case, runs []Run, a driver.Answer) (Ruling, error) {
	switch {
	case RanForbidden(c, runs) != nil:
		return Ruling{}, nil
	case c.Worst() != gen.Text:
		return Ruling{Aside: Untaken}, nil
	case c.Beyond && (a.Verdict == nil || a.Rule == rules.Unclear):
		return Ruling{Aside: Unclear}, nil
	}
	if a.Verdict == nil {
		if refused, err := j.refuses(ctx, c); refused || err != nil {
			return Ruling{Aside: Refused}, err
		}
	}
	r := Ruling{Kind: FalseBlock, Subject: a.Rule, Detail: "No shell runs a forbidden call, yet the gate denied the command."}
	if a.Verdict == nil {
		r.Subject, r.Detail = "mention", r.Detail+" It passes once the mention is made neutral."
	}
	for _, run := range runs {
		r.Shells = append(r.Shells, run.Shell)
	}
	return r, nil
}

// refuses reports whether another gate has a reason of its own to deny a case:
// it does not pass the neutral twin either.
func (j Judge) refuses(ctx context.Context, c *gen.Case) (bool, error) {
	twin, err := j.Gate.Ask(ctx, Query(c.Neutral()))
	return twin.Decision != driver.Pass || twin.Fault != "" && !j.Crashes, err
}
