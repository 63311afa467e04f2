package stub_test

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/stub"
)

// inEachShell tests a stub called git, in a directory of its own, with each
// shell that may run it. The oracle's tests see only this machine's first choice.
func inEachShell(t *testing.T, test func(t *testing.T, dir string, git *exec.Cmd)) {
	for _, name := range []string{stub.FindShell(), "dash", "bash", "busybox"} {
		t.Run(filepath.Base(name), func(t *testing.T) {
			shell, dir := oracletest.Program(t, name), t.TempDir()
			if err := errors.Join(
				os.Symlink(shell, dir+"/"+stub.Shell),
				os.Symlink(oracletest.Program(t, "cat"), dir+"/"+stub.Cat),
				unix.Mkfifo(dir+"/"+stub.Calls, 0o600),
				os.WriteFile(dir+"/git", []byte(stub.Script(dir, shell)), 0o700),
				os.WriteFile(dir+"/rc", []byte("exit 9\n"), 0o600),
			); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			git := exec.CommandContext(ctx, dir+"/git")
			git.Dir, git.Env = "/", []string{}
			test(t, dir, git)
		})
	}
}

func TestCallAndReply(t *testing.T) {
	inEachShell(t, func(t *testing.T, dir string, git *exec.Cmd) {
		server, err := stub.NewServer(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer unix.Close(server.FD)
		want := stub.Call{
			Program: "git", Argv: []string{"git", "", "\xff\n", "-F", "-"}, Dir: "/",
			Env: []string{"GIT_A-B=\n"}, Stdin: "a\x00b", ReadStdin: true,
		}
		reply := stub.Reply{Status: 3, Stdout: "-%s \\n\x00\x81\xff7\n\n"}
		var output strings.Builder
		git.Args, git.Stdin, git.Stdout, git.Stderr = want.Argv, strings.NewReader(want.Stdin), &output, &output
		git.Env = append(git.Env, want.Env[0], "ENV="+dir+"/rc", "BASH_ENV="+dir+"/rc", "SHELLOPTS=noexec", "IFS=3", "BASH_FUNC_read%%=() { :; }")
		if err := git.Start(); err != nil {
			t.Fatal(err)
		}
		var got stub.Call
		var input *os.File
		for input == nil {
			if n, _ := unix.Poll([]unix.PollFd{{Fd: int32(server.FD), Events: unix.POLLIN}}, 30_000); n == 0 {
				t.Fatal("the stub is silent: ", git.Wait(), output.String())
			}
			server.Serve([]stub.Reply{reply}, func(c stub.Call) func(int) {
				got = c
				return func(pipe int) { input = os.NewFile(uintptr(pipe), "stdin") }
			})
		}
		defer input.Close()
		text, err := io.ReadAll(input)
		if got.Stdin = string(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v, want %+v", got, err, want)
		}
		if err := git.Wait(); git.ProcessState.ExitCode() != reply.Status || output.String() != reply.Stdout {
			t.Errorf("printed %q, then %v", output.String(), err)
		}
	})
}

func TestNobodyAnswers(t *testing.T) {
	inEachShell(t, func(t *testing.T, _ string, git *exec.Cmd) {
		err := git.Run()
		if status, ok := git.ProcessState.Sys().(syscall.WaitStatus); !ok || status.Signal() != unix.SIGPIPE {
			t.Errorf("got %v, want a broken pipe", err)
		}
	})
}
