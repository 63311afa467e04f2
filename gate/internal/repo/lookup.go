package repo

import (
	"errors"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/config"
)

var _ action.Lookup = (*Finder)(nil)

// NotFound reports whether err is [ErrNone] or [ErrUnknown], and not a failure.
func NotFound(err error) bool { return errors.Is(err, ErrNone) || errors.Is(err, ErrUnknown) }

// GitConfig implements [action.Lookup].
func (f *Finder) GitConfig(target action.Repo) (action.Config, error) {
	r, err := f.For(target)
	if NotFound(err) {
		stored, err := f.configs.get(varsKey(target.Env), func() (storedConfig, error) {
			return f.readConfig("/", append(slices.Clip(withVars(f.Env, target.Env)), "GIT_DIR=/dev/null"))
		})
		return stored.settings, err
	}
	if err != nil {
		return nil, err
	}
	return r.Config()
}

// Branch implements [action.Lookup].
func (f *Finder) Branch(target action.Repo) (string, error) {
	r, err := f.For(target)
	if err != nil {
		return "", unlessNotFound(err)
	}
	return r.Branch()
}

// CommonDir implements [action.Lookup].
func (f *Finder) CommonDir(target action.Repo) (string, error) {
	r, err := f.For(target)
	if err != nil {
		return "", unlessNotFound(err)
	}
	return r.CommonDir, nil
}

func unlessNotFound(err error) error {
	if NotFound(err) {
		return nil
	}
	return err
}

// Config returns git's stored settings. It costs one process, once.
func (r *Repo) Config() (action.Config, error) {
	stored, err := r.storedConfig()
	return stored.settings, err
}

type storedConfig struct {
	settings action.Config
	// filters holds "filter.NAME" for each that the repository itself defines.
	filters []string
}

func (r *Repo) storedConfig() (storedConfig, error) {
	_, vars, _ := strings.Cut(r.key, "\x00")
	return r.finder.configs.get(r.GitDir+"\x00"+vars, func() (storedConfig, error) {
		return r.finder.readConfig(r.Dir, r.env)
	})
}

func (f *Finder) readConfig(dir string, env config.Env) (stored storedConfig, err error) {
	// GIT_CONFIG redirects git config alone, and no other command.
	env = withVars(env, []call.Var{{Name: "GIT_CONFIG", Unset: true}})
	out, err := f.runGit(dir, env, nil, Command{Args: []string{"config", "--list", "--show-scope", "-z"}})
	if err != nil {
		return stored, err
	}
	for pair := range slices.Chunk(Fields(out), 2) {
		scope := pair[0]
		key, value, valued := strings.Cut(pair[len(pair)-1], "\n")
		if !valued {
			value = "true"
		}
		stored.settings = append(stored.settings, action.Setting{Key: key, Value: call.Word(value), Scope: action.ParseScope(scope)})
		if strings.HasPrefix(key, "filter.") && (scope == "local" || scope == "worktree") {
			stored.filters = append(stored.filters, key[:strings.LastIndexByte(key, '.')])
		}
	}
	stored.settings, stored.filters = slices.Clip(stored.settings), slices.Compact(stored.filters)
	return stored, nil
}
