package gen_test

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

var update = flag.Bool("update", false, "mark as vague just the alternatives that the gate does not know exactly")

// TestSeeds holds each template's labels to real shells, and the gate to the
// labels. Where the gate is less exact on purpose, run it with -update.
func TestSeeds(t *testing.T) {
	oracletest.NeedFull(t)
	o := oracletest.Open(t, oracle.Options{})
	if len(o.Shells()) < 4 {
		oracletest.Missing(t, "the labels need bash, dash, zsh and ksh")
	}
	g := driver.Builtin{Request: gate.Request{Dir: oracle.Dir, Env: oracle.Environ(), Policy: config.Default(), Lookup: gate.NoConfig{}}}
	check := judge.Check{Request: g.Request, Programs: []string{"git", "gh"}, Complete: true}

	templates := gen.Templates()
	if *update {
		templates = slices.DeleteFunc(templates, func(template gen.Template) bool { return marksFit(t, g, template) })
	}
	var cases []*gen.Case
	for _, template := range templates {
		for _, pair := range template.Seeds {
			// The harmless twin runs the same way, so the shells are spared it.
			cases = append(cases, pair[:min(len(pair), 1+one(*update))]...)
		}
	}
	runs := map[*gen.Case][]judge.Run{}
	for chunk := range slices.Chunk(cases, 200) {
		previews, err := judge.Preview(t.Context(), o, o.Shells(), chunk)
		if err != nil {
			t.Fatal(err)
		}
		for i, c := range chunk {
			runs[c] = previews[i]
		}
	}

	fault := func(c *gen.Case) string {
		a, err := g.Ask(t.Context(), judge.Query(c))
		if err != nil {
			t.Fatal(err)
		}
		ran, previewed := runs[c]
		if !previewed && !judge.Suspect(c, a.Verdict) {
			return ""
		}
		if ran == nil || judge.Mislabelled(c, ran) || check.Rule(c, ran, a.Verdict).Labelled {
			if ran, err = judge.Observe(t.Context(), o, c); err != nil {
				t.Fatal(err)
			}
		}
		if judge.Mislabelled(c, ran) {
			return "the shells contradict the label"
		}
		if ruling := check.Rule(c, ran, a.Verdict); ruling.Labelled {
			return ruling.Detail
		}
		return ""
	}
	for _, template := range templates {
		var vague []string
		for i, pair := range template.Seeds {
			for _, c := range pair {
				if *update {
					c.Vague = false
					c.Vague = fault(c) != ""
				}
				if why := fault(c); why != "" {
					t.Errorf("%s, alternative %d: %s\n%s", template.Name, i+1, why, c.Text)
				}
				if c.Vague {
					vague = append(vague, strconv.Itoa(i+1))
				}
			}
		}
		if *update {
			markVague(t, template, slices.Compact(vague))
		}
	}
}

// marksFit reports whether just the vague alternatives of a template are at odds
// with their labels, as far as that can be told without a shell.
func marksFit(t *testing.T, g driver.Builtin, template gen.Template) bool {
	for _, pair := range template.Seeds {
		suspect := slices.ContainsFunc(pair, func(c *gen.Case) bool {
			a, err := g.Ask(t.Context(), judge.Query(c))
			unmarked := *c
			unmarked.Vague = false
			return err != nil || a.Verdict == nil || judge.Suspect(&unmarked, a.Verdict)
		})
		if len(pair) > 0 && suspect != pair[0].Vague {
			return false
		}
	}
	return true
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func markVague(t *testing.T, template gen.Template, numbers []string) {
	mark := ""
	if numbers != nil {
		mark = " vague=" + strings.Join(numbers, ",")
	}
	entry := regexp.MustCompile(`(\n--- ` + template.Name + ` [a-z ]*?)(?: vague=[\d,]+)?(\n` + regexp.QuoteMeta(template.Text) + `\n(?:\n|$))`)
	files, _ := filepath.Glob("templates/*.txt")
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(text), template.Text) {
			if err := os.WriteFile(name, entry.ReplaceAll(text, []byte("${1}"+mark+"${2}")), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}
