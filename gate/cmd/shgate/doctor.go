package main

import (
	"fmt"

	"github.com/shgate/shgate/gate/internal/doctor"
	"github.com/shgate/shgate/gate/quote"
)

const doctorUsage = `Usage: shgate doctor

Checks that the gate is really on for an agent started in this directory: the
policy loads, the base branch exists, the gate's state is sound, each host would
run its hook, that hook denies a forbidden command and passes a harmless one,
and the shim, if there is one, comes first on PATH. The exit status is 1 if a
check fails; a warning leaves it 0.

Example:
  shgate init && shgate doctor
`

func runDoctor(args []string) error {
	if err := parseOptions(newFlags("doctor", doctorUsage), args); err != nil {
		return err
	}
	failed := false
	err := doctor.Check(newFinder(), func(f doctor.Finding) {
		failed = failed || f.Result == doctor.Fail
		fmt.Printf("%-4s  %s: %s\n", f.Result, f.Topic, quote.Line(f.Text))
	})
	if err == nil && failed {
		return exitCode(1)
	}
	return err
}
