package shelltext

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Everyday reports whether text takes nothing from outside, and keeps to the
// core of the language, on which all shells agree: assignments, quotes,
// defaults and trims, $(echo ...), comparisons of strings, if, case and for.
// An analysis has no reason to be inexact about such text.
func Everyday(text string) bool {
	if len(text) > maxParsed || strings.ContainsAny(text, "\\*?[]~!`^\r") || slices.ContainsFunc([]string{"$'", `$"`, "(("}, func(s string) bool { return strings.Contains(text, s) }) {
		return false
	}
	file, err := parseAs(text, syntax.LangPOSIX)
	if err != nil {
		return false
	}
	e := everyday{set: map[string]bool{}}
	return e.list(file.Stmts, scope{certain: true})
}

type everyday struct {
	// set holds the variables that are sure to have been assigned or unset.
	set map[string]bool
}

// A scope says where a statement stands.
type scope struct {
	certain  bool // it is sure to run
	observed bool // its status or output is used, which for git is outside input
}

func (e everyday) list(stmts []*syntax.Stmt, in scope) bool {
	for _, s := range stmts {
		if !e.statement(s, in) {
			return false
		}
	}
	return true
}

func (e everyday) statement(s *syntax.Stmt, in scope) bool {
	if s.Background || len(s.Redirs) > 0 {
		return false
	}
	branch, test := scope{observed: in.observed}, scope{observed: true}
	switch cmd := s.Cmd.(type) {
	case *syntax.CallExpr:
		return e.call(cmd, in)
	case *syntax.Block:
		return e.list(cmd.Stmts, in)
	case *syntax.Subshell:
		return e.list(cmd.Stmts, branch)
	case *syntax.BinaryCmd:
		return (cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt) && e.statement(cmd.X, test) && e.statement(cmd.Y, branch)
	case *syntax.IfClause:
		for ; cmd != nil; cmd = cmd.Else {
			if !e.list(cmd.Cond, test) || !e.list(cmd.Then, branch) {
				return false
			}
		}
		return true
	case *syntax.ForClause:
		loop, ok := cmd.Loop.(*syntax.WordIter)
		return ok && loop.InPos.IsValid() && e.set[loop.Name.Value] && e.words(loop.Items...) && e.list(cmd.Do, branch)
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			if !e.words(item.Patterns...) || !e.list(item.Stmts, branch) {
				return false
			}
		}
		return e.words(cmd.Word)
	}
	return false
}

func (e everyday) call(c *syntax.CallExpr, in scope) bool {
	for _, a := range c.Assigns {
		if len(c.Args) > 0 || len(a.Name.Value) > 1 || a.Name.Value == "_" || !e.words(a.Value) {
			return false
		}
		e.set[a.Name.Value] = e.set[a.Name.Value] || in.certain
	}
	if len(c.Args) == 0 {
		return true
	}
	args := c.Args[1:]
	switch c.Args[0].Lit() {
	case "git", "gh":
		return !in.observed && e.words(args...)
	case "true", "false", ":":
		return e.words(args...)
	case "echo": // a first word of letters is no option
		return len(args) > 0 && isLetters(args[0].Lit()) && e.words(args...)
	case "test":
		return len(args) == 3 && args[1].Lit() == "=" && isQuoted(args[0]) && isQuoted(args[2]) && e.words(args[0], args[2])
	case "unset":
		if len(args) != 1 || len(args[0].Lit()) != 1 || !isLetters(args[0].Lit()) {
			return false
		}
		e.set[args[0].Lit()] = e.set[args[0].Lit()] || in.certain
		return true
	}
	return false
}

func isLetters(s string) bool { return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz") == "" }

func isQuoted(w *syntax.Word) bool {
	_, quoted := w.Parts[0].(*syntax.DblQuoted)
	return quoted && len(w.Parts) == 1
}

func (e everyday) words(words ...*syntax.Word) bool {
	return !slices.ContainsFunc(words, func(w *syntax.Word) bool { return w != nil && !e.parts(w.Parts) })
}

func (e everyday) parts(parts []syntax.WordPart) bool {
	for _, part := range parts {
		ok := false
		switch part := part.(type) {
		case *syntax.Lit:
			ok = !strings.ContainsAny(part.Value, "{}$=()#'<>|")
		case *syntax.SglQuoted:
			ok = !strings.ContainsAny(part.Value, "{}$=()#<>|")
		case *syntax.DblQuoted:
			ok = e.parts(part.Parts)
		case *syntax.CmdSubst:
			ok = len(part.Stmts) > 0 && e.list(part.Stmts, scope{observed: true})
		case *syntax.ParamExp:
			// Shells differ over quotes and blanks in the operand.
			ok = e.set[part.Param.Value] && (part.Exp == nil || part.Exp.Word != nil && isLetters(part.Exp.Word.Lit()))
		}
		if !ok {
			return false
		}
	}
	return true
}
