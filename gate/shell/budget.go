package shell

import "github.com/shgate/shgate/gate/shell/internal/state"

// Work is counted in units of about a tenth of a microsecond and 40 bytes, so
// that the same command always gets the same answer.
const (
	maxWork = 5_000_000
	// Scripts on disk are followed within [fullBounds] up to scriptWork, and then
	// within [coarseBounds] up to coarseWork, and their start up to lastWork.
	// The rest is kept for the command's own text.
	scriptWork = maxWork / 5
	coarseWork = 3 * scriptWork
	lastWork   = 4 * scriptWork
	// maxDepth leaves room for the several statements and scripts that one
	// level of nesting can take.
	maxDepth = 6 * MaxNesting
)

// bounds trade precision for work.
type bounds struct {
	state.Bounds
	// softWork is the work in one reading past which loops are cut short.
	softWork int
	// enumerate follows every combination of a command's choices, and not
	// just each choice once.
	enumerate bool
	// widenedRounds is how often a loop runs once its state is widened, unless it
	// is inside widenedNesting other loops.
	widenedRounds, widenedNesting int
	// recursion is how often a function is followed into itself.
	recursion int
	// functionWork, unless it is 0, is the work past which a function's calls
	// are no longer followed.
	functionWork int
}

var fullBounds = bounds{
	Worlds: 16, Dirs: 12, Values: state.MaxValues,
	softWork: maxWork / 32, enumerate: true, widenedRounds: 2, widenedNesting: maxDepth, recursion: maxRecursion,
}

// coarseBounds serve to reach the end of a long script.
var coarseBounds = bounds{
	Values:   4,
	softWork: -1, widenedRounds: 1, widenedNesting: 1, functionWork: scriptWork / 32,
}

func (in *interp) joiner() state.Joiner {
	j := state.Joiner{Meter: in, Bounds: in.bounds.Bounds}
	if in.loops > 0 && in.overSoftBudget() {
		j.Worlds /= 4
	}
	return j
}

func (in *interp) join(ws, more state.Worlds) state.Worlds { return in.joiner().Join(ws, more) }

// A limitExceeded is the panic that ends an analysis early; it says why.
type limitExceeded string

// Spend accounts for work, and ends the analysis if it is too much.
func (in *interp) Spend(work int) {
	in.readingWork += work
	in.spendOnce(work)
}

// spendOnce accounts for work whose result is kept for other readings. Work that
// is refused is not done, and so leaves the budget above the ceiling untouched.
func (in *interp) spendOnce(work int) {
	b := in.opts.Budget
	if b.spent+work > b.ceiling && b.ceiling > 0 {
		b.spent = max(b.spent, b.ceiling)
		panic(limitExceeded("it takes too long to follow"))
	}
	b.spent += work
}

// spendText accounts for copying text.
func (in *interp) spendText(s string) { in.Spend(len(s) / 8) }

// overSoftBudget reports whether this reading has cost so much that loops should be
// cut short.
func (in *interp) overSoftBudget() bool { return in.readingWork > in.bounds.softWork }

// withinBudget runs f until so much work is spent in all, and says why if a limit
// ended it.
func (in *interp) withinBudget(most int, f func()) (why string) {
	b := in.opts.Budget
	ceiling, step, scope := b.ceiling, in.step, in.scope
	b.ceiling = most
	defer func() {
		b.ceiling, in.step, in.scope = ceiling, step, scope
		switch r := recover().(type) {
		case nil:
		case limitExceeded:
			why = string(r)
		default:
			panic(r)
		}
	}()
	f()
	return ""
}

// enter goes one level deeper; the caller restores in.scope or in.depth.
func (in *interp) enter() {
	in.depth++
	if in.depth > maxDepth {
		panic(tooDeep)
	}
}

const tooDeep limitExceeded = "it is nested too deeply"
