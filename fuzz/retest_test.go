package fuzz_test

import (
	"io"
	"testing"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
)

func TestSavedWrongRuleFailsUntilTheRuleIsRight(t *testing.T) {
	for command, want := range map[string]int{"gh pr merge 17": 0, "gh pr ready 17": 1, "gh pr view 17": 1} {
		f := result.Finding{Kind: judge.Mispredict, Command: command, Rules: []string{"pr-merge"}}
		failed, err := fuzz.Retest(t.Context(), io.Discard, result.Target{}, []result.Script{{Findings: []result.Finding{f}}})
		if failed != want || err != nil {
			t.Errorf("%s: %d failed, %v", command, failed, err)
		}
	}
}
