//go:build bench

// Search renews the checked-in inputs of the fuzzer. It generates and mutates
// text, keeps what takes a seldom taken branch of the gate, and writes down the
// inputs on which real shells bear the gate out. It works only as "make inputs"
// builds it, with probes in the gate.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/leanovate/gopter"
	gens "github.com/leanovate/gopter/gen"
	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/corpus"
	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/testscripts/mutants/probe"
)

const (
	// examples is how many inputs are kept for a branch. To take a branch is not
	// yet to show what it does.
	examples = 5
	maxText  = 300
	// maxSteps bounds the branches that the gate takes on an input, counting
	// repeats, since every campaign starts by reading them all.
	maxSteps = 20_000
)

func main() {
	spend := pflag.Duration("time", time.Minute, "search for `D`")
	seed := pflag.Int64("seed", 1, "generate from seed `N`")
	pflag.Parse()
	debug.SetGCPercent(800)
	if err := renew(context.Background(), pflag.Arg(0), *seed, *spend); err != nil {
		fmt.Fprintln(os.Stderr, "search:", err)
		os.Exit(1)
	}
}

// An entry is a case with what the gate makes of it.
type entry struct {
	*gen.Case
	verdict  *gate.Verdict
	branches []int
}

var builtin = driver.Builtin{Request: gate.Request{Dir: oracle.Dir, Env: oracle.Environ(), Policy: config.Default(), Lookup: gate.NoConfig{}}}

// read returns the entry of a text, and whether it can show anything.
func read(ctx context.Context, text string) (entry, bool) {
	if len(text) > maxText {
		return entry{}, false
	}
	c := gen.FromText(text)
	probe.Branches()
	a, err := builtin.Ask(ctx, judge.Query(c))
	usable := err == nil && a.Fault == "" && (len(a.Verdict.Calls) > 0 || strings.Contains(text, "git "))
	branches, steps := probe.Branches()
	return entry{c, a.Verdict, branches}, usable && steps <= maxSteps
}

// A selection holds a few entries for each branch.
type selection struct {
	entries []entry
	takers  map[int]int
	seen    map[string]bool
}

func newSelection() *selection { return &selection{takers: map[int]int{}, seen: map[string]bool{}} }

// wanted returns the branches of an entry that still lack examples.
func (s *selection) wanted(e entry) []int {
	return slices.DeleteFunc(slices.Clone(e.branches), func(b int) bool { return s.takers[b] >= examples })
}

func (s *selection) add(e entry) {
	if s.seen[e.Text] || len(s.wanted(e)) == 0 {
		return
	}
	s.seen[e.Text] = true
	s.entries = append(s.entries, e)
	for _, b := range e.branches {
		s.takers[b]++
	}
}

func renew(ctx context.Context, path string, seed int64, spend time.Duration) error {
	saved, err := corpus.Load(ctx, []string{"testscripts/shell", "fuzz/testdata/cases"})
	if err != nil {
		return err
	}
	found := search(ctx, saved, seed, spend)
	if len(found.takers) == 0 {
		return errors.New("the gate has no probes; run make inputs")
	}
	slices.SortStableFunc(found.entries, func(a, b entry) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	old := map[string]bool{}
	for _, in := range fuzz.Inputs() {
		old[in.Text] = true
	}
	kept := newSelection()
	for _, e := range found.entries {
		wanted := kept.wanted(e)
		if len(wanted) > 0 && !old[e.Text] {
			e = trim(ctx, e, wanted)
		}
		kept.add(e)
	}
	inputs, err := verify(ctx, kept.entries)
	if err != nil {
		return err
	}
	slices.SortFunc(inputs, func(a, b fuzz.Input) int { return cmp.Compare(a.Text, b.Text) })
	var text strings.Builder
	text.WriteString("# Written by make inputs: the fingerprint of a prediction, its precision, and the text.\n")
	for _, in := range inputs {
		text.WriteString(in.String() + "\n")
	}
	fmt.Printf("%d inputs take %d branches; %d more were left out\n", len(inputs), len(kept.takers), len(kept.entries)-len(inputs))
	return os.WriteFile(path, []byte(text.String()), 0o666)
}

// search starts from the old inputs, the templates, and the saved findings and cases.
func search(ctx context.Context, saved []string, seed int64, spend time.Duration) *selection {
	found := newSelection()
	try := func(text string) {
		if e, usable := read(ctx, text); usable {
			found.add(e)
		}
	}
	for _, in := range fuzz.Inputs() {
		try(in.Text)
	}
	for _, c := range gen.Seeds() {
		try(c.Text)
	}
	for _, text := range saved {
		try(text)
	}
	// The later an entry was found, the rarer are its branches.
	late := func(params *gopter.GenParameters) *gopter.GenResult {
		n := len(found.entries)
		return gopter.NewGenResult(found.entries[max(params.Rng.Intn(n), params.Rng.Intn(n))].Case, gopter.NoShrinker)
	}
	cases := gens.OneGenOf(fuzz.AnyCase(), gen.Options{}.Mutations(late))
	for n, end := 0, time.Now().Add(spend); len(found.entries) > 0 && time.Now().Before(end); n++ {
		try(gen.Draw(cases, seed, n).Text)
	}
	return found
}

// trim drops the statements and assignments that neither the wanted branches nor
// the prediction need.
func trim(ctx context.Context, e entry, wanted []int) entry {
	fingerprint := fuzz.Fingerprint(e.verdict)
	for trimmed := true; trimmed; {
		trimmed = false
		for _, cut := range shelltext.Deletions(e.Text) {
			smaller, usable := read(ctx, cut)
			lost := slices.ContainsFunc(wanted, func(b int) bool { return !slices.Contains(smaller.branches, b) })
			if usable && !lost && fuzz.Fingerprint(smaller.verdict) == fingerprint {
				e, trimmed = smaller, true
				break
			}
		}
	}
	return e
}

// verify returns the entries that end in real shells, and on which the gate is
// right. It prints the faults that the others show.
func verify(ctx context.Context, entries []entry) (inputs []fuzz.Input, err error) {
	session, err := fuzz.OpenSession(ctx, fuzz.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	verified := map[string]string{}
	for _, in := range fuzz.Inputs() {
		verified[in.Text] = in.Fingerprint
	}
	var fresh []*gen.Case
	for _, e := range entries {
		if verified[e.Text] != fuzz.Fingerprint(e.verdict) {
			fresh = append(fresh, e.Case)
		}
	}
	faults, err := session.Faults(ctx, fresh)
	for _, e := range entries {
		fault, failed := faults[e.Case]
		if !failed {
			exact := e.verdict.Inexact == "" && len(e.verdict.Unread) == 0
			inputs = append(inputs, fuzz.Input{Text: e.Text, Fingerprint: fuzz.Fingerprint(e.verdict), Exact: exact})
		} else if fault != "" {
			fmt.Printf("%q\n    %s\n", e.Text, fault)
		}
	}
	return inputs, err
}
