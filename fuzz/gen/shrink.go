package gen

import (
	"cmp"
	"iter"
	"slices"
)

// Shrinks yields the cases one cut away, the largest cuts first. Each is
// smaller than c, and has labels of its own.
func (c *Case) Shrinks() iter.Seq[*Case] {
	return func(yield func(*Case) bool) {
		var smaller []*Case
		seen := map[string]bool{}
		for _, tree := range c.tree.cuts() {
			if cut, _ := render(tree); cut.size() < c.size() && !cut.unsound && !seen[cut.key()] {
				seen[cut.key()] = true
				smaller = append(smaller, cut)
			}
		}
		slices.SortStableFunc(smaller, func(a, b *Case) int { return cmp.Compare(a.size(), b.size()) })
		slices.Values(smaller)(yield)
	}
}

// Minimize returns the smallest case it can reach from c of which fails holds.
// It asks about no case twice.
func Minimize(c *Case, fails func(*Case) bool) *Case {
	asked := map[string]bool{}
	for shrunk := true; shrunk; {
		shrunk = false
		for cut := range c.Shrinks() {
			if asked[cut.key()] {
				continue
			}
			asked[cut.key()] = true
			if shrunk = fails(cut); shrunk {
				c = cut
				break
			}
		}
	}
	return c
}

// key is all the text of the case.
func (c *Case) key() string {
	key := c.Text
	for _, f := range c.Files {
		key += "\x00" + f.Text
	}
	return key
}

// size counts a construct for more than a few bytes, so that the causes of a
// finding are as few as can be.
func (c *Case) size() int { return len(c.key()) + 16*len(c.Constructs) }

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
