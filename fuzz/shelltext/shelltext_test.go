package shelltext

import (
	"slices"
	"strings"
	"testing"
)

func TestFeatures(t *testing.T) {
	for text, want := range map[string]string{
		`x='a b'; git log "$x" && gh pr`:     "",
		`IFS=, read -r x <<< a; git ${x:-b}`: "$IFS ${x-} <<< prefix assignment read read -r",
		`eval 'git $#'`:                      "$# eval",
		`if`:                                 "unparsed",
	} {
		got := strings.Join(Features(text), " ")
		if got != want && (want != "unparsed" || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestEveryday(t *testing.T) {
	for text, want := range map[string]bool{
		`x='a b'; unset u; git log $x "${u:-c}" $(echo a $x)`: true,
		`x=a; if test "$x" = "a"; then git log; fi`:           true,
		`git log $x`:                  false,
		`false && x=a; git log $x`:    false,
		`git status && git log`:       false,
		`git log "$(git status)"`:     false,
		`x='*'; git log $x`:           false,
		`x=-n; git log $(echo $x)`:    false,
		`x=a; read x; git log "$x"`:   false,
		`(x=a); git log "$x"; ((a) )`: false,
	} {
		if Everyday(text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}

func TestCutsShrinkAndAddNoFeature(t *testing.T) {
	const text = "x=$(echo a | cat)\nfor i in 1 2; do eval 'git log \"${x#a}\"'; done <<E\nbody\nE\n"
	had, made := Features(text), 0
	for _, cut := range Cuts(text) {
		smaller, ok := cut()
		if !ok {
			continue
		}
		made++
		if weight(smaller) >= weight(text) || slices.ContainsFunc(Features(smaller), func(f string) bool { return !slices.Contains(had, f) }) {
			t.Errorf("%q", smaller)
		}
	}
	if made < 30 {
		t.Errorf("only %d cuts", made)
	}
}

func TestTopLevelOfALongScript(t *testing.T) {
	const statement = "if a; then\n  b\nfi"
	got := TopLevel(strings.Repeat(statement+"\n", 5000))
	if len(got) != 5000 || slices.ContainsFunc(got, func(s string) bool { return s != statement }) {
		t.Errorf("%d statements", len(got))
	}
}
