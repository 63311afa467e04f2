package host

import (
	"slices"
	"strings"
)

// PatchChanges reads a patch in the format of apply_patch, whose paths are
// relative to dir. A move is a deletion and a change with another From.
func PatchChanges(patch, dir string) []Change {
	var changes []Change
	lines := strings.Split(strings.ReplaceAll(patch, "\r\n", "\n"), "\n")
	for len(lines) > 0 {
		verb, name := patchHeader(lines[0])
		lines = lines[1:]
		path := absolute(dir, name)
		c := Change{Path: path, From: path}
		if verb == "Update File" && len(lines) > 0 {
			if next, target := patchHeader(lines[0]); next == "Move to" {
				c.Path, lines = absolute(dir, target), lines[1:]
			}
		}
		end := 0
		for end < len(lines) && !endsSection(lines[end]) {
			end++
		}
		body := lines[:end]
		lines = lines[end:]
		switch verb {
		case "Add File":
			c.after = func(string) (string, bool) { return added(body) }
		case "Delete File":
			c.Deleted = true
		case "Update File":
			c.after = func(before string) (string, bool) { return updated(before, body) }
		default:
			continue
		}
		if c.Path != c.From {
			changes = append(changes, Change{Path: path, From: path, Deleted: true})
		}
		changes = append(changes, c)
	}
	// A second change to a file starts from the first one's result.
	seen := make(map[string]bool, len(changes))
	for i, c := range changes {
		if seen[c.Path] {
			changes[i].after = nil
		}
		seen[c.Path] = true
	}
	return changes
}

// patchHeader reads a line such as "*** Add File: PATH".
func patchHeader(line string) (verb, path string) {
	rest, isHeader := strings.CutPrefix(strings.TrimSpace(line), "*** ")
	if !isHeader {
		return "", ""
	}
	verb, path, _ = strings.Cut(rest, ":")
	return verb, strings.TrimSpace(path)
}

func endsSection(line string) bool {
	verb, _ := patchHeader(line)
	return verb == "Add File" || verb == "Delete File" || verb == "Update File" || verb == "End Patch"
}

func added(body []string) (string, bool) {
	var text strings.Builder
	for _, line := range body {
		rest, ok := strings.CutPrefix(line, "+")
		if !ok {
			return "", false
		}
		text.WriteString(rest + "\n")
	}
	return text.String(), true
}

// updated applies hunks whose old lines are found exactly.
func updated(before string, body []string) (string, bool) {
	var done, rest []string
	if before != "" {
		rest = strings.Split(strings.TrimSuffix(before, "\n"), "\n")
	}
	for len(body) > 0 {
		if anchor, ok := strings.CutPrefix(body[0], "@@"); ok {
			body = body[1:]
			if anchor = strings.TrimSpace(anchor); anchor == "" {
				continue
			}
			at := slices.IndexFunc(rest, func(line string) bool { return strings.TrimSpace(line) == anchor })
			if at < 0 {
				return "", false
			}
			done, rest = append(done, rest[:at+1]...), rest[at+1:]
			continue
		}
		h, size := readHunk(body)
		at := h.find(rest)
		if size == 0 || at < 0 {
			return "", false
		}
		done = append(append(done, rest[:at]...), h.new...)
		body, rest = body[size:], rest[at+len(h.old):]
	}
	return strings.Join(append(done, rest...), "\n") + "\n", true
}

// A hunk exchanges a run of lines for another.
type hunk struct {
	old, new []string
	atEnd    bool
}

// readHunk also returns how many lines it took.
func readHunk(body []string) (h hunk, size int) {
	for i, line := range body {
		switch {
		case line == "":
			h.old, h.new = append(h.old, ""), append(h.new, "")
		case line[0] == ' ':
			h.old, h.new = append(h.old, line[1:]), append(h.new, line[1:])
		case line[0] == '-':
			h.old = append(h.old, line[1:])
		case line[0] == '+':
			h.new = append(h.new, line[1:])
		case line == "*** End of File":
			h.atEnd = true
			return h, i + 1
		default:
			return h, i
		}
	}
	return h, len(body)
}

// find returns where in lines the hunk applies, or -1. One that only adds goes
// to the end.
func (h hunk) find(lines []string) int {
	first := 0
	if h.atEnd || len(h.old) == 0 {
		first = max(0, len(lines)-len(h.old))
	}
	for at := first; at+len(h.old) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(h.old)], h.old) {
			return at
		}
	}
	return -1
}
