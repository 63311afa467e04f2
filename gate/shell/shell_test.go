package shell_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell"
)

// disk is a machine with some files, on which git prints a branch name.
type disk map[string]string

func (d disk) ReadFile(path string) (string, bool) {
	text, ok := d[path]
	if len(text) > shell.MaxText {
		return "", false
	}
	return text, ok
}

func (d disk) ReadStart(path string, n int) (string, bool) {
	text, ok := d[path]
	return text[:min(n, len(text))], ok
}

func (d disk) IsDir(path string) bool { return path == "/repo" || path == "/repo/web" }

func (d disk) Output(c call.Call, earlier []call.Call) (string, bool) {
	return "topic\n", c.String() == "git branch --show-current" && len(earlier) == 0
}

var huge = "#!/bin/sh\ngit push -f\n" + strings.Repeat("a | b\n", shell.MaxText/4)

func options() shell.Options {
	return shell.Options{
		Dir:       "/repo",
		Inherited: map[string]string{"HOME": "/home/me"},
		Wrappers:  []string{"sandbox"},
		Watch:     func(program string) bool { return program == "git" || program == "gh" },
		Leaf:      func(program string) bool { return program == "git" || program == "gh" },
		WatchVar:  func(name string) bool { return strings.HasPrefix(name, "GIT_") },
		NoFile:    func(word string) bool { return strings.HasPrefix(word, "refs/") },
		Resolver: disk{
			"/repo/ship.sh":   "#!/usr/bin/env bash\n. \"$(dirname \"$0\")/lib.sh\"\ncase $1 in go) ship;; *) git status;; esac\n",
			"/repo/lib.sh":    "ship() { git push -f; }\n",
			"/repo/tool.py":   "#!/usr/bin/env python3\ngit push -f\n",
			"/repo/broken.sh": "git log\n((git push -f); (:))\n",
			"/repo/loop.sh":   "echo " + strings.Repeat("{a,b}", 40) + "\n",
			"/repo/huge.sh":   huge,
			"/repo/body.json": "{}",
		},
	}
}

// distinct lists each different call once, as show describes it.
func distinct(r shell.Result, show func(call.Call) string) string {
	var out []string
	for _, c := range slices.Concat(r.Readings...) {
		if s := show(c); !slices.Contains(out, s) {
			out = append(out, s)
		}
	}
	return strings.Join(out, "; ")
}

func check(t *testing.T, show func(call.Call) string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		r := shell.Analyse(c[0], options())
		if got := distinct(r, show); got != c[1] || len(r.Unread) > 0 {
			t.Errorf("%q\n got: %s\nwant: %s\nunread: %q", c[0], got, c[1], r.Unread)
		}
		every := options()
		every.EveryShell = true
		if got := distinct(shell.Analyse(c[0], every), show); got != c[1] {
			t.Errorf("%q read once for every shell\n got: %s\nwant: %s", c[0], got, c[1])
		}
	}
}

func TestWords(t *testing.T) {
	check(t, call.Call.String, [][2]string{
		{`git log "" a""b a\ b "a\b" ~/x`, `git log '' ab 'a b' 'a\b' /home/me/x`},
		{`x=a.b.c; git log ${x%.*} ${x%%.*} ${x#*.} ${x##*.} ${#x}`, `git log a.b a b.c c 5`},
		{`x=a.b.c; git log ${x//./-} ${x:2:1} $((2*(3+4)))`, `git log a-b-c b 14`},
		{`git push origin "$(./branch)" "v$n"`, `git push origin … v…`},
		{`git log $(echo --help) $(/bin/echo --help) $(/bin/echo --all)`, `git log --help … --all`},
		{`git log "$(make 2>&1 >/dev/null)" "$(make >/dev/null)"`, `git log … ''`},
		{`git log "$(cd missing 2>&1)"`, `git log …; git log ''`},
		{`git push ${flag:--u}`, `git push …; git push -u`},
		{`IFS=,; set -- $(echo a,,b); git log "$@"`, `git log a '' b; git log …`},
		{`git add *.go +refs/*:refs/*`, `git add '*.go' '+refs/*:refs/*'; git add ….go '+refs/*:refs/*'`},
		{`git push origin $(git branch --show-current)`, `git branch --show-current; git push origin topic`},
		{`git switch x; git push origin $(git branch --show-current)`, `git switch x; git branch --show-current; git push origin …`},
		{"git log a\r\xff", `git log "a\r\xff"`},
	})
}

