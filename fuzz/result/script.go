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
	"github.com/shgate/shgate/gate/call"
)

// savedFile is the file inside a script that holds its findings. JSON keeps a
// command's bytes, and no line of it can pass for an archive's file marker.
const savedFile = "finding.json"

type saved struct {
	Version  int       `json:"version"`
	Findings []Finding `json:"findings"`
}

// writeScript writes a testscript that fails until the gate is fixed.
func writeScript(w io.Writer, f Finding, target Target) error {
	var data bytes.Buffer
	if err := report.JSON(&data, saved{Version, f.Forms()}); err != nil {
		return err
	}
	about := fmt.Sprintf("%s: %s\n%s\n\n%s", f.Kind, f.Title(), f.Detail, report.Indent(report.Clip(f.Command, maxShown), "    "))
	comment := strings.ReplaceAll(report.Indent(about, "# "), "# \n", "#\n")
	_, err := w.Write(txtar.Format(&txtar.Archive{
		Comment: fmt.Appendf(nil, "%s\nexec %s\n\n", comment, target.test(scriptWord, savedFile)),
		Files:   []txtar.File{{Name: savedFile, Data: data.Bytes()}},
	}))
	return err
}

func plainWord(s string) bool {
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./") == ""
}

// scriptWord quotes for a testscript, which has no way to write a newline.
func scriptWord(s string) string {
	if plainWord(s) {
		return s
	}
	return "'" + strings.NewReplacer("'", "''", "\n", " ").Replace(s) + "'"
}

func shellWord(s string) string {
	if plainWord(s) {
		return s
	}
	return call.SingleQuote(s)
}

// A Script is the findings that one file holds.
type Script struct {
	Path     string
	Findings []Finding
}

var errNoFinding = errors.New("not a saved finding: it holds no " + savedFile)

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
		if errors.Is(err, errNoFinding) {
			return nil // some other testscript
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
	if filepath.Ext(path) != ".json" {
		files := txtar.Parse(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))).Files
		i := slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == savedFile })
		if i < 0 {
			return Script{}, fmt.Errorf("%s: %w", path, errNoFinding)
		}
		data = files[i].Data
	}
	var s saved
	if err := decode(data, &s); err != nil {
		return Script{}, fmt.Errorf("%s: %w", path, err)
	}
	return Script{path, allForms(s.Findings)}, nil
}
