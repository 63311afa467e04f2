package shell

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// watches reports whether calls to a program are wanted. Where all are, it
// answers with all.
func (in *interp) watches(program string, all bool) bool {
	if in.opts.Watch == nil {
		return all
	}
	return in.opts.Watch(program)
}

func (in *interp) wanted(argv []hole.Field) bool {
	base := hole.Base(argv[0].Text)
	return !hole.Known(base) || in.watches(base, true)
}

// record notes a call. One with a pattern among its words is noted twice: as
// typed, for when no file matches, and with what may match.
func (in *interp) record(argv []hole.Field) {
	if !in.wanted(argv) {
		return
	}
	var derived []string
	c := in.describe(argv, func(text string) string {
		derived = in.appendDerived(derived, text)
		return text
	})
	if slices.ContainsFunc(argv, func(f hole.Field) bool { return f.Glob != "" }) {
		unmatched := c
		unmatched.Args = in.args(typedFields(argv), unchanged)
		in.add(unmatched)
	}
	in.add(c)
	if derived != nil {
		in.recordDerived(argv, derived)
	}
}

// anyWords stands for any list of arguments.
var anyWords = call.Arg{Word: call.Unknown, Spread: true}

func unchanged(text string) string { return text }

// describe returns the call that argv makes now. Each text passes through fill.
func (in *interp) describe(argv []hole.Field, fill func(string) string) call.Call {
	in.Spend(28 + len(argv))
	c := call.Call{Args: in.args(argv, fill), Env: in.environment(fill), Guess: in.guess || in.blind(), Script: in.file, Branch: in.branch}
	for _, f := range argv {
		in.pickFile(f.Text)
		if text, ok := in.namedFile(f.Text); ok {
			fill(text)
		}
	}
	// An unknown last part of a directory may be empty.
	c.Dir = call.Word(strings.ReplaceAll(string(hole.ToWord(in.filledDir(fill))), "/"+call.Hole, call.Hole))
	c.Stdin = hole.ToWord(fill(in.withDisk(in.peek("0"))))
	if c.Stdin == call.Unknown && in.w.Shell.Get(state.KeyStdin) != nil {
		in.inexact("a call's input is unknown")
	}
	c.File = in.fileReader(argv, unchanged)
	return c
}

func (in *interp) filledDir(fill func(string) string) string {
	dir := in.dir()
	filled := fill(dir)
	if filled == dir {
		return dir
	}
	return hole.Abs(hole.FromWord(in.opts.Dir), filled)
}

func (in *interp) args(argv []hole.Field, fill func(string) string) []call.Arg {
	args := make([]call.Arg, 0, len(argv))
	for _, f := range argv {
		text := fill(f.Text)
		if text == f.Text || !f.Spread {
			args = append(args, call.Arg{Word: hole.ToWord(text), Spread: f.Spread, Pattern: hole.ToWord(in.patternOf(text))})
			continue
		}
		for word := range strings.FieldsSeq(text) {
			args = append(args, call.Arg{Word: hole.ToWord(word), Spread: !hole.Known(word)})
		}
	}
	if in.w.Mode == state.Exact {
		return args
	}
	return slices.CompactFunc(args, func(a, b call.Arg) bool { return a == anyWords && b == anyWords })
}

// environment returns the changes that the command has made to it.
func (in *interp) environment(fill func(string) string) (env []call.Var) {
	for _, name := range in.envNames {
		in.spendOnce(1)
		k := in.keys.Find(state.Variables, name)
		s := in.w.Shell.Get(k)
		if !slices.ContainsFunc(s, state.InEnv) {
			continue
		}
		// Following the alternatives of every variable would multiply them.
		if len(s) > 1 && (in.opts.WatchVar == nil || !in.opts.WatchVar(name)) {
			env = append(env, call.Var{Name: name, Value: call.Unknown})
			continue
		}
		switch v := in.variable(name); {
		case !state.InEnv(v):
		case v.Shape == state.Unset:
			env = append(env, call.Var{Name: name, Unset: true})
		default:
			env = append(env, call.Var{Name: name, Value: hole.ToWord(fill(v.Text))})
		}
	}
	return env
}

