package world

import (
	"errors"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// fileClock returns a time, in nanoseconds, that no later change of a file lies before.
func fileClock() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_REALTIME_COARSE, &now) // at zero, every file is read again
	return now.Nano()
}

// asOwnerOf has write make files as the owner of dir. A sandbox that root starts
// belongs to another user, and root can own no file in it.
func asOwnerOf(dir *os.File, write func() error) error {
	var stat unix.Stat_t
	if err := unix.Fstat(int(dir.Fd()), &stat); err != nil {
		return err
	}
	runtime.LockOSThread() // these ids are the thread's
	defer runtime.UnlockOSThread()
	err := errors.Join(unix.Setfsgid(int(stat.Gid)), unix.Setfsuid(int(stat.Uid)))
	if err == nil {
		err = write()
	}
	return errors.Join(err, unix.Setfsuid(os.Geteuid()), unix.Setfsgid(os.Getegid()))
}
