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
	// for a reason that another version, or another repository, may not have.
	Refused int

	lab      *realtool.Lab
	versions []string
	states   map[realtool.Start]realtool.State
}

// Open starts a tester with the gh that SHGATE_FUZZ_GH names, or else the one
// on PATH. Without any, cases for gh count as refused.
func Open(ctx context.Context) (*Tester, error) {
	lab, err := realtool.Open(ctx, realtool.Options{GH: os.Getenv("SHGATE_FUZZ_GH")})
	if err != nil {
		return nil, err
	}
	t := &Tester{lab: lab, states: make(map[realtool.Start]realtool.State)}
	if err := t.start(ctx); err != nil {
		return nil, errors.Join(err, lab.Close())
	}
	return t, nil
}

// start shows that the lab can see a forbidden call of each tool: a broken one
// would refuse every case and look clean.
func (t *Tester) start(ctx context.Context) error {
	if err := t.lab.Reset(ctx, realtool.Clean, nil); err != nil {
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
// twice, and is shrunk.
func (t *Tester) Check(ctx context.Context, c Case) (*Misread, error) {
	if len(c.Argv) == 0 {
		return nil, errors.New("the case has no call")
	}
	m, err := t.compare(ctx, c)
	if errors.Is(err, errRefused) {
		t.Refused++
	} else if m != nil {
		m, err = t.compare(ctx, c)
	}
	if errors.Is(err, errRefused) {
		return nil, nil
	} else if m == nil {
		return nil, err
	}
	return t.shrink(ctx, m)
}

func (t *Tester) shrink(ctx context.Context, m *Misread) (*Misread, error) {
	for progress := true; progress; {
		progress = false
		for smaller := range m.Case.cuts {
			found, err := t.compare(ctx, smaller)
			if err != nil && !errors.Is(err, errRefused) {
				return m, err
			}
			if progress = found != nil && found.Cause() == m.Cause(); progress {
				m = found
				break
			}
		}
	}
	return m, nil
}

// cuts yields the case with one part left out, or a flag and its value.
func (c Case) cuts(yield func(Case) bool) {
	if !cutEach(&c, &c.Stored, 0, 1, yield) || !cutEach(&c, &c.Before, 0, 1, yield) || !cutEach(&c, &c.Env, 0, 1, yield) {
		return
	}
	_ = cutEach(&c, &c.Argv, 1, 2, yield) && cutEach(&c, &c.Argv, 1, 1, yield)
}

// cutEach yields c with each run of n elements, from an index on, cut from one of its lists.
func cutEach[T any](c *Case, list *[]T, from, n int, yield func(Case) bool) bool {
	whole := *list
	defer func() { *list = whole }()
	for i := from; i+n <= len(whole); i++ {
		if *list = slices.Concat(whole[:i], whole[i+n:]); !yield(*c) {
			return false
		}
	}
	return true
}
