package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
)

// test evaluates the short forms of the test command; files are unknown.
func (in *interp) test(args []field) status {
	if slices.ContainsFunc(args, func(f field) bool { return f.spread }) {
		return either
	}
	switch words := texts(args); {
	case len(words) == 0:
		return failure
	case len(words) == 1:
		return nonEmpty(words[0])
	case len(words) == 3 && words[1] == "==" && in.is(dash|zsh):
		return either // an error in dash, and in zsh unless it is quoted
	case len(words) == 3 && call.OneOf(words[1], "= =="):
		return equals(words[0], words[2])
	case len(words) == 3 && words[1] == "!=":
		return equals(words[0], words[2]).not()
	case words[0] == "!" && len(words) <= 4:
		return in.test(args[1:]).not()
	case len(words) == 3:
		return calculate(decimal(words[0]), words[1], decimal(words[2])).truthOf(words[1])
	case len(words) == 2:
		return unaryTest(words[0], words[1])
	}
	return either
}

func decimal(text string) number {
	n, err := strconv.ParseInt(text, 10, 64)
	return number{n, err == nil}
}

// truthOf is the outcome of a test with an operator, if that compares numbers.
func (x number) truthOf(op string) status {
	if !call.OneOf(op, "-eq -ne -lt -le -gt -ge") {
		return either
	}
	return x.truth()
}

func unaryTest(op, operand string) status {
	switch op {
	case "-n":
		return nonEmpty(operand)
	case "-z":
		return nonEmpty(operand).not()
	}
	return either
}

// testExpr evaluates what stands in [[ ]].
func (in *interp) testExpr(x syntax.TestExpr) status {
	switch x := x.(type) {
	case *syntax.Word:
		return nonEmpty(in.text(x))
	case *syntax.ParenTest:
		return in.testExpr(x.X)
	case *syntax.UnaryTest:
		if w, ok := x.X.(*syntax.Word); ok && x.Op != syntax.TsNot {
			return unaryTest(x.Op.String(), in.text(w))
		}
		if _, chained := x.X.(*syntax.BinaryTest); !chained || !logical(x.X) {
			return in.testExpr(x.X).not()
		}
		in.testAll(x.X)
	case *syntax.BinaryTest:
		return in.binaryTest(x)
	}
	return either
}

func logical(x syntax.TestExpr) bool {
	b, ok := x.(*syntax.BinaryTest)
	return ok && (b.Op == syntax.AndTest || b.Op == syntax.OrTest)
}

// testAll expands every operand of an expression whose grouping the parser
// cannot be trusted with.
func (in *interp) testAll(x syntax.TestExpr) {
	for logical(x) {
		b := x.(*syntax.BinaryTest)
		in.testExpr(b.X)
		x = b.Y
	}
	in.testExpr(x)
}

func (in *interp) binaryTest(x *syntax.BinaryTest) status {
	if logical(x) {
		// The parser groups to the right, which is wrong for a && b || c.
		if next, ok := x.Y.(*syntax.BinaryTest); ok && x.Op == syntax.AndTest && logical(next) {
			in.testAll(x)
			return either
		}
		decides := verdict(x.Op == syntax.OrTest)
		left := in.testExpr(x.X)
		if left == decides {
			return left
		}
		if right := in.testExpr(x.Y); left != either || right == decides {
			return right
		}
		return either
	}
	left, _ := x.X.(*syntax.Word)
	right, _ := x.Y.(*syntax.Word)
	subject := in.text(left)
	switch op := x.Op.String(); {
	case x.Op == syntax.TsMatch || x.Op == syntax.TsMatchShort:
		return in.matches(subject, in.pattern(right))
	case x.Op == syntax.TsNoMatch:
		return in.matches(subject, in.pattern(right)).not()
	case x.Op >= syntax.TsEql && x.Op <= syntax.TsGtr:
		return calculate(in.arithText(subject), op, in.arithText(in.text(right))).truth()
	}
	in.text(right)
	return either
}
