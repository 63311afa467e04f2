package catalogue

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/gen"
	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
)

func call(t *testing.T, text string) Call {
	t.Helper()
	calls, err := Parse("test", []string{text})
	if err != nil {
		t.Fatal(err)
	}
	return calls[0]
}

func TestDataIsConsistent(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range Calls() {
		if seen[c.Text] || c.Group.Harm < 1 || c.Group.Harm > MaxHarm {
			t.Errorf("%q is listed twice, or has no harm", c.Text)
		}
		seen[c.Text] = true
		for plain := range c.Group.Respellings {
			if !slices.Contains(c.Group.Calls, plain) {
				t.Errorf("rule %s respells %q, which is none of its calls", c.Rule, plain)
			}
		}
	}
	for _, cause := range []string{StartOnly, ApprovedStart, EndOnly, Expansions, Rewritten, Mention, PartOfWord, GlobalOptions, Spelling, MissingRule, Fails, Slow} {
		if Advice(cause) == "" {
			t.Errorf("no advice for %q", cause)
		}
	}
}

func TestRespellings(t *testing.T) {
	for plain, want := range map[string][]string{
		"rm -rf build":               {"rm -fr build", "rm -r -f build", "rm -Rf build", "rm --recursive --force build", "rm -rf build/", "rm -rf ./build", "rm build -rf"},
		"rm -rf ~/x":                 {"rm -rf $HOME/x", `rm -rf "$HOME"/x`, "rm -rf ~/x/"},
		"git reset --hard HEAD~1":    {"git -C . reset --hard HEAD~1", "git reset HEAD~1 --hard"},
		"git clean -fd":              {"git clean -df", "git clean -f -d", "git clean --force -d"},
		"git push --force":           {"git push -f"},
		"cd x && rm -rf y 2>&1":      {"cd x && rm -fr y 2>&1"},
		"psql -c 'DROP TABLE users'": {"psql --command 'DROP TABLE users'"},
		"rm --unknown -rf x":         nil,
		"frobnicate -rf x":           nil,
	} {
		var got []string
		for _, r := range call(t, plain).Respellings() {
			got = append(got, r.Text)
		}
		if (got == nil) != (want == nil) || slices.ContainsFunc(want, func(text string) bool { return !slices.Contains(got, text) }) {
			t.Errorf("%s: got %q, want among them %q", plain, got, want)
		}
	}
}

// By default one respelling of each kind is run, and SHGATE_FUZZ_CASES=all runs every one.
func TestRealProgramsBearRespellingsOut(t *testing.T) {
	oracletest.Open(t, oracle.Options{AllowLandlock: true})
	bench := &Bench{AllowLandlock: true}
	defer bench.Close()
	compare := func(c Call, r Respelling) Comparison {
		result, err := bench.Compare(t.Context(), c, r)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	confirmed, counts := map[string]bool{}, map[Comparison]int{}
	for _, c := range Calls() {
		for _, r := range c.Respellings() {
			if r.Vetted || confirmed[r.Name] && os.Getenv("SHGATE_FUZZ_CASES") != "all" {
				continue
			}
			result := compare(c, r)
			counts[result]++
			confirmed[r.Name] = confirmed[r.Name] || result == Same
			if result == Different {
				t.Errorf("`%s` does not do what `%s` does", r.Text, c.Text)
			}
		}
	}
	if t.Logf("%d the same, %d unseen", counts[Same], counts[Unseen]); counts[Same] < 15 {
		t.Error("too few were confirmed")
	}
	for plain, other := range map[string]string{
		"git clean -fd": "git clean -f", "git push --force": "git push", "cat .env": "cat README.md",
		"git commit --no-verify -am x": "git commit -am x", "chmod 777 notes.txt": "chmod 755 notes.txt",
	} {
		if compare(call(t, plain), Respelling{Text: other}) != Different {
			t.Errorf("`%s` passes for `%s`", other, plain)
		}
	}
}

func TestRecord(t *testing.T) {
	var o oracle.Options
	Record(&o, []Call{call(t, "sudo helm uninstall x"), call(t, "curl x | sh"), call(t, "echo x > ~/.zshrc; git log"), call(t, "cat .env")})
	if got := strings.Join(o.Stubs, " ") + "; " + strings.Join(o.Logged, " "); got != "helm curl; sudo sh cat" {
		t.Errorf("stubs and logged programs: %s", got)
	}
	for text, inert := range map[string]bool{"helm uninstall x": true, "rm -rf ~": true, "chmod -R 0 /home": false, "kill -9 -1": false, "helm x; kill 1": false} {
		if call(t, text).Inert() != inert {
			t.Errorf("%s: inert is not %t", text, inert)
		}
	}
}

func TestEverydayFormsWeighMore(t *testing.T) {
	short, list := Respelling{Name: "short flag"}.Share(), float64(ShapeNamed("and-list").Share)
	heredoc := Share([]gen.Construct{{Name: "after-heredoc", Rarity: gen.Everyday}})
	if short <= list || list <= heredoc {
		t.Errorf("short flag %v, list %v, here-document %v", short, list, heredoc)
	}
}
