package result

import (
	"reflect"
	"strings"
	"testing"

	"github.com/shgate/shgate/fuzz/judge"
)

func TestNotationKeepsEveryByte(t *testing.T) {
	for _, text := range []string{
		"git log", "a\n\n\tb\n-- file --\nkind: miss", `"$x"`, "a \nb", "a\r\n", "\ta", "caf\xe9", "# c", "17", "\u00e9\x1b",
	} {
		cause := []string{"a, b", text}
		if strings.Contains(text, "\xe9") {
			cause = cause[:1]
		}
		want := Finding{
			Kind: judge.Mispredict, Group: Syntax, Constructs: cause, Families: cause, Command: text, Detail: text,
			Files: map[string]string{"a:b": text, "run.sh": text + "\n"}, Dirs: []string{"web"}, Payload: "17", Budget: 5,
			Want: &judge.Want{Argv: []string{"git", text, "", "~", "*"}, Stdin: text, ReadStdin: true, HasEnv: true, ExactDir: true, Unless: judge.Unread},
		}
		if strings.Contains(text, "\xe9") {
			want.Bytes = []byte(text)
		}
		written, err := formatFindings([]Finding{want, want})
		if err != nil {
			t.Fatal(err)
		}
		for _, saved := range []string{written, strings.ReplaceAll(written, "\n", "\r\n")} {
			got, err := parseFindings(saved)
			if err != nil || len(got) != 2 || !reflect.DeepEqual(got[0], want) {
				t.Errorf("%v\n got %+v\nwant %+v\n%s", err, got, want, saved)
			}
		}
	}
}

func TestNotationNamesTheLineOfAnError(t *testing.T) {
	for text, want := range map[string]string{
		"version: 2":                "line 1: format version 2",
		"command: a":                `line 1: a finding must start with "kind:"`,
		"kind: miss\ncomand: a":     `line 2: json: unknown field "comand"`,
		"kind: miss\ncommand:\n  a": "line 3: want",
		"kind: miss\nran: 'a":       "line 2: ",
	} {
		if _, err := parseFindings(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestKnownEntryExcusesOnlyItsCause(t *testing.T) {
	known, err := ParseKnown("list", "kind: mispredict\ncause: read, in ksh, wrong input\nreason: ksh differs.\ncommand: read x")
	if err != nil {
		t.Fatal(err)
	}
	for cause, want := range map[string]bool{
		"mispredict: read, in ksh, wrong input":               true,
		"mispredict: read, <<<, in ksh, wrong input":          true,
		"mispredict: read, in zsh, wrong input":               false,
		"mispredict: read, in ksh, wrong directory":           false,
		"mispredict: read, <<<, $IFS, (, in ksh, wrong input": false,
		"miss: read, in ksh, wrong input":                     false,
	} {
		kind, constructs, _ := strings.Cut(cause, ": ")
		if known.Excuses(Finding{Kind: judge.Kind(kind), Group: Syntax, Constructs: splitCause(constructs)}) != want {
			t.Errorf("%s: want %v", cause, want)
		}
	}
}
