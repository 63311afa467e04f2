package sandbox

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/stub"
)

const advice = `To get one, install bubblewrap 0.7 or later (apt-get install bubblewrap) and allow user namespaces:
  Ubuntu 24.04   sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
  Docker         docker run --security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`

// Open starts a sandbox. If there is none to be had, the error is
// [ErrUnavailable] and says how to get one.
func Open(ctx context.Context, cfg Config) (*Sandbox, error) {
	c, err := gather(cfg)
	if err != nil {
		return nil, err
	}
	s, err := open(ctx, c, (*Sandbox).bubblewrap)
	if err != nil && !errors.As(err, new(supervisorError)) && cfg.AllowLandlock {
		var weakErr error
		if s, weakErr = open(ctx, c, (*Sandbox).landlock); weakErr == nil {
			return s, nil
		}
		err = errors.Join(err, weakErr)
	}
	switch {
	case err == nil:
		return s, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.As(err, new(supervisorError)):
		return nil, err
	}
	return nil, fmt.Errorf("%w: %w\n%s", ErrUnavailable, err, advice)
}

// A confinement completes the command that starts the supervisor, and its settings.
type confinement func(*Sandbox, *contents, *exec.Cmd, *settings) error

// makeTemp makes the sandbox's directory on the host, with the stubs' FIFO in it.
func (s *Sandbox) makeTemp() (dir string, err error) {
	// $TMPDIR may be too long for a socket's name, or hold blanks.
	if s.temp, err = os.MkdirTemp("/tmp", "shgate-"); err != nil {
		return "", err
	}
	if dir, err = filepath.EvalSymlinks(s.temp); err != nil {
		return "", err
	}
	return dir, os.NewSyscallError("mkfifo", unix.Mkfifo(dir+"/"+stub.Calls, 0o600))
}

func open(ctx context.Context, c *contents, confine confinement) (*Sandbox, error) {
	s := new(Sandbox)
	if err := s.start(ctx, c, confine); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context, c *contents, confine confinement) error {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	socket := os.NewFile(uintptr(fd), Socket)
	cmd := &exec.Cmd{
		Dir: "/",
		// With no processor to spare, Go would wake a thread at each system call that waits.
		Env:        []string{"GOMAXPROCS=2"},
		Stderr:     &s.stderr,
		ExtraFiles: []*os.File{socket},
		// Its own session keeps it from the terminal, and Ctrl-C from it.
		SysProcAttr: &unix.SysProcAttr{Setsid: true},
	}
	defer func() {
		for _, f := range cmd.ExtraFiles {
			f.Close()
		}
	}()
	set := settings{Listen: c.Listen, Logged: c.Logged, Limits: c.Limits.orDefault()}
	if err := confine(s, c, cmd, &set); err != nil {
		return err
	}
	if c.ToolsOnly {
		set.Path = slices.Clip(set.Path[:1])
	}
	requests, err1 := cmd.StdinPipe()
	responses, err2 := cmd.StdoutPipe()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.root, s.cmd, s.requests = set.Root, cmd, requests
	s.encoder, s.decoder = gob.NewEncoder(requests), gob.NewDecoder(responses)
	if _, err := s.exchange(ctx, &set); err != nil {
		return err
	}
	if s.Full() { // the mount keeps the FIFO, so even a killed host leaves no file
		if err := removeAll(s.temp); err != nil {
			return err
		}
		s.temp = ""
	}
	if c.Listen {
		s.listener, err = net.FileListener(socket)
	}
	return err
}
