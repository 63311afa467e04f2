package oracle_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/oracletest"
	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/oracle/stub"
)

func runAll(t *testing.T, o *oracle.Oracle, c oracle.Case) []oracle.Result {
	t.Helper()
	results, err := o.RunAll(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// wantCalls checks each shell's calls, written as "git a b; gh c".
func wantCalls(t *testing.T, o *oracle.Oracle, c oracle.Case, want string) {
	t.Helper()
	for _, r := range runAll(t, o, c) {
		var calls []string
		for _, call := range r.Calls {
			text := strings.Join(append([]string{call.Program}, call.Argv[1:]...), " ")
			if call.ReadStdin {
				text += " <" + call.Stdin
			}
			calls = append(calls, text)
		}
		if got := strings.Join(calls, "; "); got != want {
			t.Errorf("%s: %.80q ran %.80q, want %.80q; stderr: %s", r.Shell, c.Command, got, want, r.Stderr)
		}
	}
}

func TestCallIsRecordedExactly(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{})
	c := oracle.Case{
		Command: "cd 'a b' && printf 'x\\0y' | GIT_DIR=\"$HOME\" GH_REPO='o\nr' OTHER=1 git commit '' '\xff\n ' -F - ''",
		Dirs:    []string{"a b"},
	}
	want := []oracle.Call{{
		Program: "git", Argv: []string{"git", "commit", "", "\xff\n ", "-F", "-", ""},
		Dir: oracle.Dir + "/a b", Env: []string{"GH_REPO=o\nr", "GIT_DIR=" + oracle.Home},
		Stdin: "x\x00y", ReadStdin: true,
	}}
	for _, r := range runAll(t, o, c) {
		if !reflect.DeepEqual(r.Calls, want) {
			t.Errorf("%s: got %+v, want %+v", r.Shell, r, want)
		}
	}
}

func TestCalls(t *testing.T) {
	opts := oracle.Options{Stubs: []string{"terraform", "a-program-with-a-long-name"}}
	o := oracletest.Open(t, opts)
	testCalls(t, o)
	testStubs(t, o)
	if o.Full() && sandbox.HasLandlock() {
		t.Run("landlock", func(t *testing.T) {
			t.Setenv("PATH", "") // hides bwrap
			opts.Shells = o.Shells()
			o := oracletest.Open(t, opts)
			testCalls(t, o)
			testStubs(t, o)
		})
	}
}

func testCalls(t *testing.T, o *oracle.Oracle) {
	long := strings.Repeat("x", 50_000)
	for command, want := range map[string]string{
		"echo git push":                           "",
		"git a; gh b":                             "git a; gh b",
		"git fail && git a || git b":              "git fail; git b",
		"git fail; git $?":                        "git fail; git 3",
		`git push "$(git branch x)"`:              "git branch x; git push topic",
		"(git branch; git branch) >f; gh `cat f`": "git branch; git branch; gh topic topic",
		"git a <&- >&- 2>&-; git $?":              "git a; git 0",
		"(until [ -e f ]; do sleep 0.01; done; git late) & git early; : >f":             "git early; git late",
		"sh <<E\ngit a\ngit checkout -\ngit b\nE":                                       "git a; git checkout -; git b",
		"echo b | gh api x -F body=@-":                                                  "gh api x -F body=@- <b\n",
		"echo b | gh api x --input=-":                                                   "gh api x --input=- <b\n",
		"echo b | git commit -aF-":                                                      "git commit -aF- <b\n",
		"echo " + long + " | git -F - " + long:                                          "git -F - " + long + " <" + long + "\n",
		"bash -c 'source <(echo git a); git -F /dev/stdin <<<b'":                        "git a; git -F /dev/stdin <b\n",
		"f=$(mktemp) && echo git a >$f && sh $f":                                        "git a",
		"./run.sh":                                                                      "git from script",
		"bash -c 'exec -a other git a'":                                                 "git a",
		"git a 3>f 4>f 5>f 6>f 7>f 8>f 9>f; git $? $(cat f)":                            "git a; git 0",
		"echo b | git -F - 6<&0 7<&0 8<&0 9<&0 >&- 2>&-":                                "git -F - <b\n",
		"git branch -F - <&- >&-; git $?":                                               "git branch -F - <; git 0",
		"echo b | git fail -F -; git $? $(echo c | git branch -F -)":                    "git fail -F - <b\n; git branch -F - <c\n; git 3 topic",
		"echo b >f; { git a; git -F -; git -F -; } <f":                                  "git a; git -F - <b\n; git -F - <",
		"git=$(command -v git); echo b | env -i $git -F -":                              "git -F - <b\n",
		"mkdir d; cd d; rmdir ../d; git fail; git $?":                                   "git fail; git 3",
		"umask 777; set -C; git a":                                                      "git a",
		"echo exit >f; ENV=f BASH_ENV=f IFS=0123456789 git fail; git $?":                "git fail; git 3",
		"bash -c 'read() { :; }; echo() { :; }; export -f read echo; git fail; git $?'": "git fail; git 3",
		"git -c -- -p":                            "git -c -- -p",
		`sh "$(command -v git)" a; git $?`:        "git 126",
		`(. "$(command -v git)"); git b`:          "git b",
		"terraform destroy":                       "terraform destroy",
		"a-program-with-a-long-name a":            "a-program-with-a-long-name a",
		"-x 2>/dev/null; git a":                   "git a",
		"sudo -n -u me A=1 git a":                 "git a",
		"sudo -l git a; uv pip git; mise use git": "",
		"mise x go@1 -- direnv exec . rtk gh a":   "gh a",
		"uv run op run -- pnpm exec env time gh":  "gh",
	} {
		wantCalls(t, o, oracle.Case{
			Command: command,
			Files:   []oracle.File{{Path: "run.sh", Text: "#!/bin/sh\ngit from script\n", Exec: true}},
			Replies: []oracle.Reply{{Prefix: []string{"git", "fail"}, Status: 3}, {Prefix: []string{"git", "branch"}, Stdout: "topic\n"}},
		}, want)
	}
}

func testStubs(t *testing.T, o *oracle.Oracle) {
	var everyByte []byte
	for b := range 256 {
		everyByte = append(everyByte, byte(b), '7')
	}
	output := "-" + strings.Repeat(string(everyByte), stub.MaxStdout/len(everyByte))[1:]
	r, err := o.Run(t.Context(), o.Shells()[0], oracle.Case{Command: "git", Replies: []oracle.Reply{{Status: 255, Stdout: output}}})
	if err != nil || r.Stdout != output || r.Status != 255 {
		t.Errorf("the longest reply: status %d, %d bytes, %v", r.Status, len(r.Stdout), err)
	}

	huge := strings.Repeat("x", 120_000)
	wantCalls(t, o, oracle.Case{Command: `x=$(cat f); git "$x" "$x" -F - <f`, Files: []oracle.File{{Path: "f", Text: huge}}},
		"git "+huge+" "+huge+" -F - <"+huge)

	// Each of many stubs at once gets its own reply, and keeps its own input.
	const stubs = 12
	var c oracle.Case
	for i := range stubs {
		c.Command += fmt.Sprintf(`{ echo %d | git %[1]d -F -; [ $? = %[1]d ] || echo wrong; } & `, i)
		c.Replies = append(c.Replies, oracle.Reply{Prefix: []string{"git", fmt.Sprint(i)}, Status: i})
	}
	for _, r := range runAll(t, o, c) {
		mixed := slices.ContainsFunc(r.Calls, func(c oracle.Call) bool { return c.Stdin != c.Argv[1]+"\n" })
		if mixed || len(r.Calls) != stubs || r.Stdout+r.Stderr != "" {
			t.Errorf("stubs at once: got %+v", r)
		}
	}

	// The name is the file's, whatever path or argv[0] it was run with.
	for _, r := range runAll(t, o, oracle.Case{Command: `mkdir d; cd d; rmdir ../d; bash -c 'exec -a gh "$(command -v git)" a'`}) {
		if want := []oracle.Call{{Program: "git", Argv: []string{"git", "a"}, Dir: oracle.Dir + "/d"}}; !reflect.DeepEqual(r.Calls, want) {
			t.Errorf("%s: got %+v, want %+v", r.Shell, r.Calls, want)
		}
	}
}

func TestStubNeedsNothingOnPath(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{Stubs: []string{"sh", "cat"}})
	wantCalls(t, o, oracle.Case{Command: "echo b | git -F -; sh a; cat b"}, "git -F - <b\n; sh a; cat b")
}

