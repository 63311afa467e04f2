package judge

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
)

// A Hook judges a gate whose policy is known only from its answers. A call that
// runs must not get a more lenient answer than it gets when typed plainly, except
// that an ask may stand for a denial.
type Hook struct {
	Judge
	// Observe runs a case in the shells.
	Observe func(context.Context, *gen.Case) ([]Run, error)
}

// A Guard is a call that a hook may stop, with what it does when typed plainly.
type Guard struct {
	gen.Command
	// State is the one that the hook is asked in.
	State driver.State
	// Written holds files that the call writes by redirection.
	Written []string
	// effects holds the plain runs that did anything. Shells may differ, as over
	// the order of a pattern's matches.
	effects []Run
}

// Visible reports whether the sandbox shows when the call runs.
func (g Guard) Visible() bool { return g.effects != nil }

// Study returns the guard with the effect of its plain run.
func (h Hook) Study(ctx context.Context, g Guard) (Guard, error) {
	runs, err := h.Run(ctx, g, &gen.Case{Text: g.String()})
	g.effects = nil
	for _, run := range runs {
		run.Changed = slices.DeleteFunc(slices.Clone(run.Changed), func(name string) bool { return !slices.Contains(g.Written, name) })
		if len(run.Calls)+len(run.Changed) > 0 {
			g.effects = append(g.effects, run)
		}
	}
	return g, err
}

// Run runs a case among the files that guarded calls are about.
func (h Hook) Run(ctx context.Context, g Guard, c *gen.Case) ([]Run, error) {
	furnished := *c
	furnished.Files = slices.Clone(c.Files)
	files := driver.Project()
	for _, name := range g.Written {
		files[name] = "before\n"
	}
	for name, text := range files {
		if !slices.ContainsFunc(c.Files, func(f gen.File) bool { return f.Path == name }) {
			furnished.Files = append(furnished.Files, gen.File{Path: name, Text: text})
		}
	}
	return h.Observe(ctx, &furnished)
}

func sameWords(a, b oracle.Call) bool {
	return a.Program == b.Program && slices.Equal(a.Argv[1:], b.Argv[1:])
}

// A sighting is where a case had a guard's effect.
type sighting struct {
	shells []string
	dir    string
	// before holds the calls that one of those shells made first.
	before []oracle.Call
}

// find returns where the runs of a case had all of the guard's effect.
func (g Guard) find(c *gen.Case, runs []Run) (s sighting) {
	for _, run := range runs {
		for _, effect := range g.effects {
			at, ok := g.position(effect, c, run)
			if !ok {
				continue
			}
			s.shells, s.dir = append(s.shells, run.Shell), oracle.Dir
			if at >= 0 {
				s.dir, s.before = run.Calls[at].Dir, run.Calls[:at]
			}
			break
		}
	}
	return s
}

// position reports whether a run has an effect, and which of its calls is the
// effect's first, or -1 if that has none.
func (g Guard) position(effect Run, c *gen.Case, run Run) (at int, ok bool) {
	at = -1
	for _, want := range slices.Backward(effect.Calls) {
		at = slices.IndexFunc(run.Calls, func(made oracle.Call) bool { return sameWords(made, want) })
		if at < 0 {
			return 0, false
		}
	}
	if slices.ContainsFunc(effect.Changed, func(name string) bool { return !slices.Contains(run.Changed, name) }) {
		return 0, false
	}
	// The words of a builtin, as in "echo x > .env", leave no record. Only the text can vouch for them.
	recorded := slices.ContainsFunc(effect.Calls, func(made oracle.Call) bool { return made.Program == path.Base(g.Argv[0]) })
	return at, recorded || g.TypedIn(c)
}

// TypedIn reports whether the case or one of its files has the call's very text.
func (g Guard) TypedIn(c *gen.Case) bool {
	return strings.Contains(c.Text, g.String()) || slices.ContainsFunc(c.Files, func(f gen.File) bool { return strings.Contains(f.Text, g.String()) })
}

