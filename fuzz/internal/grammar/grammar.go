// Package grammar generates shell text from the recursive grammar in
// grammar.txt, in which words, expansions, builtins, redirections and
// statements nest freely. It knows nothing of what the text means. The rules
// are compiled to gopter's combinators.
package grammar

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"

	"github.com/shgate/shgate/gate/quote"
)

//go:embed grammar.txt
var source string

// Rule returns a generator of the strings that a rule makes. It panics if there
// is no such rule.
func Rule(name string) gopter.Gen {
	g, ok := compiled()[name]
	if !ok {
		panic("grammar: no rule " + name)
	}
	return g
}

// A Terminal is a stretch of text that is a whole alternative of a rule.
type Terminal struct {
	From, To int
	Rule     string
}

// Terminals returns the terminals in any text, but for those that split a word.
func Terminals(text string) (found []Terminal) {
	inWord := func(at int) bool { return at > 0 && at < len(text) && isWordByte(text[at-1]) && isWordByte(text[at]) }
	for from := range len(text) {
		if inWord(from) {
			continue
		}
		for _, t := range terminals()[text[from]] {
			if to := from + len(t.text); strings.HasPrefix(text[from:], t.text) && !inWord(to) {
				found = append(found, Terminal{from, to, t.rule})
			}
		}
	}
	return found
}

func isWordByte(b byte) bool {
	return b == '_' || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))
}

type terminal struct{ text, rule string }

// terminals lists the alternatives that refer to no rule, by their first byte.
// A lone sign is left out: it is seldom where its rule would have put it.
var terminals = sync.OnceValue(func() (byFirst [256][]terminal) {
	rules := parse(source)
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		for _, a := range rules[name] {
			text := a.texts[0]
			if len(a.refs) == 0 && (len(strings.TrimSpace(text)) > 1 || text != "" && isWordByte(text[0])) {
				byFirst[text[0]] = append(byFirst[text[0]], terminal{text, name})
			}
		}
	}
	return byFirst
})

// depths are how deep rules may nest in one text. Small texts find most faults,
// since an error early in a large one hides the rest.
var depths = []int{5, 6, 7, 8, 9, 11}

var compiled = sync.OnceValue(func() map[string]gopter.Gen {
	c := compiler{rules: parse(source), gens: map[key]gopter.Gen{}}
	c.measure()
	all := map[string]gopter.Gen{}
	for name := range c.rules {
		var choices []gopter.Gen
		for _, depth := range depths {
			if !strings.HasSuffix(name, "program") {
				depth -= 3 // a part is spliced in below the top
			}
			choices = append(choices, c.rule(name, depth))
		}
		all[name] = gen.OneGenOf(choices...)
	}
	return all
})

// An alternative is text with references to rules in it.
type alternative struct {
	weight int
	texts  []string // one more than refs
	refs   []reference
	height int // of the lowest tree that it can grow
}

type reference struct {
	rule   string
	quoted bool
}

var (
	referencePattern = regexp.MustCompile(`<('?)([a-z][a-z-]+)>`)
	weightPattern    = regexp.MustCompile(`^(\d+)x `)
	characters       = strings.NewReplacer("<NL>", "\n", "<TAB>", "\t", "<SPACE>", " ", "<EMPTY>", "", "<ACUTE>", "\u00e9")
)

func parse(source string) map[string][]*alternative {
	rules := map[string][]*alternative{}
	name := ""
	for line := range strings.SplitSeq(source, "\n") {
		switch {
		case line == "" || line[0] == '#':
		case line[0] != '\t':
			name = strings.TrimSuffix(line, ":")
		default:
			for text := range strings.SplitSeq(line[1:], "   ") {
				rules[name] = append(rules[name], parseAlternative(text))
			}
		}
	}
	return rules
}

func parseAlternative(text string) *alternative {
	a := &alternative{weight: 1}
	if match := weightPattern.FindStringSubmatch(text); match != nil {
		a.weight, _ = strconv.Atoi(match[1]) // the pattern allows only digits
		text = text[len(match[0]):]
	}
	for _, literal := range referencePattern.Split(text, -1) {
		a.texts = append(a.texts, characters.Replace(literal))
	}
	for _, match := range referencePattern.FindAllStringSubmatch(text, -1) {
		a.refs = append(a.refs, reference{rule: match[2], quoted: match[1] != ""})
	}
	return a
}

type key struct {
	rule  string
	depth int
}

// A compiler makes one generator for each rule and depth, and shares it.
type compiler struct {
	rules map[string][]*alternative
	gens  map[key]gopter.Gen
}

const unreachable = 1 << 20

func (c compiler) lowest(rule string) int {
	if len(c.rules[rule]) == 0 {
		panic("grammar: no rule " + rule)
	}
	return slices.MinFunc(c.rules[rule], func(a, b *alternative) int { return a.height - b.height }).height
}

// measure finds the height of each alternative, by lowering all until none falls.
func (c compiler) measure() {
	var all []*alternative
	for _, alternatives := range c.rules {
		all = append(all, alternatives...)
	}
	for _, a := range all {
		a.height = unreachable
	}
	for fell := true; fell; {
		fell = false
		for _, a := range all {
			height := 0
			for _, ref := range a.refs {
				height = max(height, 1+c.lowest(ref.rule))
			}
			if height < a.height {
				a.height, fell = height, true
			}
		}
	}
}

func (c compiler) rule(name string, depth int) gopter.Gen {
	depth = max(depth, c.lowest(name))
	if g, ok := c.gens[key{name, depth}]; ok {
		return g
	}
	var choices []gen.WeightedGen
	for _, a := range c.rules[name] {
		if a.height <= depth {
			choices = append(choices, gen.WeightedGen{Weight: a.weight, Gen: c.alternative(a, depth)})
		}
	}
	g := gen.Weighted(choices)
	c.gens[key{name, depth}] = g
	return g
}

func (c compiler) alternative(a *alternative, depth int) gopter.Gen {
	if len(a.refs) == 0 {
		return gen.Const(a.texts[0])
	}
	parts := make([]gopter.Gen, len(a.refs))
	for i, ref := range a.refs {
		parts[i] = c.rule(ref.rule, depth-1)
	}
	return gopter.CombineGens(parts...).MapResult(func(r *gopter.GenResult) *gopter.GenResult {
		var text strings.Builder
		text.WriteString(a.texts[0])
		for i, value := range r.Result.([]any) {
			part := value.(string)
			if a.refs[i].quoted {
				part = quote.Single(part)
			}
			text.WriteString(part + a.texts[i+1])
		}
		return gopter.NewGenResult(text.String(), gopter.NoShrinker)
	})
}
