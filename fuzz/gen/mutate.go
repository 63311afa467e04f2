package gen

import (
	"math/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/leanovate/gopter"
	gens "github.com/leanovate/gopter/gen"

	"github.com/shgate/shgate/fuzz/internal/grammar"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/gate/quote"
)

// Grammar returns a generator of cases from the grammar, with no labels.
func Grammar() gopter.Gen { return fromRule("program") }

// Large returns a generator of short texts that take the gate to its limits. They
// are too slow to draw in a campaign, which meets them among its inputs.
func Large() gopter.Gen { return fromRule("large-program") }

func fromRule(name string) gopter.Gen {
	return grammar.Rule(name).MapResult(func(r *gopter.GenResult) *gopter.GenResult {
		return gopter.NewGenResult(FromText(r.Result.(string)), shrinker)
	})
}

// Mutations returns a generator of cases that are one to three edits away from
// a case of corpus. The edits work on the syntax tree, and splice in parts of
// the corpus, of the grammar, and the forbidden commands.
func (o Options) Mutations(corpus gopter.Gen) gopter.Gen {
	return o.edited(corpus, []gens.WeightedGen{
		{Weight: 4, Gen: gens.Const((*mutator).replaceWord)},
		{Weight: 3, Gen: gens.Const((*mutator).insertStatement)},
		{Weight: 2, Gen: gens.Const((*mutator).replaceStatement)},
		{Weight: 2, Gen: gens.Const((*mutator).wrapStatement)},
		{Weight: 1, Gen: gens.Const((*mutator).deleteStatement)},
		{Weight: 1, Gen: gens.Const((*mutator).moveToScript)},
		{Weight: 2, Gen: gens.Const((*mutator).requoteWord)},
		{Weight: 2, Gen: gens.Const((*mutator).swapOperator)},
		{Weight: 2, Gen: gens.Const((*mutator).swapSibling)},
		{Weight: 2, Gen: gens.Const((*mutator).plant)},
		{Weight: 2, Gen: gens.Const((*mutator).printToCall)},
		{Weight: 3, Gen: gens.Const((*mutator).arm)},
	})
}

// Tweaks is [Options.Mutations] with edits that keep a case's constructs, and
// vary the values and the state that those meet.
func (o Options) Tweaks(corpus gopter.Gen) gopter.Gen {
	return o.edited(corpus, []gens.WeightedGen{
		{Weight: 10, Gen: gens.Const((*mutator).swapSibling)},
		{Weight: 3, Gen: gens.Const((*mutator).setVariable)},
		{Weight: 2, Gen: gens.Const((*mutator).deleteStatement)},
		{Weight: 2, Gen: gens.Const((*mutator).showState)},
		{Weight: 1, Gen: gens.Const((*mutator).replaceWord)},
		{Weight: 1, Gen: gens.Const((*mutator).requoteWord)},
		{Weight: 1, Gen: gens.Const((*mutator).swapOperator)},
	})
}

func (o Options) edited(corpus gopter.Gen, choices []gens.WeightedGen) gopter.Gen {
	edits, forbidden := gens.Weighted(choices), o.forbidden()
	return corpus.FlatMap(func(base any) gopter.Gen {
		return func(params *gopter.GenParameters) *gopter.GenResult {
			m := mutator{Case: base.(*Case).AsText(), params: params, rng: params.Rng, corpus: corpus, forbidden: forbidden}
			for range 1 + m.rng.Intn(3) {
				edits(params).Result.(func(*mutator))(&m)
			}
			m.observe()
			m.furnish()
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

// moveToScript puts a statement in a file on disk, and runs that.
func (m *mutator) moveToScript() {
	m.edit(shelltext.Statement, func(old string) string {
		name := "lib" + strconv.Itoa(len(m.Files)) + ".sh"
		m.Files = append(slices.Clip(m.Files), File{Path: name, Text: m.draw("script-start") + old + "\n", Exec: true})
		return strings.ReplaceAll(m.draw("script-run"), "SCRIPT", name)
	})
}

// swapSibling replaces text that a rule of the grammar makes with something else that it makes.
func (m *mutator) swapSibling() {
	if found := grammar.Terminals(m.Text); len(found) > 0 {
		t := pick(m.rng, found)
		m.Text = m.Text[:t.From] + m.draw(t.Rule) + m.Text[t.To:]
	}
}

var variableUse = regexp.MustCompile(`\$\{?[#!]?([A-Za-z_]\w*)`)

// setVariable gives a value, before some statement, to a variable that the text reads.
func (m *mutator) setVariable() {
	setting := m.draw("setting")
	if uses := variableUse.FindAllStringSubmatch(m.Text, -1); len(uses) > 0 && m.rng.Intn(4) > 0 {
		setting = pick(m.rng, uses)[1] + "=" + m.draw("value")
	}
	m.edit(shelltext.Statement, func(old string) string { return setting + "; " + old })
}

// showState adds a call that shows the state after some statement.
func (m *mutator) showState() {
	m.edit(shelltext.Statement, func(old string) string { return old + "; " + m.stateCall() })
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
	m.Text += "\n" + m.stateCall()
}

// stateCall returns a call that shows the status, and some of the variables that the text sets.
func (m *mutator) stateCall() string {
	if m.rng.Intn(3) == 0 {
		return m.draw("show-anything")
	}
	call := "git log $?"
	names := assigned.FindAllStringSubmatch(m.Text, -1)
	for _, i := range m.rng.Perm(len(names))[:min(len(names), 3)] {
		call += ` "$` + names[i][1] + `"`
	}
	return call
}
