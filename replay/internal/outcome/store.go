package outcome

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shgate/shgate/fuzz/report"
)

var author = report.Author{Name: "shgate-replay", Version: Version, Heading: "# shgate-replay\n\n**", Key: "masked"}

// Prepare makes sure, before the work is done, that dir can take a report
// without the loss of any file that shgate-replay did not write.
func Prepare(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		// MkdirAll fails if it is a file.
		return cmp.Or(os.MkdirAll(dir, 0o777), author.CheckDir(dir))
	}
	// A report quotes private transcripts, so git add -A must not pick it up.
	return cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666))
}

// Save writes the report to dir in all its forms.
func (r *Report) Save(dir string) error {
	// A file may have appeared since Prepare.
	if err := author.CheckDir(dir); err != nil {
		return err
	}
	return errors.Join(
		report.Save(filepath.Join(dir, report.JSONFile), r.writeJSON),
		report.Save(filepath.Join(dir, report.MarkdownFile), r.writeMarkdown),
		report.Save(filepath.Join(dir, report.HTMLFile), r.writeHTML),
	)
}

// writeJSON appends the index by hand, since an encoder would hold it in memory
// several times over.
func (r *Report) writeJSON(out io.Writer) error {
	var fields bytes.Buffer
	if err := report.JSON(&fields, r); err != nil {
		return err
	}
	if _, err := out.Write(bytes.TrimSuffix(fields.Bytes(), []byte("\n}\n"))); err != nil {
		return err
	}
	w := bufio.NewWriter(out)
	fmt.Fprint(w, ",\n  \"verdicts\": ")
	if err := r.verdicts.write(w); err != nil {
		return err
	}
	fmt.Fprint(w, "\n}\n")
	return w.Flush()
}

// LoadIndex reads the verdicts of an earlier report.json.
func LoadIndex(path string) (Index, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var stored struct {
		Version  int
		Verdicts []group
	}
	err = json.NewDecoder(transform.NewReader(f, unicode.BOMOverride(transform.Nop))).Decode(&stored)
	switch {
	case stored.Version > Version:
		return nil, fmt.Errorf("%s has format version %d, of a newer release; upgrade shgate-replay", path, stored.Version)
	case err != nil:
		return nil, fmt.Errorf("%s is not a report of shgate-replay: %w", path, err)
	case stored.Version < 1 || stored.Verdicts == nil:
		return nil, fmt.Errorf(`%s is not a report of shgate-replay: it needs a "version" and "verdicts"`, path)
	}
	ix, err := indexOf(stored.Verdicts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return ix, nil
}
