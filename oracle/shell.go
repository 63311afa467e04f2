package oracle

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Shell is one binary to run commands in.
type Shell struct {
	// Name is as it was asked for: a name on PATH, or a path.
	Name    string
	Path    string
	Version string
	// Aliases are the other names asked for that are the same binary.
	Aliases []string
}

// FindShells looks up shells by name or path; none means sh, bash, dash, zsh
// and ksh. Names for one binary give one shell. It returns the names that are
// not installed, and an error if that is all of them.
func FindShells(names []string) (shells []Shell, missing []string, err error) {
	if len(names) == 0 {
		names = []string{"sh", "bash", "dash", "zsh", "ksh"}
	}
	for _, name := range names {
		file, err := locate(name)
		if err != nil {
			missing = append(missing, name)
			continue
		}
		i := slices.IndexFunc(shells, func(s Shell) bool { return sameFile(s.Path, file) })
		if i < 0 {
			shells = append(shells, Shell{Name: name, Path: file, Version: version(file)})
			continue
		}
		twin := &shells[i]
		if twin.Name == "sh" { // the binary's own name says more
			twin.Name, name = name, twin.Name
		}
		if name != twin.Name && !slices.Contains(twin.Aliases, name) {
			twin.Aliases = append(twin.Aliases, name)
		}
	}
	if len(shells) == 0 {
		return nil, missing, errors.New("no such shell is installed: " + strings.Join(missing, ", "))
	}
	return shells, missing, nil
}

func locate(name string) (string, error) {
	file, err := exec.LookPath(name)
	if err == nil {
		file, err = filepath.Abs(file)
	}
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(file)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// argv0 is the name that the shell is started by, which may set its mode.
func (s Shell) argv0() string {
	if strings.HasPrefix(filepath.Base(s.Name), "busybox") {
		return "sh"
	}
	return filepath.Base(s.Name)
}

// program is the shell's name on the sandbox's PATH. One given by path hides
// no other shell.
func (s Shell) program() string { return strings.ReplaceAll(s.Name, "/", "_") }

var versionNumber = regexp.MustCompile(`R\d+\b|\d+\.\d+[\w.]*`)

// version asks the shell, or for dash, which does not know, the package manager.
func version(file string) string {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	argv := []string{file, "-c", `echo "$BASH_VERSION$ZSH_VERSION$KSH_VERSION"`}
	switch name := filepath.Base(file); {
	case strings.HasPrefix(name, "busybox"):
		argv = []string{file, "--help"}
	case file == "/usr/bin/dash" || file == "/bin/dash":
		argv = []string{"dpkg-query", "--show", name}
	}
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env = []string{"ZDOTDIR=" + os.DevNull} // so that no start-up file of the user's is read
	out, _ := cmd.Output()                      // a failure leaves no number
	if number := versionNumber.Find(out); number != nil {
		return string(number)
	}
	return "unknown"
}
