package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell"
)

func TestWrites(t *testing.T) {
	for text, want := range map[string]string{
		`make >/dev/null 2>&1 </etc/x `:       ``,
		`echo a >x; echo b >>x`:               `>/repo/x "a\n"; >>/repo/x "b\n"`,
		`echo a >>body.json`:                  `>>/repo/body.json "a\n"`,
		`cd web; make >../log; make >>../log`: `>/repo/log "…"; >>/repo/log "…"`,
		`: >"$f"; exec 3>~/y`:                 `>… ""; >/home/me/y "…"; >… "…" guess`,
		"cat >x <<E\na $v\nE":                 `>/repo/x "a …\n"`,
		`: >'a*'; : >.sh*'*'`:                 `>/repo/a* ""; >/repo/.sh** "" /repo/.sh*\*; >… "…" guess`,
		`"$run" sh -c ': >x'`:                 `>/repo/x "" guess`,
	} {
		var got []string
		for _, w := range shell.Analyse(text, options()).Writes {
			s := fmt.Sprintf(">%s %q %s", w.Path, w.Text, w.Pattern)
			if w.Append {
				s = ">" + s
			}
			if w.Guess {
				s += "guess"
			}
			got = append(got, strings.TrimSpace(s))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestPatterns(t *testing.T) {
	check(t, func(c call.Call) string { return c.Args[1].Pattern.String() }, [][2]string{
		{`git .sh*`, `; .sh*`},
		{`git "$d"/'[a]'?`, `; …/\[a]?`},
		{`for f in *.go; do git "a*/$f"; done`, `a\*/*.go`},
		{`git "$d" '*'`, ``},
	})
}

func TestFileToolsAreReported(t *testing.T) {
	opts := options()
	opts.Watch = func(program string) bool { return call.OneOf(program, "rm mv cp tee sed find touch chmod ln") }
	const text = `rm a; /bin/mv a b; echo c | xargs cp a; : | tee d; sed -i s e; find f -exec touch {} +; sudo chmod 0 g; ln h`
	const want = `rm a; /bin/mv a b; cp a c; tee d; sed -i s e; find f -exec touch '{}' +; touch f…; chmod 0 g; ln h`
	if got := distinct(shell.Analyse(text, opts), call.Call.String); got != want {
		t.Errorf("got %s", got)
	}
}
