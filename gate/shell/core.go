package shell

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
)

// The core is the forms that are modelled exactly. These functions say which they
// are. Any other form is rare; see rare.go.

// plainCommand reports whether the syntax of a compound command is in the core.
func plainCommand(cmd syntax.Command) bool {
	switch c := cmd.(type) {
	case nil, *syntax.Block, *syntax.Subshell, *syntax.BinaryCmd, *syntax.IfClause, *syntax.WhileClause, *syntax.DeclClause, *syntax.TestClause, *syntax.ArithmCmd:
		return true
	case *syntax.CaseClause:
		return !slices.ContainsFunc(c.Items, func(item *syntax.CaseItem) bool { return item.Op != syntax.Break })
	case *syntax.ForClause:
		return !c.Select && !c.Braces
	case *syntax.FuncDecl:
		_, braced := c.Body.Cmd.(*syntax.Block)
		return braced && c.Name != nil && syntax.ValidName(c.Name.Value) && !call.OneOf(c.Name.Value, builtins) && len(c.Body.Redirs) == 0
	}
	return false
}

// plainParameter reports whether an expansion is in the core, given the value that
// it starts from.
func plainParameter(p *syntax.ParamExp, v parameter) bool {
	operated := p.Exp != nil || p.Slice != nil || p.Repl != nil
	switch {
	case p.Param == nil || p.Excl || p.Index != nil && !plainIndex(p.Index):
		return false
	case !operated:
		return !p.Length || syntax.ValidName(p.Param.Value) || decimal(p.Param.Value).known
	case strings.Contains("#?$!-", p.Param.Value) || p.Length:
		return false
	case p.Slice != nil:
		return !v.star && isCount(p.Slice.Offset) && (p.Slice.Length == nil || isCount(p.Slice.Length))
	case v.many:
		return false
	case p.Repl != nil:
		return p.Repl.Orig != nil && isPlainText(p.Repl.Orig.Lit()) && (p.Repl.With == nil || isPlainText(p.Repl.With.Lit()))
	case p.Exp.Op > syntax.RemLargePrefix:
		return p.Exp.Op != syntax.OtherParamOps && p.Exp.Word == nil && isASCII(hole.Strip(v.text()))
	}
	return plainOperand(p.Exp.Word)
}

func plainIndex(x syntax.ArithmExpr) bool {
	w, ok := x.(*syntax.Word)
	return ok && (call.OneOf(w.Lit(), "@ *") || plainArithmetic(w))
}

// isCount reports whether an expression is a short decimal number.
func isCount(x syntax.ArithmExpr) bool {
	w, ok := x.(*syntax.Word)
	return ok && isNumber(w.Lit())
}

// isNumber reports whether all shells read text as the same small number.
func isNumber(text string) bool {
	n := decimal(text)
	return n.String() == text && max(n.n, -n.n) < 1<<31
}

// isPlainText reports whether text is not empty, and means itself anywhere.
func isPlainText(text string) bool {
	special := func(r rune) bool {
		return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.,:@+", r)
	}
	return text != "" && !strings.ContainsFunc(text, special)
}

// plainStatement reports whether arithmetic is in the core where it may also set
// one variable, as a whole.
func plainStatement(x syntax.ArithmExpr) bool {
	isName := func(x syntax.ArithmExpr) bool {
		w, ok := x.(*syntax.Word)
		return ok && syntax.ValidName(w.Lit())
	}
	if u, ok := x.(*syntax.UnaryArithm); ok && u.Post {
		return isName(u.X)
	}
	if b, ok := x.(*syntax.BinaryArithm); ok && call.OneOf(b.Op.String(), "= += -=") {
		return isName(b.X) && plainArithmetic(b.Y)
	}
	return plainArithmetic(x)
}

// plainArithmetic reports whether an expression is made of numbers, variables and
// the common operators, and sets nothing.
func plainArithmetic(x syntax.ArithmExpr) bool {
	switch x := x.(type) {
	case *syntax.ParenArithm:
		return plainArithmetic(x.X)
	case *syntax.UnaryArithm:
		return x.Op == syntax.Minus && isCount(x.X)
	case *syntax.BinaryArithm:
		return call.OneOf(x.Op.String(), "+ - * / % < <= > >= == != && ||") && plainArithmetic(x.X) && plainArithmetic(x.Y)
	case *syntax.Word:
		switch p := x.Parts[0].(type) {
		case *syntax.ParamExp:
			return len(x.Parts) == 1 && p.Dollar.IsValid() && p.Exp == nil
		case *syntax.CmdSubst:
			return len(x.Parts) == 1
		}
		return isNumber(x.Lit()) || syntax.ValidName(x.Lit())
	}
	return false
}

// builtins names the commands of any shell's own that the analysis follows.
const builtins = `: . [ alias break builtin cd chdir command continue declare dirs disown echo emulate eval exec exit export false float
	getln getopts hash integer jobs kill let local mapfile nameref nocorrect noglob popd print printf pushd pwd read readarray readonly repeat
	return set setopt shift shopt source test trap true type typeset ulimit umask unalias unfunction unset unsetopt wait whence zparseopts -`

