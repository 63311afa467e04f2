//go:build bench

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/quote"
)

// A site is the condition of an if statement.
type site struct {
	number    int // in the draw, from 1
	file      string
	line      int
	from, to  int // the condition's bytes
	condition string
}

func (s site) place() string { return s.file + ":" + strconv.Itoa(s.line) }

func (s site) String() string { return s.place() + ": if " + quote.Clip(s.condition, 120) }

// sourceFiles returns the Go files in and below dirs, but for tests and other platforms.
func sourceFiles(ctx context.Context, dirs []string) (names []string, err error) {
	list := exec.CommandContext(ctx, "go", "list", "-f", `{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}`)
	for _, dir := range dirs {
		list.Args = append(list.Args, "./"+filepath.Clean(dir)+"/...")
	}
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	for path := range strings.Lines(string(out)) {
		names = append(names, strings.TrimPrefix(strings.TrimSpace(path), root+"/"))
	}
	return names, nil
}

// findSites returns the if statements in and below dirs.
func findSites(ctx context.Context, dirs []string) (sites []site, err error) {
	names, err := sourceFiles(ctx, dirs)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		more, err := sitesIn(name)
		if err != nil {
			return nil, err
		}
		sites = append(sites, more...)
	}
	return sites, nil
}

func sitesIn(name string) (sites []site, err error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for n := range ast.Preorder(file) {
		stmt, ok := n.(*ast.IfStmt)
		if !ok {
			continue
		}
		from, to := positions.Position(stmt.Cond.Pos()), positions.Position(stmt.Cond.End())
		sites = append(sites, site{
			file: name, line: from.Line, from: from.Offset, to: to.Offset,
			condition: strings.Join(strings.Fields(string(source[from.Offset:to.Offset])), " "),
		})
	}
	return sites, nil
}

func draw(all []site, count int, seed uint64) (drawn []site) {
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(all))[:min(count, len(all))] {
		s := all[i]
		s.number = len(drawn) + 1
		drawn = append(drawn, s)
	}
	return drawn
}

// An insertion is text to add to a source file.
type insertion struct {
	file string
	at   int
	text string
}

// switches returns the insertions that put a switch at each site. The
// condition is still evaluated, for its effects.
func switches(sites []site) (all []insertion) {
	for _, s := range sites {
		all = append(all, insertion{s.file, s.from, "bool("}, insertion{s.file, s.to, fmt.Sprintf(") && probe.Spares(%d)", s.number)})
	}
	return all
}

// build builds programs in dir, from sources that have the insertions and
// import the package probe.
func build(ctx context.Context, dir string, insertions []insertion, programs ...string) error {
	byFile := map[string][]insertion{}
	for _, in := range insertions {
		byFile[in.file] = append(byFile[in.file], in)
	}
	replace := map[string]string{}
	for name, inserted := range byFile {
		source, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		header, err := parser.ParseFile(token.NewFileSet(), name, source, parser.PackageClauseOnly)
		if err != nil {
			return err
		}
		inserted = append(inserted, insertion{at: int(header.Name.End() - header.FileStart), text: `; import "github.com/shgate/shgate/testscripts/mutants/probe"`})
		slices.SortStableFunc(inserted, func(a, b insertion) int { return a.at - b.at })
		for _, in := range slices.Backward(inserted) {
			source = slices.Insert(source, in.at, []byte(in.text)...)
		}
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		if err := os.WriteFile(replace[name], source, 0o666); err != nil {
			return err
		}
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	if err != nil {
		return err
	}
	if err := os.WriteFile(dir+"/overlay.json", overlay, 0o666); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-tags", "bench", "-overlay", dir+"/overlay.json", "-o", dir+"/")
	cmd.Args = append(cmd.Args, programs...)
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}
