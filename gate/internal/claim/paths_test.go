package claim

import (
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/repo/repotest"
)

var oddNames = []string{
	"plain.go", "a b.txt", "-rf", "new\nline", "tab\there", `quo"te'`, `back\slash`, "naïve/日本.md", "star*", "starry",
	"[x].go", "x.go", "src/a.go", "src/deep/b.go", "src/deep/c.md", "src2/a.go", " lead", ".hidden", "out.log", "HEAD",
}

// A scenario is a repository in some state, and the git calls of one command.
type scenario struct {
	*repotest.Scratch
	*rand.Rand
	names []string
	calls [][]string
}

func (s *scenario) pick(from ...string) string { return from[s.Intn(len(from))] }

// edit changes about a third of the files on disk.
func (s *scenario) edit() {
	for _, name := range s.names {
		path := filepath.Join(s.Dir, name)
		// A change that does not suit the file's state just fails.
		switch s.Intn(12) {
		case 0:
			_ = os.Remove(path)
		case 1:
			_ = os.Chmod(path, 0o755)
		case 2:
			_ = os.Rename(path, filepath.Join(s.Dir, s.pick(s.names...)))
		case 3, 4, 5:
			s.Write(name, strconv.Itoa(s.Intn(3)))
		}
	}
}

func (s *scenario) commitAll() {
	s.edit()
	s.Git("add", "-A")
	s.Git("commit", "-q", "--allow-empty", "-m", "x")
}

func (s *scenario) prepare() {
	s.Write(".git/info/exclude", "*.log\n")
	s.Write("src/keep", "")
	for _, i := range s.Perm(len(oddNames))[:8] {
		s.names = append(s.names, oddNames[i])
		if s.Intn(4) > 0 {
			s.Write(oddNames[i], "0")
		}
	}
	history := s.Intn(8)
	for range min(history, 2) {
		s.commitAll()
	}
	if history >= 6 {
		s.Git("checkout", "-q", "-b", "side", "HEAD~")
		s.commitAll()
		_, _ = s.Try("merge", "--no-commit", "--no-ff", "main") // it may conflict
		if history == 7 {
			s.commitAll()
		}
	}
	s.edit()
	if s.Intn(3) > 0 {
		s.Git("add", "-A")
	}
	s.edit()
}

func (s *scenario) pathspecs() []string {
	specs := []string{"--"}
	for range 1 + s.Intn(2) {
		name := s.pick(s.names...)
		specs = append(specs, s.pick(name, name, name, filepath.Dir(name), ".", "*.go", ":(literal)"+name, ":!"+name, ":/src"))
	}
	return specs
}

func (s *scenario) add(words string, rest ...string) {
	argv := append(strings.Fields(words), rest...)
	if !slices.Contains(rest, "--") && s.Intn(3) == 0 {
		argv = append([]string{"-C", "src"}, argv...)
	}
	s.calls = append(s.calls, argv)
}

func (s *scenario) compose() {
	for range s.Intn(4) {
		switch s.Intn(6) {
		case 0:
			s.add(s.pick("add -A", "add -u", "add .", "add -f .", "add --ignore-removal .", "reset -q", "rm -qrf --cached ."))
		case 1, 2:
			s.add(s.pick("add", "add", "add -u", "add -f", "add -N"), s.pathspecs()...)
		case 3:
			s.add(s.pick("rm -qrf", "rm -qrf --cached"), s.pathspecs()...)
		case 4:
			s.add(s.pick("reset -q", "restore --staged", "checkout -q HEAD"), s.pathspecs()...)
		case 5:
			s.add("mv", "--", s.pick(s.names...), s.pick("moved", "src"))
		}
	}
	commit := "commit -q --allow-empty -m y " + s.pick("", "", "", "--amend ")
	switch s.Intn(4) {
	case 0:
		s.add(commit)
	case 1:
		s.add(commit + s.pick("-a", "-a", "--only"))
	default:
		s.add(commit+s.pick("", "--only", "--include"), s.pathspecs()...)
	}
}

