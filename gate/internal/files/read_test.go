package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shgate/shgate/gate/call"
)

func TestRead(t *testing.T) {
	ops := [...]string{Write: "write", Append: "append", Edit: "edit", Touch: "touch", Remove: "remove", Move: "move", Chmod: "chmod"}
	for command, want := range map[string]string{
		"rm a -rf ../b":                     "remove /w/a/**; remove /b/**",
		"rm --rec -- -a .":                  "remove /w/-a/**",
		"rm --help a":                       "",
		"mv a dir":                          "move /w/a/**; write /w/dir/a/**",
		"cp a b":                            "write /w/b",
		"cp -t dir a b":                     "write /w/dir/a; write /w/dir/b",
		"cp -a x/. dir":                     "write /w/dir/**",
		"rsync -at x/ dir":                  "write /w/dir/**",
		"rsync -an x/ dir":                  "",
		"install -m 755 a b":                "write /w/b",
		"ln -s /x/a":                        "write /w/a",
		"tee -a a":                          "append /w/a",
		"touch -r a b":                      "touch /w/b",
		"sed -n p a":                        "",
		"sed -Ei.bak -e s/x/y/ a":           "edit /w/a",
		"perl -pi -e s/x/y/ a":              "edit /w/a",
		"perl -Mstrict -ne print a":         "",
		"awk -i inplace -f p a":             "edit /w/a",
		"dd if=a of=b":                      "write /w/b",
		"curl -sSLo a url":                  "write /w/a",
		"curl url":                          "",
		"chmod -R -x dir":                   "chmod /w/dir/**",
		"find . -name *.o -delete":          "remove /w/**/[*.o]",
		"find dir -type f -exec rm {} +":    "remove /w/dir/**",
		"find . -type d -empty -delete":     "",
		"find . -name a -exec cat {} +":     "",
		"python3 -c open('a','w')":          "write /w/a",
		"python3 -c open('a').read('w')":    "",
		"python3 -c Path('a').unlink()":     "remove /w/a/**",
		"node -e fs.writeFileSync('a','x')": "write /w/a",
	} {
		var got []string
		for _, c := range Read(call.Call{Args: call.Literal(strings.Fields(command)...), Dir: "/w"}, func(p string) bool { return p == "/w/dir" }) {
			text := ops[c.Op] + " " + c.Path.String()
			if c.Recursive {
				text += "/**"
			}
			if c.Names != nil {
				text += fmt.Sprint("/", c.Names)
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestEmptyNameChangesNothing(t *testing.T) {
	for _, argv := range [][]string{{"mv", "-f", "", "a"}, {"cp", "-r", "a", ""}, {"rm", "-rf", ""}} {
		if got := Read(call.Call{Args: call.Literal(argv...), Dir: "/w"}, func(string) bool { return true }); len(got) > 0 {
			t.Errorf("%q: got %v", argv, got)
		}
	}
}

func TestExpandSkipsDotFiles(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.toml", ".b.toml"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string][]string{"*": {"a.toml"}, ".b*": {".b.toml"}, ".[!.]*": {".b.toml"}, "?b.toml": nil} {
		var got []string
		for _, c := range (Change{Pattern: dir + "/" + pattern}).Expand() {
			got = append(got, filepath.Base(string(c.Path)))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}
