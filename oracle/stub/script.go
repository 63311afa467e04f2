package stub

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"strings"
)

// What a stub needs in its directory. It looks nothing up on PATH.
const (
	Shell = "sh"    // a link to dash, BusyBox, or bash 5.1 or later: one whose heredocs are pipes
	Cat   = "cat"   // a link to cat
	Real  = "real"  // a directory of the programs that run once they are recorded
	Calls = "calls" // the FIFO that a [Server] reads
)

// FindShell returns the system's file for [Shell] to link to, or "". Most of a
// stub's time goes to starting it, so the first choice is klibc's build of
// dash, which has no glibc to load.
func FindShell() string {
	for _, name := range []string{"/usr/lib/klibc/bin/sh", "/bin/dash", "/bin/sh"} {
		if file, err := filepath.EvalSymlinks(name); err == nil {
			return file
		}
	}
	return ""
}

//go:embed stub.sh
var script string

// Script returns the text of a stub. The name of its directory, dir, must need
// no quoting. shell is the file that [Shell] links to.
func Script(dir, shell string) string {
	// Either option stands between the shell and the script in /proc/PID/cmdline.
	option := "--"
	if filepath.Base(shell) == "bash" {
		option = "-p" // ignore exported functions, BASH_ENV and SHELLOPTS
	}
	return "#!" + dir + "/" + Shell + " " + option + "\n" + strings.ReplaceAll(script, "@DIR@", dir)
}

// A step is what a stub does once its call is recorded.
type step string

const (
	justReply step = "reply"
	sendStdin step = "stdin" // and then reply
	runReal   step = "run"
)

// answer returns the line that tells a stub what to do. The output goes as a
// format for printf, since a shell's variable cannot hold every byte.
func answer(r Reply, next step) []byte {
	line := fmt.Appendf(nil, "%d %s ", byte(r.Status), next)
	for _, b := range []byte(r.Stdout) {
		if '.' <= b && b <= 'z' && b != '\\' {
			line = append(line, b)
		} else {
			line = fmt.Appendf(line, `\%03o`, b)
		}
	}
	return append(line, '\n')
}
