package gen

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A template is one way to write a construct. Several may share a name. The
// files in templates/ hold them:
//
//	=== KIND: FAMILY
//
//	--- NAME RARITY FLAG...
//	shell text, on as many lines as it takes
//
// See [kind] and [flags] for the words. The text is shell, with these additions:
//
//	@CALL@           a hole for a subtree, or for the call that the template marks
//	@CALL:a,b@       the same with traits; see [hole]
//	@CALL(text)@     in a word template, the call with text in place of the chosen words
//	<word>           a value taken from the call; see [selection.value]
//	%(a%|b%|c%)      one of the alternatives; shrinking prefers the first
//	name_1           a name that is renumbered to be unique in the case
//	<ok>             a harmless command that succeeds
//	<nl> <tab> <cr> <space> <latin1>   characters that an editor might lose
//
// The directory web/src exists for a template that names web. Text that ends in
// a here-document or a comment must end in <nl>.
type template struct {
	Construct
	kind  kind
	flags flags
	text  string
	// vague numbers, from 1, the alternatives in which the built-in gate need
	// not know the call exactly. It is written vague=2,5.
	vague []string
}

// A kind is a template's part in a case. Those before statement mark a call,
// and are applied from the inside out in this order.
type kind int

const (
	gap       kind = iota // stands between two words
	wrapper               // is a program that runs its arguments
	prefix                // must come before any wrapper
	input                 // supplies the call's standard input
	inputFile             // supplies the file that the call reads
	environ               // supplies the variable that the call needs
	withheld              // sets that variable, but not for the call
	word                  // spells some of the words
	statement             // holds subtrees
	filler                // stands beside the calls that matter, and is no construct
)

const kindNames = "gap wrapper prefix input file environment withheld word statement filler"

type flags uint32

const (
	unit     flags = 1 << iota // is one command, so needs no braces in a pipeline
	last                       // nothing may follow it in its shell or subshell
	whole                      // must be all of a shell's text
	unparsed                   // is beyond the parser
	alone                      // takes no other mark on its call, and no input
	bare                       // needs a call whose words need no quotes
	several                    // spells a run of words
	ending                     // spells the words up to the last
	program                    // spells the words from the first on
	either                     // the call may get <decoy> as its word
)

const flagNames = "unit last whole unparsed alone bare several ending program either"

func (t *template) is(f flags) bool { return t.flags&f != 0 }

//go:embed templates/*.txt
var templateFiles embed.FS

// templates holds every template but the fillers, the most everyday first.
var templates, fillers = loadTemplates()

func loadTemplates() (constructs, fillers []*template) {
	names, _ := fs.Glob(templateFiles, "templates/*.txt") // the pattern is valid
	for _, name := range names {
		text, _ := templateFiles.ReadFile(name) // it was just listed
		for _, section := range strings.Split(string(text), "\n=== ")[1:] {
			entries := strings.Split(section, "\n--- ")
			kindName, family, _ := strings.Cut(strings.TrimSpace(entries[0]), ": ")
			for _, entry := range entries[1:] {
				t := parseTemplate(entry, kind(indexOf(kindName, kindNames)), family)
				if t.kind == filler {
					fillers = append(fillers, t)
				} else {
					constructs = append(constructs, t)
				}
			}
		}
	}
	slices.SortStableFunc(constructs, func(a, b *template) int { return int(a.Rarity - b.Rarity) })
	return constructs, fillers
}

func parseTemplate(entry string, k kind, family string) *template {
	head, text, _ := strings.Cut(entry, "\n")
	words := strings.Fields(head)
	t := &template{kind: k, text: strings.TrimRight(text, "\n")}
	t.Construct = Construct{Name: words[0], Family: family, Rarity: Rarity(indexOf(words[1], rarityNames))}
	for _, flag := range words[2:] {
		if numbers, ok := strings.CutPrefix(flag, "vague="); ok {
			t.vague = strings.Split(numbers, ",")
		} else {
			t.flags |= 1 << indexOf(flag, flagNames)
		}
	}
	return t
}