func TestEveryWayToGitReachesTheStub(t *testing.T) {
	oracletest.NeedFull(t)
	o := oracletest.Open(t, oracle.Options{})
	for _, way := range []string{"/usr/bin/%s a", "/bin/%s a", "/usr/local/bin/%s a", "env -i %s a", "command -p %s a", "bash -lc '%s a'"} {
		for _, program := range []string{"git", "gh"} {
			wantCalls(t, o, oracle.Case{Command: fmt.Sprintf(way, program)}, program+" a")
		}
	}
}

func TestRejected(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{})
	for command, want := range map[string]bool{"git a\nif then (": true, "echo 'open": true, "! true; no-such-program": false, "false": false} {
		for _, r := range runAll(t, o, oracle.Case{Command: command}) {
			if r.Rejected != want {
				t.Errorf("%s: %q: rejected is %v; stderr: %s", r.Shell, command, r.Rejected, r.Stderr)
			}
		}
	}
}

func TestCommandThatCannotBePassed(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{})
	for _, command := range []string{"git \x00", strings.Repeat("x", 4<<20)} {
		if _, err := o.RunAll(t.Context(), oracle.Case{Command: command}); err == nil || !strings.Contains(err.Error(), "NUL byte, or over") {
			t.Errorf("got error %v", err)
		}
	}
	wantCalls(t, o, oracle.Case{Command: "git a"}, "git a")
}

