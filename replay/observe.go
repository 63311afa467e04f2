package replay

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/replay/transcript"
)

// An observation is what the shells did with one command.
type observation struct {
	dir     string // where it started
	calls   []made // each distinct call once
	stopped bool
	index   map[string]int
}

// made is a call, and the shells that made it.
type made struct {
	oracle.Call
	shells []string
	// failing marks a call that was made only after other calls had failed.
	failing bool
}

func (c made) String() string {
	text := fmt.Sprintf("%s ran %s", strings.Join(c.shells, ", "), judge.Want{Argv: c.Argv, Dir: c.Dir, Stdin: c.Stdin})
	if c.failing {
		text += " (with every stub failing)"
	}
	return text
}

// stubOutput is what the stubs print, so that loops and xargs have something to
// go through.
const stubOutput = "stub-output"

var (
	succeeding = []oracle.Reply{{Stdout: stubOutput + "\n"}}
	failing    = []oracle.Reply{{Status: 1}}

	branches = regexp.MustCompile(`\|\||\b(if|while|until|case|trap)\b|[!?]|:[-=]`)
)

// observe runs a command in each shell with stubs that succeed, and again with
// stubs that fail if that can lead to other calls.
func observe(ctx context.Context, o *oracle.Oracle, command transcript.Command) (observation, error) {
	c := oracle.Case{Command: command.Text, Dir: oracle.Dir, Replies: succeeding}
	if creatable(command.Dir) {
		c.Dir = path.Clean(command.Dir)
	}
	seen := observation{dir: c.Dir, index: map[string]int{}}
	if err := furnish(ctx, o, &c); err != nil {
		return seen, err
	}
	if err := seen.run(ctx, o, c, false); err != nil || !branches.MatchString(c.Command) {
		return seen, err
	}
	c.Replies = failing
	err := seen.run(ctx, o, c, true)
	return seen, err
}

func (seen *observation) run(ctx context.Context, o *oracle.Oracle, c oracle.Case, failed bool) error {
	runs, err := o.RunAll(ctx, c)
	for _, run := range runs {
		seen.stopped = seen.stopped || run.Exceeded != ""
		for _, call := range run.Calls {
			key := fmt.Sprintf("%q %q %q %q", call.Argv, call.Dir, call.Env, call.Stdin)
			i, known := seen.index[key]
			if !known {
				i, seen.index[key] = len(seen.calls), len(seen.calls)
				seen.calls = append(seen.calls, made{Call: call, failing: failed})
			}
			if m := &seen.calls[i]; m.failing == failed && !slices.Contains(m.shells, run.Shell) {
				m.shells = append(m.shells, run.Shell)
			}
		}
	}
	return err
}
