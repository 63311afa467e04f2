package testscripts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

var consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")

// cmdExamples runs each "$ " line in a page's console blocks. The lines after it
// must all be among what it prints, in that order; with none, it must succeed.
func cmdExamples(ts *testscript.TestScript, args []string) {
	blocks := consoleBlock.FindAllStringSubmatch(ts.ReadFile(args[0]), -1)
	if len(blocks) == 0 {
		ts.Fatalf("%s has no console block", args[0])
	}
	for _, block := range blocks {
		for _, example := range strings.Split("\n"+strings.TrimSpace(block[1]), "\n$ ")[1:] {
			lines := strings.Split(example, "\n")
			err := ts.Exec("sh", "-c", "exec 2>&1; "+lines[0])
			if len(lines) == 1 {
				ts.Check(err)
			}
			printed := strings.Split(ts.ReadFile("stdout"), "\n")
			for _, want := range lines[1:] {
				i := slices.Index(printed, want)
				if i < 0 {
					ts.Fatalf("%s does not print %q", lines[0], want)
				}
				printed = printed[i+1:]
			}
		}
	}
}
