// Package ghstub is the gh of the test scripts. It gives scripted answers and
// refuses every other call. It imports nothing of this module.
//
// The answers are in $WORK/gh.stub:
//
//	$ pr view --json *    starts the answer to these arguments; * matches any text
//	{"state": "OPEN"}     a line for stdout
//	! a warning           a line for stderr
//	? 1                   the exit status
//
// Several answers that match are given in turn, the last one ever after. Each
// call is a line in $WORK/gh.log, so removing that file starts the turns anew.
package ghstub

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Refused is the file, in $WORK, that lists the calls that had no answer.
const Refused = "gh.refused"

type answer struct {
	pattern        *regexp.Regexp
	stdout, stderr string
	status         int
}

// Main is the stub's main function.
func Main() {
	a, err := choose(os.Getenv("WORK"), strings.ReplaceAll(strings.Join(os.Args[1:], " "), "\n", " "))
	if err != nil {
		a = answer{stderr: "gh stub: " + err.Error() + "\n", status: 99}
	}
	fmt.Print(a.stdout)
	fmt.Fprint(os.Stderr, a.stderr)
	os.Exit(a.status)
}

func choose(work, call string) (answer, error) {
	if work == "" {
		return answer{}, errors.New("$WORK is not set")
	}
	script, _ := os.ReadFile(filepath.Join(work, "gh.stub")) // without one, every call is refused
	answers, err := parse(string(script))
	if err != nil {
		return answer{}, err
	}
	answers = slices.DeleteFunc(answers, func(a answer) bool { return !a.pattern.MatchString(call) })
	if len(answers) == 0 {
		return answer{}, errors.Join(fmt.Errorf("unexpected call: gh %s", call), appendLine(filepath.Join(work, Refused), call))
	}
	log := filepath.Join(work, "gh.log")
	before, _ := os.ReadFile(log) // absent before the first call
	turn := 0
	for line := range strings.Lines(string(before)) {
		if line == call+"\n" {
			turn++
		}
	}
	return answers[min(turn, len(answers)-1)], appendLine(log, call)
}

func parse(script string) (answers []answer, err error) {
	for line := range strings.Lines(script) {
		if args, ok := strings.CutPrefix(line, "$ "); ok {
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(args)), `\*`, ".*")
			answers = append(answers, answer{pattern: regexp.MustCompile("^" + pattern + "$")})
			continue
		}
		if len(answers) == 0 {
			continue // a comment
		}
		switch a := &answers[len(answers)-1]; {
		case strings.HasPrefix(line, "! "):
			a.stderr += line[2:]
		case strings.HasPrefix(line, "? "):
			if a.status, err = strconv.Atoi(strings.TrimSpace(line[2:])); err != nil {
				return nil, err
			}
		default:
			a.stdout += line
		}
	}
	return answers, nil
}

func appendLine(file, line string) error {
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(f, line)
	return errors.Join(err, f.Close())
}
