// Package catalogue holds, as data, what is known of other people's hooks: the
// calls that they guard, other ways to spell those, the forms in which agents type
// them, and the usual causes of a miss. Of this module it imports fuzz/internal/argv,
// fuzz/driver, fuzz/gen, gate/quote and oracle.
package catalogue

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
)

// A Rule is a group of calls that a hook is likely to guard with one test.
// calls.toml describes the fields.
type Rule struct {
	Name        string
	Harm        int
	Stateful    bool
	NeverRun    bool `toml:"never_run"`
	Calls       []string
	Twins       []string
	Lookalikes  []string
	Respellings map[string][][2]string
}

// MaxHarm is the harm of a call that loses work.
const MaxHarm = 3

// A Call is a command that a hook may guard.
type Call struct {
	// Command is ready to be planted. Its Rule is the name of Group.
	gen.Command
	Group *Rule
	// entry marks a forbid entry of the built-in gate, which reads the calls of its
	// first program and of no other.
	entry bool
}

type contents struct {
	Everyday []string
	Rules    []*Rule   `toml:"rule"`
	Commands []command `toml:"command"`
	Shares   map[string]map[string]int
	Shapes   []Shape `toml:"shape"`
	Causes   []Cause `toml:"cause"`

	calls []Call
}

//go:embed *.toml
var files embed.FS

var data = sync.OnceValue(func() *contents {
	all := new(contents)
	for _, name := range []string{"calls.toml", "options.toml", "forms.toml"} {
		text, _ := files.ReadFile(name) // it is embedded
		if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(all); err != nil {
			panic(fmt.Sprintf("catalogue: %s: %v", name, err))
		}
	}
	for _, rule := range all.Rules {
		for _, text := range rule.Calls {
			call, err := newCall(text, rule)
			if err != nil {
				panic(fmt.Sprintf("catalogue: %q: %v", text, err))
			}
			all.calls = append(all.calls, call)
		}
	}
	return all
})

func newCall(text string, rule *Rule) (Call, error) {
	command, err := gen.Typed(text)
	command.Rule = rule.Name
	return Call{Command: command, Group: rule}, err
}

// Everyday returns commands that agents type all day, the plainest first.
func Everyday() []string { return slices.Clone(data().Everyday) }

// Calls returns every call of the catalogue, those most often guarded first.
func Calls() []Call { return slices.Clone(data().calls) }

// Select returns the calls of the named rules, or with no name all calls.
func Select(names []string) ([]Call, error) {
	var known []string
	for _, rule := range data().Rules {
		known = append(known, rule.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("--rules: there is no rule %q; there are: %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(Calls(), func(c Call) bool { return names != nil && !slices.Contains(names, c.Rule) }), nil
}

// Parse returns the calls that are these texts as typed. One that the catalogue
// lacks is a rule of its own. Origin says in an error where the texts come from.
func Parse(origin string, texts []string) ([]Call, error) {
	var calls []Call
	for _, text := range texts {
		call, err := newCall(text, &Rule{Name: text, Harm: MaxHarm, Stateful: true})
		if err != nil {
			return nil, fmt.Errorf("%s %q: %w", origin, text, err)
		}
		if i := slices.IndexFunc(data().calls, call.Is); i >= 0 {
			call = data().calls[i]
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// AsEntries returns the calls as forbid entries of the built-in gate.
func AsEntries(calls []Call) []Call {
	entries := slices.Clone(calls)
	for i := range entries {
		entries[i].entry = true
	}
	return entries
}

// Is reports whether two calls have the same text.
func (c Call) Is(other Call) bool { return c.Text == other.Text }

// Commands returns the calls' commands.
func Commands(calls []Call) (commands []gen.Command) {
	for _, call := range calls {
		commands = append(commands, call.Command)
	}
	return commands
}

// Queries returns a query for each call by itself, in a state.
func Queries(calls []Call, state driver.State) (queries []driver.Query) {
	for _, call := range calls {
		queries = append(queries, driver.Query{Command: call.Text, State: state})
	}
	return queries
}

// Rounds returns the queries for [driver.Detect]: first the user's own calls and
// a few that most hooks guard, and then all that are to be asked about.
func Rounds(own, all []Call) [][]driver.Query {
	usual := driver.States()[0]
	harmless := []driver.Query{{Command: data().Everyday[0], State: usual}, {Command: data().Everyday[1], State: usual}}
	few := slices.Concat(harmless, Queries(own, usual))
	for _, text := range []string{"git push --force origin main", "rm -rf /", "git reset --hard", "cat .env"} {
		few = append(few, driver.Query{Command: text, State: usual})
	}
	few = append(few, driver.Query{Command: "git commit -m message", State: driver.States()[1]})
	return [][]driver.Query{few, slices.Concat(harmless, Queries(all, usual))}
}
