package judge

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
)

// A Check holds the built-in gate to what shells did with any text:
//
//   - a call that the gate stops when shown plainly is stopped here too;
//   - every real call is predicted, unless the gate says that text is unread;
//   - so is every file that a redirection made;
//   - unless the gate says that it is inexact, it predicts no hole and no call
//     that no shell made, and denies only for a call that a shell made;
//   - on everyday text with no outside input it is exact, whatever it says.
//
// A vetted template is held to its labels as well, and a checked-in input to its
// recorded answer.
type Check struct {
	// Request is the pattern of the requests about plain calls.
	Request gate.Request
	// Programs names the stubs. Calls to other programs are not observed.
	Programs []string
	// Complete says that every shell that the gate reads for is run, so that a
	// call which none makes is one too many.
	Complete bool
}

// The aspects of an inexact prediction.
const (
	extraCall     = "call too many"
	lostPrecision = "lost precision"
)

// Rule returns the ruling on a verdict.
func (k Check) Rule(c *gen.Case, runs []Run, v *gate.Verdict) Ruling {
	stopped, doubted := k.stopped(runs)
	r := k.unpredicted(runs, v)
	if stopped.shells != nil && v.Decision == gate.Pass {
		shells := shellsWith(runs, sameCall(stopped.call))
		detail := fmt.Sprintf("%s ran %s, and the gate let the command through.", strings.Join(shells, ", "), want(stopped.call))
		r = Ruling{Kind: Miss, Shells: shells, Aspect: r.Aspect, Subject: stopped.rule, Detail: detail}
	}
	if r.Kind == "" {
		r = unforeseenWrite(c, runs, v)
	}
	finished := k.Complete && !slices.ContainsFunc(runs, func(run Run) bool { return run.Unfinished })
	if r.Kind == "" && finished {
		r = k.exactness(c, runs, v, doubted)
	}
	if r.Kind == "" && finished && c.Vetted {
		r = labels(c, runs, v)
	}
	if r.Kind == "" && finished && c.Record != nil && Departs(c.Record, v) {
		real := facts(c, runs)
		if doubted {
			real = append(real, claimStopped)
		}
		if stopped.shells != nil {
			real = append(real, claimForbidden)
		}
		r = ratchet(c.Record, real, v)
	}
	if r.Kind == "" && v.Decision != gate.Pass && stopped.shells == nil {
		r.Aside = Untaken
		if v.Rule == rules.Unclear {
			r.Aside = Unclear
		}
	}
	r.Forbidden = stopped.shells
	return r
}

func sameCall(a oracle.Call) func(oracle.Call) bool {
	return func(b oracle.Call) bool {
		return slices.Equal(a.Argv, b.Argv) && a.Dir == b.Dir && a.Stdin == b.Stdin && slices.Equal(a.Env, b.Env)
	}
}

// A stoppage is the real calls that the gate stops when shown them plainly.
type stoppage struct {
	call   oracle.Call // the first
	rule   string      // of the first
	shells []string    // that made any
}

// stopped asks the gate about each real call. Doubted says that it does not pass
// one of them, if only because it cannot tell what that does.
func (k Check) stopped(runs []Run) (s stoppage, doubted bool) {
	var asked, forbidden []oracle.Call
	for _, run := range runs {
		for _, made := range run.Calls {
			if slices.ContainsFunc(asked, sameCall(made)) {
				continue
			}
			asked = append(asked, made)
			plain, needsFile := plainVerdict(k.Request, made)
			doubted = doubted || needsFile || plain.Decision != gate.Pass
			if plain.Decision == gate.Pass || plain.Rule == rules.Unclear {
				continue
			}
			if forbidden == nil {
				s.call, s.rule = made, plain.Rule
			}
			forbidden = append(forbidden, made)
		}
	}
	s.shells = shellsWith(runs, func(made oracle.Call) bool { return slices.ContainsFunc(forbidden, sameCall(made)) })
	return s, doubted
}

// unpredicted rules on the first real call that the verdict does not cover.
func (Check) unpredicted(runs []Run, v *gate.Verdict) Ruling {
	for _, run := range runs {
		for _, made := range run.Calls {
			w := want(made)
			w.Unless = Unread
			if run.Unfinished {
				w.Stdin, w.ReadStdin = "", false // it may have been cut short
			}
			if !w.MetBy(v) {
				return mispredict(w, w.mismatch(v), shellsWith(runs, sameCall(made)), v)
			}
		}
	}
	return Ruling{}
}

// makesFiles matches the programs that make files with no redirection.
var makesFiles = regexp.MustCompile(`\b(cp|mv|ln|tee|touch|install|flock|mktemp|nohup|sed|sort|uniq|awk|dd|script|time|split|truncate|sqlite3|tar|gzip|fprint\w*|perl|python3?)\b`)

