package gen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"

	"github.com/shgate/shgate/fuzz/shelltext"
)

// Minimize returns the smallest case it can reach from c of which fails holds.
// A case of templates shrinks as a tree and keeps its labels; any other shrinks
// on the syntax tree of its text. It asks about no case twice.
func Minimize(c *Case, fails func(*Case) bool) *Case { return MinimizeAhead(c, fails, nil) }

// MinimizeAhead is [Minimize] for a caller that tests faster in bulk. It gives
// ahead the cases that fails will be asked about next, unless one of them fails.
func MinimizeAhead(c *Case, fails func(*Case) bool, ahead func([]*Case)) *Case {
	asked := map[string]bool{}
	start := func(*gopter.GenParameters) *gopter.GenResult {
		return gopter.NewGenResult(c, func(value any) gopter.Shrink { return shrinks(value.(*Case), asked, ahead) })
	}
	holds := func(value any) (any, error) {
		cut := value.(*Case)
		asked[cut.Key()] = true
		return cut != c && !fails(cut), nil
	}
	const maxSteps = 10_000
	result := prop.ForAll1(start, holds)(&gopter.GenParameters{MaxShrinkCount: maxSteps})
	return result.Args[0].Arg.(*Case)
}

// shrinker is the [gopter.Shrinker] of every generator of cases.
func shrinker(value any) gopter.Shrink { return shrinks(value.(*Case), nil, nil) }

// shrinks streams the cases one cut away from c that are not among asked.
func shrinks(c *Case, asked map[string]bool, ahead func([]*Case)) gopter.Shrink {
	count, cut := c.cuts()
	seen := map[string]bool{}
	var queue []*Case
	// After a cut that works another is near, so the first look ahead is short.
	tried, chunk := 0, 3
	return func() (any, bool) {
		if len(queue) == 0 {
			for ; tried < count && len(queue) < chunk; tried++ {
				i := (c.nextCut + tried) % count
				next := cut(i)
				if next == nil || asked[next.Key()] || seen[next.Key()] {
					continue
				}
				seen[next.Key()] = true
				queue = append(queue, next)
			}
			chunk = min(2*chunk, 24)
			if len(queue) == 0 {
				return nil, false
			}
			if ahead != nil {
				ahead(queue)
			}
		}
		next := queue[0]
		queue = queue[1:]
		return next, true
	}
}

// cuts returns how many ways there are to make c smaller, the largest cuts
// first, and a function that makes each. That may return nil.
func (c *Case) cuts() (count int, cut func(i int) *Case) {
	if c.tree == nil {
		return c.textCuts()
	}
	var smaller []*Case
	for _, tree := range c.tree.cuts() {
		next, _ := render(tree)
		if next.size() < c.size() {
			smaller = append(smaller, next.WithReplies(c.Replies))
		}
	}
	slices.SortStableFunc(smaller, func(a, b *Case) int { return cmp.Compare(a.size(), b.size()) })
	return len(smaller), func(i int) *Case { return smaller[i] }
}

func (c *Case) textCuts() (count int, cut func(i int) *Case) {
	var changes []func(*Case) bool
	for i := range c.Files {
		changes = append(changes, func(next *Case) bool {
			next.Files = slices.Delete(slices.Clone(c.Files), i, i+1)
			return true
		})
	}
	if len(c.Dirs) > 0 {
		changes = append(changes, func(next *Case) bool {
			next.Dirs = nil
			return true
		})
	}
	for _, reduce := range shelltext.Cuts(c.Text) {
		changes = append(changes, func(next *Case) (ok bool) {
			next.Text, ok = reduce()
			return ok
		})
	}
	for i, f := range c.Files {
		for _, reduce := range shelltext.Cuts(f.Text) {
			changes = append(changes, func(next *Case) (ok bool) {
				next.Files = slices.Clone(c.Files)
				next.Files[i].Text, ok = reduce()
				return ok
			})
		}
	}
	return len(changes), func(i int) *Case {
		next := c.AsText()
		next.nextCut = i
		if !changes[i](next) {
			return nil
		}
		return next
	}
}

// Key returns all the text of the case.
func (c *Case) Key() string {
	var key strings.Builder
	key.WriteString(c.Text)
	for _, f := range c.Files {
		key.WriteString("\x00" + f.Text)
	}
	for range c.Dirs {
		key.WriteString("\x00")
	}
	return key.String()
}

// size counts a construct for more than a few bytes, so that the causes of a
// finding are as few as can be.
func (c *Case) size() int { return len(c.Key()) + 16*len(c.Constructs) }

// cuts returns the trees that differ from n by one simplification.
func (n *node) cuts() []*node {
	if n == nil {
		return nil
	}
	if n.command != nil {
		return n.callCuts()
	}
	cuts := n.descendants()
	if n.dice != 0 {
		plainer := *n
		plainer.dice = 0
		cuts = append(cuts, &plainer)
	}
	for i, kid := range n.kids {
		cuts = append(cuts, n.withKid(i, nil))
		for _, cut := range kid.cuts() {
			cuts = append(cuts, n.withKid(i, cut))
		}
	}
	return cuts
}

func (n *node) descendants() []*node {
	var all []*node
	for _, kid := range n.kids {
		if kid != nil {
			all = append(append(all, kid), kid.descendants()...)
		}
	}
	return all
}

func (n *node) callCuts() []*node {
	cuts := []*node{{command: n.command}}
	for i := range n.marks {
		plainer := slices.Clone(n.marks)
		plainer[i].dice = 0
		cuts = append(cuts,
			&node{command: n.command, marks: slices.Delete(slices.Clone(n.marks), i, i+1)},
			&node{command: n.command, marks: plainer})
	}
	for _, command := range n.command.simpler {
		cuts = append(cuts, &node{command: command, marks: n.marks})
	}
	return cuts
}
