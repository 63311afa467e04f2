// Shgate-fuzz tests an agent hook against what real shells do.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/quote"
)

// The exit codes.
const (
	clean  = 0
	found  = 1
	failed = 2
)

func main() {
	// The first signal ends the work and leaves time to write the report. The
	// second one has its usual effect.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)
	// A closed pipe, as with "| head", must not cut the cleaning up short.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	code, err := dispatch(ctx, os.Args[1:])
	switch {
	case errors.Is(err, pflag.ErrHelp):
		code = clean
	case err != nil:
		fmt.Fprintln(os.Stderr, "shgate-fuzz:", quote.Text(err.Error()))
		code = failed
	}
	os.Exit(code)
}

func dispatch(ctx context.Context, args []string) (int, error) {
	if len(args) > 0 {
		switch args[0] {
		case "test":
			return runTest(ctx, args[1:])
		case "run":
			return runShow(ctx, args[1:])
		case "scenarios":
			return runScenarios(ctx, args[1:])
		case "merge":
			return runMerge(args[1:])
		case "help":
			return dispatch(ctx, append(args[1:], "--help"))
		}
	}
	return runCampaign(ctx, args)
}

// newFlags returns a flag set whose help is usage, the flags, then examples.
func newFlags(usage, examples string) *pflag.FlagSet {
	flags := pflag.NewFlagSet("shgate-fuzz", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {
		fmt.Printf("%s\n\nFlags:\n%s\nExamples:\n%s\n", strings.TrimSpace(usage), flags.FlagUsagesWrapped(100), strings.Trim(examples, "\n"))
	}
	return flags
}

func parse(flags *pflag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return fmt.Errorf("%w; see --help", err)
	}
	// An unset variable in a script must not quietly test the built-in gate.
	var err error
	flags.Visit(func(f *pflag.Flag) {
		if value := f.Value.String(); strings.TrimSpace(value) == "" || (f.Name == "shells" || f.Name == "rules") && value == "[]" {
			err = fmt.Errorf("--%s is empty", f.Name)
		}
	})
	return err
}

func gateFlags(flags *pflag.FlagSet, t *result.Target) {
	hookFlags(flags, t)
	flags.StringVar(&t.Repo, "repo", "", "run the hook in a clone of `DIR`, with its untracked files")
}

func hookFlags(flags *pflag.FlagSet, t *result.Target) {
	flags.StringVar(&t.Gate, "gate", "", "test the hook that `CMD` runs, instead of the built-in gate")
	flags.StringVar(&t.Home, "home", "", "copy the files in `DIR` into the hook's scratch home directory")
	flags.StringVar(&t.Host, "host", "", "speak the protocol of `NAME`: claude, codex, gemini, cursor or copilot (default: detect)")
}

func shellFlags(flags *pflag.FlagSet, t *result.Target, shells *[]string) {
	flags.StringArrayVar(&t.Forbid, "forbid", nil, "a `COMMAND` of your own, as typed in a shell, that the gate must stop; may be repeated")
	flags.StringSliceVar(&t.Only, "rules", nil, "ask a hook only about the comma-separated `LIST` of rules, such as force-push,rm-rf")
	flags.StringSliceVar(shells, "shells", nil, "comma-separated `LIST` of shells, by name or path (default sh,bash,dash,zsh,ksh)")
}

func exitCode(findings bool) int {
	if findings {
		return found
	}
	return clean
}
