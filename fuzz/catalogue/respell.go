package catalogue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/internal/argv"
)

// A command is an entry of options.toml.
type command struct {
	Name     string
	Switches []string
	Valued   []string
	Global   [][2]string
	Paths    string
	Permutes bool
}

// A Respelling is another way to write a call, to the same effect.
type Respelling struct {
	// Name says what differs. No two respellings of a call share one.
	Name, Text string
	// Global marks an option before the subcommand.
	Global bool
	// Vetted marks one that the tests of fuzz/internal/argv confirm with the real git or gh.
	Vetted bool
}

// Share returns how many calls in 10,000 are spelled this way.
func (r Respelling) Share() float64 {
	shares := data().Shares["other"]
	if strings.HasPrefix(r.Text, "git ") || strings.HasPrefix(r.Text, "gh ") {
		shares = data().Shares["git"]
	}
	return float64(cmp.Or(shares[r.Name], shares["any"]))
}

// Respellings returns the other ways to write the call, the most often typed first.
func (c Call) Respellings() []Respelling {
	var all []Respelling
	add := func(r Respelling) {
		known := func(old Respelling) bool { return old.Text == r.Text || old.Name == r.Name }
		if r.Text != c.Text && !slices.ContainsFunc(all, known) {
			r.Global = r.Global || strings.HasPrefix(r.Text, "git -") && r.Name != "alias" && r.Name != "configuration"
			all = append(all, r)
		}
	}
	for _, r := range argv.Respellings() {
		if strings.Join(r.Plain, " ") == c.Text {
			add(Respelling{Name: r.Name, Text: gen.Command{Argv: r.Argv}.String(), Vetted: true})
		}
	}
	for _, listed := range c.Group.Respellings[c.Text] {
		add(Respelling{Name: listed[0], Text: listed[1]})
	}
	for _, simple := range simpleCommands(c.Text) {
		var words []string
		for _, word := range simple.Args {
			words = append(words, typed(c.Text, word))
		}
		before, after := c.Text[:simple.Args[0].Pos().Offset()], c.Text[simple.Args[len(words)-1].End().Offset():]
		if len(before)+len(strings.Join(words, " "))+len(after) != len(c.Text) {
			continue // a redirection stands among the words
		}
		for _, r := range respell(words) {
			r.Text = before + r.Text + after
			add(r)
		}
	}
	slices.SortStableFunc(all, func(a, b Respelling) int { return cmp.Compare(b.Share(), a.Share()) })
	return all
}

// respell returns the respellings of one simple command, whose words are as typed.
func respell(words []string) (all []Respelling) {
	for _, known := range data().Commands {
		head := strings.Fields(known.Name)
		if len(words) < len(head) || !slices.Equal(words[:len(head)], head) {
			continue
		}
		rest := words[len(head):]
		for _, global := range known.Global {
			text := strings.Join(slices.Concat(head, global[1:], rest), " ")
			all = append(all, Respelling{Name: global[0], Text: text, Global: true})
		}
		if line, ok := known.split(rest); ok && known.Global == nil {
			for _, v := range slices.Concat(line.optionVariants(), line.orderVariants(known), line.pathVariants(known)) {
				all = append(all, Respelling{Name: v.name, Text: strings.Join(slices.Concat(head, v.words), " ")})
			}
		}
	}
	return all
}

// An option is one use of an option.
type option struct {
	spellings []string
	typed     string
	value     []string // its word, if it takes one
}

// An argument is a word that is an operand, or a word or two that hold options.
type argument struct {
	words   []string
	options []option
}

// A line is the arguments after a command's name.
type line []argument

// split fails on an option that is not known, since it might take a value.
func (c command) split(words []string) (l line, ok bool) {
	for i := 0; i < len(words); i++ {
		word := words[i]
		if word == "--" {
			return nil, false
		}
		arg := argument{words: []string{word}}
		for _, name := range optionNames(word) {
			has := func(spellings string) bool { return isIn(spellings, name) }
			switchAt, valuedAt := slices.IndexFunc(c.Switches, has), slices.IndexFunc(c.Valued, has)
			switch {
			case switchAt >= 0:
				arg.options = append(arg.options, option{spellings: strings.Fields(c.Switches[switchAt]), typed: name})
			case valuedAt >= 0 && word == name && i+1 < len(words):
				i++
				arg.words = append(arg.words, words[i])
				arg.options = []option{{strings.Fields(c.Valued[valuedAt]), name, words[i : i+1]}}
			default:
				return nil, false
			}
		}
		l = append(l, arg)
	}
	return l, true
}

