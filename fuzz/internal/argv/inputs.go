package argv

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"sync"

	"encoding/json"
	jsonv2 "encoding/json/v2"

	"github.com/shgate/shgate/gate/call"
)

// An Input is a case that was kept for the branches of gate/action that it takes.
// "make inputs" renews them.
type Input struct {
	Case
	// Fingerprint is that of the reading which the real tool was compared with.
	Fingerprint string
}

// A Confirmation records a comparison with the real tool that showed no fault.
// The gate may come closer to the tool than it was then, but not move away.
type Confirmation struct {
	// Digest stands for what the tool did. If it does something else, as another
	// version may, the case is judged like any other.
	Digest string `json:"digest"`
	// Differences holds what the gate said in vain or vaguely, after a "+", and
	// what it did not foresee, after a "-".
	Differences []string `json:"differences,omitempty"`
}

//go:embed testdata/inputs.txt
var inputsText string

// Inputs returns the checked-in inputs.
var Inputs = sync.OnceValue(func() (inputs []Input) {
	for line := range strings.Lines(inputsText) {
		if fingerprint, rest, _ := strings.Cut(strings.TrimSpace(line), " "); fingerprint != "#" {
			inputs = append(inputs, Input{mustParse(rest), fingerprint})
		}
	}
	return inputs
})

// Line returns the input's line of the file.
func (in Input) Line() string { return in.Fingerprint + " " + in.notation() }

// Key is the same for the same case, confirmed or not.
func (c Case) Key() string {
	c.Confirmed = nil
	return c.notation()
}

// Fingerprint returns a short hash of all that the gate says of the case. It
// starts no process.
func Fingerprint(c Case) string { return c.readInProcess().fingerprint() }

func (r reading) fingerprint() string {
	var types []string
	for _, a := range slices.Concat(r.Earlier, r.Actions) {
		types = append(types, fmt.Sprintf("%T", a))
	}
	for _, d := range r.Discards {
		types = append(types, fmt.Sprintf("%T", d))
	}
	return digest(types, r)
}

// digest leaves out zero fields, so that a new one changes only what has it.
func digest(values ...any) string {
	hash := fnv.New32a()
	err := jsonv2.MarshalWrite(hash, values, json.DefaultOptionsV1(), jsonv2.OmitZeroStructFields(true))
	if err != nil {
		panic(err) // only a type that JSON cannot hold fails
	}
	return fmt.Sprintf("%06x", hash.Sum32()>>8)
}

// Changed returns the inputs that the gate now reads otherwise. Those that the
// real tool bore out most closely come first, since they have the most to show.
func Changed() (changed []Case) {
	for _, in := range Inputs() {
		r := in.readInProcess()
		if r.Fault != "" {
			return []Case{in.Case} // more that hang would take long to find
		}
		if r.fingerprint() != in.Fingerprint {
			changed = append(changed, in.Case)
		}
	}
	rank := func(c Case) int {
		if (Input{Case: c}).Idle() {
			return len(c.Confirmed.Differences) + 2
		}
		return len(c.Confirmed.Differences)
	}
	slices.SortStableFunc(changed, func(a, b Case) int { return rank(a) - rank(b) })
	return changed
}

// A Trial is the outcome of [Tester.Confirm].
type Trial struct {
	// Input lacks its Confirmed if the case could not be run, or Misread is set.
	Input   Input
	Misread *Misread
}

// Confirm compares a case with the real tool, to make an input of it.
func (t *Tester) Confirm(ctx context.Context, c Case) (Trial, error) {
	c.Confirmed = new(Confirmation) // so that a refusal is observed too
	found, err := t.differences(ctx, c)
	c.Confirmed = nil
	trial := Trial{Input: Input{c, Fingerprint(c)}, Misread: found.misread(c)}
	if errors.Is(err, errRefused) {
		return trial, nil
	}
	if err != nil || trial.Misread != nil {
		return trial, err
	}
	confirmed := &Confirmation{Digest: found.seen.digest()}
	for _, fact := range found.excess {
		confirmed.Differences = append(confirmed.Differences, "+"+brief(fact))
	}
	for _, fact := range found.missing {
		confirmed.Differences = append(confirmed.Differences, "-"+brief(fact))
	}
	slices.Sort(confirmed.Differences)
	trial.Input.Confirmed = confirmed
	return trial, nil
}

// Idle reports whether the tool refused the input, or did nothing to be seen.
func (in Input) Idle() bool { return strings.HasPrefix(in.Confirmed.Digest, idle) }

var commitID = regexp.MustCompile(`\b([0-9a-f]{7})[0-9a-f]{33}\b`)

func brief(fact call.Word) string {
	return commitID.ReplaceAllString(strings.TrimPrefix(fact.String(), also), "$1")
}

// beyond returns the differences that were not there when the case was confirmed.
// A statement that is less vague than one of those is no new difference.
func (c *Confirmation) beyond(found comparison) (excess, missing facts) {
	excess = slices.DeleteFunc(slices.Clone(found.excess), func(fact call.Word) bool {
		vague := !slices.Contains(found.unseen, fact)
		return slices.ContainsFunc(c.Differences, func(old string) bool {
			return old == "+"+brief(fact) || vague && call.Word(strings.ReplaceAll(old, "…", call.Hole)).Covers("+"+brief(fact))
		})
	})
	missing = slices.DeleteFunc(slices.Clone(found.missing), func(fact call.Word) bool { return slices.Contains(c.Differences, "-"+brief(fact)) })
	for i, fact := range missing {
		missing[i] = call.Word(strings.TrimPrefix(string(fact), also))
	}
	return excess, missing
}
