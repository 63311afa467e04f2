package argv

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/shgate/shgate/oracle/realtool"
)

// A Manual holds the commands and options that the real git and gh say they
// have. Each command is named by its words, such as "git worktree add". Nil has
// none.
type Manual struct {
	commands []string // sorted
	options  map[string][]option
}

// An option is one flag of a command.
type option struct {
	names []string // its short and long spellings
	// valued says that it needs a value, and optional that it takes one only if attached.
	valued, optional bool
	hint             string // what the help calls the value
	negative         bool   // it is declared with a name that starts with "no-"
}

func (m *Manual) of(command string) []option {
	if m == nil {
		return nil
	}
	return m.options[command]
}

// commandOf returns the command with options that a call starts with, if any, and
// the number of its words.
func (m *Manual) commandOf(argv []string) (words int, command string) {
	for n := min(len(argv), 3); n > 1; n-- {
		if command := strings.Join(argv[:n], " "); m.of(command) != nil {
			return n, command
		}
	}
	return 0, ""
}

// abbreviations returns the starts of one of git's long flags that no other has.
func (m *Manual) abbreviations(command, name string) []string {
	shortest := len("--x")
	for _, o := range m.of(command) {
		long := o.names[len(o.names)-1]
		rivals := []string{long}
		if o.negative { // git also takes --no-no-verify, which it does not list
			rivals = append(rivals, "--no-"+long[len("--"):])
		}
		for _, other := range rivals {
			shared := 0
			for other != name && shared < min(len(name), len(other)) && name[shared] == other[shared] {
				shared++
			}
			shortest = max(shortest, shared+1)
		}
	}
	var starts []string
	for n := shortest; n < len(name) && m.of(command) != nil; n++ {
		starts = append(starts, name[:n])
	}
	return starts
}

// gitHelpScript prints each command's name, its completions and its help. It
// leaves out those that open a window, wait for a person or schedule work.
const gitHelpScript = `describe() {
	printf '\n== git %s\n' "$*"
	words=$(git "$@" --git-completion-helper-all 2>/dev/null </dev/null)
	echo "completes" $words
	git "$@" --help-all 2>&1 </dev/null
}
for command in $(git --list-cmds=list-mainporcelain,list-ancillarymanipulators,list-plumbingmanipulators); do
	case $command in citool | gui | gitk | scalar | mergetool | maintenance | filter-branch | submodule | bisect) continue ;; esac
	describe $command
	for verb in $words; do
		case $verb in -*) ;; *) describe $command $verb ;; esac
	done
done; true`

var (
	gitOptionLine = regexp.MustCompile(`^    (?:(-\w)(?:, |\b))?(?:--(?:\[no-\])?([\w-]+))?(\[\S+\]| [<(\[]\S+)?`)
	ghCommandLine = regexp.MustCompile("^#+ `?(gh(?: [a-z][a-z-]*)+)")
	ghOptionLine  = regexp.MustCompile(`^ +(?:(-\w), )?(--[\w-]+)(?: (\S+))?  `)
)

// manuals holds each pair of versions' manual, which all testers share.
var manuals sync.Map

// Manual asks the tools for their commands and options, once.
func (t *Tester) Manual(ctx context.Context) (*Manual, error) {
	ask, _ := manuals.LoadOrStore(strings.Join(t.versions, "\n"), sync.OnceValues(func() (*Manual, error) { return t.readManual(ctx) }))
	m, err := ask.(func() (*Manual, error))()
	if err != nil {
		manuals.Delete(strings.Join(t.versions, "\n"))
	}
	return m, err
}

func (t *Tester) readManual(ctx context.Context) (*Manual, error) {
	if err := t.reset(ctx, realtool.Clean, nil); err != nil {
		return nil, err
	}
	t.untouched = ""
	m := &Manual{options: map[string][]option{}}
	text, err := t.lab.Output(ctx, "sh", "-c", gitHelpScript)
	if err != nil {
		return nil, err
	}
	for page := range strings.SplitSeq(text, "\n== ") {
		if command, help, ok := strings.Cut(page, "\n"); ok {
			m.add(command, gitOptions(help))
		}
	}
	if t.lab.HasGH() {
		text, err = t.lab.Output(ctx, "gh", "help", "reference")
		m.addGH(text)
	}
	slices.Sort(m.commands)
	return m, err
}

func (m *Manual) add(command string, options []option) {
	m.commands = append(m.commands, command)
	m.options[command] = options
}

// gitOptions joins the help, which has the letters, with the completions, which
// have each negation and tell which long flags need a value.
func gitOptions(page string) []option {
	first, help, _ := strings.Cut(page, "\n")
	completions := strings.Fields(first)
	var options []option
	listed := map[string]bool{"--": true}
	for line := range strings.Lines(help) {
		m := gitOptionLine.FindStringSubmatch(line)
		if m == nil || m[1]+m[2] == "" {
			continue
		}
		o := option{names: strings.Fields(m[1]), hint: strings.TrimSpace(m[3]), optional: strings.HasPrefix(m[3], "[")}
		if m[2] != "" {
			o.names, listed["--"+m[2]] = append(o.names, "--"+m[2]), true
			o.negative = strings.HasPrefix(m[2], "no-")
		}
		o.valued = strings.HasPrefix(m[3], " ") || slices.Contains(completions, "--"+m[2]+"=")
		options = append(options, o)
	}
	for _, word := range completions {
		if name, valued := strings.CutSuffix(word, "="); strings.HasPrefix(name, "--") && !listed[name] {
			options = append(options, option{names: []string{name}, valued: valued})
		}
	}
	return options
}

// addGH reads gh's reference. It keeps the commands that the mock can answer.
func (m *Manual) addGH(reference string) {
	var command string
	for line := range strings.Lines(reference) {
		if heading := ghCommandLine.FindStringSubmatch(line); heading != nil {
			command = ""
			if heading[1] == "gh api" || strings.HasPrefix(heading[1], "gh pr ") {
				command = heading[1]
				m.add(command, nil)
			}
		}
		if flag := ghOptionLine.FindStringSubmatch(line); flag != nil && command != "" {
			o := option{names: strings.Fields(flag[1] + " " + flag[2]), valued: flag[3] != "", hint: flag[3]}
			m.options[command] = append(m.options[command], o)
		}
	}
}
