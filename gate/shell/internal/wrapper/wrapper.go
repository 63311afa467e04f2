// Package wrapper models the programs that run their arguments as a command,
// such as env, sudo and xargs. It says what they would run, and runs nothing.
package wrapper

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/printer"
)

// A Host is what the models need of the analysis that runs them.
type Host interface {
	printer.Analysis
	// ReadInput takes all that is left of the standard input.
	ReadInput() string
	ReadFile(path string) string
	// Expand expands the variables in text.
	Expand(text string) string
	// Matters reports whether a program is watched or is a shell.
	Matters(program string) bool
}

// A Plan is what a wrapper does.
type Plan struct {
	// Commands run one after another.
	Commands []Command
	// Output, unless it is "", stands for all that is printed.
	Output string
	// Repeats says that each command runs any number of times.
	Repeats bool
	// TakesInput says that the commands do not get the standard input.
	TakesInput bool
}

// A Command is a program that a wrapper runs.
type Command struct {
	Args []hole.Field
	// Dir is where it runs, if not in the wrapper's own directory.
	Dir string
	// ClearEnv empties the environment; Unset and then Set change it.
	ClearEnv bool
	Unset    []string
	Set      []string // NAME=value
	// Guess marks a reading of the arguments that is not the likely one.
	Guess bool
}

// Read returns what a program does with its arguments, if it runs them.
func Read(h Host, program string, args []hole.Field) (Plan, bool) {
	switch program {
	case "xargs", "gxargs":
		return xargs(h, args), true
	case "parallel":
		return parallel(h, args), true
	case "find", "gfind":
		return find(h, args), true
	case "tmux":
		return tmux(args), true
	case "nix":
		i := slices.IndexFunc(args, func(f hole.Field) bool { return call.OneOf(f.Text, "-c --command") })
		return Plan{Commands: []Command{{Args: args[i+1:]}}}, i >= 0
	}
	for i := range table {
		if !call.OneOf(program, table[i].names) {
			continue
		}
		if plan, ok := table[i].read(h, args); ok {
			return plan, true
		}
	}
	return Plan{}, false
}

// Named returns the plan of a wrapper of which only the name is known. Its
// command is taken to start at the first word that matters.
func Named(h Host, args []hole.Field) Plan {
	i := slices.IndexFunc(args, func(f hole.Field) bool { return h.Matters(hole.Base(f.Text)) })
	c := Command{Args: args[max(i, 0):]}
	c.takeAssignments()
	return Plan{Commands: []Command{c}, Output: hole.Unknown}
}

// Suspects returns the commands that stand among the arguments of a program
// that is not known, and so may be a wrapper.
func Suspects(h Host, program string, args []hole.Field) (commands []Command) {
	for i, f := range args {
		name := hole.Base(f.Text)
		// Too many programs have a subcommand "install".
		if name == "install" || !h.Matters(name) {
			continue
		}
		if runsNothing(program) {
			return nil
		}
		h.Spend(len(args) - i)
		c := Command{Args: args[i:], Guess: true}
		for j := i - 1; j >= 0 && isAssignment(args[j].Text); j-- {
			c.Set = append(c.Set, args[j].Text)
		}
		commands = append(commands, c)
	}
	return commands
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && syntax.ValidName(name)
}

// script returns the arguments that have sh run text.
func script(text string) []hole.Field { return hole.Words("sh", "-c", "--", text) }

func (c *Command) takeAssignments() {
	for len(c.Args) > 0 && strings.Contains(c.Args[0].Text, "=") {
		c.Set, c.Args = append(c.Set, c.Args[0].Text), c.Args[1:]
	}
}

// A reading is one way to divide a wrapper's arguments.
type reading struct {
	host Host
	// flags are the options known to take no value.
	flags string
	// unlikely is set once a word is taken that could have been the command.
	unlikely bool
}

// takesValue goes both ways on an option that is not listed.
func (r *reading) takesValue(option, value string) bool {
	if call.OneOf(option, r.flags) || strings.HasPrefix(value, "-") || runsNothing(hole.Base(value)) || r.host.Choose(2) == 0 {
		return false
	}
	r.unlikely = true
	return true
}

