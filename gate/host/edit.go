package host

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// A Change is what a file tool is about to do to one file.
type Change struct {
	// Path is absolute if the directory that it was given for is. It is cleaned,
	// and links in it are not followed.
	Path string
	// Deleted reports that the file is removed, or moved away.
	Deleted bool
	// From is the file whose text [Change.After] starts from: Path, unless the
	// file is moved here.
	From string

	after func(before string) (string, bool) // nil if it cannot be known
}

// After returns the file's text after the change, given the text of From before
// it ("" for no file). The hosts also accept edits that match only roughly, and
// what those give is not known.
func (c Change) After(before string) (after string, known bool) {
	if c.Deleted || c.after == nil {
		return "", c.Deleted
	}
	return c.after(before)
}

// isFileTool goes by the names of all hosts, since some run the others' hooks
// and translate the names only in part.
func isFileTool(tool string, args gjson.Result) bool {
	switch tool {
	case "Write", "Edit", "MultiEdit", "NotebookEdit", "StrReplace", "Delete", "EditNotebook", "ApplyPatch",
		"apply_patch", "write_file", "replace", "create", "edit", "write", "multiedit", "patch", "str_replace", "insert":
		return true
	case "str_replace_editor":
		return args.Get("command").Str != "view"
	}
	return false
}

// Changes returns what the tool of a FileEdit event does, in order. A call that
// names no file has none; the host refuses it.
func (e Event) Changes() []Change {
	if e.Kind != FileEdit {
		return nil
	}
	if !strings.HasPrefix(trimStart(e.Tool.Input), "{") {
		return PatchChanges(e.Tool.Input, e.Dir)
	}
	input := members(gjson.Parse(e.Tool.Input))
	path := input.text("file_path", "filePath", "path", "notebook_path", "target_notebook", "target_file")
	if path == "" {
		return PatchChanges(input.text("command", "patchText", "patch", "input"), e.Dir)
	}
	path = absolute(e.Dir, path)
	c := Change{Path: path, From: path, Deleted: e.Tool.Name == "Delete"}
	edits := input.get("edits").Array()
	content := input.get("content", "contents", "file_text")
	switch {
	case strings.Contains(e.Tool.Name, "Notebook"):
	case content.Type == gjson.String:
		c.after = func(string) (string, bool) { return content.Str, true }
	case len(edits) == 0:
		c.after = func(text string) (string, bool) { return replace(text, input) }
	default:
		c.after = func(text string) (string, bool) {
			for _, edit := range edits {
				next, ok := replace(text, members(edit))
				if !ok {
					return "", false
				}
				text = next
			}
			return text, true
		}
	}
	return []Change{c}
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// replace applies one edit that exchanges a piece of text for another.
func replace(text string, edit object) (string, bool) {
	old, replacement := edit.get("old_string", "oldString", "old_str"), edit.text("new_string", "newString", "new_str")
	switch {
	case old.Type != gjson.String:
		return "", false
	case old.Str == "": // it creates the file
		return replacement, text == ""
	}
	if strings.Contains(text, "\r\n") && !strings.Contains(old.Str, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n") // as the hosts do
	}
	all := edit.get("replace_all", "replaceAll", "allow_multiple").Bool() || edit.get("expected_replacements").Int() > 1
	count := strings.Count(text, old.Str)
	if count == 0 || count > 1 && !all {
		return "", false
	}
	return strings.ReplaceAll(text, old.Str, replacement), true
}
