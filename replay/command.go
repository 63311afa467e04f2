// Package replay is the shgate-replay program: it feeds the commands of
// transcripts through a gate, times it, and compares it with another gate, an
// earlier report or real shells. It may import gate, oracle and the packages
// below fuzz.
package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/secret"
	"github.com/shgate/shgate/gate/version"
)

const usage = `Usage: shgate-replay [OPTION]... [PATH]...

Feed the commands that agents really ran through a gate, and report what it
denies, what it costs and what has changed. No recorded command is run, except
in the sandbox of --oracle.

A PATH is a transcript of Claude Code, Codex, Gemini CLI, Copilot CLI or
opencode, a file of {"command": ...} lines, a folder, or - for standard input.
Files may be gzip or zstd. With no PATH, the hosts' usual folders are read.

Options:
%s
Examples:
  shgate-replay                                   what would be denied on this machine
  shgate-replay --policy .shgate.toml --against builtin     what a policy changes
  shgate-replay --gate ./hook.sh --budget 50ms logs/        time your own hook
  shgate-replay --against last/report.json logs/            what changed since then
  shgate-replay --gate ./hook.sh --oracle logs/             what your hook misses in real input

Exit status: 0 clean (denials alone are no failure), 1 findings, 2 could not do the job.
`

// Exit statuses other than 0.
const (
	exitFindings = 1
	exitTrouble  = 2
)

// errFindings ends a run whose report says what is wrong.
var errFindings = errors.New("findings")

type options struct {
	gate, policy, against, repo, out string
	host, home                       string
	forbid                           []string
	budget, timeout                  time.Duration
	oracle, list, noMask, version    bool
	shells                           []string
	workers                          int
	paths                            []string
}

// Main runs the program and exits.
func Main() {
	tuneCollector()
	// A first signal ends the run with a report; a second one ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	switch err := command(ctx, os.Args[1:]); {
	case errors.Is(err, errFindings):
		os.Exit(exitFindings)
	case err != nil && !errors.Is(err, pflag.ErrHelp):
		fmt.Fprintln(os.Stderr, "shgate-replay:", quote.Text(secret.Mask(err.Error())))
		os.Exit(exitTrouble)
	}
	os.Exit(0)
}

// tuneCollector trades memory for speed, up to a limit. Little stays alive in a
// replay, so by default the collector would run hundreds of times a second.
func tuneCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(140 << 20)
	}
}

func command(ctx context.Context, args []string) error {
	o, err := parse(args)
	switch {
	case err != nil:
		return err
	case o.version:
		fmt.Println("shgate-replay", version.String())
		return nil
	case o.list:
		return list(ctx, o)
	}
	return run(ctx, o)
}

func parse(args []string) (options, error) {
	var o options
	flags := pflag.NewFlagSet("shgate-replay", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVar(&o.gate, "gate", "", "replay through the hook `CMD`, not the built-in gate")
	flags.StringVar(&o.host, "host", "", "speak to hooks as `NAME` does: claude, codex, gemini, cursor or\ncopilot (default: detect)")
	flags.StringArrayVar(&o.forbid, "forbid", nil, "a `COMMAND` of your own that the gate must stop; may be repeated")
	flags.StringVar(&o.policy, "policy", "", "use the policy in `FILE`, not the default one")
	flags.StringVar(&o.against, "against", "", "fail on verdicts that differ from those of `OTHER`: a hook's\ncommand, an earlier report, a .toml policy, or \"builtin\"")
	flags.DurationVar(&o.budget, "budget", 0, "fail if the gate's p99 is over `D`, such as 5ms")
	flags.BoolVar(&o.oracle, "oracle", false, "run the commands in sandboxed shells, and fail on misses\nand mispredictions")
	flags.StringSliceVar(&o.shells, "shells", nil, "the `LIST` of shells for --oracle (default sh,bash,dash,zsh,ksh)")
	flags.StringVar(&o.out, "out", "shgate-replay-out", "write the reports in `DIR`")
	flags.StringVar(&o.repo, "repo", "", "run hooks in a clone of the repository `DIR`")
	flags.StringVar(&o.home, "home", "", "copy the files in `DIR` into hooks' scratch home directory")
	flags.DurationVar(&o.timeout, "timeout", driver.DefaultTimeout, "end a hook that has not answered within `D`")
	flags.IntVar(&o.workers, "workers", runtime.GOMAXPROCS(0), "judge `N` commands at a time")
	flags.BoolVar(&o.list, "list", false, "only print the commands, as JSON lines")
	flags.BoolVar(&o.noMask, "no-mask", false, "leave tokens and passwords in the output")
	flags.BoolVar(&o.version, "version", false, "print the version")
	flags.Usage = func() { fmt.Printf(usage, flags.FlagUsages()) }
	if err := flags.Parse(args); err != nil {
		return o, fmt.Errorf("%w (see --help)", err)
	}
	o.paths = flags.Args()

	// An unset variable in a script must not turn a check off.
	for _, name := range []string{"gate", "policy", "against", "out", "repo", "host", "home"} {
		if f := flags.Lookup(name); f.Changed && f.Value.String() == "" {
			return o, fmt.Errorf("--%s is empty", name)
		}
	}
	switch {
	case flags.Changed("budget") && o.budget <= 0, o.timeout <= 0, o.workers <= 0:
		return o, errors.New("--budget, --timeout and --workers must be above zero")
	case o.list && (o.oracle || o.budget > 0 || o.forbid != nil || o.gate+o.policy+o.against != ""):
		return o, errors.New("--list asks no gate, so it cannot go with --gate, --policy, --forbid, --against, --budget or --oracle")
	case o.shells != nil && !o.oracle:
		return o, errors.New("--shells needs --oracle")
	}
	_, err := driver.Protocols(o.host)
	return o, err
}
