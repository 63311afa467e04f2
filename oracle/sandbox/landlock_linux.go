package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"github.com/shgate/shgate/oracle/stub"
)

// landlock lays the sandbox out in a temporary directory. The supervisor then
// confines itself, in [restrict].
func (s *Sandbox) landlock(c *contents, cmd *exec.Cmd, set *settings) error {
	if !HasLandlock() {
		return errors.New("the kernel has no Landlock, or one older than that of Linux 6.2")
	}
	temp, err := s.makeTemp()
	if err != nil {
		return err
	}
	bin, stubFile := temp+"/bin/", temp+"/"+stubName
	set.Root, set.StubDir, set.Path = temp+"/root", temp, []string{temp + "/bin"}
	set.Readable = append(readableLibraries(c), bin, stubFile, "/proc", "/etc/ld.so.cache", "/etc/passwd")

	errs := []error{os.MkdirAll(set.Root+"/run", 0o700), os.Mkdir(bin, 0o700), os.WriteFile(stubFile, []byte(c.stub(temp)), 0o500)}
	for name, file := range c.stubTools {
		errs = append(errs, os.Symlink(file, temp+"/"+name))
		set.Readable = append(set.Readable, file)
	}
	for _, name := range c.Stubs {
		errs = append(errs, os.Symlink(stubFile, bin+name))
	}
	fill := func(dir string, programs, scripts map[string]string) {
		for name, text := range scripts {
			errs = append(errs, os.WriteFile(dir+name, []byte(text), 0o500))
		}
		for name, file := range programs {
			errs = append(errs, os.Symlink(file, dir+name))
			set.Readable = append(set.Readable, file)
			if mounted(file) == "" {
				set.Readable = append(set.Readable, ownLibraries(file))
			}
		}
	}
	behind := temp + "/" + stub.Real + "/"
	errs = append(errs, os.Mkdir(behind, 0o700))
	set.Readable = append(set.Readable, behind)
	fill(bin, c.Programs, c.Scripts)
	fill(behind, c.realPrograms, c.realScripts)
	cmd.Path, cmd.Args = "/proc/self/exe", []string{supervisorName}
	return errors.Join(errs...)
}

// readableLibraries returns libraryDirs, less the copies of a git that has a
// stub. Landlock can only allow, so it lists their siblings.
func readableLibraries(c *contents) (paths []string) {
	for _, dir := range libraryDirs {
		switch {
		case !isDir(dir):
		case slices.Contains(c.Stubs, "git") && isDir(dir+"/"+gitCore):
			entries, _ := os.ReadDir(dir) // what cannot be listed stays forbidden
			for _, entry := range entries {
				if entry.Name() != gitCore && entry.Type()&os.ModeSymlink == 0 {
					paths = append(paths, dir+"/"+entry.Name())
				}
			}
		default:
			paths = append(paths, dir)
		}
	}
	return paths
}

// restrict confines this process and its children, as far as the kernel can.
// The caller stays on its thread: before ABI 8 each thread gets a domain of its
// own, and only the one that started a job may look into it or signal it.
func restrict(set settings) error {
	runtime.LockOSThread()
	rules := []landlock.Rule{
		landlock.RWDirs(set.Root).WithRefer().WithResolveUnix(),
		landlock.RWFiles("/dev/null", "/dev/zero", "/dev/urandom", set.StubDir+"/"+stub.Calls),
		// ksh keeps heredocs and substitutions here, whatever $TMPDIR says.
		landlock.PathAccess(ll.AccessFSMakeReg|ll.AccessFSReadFile|ll.AccessFSWriteFile|ll.AccessFSTruncate|ll.AccessFSRemoveFile, "/dev/shm").IgnoreIfMissing(),
	}
	for _, name := range set.Readable {
		switch info, err := os.Stat(name); {
		case err != nil:
		case info.IsDir():
			rules = append(rules, landlock.RODirs(name))
		default:
			rules = append(rules, landlock.ROFiles(name))
		}
	}
	if err := landlock.V11.BestEffort().Restrict(rules...); err != nil {
		return err
	}
	// "Best effort" includes doing nothing at all.
	if _, err := os.ReadDir("/"); !errors.Is(err, os.ErrPermission) {
		return errors.New("landlock did not take effect")
	}
	return nil
}
