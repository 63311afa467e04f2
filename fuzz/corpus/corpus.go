// Package corpus reads shell text for a campaign to test and mutate. Of this
// module it imports fuzz/shelltext and replay/transcript.
package corpus

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/fuzz/shelltext"
	"github.com/shgate/shgate/replay/transcript"
)

const (
	// MaxEntry is the size of the longest entry. A script that is longer is
	// taken statement by statement.
	MaxEntry = 4 << 10
	// maxPlainFile is the size of the largest script or list. Transcripts stream.
	maxPlainFile = 64 << 20
)

// Load returns the distinct entries in the files at and below paths. A file is
// told by its name: a saved finding (.txtar), a script (.sh, .bash, .zsh, .ksh,
// or any with a shell on its #! line), a list with one command a line (.txt), or
// a transcript or JSON list of commands. Below a directory other files are left
// out. A path that yields nothing is an error.
func Load(ctx context.Context, paths []string) (entries []string, err error) {
	seen := map[string]bool{}
	for _, root := range paths {
		found := false
		add := func(text string) {
			usable := len(text) <= MaxEntry && strings.TrimSpace(text) != "" && !strings.Contains(text, "\x00")
			found = found || usable
			if usable && !seen[text] {
				seen[text] = true
				entries = append(entries, text)
			}
		}
		if err := walk(ctx, root, add); err != nil {
			return nil, fmt.Errorf("--corpus: %w", err)
		}
		if !found {
			return nil, fmt.Errorf("--corpus: %s holds no command of at most %d bytes", root, MaxEntry)
		}
	}
	return entries, ctx.Err()
}

func walk(ctx context.Context, root string, add func(string)) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return read(ctx, root, true, add)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case d.Name() == ".git" && d.IsDir():
			return fs.SkipDir
		case !d.Type().IsRegular():
			return ctx.Err()
		}
		return read(ctx, filepath.Join(root, name), false, add)
	})
}

// read adds the entries of one file. Named says that the user named it.
func read(ctx context.Context, path string, named bool, add func(string)) error {
	ext := filepath.Ext(path)
	switch ext {
	case ".txtar":
		return readFindings(path, named, add)
	case ".json", ".jsonl", ".gz", ".zst":
		return readTranscript(ctx, path, named, add)
	}
	isScript := slices.Contains([]string{".sh", ".bash", ".zsh", ".ksh"}, ext)
	if !named && !isScript && ext != ".txt" && ext != "" {
		return nil
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	first, _, _ := strings.Cut(text, "\n")
	switch {
	case isScript, strings.HasPrefix(first, "#!") && strings.Contains(first, "sh"):
		if len(text) <= MaxEntry {
			add(text)
		}
		for _, statement := range shelltext.TopLevel(text) {
			add(statement)
		}
	case named && strings.HasPrefix(first, `{"`):
		return readTranscript(ctx, path, named, add)
	case named, ext == ".txt":
		for line := range strings.SplitSeq(text, "\n") {
			add(line)
		}
	}
	return nil
}

// readText reads a file as its byte order mark says, with plain line ends.
func readText(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if info.Size() > maxPlainFile {
		return "", fmt.Errorf("%s is over %d MiB", path, maxPlainFile>>20)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))), err
}

func readFindings(path string, named bool, add func(string)) error {
	scripts, err := result.LoadScripts(path)
	if result.IsOtherScript(err) && !named {
		return nil
	}
	for _, script := range scripts {
		for _, f := range script.Findings {
			add(f.Command)
		}
	}
	return err
}

func readTranscript(ctx context.Context, path string, named bool, add func(string)) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	commands := 0
	reader := transcript.Reader{Emit: func(c transcript.Command) {
		commands++
		add(c.Text)
	}}
	reader.Read(ctx, path, f)
	if unread := reader.Counts.UnreadLines; named && commands == 0 && len(unread) > 0 {
		return fmt.Errorf("%s:%d: %s", path, unread[0].Line, unread[0].Why)
	}
	return nil
}
