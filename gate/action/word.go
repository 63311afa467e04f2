package action

import (
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// opaque reports whether nothing at all is known of a word.
func opaque(w call.Word) bool { return w != "" && strings.Trim(string(w), call.Hole) == "" }

func hasPrefix(w call.Word, prefix string) bool { return strings.HasPrefix(string(w), prefix) }

func cut(w call.Word, sep string) (before, after call.Word, found bool) {
	b, a, found := strings.Cut(string(w), sep)
	return call.Word(b), call.Word(a), found
}

func words(args []call.Arg) []call.Word {
	ws := make([]call.Word, len(args))
	for i, arg := range args {
		ws[i] = arg.Word
	}
	return ws
}

// emptied returns the arguments as they are if unknown text turns out empty, or
// nil if that changes nothing. It is the second reading of a call whose first
// makes no sense, as in "-R $x acme/widgets pr merge". A hole before a flag
// stays, since it is a value.
func emptied(args []call.Arg) []call.Arg {
	var out []call.Arg
	for i, arg := range args {
		beforeValue := i+1 < len(args) && (args[i+1].Word == "-" || !hasPrefix(args[i+1].Word, "-"))
		switch bare := call.Word(arg.Bare()); {
		case beforeValue && arg.Spread && bare == "":
			continue
		case hasPrefix(bare, "-") && (beforeValue || !hasPrefix(arg.Word, "-")):
			arg.Word = bare
		}
		out = append(out, arg)
	}
	if slices.Equal(out, args) {
		return nil
	}
	return out
}

// maxPath is longer than any path that a system takes in one piece.
const maxPath = 4096

// join returns the path that name stands for in dir.
func join(dir, name call.Word) call.Word {
	if len(dir) > maxPath { // keeps a long chain of -C options linear
		dir = call.Unknown
	}
	if !hasPrefix(name, "/") && !hasPrefix(name, call.Hole) {
		name = dir + "/" + name
	}
	if strings.Contains(string(name), "..") {
		return name // only the file system can say where a link's parent is
	}
	return call.Word(path.Clean(string(name)))
}

// read returns what a call would read from a file, or from its input for "-".
func read(c call.Call, name call.Word) call.Word {
	switch {
	case name == "-":
		return c.Stdin
	case c.File == nil:
		return call.Unknown
	}
	return c.File(name)
}

// withVar returns a copy of env in which v replaces any change of that name.
func withVar(env []call.Var, v call.Var) []call.Var {
	env = slices.DeleteFunc(slices.Clone(env), func(old call.Var) bool { return old.Name == v.Name })
	return append(env, v)
}

// splitAlias splits an alias as git and gh do, without a shell: at white space,
// with quotes and backslashes. It fails on an open quote. Only gh has comments.
func splitAlias(text call.Word, comments bool) (args []call.Arg, ok bool) {
	var (
		word   []byte
		inWord bool
		quote  byte
	)
	text += " "
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case quote == 0 && strings.IndexByte(" \t\r\n", b) >= 0:
			if inWord {
				args = append(args, call.Arg{Word: call.Word(word)})
			}
			word, inWord = word[:0], false
			continue
		case comments && !inWord && b == '#':
			comment, _, _ := cut(text[i:], "\n")
			i += len(comment)
			continue
		case quote == 0 && (b == '\'' || b == '"'):
			quote = b
		case quote != 0 && b == quote:
			quote = 0
		case b == '\\' && quote != '\'':
			i++
			word = append(word, text[i])
		default:
			word = append(word, b)
		}
		inWord = true
	}
	return args, !inWord
}
