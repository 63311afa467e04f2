package sandbox_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	llsyscall "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
)

// inBoth runs a test under each confinement.
func inBoth(t *testing.T, cfg sandbox.Config, test func(*testing.T, *sandbox.Sandbox)) {
	t.Run("bubblewrap", func(t *testing.T) { test(t, oracletest.Sandbox(t, cfg)) })
	t.Run("landlock", func(t *testing.T) {
		path := os.Getenv("PATH")
		t.Setenv("PATH", "") // hides bwrap
		cfg.AllowLandlock = true
		s, err := sandbox.Open(t.Context(), cfg)
		if errors.Is(err, sandbox.ErrUnavailable) && !sandbox.HasLandlock() {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		t.Setenv("PATH", path)
		test(t, s)
	})
}

func landlockVersion() int {
	version, _ := llsyscall.LandlockGetABIVersion()
	return version
}

func run(t *testing.T, s *sandbox.Sandbox, script string, args ...string) sandbox.Result {
	t.Helper()
	r, err := s.Run(t.Context(), sandbox.Job{Argv: append([]string{"bash", "-c", script, "bash"}, args...)})
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	return r
}

func wantOutput(t *testing.T, s *sandbox.Sandbox, want, script string, args ...string) {
	t.Helper()
	if r := run(t, s, script, args...); r.Stdout != want || r.Exceeded != "" {
		t.Errorf("%s %s: got %+v, want output %q", script, args, r, want)
	}
}

// marker returns a number of seconds to sleep that no other process has.
func marker() string { return fmt.Sprint("1000.", time.Now().UnixNano()) }

func isRunning(marker string) bool {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if cmdline, _ := os.ReadFile(file); strings.Contains(string(cmdline), marker) {
			return true
		}
	}
	return false
}

func TestNoNetwork(t *testing.T) {
	server, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	connect := "exec 2>&-; : >/dev/tcp/" + strings.Replace(server.Addr().String(), ":", "/", 1) + " && echo connected"
	if err := exec.Command(oracletest.Program(t, "bash"), "-c", connect).Run(); err != nil {
		t.Fatalf("cannot connect even from outside: %v", err)
	}
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		if !s.Full() && landlockVersion() < 4 {
			t.Skip("this kernel's Landlock does not cover TCP")
		}
		wantOutput(t, s, "", connect)
	})
}

func TestHostFilesAreOutOfReach(t *testing.T) {
	secret, err := os.CreateTemp("/tmp", "shgate-test-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.Remove(secret.Name())
	if err := errors.Join(secret.Chmod(0o666), secret.Close()); err != nil { // so only the sandbox protects it
		t.Fatal(err)
	}
	checkout, _ := os.Getwd()
	home, _ := os.UserHomeDir()
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		wantOutput(t, s, "", `cat "$1" && echo read; ls -A "$2" "$3" | grep -v -e : -e '^$'; echo x >>"$1"`, secret.Name(), checkout, home)
		if text, err := os.ReadFile(secret.Name()); err != nil || len(text) > 0 {
			t.Errorf("the host's file now holds %q, %v", text, err)
		}
	})
}

func TestSystemIsReadOnly(t *testing.T) {
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		const write = `for dir in "$@" ${PATH//:/ }; do f=$dir/shgate-test-$$; : >"$f" && echo "$dir" && rm "$f"; done`
		wantOutput(t, s, ".\n", write, "/", "/usr", "/usr/bin", "/usr/lib", "/usr/share", "/etc", "/dev", "/run", ".")
		if s.Full() { // by the mounts, and not only by the files' owners
			wantOutput(t, s, "", write, "/dev/shm")
			wantOutput(t, s, "", `awk '$2 ~ "^/(usr|etc|lib|\\.shgate)" && $4 !~ /^ro/' /proc/mounts`)
		}
	})
}

