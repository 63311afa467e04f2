package command

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/internal/repo/repotest"
)

func TestCheckStateNamesACureThatWorks(t *testing.T) {
	for _, tt := range []struct{ file, text, cause string }{
		{"claims.json", "{", "damaged, so every commit and push is denied"},
		{"claims.json", `{"version":1,"claims":7}`, "damaged"},
		{"claims.json", `{"version":2}`, "later shgate"},
		{"claims.json/inside", "", "not a regular file"},
		{"reviews/code/abc.json", "", "damaged, so a push"},
		{"reviews/code/abc.json", `{"version":1}`, "damaged, so a push"},
		{"reviews/code/last.json", "\x00", "review status fails"},
		{"stop/main.json", `{"version":2}`, "the stop hook checks nothing"},
		{"stop/main.json", "{", ""},
		{"reviews/code/abc.json", `{"version":1,"kind":"reject"}`, ""},
		{"", "a file", "is not a folder"},
	} {
		r := repotest.New(t).Repo()
		path := r.State().Path(tt.file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(tt.text), 0o600); err != nil {
			t.Fatal(err)
		}
		faults := CheckState(r)
		if tt.cause == "" && len(faults) == 0 {
			continue
		}
		if tt.cause == "" || len(faults) != 1 || !strings.Contains(faults[0].Cause, tt.cause) {
			t.Errorf("%s holds %q: got %q, want %q", tt.file, tt.text, faults, tt.cause)
			continue
		}
		_, cure, _ := strings.Cut(faults[0].Cure, " rm ")
		cure, _, _ = strings.Cut(cure, ";")
		if err := exec.CommandContext(t.Context(), "sh", "-c", "rm "+cure).Run(); err != nil || CheckState(r) != nil {
			t.Errorf("%q did not help: %v", faults[0].Cure, err)
		}
	}
}
