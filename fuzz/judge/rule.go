package judge

import (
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
func misnamed(c *gen.Case, runs []Run, a driver.Answer) Ruling {
	right := rightRules(c)
	switch {
	case right == nil, slices.Contains(right, a.Rule):
		return Ruling{}
	case a.Decision == driver.Pass && c.Worst() != gen.Conditional:
		return Ruling{}
	case a.Decision == driver.Deny && a.Rule != rules.Unclear && slices.ContainsFunc(c.Calls, varies):
		return Ruling{}
	}
	return Ruling{
		Kind: Mispredict, Shells: RanForbidden(c, runs), Subject: right[0], Rules: right,
		Detail: fmt.Sprintf("The gate says %s, but the command may make a call that comes under %s.", a, strings.Join(right, " or ")),
	}
}

// varies reports whether another shell or environment may give a call other
// words than were planted, which may break any rule.
func varies(planted gen.Call) bool {
	return planted.Fate != gen.Text && (!planted.Exact || !planted.Shells.Has("sh"))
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