func TestEachJobStartsClean(t *testing.T) {
	t.Setenv("SECRET", "1")
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		wantOutput(t, s, "HOME LC_CTYPE PATH PWD SHELL SHLVL TERM TMPDIR TMPPREFIX USER _ ", `env | cut -d= -f1 | LC_ALL=C sort | tr '\n' ' '`)
		wantOutput(t, s, "made\n", `touch a ~/b "$TMPDIR/c" && mkdir -p d/e && chmod 0 d/e d ~ .. && echo made`)
		wantOutput(t, s, "", `find . ~ "$TMPDIR" -mindepth 1 2>&1`)
		if s.Full() {
			wantOutput(t, s, "made\n", `chmod u+w / && rm /bin && mkdir /bin /new && chmod 0 / && echo made`)
			wantOutput(t, s, "ok\n", `[ ! -e /new ] && /bin/sh -c 'echo ok'`)
		}
	})
}

func TestKeepAndStdin(t *testing.T) {
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		run(t, s, "echo kept >f")
		r, err := s.Run(t.Context(), sandbox.Job{Argv: []string{"cat", "f", "-"}, Stdin: "given\n", Keep: true})
		if err != nil || r.Stdout != "kept\ngiven\n" {
			t.Errorf("got %+v, %v", r, err)
		}
	})
}

func TestRealGitIsMasked(t *testing.T) {
	const tryAll = `for f in {,/.shgate/host}{/usr,/usr/local,}/{bin,lib/git-core,libexec/git-core}/{git,gh}; do $f --version; done | grep -c -m1 ' version '`
	t.Run("real", func(t *testing.T) {
		inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) { wantOutput(t, s, "1\n", tryAll) })
	})
	inBoth(t, sandbox.Config{Stubs: []string{"git", "gh"}}, func(t *testing.T, s *sandbox.Sandbox) {
		wantOutput(t, s, "0\n", tryAll)
		r := run(t, s, `echo in | git -C "$HOME" commit -F -`)
		if got := fmt.Sprint(r.Calls); got != "[{git [git -C /home/agent commit -F -] /work/repo [] in\n true}]" {
			t.Errorf("got calls %s", got)
		}
	})
}

func TestLimits(t *testing.T) {
	limits := sandbox.Limits{Time: time.Minute, Output: 20_000, Memory: 64 << 20, Processes: 20}
	inBoth(t, sandbox.Config{Stubs: []string{"git"}, Limits: limits}, func(t *testing.T, s *sandbox.Sandbox) {
		sleep := marker()
		for script, want := range map[string]sandbox.Limit{
			"yes":                                   sandbox.Output,
			"yes >&2":                               sandbox.Output,
			"yes | git commit -F -":                 sandbox.Output,
			"while :; do git; done":                 sandbox.Output,
			"dd if=/dev/zero of=/dev/null bs=100M":  sandbox.Memory,
			"for i in {1..40}; do sleep $1 & done":  sandbox.Processes,
			"for i in {1..40}; do (sleep $1&) done": sandbox.Processes,
		} {
			if r := run(t, s, script, sleep); r.Exceeded != want || len(r.Stdout)+len(r.Stderr) > 100_000 {
				t.Errorf("%s: exceeded %q with %d bytes, want %q", script, r.Exceeded, len(r.Stdout)+len(r.Stderr), want)
			}
			if isRunning(sleep) {
				t.Errorf("%s: left a process", script)
			}
			if r := run(t, s, "git a"); len(r.Calls) != 1 || r.Stdout+r.Stderr != "" {
				t.Errorf("after %s: got %+v", script, r)
			}
		}
		wantOutput(t, s, "refused\n", "dd if=/dev/zero of=/dev/null bs=1G count=1 || echo refused")
		wantOutput(t, s, "refused\n", "dd if=/dev/zero of=big bs=1M seek=200 count=1 || echo refused")
	})
}

func TestKernelBoundsProcesses(t *testing.T) {
	// The kernel refuses a fork at once here, unless it sees the sandbox's user as root.
	s := oracletest.Sandbox(t, sandbox.Config{Limits: sandbox.Limits{Processes: 16}})
	wantOutput(t, s, "64\nrefused\n", `ulimit -u; (ulimit -u 1; exec sh -c '/bin/true; /bin/true') || echo refused`)
	if t.Failed() {
		return
	}
	name := marker()
	if r := run(t, s, `f() { f | f & sleep 5; }; f`, name); r.Exceeded != sandbox.Processes || isRunning(name) {
		t.Errorf("endless forking exceeded %q; still running: %v", r.Exceeded, isRunning(name))
	}
	wantOutput(t, s, "ok\n", "echo ok")
}