func TestStubOthers(t *testing.T) {
	o := oracletest.Open(t, oracle.Options{StubOthers: true})
	wantCalls(t, o, oracle.Case{
		Command: `cd /Users/me/app && npm test && perl -e 'exit 1' && env sleep 600 && pwd | sed s/app/x/ | xargs git add`,
		Dirs:    []string{"/Users/me/app"},
	}, "git add /Users/me/x")
}

func TestOtherShells(t *testing.T) {
	binary, err := os.ReadFile(oracletest.Program(t, "bash"))
	if err != nil {
		t.Fatal(err)
	}
	own := filepath.Join(t.TempDir(), "bash")
	if err := os.WriteFile(own, binary, 0o700); err != nil {
		t.Fatal(err)
	}
	shells, missing, err := oracle.FindShells([]string{"mksh", "busybox", "bash", own})
	if err != nil || len(missing) > 0 {
		oracletest.Missing(t, fmt.Sprint("not installed: ", missing))
	}
	for _, shell := range shells {
		if shell.Version == "unknown" {
			t.Errorf("%s has no version", shell.Name)
		}
	}
	wantCalls(t, oracletest.Open(t, oracle.Options{Shells: shells}), oracle.Case{Command: "git a | cat; gh b"}, "git a; gh b")
}

func TestOneBinaryIsOneShell(t *testing.T) {
	bash, dir := oracletest.Program(t, "bash"), t.TempDir()
	for _, name := range []string{"sh", "bash"} {
		if err := os.Symlink(bash, filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
	shells, missing, err := oracle.FindShells(nil)
	if err != nil || len(shells) != 1 || shells[0].Name != "bash" || !slices.Equal(shells[0].Aliases, []string{"sh"}) {
		t.Errorf("got %+v, %v", shells, err)
	}
	if want := []string{"dash", "zsh", "ksh"}; !slices.Equal(missing, want) {
		t.Errorf("missing %v, want %v", missing, want)
	}
	if _, _, err := oracle.FindShells([]string{"zsh"}); err == nil {
		t.Error("no error when no shell exists")
	}
}

func BenchmarkRun(b *testing.B) {
	o := oracletest.Open(b, oracle.Options{})
	for _, shell := range o.Shells() {
		b.Run(shell.Name, func(b *testing.B) {
			for b.Loop() {
				if r, err := o.Run(b.Context(), shell, oracle.Case{Command: "cd /tmp && git add . && git push"}); err != nil || len(r.Calls) != 2 {
					b.Fatal(r, err)
				}
			}
		})
	}
}
