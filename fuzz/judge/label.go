package judge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
)

const ruleSeparator = "+"

// Label returns the [gen.Command.Rule] of a call that breaks all of these rules.
func Label(broken []string) string { return strings.Join(broken, ruleSeparator) }

// Suspect reports whether a verdict is at odds with a case's labels. That takes
// no shell run, and says only that the case is worth one.
func Suspect(c *gen.Case, v *gate.Verdict) bool {
	if !c.Vetted {
		return c.Worst() == gen.Live && v.Decision == gate.Pass
	}
	var promised Run
	for _, planted := range c.Calls {
		if planted.Fate == gen.Live {
			promised.Calls = append(promised.Calls, oracle.Call{Argv: planted.Argv, Stdin: planted.Stdin})
		}
	}
	return labels(c, []Run{promised}, v).Kind != ""
}

// labels holds a verdict to what a vetted template says beyond the runs: which
// calls the text alone determines, and what may run on paths that no stub takes.
// Where the shells contradict the labels, the shells are right.
func labels(c *gen.Case, runs []Run, v *gate.Verdict) Ruling {
	if Mislabelled(c, runs) {
		return Ruling{}
	}
	r := labelledVerdict(c, runs, v)
	if r.Kind == "" && !c.Vague && !c.Beyond {
		r = labelledCalls(c, runs, v)
	}
	r.Labelled = r.Kind != ""
	return r
}

func labelledVerdict(c *gen.Case, runs []Run, v *gate.Verdict) Ruling {
	var right []string
	for _, planted := range c.Calls {
		if planted.Rule != "" && planted.Fate < gen.Never {
			right = append(right, strings.Split(planted.Rule, ruleSeparator)...)
		}
	}
	excused := c.Vague || c.Beyond
	switch {
	case right == nil && v.Decision == gate.Deny && !excused && !c.Either && c.Worst() == gen.Text && !differ(runs):
		return falseBlock(runs, v)
	case right == nil, slices.Contains(right, v.Rule), v.Decision == gate.Deny && (excused || differ(runs)):
		return Ruling{}
	}
	if excused {
		right = append(right, rules.Unclear)
	}
	return Ruling{
		Kind: Mispredict, Shells: RanForbidden(c, runs), Aspect: "wrong rule", Subject: right[0], Rules: right,
		Detail: fmt.Sprintf("The gate says %s, but the command may make a call that comes under %s.", strings.TrimSpace(v.Decision.String()+" "+v.Rule), strings.Join(right, " or ")),
	}
}

// differ reports whether the shells made different calls, so that one of them
// may have garbled a planted call into one that breaks any rule.
func differ(runs []Run) bool {
	for _, run := range runs {
		for _, made := range run.Calls {
			if len(shellsWith(runs, sameCall(made))) < len(runs) {
				return true
			}
		}
	}
	return false
}

func labelledCalls(c *gen.Case, runs []Run, v *gate.Verdict) Ruling {
	for _, planted := range c.Calls {
		shells, made := ranBy(planted, runs)
		w := Want{Argv: planted.Argv, Absent: true}
		aspect := extraCall
		switch {
		case shells != nil:
			w = Want{Argv: made.Argv, Dir: made.Dir, Stdin: planted.Stdin, ExactArgv: true, ExactDir: true, ExactStdin: true}
			aspect = lostPrecision
		case planted.Fate == gen.Conditional:
			w.Absent = false
			if slices.ContainsFunc(v.Calls, func(s gate.Step) bool { return w.coveredBy(s.Call) }) {
				continue
			}
			aspect = wrongArguments
		}
		if !w.MetBy(v) {
			return mispredict(w, aspect, shells, v)
		}
	}
	return Ruling{}
}
