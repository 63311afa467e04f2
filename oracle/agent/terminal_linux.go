package agent

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// runInTerminal runs a host as a person does, and ends it when the model has
// finished. It returns what was shown, without control sequences.
func runInTerminal(cmd *exec.Cmd, keys []Key, finished <-chan struct{}) ([]byte, error) {
	master, terminal, err := openTerminal()
	if err != nil {
		return nil, err
	}
	defer master.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	err = cmd.Start()
	terminal.Close()
	if err != nil {
		return nil, err
	}
	go func() {
		<-finished
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it may have ended by itself
	}()
	shown := make(chan []byte)
	go func() { shown <- typeKeys(master, keys) }()
	err = cmd.Wait()
	_ = master.SetReadDeadline(time.Now().Add(time.Second)) // a child may hold the terminal
	return <-shown, err
}

func typeKeys(master *os.File, keys []Key) []byte {
	control := regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)|.)`)
	var shown []byte
	seen, buffer := 0, make([]byte, 1<<16)
	for {
		n, err := master.Read(buffer)
		if err != nil {
			return control.ReplaceAll(shown, []byte(" "))
		}
		shown = append(shown, buffer[:n]...)
		// Hosts move the cursor in place of writing a space.
		letters := bytes.Join(bytes.Fields(control.ReplaceAll(shown[seen:], nil)), nil)
		if len(keys) > 0 && bytes.Contains(letters, bytes.Join(bytes.Fields([]byte(keys[0].After)), nil)) {
			time.Sleep(2 * time.Second)             // a dialog ignores keys in its first moments
			_, _ = master.WriteString(keys[0].Text) // the next read reports a closed terminal
			seen, keys = len(shown), keys[1:]
		}
	}
}

func openTerminal() (master, terminal *os.File, err error) {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	master = os.NewFile(uintptr(fd), "/dev/ptmx")
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		err = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 60, Col: 200})
	}
	if err == nil {
		terminal, err = os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|syscall.O_NOCTTY, 0)
	}
	if err != nil {
		master.Close()
	}
	return master, terminal, err
}
