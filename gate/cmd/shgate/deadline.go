package main

import (
	"sync"
	"time"

	"github.com/shgate/shgate/gate/internal/startup"
)

// A host runs the command if its hook times out, so each of these is well below
// host.ShellTimeout. The first two count from the start of the process.
const (
	// checkTime is for reading and judging a command.
	checkTime = 8 * time.Second
	// answerTime is for all that comes before the answer, saving work included.
	answerTime = 20 * time.Second
	// bookkeepingTime is for what follows the answer. No lock is waited for then,
	// so only a stalled disk takes this long.
	bookkeepingTime = 2 * time.Second
)

// A deadline ends the process in time, whatever holds up its main goroutine.
type deadline struct {
	mu   sync.Mutex
	at   time.Time
	last func() error // answers if need be, and returns the process's outcome
}

// startDeadline returns a deadline that is set as by [deadline.set].
func startDeadline(at time.Time, last func() error) *deadline {
	d := &deadline{at: at, last: last}
	go d.watch()
	return d
}

// set moves the deadline, and names what is done then.
func (d *deadline) set(at time.Time, last func() error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.at, d.last = at, last
}

// watch gets its turn on the one processor only when the process waits or has
// run for 10 ms, so most calls set no timer.
func (d *deadline) watch() {
	startup.UseAllProcessors()
	for range time.Tick(100 * time.Millisecond) {
		d.mu.Lock()
		if time.Now().After(d.at) {
			exit(d.last())
		}
		d.mu.Unlock()
	}
}
