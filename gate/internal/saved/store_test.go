package saved_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/internal/saved"
)

func (s scratch) folder() string { return filepath.Join(s.Dir, ".git/shgate/saved") }

// plant makes a save of a given age and size, and returns its ID.
func (s scratch) plant(age time.Duration, size int64) string {
	s.t.Helper()
	id := strconv.FormatInt(time.Now().Add(-age).UnixMicro(), 36)
	dir := filepath.Join(s.folder(), id)
	err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(dir+"/save.json", []byte(`{"version":1}`), 0o600),
		os.WriteFile(dir+"/content", nil, 0o600), os.Truncate(dir+"/content", size))
	if err != nil {
		s.t.Fatal(err)
	}
	return id
}

func (s scratch) restore(save *saved.Save) (err error) {
	outcomes, err := save.Restore(repo.NewFinder(s.Env), "")
	for _, o := range outcomes {
		err = errors.Join(err, o.Err)
	}
	return err
}

func TestSavingPrunes(t *testing.T) {
	s := newTemplate(t)
	s.plant(saved.MaxAge+time.Hour, 1)
	s.sh("echo 1 >a; mkdir .git/shgate/saved/.tmp-new .git/shgate/saved/.tmp-old; touch -t 200001010000 .git/shgate/saved/.tmp-old")
	s.hook("git checkout a")
	if n := len(s.saves()); n != 1 {
		t.Errorf("%d saves are left, want only the new one", n)
	}
	if left := s.sh("cd .git/shgate/saved; echo .tmp-*"); left != ".tmp-new\n" {
		t.Errorf("scratch directories: %s, want that of the live writer", left)
	}

	evicted, kept := s.plant(3*time.Hour, saved.MaxTotalBytes/2), s.plant(2*time.Hour, saved.MaxTotalBytes/2)
	s.sh("echo 2 >a")
	s.hook("git checkout a")
	var ids []string
	for _, save := range s.saves() {
		ids = append(ids, save.ID)
	}
	if len(ids) != 3 || slices.Contains(ids, evicted) || !slices.Contains(ids, kept) {
		t.Errorf("the saves are %q, want all but %s", ids, evicted)
	}
}

func TestRestoresExactly(t *testing.T) {
	const state = "git status --porcelain=v2 -z; ls -l a b link | cut -c1-10; readlink link; cat a b \\\"*"
	s := newTemplate(t)
	s.sh(`echo staged >a; git add a; printf 'crlf\r\n\0' >a; chmod 751 b; ln -s nowhere link; echo odd >"$(printf '"\n\303 x')"`)
	before := s.sh(state)
	const command = "git reset --hard && git clean -f"
	s.hook(command)
	s.sh(command)
	for range 2 {
		if err := s.restore(s.saves()[0]); err != nil {
			t.Fatal(err)
		}
		if after := s.sh(state); after != before {
			t.Errorf("got %q, want %q", after, before)
		}
	}
}

func TestRestoreKeepsNewerWork(t *testing.T) {
	for _, newer := range []string{
		"echo newer >sub/c",
		"echo newer >sub/c; git add sub",
		"echo newer >sub/c; git commit -qam newer",
		"rm -r sub; mkdir ../outside; ln -s ../outside sub",
		"rm sub/c; mkdir sub/c",
	} {
		s := newTemplate(t)
		s.sh("echo old >sub/c")
		s.hook("git reset --hard")
		s.sh("git reset --hard; " + newer)
		if err := s.restore(s.saves()[0]); !errors.Is(err, saved.ErrNewer) || s.sh("grep -rl ^old$ sub/ || true") != "" {
			t.Errorf("%s: got %v, and sub/c must stay", newer, err)
		}
	}
}

func TestRestoreChecksItsCopy(t *testing.T) {
	s := newTemplate(t)
	s.sh("echo work >a")
	s.hook("git checkout a")
	s.sh("git checkout a; for f in .git/shgate/saved/*/content; do echo junk >$f; done")
	if err := s.restore(s.saves()[0]); !errors.Is(err, repo.ErrDamaged) || s.sh("cat a") != "a\n" {
		t.Errorf("got %v, and a must stay", err)
	}
}

// A save of commits may rest on those of a later save.
func TestRestoreAfterTheBaseIsDeleted(t *testing.T) {
	s := newTemplate(t)
	s.sh(functions + "topic; git checkout -qb top topic; w b; git commit -qam top; git checkout -q main")
	for _, command := range []string{"git branch -D top", "git branch -D topic"} {
		s.hook(command)
		s.sh(command)
	}
	s.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
	if err := s.restore(s.saves()[0]); err != nil {
		t.Fatal(err)
	}
	if got := s.sh("git fsck --no-dangling >/dev/null 2>&1; git show top:a top:b"); got != "work-1\nwork-2\n" {
		t.Errorf("got %q", got)
	}
}

func TestRestoresInACopy(t *testing.T) {
	s := newTemplate(t)
	s.sh("echo work >a")
	s.hook("git checkout a")
	s.sh("git checkout a")
	c := s.clone(t)
	if err := c.restore(c.saves()[0]); err != nil || c.sh("cat a") != "work\n" || s.sh("cat a") != "a\n" {
		t.Errorf("got %v, and only the copy must change", err)
	}
}

func TestOtherModesOfCheckSaveNothing(t *testing.T) {
	s := newTemplate(t)
	s.sh("echo work >a")
	s.setMode("deny")
	req := s.request("git reset --hard; rm -rf .git")
	req.Replay = true
	if v := gate.Check(req); v.Decision != gate.Pass || v.AtRisk() != nil || len(v.Undecided) > 0 {
		t.Errorf("a replay got %v %q: %s", v.Decision, v.Undecided, v.Reason)
	}
}

func TestManyRemovalsAskGitSeldom(t *testing.T) {
	s := newTemplate(t)
	var command strings.Builder
	for i := range 1200 { // more than the queries that a command may make
		name := "sub/" + strconv.Itoa(i)
		command.WriteString("rm " + name + "\n")
		if err := os.WriteFile(filepath.Join(s.Dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if v := s.hook(command.String()); v.Decision != gate.Pass {
		t.Fatal(v.Reason)
	}
	if n := len(s.saves()[0].Parts[0].Files); n != 1200 {
		t.Errorf("%d files are saved", n)
	}
}
