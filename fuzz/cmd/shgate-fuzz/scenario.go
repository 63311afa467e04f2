package main

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/internal/scenario"
)

const scenariosUsage = `
Test a hook on what an agent does over several steps, with the real git. Each case
is a scenario, and is judged by what happens to the remote, git's hooks and the files.
Without --gate the hook is the shgate beside this program, or else the one on PATH.

Usage:
  shgate-fuzz scenarios [flags]

Exit status: 0 if clean, 1 on findings, 2 if the job could not be done.`

const scenariosExamples = `
  shgate-fuzz scenarios                                   shgate hook, for a minute
  shgate-fuzz scenarios --gate 'python3 .claude/hooks/guard.py'
  shgate-fuzz scenarios --seed 7 --cases 4000 --shard 2/8 --out shard-2`

func runScenarios(ctx context.Context, args []string) (int, error) {
	opts := scenario.Options{Log: os.Stderr}
	flags := newFlags(scenariosUsage, scenariosExamples)
	hookFlags(flags, &opts.Target)
	var extent fuzz.Options
	settle := extentFlags(flags, &extent)
	out := outputFlags(flags)
	if err := parse(flags, args); err != nil {
		return failed, err
	}
	if flags.NArg() > 0 {
		return failed, fmt.Errorf("scenarios takes only flags, not %q; see --help", flags.Arg(0))
	}
	if err := settle(); err != nil {
		return failed, err
	}
	opts.Seed, opts.Cases, opts.Time, opts.Workers, opts.FailFast = extent.Seed, extent.Cases, extent.Time, extent.Workers, extent.FailFast
	opts.Shard, opts.Shards = extent.Shard, extent.Shards
	var err error
	opts.Baseline, err = out.prepare()
	if err != nil {
		return failed, err
	}
	debug.SetGCPercent(400) // each step makes a copy of the world, and few are kept
	r, err := scenario.Run(ctx, opts)
	if err != nil {
		return failed, err
	}
	return out.publish(r)
}
