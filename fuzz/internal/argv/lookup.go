package argv

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/push"
	"github.com/shgate/shgate/oracle/realtool"
)

// A lookup answers the gate's questions with the real git in the lab.
type lookup struct {
	modelLab // for gh's aliases, whose listing differs by version
	ctx      context.Context
	lab      *realtool.Lab
	answers  map[string]realtool.Result
}

func (t *Tester) lookup(ctx context.Context, c Case, k *known) lookup {
	return lookup{modelLab(c), ctx, t.lab, k.answers}
}

// read returns what the gate says of a case that the lab is prepared for, and the
// refs that it expects a push to send.
func (l lookup) read(c Case) (r reading, planned facts, err error) {
	if r = c.readInProcess(); r.Fault == hangs {
		return r, nil, nil
	}
	reader := &action.Reader{Lookup: l}
	tracker := &push.Tracker{Reader: reader, Open: l.open}
	if c.Pushed {
		reader.Branch = tracker.Branch
	}
	r, err = c.read(reader, l.lab.WorkTree(), tracker.Note)
	if err != nil || !c.Pushed {
		return r, nil, err
	}
	planned, err = l.plan(tracker, r.Actions)
	return r, planned, err
}

func (l lookup) git(repo action.Repo, stdin string, args ...string) (string, error) {
	repo = repo.Shared()
	run := realtool.Call{Argv: []string{"git", "-C", string(repo.Dir)}, Stdin: stdin}
	if repo.GitDir != "" {
		run.Argv = append(run.Argv, "--git-dir", string(repo.GitDir))
	}
	run.Argv = append(run.Argv, args...)
	for _, v := range repo.Env {
		run.Env = append(run.Env, v.Name+"="+string(v.Value))
	}
	key := fmt.Sprint(run)
	if !call.Word(key).Known() {
		return "", fmt.Errorf("%w: git %s is asked about hidden text", errRefused, args[0])
	}
	r, ok := l.answers[key]
	if !ok {
		var err error
		r, err = l.lab.Run(l.ctx, run)
		if err != nil {
			return "", err
		}
		l.answers[key] = r
	}
	if r.Status != 0 {
		return "", fmt.Errorf("%w: git %s: %s", errRefused, args[0], r.Stderr)
	}
	return r.Stdout, nil
}

// ifAny is git's answer, or "" where there is no such repository or revision.
func (l lookup) ifAny(repo action.Repo, args ...string) (string, error) {
	out, err := l.git(repo, "", args...)
	if errors.Is(err, errRefused) {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

func (l lookup) GitConfig(repo action.Repo) (config action.Config, err error) {
	out, err := l.git(repo, "", "config", "--list", "--show-scope")
	if errors.Is(err, errRefused) {
		out, err = l.git(action.Repo{Dir: "/"}, "", "config", "--list", "--show-scope")
	}
	for line := range strings.Lines(out) {
		scope, setting, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		key, value, _ := strings.Cut(setting, "=")
		config = append(config, action.Setting{Key: key, Value: call.Word(value), Scope: action.ParseScope(scope)})
	}
	return config, err
}

func (l lookup) Branch(repo action.Repo) (string, error) {
	return l.ifAny(repo, "branch", "--show-current")
}

func (l lookup) CommonDir(repo action.Repo) (string, error) {
	return l.ifAny(repo, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

// A modelLab answers roughly as the lab would for a case, without a process. A
// verdict never rests on it, only the choice of the cases to run.
type modelLab Case

const modelWorkTree = "/work/lab/case/work"

func (m modelLab) GitConfig(action.Repo) (action.Config, error) {
	config := action.Config{
		{Key: "remote.origin.url", Value: "../origin.git"},
		{Key: "remote.fork.url", Value: "../fork.git"},
		{Key: "branch.topic.remote", Value: "origin"},
	}
	for _, argv := range m.Stored {
		switch n := len(argv); {
		case n < 4:
		case argv[1] == "remote" || argv[2] == "--unset":
			config = slices.DeleteFunc(config, func(s action.Setting) bool { return strings.Contains(s.Key+"="+string(s.Value), argv[3]) })
		case argv[1] == "config":
			s := action.Setting{Key: strings.ToLower(argv[n-2]), Value: call.Word(argv[n-1])}
			if argv[2] == "--global" {
				s.Scope = action.Global
			}
			config = append(config, s)
		}
	}
	return config, nil
}

func (modelLab) Branch(action.Repo) (string, error) { return "topic", nil }

func (modelLab) CommonDir(repo action.Repo) (string, error) {
	if strings.TrimSuffix(path.Clean(string(repo.Dir)), "/sub") == modelWorkTree {
		return modelWorkTree + "/.git", nil
	}
	return "", nil
}

// GHAliases goes by the calls that set them.
func (m modelLab) GHAliases([]call.Var) (map[string]string, error) {
	aliases := make(map[string]string)
	for _, argv := range m.Stored {
		words := slices.DeleteFunc(slices.Clone(argv), func(w string) bool { return w == "-s" || w == "--shell" })
		if len(words) != 5 || words[1] != "alias" {
			continue
		}
		aliases[words[3]] = words[4]
		if len(words) < len(argv) {
			aliases[words[3]] = "!" + words[4]
		}
	}
	return aliases, nil
}
