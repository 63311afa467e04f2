package sandbox

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/oracle/stub"
)

// Under bubblewrap /usr/bin is the sandbox's own, so that a stub is found by
// any PATH. It links to these.
const (
	ownDir   = "/.shgate"
	hostDir  = ownDir + "/host" // the host's programDirs
	stubFile = ownDir + "/" + stubName
)

const (
	userID = "1000"
	nobody = 65534
)

// bubblewrap confines the supervisor in new namespaces. The root directory is
// the scratch space; everything mounted on it is read-only.
func (s *Sandbox) bubblewrap(c *contents, cmd *exec.Cmd, set *settings) error {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return errors.New("bubblewrap (bwrap) is not installed")
	}
	cmd.Path, cmd.Args = bwrap, []string{bwrap}
	cmd.SysProcAttr.Credential = unprivileged()
	temp, err := s.makeTemp()
	if err != nil {
		return err
	}
	calls := temp + "/" + stub.Calls
	b := &bwrapLine{cmd: cmd}
	if user := cmd.SysProcAttr.Credential; user != nil {
		b.err = errors.Join(os.Chown(calls, int(user.Uid), int(user.Gid)), os.Chmod(temp, 0o711))
	}
	b.add("--unshare-all", "--unshare-user", "--as-pid-1", "--cap-drop", "ALL", "--uid", userID, "--gid", userID, "--hostname", "sandbox")
	b.add("--size", strconv.Itoa(maxDisk), "--tmpfs", "/", "--proc", "/proc", "--dev", "/dev")
	readOnly := []string{"/usr", "/etc", "/run", ownDir}
	for _, dir := range readOnly {
		b.add("--tmpfs", dir)
	}
	set.StubDir, set.Path = ownDir, append([]string{"/usr/bin"}, b.system()...)
	b.stub(c, calls)
	b.programs(c)
	b.mask(c)
	b.copy("/proc/self/exe", ownDir+"/"+supervisorName)
	for _, dir := range append(readOnly, "/dev") {
		if dir != "/run" || !c.Listen {
			b.add("--remount-ro", dir)
		}
	}
	b.add(ownDir + "/" + supervisorName)
	return b.err
}

// unprivileged returns the user to run bubblewrap as, or nil for the present
// one. The kernel holds root to no process limit, and lets it write to
// /proc/sys, so root hands over to nobody. In a container that has no such
// user, root is an ordinary user outside.
func unprivileged() *syscall.Credential {
	ranges, err := os.ReadFile("/proc/self/uid_map")
	if os.Geteuid() != 0 || err != nil {
		return nil
	}
	for line := range strings.Lines(string(ranges)) {
		var first, outside, count int64
		if _, err := fmt.Sscan(line, &first, &outside, &count); err == nil && first <= nobody && nobody < first+count {
			return &syscall.Credential{Uid: nobody, Gid: nobody}
		}
	}
	return nil
}

// A bwrapLine builds bubblewrap's arguments, and collects errors on the way.
type bwrapLine struct {
	cmd *exec.Cmd
	err error
}

func (b *bwrapLine) add(args ...string) { b.cmd.Args = append(b.cmd.Args, args...) }

// write puts an executable file in the sandbox. It passes a descriptor, since
// bubblewrap's user may have no right to read the original.
func (b *bwrapLine) write(content io.Reader, name string) {
	f, err := memoryFile(content)
	if err != nil {
		b.err = errors.Join(b.err, err)
		return
	}
	b.pass(f, name)
}

func (b *bwrapLine) copy(file, name string) {
	f, err := os.Open(file)
	if err != nil {
		b.err = errors.Join(b.err, err)
		return
	}
	b.pass(f, name)
}

func (b *bwrapLine) pass(f *os.File, name string) {
	b.add("--perms", "0555", "--file", strconv.Itoa(3+len(b.cmd.ExtraFiles)), name)
	b.cmd.ExtraFiles = append(b.cmd.ExtraFiles, f)
}

