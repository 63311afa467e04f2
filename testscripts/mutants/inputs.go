//go:build bench

package main

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
)

// A subject is a package whose checked-in inputs a program renews.
type subject struct{ program, file string }

var subjects = map[string]subject{
	"gate/shell":  {"./testscripts/mutants/search", "fuzz/testdata/inputs.txt"},
	"gate/action": {"./fuzz/internal/argv/search", "fuzz/internal/argv/testdata/inputs.txt"},
}

// renewInputs renews the inputs of each package, and then the templates' marks.
func renewInputs(ctx context.Context, opts options) error {
	for _, dir := range opts.dirs {
		if err := renew(ctx, opts, filepath.Clean(dir)); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	if !slices.Contains(opts.dirs, "gate/shell") {
		return nil
	}
	return show(exec.CommandContext(ctx, "go", "test", "./fuzz/gen", "-count=1", "-run", "^TestSeeds$", "-update"))
}

// renew builds a package's search program, with a probe at each branch if there
// is time to search, and runs it.
func renew(ctx context.Context, opts options, pkg string) error {
	s, ok := subjects[pkg]
	if !ok {
		return errors.New("only gate/shell and gate/action have inputs")
	}
	args := []string{"--time", opts.time.String(), "--seed", strconv.FormatUint(opts.seed, 10), s.file}
	if opts.time == 0 && pkg == "gate/shell" {
		return show(exec.CommandContext(ctx, "go", append([]string{"run", "-tags", "bench", s.program}, args...)...))
	}
	names, err := sourceFiles(ctx, []string{pkg})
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
	if err := build(ctx, dir, p.insertions, s.program); err != nil {
		return err
	}
	fmt.Printf("Seed %d: searching %d branches of %s for %s\n", opts.seed, p.branches, pkg, opts.time)
	return show(exec.CommandContext(ctx, dir+"/search", args...))
}

// show runs a command with this program's output.
func show(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd.Run()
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
