package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/config"
)

// Unread is the safety net for text whose calls are not known. It finds fault
// only if the text names a program and subcommand that a rule guards.
func (s *Scene) Unread(text, why string) (f Finding, found bool) {
	text = strings.NewReplacer("\\\r\n", "", "\\\n", "", `\`, "", `"`, "", `'`, "", "\x00", "").Replace(text) +
		"\n" + strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(text) // as printf and $'...' read it
	effects := action.Mentions(text)
	if s.Fault != nil && effects.Has(writes) {
		return brokenPolicy(s.Fault), true
	}
	rule, mode := guard(s.Start, effects)
	if m := s.Start.Mode(config.RuleForbid); m != config.Off && mode != config.Deny &&
		slices.ContainsFunc(s.Forbids, func(f Forbid) bool { return names(text, append([]string{f.Program}, f.path...)...) }) {
		rule, mode = config.RuleForbid, m
	}
	if names(text, "shgate", "review", "record") {
		rule, mode = config.RuleReview, config.Deny
	}
	if strings.Contains(text, BypassVariable+"=") {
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
