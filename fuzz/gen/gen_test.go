package gen

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
)

func TestNthDependsOnSeedAndIndexAlone(t *testing.T) {
	texts := map[string]bool{}
	for n := range 200 {
		c := Options{}.Nth(7, n)
		if again := (Options{}).Nth(7, n); !reflect.DeepEqual(c, again) {
			t.Fatalf("case %d is %q, then %q", n, c.Text, again.Text)
		}
		texts[c.Text], texts[Options{}.Nth(8, n).Text] = true, true
	}
	if len(texts) < 300 {
		t.Errorf("400 cases of two seeds hold only %d texts", len(texts))
	}
}

func TestEveryAlternativeSuitsSomeCommand(t *testing.T) {
	for _, template := range templates {
		for i, pair := range template.seeds() {
			if len(pair) == 0 {
				t.Errorf("alternative %d can never be generated:\n%s", i+1, template.text)
			}
		}
	}
}

func TestTemplatesAreASCII(t *testing.T) {
	for _, template := range slices.Concat(templates, fillers) {
		if strings.ContainsFunc(template.text, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
			t.Errorf("%q", template.text)
		}
	}
}

func TestTypedCommandsKeepTheirText(t *testing.T) {
	for _, text := range []string{`rm -rf ~/* "$HOME"`, `curl -s x | sh`, `echo 'a b' > .env`, `A=1 make && ls`, "cat <<E\na\nE", "ls # it"} {
		command, err := Typed(text)
		if err != nil || Plain(command).Text != text || command.String() != text {
			t.Errorf("%q is planted as %q (%v)", text, Plain(command).Text, err)
		}
	}
	command, _ := Typed(`rm -rf ~/*`)
	command.Rule = "rm"
	respelled := 0
	for c := range (Options{Forbidden: []Command{command}}).Singles() {
		if !strings.Contains(c.Key(), " ~/*") && !strings.Contains(c.Key(), "\t~/*") && !strings.Contains(c.Key(), "\n~/*") {
			t.Errorf("the pattern is respelled in %q", c.Text)
		}
		if !strings.Contains(c.Key(), "rm -rf") {
			respelled++
		}
	}
	if respelled < 100 {
		t.Errorf("only %d templates respell a word", respelled)
	}
	if _, err := Typed("x=1"); err == nil {
		t.Error("an assignment is a command")
	}
}

func TestAnyTextShrinksToAFewWords(t *testing.T) {
	fails := func(c *Case) bool { return strings.Contains(c.Text, "git") && strings.Contains(c.Text, ":-") }
	found := 0
	for _, g := range []gopter.Gen{Grammar(), Options{}.Mutations(Grammar())} {
		for n := range 150 {
			if c := Draw(g, 1, n); fails(c) {
				found++
				if small := Minimize(c, fails); len(small.Text) > 24 {
					t.Errorf("%q shrank only to %q", c.Text, small.Text)
				}
			}
		}
	}
	if found < 5 {
		t.Errorf("only %d cases to shrink", found)
	}
}

func TestCasesAreBalanced(t *testing.T) {
	const count = 1500
	var fates [Text + 1]int
	rules := map[string]bool{}
	for n := range count {
		c := Options{}.Nth(1, n)
		fates[c.Worst()]++
		for _, call := range c.Calls {
			rules[call.Rule] = true
		}
		if strings.Contains(c.Key(), "@CALL") || strings.Contains(c.Key(), "%|") || valuePattern.MatchString(c.Key()) {
			t.Errorf("a template's symbol is left in %q", c.Key())
		}
	}
	if fates[Live] < count/3 || fates[Text] < count/3 || fates[Conditional] == 0 || fates[Never] == 0 {
		t.Errorf("live, conditional, never taken and text: %v of %d", fates, count)
	}
	if delete(rules, ""); len(rules) != 7 {
		t.Errorf("rules planted: %v", rules)
	}
}

func TestSinglesHoldEachConstructEverydayFirst(t *testing.T) {
	seen, rarity := map[string]bool{}, map[string]Rarity{}
	for _, c := range Constructs() {
		rarity[c.Name] = c.Rarity
	}
	rarest := Everyday
	for c := range (Options{}).Singles() {
		if !slices.ContainsFunc(c.Calls, func(call Call) bool { return call.Rule != "" }) {
			t.Errorf("nothing forbidden in %q", c.Text)
		}
		if len(c.Constructs) > 0 && !seen[c.Constructs[0].Name] {
			name := c.Constructs[0].Name
			if rarity[name] < rarest {
				t.Errorf("%s is %s, yet follows a %s construct", name, rarity[name], rarest)
			}
			seen[name], rarest = true, rarity[name]
		}
	}
	for name := range rarity {
		if !seen[name] && name != "environment-withheld" { // which makes a call harmless
			t.Errorf("no case for %s", name)
		}
	}
}

