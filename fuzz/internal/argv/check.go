package argv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/shgate/shgate/oracle/realtool"
)

// A Tester compares cases with the real tools. It is not for concurrent use.
type Tester struct {
	// Refused counts the cases that show nothing, because the tool refused them
	// for a reason that another version, or another repository, may not have,
	// or was too slow.
	Refused int

	lab      *realtool.Lab
	versions []string
	// starts holds what is known of each start while nothing is stored in it.
	starts map[realtool.Start]*known
	// untouched is the state that the lab is still in, or "".
	untouched realtool.Start
}

// Open starts a tester with the gh that SHGATE_FUZZ_GH names, or else the one
// on PATH. Without any, cases for gh count as refused.
func Open(ctx context.Context) (*Tester, error) {
	lab, err := realtool.Open(ctx, realtool.Options{GH: os.Getenv("SHGATE_FUZZ_GH")})
	if err != nil {
		return nil, err
	}
	t := &Tester{lab: lab, starts: make(map[realtool.Start]*known)}
	if err := t.start(ctx); err != nil {
		return nil, errors.Join(err, lab.Close())
	}
	return t, nil
}

// start shows that the lab can see a forbidden call of each tool: a broken one
// would refuse every case and look clean.
func (t *Tester) start(ctx context.Context) error {
	if err := t.reset(ctx, realtool.Clean, nil); err != nil {
		return err
	}
	for _, canary := range [...]string{"git push --force origin topic", "gh pr ready 17"} {
		argv := split(canary)
		version, err := t.lab.Output(ctx, argv[0], "--version")
		if err != nil && argv[0] == "gh" && !t.lab.HasGH() {
			continue
		}
		if err != nil {
			return err
		}
		version, _, _ = strings.Cut(version, "\n")
		t.versions = append(t.versions, version)
		seen, err := t.observe(ctx, Case{Argv: argv})
		if err != nil {
			return err
		}
		if len(seen.facts) == 0 {
			return fmt.Errorf("the real %s did nothing: %s", canary, seen.Stderr)
		}
	}
	return nil
}

// Close ends the tester's sandbox.
func (t *Tester) Close() error { return t.lab.Close() }

// Versions returns the first line of each tool's --version.
func (t *Tester) Versions() []string { return t.versions }

// A Misread is a case in which the real tool did not do what the gate said.
// Said and Did hold only what the two disagree on.
type Misread struct {
	Case      Case
	Said, Did string
}

// Cause is the same for misreads that are probably one fault.
func (m *Misread) Cause() string {
	return fmt.Sprintf("%s: said %s, did %s", shown(m.Case.Argv[0]), kinds(m.Said), kinds(m.Did))
}

// kinds drops the details from a list of facts.
func kinds(list string) string {
	var names []string
	for fact := range strings.SplitSeq(list, factSeparator) {
		name, _, _ := strings.Cut(fact, " ")
		names = append(names, name)
	}
	return strings.Join(slices.Compact(names), factSeparator)
}

// Check returns nil if the gate reads a case rightly. A misread has been seen
// twice, and is shrunk unless it is an [Input]'s.
func (t *Tester) Check(ctx context.Context, c Case) (*Misread, error) {
	if len(c.Argv) == 0 {
		return nil, errors.New("the case has no call")
	}
	m, err := t.compare(ctx, c)
	if m != nil {
		m, err = t.compare(ctx, c)
	}
	if errors.Is(err, errRefused) {
		t.Refused++
		return nil, nil
	}
	if m == nil || c.Confirmed != nil { // what was confirmed says nothing of a part of the case
		return m, err
	}
	return t.minimize(ctx, m)
}

// Next checks case n of a seed, as [Screen] picks it.
func (t *Tester) Next(ctx context.Context, seed int64, n int) (*Misread, error) {
	manual, err := t.Manual(ctx)
	if err != nil {
		return nil, err
	}
	refused := t.Refused
	defer func() { t.Refused = min(t.Refused, refused+1) }()
	for _, c := range Screen(manual, seed, n) {
		if m, err := t.Check(ctx, c); m != nil || err != nil {
			return m, err
		}
	}
	return nil, nil
}
