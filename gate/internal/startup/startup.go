// Package startup fits Go's runtime to a process that lives for a millisecond.
// It imports only the runtime, so that it is initialised before all else.
package startup

import "runtime"

func init() {
	growStack()
	// With one processor no idle thread is woken for each goroutine and timer,
	// and the spans that the runtime has begun are used, not new pages.
	runtime.GOMAXPROCS(1)
}

// UseAllProcessors is for a run that turns out long, and so collects garbage.
func UseAllProcessors() { runtime.SetDefaultGOMAXPROCS() }

// growStack makes the stack 64 KiB in one step; pages that are not used are not
// touched. Left alone, it would be copied each time it doubles.
//
//go:noinline
func growStack() {
	if never {
		var frame [40 << 10]byte
		keep(frame[:])
	}
}

// never and keep stop the compiler from dropping the frame.
var never bool

//go:noinline
func keep([]byte) {}
