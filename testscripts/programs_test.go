package testscripts

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

var prebuilt = flag.String("bin", "", "test the programs in this directory, such as a release's, and build none")

// programs builds each program as it is shipped, when a script first needs it.
type programs struct {
	bin   string
	build map[string]func() error
}

func newPrograms(t *testing.T, checkout string) programs {
	if *prebuilt != "" {
		return programs{bin: *prebuilt}
	}
	mains, err := filepath.Glob(filepath.Join(checkout, "*", "cmd", "*"))
	if err != nil {
		t.Fatal(err)
	}
	p := programs{bin: t.TempDir(), build: map[string]func() error{}}
	for _, main := range mains {
		p.build[filepath.Base(main)] = sync.OnceValue(func() error {
			cmd := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", p.bin, main)
			cmd.Dir, cmd.Env = checkout, append(os.Environ(), "CGO_ENABLED=0")
			if out, err := cmd.CombinedOutput(); err != nil {
				return fmt.Errorf("go build: %w\n%s", err, out)
			}
			return nil
		})
	}
	// go test reuses a result until a file or directory that the test itself opened changes.
	for _, dir := range []string{"gate", "oracle", "fuzz", "replay"} {
		if err := filepath.WalkDir(filepath.Join(checkout, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

// buildFor builds shgate and the programs that the scripts in dir name, and
// returns their directory. A page's examples may name any.
func (p programs) buildFor(t *testing.T, dir string) string {
	scripts, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	named := "shgate"
	for _, script := range scripts {
		text, err := os.ReadFile(script)
		if err != nil {
			t.Fatal(err)
		}
		named += "\n" + string(text)
	}
	for name, build := range p.build {
		if !strings.Contains(named, name) && !strings.Contains(named, "\nexamples ") {
			continue
		}
		if err := build(); err != nil {
			t.Fatal(err)
		}
	}
	return p.bin
}
