// Package disk reads the small files that the gate looks at before each command.
// [os.ReadFile] would set up the runtime's poller for them, which a process that
// lives for two milliseconds can feel, and would wait for ever on a FIFO. It
// imports nothing of this module.
package disk

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"syscall"
	"unsafe"
)

// Read returns the bytes of a regular file. Errors are of type [*fs.PathError].
func Read(path string) ([]byte, error) { return readStart(path, math.MaxInt) }

func readStart(path string, limit int) ([]byte, error) {
	data, err := read(path, limit)
	for errno(err) == syscall.EINTR {
		data, err = read(path, limit)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return data, nil
}

// Text is [Read] as a string.
func Text(path string) (string, error) { return Start(path, math.MaxInt) }

// Start is [Text] for at most the first limit bytes.
func Start(path string, limit int) (string, error) {
	data, err := readStart(path, limit)
	return unsafe.String(unsafe.SliceData(data), len(data)), err
}

// leastBuffer puts all short files in one of the allocator's size classes. The
// first use of each class costs two page faults.
const leastBuffer = 1 << 10

func read(path string, limit int) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	defer syscall.Close(fd)
	var stat syscall.Stat_t
	if err := syscall.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Mode&syscall.S_IFMT != syscall.S_IFREG {
		return nil, errors.New("not a regular file")
	}
	size := min(stat.Size, int64(limit))
	data := make([]byte, size, max(size, leastBuffer))
	for done := 0; done < len(data); {
		n, err := syscall.Read(fd, data[done:])
		if n <= 0 {
			return data[:done], err
		}
		done += n
	}
	return data, nil
}

// Exists reports whether anything is at a path, a link to nothing included.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsDir reports whether a path leads to a directory.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Absent reports whether err says that there is no such file.
func Absent(err error) bool {
	n := errno(err)
	return n == syscall.ENOENT || n == syscall.ENOTDIR || n == syscall.ENAMETOOLONG
}

// errno spares the usual errors [errors.Is], whose first use builds type tables.
func errno(err error) syscall.Errno {
	if n, ok := err.(syscall.Errno); ok { //nolint:errorlint // see above
		return n
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return errno(failed.Err)
	}
	return 0
}