// read follows a row of the table, unless the arguments hold no command for it.
func (w *row) read(h Host, args []hole.Field) (Plan, bool) {
	r := reading{host: h, flags: w.flags + " " + w.idle + " help version"}
	opts, rest, ok := w.divide(&r, args)
	// An unknown word before the command may be any part of the wrapper's arguments.
	own := args[:min(len(args)-len(rest)+1, len(args))]
	if (w.verbs == "" || ok) && (slices.ContainsFunc(own, isSpread) || w.names == "env" && opts.Has("S", "split-string")) && h.Rare("this use of a wrapper") {
		return anything(), true
	}
	if !ok {
		return Plan{}, false
	}
	if opts.Has("help", "version") || opts.Has(strings.Fields(w.idle)...) || len(rest) > 0 && call.OneOf(rest[0].Text, w.own) {
		return Plan{Output: hole.Unknown}, true
	}
	c := Command{Args: rest}
	if r.unlikely {
		for _, f := range args[:len(args)-len(rest)] {
			if runsNothing(f.Text) {
				return Plan{Output: hole.Unknown}, true
			}
			c.Guess = c.Guess || h.Matters(hole.Base(f.Text))
		}
	}
	c.Dir, _ = opts.Value(strings.Fields(w.chdir)...)
	if w.names == "env" {
		c.envOptions(h, opts)
	}
	if w.assigns {
		c.takeAssignments()
	}
	text, scripted := opts.Value(strings.Fields(w.script)...)
	switch {
	case scripted:
		c.Args = script(text)
	case len(c.Args) == 0 && (w.shell == "*" || opts.Has(strings.Fields(w.shell)...)):
		c.Args = hole.Words("sh")
	case len(c.Args) == 0:
		return Plan{}, false
	case w.joins && !opts.Has("x", "exec"):
		c.Args = script(hole.Join(c.Args, " "))
	case w.packages:
		c.Args = slices.Concat(hole.Words(programOf(c.Args[0].Text)), c.Args[1:])
	}
	plan := Plan{Commands: []Command{c}}
	if w.talks {
		plan.Output = hole.Unknown
	}
	return plan, true
}

// divide returns a wrapper's options and its command.
func (w *row) divide(r *reading, args []hole.Field) (opts getopt.Options, command []hole.Field, ok bool) {
	spec := getopt.Spec{Short: w.short, Long: w.long, Unlisted: r.takesValue}
	if w.verbs != "" {
		isVerb := func(f hole.Field) bool { return call.OneOf(f.Text, w.verbs) }
		if !slices.ContainsFunc(args, isVerb) {
			return nil, nil, false
		}
		opts, args = spec.Parse(args)
		if len(args) == 0 || !isVerb(args[0]) {
			return nil, nil, false
		}
		for len(args) > 0 && isVerb(args[0]) {
			args = args[1:]
		}
	}
	if w.dashes {
		end := slices.IndexFunc(args, func(f hole.Field) bool { return f.Text == "--" })
		if end < 0 {
			end = len(args)
		}
		more, operands := getopt.ParseAnywhere(args[:end], w.short, w.long)
		operands = slices.DeleteFunc(operands, func(f hole.Field) bool { return f.Text == "-" })
		// Further operands may be a script, or a command without the dashes.
		ok = end < len(args) || more.Has(strings.Fields(w.script)...) || len(operands) == 0 || len(operands) == 1 && w.operand
		return append(opts, more...), args[min(end+1, len(args)):], ok
	}
	more, args := spec.Parse(args)
	opts = append(opts, more...)
	if len(args) > 0 && w.operand && (!w.optional || !r.host.Matters(hole.Base(args[0].Text))) {
		more, args = spec.Parse(args[1:]) // flock takes -c after its file
		opts = append(opts, more...)
	}
	return opts, args, true
}

// programOf returns the program of a package such as @scope/name@1 or name==1.
func programOf(pkg string) string {
	if strings.HasPrefix(pkg, "@") {
		pkg = hole.Base(pkg)
	}
	if i := strings.IndexAny(pkg, "@=<>"); i > 0 {
		return pkg[:i]
	}
	return pkg
}

// envOptions applies the options that are env's alone.
func (c *Command) envOptions(h Host, opts getopt.Options) {
	if len(c.Args) > 0 && c.Args[0].Text == "-" {
		c.ClearEnv, c.Args = true, c.Args[1:]
	}
	for _, o := range opts {
		switch o.Name {
		case "i", "ignore-environment":
			c.ClearEnv = true
		case "u", "unset":
			c.Unset = append(c.Unset, o.Value)
		case "S", "split-string":
			if strings.Contains(o.Value, "${") {
				o.Value = h.Expand(o.Value)
			}
			var more getopt.Options
			more, c.Args = getopt.Parse(slices.Concat(quotedWords(o.Value, blanks), c.Args), "uCS", "")
			c.envOptions(h, slices.DeleteFunc(more, func(o getopt.Option) bool { return o.Name == "S" }))
		}
	}
}

func isSpread(f hole.Field) bool { return f.Spread }

// anything is the plan of a wrapper whose command is unknown.
func anything() Plan { return Plan{Commands: []Command{{Args: []hole.Field{hole.AnyFields}}}} }
