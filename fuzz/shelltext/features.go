package shelltext

import (
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// Features names what text is made of, in sorted order: its compound commands,
// operators, expansions, and programs with their options. It leaves out what
// nearly every command has: plain assignments and variables, quotes, lists, and
// the calls to git and gh. Two minimal cases with the same features are taken to
// have the same cause.
func Features(text string) []string {
	file, why := parse(text)
	if file != nil {
		return slices.Sorted(maps.Keys(featuresOf(file)))
	}
	if rejected, ok := errors.AsType[syntax.ParseError](why); ok {
		return []string{"unparsed: " + rejected.Text}
	}
	return []string{"unparsed"}
}

func featuresOf(file *syntax.File) map[string]bool {
	f := features{set: map[string]bool{}, functions: map[string]bool{}}
	f.file(file, 0)
	return f.set
}

type features struct {
	set       map[string]bool
	functions map[string]bool
}

func (f features) add(name string) { f.set[name] = true }

func (f features) addIf(has bool, name string) {
	if has {
		f.add(name)
	}
}

// file adds the features of a tree, if there is one, that is depth quotes deep.
func (f features) file(file *syntax.File, depth int) {
	if file == nil {
		return
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		f.command(n, depth)
		f.word(n)
		return true
	})
}

func (f features) command(n syntax.Node, depth int) {
	switch n := n.(type) {
	case *syntax.Stmt:
		f.addIf(n.Negated, "!")
		f.addIf(n.Background, "&")
	case *syntax.BinaryCmd:
		f.addIf(n.Op == syntax.Pipe || n.Op == syntax.PipeAll, n.Op.String())
	case *syntax.Subshell:
		f.add("subshell")
	case *syntax.ForClause:
		_, arithmetic := n.Loop.(*syntax.CStyleLoop)
		f.add("for")
		f.addIf(arithmetic, "for ((")
		f.addIf(n.Select, "select")
	case *syntax.WhileClause:
		f.add("while")
	case *syntax.CaseItem:
		f.add("case")
		f.addIf(n.Op != syntax.Break, n.Op.String())
	case *syntax.FuncDecl:
		f.add("function")
		f.addIf(n.RsrvWord, "function keyword")
		if n.Name != nil {
			f.functions[n.Name.Value] = true
		}
	case *syntax.ArithmCmd, *syntax.LetClause:
		f.add("((")
	case *syntax.TestClause:
		f.add("[[")
	case *syntax.BinaryTest:
		f.add("[[ " + n.Op.String())
	case *syntax.UnaryTest:
		f.add("[[ " + n.Op.String())
	case *syntax.TimeClause:
		f.add("time")
	case *syntax.CoprocClause:
		f.add("coproc")
	case *syntax.Redirect:
		f.add(n.Op.String())
	case *syntax.DeclClause:
		f.add(n.Variant.Value)
		for _, arg := range n.Args {
			if arg.Name == nil && arg.Value != nil {
				f.option(n.Variant.Value, arg.Value.Lit())
			}
		}
	case *syntax.Assign:
		f.addIf(n.Append, "+=")
		f.addIf(n.Array != nil, "array")
		f.addIf(n.Index != nil, "a[i]=")
		if n.Name != nil {
			f.variable(n.Name.Value)
		}
	case *syntax.CallExpr:
		f.call(n, depth)
	}
}

var (
	programName = regexp.MustCompile(`^([a-z][\w-]+|[.[])$`)
	directive   = regexp.MustCompile(`%[-+ #0-9.*]*([a-zA-Z(])`)
)

func (f features) call(n *syntax.CallExpr, depth int) {
	if len(n.Args) == 0 {
		return
	}
	f.addIf(len(n.Assigns) > 0, "prefix assignment")
	name := n.Args[0].Lit()
	switch {
	case name == "":
		f.add("computed program")
		return
	case f.functions[name], slices.Contains([]string{"git", "gh", ":", "true", "false"}, path.Base(name)):
		return
	case !programName.MatchString(path.Base(name)):
		f.add("other program")
		return
	}
	name = path.Base(name)
	f.add(name)
	runsText := strings.HasSuffix(name, "sh") || name == "eval" || name == "trap"
	for _, arg := range n.Args[1:] {
		word := arg.Lit()
		if word == "git" || word == "gh" {
			break
		}
		f.option(name, word)
		f.addIf(slices.Contains([]string{"set", "setopt", "shopt", "trap"}, name) && len(word) > 2 && word[0] != '-', name+" "+word)
		word, fixed := FixedValue(arg)
		if fixed && strings.Contains(word, " ") && runsText && depth < 3 {
			code, _ := parse(word)
			f.file(code, depth+1)
		}
		if name == "printf" {
			for _, match := range directive.FindAllStringSubmatch(word, -1) {
				f.addIf(match[0] != "%s", "printf %"+match[1])
			}
		}
	}
}

