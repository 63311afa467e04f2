package parse

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// knownFields lists the types of the tree and their fields, positions and
// comments aside. Each is followed by the evaluator or refused by [followed].
const knownFields = `
File: Name Stmts
Pos:
Comment: Text
Stmt: Cmd Negated Background Coprocess Disown Redirs
Assign: Append Naked Name Index Value Array
Redirect: Op N Word Hdoc
CallExpr: Assigns Args
Subshell: Stmts
Block: Stmts
TryClause: Try Always
IfClause: Cond Then Else
WhileClause: Until Braces Short Cond Do
ForClause: Select Foreach Braces Short Loop Do
RepeatClause: Braces Short Count Do
WordIter: Name Names Items
CStyleLoop: Init Cond Post
BinaryCmd: Op X Y
FuncDecl: RsrvWord Parens Name Names Body Args
Word: Parts
Lit: Value
SglQuoted: Dollar Value
DblQuoted: Dollar Parts
CmdSubst: Stmts Backquotes TempFile ReplyVar
ParamExp: Short Flags Excl Length Width IsSet Split GlobSubst RcExpand Param NestedParam Index Subscripts Modifiers Slice Repl Names Exp
Slice: Offset Length
Replace: All Orig With
Expansion: Op Word
ArithmExp: Bracket Unsigned X
ArithmCmd: Unsigned X
BinaryArithm: Op X Y
UnaryArithm: Op Post X
ParenArithm: X
FlagsArithm: Flags X
CallArithm: Name Args
CaseClause: Braces Word Items
CaseItem: Op Patterns Stmts
TestClause: X
BinaryTest: Op X Y
UnaryTest: Op X
ParenTest: X
DeclClause: Variant Args Assigns
ArrayExpr: Elems
ArrayElem: Index Value
ExtGlob: Op Pattern
ProcSubst: Op Stmts
TimeClause: PosixFormat Stmt
CoprocClause: Name Stmt
LetClause: Exprs
BraceExp: Sequence Elems
TestDecl: Description Body
`

// When the parser gains a node or a field, teach the evaluator or [followed]
// about it before adding it to knownFields.
func TestEveryFieldIsKnown(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "mvdan.cc/sh/v3/syntax").Output()
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(strings.TrimSpace(string(dir)), "nodes.go"), nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for n := range ast.Preorder(file) {
		spec, ok := n.(*ast.TypeSpec)
		if !ok {
			continue
		}
		fields, ok := spec.Type.(*ast.StructType)
		if !ok {
			continue
		}
		line := spec.Name.Name + ":"
		for _, field := range fields.Fields.List {
			for _, name := range field.Names {
				if kind := types.ExprString(field.Type); name.IsExported() && kind != "Pos" && kind != "[]Comment" {
					line += " " + name.Name
				}
			}
		}
		found = append(found, line)
	}
	if got := strings.Join(found, "\n"); got != strings.TrimSpace(knownFields) {
		t.Errorf("the tree has changed; it now has:\n%s", got)
	}
}

func TestUnfollowedSyntaxIsMisread(t *testing.T) {
	for _, text := range []string{`a $((f(1)))`, `a ${b[1][2]}`, `for a b in c d; do e; done`, `a ${b[(r)c]}`} {
		p := Parser{Spend: func(int) {}}
		if s := p.parseAs(syntax.LangZsh, text); s.Err != nil || s.Misread == "" {
			t.Errorf("%q: error %v, misread %q", text, s.Err, s.Misread)
		}
	}
}
