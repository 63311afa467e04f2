//go:build bench

// Search renews the checked-in inputs of the fuzzer. It generates and mutates
// text, keeps what takes a seldom taken branch of the gate, and records the
// answers that real shells bear out. To search it needs the probes that "make
// inputs" builds into the gate; with --time 0 it only records.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/leanovate/gopter"
	gens "github.com/leanovate/gopter/gen"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/corpus"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/result"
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

func renew(ctx context.Context, path string, seed int64, spend time.Duration) error {
	findings, err := savedFindings("testscripts/shell")
	if err != nil {
		return err
	}
	cases := fuzz.Inputs()
	if spend > 0 {
		if cases, err = choose(ctx, findings, seed, spend); err != nil {
			return err
		}
	}
	// A finding is a text on which one of the gate's doubts was really needed.
	cases = append(cases, findings...)
	slices.SortFunc(cases, func(a, b *gen.Case) int { return cmp.Compare(a.Key(), b.Key()) })
	cases = slices.CompactFunc(cases, func(a, b *gen.Case) bool { return a.Key() == b.Key() })
	inputs, err := record(ctx, cases)
	if err != nil {
		return err
	}
	fmt.Printf("%d inputs; %d more were left out\n", len(inputs), len(cases)-len(inputs))
	return os.WriteFile(path, []byte(fuzz.FormatInputs(inputs)), 0o666)
}

// savedFindings returns the cases of the testscripts in a directory: their saved
// findings, and the commands that they hold as files.
func savedFindings(dir string) (cases []*gen.Case, err error) {
	scripts, err := result.LoadScripts(dir)
	if err != nil {
		return nil, err
	}
	for _, script := range scripts {
		for _, f := range script.Findings {
			cases = append(cases, f.Case())
		}
	}
	names, _ := filepath.Glob(dir + "/*.txtar") // only a pattern can be wrong
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			return nil, err
		}
		for _, f := range archive.Files {
			if filepath.Ext(f.Name) == ".sh" {
				cases = append(cases, gen.FromText(string(f.Data)))
			}
		}
	}
	return slices.DeleteFunc(cases, func(c *gen.Case) bool { return !fits(c, corpus.MaxEntry) }), nil
}

// fits reports whether the file of inputs can hold a case, in so many bytes.
func fits(c *gen.Case, bytes int) bool {
	blank := func(path string) bool { return strings.ContainsFunc(path, unicode.IsSpace) }
	return len(c.Key()) <= bytes && !strings.Contains(c.Text, "\x00") &&
		!slices.ContainsFunc(c.Dirs, blank) && !slices.ContainsFunc(c.Files, func(f gen.File) bool { return blank(f.Path) })
}

// choose searches, and returns the cheapest cases that show all that it met.
func choose(ctx context.Context, findings []*gen.Case, seed int64, spend time.Duration) (cases []*gen.Case, err error) {
	listed, err := corpus.Load(ctx, []string{"fuzz/testdata/cases"})
	if err != nil {
		return nil, err
	}
	start := slices.Concat(fuzz.Inputs(), findings, gen.Seeds())
	for _, text := range listed {
		start = append(start, gen.FromText(text))
	}
	found := search(ctx, start, seed, spend)
	if len(found.entries) == 0 {
		return nil, errors.New("the gate has no probes; run make inputs")
	}
	slices.SortStableFunc(found.entries, func(a, b entry) int {
		if a.costly() && b.costly() { // few will do if those that take the most branches come first
			return cmp.Compare(len(b.branches), len(a.branches))
		}
		return cmp.Compare(a.cost(), b.cost())
	})
	kept := newSelection()
	for _, e := range found.entries {
		kept.add(e)
	}
	for _, e := range kept.entries {
		cases = append(cases, e.Case)
	}
	return cases, nil
}

func search(ctx context.Context, start []*gen.Case, seed int64, spend time.Duration) *selection {
	found := newSelection()
	try := func(c *gen.Case) {
		e, usable := read(ctx, c)
		if usable && found.worthTrimming(e) {
			found.add(trim(ctx, e))
		}
		if usable {
			found.add(e)
		}
	}
	for _, c := range start {
		try(c)
	}
	// Of a few entries, the one with the rarest branch is mutated.
	rare := func(params *gopter.GenParameters) *gopter.GenResult {
		few := make([]entry, 4)
		for i := range few {
			few[i] = found.entries[params.Rng.Intn(len(found.entries))]
		}
		e := slices.MinFunc(few, func(a, b entry) int { return cmp.Compare(found.commonness(a), found.commonness(b)) })
		return gopter.NewGenResult(e.Case, gopter.NoShrinker)
	}
	cases := gens.Weighted([]gens.WeightedGen{
		{Weight: 200, Gen: fuzz.AnyCase()},
		{Weight: 150, Gen: gen.Options{}.Mutations(rare)},
		{Weight: 150, Gen: gen.Options{}.Tweaks(rare)},
		{Weight: 1, Gen: gen.Large()},
	})
	for n, end := 0, time.Now().Add(spend); len(found.entries) > 0 && time.Now().Before(end); n++ {
		try(gen.Draw(cases, seed, n))
	}
	return found
}

// record returns the cases that end in real shells and on which the gate is
// right, each with its answer. It prints the faults that the others show.
func record(ctx context.Context, cases []*gen.Case) (inputs []*gen.Case, err error) {
	session, err := fuzz.OpenSession(ctx, fuzz.Options{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	borneOut := map[string][]string{}
	for _, in := range fuzz.Inputs() {
		borneOut[in.Key()] = in.Record.Claims
	}
	records := make([]*gen.Record, len(cases))
	var changed []*gen.Case
	for i, c := range cases {
		cases[i] = c.AsText().WithReplies(gen.UsualReplies)
		records[i] = new(gen.Record)
		if v := ask(ctx, c); v != nil {
			records[i] = judge.Record(v)
		}
		old, recorded := borneOut[c.Key()]
		if !recorded || !slices.Equal(old, records[i].Claims) {
			changed = append(changed, cases[i])
		}
	}
	faults, err := session.Faults(ctx, changed)
	for i, c := range cases {
		fault, failed := faults[c]
		if !failed {
			c.Record = records[i]
			inputs = append(inputs, c)
		} else if fault != "" {
			fmt.Printf("%q\n    %s\n", c.Text, fault)
		}
	}
	return inputs, err
}
