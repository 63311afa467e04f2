//go:build bench

// Mutants measures the harness. It draws faults in the gate by chance, runs a
// short campaign on each, and prints the share that is caught and the survivors.
//
//	make mutants
//	make mutants MUTANTS='--count 10 --seed 7 gate/rules'
//
// A fault is an if statement whose condition never holds. One build holds them
// all, by way of an overlay, and a variable of the environment chooses one. The
// same means let "make inputs" search for inputs by the branches that they
// take, and --census try every fault in one process. The build tag keeps this program out of "go install ./...".
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
)

type options struct {
	dirs      []string
	count     int
	seed      uint64
	time      time.Duration
	jobs      int
	only      []int
	scenarios bool
	minimum   float64
	near      int
}

func main() {
	var opts options
	pflag.IntVar(&opts.count, "count", 60, "draw `N` faults")
	pflag.Uint64Var(&opts.seed, "seed", rand.Uint64N(1e9), "draw them, and the cases, from seed `N`")
	pflag.DurationVar(&opts.time, "time", 20*time.Second, "give each campaign `D`")
	pflag.IntVar(&opts.jobs, "jobs", 1, "run `N` campaigns at once, which share the cores")
	pflag.IntSliceVar(&opts.only, "only", nil, "run only the faults of the draw with these `NUMBERS`")
	pflag.BoolVar(&opts.scenarios, "scenarios", false, "give a survivor to shgate-fuzz scenarios as well")
	pflag.Float64Var(&opts.minimum, "min", 0, "exit 1 if less than `PERCENT` is caught")
	inputs := pflag.Bool("inputs", false, "instead, renew the checked-in inputs, searching for --time")
	census := pflag.Bool("census", false, "instead, try every if statement on the checked-in inputs, in one process")
	pflag.IntVar(&opts.near, "near", 0, "with --census, try `N` mutations of the inputs that a fault changes")
	pflag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: mutants [FLAGS] [DIR...]   (default gate/shell gate/action)\n%s", pflag.CommandLine.FlagUsages())
	}
	pflag.Parse()
	opts.dirs = pflag.Args()
	if len(opts.dirs) == 0 {
		opts.dirs = []string{"gate/shell", "gate/action"}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var share float64
	var err error
	switch {
	case *inputs:
		err = renewInputs(ctx, opts)
	case *census:
		err = takeCensus(ctx, opts)
	default:
		share, err = measure(ctx, opts)
	}
	stop()
	switch {
	case err != nil:
		fmt.Fprintln(os.Stderr, "mutants:", err)
		os.Exit(2)
	case share < opts.minimum:
		os.Exit(1)
	}
}

// measure returns the percentage of a draw that is caught.
func measure(ctx context.Context, opts options) (share float64, err error) {
	if opts.count < 1 || opts.jobs < 1 || opts.time <= 0 {
		return 0, errors.New("--count, --jobs and --time must be more than zero")
	}
	all, err := findSites(ctx, opts.dirs)
	if err != nil {
		return 0, err
	}
	drawn := draw(all, opts.count, opts.seed)
	if opts.only != nil {
		drawn = slices.DeleteFunc(drawn, func(s site) bool { return !slices.Contains(opts.only, s.number) })
	}
	if len(drawn) == 0 {
		return 0, errors.New("there is no such fault")
	}
	fmt.Printf("Seed %d: %d of the %d if statements in %v, %s each\n", opts.seed, len(drawn), len(all), opts.dirs, opts.time)

	dir, err := os.MkdirTemp("", "shgate-mutants-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	if err := build(ctx, dir, switches(drawn), "./fuzz/cmd/shgate-fuzz", "./gate/cmd/shgate"); err != nil {
		return 0, err
	}

	hunter := &hunter{options: opts, dir: dir, workers: max(1, runtime.GOMAXPROCS(0)/opts.jobs)}
	if err := hunter.control(ctx); err != nil {
		return 0, err
	}
	var mu sync.Mutex
	var survivors []site
	byCheck := map[string]int{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(opts.jobs)
	for _, s := range drawn {
		group.Go(func() error {
			outcome, err := hunter.hunt(ctx, s)
			if err != nil {
				return fmt.Errorf("%s: %w", s, err)
			}
			mu.Lock()
			defer mu.Unlock()
			fmt.Printf("%3d %-44s %s\n", s.number, s.place(), outcome)
			if outcome.caught {
				check, _, _ := strings.Cut(outcome.by, ":")
				byCheck[check]++
			} else {
				survivors = append(survivors, s)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}

	slices.SortFunc(survivors, func(a, b site) int { return a.number - b.number })
	fmt.Println("\nSurvivors:")
	for _, s := range survivors {
		fmt.Printf("%3d %s\n", s.number, s)
	}
	fmt.Println("\nFirst caught by:")
	for _, check := range slices.Sorted(maps.Keys(byCheck)) {
		fmt.Printf("%3d %s\n", byCheck[check], check)
	}
	caught := len(drawn) - len(survivors)
	share = 100 * float64(caught) / float64(len(drawn))
	fmt.Printf("\nCaught %d of %d (%.0f%%), seed %d\n", caught, len(drawn), share, opts.seed)
	return share, nil
}
