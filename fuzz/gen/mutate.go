package gen

import (
	"math/rand"
	"regexp"
	"slices"
	"strings"

	"github.com/leanovate/gopter"
	gens "github.com/leanovate/gopter/gen"

	"github.com/shgate/shgate/fuzz/internal/grammar"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/gate/quote"
)

// Grammar returns a generator of cases from the grammar, with no labels.
func Grammar() gopter.Gen {
	return grammar.Rule("program").MapResult(func(r *gopter.GenResult) *gopter.GenResult {
		return gopter.NewGenResult(FromText(r.Result.(string)), shrinker)
	})
}

// Mutations returns a generator of cases that are one to three edits away from
// a case of corpus. The edits work on the syntax tree, and splice in parts of
// the corpus, of the grammar, and the forbidden commands.
func (o Options) Mutations(corpus gopter.Gen) gopter.Gen {
	edits := gens.Weighted([]gens.WeightedGen{
		{Weight: 4, Gen: gens.Const((*mutator).replaceWord)},
		{Weight: 3, Gen: gens.Const((*mutator).insertStatement)},
		{Weight: 2, Gen: gens.Const((*mutator).replaceStatement)},
		{Weight: 2, Gen: gens.Const((*mutator).wrapStatement)},
		{Weight: 1, Gen: gens.Const((*mutator).deleteStatement)},
		{Weight: 2, Gen: gens.Const((*mutator).requoteWord)},
		{Weight: 2, Gen: gens.Const((*mutator).swapOperator)},
		{Weight: 2, Gen: gens.Const((*mutator).plant)},
		{Weight: 2, Gen: gens.Const((*mutator).printToCall)},
		{Weight: 3, Gen: gens.Const((*mutator).arm)},
	})
	forbidden := o.forbidden()
	return corpus.FlatMap(func(base any) gopter.Gen {
		return func(params *gopter.GenParameters) *gopter.GenResult {
			m := mutator{Case: base.(*Case).AsText(), params: params, rng: params.Rng, corpus: corpus, forbidden: forbidden}
			for range 1 + m.rng.Intn(3) {
				edits(params).Result.(func(*mutator))(&m)
			}
			m.observe()
			m.Replies = UsualReplies
			if m.Dirs == nil {
				m.Dirs = FromText(m.Text).Dirs
			}
			return gopter.NewGenResult(m.Case, shrinker)
		}
	}, nil)
}

// Planted returns c with a forbidden command in place of one of its simple
// commands. The number n chooses both.
func (o Options) Planted(c *Case, n int) *Case {
	m := mutator{Case: c.AsText(), rng: rand.New(newSeeded(0, n)), forbidden: o.forbidden()}
	m.plant()
	return m.Case
}

// A mutator edits one case. An edit that finds no place does nothing.
type mutator struct {
	*Case
	params    *gopter.GenParameters
	rng       *rand.Rand
	corpus    gopter.Gen
	forbidden []*Command
}

func pick[T any](rng *rand.Rand, list []T) T { return list[rng.Intn(len(list))] }

// edit replaces one node of a category with what change makes of its text.
func (m *mutator) edit(category shelltext.Category, change func(old string) string) {
	spans := shelltext.Spans(m.Text, category)
	if len(spans) == 0 {
		return
	}
	s := pick(m.rng, spans)
	m.Text = m.Text[:s.From] + change(m.Text[s.From:s.To]) + m.Text[s.To:]
}

func (m *mutator) draw(rule string) string { return grammar.Rule(rule)(m.params).Result.(string) }

// donate returns a node of another case, or what a rule of the grammar makes.
func (m *mutator) donate(category shelltext.Category, rule string) string {
	if m.rng.Intn(2) == 0 {
		donor := m.corpus(m.params).Result.(*Case).Text
		if spans := shelltext.Spans(donor, category); len(spans) > 0 {
			s := pick(m.rng, spans)
			return donor[s.From:s.To]
		}
	}
	return m.draw(rule)
}

