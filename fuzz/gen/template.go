package gen

import (
	"strconv"
	"strings"
)

// A form is one way to write a construct. Several may share a name.
//
// Its text is shell, with these additions:
//
//	«traits»    a hole for a subtree, or for the call that the form marks; see [hole]
//	«→text»     in a word form, the call, with text in place of the chosen words
//	⟨name⟩      a value taken from the call; see [subject.value]
//	‹a¦b¦c›     one of the alternatives; shrinking prefers the first
//	§           a suffix that makes a name unique in the case
//	¶           a filler command that succeeds
//	⌂           a directory that exists, and holds one named src
//	⏎ ␍ ⇥ ´     newline, carriage return, tab, backtick
//
// Text that ends in a here-document or a comment must end in ⏎. A form leaves
// the shell's directory and options as it found them unless it is [last], and
// it means the same when run twice.
type form struct {
	name   string
	rarity Rarity
	shells Shells // where it means what its holes say
	flags  flags
	text   string
}

type flags uint32

const (
	unit      flags = 1 << iota // is one command, so needs no braces in a pipeline
	last                        // nothing may follow it in its shell or subshell
	whole                       // must be all of a shell's text
	outermost                   // must be all of the case, so that every shell reads it
	beyond                      // is beyond the parser
	hides                       // keeps the call's words out of plain sight
	alone                       // bears no other mark on its call, and no input
	simple                      // needs a call of simple words, with no input
	fatal                       // the shells that lack it stop, and do not garble the call
	unsure                      // leaves a gate in doubt about the word it spells, or the directory
	opaque                      // takes the word from a program's output
	unnamed                     // leaves a gate in doubt about which program runs
	foreign                     // bash rejects it, so a harmless call in it may be refused
	nounset                     // makes an unset variable end the shell
	unset                       // reads a variable that is unset on purpose
	several                     // spells a run of words
	ending                      // spells the words up to the last
	program                     // spells the words from the first on
)

func (f *form) is(any flags) bool { return f.flags&any != 0 }

func (f *form) setsTrap() bool { return strings.Contains(f.text, "trap ") }

// A hole is a place in a form, with what the form does to the text put there.
type hole struct {
	fate     Fate   // maybe, never, text
	side     bool   // side: holds company for the subtree in the main hole
	command  bool   // cmd: takes one command, so a list gets braces
	call     bool   // call: takes one simple command
	plain    bool   // plain: takes one simple command of simple words
	own      bool   // sub: runs in a subshell
	shell    Shells // sh=NAME: runs in a new shell
	dir      string // in=DIR: runs there; "?" is a place not known by construction
	encoding string // sq, dq, bq, doc, raw, ansi, comment: see [encode]
	file     string // file=NAME: is saved on disk, and the name stands in the hole
	padded   bool   // padded: the file ends in a blank line
	shebang  string // #!PROGRAM: the file's first line
	decoy    Fate   // decoy=FATE: the fate of the call with ⟨decoy⟩ as its word
	spelling string // what follows →
}

func parseHole(text string) hole {
	h := hole{decoy: Text}
	text, h.spelling, _ = strings.Cut(text, "→")
	fates := map[string]Fate{"live": Live, "maybe": Conditional, "never": Never, "text": Text}
	for trait := range strings.FieldsSeq(text) {
		switch key, value, _ := strings.Cut(trait, "="); key {
		case "maybe", "never", "text":
			h.fate = fates[key]
		case "decoy":
			h.decoy = fates[value]
		case "side":
			h.side = true
		case "cmd":
			h.command = true
		case "call":
			h.call = true
		case "plain":
			h.call, h.plain = true, true
		case "padded":
			h.padded = true
		case "sub":
			h.own = true
		case "sh":
			h.shell = shellNamed(value)
		case "in":
			h.dir = value
		case "file":
			h.file = value
		case "sq", "dq", "bq", "doc", "raw", "ansi", "comment":
			h.encoding = key
		default:
			if !strings.HasPrefix(trait, "#!") {
				panic("gen: unknown trait " + trait)
			}
			h.shebang = strings.ReplaceAll(trait, "␣", " ") + "\n"
		}
	}
	return h
}

// dice turns one number into a series of choices. Zero always chooses the first.
type dice uint64

func (d *dice) roll(n int) int {
	choice := int(*d % dice(n))
	*d /= dice(n)
	return choice
}

// choose replaces each group of alternatives with the one that pick selects.
func choose(text string, pick func(n int) int) string {
	for {
		before, rest, found := strings.Cut(text, "‹")
		if !found {
			return text
		}
		group, after, _ := strings.Cut(rest, "›")
		options := strings.Split(group, "¦")
		text = before + options[pick(len(options))] + after
	}
}

// A layout is a form with its choices made: holes, and the text around them.
type layout struct {
	texts []string // one more than holes
	holes []hole
}

// workDir is what ⌂ stands for.
const workDir = "web"

var symbols = strings.NewReplacer("⏎", "\n", "␍", "\r", "⇥", "\t", "´", "`", "⌂", workDir)

// lay makes the form's choices. Serial counts the names made unique so far.
func (f *form) lay(d dice, serial int) layout {
	text := choose(f.text, d.roll)
	for strings.Contains(text, "¶") {
		text = strings.Replace(text, "¶", succeeding[d.roll(len(succeeding))], 1)
	}
	suffix := ""
	if serial > 0 {
		suffix = strconv.Itoa(serial + 1)
	}
	text = symbols.Replace(strings.ReplaceAll(text, "§", suffix))

	var l layout
	for {
		before, rest, found := strings.Cut(text, "«")
		l.texts = append(l.texts, before)
		if !found {
			return l
		}
		var traits string
		traits, text, _ = strings.Cut(rest, "»")
		l.holes = append(l.holes, parseHole(traits))
	}
}

// inline reports whether the layout is its one hole and nothing else.
func (l layout) inline() bool { return len(l.holes) == 1 && l.texts[0] == "" && l.texts[1] == "" }

// A piece is rendered text. One that ends in a newline needs that newline.
type piece struct {
	text string
	unit bool
}

// fill puts a piece in each hole.
func (l layout) fill(pieces ...piece) string {
	text := l.texts[0]
	for i, h := range l.holes {
		inner, after := pieces[i].text, l.texts[i+1]
		if h.command && !pieces[i].unit {
			inner = join("{ "+inner, "; }")
		}
		inner = encode(h.encoding, inner)
		if strings.HasSuffix(text, "(") && strings.HasPrefix(inner, "(") {
			text += " " // (( would start arithmetic
		}
		if h.encoding == "bq" && strings.HasSuffix(inner, "]]") {
			inner += " " // ]]` is beyond the parser
		}
		text = join(text+inner, after)
	}
	return text
}

// join drops the separator that starts after, if text has ended its own line.
func join(text, after string) string {
	if strings.HasSuffix(text, "\n") {
		if rest, ok := strings.CutPrefix(after, ";"); ok {
			return text + strings.TrimPrefix(rest, " ")
		}
		return text + strings.TrimPrefix(after, "\n")
	}
	return text + after
}
