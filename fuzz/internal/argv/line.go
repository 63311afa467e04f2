package argv

import (
	"slices"
	"strings"
)

// An item is a flag or an operand, before it is spelled.
type item struct {
	// names holds a flag's spellings, such as -f, --force; none for an operand.
	names []string
	value string
	// valued says that the flag takes value, and attached that it takes it, if
	// there is one, only in the same word.
	valued, attached bool
}

// A line is a subcommand's arguments under construction.
type line struct {
	b     *builder
	items []item
	// command is the name in the [Manual].
	command string
}

func (b *builder) line(command string) *line { return &line{b: b, command: command} }

func (l *line) isGH() bool { return strings.HasPrefix(l.command, "gh ") }

// put adds an item at a random place from index from on, and returns the index after it.
func (l *line) put(from int, it item) int {
	at := len(l.items) - l.b.rng.Intn(len(l.items)-from+1)
	l.items = slices.Insert(l.items, at, it)
	return at + 1
}

// operands adds operands, in order.
func (l *line) operands(words ...string) {
	from := 0
	for _, w := range words {
		from = l.put(from, item{value: w})
	}
}

// flags adds switches, in order. Each lists its spellings, separated by spaces.
func (l *line) flags(spellings ...string) {
	from := 0
	for _, names := range spellings {
		from = l.put(from, item{names: strings.Fields(names)})
	}
}

// option adds a flag with a value.
func (l *line) option(names, value string) {
	l.put(0, item{names: strings.Fields(names), value: value, valued: true})
}

// toggle turns a switch on once in n times, perhaps by way of its opposite, and
// reports how it ends up.
func (l *line) toggle(n int, on, off string) bool {
	set := l.b.oneIn(n)
	switch both := l.b.oneIn(6); {
	case set && both:
		l.flags(off, on)
	case set:
		l.flags(on)
	case both:
		l.flags(on, off)
	}
	return set
}

// spell chooses a spelling for each item and joins letters into clusters.
func (l *line) spell() []string {
	var args []string
	cluster := false // the last argument is letters that take no value
	for _, it := range l.items {
		if it.names == nil {
			args, cluster = append(args, it.value), false
			continue
		}
		name := pick(l.b, it.names...)
		short := name[1] != '-'
		if !short && !l.isGH() && l.b.manual != nil && !strings.Contains(name, "=") && l.b.oneIn(4) {
			name = pick(l.b, append(l.b.manual.abbreviations(l.command, name), name)...)
		}
		if cluster && short && l.b.oneIn(2) {
			args[len(args)-1] += name[1:]
		} else {
			args = append(args, name)
		}
		cluster = short && len(name) == 2 && !it.valued && !it.attached
		switch {
		case !it.valued && it.value == "":
		case it.valued && (it.value == "" || !l.b.oneIn(3) || args[len(args)-1] == "-no"): // git takes -no-x for a typing error
			args = append(args, it.value)
		case short && (!l.isGH() || l.b.oneIn(2)):
			args[len(args)-1] += it.value
		default:
			args[len(args)-1] += "=" + it.value
		}
	}
	return args
}
