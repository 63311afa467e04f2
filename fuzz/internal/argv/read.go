package argv

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/push"
	"github.com/shgate/shgate/oracle/realtool"
)

// read returns what the gate says of a case that the lab is prepared for: its
// actions, and the refs that a push would send.
func (t *Tester) read(ctx context.Context, c Case) (actions []action.Action, planned facts, err error) {
	asked := lookup{ctx, t.lab, c.Stored, map[string]string{}}
	reader := &action.Reader{Lookup: asked}
	tracker := &push.Tracker{Reader: reader, Open: asked.open}
	if c.Pushed {
		reader.Branch = tracker.Branch
	}
	actions, err = c.read(reader, t.lab.WorkTree(), tracker.Note)
	if err != nil || !c.Pushed {
		return actions, nil, err
	}
	planned, err = asked.plan(tracker, actions)
	return actions, planned, err
}

// read gives a case's calls to a reader, and returns the actions of the last.
// Note is given those of the others.
func (c Case) read(reader *action.Reader, dir string, note func(action.Action)) ([]action.Action, error) {
	for _, argv := range c.Before {
		actions, err := reader.Read(Case{Argv: argv}.call(dir))
		if err != nil {
			return nil, err
		}
		for _, a := range actions {
			note(a)
		}
	}
	return reader.Read(c.call(dir))
}

// call returns a case's call as gate/shell would.
func (c Case) call(dir string) call.Call {
	out := call.Call{Dir: call.Word(dir), Stdin: hidden(c.Stdin)}
	for _, arg := range c.Argv {
		out.Args = append(out.Args, call.Arg{Word: hidden(arg)})
	}
	for _, v := range c.Env {
		name, value, _ := strings.Cut(v, "=")
		out.Env = append(out.Env, call.Var{Name: name, Value: hidden(value)})
	}
	files := map[string]string{"staged.txt": "text", "modified.txt": "text", "clean.txt": "text"}
	maps.Copy(files, c.Files)
	out.File = func(name call.Word) call.Word {
		if text, ok := files[path.Base(string(name))]; ok {
			return hidden(text)
		}
		return call.Unknown
	}
	return out
}

// A lookup answers the gate's questions with the real git in the lab.
type lookup struct {
	ctx     context.Context
	lab     *realtool.Lab
	stored  [][]string
	answers map[string]string
}

func (l lookup) git(repo action.Repo, stdin string, args ...string) (string, error) {
	repo = repo.Shared()
	argv := []string{"git", "-C", string(repo.Dir)}
	if repo.GitDir != "" {
		argv = append(argv, "--git-dir", string(repo.GitDir))
	}
	argv = append(argv, args...)
	key := strings.Join(argv, " ") + "\n" + stdin
	if out, ok := l.answers[key]; ok {
		return out, nil
	}
	r, err := l.lab.Run(l.ctx, realtool.Call{Argv: argv, Stdin: stdin})
	if err == nil && r.Status != 0 {
		err = fmt.Errorf("%w: git %s: %s", errRefused, args[0], r.Stderr)
	}
	if err == nil {
		l.answers[key] = r.Stdout
	}
	return r.Stdout, err
}

func (l lookup) GitConfig(repo action.Repo) (config action.Config, err error) {
	out, err := l.git(repo, "", "config", "--list", "--show-scope")
	for line := range strings.Lines(out) {
		scope, setting, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		key, value, _ := strings.Cut(setting, "=")
		config = append(config, action.Setting{Key: key, Value: call.Word(value), Scope: action.ParseScope(scope)})
	}
	return config, err
}

func (l lookup) Branch(repo action.Repo) (string, error) {
	out, err := l.git(repo, "", "branch", "--show-current")
	return strings.TrimSpace(out), err
}

func (l lookup) CommonDir(repo action.Repo) (string, error) {
	return l.git(repo, "", "rev-parse", "--path-format=absolute", "--git-common-dir")
}

// GHAliases goes by the calls that set them, since gh's listing differs by version.
func (l lookup) GHAliases([]call.Var) (map[string]string, error) {
	aliases := make(map[string]string)
	for _, argv := range l.stored {
		if argv[0] == "gh" {
			text := argv[len(argv)-1]
			if slices.Contains(argv, "-s") || slices.Contains(argv, "--shell") {
				text = "!" + text
			}
			aliases["land"] = text
		}
	}
	return aliases, nil
}
