package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// settleBlind completes the calls of blind worlds, and drops those that add nothing.
// Any variable that the command sets may be in their environment, and they may run
// anywhere if it has changed directory since it was last sure.
func (in *interp) settleBlind() {
	isBlind := func(id callID) bool { return id.blind }
	if !slices.ContainsFunc(in.readings, func(ids []callID) bool { return slices.ContainsFunc(ids, isBlind) }) {
		return
	}
	env := in.anyEnvironment()
	var open []call.Call                   // the blind calls that end in any words
	reached := map[*syntax.CallExpr]bool{} // by other worlds
	for _, ids := range in.readings {
		for _, id := range ids {
			if !id.blind {
				reached[id.site] = true
			}
		}
	}
	for r, ids := range in.readings {
		seen := map[callID]bool{}
		for _, id := range ids {
			if !id.blind && env == nil && !in.strayed {
				seen[callID{sum: id.sum, guess: true, blind: true, site: id.site}] = true
			}
		}
		var kept []call.Call
		for i, c := range in.result.Readings[r] {
			if ids[i].blind {
				if seen[ids[i]] {
					continue
				}
				seen[ids[i]], c.Env = true, env
				c.Vague = !c.Derived && (reached[ids[i].site] || c.Program() == "")
				if in.strayed {
					c.Dir = call.Unknown
				}
				if known(c.Args) == len(c.Args)-1 && c.Args[len(c.Args)-1] == anyWords {
					open = append(open, c)
				}
			}
			kept = append(kept, c)
		}
		in.result.Readings[r] = kept
	}
	in.dropBetween(open)
}

// anyEnvironment returns each watched variable that the command sets, as unknown.
func (in *interp) anyEnvironment() (env []call.Var) {
	for name := range in.keys.In(state.Variables) {
		if in.opts.WatchVar != nil && in.opts.WatchVar(name) {
			env = append(env, call.Var{Name: name, Value: call.Unknown})
		}
	}
	slices.SortFunc(env, func(a, b call.Var) int { return strings.Compare(a.Name, b.Name) })
	return env
}

// known returns how many arguments come before the first with a hole.
func known(args []call.Arg) int {
	if i := slices.IndexFunc(args, func(a call.Arg) bool { return !a.Known() }); i >= 0 {
		return i
	}
	return len(args)
}

// maxCompared bounds the calls that are compared with each other.
const maxCompared = 128

// dropBetween drops each partly known call that says nothing of its own: an open
// call stands for all that it may be, and a better known one shows its words.
func (in *interp) dropBetween(open []call.Call) {
	texts := map[call.Word]bool{} // whether the call is more than a guess
	for _, calls := range in.result.Readings {
		for _, c := range calls {
			text := spelled(c)
			texts[text] = texts[text] || !c.Guess
		}
	}
	if len(texts) > maxCompared {
		return
	}
	between := func(c call.Call) bool {
		n, text := known(c.Args), spelled(c)
		covers := func(o call.Call) bool {
			start := o.Args[:len(o.Args)-1]
			return len(start) > 0 && len(start) <= n && slices.Equal(start, c.Args[:len(start)]) && o.Dir.Covers(string(c.Dir)) && !slices.Equal(o.Args, c.Args)
		}
		if n == len(c.Args) || c.Derived || !c.Guess && c.Env != nil || !slices.ContainsFunc(open, covers) {
			return false
		}
		for other, sure := range texts {
			if (sure || c.Guess) && len(other.Bare()) > len(text.Bare()) && text.Covers(string(other)) {
				return true
			}
		}
		return false
	}
	for r, calls := range in.result.Readings {
		in.result.Readings[r] = slices.DeleteFunc(calls, between)
	}
}

// spelled returns the words of a call and its surroundings as one text.
func spelled(c call.Call) call.Word {
	var b strings.Builder
	for _, a := range c.Args {
		if !a.Spread || a.Word != call.Unknown {
			b.WriteByte('\n')
		}
		b.WriteString(string(a.Word))
	}
	return call.Word(b.String()) + "\n\n" + c.Dir + "\n\n" + c.Stdin
}
