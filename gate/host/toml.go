package host

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlFile is the content of Codex's config.toml.
type tomlFile struct {
	settings []setting
	tables   []setting // the headers
	err      error     // all before it is read
}

// A setting is one value, under its full key.
type setting struct {
	key    []string
	value  string // "" for an array
	header int    // how many of key's parts its table's header gives
	raw    unstable.Range
}

// readTOML uses the bare parser, since the decoder does work when a program starts.
func readTOML(text string) tomlFile {
	var file tomlFile
	var parser unstable.Parser
	if rest, ok := strings.CutPrefix(text, "\ufeff"); ok {
		text = "   " + rest // keeps the offsets
	}
	parser.Reset([]byte(text))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			file.add(table, len(table), node)
			continue
		}
		table = keyOf(nil, node)
		first := node.Key()
		first.Next()
		file.tables = append(file.tables, setting{key: table, raw: first.Node().Raw})
	}
	file.err = parser.Error()
	return file
}

func keyOf(table []string, node *unstable.Node) []string {
	key := slices.Clone(table)
	for parts := node.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
	}
	return key
}

func (f *tomlFile) add(table []string, header int, pair *unstable.Node) {
	key, value := keyOf(table, pair), pair.Value()
	if value.Kind != unstable.InlineTable {
		f.settings = append(f.settings, setting{key, string(value.Data), header, value.Raw})
		return
	}
	f.settings = append(f.settings, setting{key: key, header: header})
	for pairs := value.Children(); pairs.Next(); {
		f.add(key, header, pairs.Node())
	}
}

func (f tomlFile) get(key ...string) string {
	if s := findSetting(f.settings, key); s != nil {
		return s.value
	}
	return ""
}

func findSetting(settings []setting, key []string) *setting {
	for i := range settings {
		if slices.Equal(settings[i].key, key) {
			return &settings[i]
		}
	}
	return nil
}

// setTOML gives a key of a table a string value, and leaves all other bytes.
// Header is the text that opens the table, should it be missing.
func setTOML(text string, table []string, header, key, value string) (string, error) {
	file := readTOML(text)
	if file.err != nil {
		return "", file.err
	}
	line := key + " = " + jsonString(value) + "\n"
	if old := findSetting(file.settings, append(slices.Clone(table), key)); old != nil && old.value != "" {
		if old.value == value {
			return text, nil
		}
		return text[:old.raw.Offset] + jsonString(value) + text[old.raw.Offset+old.raw.Length:], nil
	}
	for _, s := range file.settings {
		shared := min(len(s.key), len(table))
		if s.header < len(table) && s.header < shared && slices.Equal(s.key[:shared], table[:shared]) {
			return "", fmt.Errorf("%q is written inline, so nothing can be added to it; give it a [table] of its own", strings.Join(s.key[:shared], "."))
		}
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += lineEnds(text, "\n")
	}
	if open := findSetting(file.tables, table); open != nil {
		end := int(open.raw.Offset) + strings.IndexByte(text[open.raw.Offset:], '\n') + 1
		return text[:end] + lineEnds(text, line) + text[end:], nil
	}
	return text + lineEnds(text, header+line), nil
}

// removeTOML undoes [setTOML] for a table that it added and that has gained nothing.
func removeTOML(text, header, key, value string) string {
	before, after, found := strings.Cut(text, lineEnds(text, header+key+" = "+jsonString(value)+"\n"))
	if next := trimStart(after); !found || next != "" && next[0] != '[' {
		return text
	}
	return before + after
}

// lineEnds gives added the line ends that text has.
func lineEnds(text, added string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(added, "\n", "\r\n")
	}
	return added
}
