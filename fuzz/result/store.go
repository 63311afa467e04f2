package result

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shgate/shgate/fuzz/report"
)

// The files in a report's directory.
const (
	jsonFile     = "report.json"
	markdownFile = "report.md"
	htmlFile     = "report.html"
	scriptDir    = "findings"
)

var errNewer = errors.New("it was written by a newer release; upgrade shgate-fuzz")

// readText reads a file as UTF-8, or as its byte order mark says.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

func load(path string, v any) error {
	data, err := readText(path)
	if err != nil {
		return err
	}
	if err := decode(data, v); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// decode reads a stored document once its version is known to be readable.
func decode(data []byte, v any) error {
	var head struct {
		Version  int
		Findings json.RawMessage
	}
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return fmt.Errorf("not a JSON file of shgate-fuzz: %w", err)
	case head.Version > Version:
		return fmt.Errorf("format version %d: %w", head.Version, errNewer)
	case head.Version < 1 || head.Findings == nil:
		return errors.New(`not a file of shgate-fuzz: it needs a "version" and "findings"`)
	}
	return json.Unmarshal(data, v)
}

// Load reads the report in a directory, or a report.json itself.
func Load(path string) (*Report, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, jsonFile)
	}
	r := new(Report)
	if err := load(path, r); err != nil {
		return nil, err
	}
	if r.ShardCount < 1 {
		return nil, fmt.Errorf("%s: not a report of a campaign", path)
	}
	return r, nil
}

// Prepare makes sure, before the work is done, that dir can take a report
// without the loss of a newer one, or of the baseline file.
func Prepare(dir, baseline string) error {
	path := filepath.Join(dir, jsonFile)
	if _, err := Load(path); errors.Is(err, errNewer) {
		return err
	}
	if sameFile(path, baseline) {
		return fmt.Errorf("the new report would replace the baseline %s; copy it elsewhere first", baseline)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, "")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Save writes the report in each form, and a testscript for each finding.
// Scripts of earlier campaigns stay.
func (r *Report) Save(dir string) error {
	var errs []error
	save := func(name string, write func(io.Writer) error) {
		errs = append(errs, report.Save(filepath.Join(dir, name), write))
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		name := path.Join(scriptDir, f.name()+".txtar")
		save(name, func(w io.Writer) error { return writeScript(w, *f, r.Target) })
		f.Script, f.Reproduce = name, r.test(shellWord, filepath.Join(dir, name))
	}
	save(jsonFile, func(w io.Writer) error { return report.JSON(w, r) })
	save(markdownFile, r.WriteMarkdown)
	save(htmlFile, r.WriteHTML)
	return errors.Join(errs...)
}

// test returns the command that reruns a saved finding against the target.
func (t Target) test(quote func(string) string, path string) string {
	command := "shgate-fuzz test"
	if t.Gate != "" {
		command += " --gate " + quote(t.Gate)
	}
	if t.Repo != "" {
		command += " --repo " + quote(t.Repo)
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return command + " " + quote(path)
}
