package argv

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/action"
	"github.com/shgate/shgate/gate/call"
)

// A reading is all that the gate says of a case, as far as the case compares it.
type reading struct {
	// Earlier holds the actions of the calls before the last.
	Earlier, Actions []action.Action
	Discards         []action.Discard
	// Config is that of [Case.Inspect] after the calls.
	Config action.Config
	// Respelt holds the last call and its twin, in the gate's one spelling.
	Respelt          [2][]string
	Mentions, Spells action.Effect
	// Asked holds the lookups for the last call, each of which may cost a process.
	Asked facts
	// GaveUp says that the gate reported the failure of [Case.Failing].
	GaveUp bool
	// Fault is set if the gate panics, does not answer or hides a failure.
	Fault string
}

// patience is how long the gate may take over some cases, which need microseconds each.
const patience = 5 * time.Second

// patiently returns what do returns, unless that takes too long.
func patiently[T any](do func() T) (result T, ended bool) {
	done := make(chan T, 1)
	go func() { done <- do() }()
	select {
	case result = <-done:
		return result, true
	case <-time.After(patience):
		return result, false
	}
}

const hangs = "hangs"

// readInProcess reads a case without the lab.
func (c Case) readInProcess() reading {
	r, ended := patiently(c.readInModel)
	if !ended {
		r.Fault = hangs
	}
	return r
}

// readInModel is [Case.readInProcess] with no limit on time.
func (c Case) readInModel() reading {
	r, _ := c.read(&action.Reader{Lookup: modelLab(c)}, modelWorkTree, func(action.Action) {}) // its lookups cannot fail
	return r
}

// read gives a case's calls to a reader. Note is given the earlier calls' actions.
func (c Case) read(reader *action.Reader, dir string, note func(action.Action)) (r reading, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			r, err = reading{Fault: fmt.Sprint("panics ", cause)}, nil
		}
	}()
	switch {
	case c.isScript():
		return reading{Mentions: action.Mentions(c.Argv[2]), Spells: action.Spells(c.Argv[2])}, nil
	case c.Tool != nil:
		return reading{Actions: action.ReadTool(c.Tool[0], c.Tool[1])}, nil
	}
	for _, argv := range c.Before {
		actions, err := reader.Read(Case{Argv: argv, Files: c.Files}.call(dir))
		if err != nil {
			return r, err
		}
		for _, a := range actions {
			note(a)
		}
		r.Earlier = append(r.Earlier, actions...)
	}

	last, plain := c.call(dir), reader.Lookup
	watched := &watch{Lookup: plain, failing: c.Failing}
	reader.Lookup = watched
	r.Actions, err = reader.Read(last)
	switch {
	case errors.Is(err, errPlanted):
		return reading{GaveUp: true}, nil
	case err != nil:
		return r, err
	case watched.failed:
		return reading{Fault: "hides the failure of " + c.Failing}, nil
	}
	if c.In != "" {
		r.Discards = reader.Discards(last)
	}
	reader.Lookup, r.Asked = plain, watched.asked
	if c.Twin != nil {
		r.Respelt = [2][]string{respell(last), respell(Case{Argv: c.Twin}.call(dir))}
	}
	if c.Inspect != "" {
		r.Config, err = reader.Config(reader.Locate(c.inspected(dir)))
	}
	return r, err
}

func (c Case) inspected(dir string) action.Repo {
	return action.Repo{Dir: call.Word(path.Join(dir, c.Inspect))}
}

// call returns a case's call as gate/shell would.
func (c Case) call(dir string) call.Call {
	out := call.Call{Dir: call.Word(dir), Stdin: hidden(c.Stdin)}
	for _, arg := range c.Argv {
		out.Args = append(out.Args, call.Arg{Word: hidden(arg), Spread: arg == vanishing})
	}
	for _, v := range c.Env {
		name, value, _ := strings.Cut(v, "=")
		out.Env = append(out.Env, call.Var{Name: name, Value: hidden(value)})
	}
	out.File = func(name call.Word) call.Word {
		file := string(name)
		if !path.IsAbs(file) {
			file = path.Join(dir, file)
		}
		file, _ = filepath.Rel(dir, file) // both are absolute
		if text, ok := c.Files[file]; ok {
			return hidden(text)
		}
		if call.OneOf(file, "staged.txt modified.txt clean.txt sub/file ../hooks/pre-commit") {
			return "text"
		}
		return call.Unknown
	}
	return out
}

var errPlanted = errors.New("the lookup was made to fail")

// A watch is a lookup that notes what is asked, and fails in one method.
type watch struct {
	action.Lookup
	failing string
	asked   facts
	failed  bool
}

// lookupMethods holds the values of [Case.Failing].
var lookupMethods = []string{"config", "branch", "common-dir", "aliases"}

func watchOver[In, Out any](w *watch, method string, ask func(In) (Out, error), about In) (out Out, err error) {
	w.asked.add("asks", method)
	if method == w.failing {
		w.failed = true
		return out, errPlanted
	}
	return ask(about)
}

func (w *watch) GitConfig(repo action.Repo) (action.Config, error) {
	return watchOver(w, "config", w.Lookup.GitConfig, repo)
}

func (w *watch) Branch(repo action.Repo) (string, error) {
	return watchOver(w, "branch", w.Lookup.Branch, repo)
}

func (w *watch) CommonDir(repo action.Repo) (string, error) {
	return watchOver(w, "common-dir", w.Lookup.CommonDir, repo)
}

func (w *watch) GHAliases(env []call.Var) (map[string]string, error) {
	return watchOver(w, "aliases", w.Lookup.GHAliases, env)
}
