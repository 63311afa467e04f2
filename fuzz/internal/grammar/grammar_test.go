package grammar

import (
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"mvdan.cc/sh/v3/syntax"
)

func TestEveryRuleIsUsed(t *testing.T) {
	for name := range parse(source) {
		// Package gen starts from these.
		starts := []string{"program", "large-program", "wrapping", "setting", "show-anything", "script-run", "script-start"}
		if !slices.Contains(starts, name) && !strings.Contains(source, name+">") {
			t.Errorf("nothing refers to %s", name)
		}
	}
}

func TestMostProgramsParseAndCallAStub(t *testing.T) {
	const count = 1000
	params, usable := gopter.DefaultGenParameters().CloneWithSeed(1), map[string]bool{}
	for range count {
		text := Rule("program")(params).Result.(string)
		_, err := syntax.NewParser().Parse(strings.NewReader(text), "")
		if err == nil && (strings.Contains(text, "git ") || strings.Contains(text, "gh ")) {
			usable[text] = true
		}
	}
	if len(usable) < count*8/10 {
		t.Errorf("only %d of %d", len(usable), count)
	}
}

func TestTerminalsSplitNoWord(t *testing.T) {
	const text = "shopt -s nullglob; remains"
	var found []string
	for _, terminal := range Terminals(text) {
		found = append(found, terminal.Rule+" "+text[terminal.From:terminal.To])
	}
	if !slices.Contains(found, "shopt-name nullglob") || slices.Contains(found, "literal main") {
		t.Errorf("got %q", found)
	}
}
