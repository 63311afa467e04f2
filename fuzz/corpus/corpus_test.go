package corpus

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestLoadReadsFilesAsPeopleSaveThem(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"a.txt":   "\ufeffgit status\r\n\r\ngit log\r\ngit log",
		"b.sh":    strings.Repeat("# a comment\n", MaxEntry) + "if a; then\r\n  b\r\nfi\r\n",
		"c":       "#!/bin/bash\nls\n",
		"d.jsonl": `{"command": "git diff"}`,
		"e.md":    "not a command",
		"f.txtar": "exec true\n",
		"g.txtar": "-- finding.txt --\nkind: miss\ncommand: git push\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Load(t.Context(), []string{dir})
	want := []string{"git status", "git log", "if a; then\n  b\nfi", "#!/bin/bash\nls\n", "ls", "git diff", "git push"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}
