package oracle

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/oracle/stub"
)

// MaxPreview is the most cases that [Oracle.Preview] takes at once.
const MaxPreview = 1000

// Preview is a cheap first look at many cases: one process of each shell
// evaluates them all, each in a subshell and a directory of its own, with shell
// functions in place of the stubs. That differs from a fresh shell in corners
// such as aliases and traps, so a preview may raise a suspicion but is never
// evidence.
//
// All the cases get the same replies. The results of a case are in the order of
// the shells, and hold only Shell, Calls, Written, Rejected and Exceeded. They are nil if
// the case needs [Oracle.RunAll].
func (o *Oracle) Preview(ctx context.Context, shells []Shell, cases []Case, replies []Reply) ([][]Result, error) {
	if len(cases) > MaxPreview {
		return nil, fmt.Errorf("a preview takes at most %d cases", MaxPreview)
	}
	results := make([][]Result, len(cases))
	var wanted []int
	for i, c := range cases {
		if o.canPreview(c) {
			wanted = append(wanted, i)
			results[i] = make([]Result, len(shells))
		}
	}
	for column, shell := range shells {
		for rest := wanted; len(rest) > 0; {
			done, err := o.previewIn(ctx, shell, cases, rest, replies)
			if err != nil {
				return nil, err
			}
			for i, r := range done {
				results[rest[i]][column] = r
			}
			rest = rest[len(done):]
		}
		// A case that does not end would not end in the other shells either.
		wanted = slices.DeleteFunc(slices.Clone(wanted), func(i int) bool { return results[i][column].Exceeded != "" })
	}
	for i, row := range results {
		for column := range row {
			row[column].Shell = shells[column].Name
			if slices.ContainsFunc(row[column].Calls, lacksStdin) {
				results[i] = nil
			}
		}
	}
	return results, nil
}

func lacksStdin(c Call) bool { return !c.ReadStdin && stub.AsksForStdin(c.Argv) }

func (o *Oracle) canPreview(c Case) bool {
	const maxCommand = 16 << 10
	return len(o.opts.Logged) == 0 && c.Dir == "" && len(c.Env) == 0 && len(c.Command) < maxCommand && !strings.Contains(c.Command, "\x00")
}

// beyondFunctions matches text that may export a variable that stubs record, or
// part $PWD from the real directory. A function cannot tell either.
var beyondFunctions = regexp.MustCompile(`GIT_|GH_|\bln |\bPWD=`)

func needsRealStubs(c Case) bool {
	return beyondFunctions.MatchString(c.Command) || slices.ContainsFunc(c.Files, func(f File) bool { return beyondFunctions.MatchString(f.Text) })
}

// The script marks its records with these, and tells real stubs, which a case
// still reaches through env or sh -c, the number of the case.
const (
	startMark    = "\x01start"
	endMark      = "\x01end"
	callMark     = "\x01call"
	endlessMark  = "\x01endless"
	caseVariable = "GIT_PREVIEW_CASE"
)

// previewDir returns the name of a case's directory, which is as long as that of [Dir].
func previewDir(n int) string { return fmt.Sprintf("r%03d", n) }

// previewIn runs the cases with the given indices in one process of a shell. It
// returns the results of as many as ended, and at least of the first.
func (o *Oracle) previewIn(ctx context.Context, shell Shell, cases []Case, indices []int, replies []Reply) ([]Result, error) {
	if err := o.revive(ctx); err != nil {
		return nil, err
	}
	var script, commands strings.Builder
	script.WriteString("exec 8>&1 >/dev/null\n" + o.stubFunctions(replies))
	job := sandbox.Job{Program: shell.program(), Argv: []string{shell.argv0(), "-c", ". ./preview"}, Replies: replies, Lap: endMark, Laps: len(indices)}
	for n, i := range indices {
		c, dir := cases[i], "../"+previewDir(n)
		job.Dirs = append(job.Dirs, dir)
		if c.List {
			job.List = append(job.List, dir)
		}
		for _, name := range c.Dirs {
			job.Dirs = append(job.Dirs, path.Join(dir, name))
		}
		for _, f := range c.Files {
			f.Path = path.Join(dir, f.Path)
			job.Files = append(job.Files, f)
		}
		commands.WriteString(c.Command + "\n")
		// ulimit makes ksh fork, where it would only simulate a subshell.
		setUp := fmt.Sprintf("${KSH_VERSION+ulimit -c 0}; cd %s; unset OLDPWD; export %s=%d", dir, caseVariable, n)
		if needsRealStubs(c) {
			setUp += "; unset -f " + strings.Join(o.functions(), " ")
		}
		fmt.Fprintf(&script, "echo '%s' >&2; (%s; eval %s); printf '%%s\\0' '%s' >&8\n", startMark, setUp, singleQuote(c.Command), endMark)
	}
	job.Files = append(job.Files, File{Path: "preview", Text: script.String()})
	if o.opts.StubOthers {
		job.Stubs = names(commands.String())
	}
	ran, err := o.box.Run(ctx, job)
	if err != nil {
		return nil, err
	}
	results := o.readPreview(ran, len(indices))
	for n := range results {
		results[n].Written = cases[indices[n]].written(ran.Listed, "../"+previewDir(n)+"/")
	}
	return results, nil
}