func (f features) option(program, word string) {
	switch {
	case len(word) < 2 || word[0] != '-' && word[0] != '+':
	case program == "[" || program == "test" || program == "find" || word[1] == '-':
		name, _, _ := strings.Cut(word, "=")
		f.add(program + " " + name)
	default:
		for _, letter := range word[1:min(len(word), 4)] {
			f.addIf(unicode.IsLetter(letter), program+" "+word[:1]+string(letter))
		}
	}
}

// variable notes the variables that mean something to a shell or to git.
func (f features) variable(name string) {
	switch {
	case name == "":
	case name[0] >= '1' && name[0] <= '9':
		f.add("$1")
	case strings.ContainsAny(name, "@*#?$!-") || name == "0" || name == "_" || name == "argv" || len(name) > 2 && name == strings.ToUpper(name):
		f.add("$" + name)
	}
}

func (f features) word(n syntax.Node) {
	switch n := n.(type) {
	case *syntax.Word:
		for _, part := range n.Parts {
			if lit, ok := part.(*syntax.Lit); ok {
				f.addIf(strings.Contains(lit.Value, "~"), "tilde")
			}
		}
	case *syntax.Lit:
		f.characters(n.Value)
	case *syntax.SglQuoted:
		f.addIf(n.Dollar, "$'")
		f.characters(n.Value)
	case *syntax.DblQuoted:
		f.addIf(n.Dollar, `$"`)
	case *syntax.CmdSubst:
		f.add("substitution")
		f.addIf(n.Backquotes, "backquotes")
	case *syntax.ProcSubst:
		f.add(n.Op.String())
	case *syntax.ExtGlob:
		f.add("extended pattern")
	case *syntax.ArithmExp:
		f.add("$((")
	case *syntax.BinaryArithm:
		f.add("arithmetic " + n.Op.String())
	case *syntax.UnaryArithm:
		f.add("arithmetic " + n.Op.String())
	case *syntax.ParamExp:
		f.parameter(n)
	}
}

func (f features) characters(text string) {
	f.addIf(strings.Contains(text, `\`), "backslash")
	f.addIf(strings.Contains(text, "{"), "braces")
	f.addIf(len(text) > 1 && strings.Contains(text, "["), "bracket")
	f.addIf(strings.ContainsFunc(text, func(r rune) bool { return r > '~' }), "non-ASCII")
}

func (f features) parameter(n *syntax.ParamExp) {
	if n.Param != nil {
		f.variable(n.Param.Value)
	}
	f.addIf(n.Length, "${#x}")
	f.addIf(n.Excl, "${!x}")
	f.addIf(n.Slice != nil, "${x:1}")
	f.addIf(n.Repl != nil, "${x/a/b}")
	f.addIf(n.Flags != nil, "${(f)x}")
	f.addIf(n.Index != nil, "${a[i]}")
	if n.Exp != nil {
		// The doubled and the colon forms share their code with the plain ones.
		f.add("${x" + strings.TrimPrefix(n.Exp.Op.String(), ":")[:1] + "}")
	}
}

// UsesResults reports whether text tests the status of a call to one of the
// programs, or reads its output, in a way that shows in the syntax.
func UsesResults(text string, programs ...string) bool {
	file, _ := parse(text)
	if file == nil {
		return false
	}
	uses := false
	check := func(stmts ...*syntax.Stmt) {
		for _, stmt := range stmts {
			syntax.Walk(stmt, func(n syntax.Node) bool {
				c, ok := n.(*syntax.CallExpr)
				uses = uses || ok && len(c.Args) > 0 && slices.Contains(programs, c.Args[0].Lit())
				return !uses
			})
		}
	}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.BinaryCmd:
			check(n.X)
		case *syntax.IfClause:
			check(n.Cond...)
		case *syntax.WhileClause:
			check(n.Cond...)
		case *syntax.CmdSubst:
			check(n.Stmts...)
		}
		return !uses
	})
	return uses
}