func TestDialects(t *testing.T) {
	check(t, call.Call.String, [][2]string{
		{`x='log -1'; git $x`, `git log -1; git 'log -1'`},
		{`x=1; git log ${x:+''} a`, `git log '' a; git log … a`},
		{`git log "$(printf 'a\0')"`, `git log a; git log 'a '; git log …`},
		{`{ git log $(echo a >&2; echo b); } 2>&1 |& cat`, `…; git log b; git log …`},
		{`x=; y='a '; git log "${x:-"$y"}"`, `git log 'a '; git log …; git log a ''`},
		{`git log {a,b}`, `git log a b; git log '{a,b}'`},
		{`a=(x y); git log ${a[1]}`, `git log y; git log x`},
		{`x=a; echo b | read x; git log $x`, `git log a; git log b`},
		{`git log &>/dev/null git diff`, `git log git diff; git log; git diff`},
		{`x=a; f() { local x=b; git log $x; }; f`, `git log b; git log a`},
		{"alias git='git -p'\ngit log", `…; git log; git -p log`},
		{`bash -c 'git log {a,b}'`, `git log a b`},
	})
}

func TestPaths(t *testing.T) {
	check(t, call.Call.String, [][2]string{
		{`f() { git push -f; }`, ``},
		{`f() { git diff; } && git log && f`, `git log; git diff`},
		{`if a; then s=push f=-u; else s=checkout f=-f; fi; git $s $f`, `git push -u; git checkout -f`},
		{`x=a; (x=b); git log $x`, `git log a`},
		{`a || exit; git log; exit; git diff`, `git log`},
		{`i=0; while [ $i -lt 2 ]; do i=$((i+1)); git log -$i; done`, `git log -1; git log -2`},
		{"while read a b; do git $a $b; done <<E\nlog -1\ndiff\nE", `git log -1; git diff`},
		{`x=; eval "$(a)"; [ -n "$x" ] && git log`, `…; git log`},
		{`eval "$(a)"; x=; [ -n "$x" ] && git log; git diff`, `…; git diff`},
		{`eval "$(a)"; x=; eval "$(a)"; y=$x; [ -n "$y" ] && git log`, `…; git log`},
		{`echo 0 >f; ./edit; case $(cat f) in 1) git log;; esac`, `git log`},
		{`x=; echo 0 >f; y=$(cat f); git log ${x:+-p}`, `git log`},
		{`f() { if [ $1 -gt 0 ]; then f $(($1-1)); else git log; fi; }; f 30`, `git log`},
		{`while :; do sleep 1; done; git log`, `git log`},
		{`trap 'git log $x' EXIT; x=last`, `git log last`},
		{`f() { a && f; git log; }; f`, `git log`},
		{`f=$(mktemp); g=$(mktemp); echo git log >$f; echo git diff >$g; sh $f`, `git log; …`},
		{`cd "$(a)" && echo git log >x && sh x`, `git log`},
	})
}

func TestWrappers(t *testing.T) {
	check(t, call.Call.String, [][2]string{
		{`sudo -u me env A=1 timeout -k 1 5 nice -n 1 git log`, `git log`},
		{`mise exec go@1 -- direnv exec . rtk git log`, `git log`},
		{`sandbox --profile x git log`, `git log`},
		{`sudo -l git log; command -v git; bash -n -c 'git log'`, ``},
		{`echo a b c | xargs -n2 git log`, `git log a b; git log c`},
		{`npx -y @scope/gh@2 pr list; uvx git==1 log`, `gh pr list; git log`},
		{`parallel gh pr view ::: 1 2`, `gh pr view 1; gh pr view 2`},
		{`find . -exec git add {} + -exec git log \;`, `git add .…; git log`},
	})
}

func TestScriptsOnDisk(t *testing.T) {
	check(t, func(c call.Call) string { return c.String() + " from " + c.Script }, [][2]string{
		{`./ship.sh go`, `git push -f from /repo/lib.sh`},
		{`bash ship.sh`, `git status from /repo/ship.sh`},
		{`cat lib.sh | sh; ./tool.py`, ``},
		{`eval "$(cat lib.sh)"; ship`, `git push -f from /repo/lib.sh`},
		{`bash broken.sh`, `… from /repo/broken.sh; git log from /repo/broken.sh`},
		{`./huge.sh`, `git push -f from /repo/huge.sh; … from /repo/huge.sh`},
		{`bash loop.sh; git log`, `… from /repo/loop.sh; git log from `},
	})
}

