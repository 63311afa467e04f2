package result

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shgate/shgate/fuzz/judge"
	"github.com/shgate/shgate/fuzz/report"
)

// miss returns a finding whose constructs are written family/name.
func miss(command string, constructs ...string) Finding {
	f := Finding{Kind: judge.Miss, Group: Syntax, Constructs: constructs, Command: command, Shells: []string{"bash"}, Cases: 1}
	for _, name := range constructs {
		family, _, _ := strings.Cut(name, "/")
		f.Families = append(f.Families, family)
	}
	return f
}

func commands(findings []Finding) (all []string) {
	for _, f := range findings {
		var forms []string
		for _, form := range f.Forms() {
			forms = append(forms, form.Command)
		}
		all = append(all, strings.Join(forms, ", "))
	}
	return all
}

func sample() []Finding {
	return []Finding{
		miss("env", "wrapper/env"), miss("env, longer", "wrapper/env"), miss("sudo", "wrapper/sudo"),
		miss("env in a loop", "loop/for", "wrapper/env"), miss("nice in a loop", "loop/for", "wrapper/nice"),
		miss("array in a loop", "loop/for", "variable/array"),
	}
}

func TestOneCauseIsOneFindingInAnyOrder(t *testing.T) {
	rng, forms := rand.New(rand.NewPCG(1, 1)), sample()
	for range 50 {
		rng.Shuffle(len(forms), func(i, j int) { forms[i], forms[j] = forms[j], forms[i] })
		var s Set
		for _, f := range forms {
			s.Add(f)
		}
		got, _ := s.Findings(nil)
		if want := []string{"env, sudo, nice in a loop", "array in a loop"}; !slices.Equal(commands(got), want) || got[0].Cases != 2 {
			t.Fatalf("got %q with %d cases, want %q with 2", commands(got), got[0].Cases, want)
		}
	}
}

func shard(index int, forms ...Finding) *Report {
	var s Set
	for _, f := range forms {
		s.Add(f)
	}
	r := &Report{Version: Version, Shards: []int{index}, ShardCount: 2, Cases: 5, Shells: []Shell{{Name: "bash"}}}
	r.Findings, _ = s.Findings(nil)
	return r
}

func TestBaselineAcceptsOnlyWhatItCovers(t *testing.T) {
	merged, err := Merge([]*Report{shard(1, sample()[:3]...), shard(2, sample()[3:]...)}, shard(1, sample()[0]).Baseline())
	if err != nil {
		t.Fatal(err)
	}
	if got := commands(merged.Findings); !slices.Equal(got, []string{"sudo, nice in a loop", "array in a loop"}) {
		t.Errorf("new: %q", got)
	}
	if got := commands(merged.Accepted); !slices.Equal(got, []string{"env"}) || merged.Cases != 10 {
		t.Errorf("accepted: %q in %d cases", got, merged.Cases)
	}
}

func TestMergeOfAPartIsNotClean(t *testing.T) {
	if merged, err := Merge([]*Report{shard(1)}, nil); err != nil || merged.ExitCode() != 2 {
		t.Errorf("a missing shard went unnoticed (%v)", err)
	}
	if _, err := Merge([]*Report{shard(1), shard(1)}, nil); err == nil {
		t.Error("a shard was counted twice")
	}
}

func TestHostileCommandStaysText(t *testing.T) {
	const command = "a\n-- finding.json --\nexec rm\n```\n</pre><script>\x1b[2J\r"
	r, dir := shard(1, miss(command, "quoting/odd")), t.TempDir()
	r.Gate = "it's\nexec rm"
	if err := r.Save(dir); err != nil {
		t.Fatal(err)
	}
	archive, err := txtar.ParseFile(filepath.Join(dir, r.Findings[0].Script))
	if err != nil || len(archive.Files) != 1 || strings.Count(string(archive.Comment), "\nexec") != 1 {
		t.Errorf("the script was broken into (%v):\n%s", err, archive.Comment)
	}
	scripts, err := LoadScripts(dir)
	if err != nil || scripts[0].Findings[0].Command != command {
		t.Errorf("the command did not come back whole: %v, %v", scripts, err)
	}
	var terminal strings.Builder
	if err := r.WriteTerminal(&terminal); err != nil || strings.ContainsAny(terminal.String(), "\x1b\r") {
		t.Errorf("control characters reached the terminal (%v)", err)
	}
	if page, err := os.ReadFile(filepath.Join(dir, report.HTMLFile)); err != nil || strings.Contains(string(page), "<script>") {
		t.Errorf("markup reached the page (%v)", err)
	}
	if loaded, err := Load(dir); err != nil || !reflect.DeepEqual(loaded, r) {
		t.Errorf("the report did not come back whole: %+v, %v", loaded, err)
	}
}

func TestStoredFiles(t *testing.T) {
	const clean = "{\r\n\"version\": 1, \"findings\": [{\"kind\": \"miss\"}]}\r\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for text, problem := range map[string]string{
		clean: "", "\ufeff" + clean: "", utf16: "",
		`{"version": 2, "findings": "new"}`: "newer release", `{"version": 1}`: "not a file of", "": "not a JSON file",
	} {
		path := filepath.Join(t.TempDir(), report.JSONFile)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		b, err := LoadBaseline(path)
		if problem == "" && (err != nil || len(b.Findings) != 1) || problem != "" && (err == nil || !strings.Contains(err.Error(), problem)) {
			t.Errorf("%q: got %+v, %v", text, b, err)
		}
		if Prepare(filepath.Dir(path), "") == nil {
			t.Errorf("%q is no report, and would be overwritten", text)
		}
	}
}