func (s *scenario) predict() ([]string, error) {
	finder := s.Finder()
	reader := action.Reader{Lookup: finder}
	var steps []Step
	for _, argv := range s.calls {
		c := call.Call{Args: call.Literal(append([]string{"git"}, argv...)...), Dir: call.Word(s.Dir)}
		actions, err := reader.Read(c)
		if err != nil {
			return nil, err
		}
		for _, a := range actions {
			steps = append(steps, Step{Action: a, Call: c})
			if _, ok := a.(action.Commit); ok {
				return Committed(finder, steps)
			}
		}
	}
	return nil, fmt.Errorf("no commit in %q", s.calls)
}

// Each case predicts a commit's paths before any call of its command has run,
// and then lets git run them. A command that git refuses is not counted.
// SHGATE_CLAIM_CASES and SHGATE_SEED change the number of cases and the seed.
func TestCommittedAgreesWithGit(t *testing.T) {
	t.Parallel()
	seed, _ := strconv.ParseInt(os.Getenv("SHGATE_SEED"), 10, 64)
	parameters := gopter.DefaultTestParametersWithSeed(seed)
	parameters.MinSuccessfulTests = 25
	if n, err := strconv.Atoi(os.Getenv("SHGATE_CLAIM_CASES")); err == nil {
		parameters.MinSuccessfulTests = n
	}
	properties := gopter.NewProperties(parameters)
	properties.Property("predicted paths are the commit's", prop.ForAllNoShrink(func(seed int64) *gopter.PropResult {
		return compare(t, seed)
	}, gen.Int64()))
	properties.TestingRun(t)

	for _, seed := range []int64{
		-1731857655931165873, // add -N stages deletions
		-6148779748191319196, // an exclusion lapses after an exact match
		-7103543840021693141, // an exclusion lies outside the other pathspecs' folder
		-1267659186599549530, // checkout leaves alone what its source lacks
		-4546048370412108009, // reset ends a merge
		-4154545823599337035, // a file that mv took away is still on disk
		-4465287192216516274, // a restored file is taken out of the index
		-1226242906884438827, // an intent to add looks like an empty file
		6182745459883561763,  // rm removes the directory that mv would move into
	} {
		if r := compare(t, seed); !r.Success() {
			t.Error(seed, r.Labels)
		}
	}
}

func compare(t *testing.T, seed int64) *gopter.PropResult {
	s := &scenario{Scratch: repotest.New(t), Rand: rand.New(rand.NewSource(seed))}
	defer os.RemoveAll(s.Root)
	s.prepare()
	s.compose()
	before := s.Git("status", "--short", "--ignored")
	predicted, failed := s.predict()
	for _, argv := range s.calls {
		if _, err := s.Try(argv...); err != nil {
			return &gopter.PropResult{Status: gopter.PropUndecided}
		}
	}
	recorded := repo.Fields(s.Git("show", "-c", "-z", "--format=", "--name-only", "--no-renames"))
	slices.Sort(recorded)
	return gopter.NewPropResult(failed == nil && slices.Equal(predicted, recorded),
		fmt.Sprintf("\n%s\ncalls %q\npredicted %q, %v\nrecorded  %q", before, s.calls, predicted, failed, recorded))
}

func TestPredictionChangesNothing(t *testing.T) {
	s := &scenario{Scratch: repotest.New(t), calls: [][]string{{"add", "-A"}, {"commit", "-m", "x"}}}
	s.Write("a", "1")
	s.Git("add", "a")
	s.Write("b", "2")
	s.Write(".gitattributes", "* filter=x\n")
	s.Write(".git/hooks/post-index-change", "#!/bin/sh\ntouch ran\n")
	if err := os.Chmod(filepath.Join(s.Dir, ".git/hooks/post-index-change"), 0o755); err != nil {
		t.Fatal(err)
	}
	state := func() string {
		return s.Git("count-objects") + s.Git("-c", "core.fsmonitor=false", "ls-files", "--stage")
	}
	before := state()
	s.Git("config", "filter.x.clean", "touch ran; cat")
	s.Git("config", "filter.x.required", "true")
	s.Git("config", "core.fsmonitor", "touch ran")
	if paths, err := s.predict(); err != nil || !slices.Equal(paths, []string{".gitattributes", "a", "b"}) {
		t.Errorf("predicted %q, %v", paths, err)
	}
	if _, err := os.Stat(filepath.Join(s.Dir, "ran")); err == nil {
		t.Error("a program of the repository's ran")
	}
	if after := state(); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}
