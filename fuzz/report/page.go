package report

import (
	_ "embed" // the page's frame
	"html/template"
	"io"

	"github.com/shgate/shgate/gate/quote"
)

//go:embed page.html
var frame string

// Page writes a self-contained HTML page, in light and dark. Body is an
// html/template that is given data. It may use the classes of page.html, the
// functions visible, line, count, plural, percent and micros, and
// {{template "plot" HISTOGRAM}}.
func Page(w io.Writer, title, body string, data any) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"visible": quote.Text, "line": Line, "count": Count, "plural": Plural, "percent": Percent, "micros": Micros,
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
