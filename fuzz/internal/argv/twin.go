package argv

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// respell returns a call as forbid entries are matched against it, in words that
// the real tool takes. The call has no global options.
func respell(c call.Call) []string {
	argv := []string{c.Program()}
	options := true
	for _, arg := range action.Respell(c, c.Program(), c.Args[1:]) {
		word := arg.Bare()
		options = options && word != "--"
		if options && len(word) > 3 && word[0] == '-' && word[2] == '=' {
			argv, word = append(argv, word[:2]), word[3:]
		}
		argv = append(argv, word)
	}
	return argv
}

// compareSpellings states where the gate's spelling of a call does not do what the
// call does, or differs from that of a twin which does.
func (t *Tester) compareSpellings(ctx context.Context, c Case, r reading, seen observation) (said facts, err error) {
	doesTheSame := func(argv []string) (bool, error) {
		other := c
		other.Argv = argv
		o, err := t.observe(ctx, other)
		if errors.Is(err, errRefused) {
			return false, nil
		}
		return o.digest() == seen.digest(), err
	}
	own, twins := r.Respelt[0], r.Respelt[1]
	same, err := doesTheSame(own)
	if !same {
		said.add("respells", shellWords(own...))
	}
	// The order of options is of no account to a forbid entry.
	if err != nil || seen.Status != 0 || slices.Equal(slices.Sorted(slices.Values(own)), slices.Sorted(slices.Values(twins))) {
		return said, err
	}
	same, err = doesTheSame(c.Twin)
	if same {
		said.add("differs", "from "+strings.Join(twins, " "))
	}
	return said, err
}
