package config

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/shgate/shgate/gate/internal/disk"
)

// MaxSize is the size in bytes of the largest policy file that is read.
const MaxSize = 256 << 10

// A File is a policy file that exists.
type File struct {
	// Name is its path, or for a file that git holds, such as "main:.shgate.toml".
	Name string
	Text []byte
	// Err says why it cannot be read, if it cannot.
	Err error
}

// ReadFile returns the file at a path, or nil if there is none.
func ReadFile(path string) *File {
	text, err := read(path)
	if disk.Absent(err) {
		return nil
	}
	return &File{path, text, err}
}

// A Source is what a policy is made of.
type Source struct {
	// Shared and Local are the repository's two files. Either may be nil.
	Shared, Local *File
	// Env is the gate's own environment.
	Env Env
	// UserMemory and RepoMemory, if not nil, remember the user's file and the
	// repository's.
	UserMemory, RepoMemory Memory
}

// A Memory holds the text that each policy file had when it last loaded.
type Memory interface {
	// Recall returns a file's text, and whether there is one.
	Recall(file string) (text string, ok bool)
	// Keep stores a file's text, or forgets the file if there is none. It is
	// called on every load.
	Keep(file string, text []byte)
}

// Load reads the policy. If a file or variable is at fault it returns an
// [*Error], and still a policy: that of the sound files, and for a broken one
// the text that last loaded, or failing that the lines that can be read.
func Load(src Source) (*Policy, error) {
	p := builtin()
	var fault *Error
	if file := UserFile(src.Env); file != "" {
		fault = p.layer(ReadFile(file), src.UserMemory)
	}
	for _, file := range [...]*File{src.Shared, src.Local} {
		if file != nil {
			p.Files = append(p.Files, file.Name)
			fault = cmp.Or(fault, p.layer(file, src.RepoMemory))
		}
	}
	p.InRepo = p.Files != nil
	return p.finish(cmp.Or(fault, p.override(src.Env)))
}

// Parse reads a policy from one file's text alone. It fails as [Load] does.
func Parse(file string, text []byte) (*Policy, error) {
	p := builtin()
	p.InRepo = true
	return p.finish(p.decode(file, text))
}

func (p *Policy) finish(fault *Error) (*Policy, error) {
	p.derive()
	if fault != nil {
		return p, fault
	}
	return p, nil
}

// UserFile returns the path of the user's own policy, or "" without a home.
func UserFile(env Env) string {
	if dir := env.Dir("XDG_CONFIG_HOME", ".config"); dir != "" {
		return filepath.Join(dir, "shgate", "config.toml")
	}
	return ""
}

// Dir returns an XDG base directory: the variable's value, or else the given
// folder of the home directory, or else "".
func (e Env) Dir(variable, inHome string) string {
	if dir := e.Get(variable); filepath.IsAbs(dir) {
		return dir
	}
	if home := e.Get("HOME"); home != "" {
		return filepath.Join(home, inHome)
	}
	return ""
}

// layer lays a file over p, if it exists.
func (p *Policy) layer(f *File, memory Memory) (fault *Error) {
	if f == nil {
		return nil
	}
	file, text, err := f.Name, f.Text, f.Err
	below := *p
	below.Reviews = slices.Clone(p.Reviews)
	if err != nil {
		fault = &Error{Origin{Source: file}, "cannot be read: " + cmp.Or(errors.Unwrap(err), err).Error()}
	} else {
		fault = p.decode(file, text)
	}
	if memory == nil {
		return fault
	}
	if fault == nil {
		// Only these two matter while a file is broken, since every commit,
		// push and pull request is then denied anyway.
		if len(p.Forbids)+len(p.Wrappers) == 0 {
			text = nil
		}
		memory.Keep(file, text)
	} else if last, kept := memory.Recall(file); kept {
		*p = below
		_ = p.decode(file, []byte(last)) // it loaded once, and the file's own fault is the one to report
	}
	return fault
}

// read refuses what could block or fill the memory, such as a link to a device.
func read(file string) ([]byte, error) {
	info, err := os.Lstat(file)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if info, err = os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return nil, errors.New("it is a link to nothing")
		}
	}
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > MaxSize:
		return nil, errors.New("it is larger than 256 KiB")
	}
	return disk.Read(file)
}
