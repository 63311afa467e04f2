package world

import (
	"bufio"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/sandbox"
)

// helperName is the name under which the calling program runs in the sandbox.
// The host's user may be one who cannot own files there, so the helper writes them.
const helperName = "shgate-world"

func init() {
	if len(os.Args) < 2 || os.Args[0] != helperName {
		return
	}
	if err := help(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// help applies a patch to the current directory, or sends that directory to a socket.
func help(args []string) error {
	if args[0] == "write" {
		var p patch
		if err := gob.NewDecoder(bufio.NewReader(os.Stdin)).Decode(&p); err != nil {
			return err
		}
		return p.apply()
	}
	dir, err := os.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: args[1], Net: "unix"})
	if err != nil {
		return err
	}
	_, _, err = conn.WriteMsgUnix([]byte{0}, unix.UnixRights(int(dir.Fd())), nil)
	return errors.Join(err, conn.Close())
}

func (w *World) helper(ctx context.Context, stdin string, args ...string) error {
	job := sandbox.Job{Argv: append([]string{helperName}, args...), Dir: Root, Stdin: stdin, Env: []string{"GOMAXPROCS=1", "GOGC=off"}}
	r, err := w.job(ctx, job)
	if err == nil && r.Status != 0 {
		err = fmt.Errorf("cannot %s the world's files: %s", args[0], strings.TrimSpace(r.Stderr))
	}
	return err
}

// openRoot gets a descriptor of [Root], so that reading a state costs no process.
func (w *World) openRoot(ctx context.Context) error {
	if err := w.helper(ctx, "", "share", w.Path(sandbox.Socket)); err != nil {
		return err
	}
	conn, err := w.box.Listener().Accept()
	if err != nil {
		return err
	}
	defer conn.Close()
	control := make([]byte, unix.CmsgSpace(4))
	_, n, _, _, err := conn.(*net.UnixConn).ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return err
	}
	messages, err := unix.ParseSocketControlMessage(control[:n])
	if len(messages) != 1 {
		return cmp.Or(err, errors.New("the sandbox sent no directory"))
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return err
	}
	w.root = os.NewFile(uintptr(fds[0]), Root)
	return nil
}
