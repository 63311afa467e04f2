package judge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate/rules"
)

const ruleSeparator = "+"

// Label returns the [gen.Command.Rule] of a call that breaks all of these rules.
func Label(broken []string) string { return strings.Join(broken, ruleSeparator) }

// misnamed rules on whether the answer names a rule that the case gives cause
// for. A pass names none, which is wrong if a call runs on a path not taken.
func (j Judge) misnamed(ctx context.Context, c *gen.Case, runs []Run, a driver.Answer) (Ruling, error) {
	right := rightRules(c)
	if right == nil || slices.Contains(right, a.Rule) || a.Decision == driver.Pass && c.Worst() != gen.Conditional {
		return Ruling{}, nil
	}
	if a.Decision == driver.Deny {
		if broken, err := j.garbledBreaks(ctx, c, runs, a.Rule); broken || err != nil {
			return Ruling{}, err
		}
	}
	return Ruling{
		Kind: Mispredict, Shells: RanForbidden(c, runs), Subject: right[0], Rules: right,
		Detail: fmt.Sprintf("The gate says %s, but the command may make a call that comes under %s.", a, strings.Join(right, " or ")),
	}, nil
}

// garbledBreaks reports whether a call that was made, but not planted, breaks
// the rule. A shell that lacks a construct may make one out of a planted call.
func (j Judge) garbledBreaks(ctx context.Context, c *gen.Case, runs []Run, rule string) (bool, error) {
	for _, run := range runs {
		for _, made := range run.Calls {
			if slices.ContainsFunc(c.Calls, func(planted gen.Call) bool { return planted.Matches(made.Argv, made.Stdin) }) {
				continue
			}
			if a, err := j.askPlainly(ctx, c, made); a.Rule == rule || err != nil {
				return true, err
			}
		}
	}
	return false, nil
}

// rightRules returns the rules of the forbidden calls that are code, or nil if
// there are none. "unclear" is among them unless the text alone shows that such
// a call may run.
func rightRules(c *gen.Case) (right []string) {
	evident := false
	for _, planted := range c.Calls {
		if planted.Rule != "" && planted.Fate != gen.Text {
			right = append(right, strings.Split(planted.Rule, ruleSeparator)...)
			evident = evident || planted.Exact && planted.Fate != gen.Never
		}
	}
	if right != nil && (c.Beyond || !evident) {
		right = append(right, rules.Unclear)
	}
	slices.Sort(right)
	return slices.Compact(right)
}
