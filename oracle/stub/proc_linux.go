package stub

import (
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// readCall returns the call of the waiting stub whose directory under /proc is
// proc, without its standard input. The kernel must have started it with shell.
func readCall(proc, shell string) (Call, error) {
	cmdline, err1 := readProc(proc + "/cmdline")
	environ, err2 := readProc(proc + "/environ")
	dir, err3 := os.Readlink(proc + "/cwd")
	if err := errors.Join(err1, err2, err3); err != nil {
		return Call{}, err
	}
	const script = 2 // after the shell and its option
	words := strings.Split(strings.TrimSuffix(cmdline, "\x00"), "\x00")
	if len(words) <= script || words[0] != shell {
		return Call{}, errors.New("not started as a program")
	}
	name := path.Base(words[script])
	words[script] = name
	c := Call{Program: name, Argv: words[script:], Dir: strings.TrimSuffix(dir, " (deleted)")}
	for pair := range strings.SplitSeq(environ, "\x00") {
		if strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "GH_") {
			c.Env = append(c.Env, pair)
		}
	}
	slices.Sort(c.Env)
	c.ReadStdin = AsksForStdin(c.Argv)
	return c, nil
}

// readProc reads a file under /proc in three system calls, where
// [os.ReadFile] makes ten.
func readProc(name string) (string, error) {
	fd, err := unix.Open(name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	var text strings.Builder
	var buf [4096]byte
	for {
		n, err := unix.Read(fd, buf[:])
		if err != nil {
			return "", err
		}
		text.Write(buf[:n])
		if n < len(buf) {
			return text.String(), nil
		}
	}
}
