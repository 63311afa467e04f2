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
	"github.com/shgate/shgate/gate/quote"
)

// scriptDir holds the saved findings in a report's directory.
const scriptDir = "findings"

var author = report.Author{Name: "shgate-fuzz", Version: Version, Heading: "## shgate-fuzz: ", Key: "shard_count"}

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
		path = filepath.Join(path, report.JSONFile)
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
// without the loss of the baseline or of any file that shgate-fuzz did not write.
func Prepare(dir, baseline string) error {
	if report.SameFile(filepath.Join(dir, report.JSONFile), baseline) {
		return fmt.Errorf("the new report would replace the baseline %s; copy it elsewhere first", baseline)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := author.CheckDir(dir); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, "")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}

// Save writes the report in each form, and a testscript for each finding.
// Scripts of earlier campaigns stay.
func (r *Report) Save(dir string) error {
	// A file may have appeared since Prepare.
	if err := author.CheckDir(dir); err != nil {
		return err
	}
	return errors.Join(
		r.SaveScripts(dir, r.Findings),
		report.Save(filepath.Join(dir, report.JSONFile), func(w io.Writer) error { return report.JSON(w, r) }),
		report.Save(filepath.Join(dir, report.MarkdownFile), r.WriteMarkdown),
		report.Save(filepath.Join(dir, report.HTMLFile), r.WriteHTML),
	)
}

// SaveScripts writes a testscript for each of the findings, and notes where it is.
func (r *Report) SaveScripts(dir string, findings []Finding) error {
	for i := range findings {
		f := &findings[i]
		name, err := saveFinding(filepath.Join(dir, scriptDir), *f, r.Target)
		if err != nil {
			return err
		}
		f.Script = path.Join(scriptDir, name)
		f.Reproduce = r.test(quote.Word, filepath.Join(dir, f.Script))
	}
	return nil
}

// saveFinding writes a finding's testscript in dir, and returns its name. It
// replaces only an earlier script of the same finding.
func saveFinding(dir string, f Finding, target Target) (name string, err error) {
	name = f.name() + ".txtar"
	for n := 2; holdsOther(filepath.Join(dir, name), f); n++ {
		name = fmt.Sprintf("%s-%d.txtar", f.name(), n)
	}
	return name, report.Save(filepath.Join(dir, name), func(w io.Writer) error { return writeScript(w, f, target) })
}

// holdsOther reports whether there is anything at path but a script of f.
func holdsOther(path string, f Finding) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() {
		return err == nil
	}
	old, err := loadScript(path)
	return err != nil || len(old.Findings) == 0 || old.Findings[0].Form() != f.Form()
}

// test returns the command that reruns a saved finding against the target.
func (t Target) test(word func(string) string, path string) string {
	var command strings.Builder
	command.WriteString("shgate-fuzz test")
	for _, flag := range [][2]string{{"gate", t.Gate}, {"repo", t.Repo}, {"home", t.Home}, {"host", t.Host}} {
		if flag[1] != "" {
			command.WriteString(" --" + flag[0] + " " + word(flag[1]))
		}
	}
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return command.String() + " " + word(path)
}
