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

// The variables that the planted code reads: which fault is on, and a file that
// it makes when the fault first changes the path taken.
const (
	faultVariable   = "SHGATE_MUTANT"
	reachedVariable = "SHGATE_MUTANT_REACHED"
)

// A site is the condition of an if statement.
type site struct {
	number    int // in the draw, from 1
	file      string
	line      int
	from, to  int // the condition's bytes
	header    int // the end of the file's package clause
	condition string
}

func (s site) place() string { return s.file + ":" + strconv.Itoa(s.line) }

func (s site) String() string { return s.place() + ": if " + quote.Clip(s.condition, 120) }

// findSites returns the if statements in and below dirs, but for tests and
// other platforms.
func findSites(ctx context.Context, dirs []string) (sites []site, err error) {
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
		more, err := sitesIn(strings.TrimPrefix(strings.TrimSpace(path), root+"/"))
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
			file: name, line: from.Line, from: from.Offset, to: to.Offset, header: positions.Position(file.Name.End()).Offset,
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

// switchSource is a package that exists only in the overlay.
const switchSource = `package mutant

import (
	"os"
	"strconv"
	"sync"
)

var (
	on, _   = strconv.Atoi(os.Getenv("` + faultVariable + `"))
	reached = sync.OnceFunc(func() { os.WriteFile(os.Getenv("` + reachedVariable + `"), nil, 0o666) })
)

func Spares(number int) bool {
	if number == on {
		reached()
	}
	return number != on
}
`

// build builds shgate-fuzz and shgate in dir, with a switch at each site.
func build(ctx context.Context, dir string, sites []site) error {
	sources := map[string]string{"gate/mutant/mutant.go": switchSource}
	for _, s := range sites {
		if _, done := sources[s.file]; done {
			continue
		}
		source, err := os.ReadFile(s.file)
		if err != nil {
			return err
		}
		sources[s.file] = plant(string(source), slices.DeleteFunc(slices.Clone(sites), func(other site) bool { return other.file != s.file }))
	}
	replace := map[string]string{}
	for name, source := range sources {
		replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
		if err := os.WriteFile(replace[name], []byte(source), 0o666); err != nil {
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
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-overlay", dir+"/overlay.json", "-o", dir+"/", "./fuzz/cmd/shgate-fuzz", "./gate/cmd/shgate")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	return nil
}

// plant returns a file's source with a switch at each of its sites. The
// condition is still evaluated, for its effects.
func plant(source string, sites []site) string {
	type insertion struct {
		at   int
		text string
	}
	insertions := []insertion{{sites[0].header, `; import "github.com/shgate/shgate/gate/mutant"`}}
	for _, s := range sites {
		insertions = append(insertions, insertion{s.from, "bool("}, insertion{s.to, fmt.Sprintf(") && mutant.Spares(%d)", s.number)})
	}
	slices.SortFunc(insertions, func(a, b insertion) int { return b.at - a.at })
	for _, in := range insertions {
		source = source[:in.at] + in.text + source[in.at:]
	}
	return source
}