// functions returns the stubs whose names every shell accepts for a function.
func (o *Oracle) functions() []string {
	return slices.DeleteFunc(slices.Clone(o.recorded), func(name string) bool { return !functionName.MatchString(name) })
}

// stubFunction starts the function for a stub. It ends a case that calls it
// without end. It reads the input of "-F -" itself, and leaves any other call
// that may read its input to the real stub.
const stubFunction = `NAME() {
preview_calls=$((${preview_calls:-0} + 1)) preview_input=
case $preview_calls in 200) \printf '%s\0' '` + endlessMark + `' "$` + caseVariable + `" >&8; exit;; esac
case "$*" in
*' -F -')
	while IFS= \read -r preview_line; do preview_input="$preview_input$preview_line
"; done
	preview_input=$preview_input$preview_line;;
*[!-]-|*[!-]-' '*|*stdin*) command NAME "$@"; return;;
esac
\printf '%s\0' '` + callMark + `' "$` + caseVariable + `" "$PWD" "$preview_input" "$#" NAME "$@" >&8
`

// stubFunctions defines a function for each stub, which logs on descriptor 8.
func (o *Oracle) stubFunctions(replies []Reply) string {
	var text strings.Builder
	for _, program := range o.functions() {
		text.WriteString(strings.ReplaceAll(stubFunction, "NAME", program))
		for _, r := range replies {
			if len(r.Prefix) > 0 && r.Prefix[0] != program {
				continue
			}
			var got, want string
			for i := 1; i < len(r.Prefix); i++ {
				got += fmt.Sprintf("${%d-} ", i)
				want += r.Prefix[i] + " "
			}
			fmt.Fprintf(&text, "case \"%s\" in %s) \\printf %%s %s 2>&- || :; return %d;; esac\n", got, singleQuote(want), singleQuote(r.Stdout), r.Status)
		}
		text.WriteString("}\n")
	}
	return text.String()
}

// The oracle imports nothing of the gate, which has its own quoting.
func singleQuote(s string) string { return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'" }

var functionName = regexp.MustCompile(`^[a-z]\w*$`)

// readPreview shares a run of the script out among its cases.
func (o *Oracle) readPreview(ran sandbox.Result, cases int) []Result {
	results := make([]Result, cases)
	add := func(number string, c Call) {
		n, err := strconv.Atoi(number)
		if err != nil || n < 0 || n >= cases || !slices.Contains(o.recorded, c.Program) {
			return
		}
		usual := func(s string) string {
			return strings.ReplaceAll(strings.ReplaceAll(s, o.box.Path("/work"), "/work"), previewDir(n), path.Base(Dir))
		}
		c.Dir, c.Stdin = usual(c.Dir), usual(c.Stdin)
		for i, word := range c.Argv {
			c.Argv[i] = usual(word)
		}
		results[n].Calls = append(results[n].Calls, c)
	}

	ended := 0
	fields := strings.Split(ran.Stdout, "\x00")
	for i, field := range fields {
		const number, dir, input, count, program = 1, 2, 3, 4, 5
		record := fields[i:]
		switch {
		case field == endMark:
			ended++
		case field == endlessMark && len(record) > number:
			n, err := strconv.Atoi(record[number])
			if err == nil && n >= 0 && n < cases {
				results[n].Exceeded = sandbox.Output
			}
		case field == callMark && len(record) > program:
			args, err := strconv.Atoi(record[count])
			if err == nil && args >= 0 && program+args < len(record)-1 {
				argv := slices.Clone(record[program : program+args+1])
				read := strings.HasSuffix(strings.Join(argv, " "), " -F -")
				add(record[number], Call{Program: argv[0], Argv: argv, Dir: record[dir], Stdin: record[input], ReadStdin: read})
			}
		}
	}
	for _, c := range ran.Calls {
		i := slices.IndexFunc(c.Env, func(pair string) bool { return strings.HasPrefix(pair, caseVariable+"=") })
		if i >= 0 {
			number := strings.TrimPrefix(c.Env[i], caseVariable+"=")
			c.Env = slices.Delete(c.Env, i, i+1)
			add(number, c)
		}
	}
	for n, stderr := range strings.Split(ran.Stderr, startMark)[1:] {
		if n < cases {
			results[n].Rejected = strings.Contains(stderr, "yntax error") || strings.Contains(stderr, "parse error")
		}
	}

	// Each case has its own time. Of the other limits, only a case that ran first
	// is sure to be the one that reached them.
	if ended < cases && (ended == 0 || ran.Exceeded == sandbox.Time) {
		results[ended].Exceeded = sandbox.Time
		ended++
	}
	return results[:min(ended, cases)]
}
