package main

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz"
)

// extentFlags adds the flags that say which cases run, and for how long. Call
// settle after parsing, to check them and fill in the defaults.
func extentFlags(flags *pflag.FlagSet, opts *fuzz.Options) (settle func() error) {
	flags.Int64Var(&opts.Seed, "seed", 0, "generate the cases from seed `N` (default random)")
	flags.IntVar(&opts.Cases, "cases", 0, "run `N` cases, counting those of all shards")
	flags.DurationVar(&opts.Time, "time", 0, "start cases for `D`, such as 90s or 30m (default 1m)")
	shard := flags.String("shard", "", "run only share `I/N` of the seed's cases, with I from 1 to N")
	flags.IntVar(&opts.Workers, "workers", 0, "run `N` cases at once (default one per core)")
	flags.BoolVar(&opts.FailFast, "fail-fast", false, "stop at the first finding")
	return func() error {
		switch {
		case flags.Changed("cases") && flags.Changed("time"):
			return errors.New("give --cases or --time, not both")
		case flags.Changed("shard") && !flags.Changed("seed"):
			return errors.New("--shard needs --seed, the same for every shard")
		}
		err := errors.Join(
			atLeast("cases", int64(opts.Cases), flags.Changed("cases")), atLeast("time", int64(opts.Time), flags.Changed("time")),
			atLeast("workers", int64(opts.Workers), flags.Changed("workers")), atLeast("seed", opts.Seed, false), parseShard(*shard, opts))
		if !flags.Changed("seed") {
			opts.Seed = rand.Int64N(1e9)
		}
		if opts.Cases == 0 && opts.Time == 0 {
			opts.Time = time.Minute
		}
		return err
	}
}
