// Package judge compares a gate's answer with what real shells did, and names
// the disagreement. Of this module it imports gate, oracle, fuzz/driver,
// fuzz/gen and fuzz/shelltext.
package judge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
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
	// Bound is the demand behind a finding that is about no one call.
	Bound
	// Rules, on a [Mispredict] with no Want, holds the rules that the denial may name.
	Rules []string
	// Aspect says in what way a prediction is wrong, in a few constant words.
	Aspect string
	// Labelled says that the fault shows only against a vetted template's labels,
	// or a recorded answer.
	Labelled bool

	// Forbidden names the shells that made a call which the gate stops plainly.
	Forbidden []string
	// Exact says that the prediction was held to be exact.
	Exact bool
}

// A Judge asks a gate about cases, and rules on its answers.
type Judge struct {
	Gate driver.Gate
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

// Case asks the built-in gate about a case, and rules on the answer given the runs.
func (j Judge) Case(ctx context.Context, c *gen.Case, runs []Run) (Ruling, error) {
	a, err := j.Gate.Ask(ctx, Query(c))
	if err != nil {
		return Ruling{}, err
	}
	return j.Rule(c, runs, a), nil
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
