package shim

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/shell"
)

// describe returns the call that the shim holds.
func describe(argv []string, dir string, env []string) call.Call {
	c := call.Call{Args: call.Literal(argv...), Dir: call.Word(dir), Stdin: call.Unknown}
	for _, v := range withoutHostSettings(env) {
		name, value, _ := strings.Cut(v, "=")
		if strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "GH_") || action.HookVariable(name) {
			c.Env = append(c.Env, call.Var{Name: name, Value: call.Word(value)})
		}
	}
	if readsStdin(argv) {
		c.Stdin = peek(0)
	}
	c.File = func(path call.Word) call.Word {
		if path == "/dev/stdin" {
			return peek(0)
		}
		if fd, err := strconv.Atoi(filepath.Base(string(path))); err == nil && (filepath.Dir(string(path)) == "/dev/fd" || filepath.Dir(string(path)) == "/proc/self/fd") {
			return peek(fd)
		}
		if info, err := os.Stat(string(path)); err != nil || !info.Mode().IsRegular() || info.Size() > shell.MaxText {
			return call.Unknown
		}
		text, err := os.ReadFile(string(path))
		if err != nil {
			return call.Unknown
		}
		return call.Word(text)
	}
	return c
}

// withoutHostSettings hides the empty core.hooksPath that Gemini CLI gives every
// command, which is not the agent's doing.
func withoutHostSettings(env config.Env) config.Env {
	if env.Get("GEMINI_CLI") == "" {
		return env
	}
	count, _ := strconv.Atoi(env.Get("GIT_CONFIG_COUNT")) // git refuses anything else
	for n := range min(count, len(env)) {
		key := "GIT_CONFIG_KEY_" + strconv.Itoa(n)
		i := slices.Index(env, key+"=core.hooksPath")
		if i >= 0 && env.Get("GIT_CONFIG_VALUE_"+strconv.Itoa(n)) == "" {
			return slices.Replace(slices.Clone(env), i, i+1, key+"=shgate.unused")
		}
	}
	return env
}

// readsStdin reports whether the call takes from its input something that a rule
// may need. Any other input is left unread.
func readsStdin(argv []string) bool {
	for i, arg := range argv[1:] {
		option, value, attached := strings.Cut(arg, "=")
		if !attached {
			option, value = argv[i], arg
		}
		if value == "-" && (option == "--input" || strings.HasPrefix(option, "--pathspec-fr")) || argv[0] == "gh" && strings.HasSuffix(arg, "=@-") {
			return true
		}
	}
	return false
}

// peek returns what a descriptor holds, and leaves it all to be read again.
func peek(fd int) call.Word {
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil {
		return call.Unknown
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFIFO, unix.S_IFSOCK:
		if spool(fd) != nil || unix.Fstat(fd, &stat) != nil {
			return call.Unknown
		}
	default:
		return call.Unknown
	}
	offset, err := unix.Seek(fd, 0, io.SeekCurrent)
	if err != nil || stat.Size-offset > shell.MaxText {
		return call.Unknown
	}
	text := make([]byte, max(0, stat.Size-offset))
	if n, err := unix.Pread(fd, text, offset); err != nil || n < len(text) {
		return call.Unknown
	}
	return call.Word(text)
}

// spool replaces a pipe by a nameless file that holds all of its content.
func spool(fd int) error {
	file, err := os.CreateTemp("", "shgate-input-")
	if err != nil {
		return err
	}
	defer file.Close()
	if err := os.Remove(file.Name()); err != nil {
		return err
	}
	own, err := unix.Dup(fd)
	if err != nil {
		return err
	}
	pipe := os.NewFile(uintptr(own), "input")
	defer pipe.Close()
	if _, err = io.Copy(file, pipe); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err == nil {
		err = unix.Dup2(int(file.Fd()), fd)
	}
	if err != nil {
		// Part of the input is gone, so the real program must not run.
		os.Stderr.WriteString("shgate: keeping the call's input: " + err.Error() + "\n")
		os.Exit(exitCannotExec)
	}
	return nil
}
