package files

import (
	"strings"

	"github.com/shgate/shgate/gate/call"
)

// inlineCode finds the paths that a short program, given as an argument or on
// its input, hands as literals to the usual functions that write or delete.
func (t tool) inlineCode() []Change {
	code, given := parse(t.args, "c e p m eval print").value("c e p eval print")
	if !given {
		code = t.Stdin
	}
	var changes []Change
	for rest := string(code); ; {
		before, after, found := strings.Cut(rest, "(")
		if !found {
			return changes
		}
		function := before[strings.LastIndexAny(before, " \t\n.;=,")+1:]
		rest = after
		name, following := literal(after)
		if op, ok := codeOp(function, following); ok && name != "" {
			changes = append(changes, t.each(op, call.Literal(name), op == Remove)...)
		}
	}
}

// literal returns the quoted text that code starts with, and what follows it.
func literal(code string) (text, rest string) {
	const longestPath = 4096
	code = strings.TrimLeft(code[:min(len(code), longestPath)], " ")
	if code == "" || code[0] != '"' && code[0] != '\'' {
		return "", ""
	}
	text, rest, _ = strings.Cut(code[1:], code[:1])
	return text, rest
}

// codeOp says what a function does to its first argument, given the code after it.
func codeOp(function, following string) (op Op, changes bool) {
	switch function {
	case "remove", "unlink", "rmtree", "rmSync", "unlinkSync", "delete", "rm_rf":
		return Remove, true
	case "writeFileSync", "writeFile", "write":
		return Write, strings.HasPrefix(following, ",")
	case "appendFileSync", "appendFile":
		return Append, true
	case "Path":
		if strings.HasPrefix(following, ").unlink(") {
			return Remove, true
		}
		return Write, strings.HasPrefix(following, ").write_") || strings.HasPrefix(following, ").touch(")
	case "open":
		mode, _ := literal(strings.TrimPrefix(strings.TrimLeft(following, ", "), "mode="))
		if strings.HasPrefix(mode, "a") {
			return Append, true
		}
		return Write, len(mode) <= len("w+b") && strings.ContainsAny(mode, "wx+")
	}
	return 0, false
}
