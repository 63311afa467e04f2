package repo_test

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/repo/repotest"
)

func TestFindAgreesWithGit(t *testing.T) {
	s := repotest.New(t)
	s.Write("sub/dir/file", "")
	s.Write("sub/HEAD", "")
	s.Git("commit", "--allow-empty", "-m", "x")
	s.Git("worktree", "add", "../linked")
	s.Git("init", "--bare", "../bare")
	s.Git("init", "--separate-git-dir=../apart.git", "../apart")
	s.Git("init", "nested")
	if err := os.Symlink("repo/sub/dir", filepath.Join(s.Root, "link")); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{".", "sub/dir", ".git/refs", "nested", "../linked", "../bare/objects", "../apart", "../link", "../link/..", "../home"} {
		want, refused := s.Try("-C", dir, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
		r, err := s.Finder().Find(s.Dir + "/" + dir)
		if refused != nil && errors.Is(err, repo.ErrNone) {
			continue
		}
		if err != nil || r.GitDir+"\n"+r.CommonDir != want {
			t.Errorf("%s: got %+v, %v; git says %q", dir, r, err, want)
		}
	}
	if r, err := s.Finder().Find(s.Dir + "/sub/not/yet"); err != nil || r.WorkTree != s.Dir || r.Missing != "not/yet" {
		t.Errorf("a directory still to be made: %+v, %v", r, err)
	}
}

func TestFailedLookupIsNoEmptyAnswer(t *testing.T) {
	s := repotest.New(t)
	s.Write("../home/.gitconfig", "[broken")
	if _, err := s.Repo().Config(); err == nil {
		t.Error("no error in the repository")
	}
	if _, err := s.Finder().GitConfig(action.Repo{Dir: "/"}); err == nil {
		t.Error("no error outside it")
	}
}

func TestQueryEndsAtTheDeadline(t *testing.T) {
	s := repotest.New(t)
	f := s.Finder()
	f.Deadline = time.Now().Add(50 * time.Millisecond)
	r, err := f.Find(s.Dir)
	if err == nil {
		_, err = r.Git("-c", "alias.slow=!sleep 60", "slow")
	}
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestGHAliases(t *testing.T) {
	s := repotest.New(t)
	want := map[string]string{"co": "pr checkout", "pr ok": "!gh pr review -a '$1'\necho done"}
	for _, text := range []string{
		"editor:\naliases:\n    # note\n    co: pr checkout # note\n    pr ok: |-\n        !gh pr review -a '$1'\n        echo done\npager: less\n",
		"\ufeffaliases:\r\n  'co': 'pr\r\n    checkout'\r\n  \"pr ok\": \"!gh pr review -a '$1'\\necho done\"\r\n",
		`aliases: {co: pr checkout, pr ok: "!gh pr review -a '$1'\necho done"}` + "\npager: less\n",
	} {
		s.Write("../home/.config/gh/config.yml", text)
		if got, err := s.Finder().GHAliases(nil); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	s.Write("../home/.config/gh/config.yml", "aliases:\n  co: 'open\n")
	if _, err := s.Finder().GHAliases(nil); err == nil {
		t.Error("no error for an open quote")
	}
}

func TestStore(t *testing.T) {
	type value struct{ N int }
	s := repotest.New(t)
	store := s.Repo().State()
	var got value
	if err := store.Write("a/b.json", value{1}); err != nil {
		t.Fatal(err)
	}
	if found, err := store.Read("a/b.json", &got); !found || err != nil || got.N != 1 {
		t.Errorf("got %v, %v, %v", got, found, err)
	}
	s.Write(".git/shgate/later.json", `{"version":2}`)
	_, err := store.Read("later.json", &got)
	for _, err := range []error{err, store.Write("later.json", got), store.Remove("later.json")} {
		if !errors.Is(err, repo.ErrNewer) {
			t.Errorf("a later format: got %v", err)
		}
	}
	if a, b := repo.FileName("../A"), repo.FileName("../a"); strings.EqualFold(a, b) || strings.ContainsAny(a, "./") {
		t.Errorf("file names %q and %q", a, b)
	}
}

func TestPolicyKeptWithoutADigestIsRecalled(t *testing.T) {
	s := repotest.New(t)
	kept := "policy/" + repo.FileName(filepath.Join(s.Repo().WorkTree, ".shgate.toml")) + ".json"
	s.Write(".git/shgate/"+kept, `{"version":1,"file":".shgate.toml","text":"wrappers = [\"old\"]\n"}`)
	wrapper := func(text string) string {
		s.Write(".shgate.toml", text)
		p, _ := s.Repo().Policy()
		return strings.Join(p.Wrappers, " ")
	}
	for _, step := range [][2]string{{",", "old"}, {`wrappers = ["new"]`, "new"}, {",", "new"}} {
		if got := wrapper(step[0]); got != step[1] {
			t.Errorf("with the file %q the wrapper is %q, want %q", step[0], got, step[1])
		}
	}
}