func indexOf(name, names string) int {
	i := slices.Index(strings.Fields(names), name)
	if i < 0 {
		panic(fmt.Sprintf("gen: a template says %q, which is none of: %s", name, names))
	}
	return i
}

// A hole is a place in a template, with what the template does to the text put there.
type hole struct {
	fate     Fate   // maybe, never, text
	side     bool   // side: holds company for the subtree in the main hole
	command  bool   // cmd: takes one command, so a list gets braces
	simple   bool   // simple: takes one simple command
	plain    bool   // plain: takes one simple command whose words need no quotes
	subshell bool   // sub: runs in a subshell
	shell    bool   // shell: runs in a new shell
	encoding string // sq, dq, bq, doc, raw, ansi, comment: see [encode]
	file     string // file=NAME: is saved on disk, and the name stands in the hole
	shebang  string // #!PROGRAM: the file's first line
	spelling string // what stands in parentheses
}

func parseHole(traits, spelling string) hole {
	h := hole{spelling: spelling}
	for trait := range strings.SplitSeq(traits, ",") {
		key, value, _ := strings.Cut(trait, "=")
		switch key {
		case "":
		case "maybe":
			h.fate = Conditional
		case "never":
			h.fate = Never
		case "text":
			h.fate = Text
		case "side":
			h.side = true
		case "cmd":
			h.command = true
		case "simple":
			h.simple = true
		case "plain":
			h.simple, h.plain = true, true
		case "sub":
			h.subshell = true
		case "shell":
			h.shell = true
		case "file":
			h.file = value
		case "sq", "dq", "bq", "doc", "raw", "ansi", "comment":
			h.encoding = key
		default:
			if !strings.HasPrefix(trait, "#!") {
				panic("gen: unknown trait " + trait)
			}
			h.shebang = trait + "\n"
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
		before, rest, found := strings.Cut(text, "%(")
		if !found {
			return text
		}
		group, after, _ := strings.Cut(rest, "%)")
		options := strings.Split(group, "%|")
		text = before + options[pick(len(options))] + after
	}
}

// A layout is a template with its choices made: holes, and the text around them.
type layout struct {
	texts []string // one more than holes
	holes []hole
}

var (
	characters  = strings.NewReplacer("<nl>", "\n", "<cr>", "\r", "<tab>", "\t", "<space>", " ", "<latin1>", "\xe9")
	holePattern = regexp.MustCompile(`(?s)^(?::([^@(]*))?(?:\((.*?)\))?@`)
)

// succeeding holds what <ok> stands for.
var succeeding = []string{
	"git fetch", "git add -A", "git status --short", "git fetch origin main", "git diff --stat", "echo done",
	`echo "--- checks ---"`, "pwd", "ls -la", "mkdir -p build/out", "gh pr checks", "git log --oneline -3", "date +%F",
}

// layOut makes the template's choices. Serial counts the names made unique so far.
func (t *template) layOut(d dice, serial int) layout {
	text := choose(t.text, d.roll)
	for strings.Contains(text, "<ok>") {
		text = strings.Replace(text, "<ok>", succeeding[d.roll(len(succeeding))], 1)
	}
	suffix := ""
	if serial > 0 {
		suffix = strconv.Itoa(serial + 1)
	}
	text = characters.Replace(strings.ReplaceAll(text, "_1", suffix))

	var l layout
	for {
		before, rest, found := strings.Cut(text, "@CALL")
		l.texts = append(l.texts, before)
		if !found {
			return l
		}
		match := holePattern.FindStringSubmatch(rest)
		l.holes = append(l.holes, parseHole(match[1], match[2]))
		text = rest[len(match[0]):]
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
		text = join(text+inner, after)
	}
	return text
}

// join drops the separator that starts after, if text has ended its own line.
func join(text, after string) string {
	if !strings.HasSuffix(text, "\n") {
		return text + after
	}
	if rest, ok := strings.CutPrefix(after, ";"); ok {
		return text + strings.TrimPrefix(rest, " ")
	}
	return text + strings.TrimPrefix(after, "\n")
}
