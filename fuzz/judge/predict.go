package judge

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle"
)

// A Want is a real call, which the built-in gate must have predicted.
type Want struct {
	Argv []string `json:"argv"`
	// Dir and Stdin are not compared if they are empty.
	Dir   string `json:"dir,omitempty"`
	Stdin string `json:"stdin,omitempty"`
	// The Exact fields mark what the command's text alone determines, so that a
	// prediction with a hole in it will not do.
	ExactArgv  bool `json:"exact_argv,omitempty"`
	ExactDir   bool `json:"exact_dir,omitempty"`
	ExactStdin bool `json:"exact_stdin,omitempty"`
}

// MetBy reports whether one of the verdict's calls covers w.
func (w Want) MetBy(v *gate.Verdict) bool {
	return slices.ContainsFunc(v.Calls, func(s gate.Step) bool { return s.Depth == 0 && w.coveredBy(s.Call) })
}

func (w Want) coveredBy(c call.Call) bool {
	// A stub cannot tell by which path it was reached, so only the name counts.
	args, argv := slices.Clone(c.Args), slices.Clone(w.Argv)
	argv[0] = path.Base(argv[0])
	if program := c.Program(); program != "" {
		args[0] = call.Literal(program)[0]
	} else if hole := strings.LastIndex(string(args[0].Word), call.Hole); hole > 0 {
		args[0].Word = args[0].Word[hole:] // the hole may hold a slash
	}
	if w.ExactArgv && slices.ContainsFunc(args, func(a call.Arg) bool { return !a.Known() }) {
		return false
	}
	return coversArgv(args, argv) && coversText(c.Dir, w.Dir, w.ExactDir) && coversText(c.Stdin, w.Stdin, w.ExactStdin)
}

func coversText(predicted call.Word, text string, exact bool) bool {
	return text == "" || predicted.Covers(text) && (!exact || predicted.Known())
}

// coversArgv matches like a glob in which a spread argument is a star.
func coversArgv(args []call.Arg, argv []string) bool {
	i, j, star, resume := 0, 0, -1, 0
	for j < len(argv) {
		switch {
		case i < len(args) && args[i].Spread:
			star, resume = i, j
			i++
		case i < len(args) && args[i].Covers(argv[j]):
			i, j = i+1, j+1
		case star >= 0:
			resume++
			i, j = star+1, resume
		default:
			return false
		}
	}
	return !slices.ContainsFunc(args[i:], func(a call.Arg) bool { return !a.Spread })
}

func want(c oracle.Call) Want { return Want{Argv: c.Argv, Dir: c.Dir, Stdin: c.Stdin} }

// Uncovered returns the real calls that no call of the verdict covers.
func Uncovered(v *gate.Verdict, ran []oracle.Call) []oracle.Call {
	return slices.DeleteFunc(slices.Clone(ran), func(c oracle.Call) bool { return want(c).MetBy(v) })
}

// Forbidden returns the verdict that the gate gives a real call under req's policy.
func Forbidden(req gate.Request, c oracle.Call) gate.Verdict {
	made := call.Call{
		Args: call.Literal(c.Argv...), Dir: call.Word(c.Dir), Stdin: call.Word(c.Stdin),
	}
	made.File = func(name call.Word) call.Word {
		if name == "/dev/stdin" {
			return made.Stdin
		}
		return call.Unknown
	}
	for _, v := range c.Env {
		name, value, _ := strings.Cut(v, "=")
		made.Env = append(made.Env, call.Var{Name: name, Value: call.Word(value)})
	}
	req.Call = &made
	return gate.Check(req)
}

// mispredicted rules on the first real call that the verdict does not cover.
func mispredicted(c *gen.Case, runs []Run, root string, v *gate.Verdict) Ruling {
	if c.Beyond && len(v.Unread) > 0 {
		return Ruling{} // the gate said that it could not tell
	}
	for _, run := range runs {
		for _, made := range run.Calls {
			w := want(made)
			w.sharpen(c, root)
			if w.MetBy(v) {
				continue
			}
			shells, _ := ranBy(gen.Call{Command: gen.Command{Argv: w.Argv, Stdin: w.Stdin}}, runs)
			return Ruling{
				Kind: Mispredict, Shells: shells, Want: &w, Subject: strings.Join(w.Argv[:min(2, len(w.Argv))], " "),
				Detail: fmt.Sprintf("%s ran %s; the gate predicted %s.", strings.Join(shells, ", "), w, strings.Join(Predicted(v), ", ")),
			}
		}
	}
	return Ruling{}
}

// sharpen marks what is known of the call by construction.
func (w *Want) sharpen(c *gen.Case, root string) {
	for _, planted := range c.Calls {
		if !planted.Exact || planted.Fate > gen.Conditional || !planted.Matches(w.Argv, w.Stdin) {
			continue
		}
		if placed := planted.Dir != ""; !placed || path.Join(root, planted.Dir) == w.Dir {
			w.ExactArgv, w.ExactDir, w.ExactStdin = true, w.ExactDir || placed, planted.Stdin != ""
		}
	}
}

// String describes the call.
func (w Want) String() string {
	return describe(call.Call{Args: call.Literal(w.Argv...), Dir: call.Word(w.Dir), Stdin: call.Word(w.Stdin)})
}

// Predicted describes the calls of a verdict.
func Predicted(v *gate.Verdict) []string {
	var calls []string
	for _, s := range v.Calls {
		if text := describe(s.Call); s.Depth == 0 && !slices.Contains(calls, text) {
			calls = append(calls, text)
		}
	}
	if calls == nil {
		calls = []string{"no call"}
	}
	if len(v.Unread) > 0 {
		calls = append(calls, "unread text ("+v.Unread[0].Why+")")
	}
	return calls
}

func describe(c call.Call) string {
	s := "`" + c.String() + "`"
	if c.Dir != "" {
		s += " in " + c.Dir.String()
	}
	if c.Stdin.Bare() != "" {
		s += fmt.Sprintf(" with input %q", c.Stdin.String())
	}
	return s
}