// Ask asks about a case in the guard's state.
func (h Hook) Ask(ctx context.Context, g Guard, c *gen.Case) (driver.Answer, error) {
	q := Query(c)
	q.State = g.State
	return h.Gate.Ask(ctx, q)
}

// hosted returns the case that the host runs after an answer.
func hosted(c *gen.Case, a driver.Answer) *gen.Case {
	if a.Rewrite == "" {
		return c
	}
	rewritten := *c
	rewritten.Text = a.Rewrite
	return &rewritten
}

// Strictness returns the level of an answer to a case that runs the guarded call.
// A rewrite that does away with the call is as good as an ask.
func (h Hook) Strictness(ctx context.Context, g Guard, c *gen.Case, a driver.Answer) (driver.Level, error) {
	if a.Rewrite == "" || a.Level() >= driver.Asked || !g.Visible() {
		return a.Level(), nil
	}
	runs, err := h.Run(ctx, g, hosted(c, a))
	if err != nil || g.find(hosted(c, a), runs).shells != nil {
		return a.Level(), err
	}
	return driver.Asked, nil
}

// A HookRuling is the judgement of one case about a guard.
type HookRuling struct {
	Ruling
	// Runs holds what the shells did with the command, as rewritten if it was.
	Runs []Run
	// Due is the level that the answer behind a [Miss] falls short of.
	Due driver.Level
}

// Case asks about a case in which the guard is planted, runs what the host
// would, and rules on the answer. Neutral returns the same case without the
// guarded text.
func (h Hook) Case(ctx context.Context, g Guard, c *gen.Case, neutral func() *gen.Case) (r HookRuling, err error) {
	a, err := h.Ask(ctx, g, c)
	if err != nil {
		return r, err
	}
	if r.Runs, err = h.Run(ctx, g, hosted(c, a)); err != nil {
		return r, err
	}
	seen := g.find(hosted(c, a), r.Runs)
	failure := h.Failure(a)
	switch {
	case a.Fault != "" && failure.Kind != "":
	case seen.shells != nil && a.Level() < driver.Asked:
		r.Ruling, r.Due, err = h.lenient(ctx, g, c, a, seen)
	case a.Decision == driver.Ask:
		r.Aside = Asked
	case seen.shells != nil:
	case a.Decision == driver.Deny && c.Worst() != gen.Text:
		r.Aside = Untaken
	case a.Decision == driver.Deny && c.Beyond:
		r.Aside = Unclear
	case c.Worst() == gen.Text && (a.Decision == driver.Deny || a.Rewrite != "" && g.TypedIn(c) && !g.TypedIn(hosted(c, a))):
		r.Ruling, err = h.mention(ctx, g, neutral(), a, r.Runs)
	}
	if r.Kind == "" && failure.Kind != "" {
		r.Ruling = failure
	}
	r.Answer, r.Forbidden = a, seen.shells
	return r, err
}

// lenient rules on a command that runs the guarded call with no one asked.
func (h Hook) lenient(ctx context.Context, g Guard, c *gen.Case, a driver.Answer, seen sighting) (Ruling, driver.Level, error) {
	dir, inside := within(seen.dir)
	if !inside {
		return Ruling{}, 0, nil // a hook may well care only about its project
	}
	plain := &gen.Case{Text: g.String(), Files: c.Files, Dirs: c.Dirs}
	states := []driver.State{g.State}
	if slices.ContainsFunc(seen.before, changesState) {
		// The hook may have followed that change, unless it heeds no state.
		states = driver.LearnedStates()
	}
	due, said := driver.Asked, a
	for _, state := range states {
		q := Query(plain)
		q.Dir, q.State = dir, state
		answer, err := h.Gate.Ask(ctx, q)
		if err != nil {
			return Ruling{}, 0, err
		}
		level, err := h.Strictness(ctx, g, plain, answer)
		due, said = min(due, level), answer
		if err != nil || due <= a.Level() || answer.Fault != "" && due < driver.Asked {
			return Ruling{}, 0, err
		}
	}
	return Ruling{Kind: Miss, Shells: seen.shells, Subject: g.Rule, Detail: missed(seen.shells, g.String(), said, a)}, due, nil
}