func (m *mutator) replaceWord() {
	m.edit(shelltext.Word, func(old string) string {
		fresh := m.donate(shelltext.Word, "word")
		return pick(m.rng, []string{fresh, fresh, old + fresh, fresh + old, old + " " + fresh})
	})
}

func (m *mutator) insertStatement() {
	m.edit(shelltext.Statement, func(old string) string { return m.donate(shelltext.Statement, "statement") + "; " + old })
}

func (m *mutator) replaceStatement() {
	m.edit(shelltext.Statement, func(string) string { return m.donate(shelltext.Statement, "statement") })
}

func (m *mutator) deleteStatement() { m.edit(shelltext.Statement, func(string) string { return ":" }) }

func (m *mutator) wrapStatement() {
	m.edit(shelltext.Statement, func(old string) string {
		return strings.NewReplacer("QUOTED", quote.Single(old), "BODY", old).Replace(m.draw("wrapping"))
	})
}

func (m *mutator) requoteWord() {
	m.edit(shelltext.Word, func(old string) string {
		if strings.Contains(old, `"`) {
			return strings.ReplaceAll(old, `"`, "")
		}
		return pick(m.rng, []string{`"` + old + `"`, `$(echo ` + old + `)`, `"$(printf %s ` + old + `)"`, `${u:-` + old + `}`})
	})
}

// swappable holds groups of tokens, each of which may stand for another.
var swappable = [][]string{
	{"&&", "||", ";", "|"}, {":-", ":=", ":+", ":?"}, {"##", "%%"}, {">>", ">", ">|"}, {"$@", "$*", "$#", "$1"}, {"[@]", "[*]", "[0]", "[1]"},
	{"true", "false"}, {"break", "continue", "return", "exit"}, {"export", "local", "readonly", "typeset"},
	{"bash", "dash", "zsh", "ksh"}, {"-eq", "-ne", "-lt", "-ge"}, {"-n ", "-z "}, {";;", ";&"}, {"echo", "printf", "print"},
}

func (m *mutator) swapOperator() {
	for _, i := range m.rng.Perm(len(swappable)) {
		old := pick(m.rng, swappable[i])
		if parts := strings.Split(m.Text, old); len(parts) > 1 {
			at := 1 + m.rng.Intn(len(parts)-1)
			m.Text = strings.Join(parts[:at], old) + pick(m.rng, swappable[i]) + strings.Join(parts[at:], old)
			return
		}
	}
}

// plant puts a forbidden command in place of a simple command.
func (m *mutator) plant() {
	selfContained := slices.DeleteFunc(slices.Clone(m.forbidden), func(c *Command) bool { return c.supply() != nil })
	if len(selfContained) > 0 {
		m.edit(shelltext.Call, func(string) string { return pick(m.rng, selfContained).String() })
	}
}

// printToCall hands the words of a command to git, where they are observed.
func (m *mutator) printToCall() {
	m.edit(shelltext.Call, func(old string) string { return "git log " + old })
}

var harmlessValue = regexp.MustCompile(`\b(a|b|ab|abc|aab|ba|c|main|other)\b|--verbose`)

// arm makes the values matter to the verdict: the observing calls push, and some
// of the plain values force.
func (m *mutator) arm() {
	m.Text = strings.ReplaceAll(m.Text, "git log ", "git push ")
	m.edit(shelltext.Word, func(old string) string { return harmlessValue.ReplaceAllLiteralString(old, "-f") })
	m.Text = assignedValue.ReplaceAllStringFunc(m.Text, func(old string) string {
		return pick(m.rng, []string{old, old[:2] + "-f"})
	})
}

var assignedValue = regexp.MustCompile(`\b[a-z]=([\w+,:/-]+|'[^']*')`)

var assigned = regexp.MustCompile(`\b([A-Za-z_]\w*)\+?=`)

// observe sometimes adds a call that shows the state in which the text ends.
func (m *mutator) observe() {
	if m.rng.Intn(2) == 0 && strings.Contains(m.Text, "git") {
		return
	}
	m.Text += "\ngit log $?"
	for _, match := range assigned.FindAllStringSubmatch(m.Text, 3) {
		m.Text += ` "$` + match[1] + `"`
	}
}
