package stub

import (
	"errors"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Read returns the call of the stub that waits at the other end of conn,
// without its standard input.
func Read(conn int) (Call, error) {
	peer, err := unix.GetsockoptUcred(conn, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return Call{}, err
	}
	proc := "/proc/" + strconv.Itoa(int(peer.Pid))
	cmdline, err1 := readProc(proc + "/cmdline")
	environ, err2 := readProc(proc + "/environ")
	comm, err3 := readProc(proc + "/comm")
	dir, err4 := os.Readlink(proc + "/cwd")
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return Call{}, err
	}
	c := Call{
		Program: strings.TrimSuffix(comm, "\n"),
		Argv:    strings.Split(strings.TrimSuffix(cmdline, "\x00"), "\x00"),
		Dir:     strings.TrimSuffix(dir, " (deleted)"),
	}
	// The kernel cuts the name short.
	const maxComm = 15
	if name := path.Base(c.Argv[0]); len(c.Program) == maxComm && strings.HasPrefix(name, c.Program) {
		c.Program = name
	}
	for pair := range strings.SplitSeq(environ, "\x00") {
		if strings.HasPrefix(pair, "GIT_") || strings.HasPrefix(pair, "GH_") {
			c.Env = append(c.Env, pair)
		}
	}
	slices.Sort(c.Env)
	c.ReadStdin = asksForStdin(c.Argv)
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
