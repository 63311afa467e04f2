package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is USER_HZ, which is the same on every architecture that Go supports.
const tick = 10 * time.Millisecond

type process struct {
	pid   int
	pages int           // resident
	cpu   time.Duration // its own, and that of the children it has waited for
}

// descendants lists the processes below this one, parents first.
func descendants() []process {
	children := map[int][]process{}
	entries, _ := os.ReadDir("/proc") // always there; a short list is mended next time
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// See proc_pid_stat(5). These count from the end of the name.
		const parentField, firstTimeField, residentField = 1, 11, 21
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if err != nil || len(fields) <= residentField {
			continue // it has ended
		}
		parent, _ := strconv.Atoi(fields[parentField])
		pages, _ := strconv.Atoi(fields[residentField])
		p := process{pid: pid, pages: pages}
		for _, field := range fields[firstTimeField : firstTimeField+4] {
			ticks, _ := strconv.Atoi(field)
			p.cpu += time.Duration(ticks) * tick
		}
		children[parent] = append(children[parent], p)
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// killDescendants kills the processes below this one. Those that have ended
// meanwhile make errors that do not matter.
func killDescendants() {
	if os.Getpid() == 1 {
		_ = unix.Kill(-1, unix.SIGKILL) // the whole namespace, at one stroke
		return
	}
	for _, p := range descendants() {
		// Its group goes too if it leads one, which outruns a fork bomb.
		_ = unix.Kill(-p.pid, unix.SIGKILL)
		_ = unix.Kill(p.pid, unix.SIGKILL)
	}
}
