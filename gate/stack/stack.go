// Package stack gives the main goroutine the stack that a check needs in one
// step. Left alone, a stack starts at a few kilobytes and is copied each time it
// doubles, which costs the hook a tenth of its running time. It imports nothing,
// so that it is initialised before the packages whose start-up would do that.
package stack

// The frame makes the stack 64 KiB. Pages that are not used are not touched.
func init() {
	if never {
		var frame [40 << 10]byte
		keep(frame[:])
	}
}

// never and keep stop the compiler from dropping the frame.
var never bool

//go:noinline
func keep([]byte) {}