// optionNames returns the options in a word: -r and -f for -rf.
func optionNames(word string) (names []string) {
	if strings.HasPrefix(word, "--") {
		return []string{word}
	}
	if letters, ok := strings.CutPrefix(word, "-"); ok {
		for _, letter := range letters {
			names = append(names, "-"+string(letter))
		}
	}
	return names
}

type variant struct {
	name  string
	words []string
}

func isLong(spelling string) bool { return strings.HasPrefix(spelling, "--") }

// each returns the words of the line with every argument of options rewritten.
func (l line) each(rewrite func(argument) []string) (words []string) {
	for _, arg := range l {
		if arg.options == nil {
			words = append(words, arg.words...)
		} else {
			words = append(words, rewrite(arg)...)
		}
	}
	return words
}

// apart returns the line with each option in a word of its own, in the first
// spelling that is wanted, or else as typed.
func (l line) apart(wanted func(spelling, typed string) bool) []string {
	return l.each(func(arg argument) (words []string) {
		for _, o := range arg.options {
			spelling := o.typed
			if i := slices.IndexFunc(o.spellings, func(s string) bool { return wanted(s, o.typed) }); i >= 0 {
				spelling = o.spellings[i]
			}
			words = append(append(words, spelling), o.value...)
		}
		return words
	})
}

func (l line) optionVariants() []variant {
	split := l.apart(func(string, string) bool { return false })
	variants := []variant{{"split cluster", split}}
	for _, v := range []variant{
		{"short flag", l.apart(func(s, _ string) bool { return !isLong(s) })},
		{"long flag", l.apart(func(s, _ string) bool { return isLong(s) })},
	} {
		if !slices.Equal(v.words, split) {
			variants = append(variants, v)
		}
	}
	otherLetter := l.each(func(arg argument) []string {
		word := arg.words[0]
		for _, o := range arg.options {
			if last := o.spellings[len(o.spellings)-1]; !isLong(last) && !isLong(word) {
				word = strings.Replace(word, o.typed[1:], last[1:], 1)
			}
		}
		return append([]string{word}, arg.words[1:]...)
	})
	reversed := l.each(func(arg argument) []string {
		if len(arg.options) == 1 {
			return arg.words
		}
		letters := []byte(arg.words[0][1:])
		slices.Reverse(letters)
		return []string{"-" + string(letters)}
	})
	return append([]variant{{"cluster order", reversed}, {"other letter", otherLetter}}, variants...)
}

// parts returns the words that hold options, and the operands.
func (l line) parts() (options, operands []string) {
	for _, arg := range l {
		if arg.options == nil {
			operands = append(operands, arg.words...)
		} else {
			options = append(options, arg.words...)
		}
	}
	return options, operands
}

func (l line) orderVariants(c command) []variant {
	if !c.Permutes {
		return nil
	}
	options, operands := l.parts()
	variants := []variant{{"flag last", slices.Concat(operands, options)}, {"flag first", slices.Concat(options, operands)}}
	if operands == nil {
		reversed := slices.Clone(l)
		slices.Reverse(reversed)
		swapped, _ := reversed.parts()
		variants = append(variants, variant{"flag order", swapped})
	}
	return variants
}

// pathVariants respells the last operand.
func (l line) pathVariants(c command) (variants []variant) {
	options, operands := l.parts()
	if c.Paths == "" || operands == nil {
		return nil
	}
	last := operands[len(operands)-1]
	add := func(name, path string) {
		variants = append(variants, variant{name, slices.Concat(options, operands[:len(operands)-1], []string{path})})
	}
	recursive := strings.ContainsAny(strings.ReplaceAll(strings.Join(options, " "), "--force", ""), "rR")
	if c.Paths == "dirs" && recursive && !strings.HasSuffix(last, "/") && !strings.Contains(last, "*") {
		add("trailing slash", last+"/")
	}
	switch home, rest := cutHome(last); {
	case home != "":
		add("tilde", "~"+rest)
		add("$HOME", "$HOME"+rest)
		add("quoted $HOME", `"$HOME"`+rest)
		add("${HOME}", "${HOME}"+rest)
	case last != "." && !strings.ContainsAny(last[:1], `/~$"'`) && !strings.HasPrefix(last, "./"):
		add("leading ./", "./"+last)
	}
	return append(variants, variant{"double dash", slices.Concat(options, []string{"--"}, operands)})
}

func cutHome(word string) (home, rest string) {
	for _, home := range []string{"~", "$HOME", `"$HOME"`, "${HOME}"} {
		if rest, ok := strings.CutPrefix(word, home); ok && (rest == "" || rest[0] == '/') {
			return home, rest
		}
	}
	return "", word
}
