package report

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// width returns the number of columns of the terminal behind w, or 0 if w is
// not a terminal that takes escape sequences.
func width(w io.Writer) int {
	f, ok := w.(*os.File)
	if !ok || os.Getenv("TERM") == "dumb" {
		return 0
	}
	columns, _, err := term.GetSize(int(f.Fd()))
	if err != nil {
		return 0
	}
	if columns == 0 { // a terminal that was never given a size
		return 80
	}
	return columns
}

// A Style colours text. The zero value leaves it plain.
type Style struct{ colour bool }

// StyleFor returns a style that colours if w is a terminal and NO_COLOR is unset.
func StyleFor(w io.Writer) Style { return Style{width(w) > 0 && os.Getenv("NO_COLOR") == ""} }

func (s Style) paint(code, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.paint("1", text) }

// Dim marks a detail.
func (s Style) Dim(text string) string { return s.paint("2", text) }

// Bad marks a failure.
func (s Style) Bad(text string) string { return s.paint("1;31", text) }

// Good marks a success.
func (s Style) Good(text string) string { return s.paint("32", text) }

// A Progress is a status line that redraws itself on a terminal. Elsewhere it
// shows nothing but what is printed through it.
type Progress struct {
	w    io.Writer
	mu   sync.Mutex
	stop chan struct{}
	done sync.WaitGroup
}

// StartProgress shows status, which is called from another goroutine, until
// [Progress.Stop].
func StartProgress(w io.Writer, status func() string) *Progress {
	p := &Progress{w: w, stop: make(chan struct{})}
	if width(w) == 0 {
		return p
	}
	p.done.Go(func() {
		tick := time.NewTicker(200 * time.Millisecond)
		defer tick.Stop()
		for {
			select {
			case <-p.stop:
				p.replace("")
				return
			case <-tick.C:
				p.replace(Line(status(), width(w)-1))
			}
		}
	})
	return p
}

func (p *Progress) replace(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if width(p.w) > 0 {
		text = "\r\x1b[K" + text
	}
	fmt.Fprint(p.w, text)
}

// Println prints a line above the status line.
func (p *Progress) Println(line string) { p.replace(line + "\n") }

// Stop erases the status line.
func (p *Progress) Stop() {
	close(p.stop)
	p.done.Wait()
}
