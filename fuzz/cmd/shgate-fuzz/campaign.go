package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/corpus"
	"github.com/shgate/shgate/gate/version"
)

const campaignUsage = `
Test an agent hook against what real shells do.

Usage:
  shgate-fuzz [flags]                       run a campaign
  shgate-fuzz test [--gate CMD] PATH...     rerun saved findings
  shgate-fuzz run [--gate CMD] COMMAND      show what each shell runs, beside the gate's verdict
  shgate-fuzz scenarios [flags]             test several steps with the real git
  shgate-fuzz merge DIR...                  join the reports of shards

Exit status: 0 if clean, 1 on findings, 2 if the job could not be done.`

const campaignExamples = `
  shgate-fuzz                                             the built-in gate, for a minute
  shgate-fuzz --corpus ~/.claude/projects                 and on what your agents typed
  shgate-fuzz --gate 'python3 .claude/hooks/guard.py'     your own hook
  shgate-fuzz --gate ./guard.sh --forbid 'terraform destroy'
  shgate-fuzz --gate ./guard.sh --seed 1 --cases 2000 --baseline hook-baseline.json
  shgate-fuzz --seed 7 --cases 100000 --shard 2/8 --out shard-2`

func runCampaign(ctx context.Context, args []string) (int, error) {
	opts := fuzz.Options{Log: os.Stderr}
	flags := newFlags(campaignUsage, campaignExamples)
	gateFlags(flags, &opts.Target)
	shellFlags(flags, &opts.Target, &opts.Shells)
	settle := extentFlags(flags, &opts)
	flags.DurationVar(&opts.Budget, "budget", 2*time.Second, "the time `D` that the gate may take on one command")
	out := outputFlags(flags)
	corpusPaths := flags.StringArray("corpus", nil, "built-in gate: also test and mutate the transcripts, command lists and scripts in `PATH`; may be repeated")
	known := knownFlags(flags)
	flags.IntVar(&opts.Screen, "screen", 2, "built-in gate: screen `N` more cases without a shell for each one run")
	flags.IntVar(&opts.RealTools, "real-tools", 40, "built-in gate: run the real git or gh once every `N` cases; 0 for never")
	showVersion := flags.Bool("version", false, "print the version")
	if err := parse(flags, args); err != nil {
		return failed, err
	}
	switch {
	case *showVersion:
		fmt.Println("shgate-fuzz", version.String())
		return clean, nil
	case flags.NArg() > 0:
		return failed, fmt.Errorf("unknown command %q; see --help", flags.Arg(0))
	case opts.Gate != "" && len(*corpusPaths) > 0:
		return failed, errors.New("--corpus is for the built-in gate; shgate-replay --oracle tests a hook on recorded commands")
	}
	err := errors.Join(settle(), atLeast("budget", int64(opts.Budget), true),
		atLeast("screen", int64(opts.Screen), false), atLeast("real-tools", int64(opts.RealTools), false))
	if err != nil {
		return failed, err
	}
	if opts.Corpus, err = corpus.Load(ctx, *corpusPaths); err != nil {
		return failed, err
	}
	if opts.Known, err = known.load(opts.Target); err != nil {
		return failed, err
	}
	if opts.Baseline, err = out.prepare(); err != nil {
		return failed, err
	}
	debug.SetGCPercent(800) // the live heap is a few megabytes, and nearly all else is garbage at once
	r, err := fuzz.Run(ctx, opts)
	if r == nil {
		return failed, err
	}
	code, saveErr := out.publish(r)
	return code, errors.Join(err, saveErr, known.save(ctx, opts.Known, r))
}

// atLeast checks that a flag is not negative, nor zero if it must be positive.
func atLeast(name string, value int64, positive bool) error {
	switch {
	case positive && value <= 0:
		return fmt.Errorf("--%s must be more than zero", name)
	case value < 0:
		return fmt.Errorf("--%s must not be negative", name)
	}
	return nil
}

func parseShard(text string, opts *fuzz.Options) error {
	if text == "" {
		return nil
	}
	index, count, _ := strings.Cut(text, "/")
	i, errIndex := strconv.Atoi(index)
	n, errCount := strconv.Atoi(count)
	if errIndex != nil || errCount != nil || i < 1 || i > n {
		return fmt.Errorf("--shard %q: want I/N with I from 1 to N, such as 2/8", text)
	}
	opts.Shard, opts.Shards = i, n
	return nil
}
