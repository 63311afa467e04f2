package report

import (
	_ "embed" // the page's frame
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"os"
	"path/filepath"
)

//go:embed page.html
var frame string

// Page writes a self-contained HTML page, in light and dark. Body is an
// html/template that is given data. It may use the classes of page.html, the
// functions visible, line, count, plural, percent and micros, and
// {{template "plot" HISTOGRAM}}.
func Page(w io.Writer, title, body string, data any) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"visible": Visible, "line": Line, "count": Count, "plural": Plural, "percent": Percent, "micros": Micros,
	}).Parse(frame)
	if err != nil {
		return err
	}
	if _, err := page.New("body").Parse(body); err != nil {
		return err
	}
	return page.Execute(w, struct {
		Title string
		Data  any
	}{title, data})
}

// JSON writes v indented, with shell text left readable.
func JSON(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(v)
}

// Save writes a file whole or not at all, and creates its directory.
func Save(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := fmt.Sprintf("%s.%d.partial", path, os.Getpid())
	f, err := os.Create(partial)
	if err != nil {
		return err
	}
	if err := errors.Join(write(f), f.Close()); err != nil {
		return errors.Join(fmt.Errorf("writing %s: %w", path, err), os.Remove(partial))
	}
	return os.Rename(partial, path)
}
