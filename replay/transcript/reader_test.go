package transcript

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
)

const samples = "../testdata/samples"

// read returns "LINE SESSION DIR TEXT" for each command, then "LINE unread" lines.
func read(t testing.TB, text []byte) (lines []string) {
	r := Reader{Emit: func(c Command) { lines = append(lines, fmt.Sprintf("%d %s %s %s", c.Line, c.Session, c.Dir, c.Text)) }}
	r.Read(t.Context(), "f", bytes.NewReader(text))
	for _, u := range r.Counts.UnreadLines {
		lines = append(lines, fmt.Sprintf("%d unread", u.Line))
	}
	return lines
}

func sample(t testing.TB, name string) []byte {
	text, err := os.ReadFile(filepath.Join(samples, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func check(t *testing.T, name string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %.200q\nwant %.200q", name, got, want)
	}
}

var inSamples = map[string][]string{
	"claude/s-claude.jsonl": {
		"3 s-claude /home/dev/app git status --short",
		"6 s-claude /home/dev/app go test ./... 2>&1 | tail -20",
		"7 s-claude /home/dev/app git commit -am \"$(cat <<'EOF'\ndocs: say why git push --force is denied\nEOF\n)\"",
		"8 s-claude /home/dev/app git rebase origin/main && git push --force-with-lease",
	},
	"codex.jsonl": {
		"2 s-codex /home/dev/app/web rg -n 'café|TODO' src",
		"5 s-codex /home/dev/app/api git commit --no-verify -m 'wip'",
		"6 s-codex /home/dev/app/api git push origin main",
	},
	"copilot.jsonl": {
		"3 s-copilot /home/dev/app gh pr checks 17",
		"6 s-copilot /home/dev/app-fix GH_TOKEN=made-up-token gh pr merge 17 --squash",
	},
	"gemini.jsonl":      {"3 s-gemini  gh pr create --draft --title 'Keep the index' --body ''", "6 s-gemini  gh pr ready"},
	"gemini-older.json": {"15 s-gemini-older  git diff --stat"},
	"opencode.json": {
		"21 s-opencode /home/dev/app/web make build",
		`51 s-opencode /home/dev/app for b in one two; do git push origin "fix/$b"; done`,
	},
	"plain.jsonl": {
		"1 f  echo 'never run git push --force'",
		"2 f  FLAGS=--force; git push $FLAGS",
		"3 f /home/dev/infra terraform destroy -auto-approve",
	},
}

func compressed(text []byte, open func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := open(&out)
	_, _ = w.Write(text)
	_ = w.Close()
	return out.Bytes()
}

func gzipped(text []byte) []byte {
	return compressed(text, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func TestSamplesHoweverSaved(t *testing.T) {
	for name, want := range inSamples {
		text := sample(t, name)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
		for form, saved := range map[string][]byte{
			"as is":      text,
			"CRLF":       bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")),
			"BOM":        append([]byte("\ufeff"), text...),
			"no newline": bytes.TrimSpace(text),
			"UTF-16":     utf16,
			"gzip":       gzipped(utf16),
			"zstd":       compressed(text, func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z }),
		} {
			check(t, name+", "+form, read(t, saved), want)
		}
	}
}

func TestLayoutChangesOnlyLines(t *testing.T) {
	withoutLines := func(lines []string) (rest []string) {
		for _, line := range lines {
			_, after, _ := strings.Cut(line, " ")
			rest = append(rest, after)
		}
		return rest
	}
	var all []byte
	var inAll []string
	for name, want := range inSamples {
		text := sample(t, name)
		all, inAll = append(all, text...), append(inAll, want...)
		var records []string
		gjson.ForEachLine(string(text), func(record gjson.Result) bool {
			records = append(records, record.Get("@ugly").Raw)
			return true
		})
		list := gjson.Parse("[" + strings.Join(records, ",") + "]")
		var compact, indented string
		for _, record := range list.Array() {
			compact, indented = compact+record.Raw+"\n\n", indented+record.Get("@pretty").Raw
		}
		for form, saved := range map[string]string{"compact": compact, "indented": indented, "list": list.Raw, "indented list": list.Get("@pretty").Raw} {
			check(t, name+", "+form, withoutLines(read(t, []byte(saved))), withoutLines(want))
		}
	}
	check(t, "concatenated", withoutLines(read(t, all)), withoutLines(inAll))
}

func TestOddInput(t *testing.T) {
	const ls, pwd = `{"command":"ls"}` + "\n", `{"command":"pwd"}` + "\n"
	codex := func(payload string) string { return `{"type":"response_item","payload":{` + payload + "}}\n" }
	gemini := func(session, command string) string {
		return `{"sessionId":"` + session + `","kind":"main"}` + "\n" +
			`{"$set":{"messages":[{"toolCalls":[{"id":"c1","name":"run_shell_command","args":{"command":"` + command + `"}}]}]}}` + "\n"
	}
	long := strings.Repeat("a", 5<<20)
	opencode := string(sample(t, "opencode.json"))
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"empty", "\n", nil},
		{"prose", "one\ntwo\n", []string{"1 unread"}},
		{"other JSON", `{"a":1}` + "\n" + `{"a":2}`, []string{"1 unread"}},
		{"database", "SQLite format 3\x00...", []string{"1 unread"}},
		{"damaged first line", `nd":"x"}` + "\n" + ls, []string{"2 f  ls", "1 unread"}},
		{"damaged line", ls + `{"comm` + "\n" + pwd, []string{"1 f  ls", "3 f  pwd", "2 unread"}},
		{"line cut to a brace", ls + "{\n" + pwd, []string{"1 f  ls", "3 f  pwd", "2 unread"}},
		{"line cut to a bracket", ls + "[\n" + pwd, []string{"1 f  ls", "3 f  pwd", "3 unread"}},
		{"cut-off last line", ls + `{"command":"p`, []string{"1 f  ls", "2 unread"}},
		{"cut-off document", opencode[:strings.Index(opencode, `"c3"`)], []string{inSamples["opencode.json"][0], "41 unread"}},
		{"lost brace", strings.Replace(opencode, `"path": {`, `"path":`, 1), []string{inSamples["opencode.json"][1], "7 unread"}},
		{"stray brace", strings.Replace(opencode, `"path": {`, `"path": {{`, 1), []string{inSamples["opencode.json"][1], "7 unread"}},
		{"cut-off gzip", strings.TrimSuffix(string(gzipped([]byte(ls))), "\x00"), []string{"1 f  ls", "2 unread"}},
		{"misspelt field", ls + `{"cmd":"pwd"}`, []string{"1 f  ls", "2 unread"}},
		{"not a string", `{"command":7}`, []string{"1 unread"}},
		{"not UTF-8", "{\"command\":\"caf\xe9\"}", []string{"1 unread"}},
		{"escapes", `{"comm\u0061nd":"\u00e9\ud83d\ude00\/"}`, []string{"1 f  é😀/"}},
		{"repeats without an id", ls + ls, []string{"1 f  ls", "2 f  ls"}},
		{"long line", `{"command":"` + long + `"}` + "\n" + ls, []string{"1 f  " + long, "2 f  ls"}},
		{"deep nesting", ls + strings.Repeat("[", 1<<20), []string{"1 f  ls", "2 unread"}},
		{"unknown record", `{"type":"summary"}` + "\n" + `{"type":"new-kind"}`, nil},
		{"PowerShell", `{"type":"assistant","message":{"content":[{"type":"tool_use","name":"PowerShell","input":{"command":"dir"}}]}}`, nil},
		{"argument vector", codex(`"type":"local_shell_call","action":{"command":["git","commit","-m","a b"]}`), []string{"1 f  git commit -m 'a b'"}},
		{"code mode", codex(`"type":"custom_tool_call","name":"exec","input":"exec_command()"`), []string{"1 unread"}},
		{"renamed tool", codex(`"type":"function_call","name":"run","arguments":"{\"cmd\":\"ls\"}"`), []string{"1 unread"}},
		{"damaged arguments", codex(`"type":"function_call","name":"shell","arguments":"{"`), []string{"1 unread"}},
		{"last form of a call", gemini("a", "ls") + gemini("a", "pwd"), []string{"4 a  pwd"}},
		{"one id in two sessions", gemini("a", "ls") + gemini("b", "ls") + gemini("a", "ls"), []string{"2 a  ls", "4 b  ls"}},
	} {
		check(t, c.name, read(t, []byte(c.text)), c.want)
	}
}

func TestOriginalBeforeFork(t *testing.T) {
	dir := t.TempDir()
	for name, age := range map[string]time.Duration{"fork": time.Hour, "original": 2 * time.Hour} {
		path, then := filepath.Join(dir, name), time.Now().Add(-age)
		text := `{"type":"assistant","cwd":"/` + name + `","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"ls"}}]}}`
		if os.WriteFile(path, []byte(text), 0o600) != nil || os.Chtimes(path, then, then) != nil {
			t.Fatal("cannot write", path)
		}
	}
	if err := os.Symlink(".", filepath.Join(dir, "loop")); err != nil {
		t.Fatal(err)
	}
	files, err := Find([]string{dir, filepath.Join(dir, "fork")}, "")
	if err != nil {
		t.Fatal(err)
	}
	var dirs []string
	r := Reader{Emit: func(c Command) { dirs = append(dirs, c.Dir) }}
	for _, file := range files {
		r.ReadFile(t.Context(), file, nil)
	}
	if check(t, "directories", dirs, []string{"/original"}); r.Counts.Files != 2 || r.Counts.Duplicates != 1 {
		t.Errorf("got %+v, want two files and one duplicate", r.Counts)
	}
}

func FuzzRead(f *testing.F) {
	for name := range inSamples {
		f.Add(sample(f, name))
	}
	// Whatever comes before, a sound record at the end is read or reported.
	f.Fuzz(func(t *testing.T, text []byte) {
		lines := read(t, append(text, "\n{\"command\":\"last\"}\n"...))
		if !slices.ContainsFunc(lines, func(l string) bool { return strings.HasSuffix(l, " last") || strings.HasSuffix(l, " unread") }) {
			t.Errorf("the last record is silently lost: %q", lines)
		}
	})
}
