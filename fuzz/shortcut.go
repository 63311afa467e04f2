package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

// shortcutFamily is the family of findings in which skipped work mattered.
const shortcutFamily = "shortcut"

// compareShortcuts asks the built-in gate with and without the shortcuts by
// which it skips shells that it takes to agree. It describes any difference.
func compareShortcuts(ctx context.Context, quick driver.Builtin, q driver.Query) (judge.Ruling, error) {
	thorough := quick
	thorough.Request.EveryShell = true
	a, err := quick.Ask(ctx, q)
	if err != nil {
		return judge.Ruling{}, err
	}
	b, err := thorough.Ask(ctx, q)
	if err != nil || a.Verdict == nil || b.Verdict == nil {
		return judge.Ruling{}, err
	}
	had, all := judge.Predicted(a.Verdict), judge.Predicted(b.Verdict)
	slices.Sort(had)
	slices.Sort(all)
	if a.Decision == b.Decision && slices.Equal(had, all) {
		return judge.Ruling{}, nil
	}
	detail := fmt.Sprintf("With its shortcuts the gate says %s, from %v; reading for every shell it says %s, from %v.", a, had, b, all)
	return judge.Ruling{Kind: judge.Mispredict, Answer: a, Detail: detail}, nil
}

func (c *campaign) checkShortcuts(ctx context.Context, tc *gen.Case) error {
	var last judge.Ruling
	small, err := shrink(tc, func(cut *gen.Case) (bool, error) {
		ruling, err := compareShortcuts(ctx, c.builtin, judge.Query(cut))
		if ruling.Kind != "" {
			last = ruling
		}
		return ruling.Kind != "", err
	})
	if small != nil && err == nil {
		f := c.finding(result.Syntax, small, nil, last)
		c.record(named(f, shortcutFamily, shortcutFamily+": "+f.Form()))
	}
	return err
}