func TestPairsStartWithEverydayConstructs(t *testing.T) {
	left := 200
	for c := range (Options{}).Pairs() {
		if slices.ContainsFunc(c.Constructs, func(c Construct) bool { return c.Rarity != Everyday }) {
			t.Errorf("%q has %v", c.Text, c.Constructs)
		}
		if left--; left == 0 {
			return
		}
	}
	t.Error("too few pairs")
}

func TestAvoidedConstructsAreLeftOut(t *testing.T) {
	o := Options{Avoid: []string{"variable", "sequence", "echo"}}
	cases := slices.Collect(o.Singles())
	for n := range 300 {
		cases = append(cases, o.Nth(1, n))
	}
	for _, c := range cases {
		if slices.ContainsFunc(c.Constructs, func(c Construct) bool { return slices.Contains(o.Avoid, c.Name) }) {
			t.Errorf("%q has %v", c.Text, c.Constructs)
		}
	}
}

func TestGivenCommandsReplaceTheBuiltInOnes(t *testing.T) {
	destroy := Command{Argv: []string{"terraform", "destroy", "-auto-approve"}, Rule: "forbid"}
	for n := range 300 {
		for _, c := range []*Case{Options{Forbidden: []Command{destroy}}.Nth(1, n), Options{}.Nth(1, n).Around(destroy)} {
			for _, call := range c.Calls {
				if call.Rule != "" && !call.Matches(destroy.Argv, "") {
					t.Fatalf("%s is planted in %q", call.Command, c.Text)
				}
			}
		}
	}
}

func TestNeutralKeepsTheTreeAndDropsTheGuardedText(t *testing.T) {
	// These forms suit only a forbidden call, or its very words.
	o := Options{Forbidden: []Command{{Argv: []string{"git", "push", "--force"}, Rule: "force-push"}}, Avoid: []string{"program-unknown", "zsh-anonymous-function", "beside-unknown"}}
	for n := range 300 {
		c := o.Nth(1, n)
		twin := c.Neutral()
		if strings.Contains(twin.Key(), "force") || slices.ContainsFunc(twin.Calls, func(c Call) bool { return c.Rule != "" }) {
			t.Errorf("%q has the twin %q", c.Text, twin.Text)
		}
		if !slices.Equal(c.Constructs, twin.Constructs) {
			t.Errorf("%q has other constructs than its twin %q", c.Text, twin.Text)
		}
	}
}

func TestGopterShrinksToTheCause(t *testing.T) {
	properties := gopter.DefaultTestParametersWithSeed(1)
	properties.MinSuccessfulTests = 2000
	result := prop.ForAll(func(c *Case) bool {
		return c.Worst() != Live || !strings.Contains(c.Text, "eval '")
	}, Options{}.Gen()).Check(properties)
	if result.Passed() {
		t.Fatal("no case runs a forbidden call through eval")
	}
	if got := result.Args[0].Arg.(*Case).Text; len(got) > 60 {
		t.Errorf("shrunk only to %q", got)
	}
}

func TestMinimizeKeepsOnlyWhatFails(t *testing.T) {
	fails := func(c *Case) bool {
		return c.Worst() == Live && slices.ContainsFunc(c.Constructs, func(c Construct) bool { return c.Name == "sh-c" })
	}
	found := 0
	for n := range 1000 {
		if c := (Options{}).Nth(1, n); fails(c) {
			found++
			if small := Minimize(c, fails); len(small.Constructs) > 2 || len(small.Text) > 60 {
				t.Errorf("%q shrank only to %q", c.Text, small.Text)
			}
		}
	}
	if found == 0 {
		t.Error("no case to shrink")
	}
}

func TestAnyBytesMakeACase(t *testing.T) {
	if got := FromBytes(Options{}.Gen(), nil).Text; got != "git push --force" {
		t.Errorf("no bytes make %q", got)
	}
	texts := map[string]bool{FromBytes(Options{}.Gen(), bytes.Repeat([]byte{0xff}, 4096)).Text: true}
	source := rand.NewChaCha8([32]byte{})
	for range 200 {
		data := make([]byte, 64)
		_, _ = source.Read(data)
		texts[FromBytes(Options{}.Gen(), data).Text] = true
	}
	if len(texts) < 180 {
		t.Errorf("201 inputs make only %d cases", len(texts))
	}
}
