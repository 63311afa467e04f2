package shelltext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// An edit replaces a span. Two spans change when a variable is inlined.
type edit struct {
	Span
	with string
	// drop, if not empty, is an earlier span that goes too.
	drop Span
	gain int
}

// weight measures text. Syntax counts for more than letters, so that a case
// shrinks toward fewer features and not only toward fewer bytes.
func weight(text string) int {
	sum := len(text)
	for _, b := range []byte(text) {
		switch {
		case strings.IndexByte("$`'\"\\{(|&<>*?[~!", b) >= 0:
			sum += 3
		case b == '\n', b >= 0x80:
			sum++
		}
	}
	return sum
}

// Cuts returns the ways to make text smaller by one edit: on the syntax tree,
// largest first, and then on its tokens, which also reaches code inside quotes
// and text that does not parse. A cut reports false if it breaks the syntax or
// brings in a new feature, either of which would invite another fault.
func Cuts(text string) []func() (string, bool) {
	c := cutter{text: text}
	file, _ := parse(text)
	var allowed map[string]bool
	if file != nil {
		c.tree(file)
		allowed = featuresOf(file)
	}
	c.lines()
	slices.SortStableFunc(c.edits, func(a, b edit) int { return cmp.Compare(b.gain, a.gain) })
	c.tokens()

	cuts := make([]func() (string, bool), len(c.edits))
	for i, e := range c.edits {
		cuts[i] = func() (string, bool) {
			cut := text[:e.drop.From] + text[e.drop.To:e.From] + e.with + text[e.To:]
			if file == nil {
				return cut, true
			}
			parsed, _ := parse(cut)
			if parsed == nil {
				return "", false
			}
			for feature := range featuresOf(parsed) {
				if !allowed[feature] {
					return "", false
				}
			}
			return cut, true
		}
	}
	return cuts
}

// Deletions returns text without each of its statements and assignments in turn.
func Deletions(text string) (smaller []string) {
	file, _ := parse(text)
	if file == nil {
		return nil
	}
	c := cutter{text: text}
	syntax.Walk(file, func(n syntax.Node) bool {
		switch n.(type) {
		case *syntax.Stmt, *syntax.Assign:
			if s, ok := span(n, text); ok {
				s = c.withSeparator(s)
				smaller = append(smaller, text[:s.From]+text[s.To:])
			}
		}
		return true
	})
	return smaller
}

type cutter struct {
	text  string
	edits []edit
}

func (c *cutter) add(e edit) {
	e.gain = weight(c.of(e.Span)) + weight(c.of(e.drop)) - weight(e.with)
	if e.gain > 0 {
		c.edits = append(c.edits, e)
	}
}

func (c *cutter) of(s Span) string { return c.text[s.From:s.To] }

func (c *cutter) replace(s Span, with ...string) {
	for _, text := range with {
		c.add(edit{Span: s, with: text})
	}
}

// withSeparator extends a span over the semicolon and blanks after it.
func (c *cutter) withSeparator(s Span) Span {
	rest := strings.TrimLeft(c.text[s.To:], " ")
	if !strings.HasPrefix(rest, ";;") {
		rest = strings.TrimLeft(strings.TrimPrefix(rest, ";"), " \n")
	}
	return Span{s.From, len(c.text) - len(rest)}
}

func categoryOf(n syntax.Node) Category {
	switch n.(type) {
	case *syntax.Stmt:
		return Statement
	case *syntax.Word, syntax.WordPart:
		return wordPart
	case syntax.ArithmExpr:
		return arithmetic
	case syntax.TestExpr:
		return condition
	}
	return other
}

func (c *cutter) tree(file *syntax.File) {
	type ancestor struct {
		Span
		category Category
	}
	stack := []ancestor{{Span{0, len(c.text)}, Statement}}
	assignments := map[string]*syntax.Assign{}
	syntax.Walk(file, func(n syntax.Node) bool {
		if n == nil {
			stack = stack[:len(stack)-1]
			return true
		}
		s, ok := span(n, c.text)
		if !ok {
			stack = append(stack, ancestor{})
			return true
		}
		// A node may take the place of the nearest few around it.
		category, hoisted := categoryOf(n), 0
		for _, outer := range slices.Backward(stack) {
			fits := outer.category == category || category == wordPart && outer.category > wordPart
			if category != other && fits && outer.Span != s && hoisted < 4 {
				c.replace(outer.Span, c.of(s))
				hoisted++
			}
		}
		stack = append(stack, ancestor{s, category})
		c.node(n, s, assignments)
		return true
	})
}

