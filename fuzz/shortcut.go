package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
)

// shortcutFamily is the family of findings in which skipped work mattered.
const shortcutFamily = "shortcut"

// compareShortcuts asks the built-in gate again without the shortcuts by which
// it skips shells that it takes to agree. It describes any difference from a.
func compareShortcuts(ctx context.Context, thorough driver.Builtin, q driver.Query, a driver.Answer) (judge.Ruling, error) {
	thorough.Request.EveryShell = true
	b, err := thorough.Ask(ctx, q)
	if err != nil || a.Verdict == nil || b.Verdict == nil {
		return judge.Ruling{}, err
	}
	if len(a.Verdict.Unread) > 0 && len(b.Verdict.Unread) > 0 && a.Decision == b.Decision {
		return judge.Ruling{}, nil // neither claims to hold every call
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

// checkShortcuts records a finding if the shortcuts change the answer a.
func (c *campaign) checkShortcuts(ctx context.Context, tc *gen.Case, a driver.Answer) error {
	direct := c.direct()
	last, err := compareShortcuts(ctx, direct, judge.Query(tc), a)
	if last.Kind == "" || err != nil {
		return err
	}
	small, err := shrink(tc.AsText(), func(cut *gen.Case) (bool, error) {
		a, err := direct.Ask(ctx, judge.Query(cut))
		if err != nil {
			return false, err
		}
		ruling, err := compareShortcuts(ctx, direct, judge.Query(cut), a)
		if ruling.Kind != "" {
			last = ruling
		}
		return ruling.Kind != "", err
	})
	if small != nil && err == nil {
		last.Aspect = shortcutFamily
		c.record(c.textFinding(small, nil, last))
	}
	return err
}
