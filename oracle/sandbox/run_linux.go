package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/stub"
)

const (
	// measureEvery is how often a job's memory and processes are counted.
	// Most jobs are over before the first time.
	measureEvery = 20 * time.Millisecond
	// reapEvery is how often background children are looked for, once the
	// program itself has ended.
	reapEvery = time.Millisecond
)

// A run is a job under way. One loop over poll serves it, since waking
// goroutines would cost a fair share of a shell's short life.
type run struct {
	*supervisor
	job        *Job
	result     Result
	pid, pidfd int // pidfd is -1 once the program has ended
	streams    []*stream
	output     int // bytes so far, towards Limits.Output

	stdout   *stream
	laps     int
	lapStart time.Time
	lapCPU   time.Duration // spent before lapStart
}

// A stream is the job's stdout or stderr, or a stub's stdin.
type stream struct {
	fd   int
	text []byte
	end  func(text string)
}

func (s *supervisor) run(job *Job) (Result, error) {
	if slices.ContainsFunc(job.Replies, func(r stub.Reply) bool { return len(r.Stdout) > stub.MaxStdout }) {
		return Result{}, fmt.Errorf("a stub's reply is over %d bytes", stub.MaxStdout)
	}
	dir, err := s.scratch.prepare(job, s.StubDir+"/"+stubName)
	if err != nil {
		return Result{}, err
	}
	changed := s.scratch.watch(dir, job.Watch)
	r := &run{supervisor: s, job: job, pidfd: -1}
	stdout, err1 := r.pipe(&r.result.Stdout)
	defer unix.Close(stdout)
	stderr, err2 := r.pipe(&r.result.Stderr)
	defer unix.Close(stderr)
	err = errors.Join(err1, err2)
	if err == nil {
		r.stdout = r.streams[0]
		err = r.start(dir, stdout, stderr)
	}
	if err == nil {
		err = r.watch()
	}
	r.finish()
	r.result.Changed = changed()
	for _, name := range job.List {
		r.result.Listed = append(r.result.Listed, list(dir, name)...)
	}
	return r.result, err
}

// pipe returns a descriptor whose output ends up in *text.
func (r *run) pipe(text *string) (int, error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return -1, err
	}
	r.streams = append(r.streams, &stream{fd: ends[0], end: func(s string) { *text = s }})
	return ends[1], unix.SetNonblock(ends[0], true)
}

func (r *run) start(dir string, stdout, stderr int) (err error) {
	if len(r.job.Argv) == 0 {
		return errors.New("a job needs a program")
	}
	stdin := r.null
	if r.job.Stdin != "" {
		if stdin, err = memoryFile(strings.NewReader(r.job.Stdin)); err != nil {
			return err
		}
		defer stdin.Close()
	}
	program := cmp.Or(r.job.Program, r.job.Argv[0])
	r.pid, err = syscall.ForkExec(r.find(program), r.job.Argv, &syscall.ProcAttr{
		Dir:   dir,
		Env:   r.environ(dir),
		Files: []uintptr{stdin.Fd(), uintptr(stdout), uintptr(stderr)},
		Sys:   &syscall.SysProcAttr{Setpgid: true, PidFD: &r.pidfd},
	})
	switch {
	case errors.Is(err, unix.EINVAL), errors.Is(err, unix.E2BIG):
		return fmt.Errorf("starting %s: no program can be given an argument with a NUL byte, or over 128 KiB: %w", program, err)
	case err != nil:
		return fmt.Errorf("starting %s in the sandbox: %w", program, err)
	}
	return nil
}

// find looks a program up on the sandbox's PATH.
func (r *run) find(program string) string {
	if slices.Contains(r.Logged, program) { // the job itself is no call
		return r.StubDir + "/" + stub.Real + "/" + program
	}
	if isName(program) {
		for _, dir := range r.Path {
			if file := dir + "/" + program; unix.Access(file, unix.X_OK) == nil {
				return file
			}
		}
	}
	return program
}

func (r *run) environ(dir string) []string {
	path := "PATH=" + strings.Join(r.Path, ":")
	if len(r.job.Stubs) > 0 {
		path += ":" + r.Root + jobStubs
	}
	env := append(environ(r.Root), path, "PWD="+dir)
	for _, pair := range r.job.Env {
		name, _, _ := strings.Cut(pair, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), pair)
	}
	return env
}

// watch serves the job until its last process ends or it passes a limit. It
// returns [io.EOF] if the host hangs up.
func (r *run) watch() error {
	r.lapStart = time.Now()
	measured := r.lapStart
	for r.result.Exceeded == "" {
		wait := measureEvery
		if r.pidfd < 0 {
			if !r.reap() {
				break
			}
			wait = reapEvery
		}
		if err := r.serve(wait); err != nil {
			return err
		}
		now := time.Now()
		switch {
		case r.output > r.Limits.Output:
			r.result.Exceeded = Output
		case now.Sub(measured) >= measureEvery:
			measured = now
			r.measure()
		}
	}
	return nil
}

