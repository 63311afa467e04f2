package host

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// A document is a JSON settings file that is edited by splicing, so that the
// user's layout, key order and comments stay as they are.
type document struct {
	bom, text       string
	newline, indent string
}

// parseDocument reads a settings file. Only some hosts accept comments.
func parseDocument(text string, comments bool) (*document, error) {
	if strings.Contains(text, "\x00") {
		return nil, errors.New("it is not UTF-8 text")
	}
	d := &document{newline: "\n", indent: "  "}
	d.text = strings.TrimPrefix(text, "\ufeff")
	d.bom = text[:len(text)-len(d.text)]
	if strings.Contains(text, "\r\n") {
		d.newline = "\r\n"
	}
	if strings.TrimSpace(d.text) == "" {
		d.text = "{}" + d.newline
	}
	checked := d.text
	if comments {
		checked = d.plain()
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(checked), new(json.RawMessage)); errors.As(err, &syntax) {
		return nil, fmt.Errorf("line %d: %w", 1+strings.Count(checked[:syntax.Offset], "\n"), err)
	}
	root := d.get("")
	if !root.IsObject() {
		return nil, errors.New("it is not a JSON object")
	}
	// Hosts take the last of two keys, and an edit would go to the first.
	if key := cmp.Or(repeated(root), repeated(d.get("hooks"))); key != "" {
		return nil, fmt.Errorf("it has the key %q twice", key)
	}
	if _, rest, ok := strings.Cut(root.Raw, "\n"); ok && leadingSpace(rest) != "" {
		d.indent = leadingSpace(rest)
	}
	return d, nil
}

// repeated returns a key that an object has twice and that may hold hooks, or "".
func repeated(value gjson.Result) string {
	seen := map[string]bool{}
	for _, m := range members(value) {
		if seen[m.key] && (m.key == "hooks" || m.value.IsArray()) {
			return m.key
		}
		seen[m.key] = true
	}
	return ""
}

func (d *document) String() string { return d.bom + d.text }

// plain returns the text with comments blanked, each offset unchanged.
func (d *document) plain() string { return string(pretty.Spec([]byte(d.text))) }

// get returns the value at a gjson path, or the root for "".
func (d *document) get(path string) gjson.Result {
	plain := d.plain()
	if path != "" {
		return gjson.Get(plain, path)
	}
	raw := strings.TrimSpace(plain)
	return gjson.Result{Type: gjson.JSON, Raw: raw, Index: strings.Index(plain, raw)}
}

// add appends a JSON value to the array at path or, with a key, to the object.
func (d *document) add(path, key, value string) {
	parent := d.get(path)
	line := d.text[strings.LastIndexByte(d.text[:parent.Index], '\n')+1:]
	outer := leadingSpace(line)
	inner := outer + d.indent

	var item bytes.Buffer
	item.WriteString("\n" + inner)
	if key != "" {
		item.WriteString(jsonString(key) + ": ")
	}
	_ = json.Indent(&item, []byte(value), inner, d.indent) // the value is the gate's own

	body := parent.Raw[:len(parent.Raw)-1]
	used := trimEnd(body)
	insert := item.String()
	if len(used) > 1 {
		insert = "," + insert
	} else if !strings.Contains(body, "\n") {
		insert += "\n" + outer
	}
	at := parent.Index + len(used)
	d.text = d.text[:at] + strings.ReplaceAll(insert, "\n", d.newline) + d.text[at:]
}

// set replaces the string at path.
func (d *document) set(path, text string) {
	if old := d.get(path); old.Str != text {
		d.text = d.text[:old.Index] + jsonString(text) + d.text[old.Index+len(old.Raw):]
	}
}

// remove deletes the value at path, with its key and comma.
func (d *document) remove(path string) {
	value, plain := d.get(path), d.plain()
	start := value.Index
	if key, ok := strings.CutSuffix(trimEnd(plain[:start]), ":"); ok {
		// The keys that the gate removes hold no quote.
		start = strings.LastIndexByte(strings.TrimSuffix(trimEnd(key), `"`), '"')
	}
	end := value.Index + len(value.Raw)
	head := trimEnd(plain[:start])
	tail := trimStart(plain[end:])
	kept := trimEnd(d.text[:start])
	switch {
	case strings.HasSuffix(head, ","):
		d.text = kept[:len(head)-1] + kept[len(head):] + d.text[end:]
	case strings.HasPrefix(tail, ","):
		d.text = d.text[:start] + trimStart(d.text[len(plain)-len(tail)+1:])
	case len(kept) == len(head):
		d.text = kept + trimStart(d.text[end:])
	default: // a comment comes first, and its line must end
		d.text = kept + d.text[end:]
	}
}

func (d *document) removeIfEmpty(path string) {
	if value := d.get(path); strings.TrimSpace(value.Raw[1:len(value.Raw)-1]) == "" {
		d.remove(path)
	}
}

// unlessEmpty returns the text, or "" if it says nothing.
func (d *document) unlessEmpty() string {
	if rest := strings.Join(strings.Fields(d.text), ""); rest == "{}" || rest == `{"version":1}` {
		return ""
	}
	return d.String()
}

func leadingSpace(s string) string { return s[:len(s)-len(strings.TrimLeft(s, " \t"))] }

// jsonString leaves <, > and & as they are, since people read these files.
func jsonString(s string) string { return encode(s) }

func encode(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings, and what was read from JSON, always encode
	return trimEnd(b.String())
}

func trimStart(s string) string { return strings.TrimLeft(s, " \t\r\n") }

func trimEnd(s string) string { return strings.TrimRight(s, " \t\r\n") }
