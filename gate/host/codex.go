package host

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A setting is one value of a TOML file, under its full key.
type setting struct {
	key   []string
	value string
}

// codexSettings are the values of Codex's config.toml, arrays aside.
type codexSettings []setting

// readCodexConfig stops at a syntax error, with which Codex does not start. It
// uses the bare parser, since the decoder does work when a program starts.
func readCodexConfig(text string) codexSettings {
	var settings codexSettings
	var parser unstable.Parser
	parser.Reset([]byte(strings.TrimPrefix(text, "\ufeff")))
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			settings.add(table, node)
		} else {
			table = keyOf(nil, node)
		}
	}
	return settings
}

func keyOf(table []string, node *unstable.Node) []string {
	key := slices.Clone(table)
	for parts := node.Key(); parts.Next(); {
		key = append(key, string(parts.Node().Data))
	}
	return key
}

func (s *codexSettings) add(table []string, pair *unstable.Node) {
	key, value := keyOf(table, pair), pair.Value()
	if value.Kind != unstable.InlineTable {
		*s = append(*s, setting{key, string(value.Data)})
		return
	}
	for pairs := value.Children(); pairs.Next(); {
		s.add(key, pairs.Node())
	}
}

func (s codexSettings) get(key ...string) string {
	for _, setting := range s {
		if slices.Equal(setting.key, key) {
			return setting.value
		}
	}
	return ""
}

// weakerThan reports whether hooks that ran under the old settings may not run
// under these.
func (s codexSettings) weakerThan(old codexSettings) bool {
	for _, was := range old {
		leaf := was.key[len(was.key)-1]
		trust := leaf == "trusted_hash" || leaf == "trust_level" && was.value == "trusted"
		if trust && s.get(was.key...) != was.value {
			return true
		}
	}
	for _, now := range s {
		leaf := now.key[len(now.key)-1]
		off := now.value == "false" && (leaf == "hooks" || leaf == "codex_hooks" || leaf == "enabled" && now.key[0] == "hooks")
		if off && old.get(now.key...) != "false" {
			return true
		}
	}
	return false
}
