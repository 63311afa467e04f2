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

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shgate/shgate/fuzz/report"
)

// The files in a report's directory.
const (
	JSONFile     = "report.json"
	MarkdownFile = "report.md"
	HTMLFile     = "report.html"
)

// Prepare makes sure, before the work is done, that dir can take a report.
func Prepare(dir string) error {
	path := filepath.Join(dir, JSONFile)
	if old, err := os.Open(path); err == nil {
		defer old.Close()
		// The version comes first, and the rest can be large.
		head, err := io.ReadAll(io.LimitReader(old, 1<<20))
		if err != nil {
			return err
		}
		if gjson.GetBytes(head, "version").Int() > Version {
			return fmt.Errorf("%s was written by a newer release, so it is left alone; choose another --out", path)
		}
	}
	if _, err := os.Stat(dir); err == nil {
		return os.MkdirAll(dir, 0o777) // which fails if it is a file
	}
	// A report quotes private transcripts, so git add -A must not pick it up.
	return cmp.Or(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o666))
}

// Save writes the report to dir in all its forms.
func (r *Report) Save(dir string) error {
	return errors.Join(
		report.Save(filepath.Join(dir, JSONFile), r.writeJSON),
		report.Save(filepath.Join(dir, MarkdownFile), r.writeMarkdown),
		report.Save(filepath.Join(dir, HTMLFile), r.writeHTML),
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
