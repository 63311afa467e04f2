package fuzz

import (
	_ "embed"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate"
)

// An Input is text that was kept because it takes branches of gate/shell that
// few others take. A campaign mutates the inputs, and runs first those whose
// prediction has changed. "make inputs" renews them.
type Input struct {
	Text string
	// Fingerprint is that of the prediction that real shells last bore out.
	Fingerprint string
	// Exact says that this prediction was exact, and so must stay so.
	Exact bool
}

//go:embed testdata/inputs.txt
var inputsText string

// Inputs returns the checked-in inputs.
func Inputs() (inputs []Input) {
	for line := range strings.Lines(inputsText) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if len(fields) < 3 || fields[0] == "#" {
			continue
		}
		text, err := strconv.Unquote(fields[2])
		if err != nil {
			panic("fuzz: a line of inputs.txt is not as make inputs writes it: " + line)
		}
		inputs = append(inputs, Input{Text: text, Fingerprint: fields[0], Exact: fields[1] == "exact"})
	}
	return inputs
}

// String returns the input's line of the file.
func (in Input) String() string {
	precision := "vague"
	if in.Exact {
		precision = "exact"
	}
	if strconv.CanBackquote(in.Text) {
		return in.Fingerprint + " " + precision + " `" + in.Text + "`"
	}
	return in.Fingerprint + " " + precision + " " + strconv.Quote(in.Text)
}

// Fingerprint returns a short hash of a verdict's decision and calls.
func Fingerprint(v *gate.Verdict) string {
	calls := judge.Predicted(v)
	slices.Sort(calls)
	hash := fnv.New32a()
	fmt.Fprint(hash, v.Decision, v.Inexact == "", calls)
	return fmt.Sprintf("%08x", hash.Sum32())
}
