package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// An Env is a list of NAME=value, as from os.Environ. The last value counts.
type Env []string

// Get returns a variable's value, or "" if it is not set.
func (e Env) Get(name string) string {
	for _, v := range slices.Backward(e) {
		if len(v) > len(name) && v[len(name)] == '=' && v[:len(name)] == name {
			return v[len(name)+1:]
		}
	}
	return ""
}

// override applies the SHGATE_SECTION__KEY variables. One that is empty counts
// as not set.
func (p *Policy) override(env Env) (fault *Error) {
	for _, v := range env {
		if !strings.HasPrefix(v, "SHGATE_") {
			continue
		}
		name, text, _ := strings.Cut(v, "=")
		if text == "" {
			continue
		}
		if cause := p.setVariable(name, text); cause != "" && fault == nil {
			fault = &Error{Origin{Source: name}, cause}
		}
	}
	return fault
}

func (p *Policy) setVariable(name, text string) (cause string) {
	key := strings.ToLower(strings.TrimLeft(strings.TrimPrefix(name, "SHGATE"), "_"))
	table, leaf, nested := strings.Cut(key, "__")
	if table == "rules" {
		leaf = strings.ReplaceAll(leaf, "_", "-")
	}
	if nested {
		key = table + "." + leaf
	}
	f, known := find(p.fields(), key)
	switch {
	case !known && !nested: // SHGATE_AGENT and its like
		return ""
	case isEntries(table):
		return "[[" + table + "]] entries can only be set in a file"
	case !known:
		return unknown("key", key)
	}
	if err := f.set(f.parse(text)); err != nil {
		return key + " " + err.Error()
	}
	p.origins = append(p.origins, keyOrigin{key, Origin{Source: name}})
	return ""
}

// parse reads a variable's text as the field's type, or returns it as it is.
func (f field) parse(text string) any {
	switch f.place.(type) {
	case *bool:
		if b, err := strconv.ParseBool(text); err == nil {
			return b
		}
	case *int:
		if n, err := strconv.Atoi(text); err == nil {
			return n
		}
	case *[]string:
		return parseList(text)
	}
	return text
}

// parseList reads a TOML array, or else items parted by commas.
func parseList(text string) any {
	if strings.HasPrefix(text, "[") {
		var parser unstable.Parser
		parser.Reset([]byte("list = " + text))
		if !parser.NextExpression() {
			return nil
		}
		list := value(parser.Expression().Value())
		if parser.NextExpression() || parser.Error() != nil {
			return nil
		}
		return list
	}
	list := strings.Split(text, ",")
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return list
}
