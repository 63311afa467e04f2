package result

import (
	_ "embed" // the page's body
	"io"

	"github.com/shgate/shgate/fuzz/report"
)

//go:embed body.html
var body string

// WriteHTML writes the report as one self-contained page.
func (r *Report) WriteHTML(w io.Writer) error {
	return report.Page(w, "shgate-fuzz: "+r.Headline(), body, r)
}

// Grids returns the page's two grids: by family, then by construct.
func (r *Report) Grids() [][]Row { return [][]Row{r.Grid(true), r.Grid(false)} }
