package call

// A Branch is a part of a command that runs on only some paths, or that
// chooses among them. Nil is the whole command.
type Branch struct {
	outer  *Branch
	failed *Branch // the test beside it whose failure leads here, if any
	// far is an outer part, spaced as in a skew binary list. A chain of && nests
	// as deep as it is long, and this finds any level in logarithmic time.
	far    *Branch
	depth  int32
	test   bool
	passed *Branch // the test beside it whose success leads here, if any
}

// Inner returns a new part of b that some paths skip.
func (b *Branch) Inner() *Branch {
	inner := &Branch{outer: b, far: b, depth: b.level() + 1}
	if b != nil && b.far != nil && b.depth-b.far.depth == b.far.depth-b.far.far.level() {
		inner.far = b.far.far
	}
	return inner
}

// Test returns a new part that runs whenever b does, and whose status is tested.
func (b *Branch) Test() *Branch {
	inner := b.Inner()
	inner.test = true
	return inner
}

// Outer returns the part that holds b.
func (b *Branch) Outer() *Branch { return b.outer }

// OnFailure returns a new part that runs if the test b fails.
func (b *Branch) OnFailure() *Branch {
	next := b.outer.Inner()
	next.failed = b
	return next
}

// Within reports whether b runs only if o does. Every branch is within nil.
func (b *Branch) Within(o *Branch) bool { return b.at(o.level()) == o }

// Follows reports whether a call in b can count on the earlier calls in o: they
// were made, and it is not their failure that leads to b.
func (b *Branch) Follows(o *Branch) bool {
	for ; o != nil && o.test; o = o.outer {
		if beside := b.at(o.depth); beside != nil && beside.failed == o {
			return false
		}
	}
	return b.Within(o)
}

func (b *Branch) level() int32 {
	if b == nil {
		return 0
	}
	return b.depth
}

// at returns the part around b at a depth, or b if that is no deeper.
func (b *Branch) at(depth int32) *Branch {
	for b.level() > depth {
		if b.far.level() >= depth {
			b = b.far
		} else {
			b = b.outer
		}
	}
	return b
}

// OnSuccess returns a new part that runs only if the test b, which is one call, succeeds.
func (b *Branch) OnSuccess() *Branch {
	next := b.outer.Inner()
	next.passed = b
	return next
}

// Requires reports whether a call in b is made only if the earlier call in o has succeeded.
func (b *Branch) Requires(o *Branch) bool {
	if o == nil || !o.test {
		return false
	}
	beside := b.at(o.depth)
	return beside != nil && beside.passed == o
}