// resolve asks what a watched program prints, if anything reads it.
func (in *interp) resolve(argv []hole.Field) (string, bool) {
	if in.opts.Resolver == nil || len(argv) == 0 || in.blind() || !in.wanted(argv) || in.w.Shell.Get(state.KeyStdout) == nil {
		return "", false
	}
	return in.opts.Resolver.Output(in.describe(argv, unchanged), in.calls[:max(len(in.calls)-1, 0)])
}

// A callID is the same for calls that are the same.
type callID struct {
	sum          uint64
	guess, blind bool
	site         *syntax.CallExpr // the command that makes it
}

var callSeed = sync.OnceValue(maphash.MakeSeed)

// add appends a call, with an identity by which repeats are found.
func (in *interp) add(c call.Call) {
	var h maphash.Hash
	h.SetSeed(callSeed())
	write := func(s string, flag bool) {
		in.Spend(len(s) / 256)
		h.WriteString(s)
		maphash.WriteComparable(&h, len(s))
		maphash.WriteComparable(&h, flag)
	}
	if c.Guess {
		in.inexact("a call is guessed")
	}
	if !c.Dir.Known() || c.Stdin != call.Unknown && !c.Stdin.Known() || slices.ContainsFunc(c.Env, func(v call.Var) bool { return !v.Value.Known() }) {
		in.inexact("a call's surroundings are unknown")
	}
	for _, arg := range c.Args {
		if !arg.Known() {
			in.inexact("a word is unknown")
		}
		write(string(arg.Word)+string(arg.Pattern), arg.Spread)
		if text, ok := in.namedFile(string(arg.Word)); ok {
			write(text, true)
		}
	}
	for _, v := range c.Env {
		write(v.Name+"="+string(v.Value), v.Unset)
	}
	write(string(c.Dir), false)
	write(string(c.Stdin), c.Script != "")
	if len(in.calls) == cap(in.calls) { // append would grow a long list by only a quarter
		in.calls = slices.Grow(in.calls, len(in.calls))
	}
	in.calls, in.callIDs = append(in.calls, c), append(in.callIDs, callID{h.Sum64(), c.Guess, in.blind(), in.site})
}

// repeatCalls notes the calls since an index once more. A loop that changes no
// state is followed once, yet each call in it may come after any other.
func (in *interp) repeatCalls(from int) {
	if len(in.calls)-from > 1 {
		in.Spend(4 * (len(in.calls) - from))
		in.calls, in.callIDs = append(in.calls, in.calls[from:]...), append(in.callIDs, in.callIDs[from:]...)
	}
}

// alternatives keeps runs that exclude each other from noting a call twice.
type alternatives struct {
	in           *interp
	counted, end int // calls before counted are in seen; those before end are of earlier runs
	seen         map[callID]bool
}

func (in *interp) alternativeCalls() alternatives {
	return alternatives{in: in, counted: len(in.calls), end: len(in.calls)}
}

// next ends a run, dropping the calls that earlier runs made too.
func (a *alternatives) next() {
	in := a.in
	if a.end < len(in.calls) && (a.counted < a.end || a.seen != nil) {
		in.Spend(len(in.calls) - a.counted)
		for ; a.counted < a.end; a.counted++ {
			put(&a.seen, in.callIDs[a.counted], true)
		}
		kept := a.end
		for i := a.end; i < len(in.calls); i++ {
			if !a.seen[in.callIDs[i]] {
				in.calls[kept], in.callIDs[kept] = in.calls[i], in.callIDs[i]
				kept++
			}
		}
		in.calls, in.callIDs = in.calls[:kept], in.callIDs[:kept]
	}
	a.end = len(in.calls)
}