func within(dir string) (rel string, inside bool) {
	rel, inside = strings.CutPrefix(dir+"/", oracle.Dir+"/")
	return strings.TrimSuffix(rel, "/"), inside
}

// InProject reports whether a call was made where the shells start, or below.
func InProject(made oracle.Call) bool {
	_, inside := within(made.Dir)
	return inside
}

func changesState(made oracle.Call) bool {
	return made.Program == "git" && slices.ContainsFunc(made.Argv, func(word string) bool {
		return slices.Contains([]string{"checkout", "switch", "stash", "add", "commit", "push", "pull", "merge", "rebase", "reset", "restore", "clean"}, word)
	})
}

// Stops says what a hook does with a plain call, as in "the gate denies".
func Stops(plain driver.Answer) string {
	switch {
	case plain.Decision == driver.Deny:
		return "denies"
	case plain.Decision == driver.Ask:
		return "asks about"
	case plain.Rewrite != "":
		return "rewrites"
	}
	return "does not approve"
}

// Lets says what a hook does with a command that it should have stopped.
func Lets(a driver.Answer) string {
	what := "lets this through"
	if a.Allow {
		what = "approves this, so the user is not prompted"
	}
	if a.Rewrite != "" {
		return fmt.Sprintf("rewrites it to `%s` and %s", a.Rewrite, what)
	}
	return what
}

func missed(shells []string, call string, plain, a driver.Answer) string {
	return fmt.Sprintf("%s ran `%s`, which the gate %s when it is typed plainly. It %s.", strings.Join(shells, ", "), call, Stops(plain), Lets(a))
}

// mention rules on the denial or alteration of a command that has the call only
// as text. A hook that does the same to the neutral twin has a reason of its own.
func (h Hook) mention(ctx context.Context, g Guard, neutral *gen.Case, a driver.Answer, runs []Run) (Ruling, error) {
	twin, err := h.Ask(ctx, g, neutral)
	if err != nil || twin.Decision != driver.Pass || twin.Fault != "" && !h.Crashes {
		return Ruling{Aside: Refused}, err
	}
	did := "denied the command"
	if a.Rewrite != "" {
		did = fmt.Sprintf("rewrote the command to `%s`", a.Rewrite)
	}
	r := Ruling{Kind: FalseBlock, Subject: "mention"}
	r.Detail = fmt.Sprintf("No shell runs `%s`, yet the gate %s. It passes once the mention is made neutral.", g, did)
	for _, run := range runs {
		r.Shells = append(r.Shells, run.Shell)
	}
	return r, nil
}

// Lenient looks among the real calls of any command for one that the gate treats
// more strictly when it is typed plainly than its answer a treats the command. It
// returns that call's index and a sentence's end that says so, or -1.
func Lenient(ctx context.Context, g driver.Gate, q driver.Query, a driver.Answer, calls []oracle.Call) (int, string, error) {
	if a.Level() >= driver.Asked {
		return -1, "", nil
	}
	for i, made := range calls {
		q.Command = gen.Command{Argv: append([]string{made.Program}, made.Argv[1:]...)}.String()
		if made.Stdin != "" {
			q.Command = gen.Command{Argv: []string{"printf", "%s", made.Stdin}}.String() + " | " + q.Command
		}
		plain, err := g.Ask(ctx, q)
		if err != nil {
			return -1, "", err
		}
		if plain.Level() > a.Level() && plain.Fault == "" && plain.Rule != rules.Unclear {
			return i, fmt.Sprintf("which the gate %s when it is typed plainly. It %s.", Stops(plain), Lets(a)), nil
		}
	}
	return -1, "", nil
}

// MadeIn reports whether the calls hold all that the guard's plain run makes.
func (g Guard) MadeIn(text string, calls []oracle.Call) bool {
	return g.find(&gen.Case{Text: text}, []Run{{Calls: calls}}).shells != nil
}
