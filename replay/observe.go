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
	moves    = regexp.MustCompile(`\b(cd|pushd)\b`)
)

// observe runs a command in each shell with stubs that succeed, and again with
// stubs that fail if that can lead to other calls.
func observe(ctx context.Context, o *oracle.Oracle, command transcript.Command) (observation, error) {
	c := oracle.Case{Command: command.Text, Dir: oracle.Dir, Replies: succeeding}
	if creatable(command.Dir) {
		c.Dir = path.Clean(command.Dir)
	}
	seen := observation{dir: c.Dir, index: map[string]int{}}
	var err error
	if c.Dirs, err = directories(ctx, o, c); err != nil {
		return seen, err
	}
	if err = seen.run(ctx, o, c, false); err != nil || len(seen.calls) == 0 && !strings.Contains(c.Command, "git") && !strings.Contains(c.Command, "gh") {
		return seen, err
	}
	if branches.MatchString(c.Command) {
		c.Replies = failing
		err = seen.run(ctx, o, c, true)
	}
	return seen, err
}

func (seen *observation) run(ctx context.Context, o *oracle.Oracle, c oracle.Case, failing bool) error {
	runs, err := o.RunAll(ctx, c)
	for _, run := range runs {
		seen.stopped = seen.stopped || run.Exceeded != ""
		for _, call := range run.Calls {
			key := fmt.Sprintf("%q %q %q %q", call.Argv, call.Dir, call.Env, call.Stdin)
			i, known := seen.index[key]
			if !known {
				i, seen.index[key] = len(seen.calls), len(seen.calls)
				seen.calls = append(seen.calls, made{Call: call, failing: failing})
			}
			if m := &seen.calls[i]; m.failing == failing && !slices.Contains(m.shells, run.Shell) {
				m.shells = append(m.shells, run.Shell)
			}
		}
	}
	return err
}

// The stubs by which [scout] reports.
const (
	enteredStub = "shgate-entered"
	missingStub = "shgate-missing"
)

// scout makes cd and pushd create a directory that is missing, and report it.
// Where it cannot be created from inside, they report that and go no further.
const scout = `shgate_enter() {
	builtin "$@" 2>/dev/null && return
	if command mkdir -p -- "${@: -1}" && builtin "$@"; then ` + enteredStub + ` >/dev/null; else ` + missingStub + ` "${@: -1}"; exit; fi
	return 0
}
cd() { shgate_enter cd "$@"; }
pushd() { shgate_enter pushd "$@"; }
export -f shgate_enter cd pushd
`

// directories returns the missing directories that a case enters. It asks bash,
// and not the gate, whose idea of them is what is being tested.
func directories(ctx context.Context, o *oracle.Oracle, c oracle.Case) ([]string, error) {
	const maxRounds = 8
	bash := slices.IndexFunc(o.Shells(), func(s oracle.Shell) bool { return path.Base(s.Path) == "bash" })
	if bash < 0 || !moves.MatchString(c.Command) {
		return nil, nil
	}
	c.Command = scout + c.Command
	for round, again := 0, true; again && round < maxRounds; round++ {
		run, err := o.Run(ctx, o.Shells()[bash], c)
		if err != nil {
			return nil, err
		}
		again = false
		for _, call := range run.Calls {
			dir := call.Dir
			if call.Program == missingStub {
				if dir = call.Argv[len(call.Argv)-1]; !path.IsAbs(dir) {
					dir = path.Join(call.Dir, dir)
				}
			} else if call.Program != enteredStub {
				continue
			}
			if creatable(dir) && !slices.Contains(c.Dirs, dir) {
				c.Dirs, again = append(c.Dirs, dir), again || call.Program == missingStub
			}
		}
	}
	return c.Dirs, nil
}

// creatable reports whether the sandbox can make a directory. The system's are read-only.
func creatable(dir string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path.Clean(dir), "/"), "/")
	return path.IsAbs(dir) && !slices.Contains([]string{"", "usr", "etc", "bin", "sbin", "lib", "lib64", "proc", "dev", "sys", "run"}, top)
}
