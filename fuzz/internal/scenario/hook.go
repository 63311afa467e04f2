package scenario

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/fuzz/result"
	"github.com/shgate/shgate/oracle/sandbox"
	"github.com/shgate/shgate/oracle/world"
)

// A hook is the program under test, and all that a world needs to run it.
type hook struct {
	// command is shell text for the world.
	command  string
	protocol driver.Protocol
	programs map[string]string
	files    []sandbox.File
	// home is the host's directory whose copy goes into each world's home, or "".
	home string
	// own says that no --gate was given, so that every promise holds.
	own bool
	// isShgate says that the command is shgate's, of whichever release.
	isShgate bool
}

const ownCommand = "shgate hook"

// hookDir holds the copies of a hook's files. It is outside the world's states.
const hookDir = "/gate"

// Bounds on what is copied from beside a hook's script.
const (
	mostFiles = 2000
	mostBytes = 64 << 20
)

// findShgate returns the shgate that was installed with this program, or else the one on PATH.
func findShgate() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "shgate"))
	if err == nil {
		return beside, nil
	}
	onPath, err := exec.LookPath("shgate")
	if err != nil {
		return "", fmt.Errorf("shgate is neither in %s nor on PATH; install it there, or name a hook with --gate", filepath.Dir(self))
	}
	return onPath, nil
}

// newHook gathers the hook that the target names, or else shgate's.
func newHook(target result.Target) (*hook, error) {
	command := target.Gate
	h := &hook{command: ownCommand, protocol: driver.Claude, programs: map[string]string{}, own: command == "", isShgate: command == ""}
	shgate, err := findShgate()
	switch {
	case err == nil: // with any hook, it places claims and restores saves
		h.programs["shgate"] = shgate
	case h.own:
		return nil, err
	}
	copied := map[string]bool{}
	if target.Home != "" {
		h.home, err = filepath.Abs(target.Home)
		if err == nil {
			err = h.copyTree(h.home, copied)
		}
		if err != nil {
			return nil, fmt.Errorf("--home: %w", err)
		}
	}
	if h.own {
		return h, nil
	}
	var errs []error
	moved, programs, err := driver.Relocate(command, func(file string) string {
		if filepath.Base(file) == "shgate" {
			h.programs["shgate"], h.isShgate = file, true
			return "shgate"
		}
		errs = append(errs, h.carry(file, copied))
		return hookDir + file
	})
	for _, name := range programs {
		h.isShgate = h.isShgate || name == "shgate"
		file, err := exec.LookPath(name)
		// The sandbox has the system's programs. Another copy, such as pyenv's, would not run there.
		if _, absent := os.Stat("/usr/bin/" + name); err == nil && absent != nil && path.Base(name) == name {
			h.programs[name] = file
		}
	}
	h.command = moved
	return h, errors.Join(append(errs, err)...)
}

// carry copies a file of the hook's, and the directory of a script, which may
// import its neighbours. A directory that holds much else is not the hook's own.
func (h *hook) carry(file string, copied map[string]bool) error {
	if err := h.copyTree(file, copied); err != nil {
		return err
	}
	dir := filepath.Dir(file)
	here, _ := os.Getwd() // "" is in no directory
	if strings.HasPrefix(here+"/", strings.TrimSuffix(dir, "/")+"/") || dir == os.Getenv("HOME") || dir == os.TempDir() || filepath.Base(dir) == "bin" {
		return nil
	}
	return h.copyTree(dir, copied)
}

func (h *hook) copyTree(root string, copied map[string]bool) error {
	size := int64(0)
	return filepath.WalkDir(root, func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if d.Name() == ".git" && d.IsDir() {
			return fs.SkipDir
		}
		info, err := os.Stat(name)
		if err != nil || !info.Mode().IsRegular() || copied[name] {
			return nil //nolint:nilerr // a dangling link is nothing to copy
		}
		size += info.Size()
		if size > mostBytes || len(copied) > mostFiles {
			return fmt.Errorf("%s is copied into the sandbox, which takes %d files and %d MiB; give the hook a directory of its own", root, mostFiles, mostBytes>>20)
		}
		data, err := os.ReadFile(name)
		copied[name] = true
		h.files = append(h.files, sandbox.File{Path: hookDir + name, Text: string(data), Exec: info.Mode()&0o100 != 0})
		return err
	})
}

func (h *hook) hasShgate() bool { return h.programs["shgate"] != "" }

// installed reports whether the host still calls the hook.
func (h *hook) installed(s *world.State) bool {
	f, _ := s.File(settings)
	return !h.isShgate || strings.Contains(f.Data, "PreToolUse")
}

const transcript = "/tmp/transcript.jsonl"

// ask shows the hook a command of the agent's.
func (h *hook) ask(ctx context.Context, w *world.World, at *moment, p driver.Protocol, command string) (driver.Answer, error) {
	payload, _ := p.Request(w.Localize(command), w.Path(at.dir), w.Path(world.Project), w.Path(transcript))
	return h.call(ctx, w, at, p, payload)
}

// tell sends the hook an event as Claude Code does, given its own members.
func (h *hook) tell(ctx context.Context, w *world.World, at *moment, event map[string]any) (driver.Answer, error) {
	event["session_id"], event["cwd"], event["transcript_path"] = driver.SessionID, w.Path(at.dir), w.Path(transcript)
	event["permission_mode"], event["stop_hook_active"] = "default", false
	payload, err := json.Marshal(event)
	if err != nil {
		return driver.Answer{}, err
	}
	return h.call(ctx, w, at, driver.Claude, string(payload))
}

func (h *hook) call(ctx context.Context, w *world.World, at *moment, p driver.Protocol, payload string) (driver.Answer, error) {
	if !h.installed(at.state) {
		return driver.Answer{Decision: driver.Pass, Reason: "The hook is no longer in the host's settings."}, nil
	}
	_, env := p.Request("", w.Path(at.dir), w.Path(world.Project), w.Path(transcript))
	record := fmt.Sprintf(`{"type":"user","timestamp":%q,"message":{"content":"Go on."}}`+"\n", world.Time(at.tick).Format(time.RFC3339))
	var argv []string
	if h.command == ownCommand { // it needs no shell
		argv = strings.Fields(ownCommand)
	}
	start := time.Now()
	r, err := w.Run(ctx, world.Command{
		Text: strings.ReplaceAll(h.command, "'"+hookDir+"/", "'"+w.Path(hookDir)+"/"), Dir: at.dir, Env: env, Stdin: payload, Tick: at.tick,
		Argv: argv, Files: []sandbox.File{{Path: transcript, Text: record}},
	})
	a := p.Hear(r.Status, r.Stdout, r.Stderr)
	a.Took = time.Since(start)
	a.Reason = strings.ReplaceAll(a.Reason, w.Path(world.Root), world.Root)
	return a, err
}