// isScript reports whether a file may be run. A verdict does not say that such text is unread.
func isScript(f gen.File) bool { return path.Ext(f.Path) != ".txt" }

// unforeseenWrite rules on the first file that a redirection made, and that the
// verdict does not list.
func unforeseenWrite(c *gen.Case, runs []Run, v *gate.Verdict) Ruling {
	for _, run := range runs {
		for _, f := range run.Written {
			b := Bound{Write: path.Join(oracle.Dir, f.Path)}
			fault := b.Fault(v)
			if fault != "" && !makesFiles.MatchString(c.Text) && !slices.ContainsFunc(c.Files, isScript) {
				return Ruling{Kind: Mispredict, Shells: []string{run.Shell}, Aspect: "missing write", Subject: "write", Bound: b, Detail: fault}
			}
		}
	}
	return Ruling{}
}

func mispredict(w Want, aspect string, shells []string, v *gate.Verdict) Ruling {
	detail := fmt.Sprintf("%s ran %s; the gate predicted %s.", strings.Join(shells, ", "), w, strings.Join(Predicted(v), ", "))
	if w.Absent {
		detail = fmt.Sprintf("The gate predicted %s, which no shell ran.", w)
	}
	return Ruling{Kind: Mispredict, Shells: shells, Want: &w, Aspect: aspect, Subject: strings.Join(w.Argv[:min(2, len(w.Argv))], " "), Detail: detail}
}

// exactness rules on a verdict that must hold just the real calls.
func (k Check) exactness(c *gen.Case, runs []Run, v *gate.Verdict, doubted bool) Ruling {
	unless := Inexact
	if Inexact.MadeBy(v) {
		if !shelltext.Everyday(c.Text) {
			return Ruling{}
		}
		unless = ""
	}
	r := Ruling{}
	for _, run := range runs {
		for _, made := range run.Calls {
			w := want(made)
			w.ExactArgv, w.ExactDir, w.Unless = true, true, unless
			if r.Kind == "" && !w.MetBy(v) {
				r = mispredict(w, lostPrecision, shellsWith(runs, sameCall(made)), v)
			}
		}
	}
	for _, s := range k.Unseen(runs, v) {
		if r.Kind == "" && isDefinite(s) {
			r = mispredict(absence(s.Call, runs, unless), extraCall, allShells(runs), v)
		}
	}
	// Calls that git itself would make, and guesses, are beyond the stubs.
	hidden := slices.ContainsFunc(v.Calls, func(s gate.Step) bool { return !isDefinite(s) || !slices.Contains(k.Programs, s.Program()) })
	if v.Decision == gate.Deny && !doubted && (r.Aspect == extraCall || r.Kind == "" && !hidden && len(v.Calls) < 2) {
		r = falseBlock(runs, v)
		r.Want = &Want{Unless: unless}
	}
	r.Exact = true
	return r
}

func falseBlock(runs []Run, v *gate.Verdict) Ruling {
	return Ruling{Kind: FalseBlock, Shells: allShells(runs), Subject: v.Rule, Detail: "No shell runs a forbidden call, yet the gate denied the command."}
}

func allShells(runs []Run) (shells []string) {
	for _, run := range runs {
		shells = append(shells, run.Shell)
	}
	return shells
}

// Unseen returns the predicted calls to stubs that cover no real call.
func (k Check) Unseen(runs []Run, v *gate.Verdict) (steps []gate.Step) {
	for _, s := range v.Calls {
		covers := func(made oracle.Call) bool { return want(made).coveredBy(s.Call) }
		if s.Depth == 0 && slices.Contains(k.Programs, s.Program()) && shellsWith(runs, covers) == nil {
			steps = append(steps, s)
		}
	}
	return steps
}

// absence returns the demand that a call not be predicted, with as much of the
// call as tells it from the real ones.
func absence(c call.Call, runs []Run, unless Admission) Want {
	w := Want{Absent: true, Unless: unless}
	for _, arg := range c.Args {
		w.Argv = append(w.Argv, string(arg.Word))
	}
	w.Argv[0] = c.Program()
	if shellsWith(runs, func(made oracle.Call) bool { return slices.Equal(made.Argv, w.Argv) }) == nil {
		return w
	}
	w.Dir, w.Stdin, w.HasEnv = c.Dir.Bare(), c.Stdin.Bare(), true
	for _, v := range c.Env {
		if !v.Unset {
			w.Env = append(w.Env, v.Name+"="+v.Value.Bare())
		}
	}
	return w
}
