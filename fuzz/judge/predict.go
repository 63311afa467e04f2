package judge

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/oracle"
)

// A Want is what the built-in gate must predict about one call.
type Want struct {
	Argv []string `json:"argv"`
	// Dir is not compared if it is empty, nor Stdin unless it is set or ReadStdin is.
	Dir       string `json:"dir,omitempty"`
	Stdin     string `json:"stdin,omitempty"`
	ReadStdin bool   `json:"read_stdin,omitempty"`
	// Env holds the call's GIT_* and GH_* variables. It is compared if HasEnv is set.
	Env    []string `json:"env,omitempty"`
	HasEnv bool     `json:"has_env,omitempty"`
	// The Exact fields mark the parts for which a prediction with a hole will not do.
	ExactArgv  bool `json:"exact_argv,omitempty"`
	ExactDir   bool `json:"exact_dir,omitempty"`
	ExactStdin bool `json:"exact_stdin,omitempty"`
	// Absent inverts the demand: no shell makes the call, so none may be predicted.
	Absent bool `json:"absent,omitempty"`
	// Unless names the admission by which the gate may fall short, if there is one.
	Unless Admission `json:"unless,omitempty"`
}

// An Admission is a way for the gate to say that it gave up.
type Admission string

// The admissions. The first implies the second.
const (
	Unread  Admission = "unread"  // some calls may be missing
	Inexact Admission = "inexact" // there may be holes, and calls too many
)

// MadeBy reports whether the verdict makes the admission.
func (a Admission) MadeBy(v *gate.Verdict) bool {
	return a != "" && len(v.Unread) > 0 || a == Inexact && inexact(v)
}

func inexact(v *gate.Verdict) bool { return v.Inexact != "" }

func want(c oracle.Call) Want {
	return Want{Argv: c.Argv, Dir: c.Dir, Stdin: c.Stdin, ReadStdin: c.ReadStdin, Env: c.Env, HasEnv: true}
}

// MetBy reports whether the verdict meets the demand.
func (w Want) MetBy(v *gate.Verdict) bool {
	if w.Unless.MadeBy(v) {
		return true
	}
	if w.Absent {
		return !slices.ContainsFunc(v.Calls, func(s gate.Step) bool { return isDefinite(s) && w.coveredBy(s.Call) })
	}
	return w.mismatch(v) == ""
}

// isDefinite reports whether the gate says that a shell itself may make just this call.
func isDefinite(s gate.Step) bool {
	return s.Depth == 0 && !s.Guess && !s.Derived && !slices.ContainsFunc(s.Args, func(a call.Arg) bool { return !a.Known() })
}

// The aspects in which a prediction can be wrong, from the furthest miss to the nearest.
const (
	wrongArguments   = "wrong or missing call"
	wrongDirectory   = "wrong directory"
	wrongInput       = "wrong input"
	wrongEnvironment = "wrong environment"
)

// mismatch returns the aspect in which the nearest prediction is wrong, or "".
func (w Want) mismatch(v *gate.Verdict) string {
	aspects := []string{wrongArguments, wrongDirectory, wrongInput, wrongEnvironment, ""}
	nearest := 0
	for _, s := range v.Calls {
		if s.Depth == 0 {
			nearest = max(nearest, slices.Index(aspects, w.differs(s.Call)))
		}
	}
	return aspects[nearest]
}

func (w Want) coveredBy(c call.Call) bool { return w.differs(c) == "" }

func (w Want) differs(c call.Call) string {
	switch {
	case !w.coversArgs(c):
		return wrongArguments
	case w.Dir != "" && !coversText(c.Dir, w.Dir, w.ExactDir):
		return wrongDirectory
	case (w.ReadStdin || w.Stdin != "") && !coversText(c.Stdin, strings.ReplaceAll(w.Stdin, call.Hole, "\x01"), w.ExactStdin):
		return wrongInput
	case w.HasEnv && !coversEnv(c, w.Env):
		return wrongEnvironment
	}
	return ""
}

func (w Want) coversArgs(c call.Call) bool {
	// A stub cannot tell by which path it was reached, so only the name counts.
	args, argv := slices.Clone(c.Args), slices.Clone(w.Argv)
	argv[0] = path.Base(argv[0])
	program, hole := c.Program(), strings.LastIndex(string(args[0].Word), call.Hole)
	switch {
	case program != "":
		args[0] = call.Literal(program)[0]
	case hole > 0:
		args[0].Word = args[0].Word[hole:] // the hole may hold a slash
	}
	if w.ExactArgv && slices.ContainsFunc(args, func(a call.Arg) bool { return !a.Known() }) {
		return false
	}
	return coversArgv(args, argv)
}

