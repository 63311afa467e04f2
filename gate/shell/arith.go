package shell

import (
	"cmp"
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

// calculation evaluates a whole expression.
func (in *interp) calculation(x syntax.ArithmExpr) number {
	if !plainStatement(x) {
		in.Rare("this arithmetic")
	}
	n := in.arith(x)
	if !n.known {
		in.mayExit(dialect.AnyShell)
	}
	return n
}

func (in *interp) arith(x syntax.ArithmExpr) number {
	in.Spend(1)
	if in.blind() && x != nil {
		in.blindExpansion(x)
		return number{}
	}
	switch x := x.(type) {
	case *syntax.Word:
		// Single quotes do not stop substitutions here.
		return in.arithText(flatten(in.parts(nil, x.Parts, doubleQuoted)))
	case *syntax.ParenArithm:
		return in.arith(x.X)
	case *syntax.UnaryArithm:
		return in.unary(x)
	case *syntax.BinaryArithm:
		return in.binary(x)
	}
	return number{}
}

// maxIndirection bounds how far variables that hold expressions are followed.
const maxIndirection = 8

// arithText evaluates text that is a number, a variable's name or an expression.
func (in *interp) arithText(text string) number {
	text = strings.TrimSpace(text)
	unknown := len(text) == len(hole.Unknown) && !hole.Known(text)
	if !isNumber(text) && !unknown && (in.indirection > 0 || !syntax.ValidName(text)) {
		in.Rare("an operand that is no number")
	}
	if n := decimal(cmp.Or(text, "0")); n.known || unknown || in.indirection >= maxIndirection {
		return n
	}
	outer := in.scope
	defer func() { in.scope = outer }()
	in.indirection++
	if syntax.ValidName(text) {
		return in.arithText(in.scalar(text))
	}
	in.Spend(20 + len(text))
	src, x := parse.Arithmetic(text)
	if w, isWord := x.(*syntax.Word); x == nil || isWord && w.Lit() != "" {
		return number{}
	}
	in.src = src
	return in.arith(x)
}

// setNumber assigns to the variable that an operand names.
func (in *interp) setNumber(target syntax.ArithmExpr, v number) number {
	w, ok := target.(*syntax.Word)
	if !ok {
		return number{}
	}
	if p, ok := w.Parts[0].(*syntax.ParamExp); ok && p.Index != nil && p.Param != nil {
		in.assignItem(p.Param.Value, in.subscript(p.Index, in.mayBe(p.Param.Value, state.Assoc)), v.String(), false)
	} else {
		in.assign(in.text(w), v.String())
	}
	return v
}

func (in *interp) unary(x *syntax.UnaryArithm) number {
	v := in.arith(x.X)
	switch x.Op {
	case syntax.Inc, syntax.Dec:
		if in.is(dialect.Dash) {
			in.mayFail()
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
		return number{}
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
	}
	left, right := in.arith(x.X), in.arith(x.Y)
	op := x.Op.String()
	if call.OneOf(op, "/ %") && right.known && right.n == 0 || max(left.n, -left.n, right.n, -right.n) >= 1<<31 {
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