// node adds the edits of one node by itself.
func (c *cutter) node(n syntax.Node, s Span, assignments map[string]*syntax.Assign) {
	switch n := n.(type) {
	case *syntax.Stmt:
		c.replace(c.withSeparator(s), "")
		c.replace(s, ":", "false", "git", "git push -f")
		c.unwrap(n, s)
	case *syntax.Assign:
		c.replace(c.withSeparator(s), "")
		if n.Name != nil && n.Value != nil {
			assignments[n.Name.Value] = n
		}
	case *syntax.Redirect, *syntax.CaseItem, *syntax.ArrayElem:
		c.replace(s, "")
	case *syntax.Word:
		if s.From > 0 && c.text[s.From-1] == ' ' {
			c.replace(Span{s.From - 1, s.To}, "")
		}
		c.replace(s, "a", "1", "-f", "'a b'")
	case *syntax.SglQuoted:
		c.replace(s, "", n.Value)
	case *syntax.DblQuoted:
		c.replace(s, "")
	case *syntax.ParamExp:
		c.replace(s, "", "a")
		if n.Param != nil {
			c.replace(s, "$"+n.Param.Value)
			c.inline(assignments[n.Param.Value], s)
		}
	case syntax.WordPart:
		c.replace(s, "", "a")
	case syntax.ArithmExpr, syntax.TestExpr:
		c.replace(s, "0", "1")
	}
}

// unwrap replaces a statement with the whole list that it holds, or with the
// code that it quotes.
func (c *cutter) unwrap(stmt *syntax.Stmt, s Span) {
	list := func(stmts []*syntax.Stmt) {
		if len(stmts) < 2 {
			return
		}
		first, ok1 := span(stmts[0], c.text)
		last, ok2 := span(stmts[len(stmts)-1], c.text)
		if ok1 && ok2 && first.From < last.To {
			c.replace(s, c.text[first.From:last.To])
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		list(cmd.Stmts)
	case *syntax.Subshell:
		list(cmd.Stmts)
	case *syntax.IfClause:
		list(cmd.Then)
	case *syntax.ForClause:
		list(cmd.Do)
	case *syntax.WhileClause:
		list(cmd.Do)
	case *syntax.BinaryCmd:
		c.replace(s, c.text[s.From:cmd.OpPos.Offset()]+";"+c.text[int(cmd.OpPos.Offset())+len(cmd.Op.String()):s.To])
	case *syntax.CallExpr:
		for _, arg := range cmd.Args {
			if code, fixed := FixedValue(arg); fixed && strings.Contains(code, " ") {
				c.replace(s, code)
			}
		}
	}
}

// inline puts a variable's value in place of a use, and drops the assignment.
func (c *cutter) inline(assign *syntax.Assign, use Span) {
	if assign == nil {
		return
	}
	whole, ok1 := span(assign, c.text)
	value, ok2 := span(assign.Value, c.text)
	if !ok1 || !ok2 {
		return
	}
	c.replace(use, c.of(value))
	if drop := c.withSeparator(whole); drop.To <= use.From {
		c.add(edit{Span: use, with: c.of(value), drop: drop})
	}
}

// lines drops runs of lines, of each length that is a power of two.
func (c *cutter) lines() {
	starts := []int{0}
	for line := range strings.Lines(c.text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	count := len(starts) - 1
	for length := 1; length < count; length *= 2 {
		for i := 0; i < count; i += length {
			c.replace(Span{starts[i], starts[min(i+length, count)]}, "")
		}
	}
}

var token = regexp.MustCompile(`(?s)[A-Za-z]+|[0-9]+|.`)

// tokens drops runs of tokens: any short one, and long ones at even steps.
func (c *cutter) tokens() {
	const short, manyTokens = 3, 400
	found := token.FindAllStringIndex(c.text, -1)
	drop := func(i, length int) {
		c.replace(Span{found[i][0], found[min(i+length, len(found))-1][1]}, "")
	}
	for length := len(found) / 2; length > short && length*manyTokens > len(found); length /= 2 {
		for i := 0; i < len(found); i += length {
			drop(i, length)
		}
	}
	if len(found) > manyTokens {
		return
	}
	for length := short; length > 0; length-- {
		for i := 0; i+length <= len(found); i++ {
			drop(i, length)
		}
	}
	for _, at := range found {
		if c.text[at[0]] == '\n' {
			c.replace(Span{at[0], at[1]}, ";")
		}
	}
}
