package call

import "strings"

// A Word is text that is known, partly known or unknown. Each stretch that
// cannot be known before the command runs is one [Hole].
type Word string

// Hole stands for any text, the empty text included. No argument, path or
// variable can hold a NUL byte, so it is never mistaken for real text.
const Hole = "\x00"

// Unknown is the word of which nothing is known.
const Unknown Word = Hole

// Known reports whether w has no hole.
func (w Word) Known() bool { return !strings.Contains(string(w), Hole) }

// Bare returns what w reads as when every hole is empty.
func (w Word) Bare() string { return strings.ReplaceAll(string(w), Hole, "") }

// Covers reports whether w's holes can be filled so that it reads text.
func (w Word) Covers(text string) bool {
	head, rest, open := strings.Cut(string(w), Hole)
	if !open {
		return head == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		var part string
		part, rest, open = strings.Cut(rest, Hole)
		if !open {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}

// String shows each hole as an ellipsis.
func (w Word) String() string { return strings.ReplaceAll(string(w), Hole, "…") }

// OneOf reports whether name is in a list of names divided by white space. Such
// a list is a constant, which unlike a map costs nothing at start-up.
func OneOf(name, list string) bool {
	for from := 0; name != ""; from++ {
		i := strings.Index(list[from:], name)
		if i < 0 {
			break
		}
		from += i
		if end := from + len(name); (from == 0 || list[from-1] <= ' ') && (end == len(list) || list[end] <= ' ') {
			return !strings.ContainsAny(name, " \t\n")
		}
	}
	return false
}
