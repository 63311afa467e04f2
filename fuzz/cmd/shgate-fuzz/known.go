package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/pflag"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/result"
)

// A knownList says which known differences a campaign moves past.
type knownList struct {
	path         string
	none, update bool
}

func knownFlags(flags *pflag.FlagSet) *knownList {
	k := new(knownList)
	flags.StringVar(&k.path, "known", "", "built-in gate: take the known differences from `FILE` (default the list built in)")
	flags.BoolVar(&k.none, "no-known", false, "built-in gate: report the known differences too")
	flags.BoolVar(&k.update, "update-known", false, "add this run's findings to the --known file, and drop the entries that are fixed")
	return k
}

func (k *knownList) load(target result.Target) (result.Known, error) {
	switch {
	case k.update && k.path == "":
		return nil, errors.New("--update-known needs --known FILE")
	case k.none && k.path != "":
		return nil, errors.New("give --known or --no-known, not both")
	case target.Gate != "" && k.path != "":
		return nil, errors.New("--known is for the built-in gate; a hook takes --baseline")
	case k.none, target.Gate != "":
		return nil, nil
	case k.path == "":
		return fuzz.KnownDifferences()
	}
	known, err := result.LoadKnown(k.path)
	if k.update && errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return known, err
}

func (k *knownList) save(ctx context.Context, known result.Known, r *result.Report) error {
	if !k.update {
		return nil
	}
	still, fixed, err := fuzz.Reproducing(context.WithoutCancel(ctx), known)
	if err != nil {
		return err
	}
	updated := still.With(r)
	fmt.Printf("Known differences: %d, of which %d are new; %d were fixed.\n", len(updated), len(updated)-len(still), len(fixed))
	return updated.Save(k.path)
}
