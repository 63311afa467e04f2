package gate

import (
	"os"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/disk"
	"github.com/shgate/shgate/gate/rules"
	"github.com/shgate/shgate/gate/shell"
)

// inheritedNames holds the variables that name places, the longer paths first.
// No other is taken as known, since the agent's shell may not have it.
var inheritedNames = [...]string{"CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR", "TMPDIR", "HOME"}

func inherited(env config.Env) map[string]string {
	var known map[string]string
	for _, name := range inheritedNames {
		if value := env.Get(name); value != "" {
			if known == nil {
				known = map[string]string{}
			}
			known[name] = value
		}
	}
	return known
}

// A resolver implements [shell.Resolver] for one check.
type resolver struct {
	*check
	asked int
}

func (r *resolver) ReadFile(path string) (string, bool) {
	if text, ok := r.ReadStart(path, shell.MaxText+1); ok && len(text) <= shell.MaxText {
		return text, true
	}
	return "", false
}

// ReadStart returns the first n bytes of a regular file of any size.
func (r *resolver) ReadStart(path string, n int) (string, bool) {
	text, ok := r.read(path, n)
	r.readOutside = r.readOutside || ok
	return text[:min(n, len(text))], ok
}

func (r *resolver) read(path string, limit int) (string, bool) {
	switch {
	case r.Files != nil:
		return r.Files.ReadFile(path)
	case r.Replay:
		return "", false
	}
	// Opening a device can have effects, and the gate's /proc is not the agent's.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || slices.ContainsFunc([]string{"/proc/", "/sys/", "/dev/fd/", "/dev/std"},
		func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
		return "", false
	}
	text, err := disk.Start(path, limit)
	return text, err == nil
}

func (r *resolver) IsDir(path string) bool {
	switch {
	case r.Files != nil:
		return r.Files.IsDir(path)
	case r.Replay:
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Bounds on the substitutions that are answered for one command, and on the
// calls before one, which are all read again for it.
const maxQueries, maxEarlier = 64, 1000

func (r *resolver) Output(c call.Call, earlier []call.Call) (string, bool) {
	if r.scene.Finder == nil || r.Files != nil || r.asked == maxQueries || len(earlier) > maxEarlier {
		return "", false
	}
	q, ok := rules.ParseQuery(c)
	if !ok {
		return "", false
	}
	r.asked++
	text, ok := r.scene.Answer(q, r.Lookup, earlier)
	return text + "\n", ok
}
