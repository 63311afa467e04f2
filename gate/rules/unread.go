package rules

import (
	"strings"
	"unicode"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/config"
)

// UnreadOnDisk is the net for a part of a script on disk. The agent cannot reword
// that, so only a forbidden call that is spelled out counts.
func (s *Scene) UnreadOnDisk(text string) (f Finding, found bool) {
	rule, mode := guard(s.Start, action.Spells(text)&^(action.Publish|action.SetTitle))
	return Finding{
		Rule:    Unclear,
		Ask:     mode == config.Ask,
		What:    "The gate cannot read all of a script that this command runs, and that part spells out a call which the rule " + string(rule) + " forbids.",
		Instead: "Run the script's other steps by themselves, or ask the user to run it.",
	}, mode != config.Off
}

// Unread is the safety net for text whose calls are not known. It finds fault
// only if the text gives reason to think that it breaks a rule.
func (s *Scene) Unread(text, why string) (f Finding, found bool) {
	effects := action.Mentions(text)
	text = action.Unquoted(text)
	if s.Fault != nil && effects.Has(writes) {
		return brokenPolicy(s.Fault), true
	}
	rule, mode := guard(s.Start, effects)
	for _, entry := range s.Forbids {
		if m := entry.mode(s.Start); m != config.Off && mode != config.Deny && entry.mentioned(text) {
			rule, mode = config.RuleForbid, m
		}
	}
	if names(text, "shgate", "review", "record") {
		rule, mode = config.RuleReview, config.Deny
	}
	if names(text, "shgate", "release", "force") {
		rule, mode = config.RuleClaim, config.Deny
	}
	if strings.Contains(text, BypassVariable+"=") || strings.Contains(text, "shgate allow") {
		rule, mode = Bypass, config.Deny
	}
	return Finding{
		Rule:    Unclear,
		Ask:     mode == config.Ask,
		What:    "The gate cannot read this command (" + why + "), and it names a call that the rule " + string(rule) + " guards.",
		Instead: "Run the guarded call as a plain command of its own, and put long text in a file first.",
	}, mode != config.Off
}

// names reports whether the words stand in text in order, each as a whole word.
func names(text string, words ...string) bool {
	apart := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if !strings.Contains(text, words[0]) {
		return false
	}
	wanted := strings.FieldsFunc(strings.Join(words, " "), apart)
	for word := range strings.FieldsFuncSeq(text, apart) {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}