// serve waits for something to happen, and handles it.
func (r *run) serve(wait time.Duration) error {
	const host, stubs, program, firstStream = 0, 1, 2, 3
	fds := []unix.PollFd{
		host:    {Fd: int32(unix.Stdin)},
		stubs:   {Fd: int32(r.stubs.FD), Events: unix.POLLIN},
		program: {Fd: int32(r.pidfd), Events: unix.POLLIN},
	}
	for _, s := range r.streams {
		fds = append(fds, unix.PollFd{Fd: int32(s.fd), Events: unix.POLLIN})
	}
	if err := poll(fds, wait); err != nil {
		return err
	}
	if fds[host].Revents != 0 {
		return io.EOF
	}
	for i, fd := range slices.Backward(fds[firstStream:]) {
		if fd.Revents != 0 && !r.read(r.streams[i]) {
			r.close(r.streams[i])
			r.streams = slices.Delete(r.streams, i, i+1)
		}
	}
	if fds[stubs].Revents != 0 {
		r.stubs.Serve(r.job.Replies, r.record)
	}
	if fds[program].Revents != 0 {
		unix.Close(r.pidfd)
		r.pidfd = -1
	}
	return nil
}

// poll is [unix.Poll] unknown to Go's scheduler, whose monitor would otherwise
// take the processor away from a long wait and then wake every 20 µs. The
// runtime's signals still interrupt it.
func poll(fds []unix.PollFd, wait time.Duration) error {
	timeout := unix.NsecToTimespec(wait.Nanoseconds())
	_, _, errno := unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&fds[0])), uintptr(len(fds)), uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	if errno != 0 && errno != unix.EINTR {
		return errno
	}
	return nil
}

// record is a [stub.Recorder].
func (r *run) record(call stub.Call) func(pipe int) {
	const overhead = 256 // so that a loop of short calls soon reaches the limit
	r.output += overhead
	call.Dir = cmp.Or(r.unroot(call.Dir), "/")
	for _, words := range [][]string{call.Argv, call.Env} {
		for i, word := range words {
			words[i] = r.unroot(word)
			r.output += len(word)
		}
	}
	i := len(r.result.Calls)
	r.result.Calls = append(r.result.Calls, call)
	return func(pipe int) {
		r.streams = append(r.streams, &stream{fd: pipe, end: func(s string) { r.result.Calls[i].Stdin = r.unroot(s) }})
	}
}

// unroot makes the scratch paths in text read as they do under bubblewrap.
func (r *run) unroot(text string) string {
	if r.Root == "" {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, r.Root, ""), r.Path[0], "/usr/bin")
}

// read takes what a stream has for now, and reports whether more may come.
func (r *run) read(s *stream) bool {
	for r.output <= r.Limits.Output {
		n, err := unix.Read(s.fd, r.buffer[:])
		if n <= 0 {
			return errors.Is(err, unix.EAGAIN)
		}
		s.text = append(s.text, r.buffer[:n]...)
		r.output += n
	}
	return true
}

func (r *run) close(s *stream) {
	unix.Close(s.fd)
	s.end(string(s.text))
}

// finish ends whatever still runs, and collects the rest of the output.
func (r *run) finish() {
	for r.reap() {
		killDescendants()
		time.Sleep(reapEvery)
	}
	r.stubs.Serve(r.job.Replies, r.record) // the last may have sent its input and gone
	r.stubs.Reset()
	for _, s := range r.streams {
		r.read(s)
		r.close(s)
	}
	if r.output > r.Limits.Output {
		r.result.Exceeded = Output
	}
	if r.pidfd >= 0 {
		unix.Close(r.pidfd)
	}
}

// reap collects the children that have ended, and reports whether any is left.
func (r *run) reap() bool {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, unix.WNOHANG|unix.WALL, nil); {
		case err != nil:
			return false
		case pid == 0:
			return true
		case pid == r.pid && status.Signaled():
			r.result.Status = 128 + int(status.Signal())
		case pid == r.pid:
			r.result.Status = status.ExitStatus()
		}
	}
}

// measure checks the job's time, processes and memory against the limits.
func (r *run) measure() {
	r.reap()
	procs, pages := descendants(), 0
	var cpu time.Duration
	for _, p := range procs {
		pages += p.pages
		cpu += p.cpu
	}
	if r.laps < r.job.Laps {
		laps := bytes.Count(r.stdout.text, []byte(r.job.Lap))
		if laps > r.laps {
			r.laps, r.lapStart, r.lapCPU = laps, time.Now(), cpu
		}
	}
	switch {
	case time.Since(r.lapStart) > r.Limits.Time, r.Limits.CPU > 0 && cpu-r.lapCPU > r.Limits.CPU:
		r.result.Exceeded = Time
	case len(procs) > r.Limits.Processes:
		r.result.Exceeded = Processes
	case pages*os.Getpagesize() > r.Limits.Memory:
		r.result.Exceeded = Memory
	}
}
