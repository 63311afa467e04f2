// Package probe is what the gate's code calls in the builds that mutants makes
// with an overlay. No other build of the gate imports it.
package probe

import (
	"math"
	"os"
	"strconv"
	"sync"
)

// The variables that say which fault is on, and which file to make when it
// first changes the path taken.
const (
	FaultVariable   = "SHGATE_MUTANT"
	ReachedVariable = "SHGATE_MUTANT_REACHED"
)

var (
	fault, _ = strconv.Atoi(os.Getenv(FaultVariable)) // none is 0
	reached  = sync.OnceFunc(func() { _ = os.WriteFile(os.Getenv(ReachedVariable), nil, 0o600) })
)

// Spares reports whether the fault with the number is off.
func Spares(number int) bool {
	if number == fault {
		reached()
	}
	return number != fault
}

// MaxBranches bounds the numbers of branches.
const MaxBranches = 1 << 16

// The branches taken since the last call of [Branches]. One goroutine at a time may run the gate.
var (
	taken    [MaxBranches]bool
	branches []int
	steps    int
)

// Take notes that a branch is taken.
func Take(branch int) {
	steps++
	if !taken[branch] {
		taken[branch] = true
		branches = append(branches, branch)
	}
}

// Test notes which way a condition goes, as branch or the next, and returns it.
func Test[B ~bool](branch int, holds B) B {
	if holds {
		branch++
	}
	Take(branch)
	return holds
}

// Branches returns the branches taken since its last call, and their number with repeats.
func Branches() (distinct []int, count int) {
	distinct, count = branches, steps
	branches, steps = nil, 0
	for _, branch := range distinct {
		taken[branch] = false
	}
	return distinct, count
}

// maxSteps bounds the conditions that are tested between two calls of [Branches].
var maxSteps = math.MaxInt

// Plant turns on the fault with the number, in a build with [Switch], and has a
// gate that tests more than so many conditions panic.
func Plant(number, most int) { fault, maxSteps = number, most }

// Switch stands for the condition of the if statement with the number. It notes
// that one holds, as a branch of that number.
func Switch[B ~bool](number int, holds B) bool {
	if holds {
		Take(number)
	} else {
		steps++
	}
	if steps > maxSteps {
		steps = 0
		panic("no end")
	}
	return bool(holds) && number != fault
}
