package shell

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"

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
	base := baseName(argv[0].Text)
	return !hole.Known(base) || in.watches(base, true)
}

// record notes a call. One with a pattern among its words is noted twice: as
// typed, for when no file matches, and with what may match.
func (in *interp) record(argv []hole.Field) {
	if !in.wanted(argv) {
		return
	}
	c := in.describe(argv)
	var typed []call.Arg
	for i, f := range argv {
		if f.Glob != "" {
			if typed == nil {
				typed = append(typed, c.Args...)
			}
			typed[i] = call.Arg{Word: hole.ToWord(f.Glob), Spread: !hole.Known(f.Glob)}
		}
	}
	if typed != nil {
		unmatched := c
		unmatched.Args = typed
		in.add(unmatched)
	}
	in.add(c)
}

func (in *interp) describe(argv []hole.Field) call.Call {
	in.Spend(28 + len(argv))
	c := call.Call{Args: make([]call.Arg, len(argv)), Env: in.environment(), Guess: in.guess, Script: in.file, Branch: in.branch}
	for i, f := range argv {
		c.Args[i] = call.Arg{Word: hole.ToWord(f.Text), Spread: f.Spread, Pattern: hole.ToWord(f.Pattern)}
		in.pickFile(f.Text)
	}
	// An unknown last part of a directory may be empty.
	c.Dir = call.Word(strings.ReplaceAll(string(hole.ToWord(in.dir())), "/"+call.Hole, call.Hole))
	c.Stdin = hole.ToWord(in.withDisk(in.peek("0")))
	c.File = in.fileReader(argv)
	return c
}

// environment returns the changes that the command has made to it.
func (in *interp) environment() (env []call.Var) {
	for _, name := range in.envNames {
		in.spendOnce(1)
		k := in.keys.Find(state.Variables, name)
		s := in.w.Shell.Get(k)
		if !slices.ContainsFunc(s, state.InEnv) {
			continue
		}
		// Following the alternatives of every variable would multiply them.
		if len(s) > 1 && !strings.HasPrefix(name, "G") && !strings.HasPrefix(name, "SHGATE_") {
			env = append(env, call.Var{Name: name, Value: call.Unknown})
			continue
		}
		switch v := in.variable(name); {
		case !state.InEnv(v):
		case v.Shape == state.Unset:
			env = append(env, call.Var{Name: name, Unset: true})
		default:
			env = append(env, call.Var{Name: name, Value: hole.ToWord(v.Text)})
		}
	}
	return env
}

// resolve asks what a watched program prints, if anything reads it.
func (in *interp) resolve(argv []hole.Field) (string, bool) {
	if in.opts.Resolver == nil || len(argv) == 0 || !in.wanted(argv) || in.w.Shell.Get(state.KeyStdout) == nil {
		return "", false
	}
	return in.opts.Resolver.Output(in.describe(argv), in.calls[:max(len(in.calls)-1, 0)])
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
	for _, arg := range c.Args {
		write(string(arg.Word)+string(arg.Pattern), arg.Spread)
		if text, ok := in.namedFile(string(arg.Word)); ok {
			write(text, true)
		}
	}
	for _, v := range c.Env {
		write(v.Name+"="+string(v.Value), v.Unset)
	}
	write(string(c.Dir), c.Guess)
	write(string(c.Stdin), c.Script != "")
	in.calls, in.callIDs = append(in.calls, c), append(in.callIDs, h.Sum64())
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
	seen         map[uint64]bool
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
