package fuzz

import (
	"context"
	_ "embed"
	"errors"

	"github.com/shgate/shgate/fuzz/result"
)

//go:embed testdata/known.txt
var knownText string

// KnownDifferences returns the list that this release was built with.
func KnownDifferences() (result.Known, error) { return result.ParseKnown("known.txt", knownText) }

// Reproducing splits a list into the entries on which the built-in gate still
// fails, and those that are fixed.
func Reproducing(ctx context.Context, known result.Known) (still, fixed result.Known, err error) {
	s, err := newSubject(ctx, result.Target{}, 0)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, s.gate.Close()) }()
	for _, entry := range known {
		fault, err := s.retest(ctx, entry)
		if err != nil {
			return nil, nil, err
		}
		if fault == "" {
			fixed = append(fixed, entry)
		} else {
			still = append(still, entry)
		}
	}
	return still, fixed, nil
}
