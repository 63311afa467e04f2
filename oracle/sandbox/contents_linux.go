package sandbox

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shgate/shgate/oracle/stub"
)

// tools are the system's programs that every sandbox has on PATH, if installed:
// shells, wrappers, text tools, and what scripts need to move files about.
const tools = `sh bash dash zsh ksh mksh busybox git
	env time timeout nice nohup stdbuf setsid flock xargs find ionice chrt taskset which
	[ test true false echo printf printenv pwd sleep yes seq expr date basename dirname realpath readlink id whoami uname
	cat tac tee head tail wc sort uniq cut tr paste join comm nl rev fold fmt column expand split od xxd base64
	grep egrep fgrep sed awk jq diff cmp md5sum sha1sum sha256sum
	ls mkdir rmdir mktemp mkfifo touch cp mv rm ln chmod stat dd`

var (
	// programDirs and libraryDirs are all that a sandbox sees of the host.
	programDirs = []string{"/usr/bin", "/bin", "/usr/local/bin"}
	libraryDirs = []string{
		"/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share", "/lib", "/lib64",
		"/usr/local/lib", "/usr/local/libexec", "/usr/local/share",
	}
)

// gitCore is the directory, in one of libraryDirs, that holds more copies of git.
const gitCore = "git-core"

// contents is what goes on PATH. The maps and lists share no name.
type contents struct {
	Config
	// stubTools maps the links that the stub needs to the system's programs,
	// which nothing in Config replaces.
	stubTools map[string]string
	// realPrograms and realScripts are what the stubs of Logged go on to run.
	realPrograms, realScripts map[string]string
}

// stubName is the stub's file, in [settings.StubDir].
const stubName = "stub"

// stub returns the text of the stub for a directory.
func (c *contents) stub(dir string) string { return stub.Script(dir, c.stubTools[stub.Shell]) }

// withOwnShell returns a script whose start is not a logged call to sh.
func (c *contents) withOwnShell(script, stubDir string) string {
	body, isShell := strings.CutPrefix(script, "#!/bin/sh\n")
	if !isShell || !slices.Contains(c.Logged, "sh") {
		return script
	}
	return "#!" + stubDir + "/" + stub.Real + "/sh\n" + body
}

// gather adds the system's tools to cfg, and resolves its links.
func gather(cfg Config) (*contents, error) {
	programs := map[string]string{}
	for _, name := range append(strings.Fields(tools), cfg.Logged...) {
		for _, dir := range slices.Backward(programDirs) {
			if file, err := filepath.EvalSymlinks(filepath.Join(dir, name)); err == nil {
				programs[name] = file
			}
		}
	}
	stubTools := map[string]string{stub.Shell: stub.FindShell(), stub.Cat: programs["cat"]}
	if stubTools[stub.Shell] == "" || stubTools[stub.Cat] == "" {
		return nil, errors.New("the stubs need /bin/sh and /bin/cat")
	}
	for name, file := range cfg.Programs {
		file, err := filepath.Abs(file)
		if err == nil {
			programs[name], err = filepath.EvalSymlinks(file)
		}
		if err != nil {
			return nil, err
		}
	}
	cfg.Programs, cfg.Scripts = programs, maps.Clone(cfg.Scripts)
	for name := range cfg.Scripts {
		delete(cfg.Programs, name)
	}
	c := &contents{stubTools: stubTools, realPrograms: map[string]string{}, realScripts: map[string]string{}}
	var runnable []string
	for _, name := range cfg.Logged {
		switch {
		case slices.Contains(cfg.Stubs, name):
			continue
		case cfg.Scripts[name] != "":
			c.realScripts[name] = cfg.Scripts[name]
		case cfg.Programs[name] != "":
			c.realPrograms[name] = cfg.Programs[name]
		default:
			continue
		}
		runnable = append(runnable, name)
	}
	cfg.Stubs = slices.Compact(slices.Sorted(slices.Values(slices.Concat(cfg.Stubs, cfg.Logged))))
	cfg.Logged = runnable
	for _, name := range cfg.Stubs {
		if !isName(name) {
			return nil, fmt.Errorf("cannot make a stub called %q: a program's name is needed, without a directory", name)
		}
		delete(cfg.Programs, name)
		delete(cfg.Scripts, name)
	}
	c.Config = cfg
	return c, nil
}

func isName(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.Contains(name, "/")
}

// within reports whether file lies below one of dirs.
func within(file string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(file, dir+"/") })
}

// isDir reports whether name is a directory, and not a link to one.
func isDir(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && info.IsDir()
}

// ownLibraries returns the lib directory beside the bin directory of a program
// that finds its libraries there, as Conda's do, or else "".
func ownLibraries(program string) string {
	f, err := elf.Open(program)
	if err != nil {
		return "" // a script
	}
	defer f.Close()
	runpath, _ := f.DynString(elf.DT_RUNPATH) // a static program has neither
	rpath, _ := f.DynString(elf.DT_RPATH)
	lib := filepath.Join(program, "../../lib")
	if len(runpath)+len(rpath) == 0 || !isDir(lib) {
		return ""
	}
	return lib
}
