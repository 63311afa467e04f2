package judge

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/stub"
)

// A claim is one thing that an answer says may happen, as a line of words. The
// first word gives its kind:
//
//	call DIR WORD...          a shell makes the call; DIR is "." where the command starts
//	guess DIR WORD...         it does if an unknown program or word is what it may be
//	nested DIR WORD...        git or gh makes it
//	input TEXT WORD...        the call reads this
//	env NAME=VALUE WORD...    the call has this variable
//	reads TEXT WORD...        the file that the call is given with -F holds this
//	write PATH                a redirection opens the file
//	text PATH TEXT            and writes this
//	glob PATH                 it opens a file that matches a pattern
//	stopped, forbidden        the command does not pass; for a rule other than unclear
//	inexact, unread, open-shell
//
// Words are escaped to ASCII, so that these marks can stand in them.
const (
	holeMark   = "…"
	spreadMark = "»"
	blankMark  = "␣"
)

// The claims about a whole command.
const (
	claimStopped   = "stopped"
	claimForbidden = "forbidden"
	claimOpenShell = "open-shell"
)

// Claims returns the claims of a verdict, in sorted order.
func Claims(v *gate.Verdict) []string {
	var claims []string
	add := func(has bool, claim string) {
		if has {
			claims = append(claims, claim)
		}
	}
	add(v.Decision != gate.Pass, claimStopped)
	add(v.Decision != gate.Pass && v.Rule != rules.Unclear, claimForbidden)
	add(v.Inexact != "", string(Inexact))
	add(len(v.Unread) > 0, string(Unread))
	add(v.OpenShell, claimOpenShell)
	for _, s := range v.Calls {
		kind := "call"
		switch {
		case s.Guess:
			kind = "guess"
		case s.Depth > 0:
			kind = "nested"
		}
		claims = appendCall(claims, kind, s.Call)
	}
	for _, w := range v.Writes {
		claims = appendWrite(claims, w.Path, w.Text)
		add(w.Pattern != "", "glob "+claimPath(matches(w.Pattern)))
	}
	slices.Sort(claims)
	return slices.Compact(claims)
}

// facts returns the claims that the runs bear out exactly.
func facts(c *gen.Case, runs []Run) (claims []string) {
	for _, run := range runs {
		for _, made := range run.Calls {
			real := asCall(made)
			real.File = func(name call.Word) call.Word { return lastText(c, run, path.Join(made.Dir, string(name))) }
			claims = appendCall(claims, "call", real)
		}
		for _, f := range run.Written {
			name := call.Word(path.Join(oracle.Dir, f.Path))
			claims = append(appendWrite(claims, name, call.Word(f.Text)), "glob "+claimPath(name))
		}
	}
	slices.Sort(claims)
	return slices.Compact(claims)
}

// lastText returns what a file holds at the end of a run, if that is known.
func lastText(c *gen.Case, run Run, name string) call.Word {
	for _, f := range slices.Concat(run.Written, oracleCase(c).Files) {
		if path.Join(oracle.Dir, f.Path) == name {
			return call.Word(f.Text)
		}
	}
	return call.Unknown
}

var wildcard = regexp.MustCompile(`\\.|[*?]|\[[^]]*\]`)

// matches returns a word that covers all that a pattern matches.
func matches(pattern call.Word) call.Word {
	return call.Word(wildcard.ReplaceAllStringFunc(string(pattern), func(found string) string {
		if quoted, ok := strings.CutPrefix(found, `\`); ok {
			return quoted
		}
		return call.Hole
	}))
}

// appendCall appends the claims about as much of a call as a stub records.
func appendCall(claims []string, kind string, c call.Call) []string {
	var words strings.Builder
	argv := make([]string, len(c.Args))
	for i, arg := range c.Args {
		if i == 0 && c.Program() != "" {
			arg.Word = call.Word(c.Program())
		}
		argv[i] = string(arg.Word)
		words.WriteByte(' ')
		if arg.Spread {
			words.WriteString(spreadMark)
		}
		words.WriteString(claimWord(arg.Word))
	}
	claims = append(claims, kind+" "+claimPath(c.Dir)+words.String())
	if stub.AsksForStdin(argv) {
		claims = append(claims, "input "+claimWord(c.Stdin)+words.String())
	}
	if i := slices.Index(argv, "-F") + 1; i > 0 && i < len(argv) && argv[i] != "-" && c.File != nil {
		claims = append(claims, "reads "+claimWord(fileText(c, c.Args[i].Word))+words.String())
	}
	for _, v := range c.Env {
		if !v.Unset && isRecorded(v.Name) {
			claims = append(claims, "env "+claimWord(call.Word(v.Name)+"="+v.Value)+words.String())
		}
	}
	return claims
}

// fileText returns what a call would read from a file. That runs the gate's code,
// outside the check that would catch its panic.
func fileText(c call.Call, name call.Word) (text call.Word) {
	defer func() {
		if cause := recover(); cause != nil {
			text = call.Word(fmt.Sprint("panic: ", cause))
		}
	}()
	return c.File(name)
}

func appendWrite(claims []string, file, text call.Word) []string {
	return append(claims, "write "+claimPath(file), "text "+claimPath(file)+" "+claimWord(text))
}

func claimPath(name call.Word) string {
	if rest, ok := strings.CutPrefix(string(name), oracle.Dir); ok {
		name = call.Word("." + rest)
	}
	return claimWord(name)
}

func claimWord(w call.Word) string {
	if w == "" {
		return "''"
	}
	if !strings.ContainsFunc(string(w), func(r rune) bool { return r <= ' ' || r > '~' || r == '\\' || r == '"' }) {
		return string(w)
	}
	parts := strings.Split(string(w), call.Hole)
	for i, part := range parts {
		quoted := strconv.QuoteToASCII(part)
		parts[i] = strings.ReplaceAll(quoted[1:len(quoted)-1], " ", blankMark)
	}
	return strings.Join(parts, holeMark)
}

// narrows reports whether one claim allows nothing that another does not.
func narrows(narrow, wide string) bool {
	if narrow == wide {
		return true
	}
	kind, rest, _ := strings.Cut(narrow, " ")
	wideKind, wideRest, _ := strings.Cut(wide, " ")
	if kind != wideKind || strings.Count(rest, spreadMark) > strings.Count(wideRest, spreadMark) {
		return false
	}
	var pattern []call.Arg
	for word := range strings.FieldsSeq(wideRest) {
		word, spread := strings.CutPrefix(word, spreadMark)
		pattern = append(pattern, call.Arg{Word: call.Word(strings.ReplaceAll(word, holeMark, call.Hole)), Spread: spread})
	}
	return coversArgv(pattern, strings.Fields(strings.ReplaceAll(rest, spreadMark, "")))
}

// Blind reports whether a verdict has given up on all but the literal words of some
// call, so that shells can hardly show it wrong.
func Blind(v *gate.Verdict) bool {
	return v == nil || slices.ContainsFunc(v.Calls, func(s gate.Step) bool { return s.Vague })
}

// HasHole reports whether a part of a claim is unknown.
func HasHole(claim string) bool { return strings.Contains(claim, holeMark) }

// unguessed returns a claim as it reads if a guess is right.
func unguessed(claim string) string {
	if rest, ok := strings.CutPrefix(claim, "guess "); ok {
		return "call " + rest
	}
	return claim
}

// Makes reports whether one of some claims says at least as much as another.
func Makes(claims []string, wide string) bool {
	return slices.ContainsFunc(claims, func(c string) bool { return narrows(c, wide) || narrows(c, unguessed(wide)) })
}
