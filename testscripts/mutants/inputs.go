//go:build bench

package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"strconv"
)

const inputsFile = "fuzz/testdata/inputs.txt"

// renewInputs builds the program search with a probe at each branch of
// gate/shell, and runs it.
func renewInputs(ctx context.Context, opts options) error {
	names, err := sourceFiles(ctx, []string{"gate/shell"})
	if err != nil {
		return err
	}
	var p prober
	for _, name := range names {
		if err := p.file(name); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "shgate-inputs-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := build(ctx, dir, p.insertions, "./testscripts/mutants/search"); err != nil {
		return err
	}
	fmt.Printf("Seed %d: searching %d branches for %s\n", opts.seed, p.branches, opts.time)
	search := exec.CommandContext(ctx, dir+"/search", "--time", opts.time.String(), "--seed", strconv.FormatUint(opts.seed, 10), inputsFile)
	search.Stdout, search.Stderr = os.Stdout, os.Stderr
	return search.Run()
}

// A prober numbers branches, and collects the calls that note them.
type prober struct {
	insertions []insertion
	branches   int
}

func (p *prober) file(name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	insert := func(at token.Pos, text string) {
		p.insertions = append(p.insertions, insertion{name, int(at - file.FileStart), text})
	}
	condition := func(e ast.Expr) {
		if !isLogical(e) {
			insert(e.Pos(), fmt.Sprintf("probe.Test(%d, ", p.branches))
			insert(e.End(), ")")
			p.branches += 2
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GenDecl:
			return n.Tok != token.CONST
		case *ast.IfStmt:
			condition(n.Cond)
		case *ast.BinaryExpr:
			if isLogical(n) {
				condition(n.X)
				condition(n.Y)
			}
		case *ast.CaseClause:
			insert(n.Colon+1, fmt.Sprintf(" probe.Take(%d);", p.branches))
			p.branches++
		}
		return true
	})
	return nil
}

func isLogical(e ast.Expr) bool {
	b, ok := ast.Unparen(e).(*ast.BinaryExpr)
	return ok && (b.Op == token.LAND || b.Op == token.LOR)
}