// system mounts the host's libraries and programs, and returns the
// directories of the latter.
func (b *bwrapLine) system() (dirs []string) {
	for _, dir := range libraryDirs {
		if target, err := os.Readlink(dir); err == nil {
			b.add("--symlink", target, dir)
		} else {
			b.add("--ro-bind-try", dir, dir)
		}
	}
	for _, dir := range programDirs {
		if isDir(dir) {
			b.add("--ro-bind", dir, hostDir+dir)
			dirs = append(dirs, hostDir+dir)
		}
	}
	b.add("--symlink", "usr/bin", "/bin", "--symlink", "../bin", "/usr/local/bin")
	b.add("--ro-bind-try", "/etc/ld.so.cache", "/etc/ld.so.cache")
	b.write(strings.NewReader("agent:x:"+userID+":"+userID+"::"+Home+":/bin/sh\n"), "/etc/passwd")
	b.write(strings.NewReader("agent:x:"+userID+":\n"), "/etc/group")
	return dirs
}

// stub puts the stub in ownDir, with what it needs. A FIFO can be written to on
// a read-only mount, but not removed.
func (b *bwrapLine) stub(c *contents, calls string) {
	b.write(strings.NewReader(c.stub(ownDir)), stubFile)
	b.add("--ro-bind", calls, ownDir+"/"+stub.Calls)
	for name, file := range c.stubTools {
		b.link(file, name, ownDir)
	}
	for name, file := range c.realPrograms {
		b.link(file, name, ownDir+"/"+stub.Real)
	}
	for name, text := range c.realScripts {
		b.write(strings.NewReader(c.withOwnShell(text, ownDir)), ownDir+"/"+stub.Real+"/"+name)
	}
}

// programs fills /usr/bin.
func (b *bwrapLine) programs(c *contents) {
	for _, name := range c.Stubs {
		b.add("--symlink", stubFile, "/usr/bin/"+name)
	}
	for name, text := range c.Scripts {
		b.write(strings.NewReader(c.withOwnShell(text, ownDir)), "/usr/bin/"+name)
	}
	for name, file := range c.Programs {
		b.link(file, name, "/usr/bin")
	}
}

// link gives a program of the host a name in dir, copying it in if need be.
func (b *bwrapLine) link(file, name, dir string) {
	inside := mounted(file)
	if inside == "" {
		prefix := ownDir + "/opt" + dir + "/" + name
		inside = prefix + "/bin/" + path.Base(file)
		b.copy(file, inside)
		if lib := ownLibraries(file); lib != "" {
			b.add("--ro-bind", lib, prefix+"/lib")
		}
	}
	b.add("--symlink", inside, dir+"/"+name)
}

// mask covers the real git and gh, where they have stubs.
func (b *bwrapLine) mask(c *contents) {
	for _, name := range []string{"git", "gh"} {
		if !slices.Contains(c.Stubs, name) {
			continue
		}
		for _, dir := range programDirs {
			if file, err := filepath.EvalSymlinks(dir + "/" + name); err == nil && mounted(file) != "" {
				b.add("--ro-bind", "/dev/null", mounted(file))
			}
		}
	}
	for _, dir := range libraryDirs {
		if core := dir + "/" + gitCore; slices.Contains(c.Stubs, "git") && isDir(dir) && isDir(core) {
			b.add("--tmpfs", core, "--symlink", stubFile, core+"/git", "--remount-ro", core)
		}
	}
}

// mounted returns where a file of the host is seen inside, or "" if it is not.
func mounted(file string) string {
	switch {
	case within(file, programDirs):
		return hostDir + file
	case within(file, libraryDirs):
		return file
	}
	return ""
}

// memoryFile returns a nameless file with the given content, open at its start.
func memoryFile(content io.Reader) (*os.File, error) {
	fd, err := unix.MemfdCreate("shgate", unix.MFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "memory")
	if _, err = io.Copy(f, content); err == nil {
		_, err = f.Seek(0, io.SeekStart)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}
