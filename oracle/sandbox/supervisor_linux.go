package sandbox

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/stub"
)

const supervisorName = "shgate-supervisor"

// Taking over before main spares every program and test a hook of its own.
func init() {
	if len(os.Args) != 1 || path.Base(os.Args[0]) != supervisorName {
		return
	}
	done := make(chan error)
	go func() { done <- supervise() }() // off the thread that init is tied to
	if err := <-done; !errors.Is(err, io.EOF) {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// A supervisor runs the jobs inside a sandbox.
type supervisor struct {
	settings
	scratch *scratch
	stubs   *stub.Server
	null    *os.File
	buffer  [32 << 10]byte
}

// supervise answers requests until they end, which it reports as [io.EOF].
func supervise() error {
	requests, responses := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	s := new(supervisor)
	if err := requests.Decode(&s.settings); err != nil {
		return err
	}
	if err := s.setUp(); err != nil {
		return errors.Join(err, responses.Encode(&response{Err: "setting up the sandbox: " + err.Error()}))
	}
	var r response
	for {
		if err := responses.Encode(&r); err != nil {
			return err
		}
		// Go's monitor wakes up all the time for a goroutine that never yields.
		runtime.Gosched()
		var job Job
		if err := requests.Decode(&job); err != nil {
			return err
		}
		result, err := s.run(&job)
		if errors.Is(err, io.EOF) {
			return err
		}
		r = response{Result: result}
		if err != nil {
			r.Err = err.Error()
		}
	}
}

func (s *supervisor) setUp() (err error) {
	if s.Root == "" && os.Getpid() != 1 {
		return errors.New("refusing to run jobs outside a sandbox")
	}
	if err := errors.Join(s.listen(), s.protect()); err != nil {
		return err
	}
	if s.null, err = os.Open(os.DevNull); err != nil {
		return err
	}
	if s.scratch, err = newScratch(s.Root); err != nil {
		return err
	}
	if s.Root != "" {
		// Without a namespace of its own, it has to ask for the orphans.
		if err := errors.Join(unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), restrict(s.settings)); err != nil {
			return err
		}
	}
	s.stubs, err = stub.NewServer(s.StubDir, s.Logged...)
	return err
}

// listen gives the host's socket a name inside the sandbox.
func (s *supervisor) listen() error {
	const socket = 3
	defer unix.Close(socket)
	if !s.Listen {
		return nil
	}
	return errors.Join(unix.Bind(socket, &unix.SockaddrUnix{Name: s.Root + Socket}), unix.Listen(socket, unix.SOMAXCONN))
}

// protect shields the supervisor from its jobs, and sets the kernel's limits
// for them to inherit. Those stop what grows too fast for [run.measure].
func (s *supervisor) protect() error {
	// Ignoring the signals instead would be inherited.
	dropped := make(chan os.Signal, 1)
	for sig := unix.SIGHUP; sig <= unix.SIGSYS; sig++ {
		if sig != unix.SIGCHLD && sig != unix.SIGURG {
			signal.Notify(dropped, sig)
		}
	}
	unix.Umask(0o022)
	limits := map[int]int{
		unix.RLIMIT_CORE:  0,
		unix.RLIMIT_FSIZE: maxDisk,
		unix.RLIMIT_DATA:  s.Limits.Memory + 512<<20, // leaves the supervisor room
	}
	if s.Root == "" { // outside a user namespace it would count all the user's processes
		limits[unix.RLIMIT_NPROC] = 4 * s.Limits.Processes
	}
	errs := []error{unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)}
	for resource, limit := range limits {
		var now unix.Rlimit
		errs = append(errs, unix.Getrlimit(resource, &now))
		lower := min(now.Max, uint64(limit))
		errs = append(errs, unix.Setrlimit(resource, &unix.Rlimit{Cur: lower, Max: lower}))
	}
	return errors.Join(errs...)
}
