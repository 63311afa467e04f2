package stub

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// cannotExecute is a shell's status for a binary file that it is given as a script.
const cannotExecute = 126

// A Server answers the stubs made for one directory. It never blocks.
type Server struct {
	// FD is ready to read when [Server.Serve] has work.
	FD    int
	shell string
	// logged names the programs in [Real].
	logged []string
	// asked holds, by process ID, the stubs that were asked for their standard input.
	asked  map[string]input
	buffer [64 << 10]byte // all that the FIFO holds, so that no line is split
}

type input struct {
	pipe int
	take func(pipe int)
}

// NewServer opens the FIFO in dir. The stubs of the logged programs go on to run
// the real ones.
func NewServer(dir string, logged ...string) (*Server, error) {
	// Being a writer too, it sees no end of file between stubs.
	fd, err := unix.Open(dir+"/"+Calls, unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, os.NewSyscallError("opening the stubs' FIFO", err)
	}
	return &Server{FD: fd, shell: dir + "/" + Shell, logged: logged, asked: map[string]input{}}, nil
}

// A Recorder is given each call, without its standard input. If the call has
// one, the function returned is later given a pipe to read it from and close.
type Recorder func(Call) (takeStdin func(pipe int))

// Serve records the calls of the stubs that wait, and lets them go on.
func (s *Server) Serve(replies []Reply, record Recorder) {
	for line := range strings.Lines(s.read()) {
		pid, sending := strings.CutSuffix(strings.TrimSuffix(line, "\n"), " stdin")
		if in, ok := s.asked[pid]; ok { // it has read its answer, so the pipe is free
			delete(s.asked, pid)
			in.take(in.pipe)
		}
		if !sending {
			s.serve(pid, replies, record)
		}
	}
}

// Reset forgets the stubs that were killed half way. None may be running.
func (s *Server) Reset() {
	for _, in := range s.asked {
		unix.Close(in.pipe)
	}
	clear(s.asked)
}

func (s *Server) read() string {
	n, _ := unix.Read(s.FD, s.buffer[:]) // fails if nobody waits
	return string(s.buffer[:max(n, 0)])
}

// serve answers one stub. An error means that it was killed before it could do
// anything.
func (s *Server) serve(pid string, replies []Reply, record Recorder) {
	proc := "/proc/" + pid
	pipe, err := unix.Open(proc+"/fd/9", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(pipe)
	call, err := readCall(proc, s.shell)
	if err != nil { // or a shell was given the stub to read, which runs no real git
		send(pipe, answer(Reply{Status: cannotExecute}, justReply))
		return
	}
	if slices.Contains(s.logged, call.Program) {
		call.ReadStdin = false // the program needs it
		record(call)
		send(pipe, answer(Reply{}, runReal))
		return
	}
	take, next := record(call), justReply
	if call.ReadStdin {
		next = sendStdin
		if in, err := unix.Open(proc+"/fd/9", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
			s.asked[pid] = input{in, take}
		}
	}
	send(pipe, answer(call.reply(replies), next))
}

// send writes a line to a stub's pipe. A stub that does not get it all waits
// until the time limit, which is reported.
func send(pipe int, line []byte) {
	const page = 4 << 10 // the least that a pipe holds; the heredoc may take one
	if len(line) >= page {
		_, _ = unix.FcntlInt(uintptr(pipe), unix.F_SETPIPE_SZ, len(line)+2*page)
	}
	_, _ = unix.Write(pipe, line)
}
