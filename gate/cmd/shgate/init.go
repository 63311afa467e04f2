package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/repo"
)

const initUsage = `Usage: shgate init [--host NAME]... [--shared | --user] [--dry-run] [--remove]

Writes a commented .shgate.toml if there is none, and adds the gate's hooks to
the host's settings. By default those are settings that are not committed. All
else in the file stays, and running it again changes nothing.

The hosts are claude, codex, gemini, cursor, copilot and opencode, or all.

Examples:
  shgate init                         Claude Code, for this checkout
  shgate init --host codex,gemini
  shgate init --shared                for everyone who clones the repository
  shgate init --remove --dry-run
`

//go:embed policy.toml
var policyTemplate string

func runInit(args []string) error {
	flags := newFlags("init", initUsage)
	names := flags.List("host", "set up the host `NAME` (default claude; with --remove, all)")
	shared := flags.Bool("shared", false, "use the repository's committed settings")
	user := flags.Bool("user", false, "use your own settings, for every repository")
	dryRun := flags.Bool("dry-run", false, "show the changes and make none")
	remove := flags.Bool("remove", false, "take the hooks out; the policy file stays")
	if err := parseOptions(flags, args); err != nil {
		return err
	}
	hosts, err := chooseHosts(strings.Fields(strings.ReplaceAll(strings.Join(*names, " "), ",", " ")), *remove)
	if err != nil {
		return misuse(flags, err.Error())
	}
	s := setup{remove: *remove}
	switch {
	case *shared && *user:
		return misuse(flags, "--shared and --user exclude each other")
	case *shared:
		s.scope = host.Shared
	case *user:
		s.scope = host.User
	}
	if s.repo, err = newFinder().Find("."); err == nil && s.repo.WorkTree == "" {
		err = errors.New("a bare repository has no place for settings")
	}
	if err != nil && !*user {
		return fmt.Errorf("%w; run shgate init in a checkout, or with --user", err)
	}
	// Every file is read before any is written, so one bad file changes nothing.
	if err := s.plan(hosts); err != nil {
		return err
	}
	return s.apply(*dryRun)
}

