package shell

import (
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

func (p process) Dir() string                  { return p.dir() }
func (p process) IsDir(path string) bool       { return p.isDir(p.abs(path)) }
func (p process) ReadFile(path string) string  { return p.contents(p.toRead(path)) }
func (p process) WriteFile(path, text string)  { p.storeFile(p.abs(path), &state.File{Text: text}) }
func (p process) AppendFile(path, text string) { p.send(p.abs(path), text) }
func (p process) MakeDir(path string)          { p.storeFile(p.abs(path), state.Directory{}) }
func (p process) TempName() string             { return p.holes.New() }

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