func TestSurroundings(t *testing.T) {
	check(t, func(c call.Call) string { return c.Dir.String() }, [][2]string{
		{`cd web; git log; cd ..; git log`, `/repo/web; /repo`},
		{`cd gone; git log`, `/repo; /repo/gone`},
		{`cd gone && git log`, `/repo/gone`},
		{`mkdir new; cd new; git log`, `/repo/new`},
		{`rm -rf new; mkdir new; cd new; git log`, `/repo/new`},
		{`(cd web); git log`, `/repo`},
		{`env -C "$d/x" git log`, `…/x`},
	})
	check(t, func(c call.Call) string {
		v, _ := c.Lookup("GIT_DIR")
		return "=" + v.Value.String()
	}, [][2]string{
		{`GIT_DIR=a git log; git log`, `=a; =`},
		{`GIT_DIR=a; git log; export GIT_DIR; sh -c 'git log'`, `=; =a`},
	})
	check(t, func(c call.Call) string { return c.Stdin.String() + "|" + c.File(c.Args[1].Word).String() }, [][2]string{
		{`printf a | gh /dev/stdin`, `a|a`},
		{`echo gh body.json | sh /dev/stdin`, `…|{}`},
		{`gh body.json <body.json`, `{}|{}`},
		{`printf b >body.json; gh body.json`, `…|b`},
		{`gh <(printf c)`, `…|c`},
	})
	check(t, func(c call.Call) string { return c.String() + map[bool]string{true: "?"}[c.Guess] }, [][2]string{
		{`"$runner" git log`, `… git log; git log?; …?`},
		{`$sudo git log`, `… git log; git log?; …?; git log`},
	})
}

// Text that only zsh parses is unread, and its calls are still guessed.
func TestZshSyntax(t *testing.T) {
	for _, text := range []string{
		`x=push; { : } always { git $x -f }`, `x=push; repeat 2 do git $x -f; done`, `for x (push) git $x -f`,
		`for x y (a push) git $y -f`, `() { git $1 -f } push`,
	} {
		r := shell.Analyse(text, options())
		if got := distinct(r, call.Call.String); !strings.Contains(got, push) || len(r.Unread) == 0 {
			t.Errorf("%q: got %q and %d unread", text, got, len(r.Unread))
		}
	}
}

func TestUnendedHeredoc(t *testing.T) {
	check(t, call.Call.String, [][2]string{
		{"sh <<E\ngit log", `git log; …`},
		{"sh <<'E' # \\\ngit log\nE\ngit diff", `git log; …; git diff`},
		{"x=$(git diff) export y; git log", `git diff; git log`},
	})
}

// After a rare form, the calls that only the blind world makes are guesses. A
// process of its own keeps the doubt to itself.
func TestRareForms(t *testing.T) {
	check(t, func(c call.Call) string { return c.String() + map[bool]string{true: "?"}[c.Guess] }, [][2]string{
		{`x=a; umask; git log $x`, `git log a`},
		{`x=a; shopt -s b; git log $x; git diff`, `git log a; git log …?; git diff`},
		{`x=a; (shopt -s b); git log $x`, `git log a`},
		{`x=a; y=$(set -o b; echo c); git log "$x$y"`, `git log ac; git log a…`},
		{`x=a; set -o b; [ $x = a ] || git log; git diff`, `git log?; git diff`},
		{`x=-a; read -n 2 x <<< -b; git log $x`, `git log -b; git log …?; git log -a …?`},
		{`f="-b -a"; set -x; git log $f`, `git log -b -a; git log …?; git log -a … -b …?; git log '-b -a'`},
		{`c=git; set -x; : "$(sh -uc 'echo $u; true' || $c log)"`, `git log; …?`},
		{`eval "$(a)"; exit; git log`, `…?; …`},
	})
}

