package main

import (
	"bytes"
	"io"
	"os"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"
)

// readStdin reads up to limit bytes. If whole is not nil, it also ends once the
// writer pauses after text of which whole holds, since a host may leave the pipe
// open.
//
// Each page that is written for the first time costs a fault, so the text goes
// straight into a buffer that is large enough, and is not copied out of it.
func readStdin(limit int, whole func(string) bool) (string, error) {
	const short, long = 2 << 10, 3 << 19
	data := make([]byte, 0, short)
	text := func() string { return unsafe.String(unsafe.SliceData(data), len(data)) }
	for len(data) < limit {
		if len(data) == cap(data) {
			data = append(make([]byte, 0, max(long, 2*len(data))), data...)
		}
		n, err := os.Stdin.Read(data[len(data):min(cap(data), limit)])
		data = data[:len(data)+n]
		if err == io.EOF {
			break
		}
		if err != nil {
			return text(), err
		}
		if whole != nil && bytes.HasSuffix(bytes.TrimSpace(data), []byte("}")) && paused() && whole(text()) {
			break
		}
	}
	tuneCollector(len(data))
	return text(), nil
}

// paused reports whether reading stdin would wait.
func paused() bool {
	ready, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, 0)
	return ready == 0 || err != nil
}

// tuneCollector fits the garbage collector to a command's size in bytes.
func tuneCollector(size int) {
	const medium, large = 32 << 10, 384 << 10
	if size <= medium {
		return // it never runs
	}
	// The tree of a megabyte of one-letter commands takes 150 MB, and the
	// collector would let the heap grow to twice that.
	debug.SetMemoryLimit(200 << 20)
	if size <= large {
		debug.SetGCPercent(1600) // the process ends before a heap under 64 MB matters
	}
}
