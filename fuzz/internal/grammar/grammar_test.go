package grammar

import (
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"mvdan.cc/sh/v3/syntax"
)

func TestEveryRuleIsUsed(t *testing.T) {
	for name := range parse(source) {
		// Mutations start from wrapping.
		if name != "program" && name != "wrapping" && !strings.Contains(source, name+">") {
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
