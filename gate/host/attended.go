package host

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Asks reports whether the answer [Ask] is safe to give. Gemini CLI waits for
// the user even when it is headless, for ever, and its payload does not say
// whether it is. So there this looks at the host's process, and where it cannot,
// as on macOS, it reports false.
func (e Event) Asks() bool {
	if !e.CanAsk || e.Host != Gemini {
		return e.CanAsk
	}
	return os.Getenv("CI") != "true" && os.Getenv("GITHUB_ACTIONS") != "true" && interactive(os.Getppid())
}

// interactive reports whether a process, or the one that started it if it is a
// shell, talks to a terminal and was given no prompt to run headless.
func interactive(pid int) bool {
	dir := "/proc/" + strconv.Itoa(pid)
	line, err := os.ReadFile(dir + "/cmdline")
	if err != nil {
		return false
	}
	args := strings.Split(string(line), "\x00")
	if name := filepath.Base(args[0]); name == "bash" || name == "sh" {
		status, _ := os.ReadFile(dir + "/status") // without it there is no parent to find
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		number, _, _ := strings.Cut(rest, "\n")
		parent, err := strconv.Atoi(number)
		return err == nil && interactive(parent)
	}
	for _, fd := range [...]string{"/fd/0", "/fd/1"} {
		device, _ := os.Readlink(dir + fd) // one that cannot be read is no terminal
		if !strings.HasPrefix(device, "/dev/pts/") && !strings.HasPrefix(device, "/dev/tty") {
			return false
		}
	}
	return !slices.ContainsFunc(args, func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		short := strings.HasPrefix(option, "-") && !strings.HasPrefix(option, "--")
		return option == "--prompt" || short && strings.Contains(option, "p")
	})
}
