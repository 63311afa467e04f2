package argv

import (
	"math/rand"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/oracle/realtool"
)

// Mutate returns c with one change, for which it may take a part of other. Nothing
// is known of what the result does.
func Mutate(m *Manual, rng *rand.Rand, c, other Case) Case {
	b := &builder{Case: c, rng: rng, manual: m, free: true}
	b.Confirmed, b.Drawn = nil, true
	if c.isScript() || c.Tool != nil || other.isScript() || len(c.Argv) < 2 {
		return b.Case // a changed call would no longer be its tool's
	}
	b.Argv, b.Twin = slices.Clone(c.Argv), nil
	at := 1 + rng.Intn(len(b.Argv))
	borrow := func() {
		b.Argv = slices.Insert(b.Argv, at, pick(b, other.Argv...))
		b.Loose = b.Loose || b.has(marks)
	}
	b.either(b.addFlag, b.addFlag, borrow, borrow, b.hideBlindly, b.hideBlindly, b.asScript, b.withTwin,
		func() { b.Case = pick(b, append(b.Cuts(), b.Case)...) },
		func() { b.Argv, b.Loose = slices.Insert(b.Argv, at, vanishing), true },
		func() { b.Argv = append(b.Argv[:1:1], b.blunder(b.Argv[1:])...) },
		func() { b.Argv = slices.Insert(b.Argv, at, pick(b, "-h", "--help", "--")) },
		func() { b.In, b.Pushed, b.Dirty = pick(b, realtool.StartsWithWork()...), false, false },
		func() { b.Failing = pick(b, lookupMethods...) },
		func() { b.Stored, b.Before = other.Stored, other.Before },
		func() { b.Env, b.Loose = other.Env, b.Loose || other.Loose },
	)
	return b.Case
}

// hideBlindly hides a part of a word or of the input, which may be empty.
func (b *builder) hideBlindly() {
	text := &b.Argv[b.rng.Intn(len(b.Argv))]
	if b.Stdin != "" && b.oneIn(2) {
		text = &b.Stdin
	}
	if strings.ContainsAny(*text, marks) {
		return
	}
	letters := []rune(*text)
	from := pick(b, 0, b.rng.Intn(len(letters)+1), len(letters))
	to := pick(b, from, from+b.rng.Intn(len(letters)-from+1), len(letters))
	*text, b.Loose = string(letters[:from])+"«"+string(letters[from:to])+"»"+string(letters[to:]), true
}

// isPlain reports whether the words of the last call say all there is to the case.
func (c Case) isPlain() bool {
	return len(c.Stored)+len(c.Before)+len(c.Env)+len(c.Files) == 0 && c.Failing == "" && !c.Pushed && !c.has(marks)
}

// asScript puts the call in text that the gate is not to parse.
func (b *builder) asScript() {
	if !b.isPlain() || b.In != "" || b.Argv[0] != "git" {
		return
	}
	around := pick(b, "%s", "if %s; then :; fi", "(%s)", "true && %s >/dev/null", "x=$(%s)", "# note\n%s # note")
	b.Case = Case{Argv: []string{"bash", "-c", strings.Replace(around, "%s", b.String(), 1)}, Dirty: b.Dirty, Drawn: true}
}

// withTwin takes the gate's spelling for the twin, which the real tool then has to bear out.
func (b *builder) withTwin() {
	if b.isPlain() && len(b.Argv) > 1 && action.Watches(b.Argv[0]) && !strings.HasPrefix(b.Argv[1], "-") {
		if twin := respell(b.call(modelWorkTree)); !slices.Equal(twin, b.Argv) {
			b.Twin = twin
		}
	}
}
