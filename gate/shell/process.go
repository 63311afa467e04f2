package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
)

// A process is the view that the models of programs have of the analysis. It
// implements [tool.Process] and [wrapper.Host].
type process struct{ *interp }

func (p process) ReadInput() string       { return p.drain("0") }
func (p process) UnreadInput(text string) { p.unreadInput("0", text) }
func (p process) Print(text string)       { p.write(text) }
func (p process) PrintError()             { p.writeUnknownStderr() }
func (p process) OutputUsed() bool        { return p.w.Shell.Get(state.KeyStdout) != nil }

func (p process) MayLeaveInput(text string) {
	if text != "" && text != hole.Unknown {
		p.unreadInput("0", p.Derive(text, nil))
	}
}

func (p process) Dir() string            { return p.dir() }
func (p process) IsDir(path string) bool { return p.isDir(p.abs(path)) }
func (p process) TempName() string       { return p.holes.New() }

func (p process) ReadFile(path string) string {
	if !plainPath(path) || strings.HasSuffix(path, "/") || p.isDir(p.abs(path)) || p.isOpen(p.abs(path)) {
		p.Rare("reading this path")
	}
	return p.contents(p.toRead(path))
}

func (p process) WriteFile(path, text string) {
	p.open(path, false)
	p.storeFile(p.abs(path), &state.File{Text: text})
}

func (p process) AppendFile(path, text string) {
	p.open(path, false)
	p.send(p.abs(path), text)
}

func (p process) MakeDir(path string) {
	dir := p.abs(path)
	isFile := func(v state.Value) bool {
		return v != nil && v != state.Directory{} && v != state.Value(state.UnknownFile)
	}
	if slices.ContainsFunc(p.w.Files.Get(p.keys.Find(state.Paths, dir)), isFile) || !p.isWritable(hole.Dir(dir)) {
		p.Rare("making this directory")
	}
	p.storeFile(dir, state.Directory{})
}

// Forget notes that nothing is known of a path, or of those below it.
func (p process) Forget(path string) {
	top := p.abs(path)
	p.storeFile(top, state.UnknownFile)
	p.Spend(p.keys.Len() / 8)
	for file, k := range p.keys.In(state.Paths) {
		if strings.HasPrefix(file, top+"/") && p.w.Files.Get(k) != nil {
			p.storeFile(file, state.UnknownFile)
		}
	}
}

func (p process) WrittenFile(arg string) (string, bool) {
	p.pickFile(arg)
	return p.namedFile(arg)
}

func (p process) MayChange(path string) {
	k := p.keys.Intern(state.Paths, p.abs(path))
	p.w.Files = p.w.Files.With(k, p.w.Files.Get(k).Union(state.Slot{state.UnknownFile}))
}

func (p process) Expand(text string) string { return p.document(text) }

func (p process) Matters(program string) bool {
	return p.watches(program, false) || dialect.Named(program) != 0
}
