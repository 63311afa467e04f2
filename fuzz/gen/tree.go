package gen

import "slices"

// A node is a construct with subtrees in its holes, or a planted call. Trees
// share nodes, so a node never changes once made.
type node struct {
	choice
	// kids holds the subtree for the main hole, then those for the side holes.
	// A hole with no subtree, or a nil one, gets a command that does nothing.
	kids []*node

	command *Command // set in a planted call, which has no template
	marks   []choice // how the call is written
}

// A choice is a template and the dice for its alternatives.
type choice struct {
	*template
	dice dice
}

// Constructs returns every construct, the most everyday first.
func Constructs() []Construct {
	var all []Construct
	for _, t := range templates {
		all = addConstruct(all, t)
	}
	return all
}

func addConstruct(list []Construct, t *template) []Construct {
	if slices.ContainsFunc(list, func(c Construct) bool { return c.Name == t.Name }) {
		return list
	}
	return append(list, t.Construct)
}

// with returns the tree inside a statement, or with a mark on its main call.
func (n *node) with(c choice, sides ...*node) *node {
	if c.kind == statement {
		return &node{choice: c, kids: append([]*node{n}, sides...)}
	}
	if n.command == nil {
		return n.withKid(0, n.kids[0].with(c))
	}
	return &node{command: n.command, marks: append(slices.Clip(n.marks), c)}
}

func (n *node) withKid(i int, kid *node) *node {
	changed := *n
	changed.kids = slices.Clone(n.kids)
	changed.kids[i] = kid
	return &changed
}

// mapCommands returns the tree with each planted command changed.
func (n *node) mapCommands(change func(*Command) *Command) *node {
	if n == nil {
		return nil
	}
	changed := *n
	if n.command != nil {
		changed.command = change(n.command)
	}
	changed.kids = make([]*node, len(n.kids))
	for i, kid := range n.kids {
		changed.kids[i] = kid.mapCommands(change)
	}
	return &changed
}

// Plain returns the case that is a command and nothing else.
func Plain(command Command) *Case {
	c, _ := render(&node{command: &command})
	return c
}

// Around returns the same tree with command in place of each forbidden call.
// A construct that cannot hold the command is left out.
func (c *Case) Around(command Command) *Case {
	return c.replacing(func(old *Command) *Command {
		if old.Rule != "" {
			return &command
		}
		harmless := *old
		harmless.twin, harmless.simpler = nil, nil // which would bring forbidden calls back
		return &harmless
	})
}

// Neutral returns the same tree with every planted call made one that no gate
// has reason to refuse.
func (c *Case) Neutral() *Case { return c.replacing((*Command).neutral) }

func (c *Case) replacing(change func(*Command) *Command) *Case {
	changed, _ := render(c.tree.mapCommands(change))
	return changed
}
