//go:build bench

// Bench times every interface of shgate, whole process, in turns with a
// baseline, and prints the ratios. It makes its own inputs, and checks the
// answer of every run that it times. It may import any package.
//
//	make bench
//	make bench ROWS='hook oracle/'
//
// The build tag keeps it out of "go install ./...".
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/oracle/sandbox"
)

func main() {
	bin := pflag.String("bin", "bin", "the `DIR` that holds the programs")
	spend := pflag.Duration("time", 2*time.Second, "repeat each row for `D`")
	pflag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: bench [FLAGS] [ROW-PREFIX...]\n%s", pflag.CommandLine.FlagUsages())
	}
	pflag.Parse()
	if err := bench(*bin, *spend, pflag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// A row compares a subject with its baseline.
type row struct {
	name string
	// setUp makes the inputs. It may leave out the baseline, for an empty Go program.
	setUp func(*lab) comparison
	goal  goal
}

type comparison struct {
	subject, baseline probe
	against           string // the baseline's name
	// floor, if set, is timed too and taken off the subject's time.
	floor probe
	// items, if set, is how many things the subject does, for a rate.
	items int
}

// A probe does a job once and checks its answer.
type probe interface {
	time() (time.Duration, error)
}

// A goal is what a row must reach, and the aim beyond that. Zero sets none.
type goal struct {
	must, aim float64
	faster    bool // the ratio is baseline over subject, and more is better
	rate      float64
	megabytes float64
}

const columns = "%-20s %10s %10s %8s %8s %10s  %-26s %s\n"

func bench(bin string, spend time.Duration, prefixes []string) error {
	chosen := slices.DeleteFunc(slices.Concat(gateRows, savedRows, mcpRows, harnessRows), func(r row) bool {
		return len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(r.name, p) })
	})
	if len(chosen) == 0 {
		return fmt.Errorf("no row's name starts with %q", prefixes)
	}
	l, err := newLab(bin)
	defer l.close()
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s; medians, in turns with the baseline\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	fmt.Printf(columns, "row", "time", "baseline", "ratio", "peak MB", "per second", "against", "goal")
	var errs []error
	for _, r := range chosen {
		switch err := r.run(l, spend); {
		case errors.Is(err, sandbox.ErrUnavailable):
			fmt.Printf("%-20s skipped: no sandbox\n", r.name)
		case err != nil:
			fmt.Printf("%-20s failed\n", r.name)
			errs = append(errs, fmt.Errorf("%s: %w", r.name, err))
		}
	}
	return errors.Join(errs...)
}

func (r row) run(l *lab, spend time.Duration) error {
	defer l.reset()
	c := r.setUp(l)
	if l.err != nil {
		return l.err
	}
	if c.baseline == nil {
		c.baseline, c.against = l.command(filepath.Join(l.bin, "empty")), "empty Go program"
	}
	probes := []probe{c.subject, c.baseline}
	if c.floor != nil {
		probes = append(probes, c.floor)
	}
	times, err := medians(probes, spend)
	if err != nil {
		return err
	}
	if c.floor != nil {
		times[0] -= times[2]
	}
	ratio, rate := float64(times[0])/float64(times[1]), float64(c.items)/times[0].Seconds()
	if r.goal.faster {
		ratio, c.against = 1/ratio, "faster than "+c.against
	}
	var megabytes float64
	if process, ok := c.subject.(*command); ok {
		if megabytes, err = process.peak(); err != nil {
			return err
		}
	}
	fmt.Printf(columns, r.name, millis(times[0]), millis(times[1]), fmt.Sprintf("%.2fx", ratio),
		whole(megabytes), whole(rate), c.against, r.goal.judge(ratio, rate, megabytes))
	return nil
}

// medians runs the probes in turns, so that they share the machine's moods.
func medians(probes []probe, spend time.Duration) ([]time.Duration, error) {
	const minRounds = 3
	samples := make([][]time.Duration, len(probes))
	for round, start := 0, time.Now(); time.Since(start) < spend || round < minRounds && time.Since(start) < 4*spend; round++ {
		for turn := range probes {
			i := (round + turn) % len(probes)
			took, err := probes[i].time()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], took)
		}
	}
	result := make([]time.Duration, len(probes))
	for i, s := range samples {
		if len(s) == 0 {
			return nil, errors.New("--time must be above zero")
		}
		slices.Sort(s)
		result[i] = s[(len(s)-1)/2]
	}
	return result, nil
}

func (g goal) judge(ratio, rate, megabytes float64) string {
	var parts []string
	add := func(format string, limit float64, met bool) {
		if limit != 0 {
			parts = append(parts, fmt.Sprintf(format, limit)+map[bool]string{true: " met", false: " MISSED"}[met])
		}
	}
	add("must %gx", g.must, (ratio >= g.must) == g.faster)
	add("aim %gx", g.aim, (ratio >= g.aim) == g.faster)
	add("must %g/s", g.rate, rate >= g.rate)
	add("must %g MB", g.megabytes, megabytes <= g.megabytes)
	return strings.Join(parts, ", ")
}

func millis(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }

func whole(n float64) string {
	if n == 0 {
		return "-"
	}
	return fmt.Sprintf("%.0f", n)
}
