package shell

// Work is counted in units of about a tenth of a microsecond and 40 bytes, so
// that the same command always gets the same answer.
const (
	maxWork = 5_000_000
	// Scripts on disk are followed in full up to scriptWork, and then in haste
	// up to hastyWork. The rest is kept for the command's own text.
	scriptWork = maxWork / 5
	hastyWork  = 3 * scriptWork
	// hastyFunctionWork is where haste stops following calls of one function.
	hastyFunctionWork = scriptWork / 32
	// maxDepth leaves room for the several statements and scripts that one
	// level of nesting can take.
	maxDepth = 6 * MaxNesting
)

// A limit is the panic that ends an analysis early; it says why.
type limit string

func (in *interp) spend(work int) {
	in.effort += work
	in.spendOnce(work)
}

// spendOnce accounts for work whose result is kept for other readings.
func (in *interp) spendOnce(work int) {
	b := in.opts.Budget
	if b.spent += work; b.spent > b.ceiling && b.ceiling > 0 {
		panic(limit("it takes too long to follow"))
	}
}

// spendText accounts for copying text.
func (in *interp) spendText(s string) { in.spend(len(s) / 8) }

// thrifty reports whether this reading has cost so much that loops should be
// cut short.
func (in *interp) thrifty() bool { return in.hasty || in.effort > maxWork/32 }

// attempt runs f until so much work is spent in all, and says why if a limit
// ended it.
func (in *interp) attempt(most int, f func()) (why string) {
	b := in.opts.Budget
	ceiling, w, trail, place := b.ceiling, in.w, in.trail, in.place
	b.ceiling = most
	defer func() {
		b.ceiling, in.w, in.trail, in.place = ceiling, w, trail, place
		switch r := recover().(type) {
		case nil:
		case limit:
			why = string(r)
		default:
			panic(r)
		}
	}()
	f()
	return ""
}

// enter goes one level deeper; the caller restores in.place or in.depth.
func (in *interp) enter() {
	if in.depth++; in.depth > maxDepth {
		panic(tooDeep)
	}
}

const tooDeep limit = "it is nested too deeply"
