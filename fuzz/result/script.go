package result

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
)

// The file inside a script that holds its findings, and the one in format version 1.
const (
	savedFile     = "finding.txt"
	savedJSONFile = "finding.json"
)

// writeScript writes a testscript that fails until the gate is fixed.
func writeScript(w io.Writer, f Finding, target Target) error {
	text, err := formatFindings(f.Forms())
	if err != nil {
		return err
	}
	var about strings.Builder
	fmt.Fprintf(&about, "%s: %s\n", f.Kind, f.Title())
	for _, run := range f.Runs {
		fmt.Fprintf(&about, "\n%s: %s", run.Shell, quote.Clip(strings.Join(run.Lines(), "; "), 200))
	}
	comment := strings.ReplaceAll(report.Indent(quote.Text(strings.TrimSpace(about.String())), "# "), "# \n", "#\n")
	_, err = w.Write(txtar.Format(&txtar.Archive{
		Comment: fmt.Appendf(nil, "%s\nexec %s\n\n", comment, target.test(scriptWord, savedFile)),
		Files:   []txtar.File{{Name: savedFile, Data: []byte(text)}},
	}))
	return err
}

// scriptWord quotes for a testscript, which has no way to write a newline.
func scriptWord(s string) string {
	if quote.Word(s) == s {
		return s
	}
	return "'" + strings.NewReplacer("'", "''", "\n", " ").Replace(s) + "'"
}

// A Script is the findings that one file holds.
type Script struct {
	Path     string
	Findings []Finding
}

var errNoFinding = errors.New("not a saved finding: it holds no " + savedFile)

// IsOtherScript reports whether [LoadScripts] failed on a testscript that is no saved finding.
func IsOtherScript(err error) bool { return errors.Is(err, errNoFinding) }

// LoadScripts reads a saved finding, a report, or the saved findings at any
// depth of a directory.
func LoadScripts(path string) (scripts []Script, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		s, err := loadScript(path)
		return []Script{s}, err
	}
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || filepath.Ext(name) != ".txtar" {
			return err
		}
		s, err := loadScript(filepath.Join(path, name))
		if IsOtherScript(err) {
			return nil
		}
		scripts = append(scripts, s)
		return err
	})
	return scripts, err
}

func loadScript(path string) (Script, error) {
	data, err := readText(path)
	if err != nil {
		return Script{}, err
	}
	name := path
	if filepath.Ext(path) != ".json" && !startsNotation(data) {
		files := txtar.Parse(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))).Files
		i := slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == savedFile || f.Name == savedJSONFile })
		if i < 0 {
			i = slices.IndexFunc(files, func(f txtar.File) bool { return startsNotation(f.Data) })
		}
		if i < 0 {
			return Script{}, fmt.Errorf("%s: %w", path, errNoFinding)
		}
		name, data = files[i].Name, files[i].Data
	}
	var saved struct{ Findings []Finding }
	if filepath.Ext(name) == ".json" {
		err = decode(data, &saved)
	} else {
		saved.Findings, err = parseFindings(string(data))
	}
	if err != nil {
		return Script{}, fmt.Errorf("%s: %w", path, err)
	}
	return Script{path, allForms(saved.Findings)}, nil
}

// startsNotation reports whether the first line that is no comment starts findings.
func startsNotation(data []byte) bool {
	for line := range bytes.Lines(data) {
		if len(bytes.TrimSpace(line)) > 0 && line[0] != '#' {
			return bytes.HasPrefix(line, []byte("version:")) || bytes.HasPrefix(line, []byte("kind:"))
		}
	}
	return false
}