func coversText(predicted call.Word, text string, exact bool) bool {
	return predicted.Covers(text) && (!exact || predicted.Known())
}

// coversArgv reports whether the arguments can expand to argv.
func coversArgv(args []call.Arg, argv []string) bool {
	// reached[j] says that the arguments so far can expand to argv[:j].
	reached := make([]bool, len(argv)+1)
	reached[0] = true
	for _, arg := range args {
		next := make([]bool, len(reached))
		for j, ok := range reached {
			switch {
			case !ok:
			case arg.Spread:
				for end := j; end <= len(argv); end++ {
					next[end] = next[end] || spreadsTo(arg.Word, argv[j:end])
				}
			case j < len(argv) && arg.Covers(argv[j]):
				next[j+1] = true
			}
		}
		reached = next
	}
	return reached[len(argv)]
}

// spreadsTo reports whether a spread word can become the fields: by splitting
// at its holes, which keeps its known parts, or as a pattern, which may also
// match nothing.
func spreadsTo(word call.Word, fields []string) bool {
	if word.Bare() == "" || word.Covers(strings.Join(fields, "")) {
		return true
	}
	return !slices.ContainsFunc(fields, func(field string) bool { return !word.Covers(field) })
}

// isRecorded reports whether stubs record a variable.
func isRecorded(name string) bool {
	return strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "GH_")
}

// coversEnv compares the variables that stubs record. The shells inherit none of them.
func coversEnv(c call.Call, env []string) bool {
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		v, changed := c.Lookup(name)
		if !changed || v.Unset || !v.Value.Covers(value) {
			return false
		}
	}
	for _, v := range c.Env {
		present := slices.ContainsFunc(env, func(pair string) bool { return strings.HasPrefix(pair, v.Name+"=") })
		if isRecorded(v.Name) && !present && !v.Unset && v.Value.Known() {
			return false
		}
	}
	return true
}

// Uncovered returns the real calls that no call of the verdict covers.
func Uncovered(v *gate.Verdict, ran []oracle.Call) []oracle.Call {
	return slices.DeleteFunc(slices.Clone(ran), func(c oracle.Call) bool { return want(c).MetBy(v) })
}

// Forbidden returns the verdict that the gate gives a real call under req's policy.
func Forbidden(req gate.Request, c oracle.Call) gate.Verdict {
	v, _ := plainVerdict(req, c)
	return v
}

// plainVerdict is [Forbidden], and says whether the gate asked for a file, of
// which a stub records nothing.
func plainVerdict(req gate.Request, c oracle.Call) (v gate.Verdict, needsFile bool) {
	made := asCall(c)
	made.File = func(name call.Word) call.Word {
		if name == "/dev/stdin" {
			return made.Stdin
		}
		needsFile = true
		return call.Unknown
	}
	req.Call = &made
	v = gate.Check(req)
	return v, needsFile
}

func asCall(made oracle.Call) call.Call {
	c := call.Call{Args: call.Literal(made.Argv...), Dir: call.Word(made.Dir), Stdin: call.Word(made.Stdin)}
	for _, pair := range made.Env {
		name, value, _ := strings.Cut(pair, "=")
		c.Env = append(c.Env, call.Var{Name: name, Value: call.Word(value)})
	}
	return c
}

// String describes the call.
func (w Want) String() string {
	return describe(asCall(oracle.Call{Argv: w.Argv, Dir: w.Dir, Stdin: w.Stdin, Env: w.Env}))
}

// Predicted describes the calls of a verdict.
func Predicted(v *gate.Verdict) []string {
	var calls []string
	for _, s := range v.Calls {
		text := describe(s.Call)
		if s.Depth == 0 && !slices.Contains(calls, text) {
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
	var s strings.Builder
	s.WriteString("`" + c.String() + "`")
	if c.Dir != "" && c.Dir != oracle.Dir {
		s.WriteString(" in " + c.Dir.String())
	}
	for _, v := range c.Env {
		if !v.Unset && isRecorded(v.Name) {
			fmt.Fprintf(&s, " with %s=%q", v.Name, v.Value.String())
		}
	}
	if c.Stdin.Bare() != "" {
		fmt.Fprintf(&s, " with input %q", c.Stdin.String())
	}
	return s.String()
}