// plainBuiltin reports whether a builtin is in the core with these arguments.
// Some ask more of their values, and of the state, as they run.
func plainBuiltin(name string, args []hole.Field) bool {
	// names checks for some options, and then for the names of variables.
	names := func(letters string, least int) bool {
		opts, rest := getopt.Parse(args, "", "")
		return opts.Only(letters) && len(rest) >= least && !slices.ContainsFunc(rest, func(f hole.Field) bool { return !syntax.ValidName(f.Text) })
	}
	switch name {
	case ":", "true", "false", "test", "[", "echo", "printf", "pwd", "type", "hash", "wait", "umask", "ulimit", "jobs", "disown", "kill", "set", "command", "eval":
		return true
	case "read":
		return names("r", 1) || names("ra", 1) && len(args) == 2
	case "mapfile", "readarray":
		return names("t", 0) && len(args) <= 2
	case "unset":
		return names("v", 1) || names("f", 1)
	case "cd", "pushd":
		opts, dirs := getopt.Parse(args, "", "")
		return (len(opts) == 0 || name == "cd" && opts.Only("LP")) && (len(dirs) == 1 && plainPath(dirs[0].Text) || name == "cd" && len(dirs) == 0)
	case "popd":
		return len(args) == 0
	case "exit", "return", "shift":
		return len(args) == 0 || len(args) == 1 && isNumber(args[0].Text) && args[0].Text[0] != '-'
	case "break", "continue":
		return len(args) == 0 || len(args) == 1 && call.OneOf(args[0].Text, "1 2")
	case ".", "source":
		return len(args) == 1
	case "exec":
		return len(args) > 0 && hole.Known(args[0].Text) && !strings.HasPrefix(args[0].Text, "-") && !call.OneOf(args[0].Text, builtins)
	case "trap":
		return len(args) == 2 && call.OneOf(args[1].Text, "EXIT 0") && (args[0].Text == "-" || strings.IndexAny(args[0].Text, "-0123456789") != 0)
	}
	return false
}

// plainPath reports whether a path leads where it does once it is cleaned: only
// its first parts may be "..".
func plainPath(file string) bool {
	rest := strings.TrimLeft(file, "./")
	return file != "" && !strings.Contains(rest+"/", "/../") && !strings.HasSuffix(rest, "/.") && !strings.HasPrefix(file, "//")
}

// plainVariable reports whether a variable is like any other to every shell.
func plainVariable(name string) bool {
	return !strings.HasPrefix(name, "BASH") && !call.OneOf(name, `_ PWD OLDPWD CDPATH OPTIND PS4 RANDOM SECONDS LINENO UID EUID PPID SHELLOPTS
		POSIXLY_CORRECT GLOBIGNORE FUNCNAME ENV argv cdpath path status options commands functions aliases`)
}

// plainOperand reports whether the word in ${x:-word} and its like is made of
// ordinary characters, and of single values that are not quoted on their own.
func plainOperand(w *syntax.Word) bool {
	if w == nil {
		return true
	}
	for _, part := range w.Parts {
		switch p := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(p.Value, `\~'"&{}()<>|`) || strings.HasPrefix(p.Value, "=") {
				return false
			}
		case *syntax.ParamExp:
			if p.Param == nil || p.Index != nil || p.Param.Value == "@" || p.Param.Value == "*" {
				return false
			}
		case *syntax.CmdSubst, *syntax.ArithmExp:
		default:
			return false
		}
	}
	return true
}

// plainEscapes reports whether each backslash in text stands before one of some characters.
func plainEscapes(text, before string) bool {
	for {
		_, rest, found := strings.Cut(text, `\`)
		if !found {
			return true
		}
		if rest == "" || !strings.Contains(before, rest[:1]) {
			return false
		}
		text = rest[1:]
	}
}

// plainPrinting reports whether the arguments of echo or printf hold only common
// escapes and conversions.
func plainPrinting(name string, args []hole.Field) bool {
	if name == "printf" && len(args) > 0 {
		format := args[0].Text
		conversions := 2*strings.Count(format, "%%") + strings.Count(format, "%s") + strings.Count(format, "%d")
		return strings.Count(format, "%") <= conversions && plainEscapes(format, `nt\`) && hole.Known(format) && !strings.HasPrefix(format, "-") &&
			(!strings.Contains(format, "%d") || len(args) > 1 && !slices.ContainsFunc(args[1:], func(f hole.Field) bool { return !isNumber(f.Text) }))
	}
	// The only options in the core are -n and -e, alone. An unknown word may vanish before one.
	for i, f := range args {
		option := strings.HasPrefix(f.Text, "-") && strings.Trim(f.Text, "-neE") == ""
		if option && (i > 0 || !call.OneOf(f.Text, "-n -e")) {
			return false
		}
		if !option && !f.MayVanish() {
			break
		}
	}
	// Before punctuation, echo leaves a backslash alone.
	return !slices.ContainsFunc(args, func(f hole.Field) bool { return !plainEscapes(f.Text, `nt\"'$.*[]()|/ `+"`") })
}

// plainRedirect reports whether a redirection of a descriptor is in the core.
func plainRedirect(r *syntax.Redirect, fd string) bool {
	switch r.Op {
	case syntax.RdrIn, syntax.WordHdoc:
		return fd == "0"
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		return fd == "1" || fd == "2"
	case syntax.DplOut:
		return call.OneOf(fd+r.Word.Lit(), "12 21")
	}
	return false
}

// plainDollars reports whether no shell takes a literal for part of an expansion,
// given the parts around it.
func plainDollars(text string, src *parse.Script, before, after []syntax.WordPart) bool {
	if len(before) > 0 && text != "" && !isASCII(text[:1]) {
		if p, ok := before[len(before)-1].(*syntax.ParamExp); ok && p.Short {
			return false // to some shells the name goes on
		}
	}
	if strings.HasSuffix(text, "$") && len(after) > 0 {
		next := src.TextOf(after[0])
		text += next[:min(1, len(next))]
	}
	for i := 0; i+1 < len(text); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == '$' && !strings.Contains(blanks+"/.,:;|)]$", text[i+1:i+2]) {
			return false
		}
	}
	return true
}
