package outcome

import (
	"bufio"
	_ "embed" // the page's body
	"io"

	"github.com/shgate/shgate/fuzz/report"
)

//go:embed body.html
var body string

func (r *Report) writeHTML(out io.Writer) error {
	w := bufio.NewWriter(out)
	if err := report.Page(w, "shgate-replay: "+r.Headline(), body, r); err != nil {
		return err
	}
	return w.Flush()
}
