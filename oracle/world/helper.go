package world

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/sandbox"
)

// helperName is the name under which the calling program runs in the sandbox, to
// send a descriptor of its directory to the socket that its argument names.
const helperName = "shgate-world"

func init() {
	if len(os.Args) != 2 || os.Args[0] != helperName {
		return
	}
	if err := share(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func share(socket string) error {
	dir, err := os.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return err
	}
	_, _, err = conn.WriteMsgUnix([]byte{0}, unix.UnixRights(int(dir.Fd())), nil)
	return errors.Join(err, conn.Close())
}

// openDisk gets a descriptor of [Root].
func (w *World) openDisk(ctx context.Context) error {
	r, err := w.job(ctx, sandbox.Job{Argv: []string{helperName, w.Path(sandbox.Socket)}, Dir: Root})
	if err != nil || r.Status != 0 {
		return cmp.Or(err, fmt.Errorf("cannot reach the world's files: %s", strings.TrimSpace(r.Stderr)))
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
	w.disk, err = openDisk(os.NewFile(uintptr(fds[0]), Root))
	return err
}
