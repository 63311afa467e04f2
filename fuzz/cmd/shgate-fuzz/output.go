package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/gate/quote"
)

// An output is where a report goes, and the baseline that it is held to.
type output struct {
	dir, baseline string
	update        bool
}

func outputFlags(flags *pflag.FlagSet) *output {
	o := new(output)
	flags.StringVar(&o.baseline, "baseline", "", "accept the findings in `FILE`, and fail if a rule in it is lost")
	flags.BoolVar(&o.update, "update-baseline", false, "write this run's findings and policy to the --baseline file, and save the findings too")
	flags.StringVar(&o.dir, "out", "shgate-fuzz-out", "write the reports and saved findings in `DIR`")
	return o
}

// prepare fails now on what would fail after the work, and returns the baseline to apply.
func (o *output) prepare() (*result.Baseline, error) {
	if o.baseline == "" {
		if o.update {
			return nil, errors.New("--update-baseline needs --baseline FILE")
		}
		return nil, result.Prepare(o.dir, o.baseline)
	}
	// Even a baseline that is to be replaced is read, so that no other file is.
	baseline, err := result.LoadBaseline(o.baseline)
	switch absent := errors.Is(err, fs.ErrNotExist); {
	case absent && !o.update:
		return nil, fmt.Errorf("there is no baseline %s; add --update-baseline to write it", o.baseline)
	case err != nil && !absent:
		return nil, err
	case o.update:
		baseline = nil
	}
	return baseline, result.Prepare(o.dir, o.baseline)
}

// publish saves and prints the report, and returns the exit code.
func (o *output) publish(r *result.Report) (int, error) {
	var err error
	switch {
	case !o.update:
	case r.ExitCode() == failed || r.Interrupted || len(r.Shards) < r.ShardCount:
		err = errors.New("this is not a whole campaign, so the baseline is left as it was")
	default:
		r.Findings, r.Accepted = []result.Finding{}, append(r.Findings, r.Accepted...)
		err = errors.Join(r.Baseline().Save(o.baseline), r.SaveScripts(o.dir, r.Accepted))
	}
	saveErr := r.Save(o.dir)
	_ = r.WriteTerminal(os.Stdout) // the files hold it all, should the reader have gone
	if saveErr == nil {
		fmt.Println("Reports:", quote.Text(filepath.Join(o.dir, "report.{html,md,json}")))
	}
	return r.ExitCode(), errors.Join(err, saveErr)
}
