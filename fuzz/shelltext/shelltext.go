// Package shelltext looks at shell text through its syntax tree, for the
// fuzzer: where it can be cut and spliced, and what it is made of. Edits are
// made on the text itself, so that all else keeps its spelling. The package
// shares no logic with gate/shell.
package shelltext

import (
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// maxParsed bounds the text that is parsed. The parser has no limit on nesting,
// and a stack overflow cannot be recovered from.
const maxParsed = 32 << 10

// parse returns the tree of the first dialect that accepts the text, or else
// nil and the reason why bash's does not.
func parse(text string) (file *syntax.File, why error) {
	if len(text) > maxParsed {
		return nil, syntax.ParseError{Text: "too long"}
	}
	for _, lang := range []syntax.LangVariant{syntax.LangBash, syntax.LangZsh, syntax.LangMirBSDKorn} {
		file, err := parseAs(text, lang)
		if err == nil {
			return file, nil
		}
		if why == nil {
			why = err
		}
	}
	return nil, why
}

func parseAs(text string, lang syntax.LangVariant) (file *syntax.File, err error) {
	defer func() {
		if recover() != nil { // odd text is the fuzzer's business
			file, err = nil, syntax.ParseError{Text: "the parser panics"}
		}
	}()
	file, err = syntax.NewParser(syntax.Variant(lang)).Parse(strings.NewReader(text), "")
	if err == nil {
		syntax.Walk(file, func(n syntax.Node) bool { return n == nil || n.End().Offset() >= n.Pos().Offset() })
	}
	return file, err
}

// A Span is the bytes of a node.
type Span struct{ From, To int }

// A Category is a set of nodes that can stand in for each other.
type Category int

// The categories.
const (
	other     Category = iota
	Statement          // without the semicolon that ends it
	Call               // the words of a simple command
	Word               // any word but a command's name
	wordPart
	arithmetic
	condition
)

// span returns where a node stands in text, if the parser gives it a place there.
func span(n syntax.Node, text string) (Span, bool) {
	s := Span{int(n.Pos().Offset()), int(n.End().Offset())}
	stmt, isStmt := n.(*syntax.Stmt)
	if isStmt && stmt.Semicolon.IsValid() && !stmt.Background && !stmt.Coprocess {
		s.To = int(stmt.Semicolon.Offset())
	}
	return s, s.From < s.To && s.To <= len(text)
}

// Spans returns the nodes of a category, outermost first. Text that does not
// parse has none.
func Spans(text string, category Category) (spans []Span) {
	file, _ := parse(text)
	if file == nil {
		return nil
	}
	names := map[syntax.Node]bool{}
	syntax.Walk(file, func(n syntax.Node) bool {
		if n == nil {
			return true
		}
		s, ok := span(n, text)
		is := other
		switch n := n.(type) {
		case *syntax.Stmt:
			is = Statement
		case *syntax.CallExpr:
			if len(n.Args) > 0 {
				is, s.From = Call, int(n.Args[0].Pos().Offset())
				names[n.Args[0]] = true
			}
		case *syntax.Word:
			if !names[n] {
				is = Word
			}
		}
		if ok && is == category && s.From < s.To {
			spans = append(spans, s)
		}
		return true
	})
	return spans
}

// TopLevel returns the text of each outermost statement of a script of any
// size, but for those that do not parse.
func TopLevel(script string) (statements []string) {
	for script != "" {
		window := script[:min(len(script), maxParsed)]
		end := 0
		for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(window)) {
			if err != nil {
				break
			}
			s, ok := span(stmt, window)
			if ok && (s.To < len(window)-1 || len(window) == len(script)) {
				statements = append(statements, window[s.From:s.To])
				end = int(stmt.End().Offset())
			}
		}
		script = script[end:]
		// Pass over a line that does not parse or starts too long a statement, and any comments.
		for skip := end == 0; skip && script != ""; skip = strings.HasPrefix(script, "#") {
			_, script, _ = strings.Cut(script, "\n")
		}
	}
	return statements
}

// FixedValue returns the value of a word that is only literal text and quotes.
func FixedValue(word *syntax.Word) (value string, fixed bool) {
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, "~*?[{") {
				return "", false
			}
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				if _, literal := inner.(*syntax.Lit); !literal {
					return "", false
				}
			}
		default:
			return "", false
		}
	}
	fields, err := expand.Fields(nil, word)
	if err != nil || len(fields) != 1 {
		return "", false
	}
	return fields[0], true
}
