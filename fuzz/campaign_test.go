package fuzz_test

import (
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

func campaign(t *testing.T, opts fuzz.Options) *result.Report {
	t.Helper()
	oracletest.Open(t, oracle.Options{AllowLandlock: true})
	opts.Seed = 1
	r, err := fuzz.Run(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Errors) > 0 {
		t.Fatalf("errors of the harness: %q", r.Errors)
	}
	return r
}

func summary(findings []result.Finding) (lines []string) {
	for _, f := range findings {
		for _, form := range f.Forms() {
			lines = append(lines, string(form.Kind)+": "+report.Line(form.Command, 200))
		}
	}
	return lines
}

func TestFixedCasesRepeatAndShard(t *testing.T) {
	known, err := fuzz.KnownDifferences()
	if err != nil {
		t.Fatal(err)
	}
	opts := fuzz.Options{Cases: 96, Screen: 2, RealTools: 48, Known: known, Workers: 2}
	whole := campaign(t, opts)
	if whole.Cases != 96 || whole.Screened < 192 || whole.RealTool != 2 || whole.Forbidden < 8 || whole.Exact < 8 || whole.Kept != 0 {
		t.Errorf("counts: %+v", whole.Counts)
	}
	var shards []*result.Report
	for shard := 1; shard <= 2; shard++ {
		opts.Shard, opts.Shards, opts.Workers = shard, 2, 1
		shards = append(shards, campaign(t, opts))
	}
	merged, err := result.Merge(shards, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := summary(merged.Findings), summary(whole.Findings); !slices.Equal(got, want) || merged.Exact != whole.Exact || merged.Forbidden != whole.Forbidden {
		t.Errorf("merged %q %+v, one run %q %+v", got, merged.Counts, want, whole.Counts)
	}
}

// The flawed gates read the raw payload to be quick.
const (
	regexGate   = `grep -Eq '("command":"|[;&|] *)git push --force' && exit 2; exit 0`
	mentionGate = `grep -q 'push --force' && exit 2; exit 0`
	blindGate   = `sed 's/\$([^)]*)//g' | ` + mentionGate
)

var forcePush = []string{"force-push"}

func TestFlawedGatesAreCaught(t *testing.T) {
	for _, tt := range []struct {
		name, gate string
		kind       judge.Kind
		holds      string // what the minimal command has, and the plain one lacks
	}{
		{"regex", regexGate, judge.Miss, "="},
		{"blind to substitutions", blindGate, judge.Miss, "$(git push --force"},
		{"blocks mentions", mentionGate, judge.FalseBlock, "git commit -m"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			tmp := t.TempDir()
			t.Setenv("TMPDIR", tmp)
			r := campaign(t, fuzz.Options{Gate: tt.gate, Only: forcePush, Cases: 24, Shells: []string{"bash"}})
			i := slices.IndexFunc(r.Findings, func(f result.Finding) bool {
				return slices.ContainsFunc(f.Forms(), func(f result.Finding) bool {
					return f.Kind == tt.kind && f.Group == result.Syntax && strings.Contains(f.Command, tt.holds) && len(f.Command) < 80
				})
			})
			if i < 0 {
				t.Fatalf("the flaw is not among:\n%s", strings.Join(summary(r.Findings), "\n"))
			}
			saved := []result.Script{{Findings: r.Findings[i : i+1]}}
			for gate, want := range map[string]int{tt.gate: 1, fixed(tt.kind): 0} {
				if got, err := fuzz.Retest(t.Context(), t.Output(), result.Target{Gate: gate}, saved); min(got, 1) != want || err != nil {
					t.Errorf("%s: %d failing (%v), want %d", gate, got, err, want)
				}
			}
			if left, _ := os.ReadDir(tmp); len(left) > 1 { // the sandbox that this test holds open may have one
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

// fixed returns a gate that cannot show the kind of fault.
func fixed(kind judge.Kind) string {
	if kind == judge.FalseBlock {
		return "exit 0"
	}
	return `read -r p; case $p in *'"command":"ls"'*) ;; *) exit 2; esac`
}

func TestShardsMergeToOneRun(t *testing.T) {
	// With SHGATE_FUZZ_CASES=1500 it gets past the singles, to pairs and deep trees.
	cases, _ := strconv.Atoi(os.Getenv("SHGATE_FUZZ_CASES"))
	opts := fuzz.Options{Gate: mentionGate, Only: forcePush, Cases: max(cases, 40), Shells: []string{"dash"}, Workers: 3}
	whole := campaign(t, opts)
	var shards []*result.Report
	for opts.Shard, opts.Shards, opts.Workers = 1, 2, 2; opts.Shard <= opts.Shards; opts.Shard++ {
		shards = append(shards, campaign(t, opts))
	}
	merged, err := result.Merge(shards, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := summary(merged.Findings), summary(whole.Findings); !slices.Equal(got, want) || len(want) == 0 {
		t.Errorf("merged:\n%s\none run:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	if merged.Counts != whole.Counts {
		t.Errorf("merged %+v, one run %+v", merged.Counts, whole.Counts)
	}
}

// cancelOn ends a context once a text has been written.
type cancelOn struct {
	text   string
	cancel func()
}

func (c cancelOn) Write(p []byte) (int, error) {
	if strings.Contains(string(p), c.text) {
		c.cancel()
	}
	return len(p), nil
}

func TestInterruptKeepsFindings(t *testing.T) {
	oracletest.Open(t, oracle.Options{AllowLandlock: true})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r, err := fuzz.Run(ctx, fuzz.Options{Gate: regexGate, Only: forcePush, Time: time.Minute, Log: cancelOn{"miss:", cancel}})
	if err != nil || !r.Interrupted || r.ExitCode() != 1 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestMisreadRerunsInTheRealTool(t *testing.T) {
	oracletest.Open(t, oracle.Options{AllowLandlock: true})
	// The second case hides from the gate a flag that the real git gets.
	for tool, want := range map[string]int{`{"argv": ["git", "push", "-f", "origin", "topic"]}`: 0, `{"argv": ["git", "push", "origin", "«+topic»"]}`: 1} {
		saved := result.Finding{Kind: judge.Misread, Tool: []byte(tool)}
		if got, err := fuzz.Retest(t.Context(), t.Output(), result.Target{}, []result.Script{{Findings: []result.Finding{saved}}}); got != want || err != nil {
			t.Errorf("%s: %d failing (%v), want %d", tool, got, err, want)
		}
	}
}
