package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/files"
)

// A pattern is the command of a forbid entry or of an exception. Its holes stand
// for any text.
type pattern struct {
	program string
	env     []call.Var
	// path holds the words before the first option: the subcommand. The rest
	// may stand anywhere in a call.
	path, rest []string
	// exact marks an exception, which nothing unknown can meet.
	exact bool
}

// A usage is a call, with its arguments in their usual spelling.
type usage struct {
	call.Call
	args      []call.Arg
	inherited config.Env
}

// newPattern reads the call that a command makes. A "*" stands for any text, and
// an argument that is one asks for nothing.
func newPattern(c call.Call) pattern {
	wild := func(w call.Word) call.Word { return call.Word(strings.ReplaceAll(string(w), "*", call.Hole)) }
	c.Args = withoutRunner(c.Args)
	p := pattern{program: path.Base(string(c.Args[0].Word))}
	for _, v := range c.Env {
		v.Value = wild(v.Value)
		p.env = append(p.env, v)
	}
	var words []string
	for _, arg := range respell(call.Call{Dir: call.Unknown}, p.program, c.Args[1:]) {
		if word := wild(arg.Word); word != call.Unknown {
			words = append(words, string(word))
		}
	}
	// Before plain operands "--" says nothing, except to git, for which they are then paths.
	if i := slices.Index(words, "--"); i >= 0 && i+1 < len(words) && !slices.ContainsFunc(words[i+1:], isOption) && p.program != "git" {
		words = slices.Delete(words, i, i+1)
	}
	split := slices.IndexFunc(words, isOption)
	if split < 0 {
		split = len(words)
	}
	if start, isList := listStart(p.program, words); isList {
		split = min(split, start)
	}
	p.path, p.rest = words[:split], words[split:]
	return p
}

// withoutRunner drops a package runner such as npx, since the program does the
// same under any of them.
func withoutRunner(args []call.Arg) []call.Arg {
	skip := 0
	switch program := string(args[0].Word); {
	case call.OneOf(program, "npx pnpx bunx uvx"):
		skip = 1
	case len(args) > 1 && call.OneOf(program+"/"+string(args[1].Word), "npm/exec pnpm/exec pnpm/dlx yarn/exec yarn/dlx pipx/run"):
		skip = 2
	}
	if skip == 0 || skip == len(args) || strings.ContainsAny(string(args[skip].Word), "*"+call.Hole) || isOption(string(args[skip].Word)) {
		return args
	}
	name, _, _ := strings.Cut(path.Base(string(args[skip].Word)), "@")
	return append(call.Literal(name), args[skip+1:]...)
}

func isOption(word string) bool { return len(word) > 1 && word[0] == '-' }

func (p pattern) matches(u usage) bool {
	for _, want := range p.env {
		value := u.getenv(want.Name)
		if !want.Value.Covers(string(value)) && (p.exact || !value.Covers(want.Value.Bare())) || value == "" && want.Value != "" {
			return false
		}
	}
	if !p.exact && slices.ContainsFunc(u.options(), func(a call.Arg) bool { return doesNothing(a) && !slices.Contains(p.rest, string(a.Word)) }) {
		return false
	}
	return p.hasRest(u) && p.hasPath(u)
}

// unknownVariable names a variable that only may have the pattern's value, or is "".
func (p pattern) unknownVariable(u usage) string {
	for _, want := range p.env {
		if !want.Value.Covers(string(u.getenv(want.Name))) {
			return want.Name
		}
	}
	return ""
}

func (u usage) getenv(name string) call.Word {
	v, changed := u.Lookup(name)
	switch {
	case !changed:
		return call.Word(u.inherited.Get(name))
	case v.Unset:
		return ""
	}
	return v.Value
}

func isDashes(a call.Arg) bool { return a.Word == "--" }

// options returns the arguments before "--".
func (u usage) options() []call.Arg {
	if i := slices.IndexFunc(u.args, isDashes); i >= 0 {
		return u.args[:i]
	}
	return u.args
}

func doesNothing(a call.Arg) bool {
	return call.OneOf(string(a.Word), "--help -help --dry-run --dry-run=true --dry-run=client --dry-run=server")
}

func (p pattern) hasRest(u usage) bool {
	options := u.options()
	for _, word := range p.rest {
		var has bool
		switch {
		case word == "--": // and something after it
			has = len(options)+1 < len(u.args)
		case isOption(word):
			has = hasOption(options, word)
		default:
			has = slices.ContainsFunc(u.args, func(a call.Arg) bool {
				return p.names(word, a, u.Dir) || isOption(string(a.Word)) && call.Word(call.Hole+"="+word).Covers(string(a.Word))
			})
		}
		if !has {
			return false
		}
	}
	return true
}

// hasPath reports whether the operands begin with the pattern's path. Nothing
// says which options take a value, so the word after each one may be that.
func (p pattern) hasPath(u usage) bool {
	words, mayBeValue := p.path, false
	for _, a := range u.args {
		switch word := string(a.Word); {
		case len(words) == 0:
			return true
		case p.names(words[0], a, u.Dir):
			words, mayBeValue = words[1:], false
		case isOption(word):
			mayBeValue = !strings.Contains(word, "=") && word != "--"
		case a.Word == call.Unknown, strings.HasPrefix(word, "+"): // options too, or cargo's +nightly
			mayBeValue = false
		case mayBeValue:
			mayBeValue = false
		default:
			return false
		}
	}
	return len(words) == 0
}

// names reports whether an argument is a word of the pattern, or the same file.
func (p pattern) names(word string, a call.Arg, dir call.Word) bool {
	want, got := call.Word(word), a.Word
	climbs := strings.Contains(string(got), "../")
	switch {
	case want.Covers(string(got)) && (!p.exact || !climbs):
		return true
	case got == "" || isOption(string(got)) || climbs && !got.Known():
		return false
	case want.Known() && !p.exact && (a.Pattern == "*" || strings.HasSuffix(string(a.Pattern), "/*")):
		got = a.Pattern[:len(a.Pattern)-1] + "." // all that a directory holds
	}
	// A wildcard in an entry is not held against where the call happens to run,
	// or /* would name every file.
	if dir != "" && dir.Known() && (want.Known() || p.exact) {
		want, got = files.Abs(dir, want), files.Abs(dir, got)
	}
	return call.Word(path.Clean(string(want))).Covers(path.Clean(string(got)))
}

func hasOption(args []call.Arg, option string) bool {
	name, value, valued := strings.Cut(option, "=")
	var letters strings.Builder
	for i, a := range args {
		word := string(a.Word)
		if call.Word(option).Covers(word) || !valued && strings.HasPrefix(word, option+"=") && word != option+"=false" ||
			valued && word == name && i+1 < len(args) && call.Word(value).Covers(string(args[i+1].Word)) {
			return true
		}
		if isCluster(word) {
			letters.WriteString(word[1:])
		}
	}
	return isCluster(option) && strings.Trim(option[1:], letters.String()) == ""
}

// isCluster tells -rf from a long option with one dash, such as -destroy.
func isCluster(word string) bool {
	const mostLetters = 4
	return isOption(word) && len(word) <= 1+mostLetters && onlyLetters(word[1:])
}

func onlyLetters(s string) bool {
	return strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
}