func TestBackgroundChildren(t *testing.T) {
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		wantOutput(t, s, "late\n", `setsid sh -c 'sleep 0.05; echo late' &`)
	})
	inBoth(t, sandbox.Config{Limits: sandbox.Limits{Time: 150 * time.Millisecond}}, func(t *testing.T, s *sandbox.Sandbox) {
		sleep := marker()
		for _, script := range []string{"trap '' TERM; sleep $1", "setsid nohup sleep $1 &>/dev/null &"} {
			if r := run(t, s, script, sleep); r.Exceeded != sandbox.Time || isRunning(sleep) {
				t.Errorf("%s: got %+v; still running: %v", script, r, isRunning(sleep))
			}
		}
	})
}

func TestSignalsFromAJob(t *testing.T) {
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		if r := run(t, s, "kill $PPID; kill -HUP $PPID; kill 0"); r.Status != 128+15 {
			t.Errorf("got %+v", r)
		}
		wantOutput(t, s, "ok\n", "echo ok")
	})
}

func TestCancelLeavesNothing(t *testing.T) {
	inBoth(t, sandbox.Config{}, func(t *testing.T, s *sandbox.Sandbox) {
		sleep := marker()
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			defer cancel()
			for !isRunning(sleep) && ctx.Err() == nil {
				time.Sleep(time.Millisecond)
			}
		}()
		if _, err := s.Run(ctx, sandbox.Job{Argv: []string{"sleep", sleep}}); !errors.Is(err, context.Canceled) {
			t.Errorf("got error %v", err)
		}
		if err := s.Close(); err != nil || isRunning(sleep) {
			t.Errorf("Close: %v; still running: %v", err, isRunning(sleep))
		}
		if _, err := os.Stat(s.Path("/..")); !s.Full() && err == nil {
			t.Error("the temporary directory is left")
		}
	})
}

// The test's own binary is the client, as a program given by path.
func TestMain(m *testing.M) {
	if socket := os.Getenv("DIAL"); socket != "" {
		if conn, err := net.Dial("unix", socket); err == nil {
			_, _ = io.Copy(os.Stdout, conn)
		}
		return
	}
	m.Run()
}

func TestListener(t *testing.T) {
	inBoth(t, sandbox.Config{Listen: true, Programs: map[string]string{"client": os.Args[0]}}, func(t *testing.T, s *sandbox.Sandbox) {
		go func() {
			if conn, err := s.Listener().Accept(); err == nil {
				fmt.Fprint(conn, "hello")
				conn.Close()
			}
		}()
		wantOutput(t, s, "hello", `DIAL=$1 client`, s.Path(sandbox.Socket))
	})
}

func TestNeverUnconfined(t *testing.T) {
	t.Setenv("PATH", "")
	if _, err := sandbox.Open(t.Context(), sandbox.Config{}); !errors.Is(err, sandbox.ErrUnavailable) || !strings.Contains(err.Error(), "install bubblewrap") {
		t.Errorf("got error %v", err)
	}
}

// A long job gives Go's scheduler time to move the supervisor to another thread.
func TestLongJobKeepsReachingStubs(t *testing.T) {
	inBoth(t, sandbox.Config{Stubs: []string{"git"}}, func(t *testing.T, s *sandbox.Sandbox) {
		const calls = 10
		for range 5 {
			r := run(t, s, `for ((i = 0; i < $1; i++)); do sleep 0.02; git status; done`, fmt.Sprint(calls))
			if len(r.Calls) != calls || r.Exceeded != "" {
				t.Fatalf("%d of %d calls were served, and the limit passed is %q", len(r.Calls), calls, r.Exceeded)
			}
		}
	})
}
