package action

import (
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/quote"
)

// An edit is a change that an earlier call made to git's configuration.
type edit struct {
	Setting
	repo Repo
	op   editOp
}

type editOp int

const (
	replaceValues editOp = iota
	addValue
	unsetKey
	removeSection
	removeRemote // its section, and the settings that choose it
)

// Config returns the settings that a call on repo sees: the stored ones, as
// earlier calls changed them, and then the call's own.
func (r *Reader) Config(repo Repo) (Config, error) {
	stored, err := r.stored(repo)
	if err != nil {
		return nil, err
	}
	config, err := r.edited(stored, repo, "")
	return append(config, repo.Config...), err
}

func (r *Reader) stored(repo Repo) (Config, error) {
	if r.Lookup == nil {
		return nil, nil
	}
	return r.Lookup.GitConfig(repo.Shared())
}

// edited returns a copy of config after the edits that reach repo and whose
// keys start with prefix.
func (r *Reader) edited(config Config, repo Repo, prefix string) (Config, error) {
	config = slices.Clone(config)
	for _, e := range r.edits {
		if !strings.HasPrefix(e.Key, prefix) {
			continue
		}
		reaches, err := r.reaches(e, repo.Shared())
		if err != nil {
			return nil, err
		}
		if reaches {
			config = e.apply(config)
		}
	}
	return config, nil
}

func (e edit) apply(config Config) Config {
	config = slices.DeleteFunc(config, func(s Setting) bool {
		if s.Scope != e.Scope {
			return false
		}
		if e.op == removeRemote && s.Value == e.Value && s.choosesRemote() {
			return true
		}
		if e.op == removeSection || e.op == removeRemote {
			return s.section() == e.Key
		}
		return e.op != addValue && s.Key == e.Key
	})
	if !e.adds() {
		return config
	}
	at := len(config)
	for at > 0 && config[at-1].Scope > e.Scope {
		at--
	}
	return slices.Insert(config, at, e.Setting)
}

func (e edit) adds() bool { return e.op == replaceValues || e.op == addValue }

// section returns the key up to its last dot, which it keeps.
func (s Setting) section() string { return s.Key[:strings.LastIndexByte(s.Key, '.')+1] }

func (s Setting) choosesRemote() bool {
	return s.Key == "remote.pushdefault" ||
		strings.HasPrefix(s.Key, "branch.") && (strings.HasSuffix(s.Key, ".remote") || strings.HasSuffix(s.Key, ".pushremote"))
}

// reaches reports whether an edit changes what a call on repo sees.
func (r *Reader) reaches(e edit, repo Repo) (bool, error) {
	if e.Scope < Local || e.repo.place() == repo.place() {
		return true, nil
	}
	if r.Lookup == nil || !e.repo.Known() || !repo.Known() {
		return false, nil
	}
	edited, err := r.Lookup.CommonDir(e.repo)
	if err != nil {
		return false, err
	}
	if edited == "" { // the command itself makes the repository
		return strings.HasPrefix(repo.place(), e.repo.place()+"/"), nil
	}
	common, err := r.Lookup.CommonDir(repo)
	return common == edited, err
}

// maxEdits bounds the edits kept, and so the work of each later call. Only
// keys that change a reading are kept at all.
const maxEdits = 1000

func (g *git) remember(e edit) {
	section, _, _ := strings.Cut(e.Key, ".")
	e.repo = e.repo.Shared()
	switch edits := g.reader.edits; {
	case !call.OneOf(section, "alias remote remotes branch push core url hook rebase clean submodule am"):
	case len(edits) == maxEdits:
		g.fail(errTooManyEdits)
	default:
		g.reader.edits = append(slices.Clip(edits), e)
	}
}

// canonicalKey lowers a key's section and last part; a subsection keeps its case.
func canonicalKey(key call.Word) string {
	k := strings.Trim(string(key), call.Hole)
	first, last := strings.IndexByte(k, '.')+1, strings.LastIndexByte(k, '.')+1
	return strings.ToLower(k[:first]) + k[first:last] + strings.ToLower(k[last:])
}

// parseSetting reads the key[=value] of a -c option.
func parseSetting(text call.Word) Setting {
	key, value, ok := cut(text, "=")
	if !ok {
		value = "true"
	}
	return Setting{Key: canonicalKey(key), Value: value}
}

// parseParameters reads GIT_CONFIG_PARAMETERS, in which git hands its -c
// options to the programs that it starts.
func parseParameters(text call.Word) Config {
	var config Config
	entries, _ := splitAlias(text, false)
	for _, entry := range entries {
		config = append(config, parseSetting(entry.Word))
	}
	return config
}

func formatParameters(config Config) call.Word {
	entries := make([]string, len(config))
	for i, s := range config {
		entries[i] = quote.Single(s.Key + "=" + string(s.Value))
	}
	return call.Word(strings.Join(entries, " "))
}

// countedSettings reads GIT_CONFIG_COUNT and the variables that it counts.
func (g *git) countedSettings() Config {
	text := g.getenv("GIT_CONFIG_COUNT")
	count, _ := strconv.Atoi(string(text))
	var config Config
	for i := 0; i < count || !text.Known(); i++ {
		key := g.getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		if key == "" && i >= len(g.call.Env) {
			break // the command cannot have set any more
		}
		if key != "" {
			config = append(config, Setting{Key: canonicalKey(key), Value: g.getenv("GIT_CONFIG_VALUE_" + strconv.Itoa(i))})
		}
	}
	return config
}
