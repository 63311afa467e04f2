package claim

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/repo/repotest"
)

// TestMain doubles as the child process of the tests that need several.
func TestMain(m *testing.M) {
	switch owner := os.Getenv(AgentVariable); os.Getenv("CLAIM_TEST_CHILD") {
	case "race":
		_, _ = io.ReadAll(os.Stdin) // the starting signal
		acquireAndSay("shared", owner)
	case "loop":
		for i := 0; ; i++ {
			acquireAndSay(fmt.Sprint(owner, "-", i), owner)
		}
	default:
		m.Run()
	}
}

func acquireAndSay(target, owner string) {
	r, err := repo.NewFinder(os.Environ()).Find(".")
	if err == nil {
		_, _, err = Registry{r}.Acquire(Request{Target: target, Agent: Agent{Name: owner}, TTL: time.Hour})
	}
	if err == nil {
		fmt.Println(target)
	} else if !errors.Is(err, ErrHeld) {
		panic(err)
	}
}

func child(t *testing.T, s *repotest.Scratch, mode string, n int) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Dir, cmd.Stderr = s.Dir, os.Stderr
	cmd.Env = append(slices.Clip(s.Env), "CLAIM_TEST_CHILD="+mode, fmt.Sprint(AgentVariable, "=agent", n))
	return cmd
}

func TestRaceHasOneOwner(t *testing.T) {
	s := repotest.New(t)
	wait, start, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer wait.Close()
	var racers [50]*exec.Cmd
	var said [len(racers)]strings.Builder
	for i := range racers {
		racers[i] = child(t, s, "race", i)
		racers[i].Stdin, racers[i].Stdout = wait, &said[i]
		if err := racers[i].Start(); err != nil {
			t.Fatal(err)
		}
	}
	start.Close()
	var winners []string
	for i, racer := range racers {
		if err := racer.Wait(); err != nil {
			t.Error(err)
		}
		if said[i].Len() > 0 {
			winners = append(winners, fmt.Sprint("agent", i))
		}
	}
	claims, err := Registry{s.Repo()}.List()
	if err != nil || len(winners) != 1 || len(claims) != 1 || claims[0].Name != winners[0] {
		t.Errorf("winners %q, claims %v, %v", winners, claims, err)
	}
}

func TestKillLosesNoAcknowledgedClaim(t *testing.T) {
	s := repotest.New(t)
	var acknowledged []string
	for round := range 30 {
		writer := child(t, s, "loop", round)
		out, err := writer.StdoutPipe()
		if err := errors.Join(err, writer.Start()); err != nil {
			t.Fatal(err)
		}
		lines := bufio.NewScanner(out)
		for first := true; lines.Scan(); first = false {
			acknowledged = append(acknowledged, lines.Text())
			if first {
				time.Sleep(time.Duration(round) * 150 * time.Microsecond)
				_ = writer.Process.Kill()
			}
		}
		if err := writer.Wait(); writer.ProcessState.Exited() {
			t.Fatalf("the writer was not killed: %v", err)
		}
		claims, err := Registry{s.Repo()}.List()
		for _, target := range acknowledged {
			if !slices.ContainsFunc(claims, func(c Claim) bool { return c.Target == target }) {
				t.Fatalf("round %d lost %s (%v)", round, target, err)
			}
		}
	}
}

func TestTouchRenewsOnlyLiveClaims(t *testing.T) {
	g := Registry{repotest.New(t).Repo()}
	now := time.Now()
	err := g.Repo.State().Write(file, stored{[]Claim{
		{Target: "live", Name: "a", Heartbeat: now.Add(-29 * time.Minute), Expires: now.Add(time.Minute)},
		{Target: "expired", Name: "a", Heartbeat: now.Add(-31 * time.Minute), Expires: now.Add(-time.Minute)},
		{Target: "parent", Name: "p", Heartbeat: now.Add(-29 * time.Minute), Expires: now.Add(time.Minute)},
		{Target: "theirs", Name: "b", Heartbeat: now.Add(-29 * time.Minute), Expires: now.Add(time.Minute)},
	}})
	if err := errors.Join(err, g.touch(Agent{Name: "a", Session: "p"}, false)); err != nil {
		t.Fatal(err)
	}
	claims, err := g.List()
	if err != nil || len(claims) != 4 {
		t.Fatal(claims, err)
	}
	for _, c := range claims {
		if renewed := time.Until(c.Expires) > 29*time.Minute; renewed != (c.Target == "live" || c.Target == "parent") {
			t.Errorf("%s: renewed = %v", c.Target, renewed)
		}
	}
}

func TestGlobs(t *testing.T) {
	for _, tt := range []struct {
		glob, path string
		want       bool
	}{
		{"src/*.go", "src/a.go", true}, {"src/*.go", "src/a/b.md", false}, {"src/*", "src/a/b.md", false},
		{"src/foo", "src/foobar", false}, {"src/foo", "src/foo/bar", true}, {"src/**", "src/a/b", true},
		{"**/*.md", "a.md", true}, {"app/[id]", "app/[id]/page.tsx", true}, {"{a,b}/x", "b/x", true},
	} {
		if got := covers(tt.glob, tt.path); got != tt.want {
			t.Errorf("covers(%q, %q) = %v", tt.glob, tt.path, got)
		}
	}
	for _, tt := range []struct {
		a, b string
		want bool
	}{
		{"src/**", "src/a/*.go", true}, {"src", "**/*.md", true}, {"src/*.go", "src/*.md", false}, {"src/foo", "src/foobar", false},
		{"src/a*", "src/*.go", true}, {"src/*.go", "src/a/**", false}, {"{a/b,c}/x", "a/b/x", true}, {"a/**", "b/**", false},
	} {
		if got := intersect(segments(tt.a), segments(tt.b)); got != tt.want || intersect(segments(tt.b), segments(tt.a)) != got {
			t.Errorf("intersect(%q, %q) = %v", tt.a, tt.b, got)
		}
	}
}