// A push in a loop may follow the commit of the round before.
func TestLoopOrder(t *testing.T) {
	var got []string
	for _, c := range shell.Analyse(`while a; do git push; git commit; done`, options()).Readings[0] {
		got = append(got, c.String())
	}
	if last := slices.Index(got, "git commit"); last < 0 || !slices.Contains(got[last:], "git push") {
		t.Errorf("no push after the commit in %q", got)
	}
}

func TestBranches(t *testing.T) {
	calls := shell.Analyse(`git a && git b && git c; if x; then git d; fi; git e`, options()).Readings[0]
	a, b, c, d, e := calls[0].Branch, calls[1].Branch, calls[2].Branch, calls[3].Branch, calls[4].Branch
	if !e.Follows(a) || e != nil || !c.Follows(b) || b.Follows(c) || d.Follows(b) || e.Follows(d) {
		t.Errorf("branches: %+v %+v %+v %+v %+v", a, b, c, d, e)
	}
}

func TestRequires(t *testing.T) {
	for text, want := range map[string]bool{
		`git a && x && git b`: true, `if git a; then git b; fi`: true, `x && git a && git b`: true,
		`git a; git b`: false, `git a | tail && git b`: false, `{ git a; x; } && git b`: false, `git a || x && git b`: false,
		`git a && x; git b`: false, `git a || git b`: false, `git c "$(git a)" && git b`: false, `x || git a && git b`: false,
	} {
		calls := shell.Analyse(text, options()).Readings[0]
		if got := calls[len(calls)-1].Branch.Requires(calls[0].Branch); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

const push = "git push -f"

func nested(open, shut string, levels int) string {
	return strings.Repeat(open, levels) + push + strings.Repeat(shut, levels)
}

func TestWithinLimits(t *testing.T) {
	for name, text := range map[string]string{
		"substitutions": nested(`echo "${x:-$(`, `)}"`, shell.MaxNesting),
		"subshells":     nested("( ", " )", shell.MaxNesting),
		"loops":         nested("for i in $x; do ", "; done", shell.MaxNesting),
		"evals":         nested("eval ", "", shell.MaxNesting),
		"chain":         strings.Repeat("true && ", 1<<17) + push,
		"heredoc":       "cat <<'E'\n" + strings.Repeat("sixteen bytes..\n", 1<<16) + "E\n" + push,
		"options":       "cp " + strings.Repeat("a -f ", 1<<17) + "b; " + push,
		"shifts":        strings.Repeat("echo 'a << b' $((1<<2))\n", 100) + push,
	} {
		r := shell.Analyse(text, options())
		if got := distinct(r, call.Call.String); got != push || len(r.Unread) > 0 {
			t.Errorf("%s: got %q and %d unread", name, got, len(r.Unread))
		}
	}
}

func TestPastLimits(t *testing.T) {
	for name, text := range map[string]string{
		"long":         strings.Repeat(" ", shell.MaxText) + push,
		"parentheses":  strings.Repeat("(", 150_000) + push,
		"nested":       nested("echo $(", ")", 5000),
		"braces":       "echo " + strings.Repeat("{a,b}", 40) + ";" + push,
		"doubling":     "a=xx;" + strings.Repeat("a=$a$a;", 60) + push,
		"alternatives": push + strings.Repeat(" ${x:-a}", 20),
	} {
		r := shell.Analyse(text, options())
		if len(r.Unread) == 0 || !strings.Contains(r.Unread[0].Text, push) {
			t.Errorf("%s: the push is not among the unread text", name)
		}
	}
}

func TestOpenShell(t *testing.T) {
	for text, want := range map[string]bool{
		`bash`: true, `cd web && exec zsh -l`: true, `sudo -s`: true, `env X=1 sh -i`: true, `su - me`: true,
		`bash -c :`: false, `bash ship.sh`: false, `bash --version`: false, `a | sh`: false, `sh <x`: false, `chsh -s bash`: false, `fish x`: false,
	} {
		if got := shell.Analyse(text, options()).OpenShell; got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestInexact(t *testing.T) {
	for text, exact := range map[string]bool{
		`for x in a b; do [ $x = a ] && git log $x; done`: true,
		`git log $x`: false, `make && git log`: false, `set -e; make; git log`: false, `enclose git log`: false,
	} {
		if why := shell.Analyse(text, options()).Inexact; exact != (why == "") {
			t.Errorf("%q: inexact because %q", text, why)
		}
	}
}
