package main

import (
	"bytes"
	"io"
	"os"
	"runtime/debug"
	"time"
	"unsafe"

	"github.com/shgate/shgate/gate"
	"github.com/shgate/shgate/gate/startup"
)

// deadline is far below host.ShellTimeout, since a hook that times out lets the
// command through.
const deadline = 8 * time.Second

// judge returns the verdict on a command. Past the deadline it reports one from
// another goroutine instead, and ends the program.
func judge(req gate.Request, report func(gate.Verdict) error) gate.Verdict {
	go startup.UseAllProcessors() // gets its turn when the check waits, or has run for 10 ms
	req.Timeout, req.Late = deadline, func(v gate.Verdict) { exit(report(v)) }
	return gate.Check(req)
}

// readStdin reads up to limit bytes. Each page that is written for the first
// time costs a fault, so the text goes straight into a buffer that is large
// enough, and is not copied out of it.
func readStdin(limit int64) (string, error) {
	const short, long = 2 << 10, 3 << 19
	data := make([]byte, short)
	n, err := io.ReadFull(os.Stdin, data)
	if err == io.EOF || err == io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull returns them bare
		return unsafe.String(&data[0], n), nil
	}
	text := bytes.NewBuffer(append(make([]byte, 0, long), data[:n]...))
	if err == nil {
		_, err = text.ReadFrom(io.LimitReader(os.Stdin, limit-short))
	}
	if text.Len() > long/4 {
		// The tree of a megabyte of one-letter commands takes 150 MB, and the
		// collector would let the heap grow to twice that.
		debug.SetMemoryLimit(200 << 20)
	}
	return unsafe.String(unsafe.SliceData(text.Bytes()), text.Len()), err
}
