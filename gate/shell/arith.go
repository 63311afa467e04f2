package shell

import (
	"math"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A number is the result of arithmetic. The zero value is unknown.
type number struct {
	n     int64
	known bool
}

func (x number) String() string {
	if !x.known {
		return hole.Unknown
	}
	return strconv.FormatInt(x.n, 10)
}

func (x number) truth() status.Code {
	if !x.known {
		return status.Unknown
	}
	return status.Of(x.n != 0)
}

func boolean(b bool) number {
	if b {
		return number{1, true}
	}
	return number{0, true}
}

func (in *interp) let(exprs []syntax.ArithmExpr) state.Worlds {
	if in.is(dialect.Dash) {
		return in.commandNotFound()
	}
	in.rareIn(dialect.Zsh, "let") // whose operands may be patterns there
	var last number
	for _, x := range exprs {
		if w, ok := x.(*syntax.Word); ok {
			last = in.arithText(in.text(w))
		} else {
			last = in.arith(x)
		}
	}
	return in.done(in.unlessTainted(last.truth()))
}

// arith evaluates an expression.
func (in *interp) arith(x syntax.ArithmExpr) number {
	forms := in.rareForms
	n := in.evaluate(x)
	if max(n.n, -n.n) >= 1<<50 {
		in.Rare("a large number")
	}
	if in.spoiled(forms) {
		return number{}
	}
	return n
}

func (in *interp) evaluate(x syntax.ArithmExpr) number {
	in.Spend(1)
	switch x := x.(type) {
	case *syntax.Word:
		return in.arithText(in.operandText(x))
	case *syntax.ParenArithm:
		return in.arith(x.X)
	case *syntax.UnaryArithm:
		return in.unary(x)
	case *syntax.BinaryArithm:
		return in.binary(x)
	}
	return number{}
}

// operandText expands a word of an expression.
func (in *interp) operandText(w *syntax.Word) string {
	// Single quotes do not stop substitutions here.
	text := flatten(in.parts(nil, w.Parts, doubleQuoted))
	if w.Lit() != "" {
		return text
	}
	if strings.TrimSpace(text) == "" && in.is(dialect.Dash) || strings.IndexAny(in.src.TextOf(w), `'"`) == 0 {
		in.mayFail()
	}
	if in.counted && strings.ContainsAny(in.src.TextOf(w), "$`") {
		in.Rare("an expansion after an assignment") // shells expand all words before they count
	}
	return text
}

// operand evaluates one side of an operator. Shells paste the text of an expansion
// into the expression, so one that is no plain number or name is not modelled.
func (in *interp) operand(x syntax.ArithmExpr) number {
	w, ok := x.(*syntax.Word)
	if !ok {
		return in.arith(x)
	}
	in.Spend(1)
	text := strings.TrimSpace(in.operandText(w))
	n := in.arithText(text)
	if hole.Known(text) && (text == "" || !syntax.ValidName(text) && !constant(text).known && w.Lit() == "") {
		in.mayFail()
	}
	return n
}

// maxIndirection bounds how far variables that hold expressions are followed.
const maxIndirection = 8

// arithText evaluates text that is a number, a variable's name or an expression.
func (in *interp) arithText(text string) number {
	text = strings.TrimSpace(text)
	if strings.Contains(text, "#") && in.is(dialect.Dash) || text == "08" || text == "09" {
		in.mayFail()
	}
	if n := constant(text); n.known {
		if max(n.n, -n.n) >= 1<<50 {
			in.Rare("a large number")
		}
		return n
	}
	if in.indirection >= maxIndirection {
		in.mayFail()
		return number{}
	}
	if len(text) == len(hole.Unknown) && !hole.Known(text) {
		return number{}
	}
	outer := in.scope
	defer func() { in.scope = outer }()
	in.indirection++
	if syntax.ValidName(text) {
		value := in.scalar(text)
		if hole.Known(value) && !constant(value).known || value == "" && in.flag(state.Nounset) {
			in.Rare("a variable that holds no number")
		}
		return in.arithText(value)
	}
	in.Spend(20 + len(text))
	src, x := parse.Arithmetic(text)
	if w, isWord := x.(*syntax.Word); x == nil || isWord && w.Lit() != "" {
		if hole.Known(text) {
			in.mayFail()
		}
		return number{}
	}
	in.src = src
	return in.arith(x)
}

// constant reads a number on which the shells agree; they do not on 010.
func constant(text string) number {
	if rest, negative := strings.CutPrefix(text, "-"); negative && rest != "" && rest[0] != '-' {
		n := constant(rest)
		return number{-n.n, n.known}
	}
	base, digits := int64(10), text
	if prefix, rest, ok := strings.Cut(text, "#"); ok {
		base, digits = decimal(prefix).n, rest
	} else if rest, ok := strings.CutPrefix(text, "0x"); ok {
		base, digits = 16, rest
	} else if text == "" || len(text) > 2 && text[0] == '0' || text[0] == '+' {
		return number{known: text == ""}
	}
	if syntax.ValidName(text) {
		return number{}
	}
	n, err := strconv.ParseInt(digits, int(min(max(base, 1), 37)), 64)
	return number{n, err == nil}
}

// setNumber assigns to the variable that an operand names.
func (in *interp) setNumber(target syntax.ArithmExpr, v number) number {
	w, ok := target.(*syntax.Word)
	if !ok {
		in.mayFail()
		return number{}
	}
	defer func() { in.counted = true }()
	if in.havocRun {
		v = number{}
	}
	if p, ok := w.Parts[0].(*syntax.ParamExp); ok && p.Index != nil && p.Param != nil {
		in.assignItem(p.Param.Value, in.subscript(p.Index, in.mayBe(p.Param.Value, state.Assoc)), v.String(), false)
	} else {
		in.assign(in.text(w), v.String())
	}
	return v
}

func (in *interp) unary(x *syntax.UnaryArithm) number {
	if _, simple := x.X.(*syntax.Word); !simple || x.Op == syntax.BitNegation {
		in.Rare("this unary operator")
	}
	v := in.operand(x.X)
	switch x.Op {
	case syntax.Inc, syntax.Dec:
		if in.is(dialect.Dash) {
			if x.Post {
				in.mayFail()
			}
			return v // two signs
		}
		next := number{v.n + 1, v.known}
		if x.Op == syntax.Dec {
			next.n = v.n - 1
		}
		in.setNumber(x.X, next)
		if !x.Post {
			return next
		}
	case syntax.Not:
		v.n = boolean(v.n == 0).n
	case syntax.BitNegation:
		v.n = ^v.n
	case syntax.Minus:
		v.n = -v.n
	}
	return v
}

func (in *interp) binary(x *syntax.BinaryArithm) number {
	switch x.Op {
	case syntax.Assgn:
		return in.setNumber(x.X, in.arith(x.Y))
	case syntax.AndArit, syntax.OrArit:
		if left := in.holds(in.arith(x.X).truth()); left == (x.Op == syntax.OrArit) {
			return boolean(left)
		}
		right := in.arith(x.Y)
		return number{boolean(right.n != 0).n, right.known}
	case syntax.TernQuest:
		branches, ok := x.Y.(*syntax.BinaryArithm)
		if !ok {
			return number{}
		}
		if in.holds(in.arith(x.X).truth()) {
			return in.arith(branches.X)
		}
		return in.arith(branches.Y)
	}
	left, right := in.operand(x.X), in.operand(x.Y)
	op := x.Op.String()
	if !call.OneOf(op, "+ - * / % < <= > >= == != += -= *=") {
		in.Rare("the operator " + op)
	}
	switch {
	case x.Op == syntax.Comma:
		return right
	case call.OneOf(op, "/ % /= %=") && !right.known:
		in.mayExit(dialect.AnyShell)
	case call.OneOf(op, "/ % /= %=") && right.n == 0:
		in.mayFail()
	}
	if len(op) > 1 && strings.HasSuffix(op, "=") && !call.OneOf(op, "== != <= >=") {
		return in.setNumber(x.X, calculate(left, strings.TrimSuffix(op, "="), right))
	}
	return calculate(left, op, right)
}

func calculate(left number, op string, right number) number {
	if !left.known || !right.known {
		return number{}
	}
	switch a, b := left.n, right.n; op {
	case "+":
		return number{a + b, true}
	case "-":
		return number{a - b, true}
	case "*":
		return number{a * b, true}
	case "/":
		if b != 0 {
			return number{a / b, true}
		}
	case "%":
		if b != 0 {
			return number{a % b, true}
		}
	case "&":
		return number{a & b, true}
	case "|":
		return number{a | b, true}
	case "^":
		return number{a ^ b, true}
	case "**":
		if power := math.Pow(float64(a), float64(b)); b >= 0 && math.Abs(power) < 1<<53 {
			return number{int64(power), true}
		}
	case "<<":
		return number{a << (b & 63), true}
	case ">>":
		return number{a >> (b & 63), true}
	case "==", "-eq":
		return boolean(a == b)
	case "!=", "-ne":
		return boolean(a != b)
	case "<", "-lt":
		return boolean(a < b)
	case "<=", "-le":
		return boolean(a <= b)
	case ">", "-gt":
		return boolean(a > b)
	case ">=", "-ge":
		return boolean(a >= b)
	}
	return number{}
}