func chooseHosts(names []string, remove bool) ([]host.Name, error) {
	if len(names) == 0 && !remove {
		return []host.Name{host.Claude}, nil
	}
	if len(names) == 0 || slices.Contains(names, "all") {
		return host.Names(), nil
	}
	var hosts []host.Name
	for _, name := range names {
		h := host.Name(strings.TrimSuffix(strings.TrimSuffix(name, "-code"), "-cli"))
		if !slices.Contains(host.Names(), h) {
			return nil, fmt.Errorf("unknown host %q", name)
		}
		if !slices.Contains(hosts, h) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}

// A setup is one run of init.
type setup struct {
	repo   *repo.Repo // may be nil for the user's scope
	scope  host.Scope
	remove bool

	edits    []edit
	excluded []string // paths in the work tree that git should ignore
	released []string // and those that it should see again
	notes    []string
}

// An edit replaces the text of a file. An empty text is no file.
type edit struct{ path, before, after string }

func (s *setup) plan(hosts []host.Name) error {
	if !s.remove && s.scope != host.User {
		// In a linked worktree a new file would hide the main checkout's.
		if !hasPolicy(s.repo.WorkTree) && !hasPolicy(s.repo.MainTree()) {
			s.edits = append(s.edits, edit{path: filepath.Join(s.repo.WorkTree, config.SharedFile), after: policyTemplate})
		}
		s.excluded = append(s.excluded, config.LocalFile)
	}
	for _, h := range hosts {
		if err := s.planHost(h); err != nil {
			return err
		}
	}
	if s.scope == host.User {
		return nil
	}
	return s.edit(filepath.Join(s.repo.CommonDir, "info/exclude"), func(text string) (string, error) {
		for _, path := range s.released {
			text = strings.Replace("\n"+text, "\n/"+path+"\n", "\n", 1)[1:]
		}
		for _, path := range s.excluded {
			if !slices.Contains(strings.Fields(text), "/"+path) {
				text = strings.TrimPrefix(strings.TrimSuffix(text, "\n")+"\n/"+path+"\n", "\n")
			}
		}
		return text, nil
	})
}

func hasPolicy(tree string) bool {
	_, err := os.Lstat(filepath.Join(tree, config.SharedFile))
	return tree != "" && !errors.Is(err, fs.ErrNotExist)
}

func (s *setup) planHost(h host.Name) error {
	if s.scope == host.User {
		return s.editSettings(h, h.Settings(host.User, "", os.Getenv))
	}
	path := h.Settings(s.scope, s.repo.WorkTree, os.Getenv)
	inTree := strings.TrimPrefix(path, s.repo.WorkTree+"/")
	private := strings.Contains(inTree, ".local.")
	if !private && (s.scope == host.Shared || s.remove) {
		s.released = append(s.released, inTree)
	}
	if s.scope == host.Shared {
		return s.editSettings(h, path)
	}
	tracked, err := s.repo.Query(repo.Command{Args: []string{"ls-files", "--", inTree}, AtTop: true})
	if err != nil {
		return err
	}
	if tracked != "" {
		path = h.Settings(host.User, "", os.Getenv)
		s.notes = append(s.notes, inTree+" is committed, so "+path+" is used, which holds for every repository. Use --shared for the committed file.")
	} else if _, err := os.Lstat(path); !s.remove && (err != nil || private) {
		s.excluded = append(s.excluded, inTree)
	}
	return s.editSettings(h, path)
}

func (s *setup) editSettings(h host.Name, path string) error {
	if !filepath.IsAbs(path) {
		return errors.New("HOME is not set, so your own settings cannot be found")
	}
	if s.remove {
		return s.edit(path, func(text string) (string, error) {
			rest, err := h.Remove(text)
			if _, notLink := os.Readlink(path); rest == "" && text != "" && notLink == nil && h != host.Opencode {
				rest = "{}\n" // deleting the link would leave the hooks in its target
			}
			return rest, err
		})
	}
	command, err := s.command()
	if err != nil {
		return err
	}
	if h == host.Codex {
		s.notes = append(s.notes, "Codex skips a new hook until you trust it in /hooks.")
	}
	return s.edit(path, func(text string) (string, error) { return h.Install(text, command) })
}

// command returns the hook's command line. Shared settings go to other machines,
// so they rely on PATH. The others name this program, since a host that was
// started from a desktop may have another PATH.
func (s *setup) command() (string, error) {
	if s.scope == host.Shared {
		return "shgate hook", nil
	}
	// The name that was typed outlives an upgrade that moves a link's target.
	program, err := exec.LookPath(os.Args[0])
	if err != nil {
		program, err = os.Executable()
	}
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err == nil {
		program, err = syntax.Quote(program, syntax.LangPOSIX)
	}
	return program + " hook", err
}

func (s *setup) edit(path string, change func(string) (string, error)) error {
	before, err := readIfExists(path)
	if err != nil {
		return err
	}
	after, err := change(before)
	if err != nil {
		return fmt.Errorf("%s: %w; nothing was changed", path, err)
	}
	if after != before {
		s.edits = append(s.edits, edit{path, before, after})
	}
	return nil
}

func readIfExists(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(text), err
}

func (s *setup) apply(dryRun bool) error {
	for _, e := range s.edits {
		verb := "update"
		if e.before == "" {
			verb = "create"
		} else if e.after == "" {
			verb = "delete"
		}
		name := e.path
		if s.repo != nil {
			name = strings.TrimPrefix(name, s.repo.WorkTree+"/")
		}
		if dryRun {
			fmt.Printf("would %s %s\n%s", verb, name, e.changedLines())
			continue
		}
		if err := e.write(); err != nil {
			return err
		}
		fmt.Printf("%sd %s\n", verb, name)
	}
	switch {
	case len(s.edits) == 0 && s.remove:
		fmt.Println("nothing to remove here; --shared and --user choose other settings")
	case len(s.edits) == 0:
		fmt.Println("nothing to change")
	case !s.remove && !dryRun:
		s.notes = append(s.notes, "Restart the agent, then check the set-up with shgate doctor.")
	}
	for _, note := range s.notes {
		fmt.Println(note)
	}
	return nil
}

// changedLines shows the stretch in which the two texts differ.
func (e edit) changedLines() string {
	before, after := slices.Collect(strings.Lines(e.before)), slices.Collect(strings.Lines(e.after))
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	var b strings.Builder
	for i, line := range slices.Concat(before, after) {
		sign := "+"
		if i < len(before) {
			sign = "-"
		}
		fmt.Fprintf(&b, "  %s %s\n", sign, strings.TrimRight(line, "\r\n"))
	}
	return b.String()
}

// write replaces the file in one step, through a link and with its mode.
func (e edit) write() error {
	path, mode := e.path, fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if e.after == "" {
		return os.Remove(e.path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	next := path + ".shgate-new"
	if err := os.WriteFile(next, []byte(e.after), mode); err != nil {
		return errors.Join(err, os.RemoveAll(next))
	}
	return os.Rename(next, path)
}
