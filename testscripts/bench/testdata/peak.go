// Peak runs its arguments, and writes their peak resident bytes to descriptor 3.
// Linux counts a parent's peak into its child's, so the parent must be small.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	p, err := os.StartProcess(os.Args[1], os.Args[1:], &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
	if err != nil {
		panic(err)
	}
	state, err := p.Wait()
	if err != nil {
		panic(err)
	}
	peak := state.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "linux" {
		peak <<= 10
	}
	os.NewFile(3, "peak").WriteString(strconv.FormatInt(peak, 10))
	os.Exit(state.ExitCode())
}
