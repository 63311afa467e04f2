package shell

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// test evaluates the short forms of the test command; files are unknown.
func (in *interp) test(args []hole.Field) status.Code {
	if slices.ContainsFunc(args, func(f hole.Field) bool { return f.Spread }) {
		return status.Unknown
	}
	switch words := hole.Texts(args); {
	case len(words) == 0:
		return status.Failure
	case len(words) == 1:
		return nonEmpty(words[0])
	case len(words) == 3 && words[1] == "==" && in.is(dialect.Dash|dialect.Zsh):
		return status.Unknown // an error in dash, and in zsh unless it is quoted
	case len(words) == 3 && call.OneOf(words[1], "= =="):
		return equals(words[0], words[2])
	case len(words) == 3 && words[1] == "!=":
		return equals(words[0], words[2]).Not()
	case words[0] == "!" && len(words) <= 4:
		return in.test(args[1:]).Not()
	case len(words) == 3:
		return calculate(decimal(words[0]), words[1], decimal(words[2])).truthOf(words[1])
	case len(words) == 2:
		return unaryTest(words[0], words[1])
	}
	return status.Unknown
}

func decimal(text string) number {
	n, err := strconv.ParseInt(text, 10, 64)
	return number{n, err == nil}
}

// truthOf is the outcome of a test with an operator, if that compares numbers.
func (x number) truthOf(op string) status.Code {
	if !call.OneOf(op, "-eq -ne -lt -le -gt -ge") {
		return status.Unknown
	}
	return x.truth()
}

func unaryTest(op, operand string) status.Code {
	switch op {
	case "-n":
		return nonEmpty(operand)
	case "-z":
		return nonEmpty(operand).Not()
	}
	return status.Unknown
}

// testExpr evaluates what stands in [[ ]].
func (in *interp) testExpr(x syntax.TestExpr) status.Code {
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
			return in.testExpr(x.X).Not()
		}
		in.testAll(x.X)
	case *syntax.BinaryTest:
		return in.binaryTest(x)
	}
	return status.Unknown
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

func (in *interp) binaryTest(x *syntax.BinaryTest) status.Code {
	if logical(x) {
		// The parser groups to the right, which is wrong for a && b || c.
		if next, ok := x.Y.(*syntax.BinaryTest); ok && x.Op == syntax.AndTest && logical(next) {
			in.testAll(x)
			return status.Unknown
		}
		decides := status.Of(x.Op == syntax.OrTest)
		left := in.testExpr(x.X)
		if left == decides {
			return left
		}
		if right := in.testExpr(x.Y); left != status.Unknown || right == decides {
			return right
		}
		return status.Unknown
	}
	left, _ := x.X.(*syntax.Word)
	right, _ := x.Y.(*syntax.Word)
	subject := in.text(left)
	switch op := x.Op.String(); {
	case x.Op == syntax.TsMatch || x.Op == syntax.TsMatchShort:
		return in.matches(subject, in.pattern(right))
	case x.Op == syntax.TsNoMatch:
		return in.matches(subject, in.pattern(right)).Not()
	case x.Op >= syntax.TsEql && x.Op <= syntax.TsGtr:
		return calculate(in.arithText(subject), op, in.arithText(in.text(right))).truth()
	}
	if operand := in.text(right); x.Op == syntax.TsReMatch {
		in.setMatches(subject, operand)
	}
	return status.Unknown
}

// testCommand is test and [.
func (in *interp) testCommand(name string, args []hole.Field) status.Code {
	if name == "[" {
		if len(args) == 0 || args[len(args)-1].Text != "]" {
			in.writeUnknownStderr()
			return status.Unknown
		}
		args = args[:len(args)-1]
	}
	s := in.test(args)
	if s == status.Unknown {
		in.writeUnknownStderr()
	}
	return in.unlessTainted(s)
}

// setMatches sets the variables in which shells keep what =~ has matched.
func (in *interp) setMatches(subject, expr string) {
	if !strings.Contains(in.src.Text, "MATCH") && !strings.Contains(in.src.Text, "match") {
		return
	}
	in.Rare("what =~ has matched")
	parts := []string{subject}
	if hole.Known(subject+expr) && len(expr) <= maxPattern {
		in.Spend(100 + 10*len(expr) + len(subject)*len(expr)/16)
		if re, err := regexp.CompilePOSIX(expr); err == nil {
			parts = re.FindStringSubmatch(subject)
		}
	}
	matches := []hole.Field{{Text: in.Derive(strings.Join(parts, "\n"), nil), Spread: true}}
	for _, name := range [...]string{"BASH_REMATCH", "match", "MATCH"} {
		in.setVar(name, state.NewArray(matches))
	}
}
