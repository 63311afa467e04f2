package host

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Site is where a host is started.
type Site struct {
	// Dir is within Root, the top of the checkout. Outside a checkout they are the same.
	Dir, Root string
	// Main is the top of the repository's main checkout, or "" if it has none.
	Main   string
	Getenv func(string) string
}

// A Source is a settings file that holds hooks of the gate, or cannot be read.
type Source struct {
	Path string
	User bool // it is no file of a checkout
	Installed
	Err error
	// Skipped says why a host started at the site does not run the hooks; "" if it does.
	Skipped string
}

// Sources returns the files with hooks of the gate that have to do with a site.
func (n Name) Sources(site Site) []Source {
	var sources []Source
	host := n.describe()
	for _, file := range n.Files(site.Getenv, slices.Concat(upToRoot(site), upFromMain(site))...) {
		text, err := readFile(file.Path)
		if file.role != holdsHooks || text == "" && err == nil {
			continue
		}
		s := Source{Path: file.Path, User: file.dir == "", Err: err}
		if err == nil {
			s.Installed, s.Err = n.Inspect(text)
		}
		switch {
		case s.Err == nil && s.Commands == [kinds]string{} && len(s.Idle) == 0:
			continue
		case !host.finds(site, file):
			s.Skipped = "it does not read that file when it is started in " + site.Dir
		case !s.User && !n.Trusts(site):
			s.Skipped = "it does not trust this folder"
		case n == Codex:
			s.Skipped = codexSkips(site, s)
		}
		sources = append(sources, s)
	}
	return sources
}

// Trusts reports whether the host heeds a checkout's settings at a site.
func (n Name) Trusts(site Site) bool {
	trusts := n.describe().trusts
	return trusts == nil || trusts(site)
}

func (host *description) finds(site Site, file File) bool {
	return file.dir == "" || slices.Contains(host.reads(site), file.dir) ||
		host.mainLocal && host.local != "" && site.Main != "" && file.Path == host.name.Settings(Local, site.Main, site.Getenv)
}

// SwitchedOff says why a host started at a site runs no hook of the gate,
// wherever it is installed, and what to do about it. It returns "" if nothing is wrong.
func (n Name) SwitchedOff(site Site) string {
	host := n.describe()
	if host.off != nil {
		if why := host.off(site); why != "" {
			return why
		}
	}
	files := n.Files(site.Getenv, site.Dir, site.Root, site.Main)
	if host.borrows != "" {
		files = append(files, slices.DeleteFunc(host.borrows.Files(site.Getenv, site.Root), func(f File) bool { return f.dir == "" })...)
	}
	for _, file := range files {
		if file.role == codexConfig || !host.finds(site, file) {
			continue
		}
		text, _ := readFile(file.Path) // Sources reports a file that cannot be read
		if why := switchesIn(file.Path, text); why != "" {
			return why
		}
	}
	return ""
}

// LocalRoot returns the checkout whose uncommitted settings the host reads for
// a site, and whether it then does so wherever in the repository it is started.
func (n Name) LocalRoot(site Site) (root string, everywhere bool) {
	host := n.describe()
	if host.mainLocal && site.Main != "" {
		return site.Main, host.trusts == nil
	}
	return site.Root, false
}

// HookFiles returns the files from which the host may take the gate's hooks in
// a checkout. It touches no file.
func (n Name) HookFiles(site Site) []string {
	root, _ := n.LocalRoot(site)
	paths := []string{n.Settings(User, "", site.Getenv), n.Settings(Local, root, site.Getenv), n.Settings(Shared, root, site.Getenv)}
	if other := n.describe().borrows; other != "" {
		paths = append(paths, other.Settings(Local, root, site.Getenv), other.Settings(Shared, root, site.Getenv))
	}
	return slices.Compact(paths)
}

func readFile(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return string(text), err
}

// homeFile reads one of the user's files; "" if it cannot.
func (s Site) homeFile(h home, name string) string {
	text, _ := readFile(filepath.Join(h.dir(s.Getenv), name)) // then the host cannot read it either
	return text
}

func startOnly(s Site) []string { return []string{s.Dir} }

func rootOnly(s Site) []string { return []string{s.Root} }

func upToRoot(s Site) []string {
	dirs := []string{s.Dir}
	for dir := s.Dir; dir != s.Root && within(dir, s.Root); dirs = append(dirs, dir) {
		dir = filepath.Dir(dir)
	}
	return dirs
}

// upFromMain is [upToRoot] from the same place in the main checkout.
func upFromMain(s Site) []string {
	main := cmp.Or(s.Main, s.Root)
	return upToRoot(Site{Dir: filepath.Join(main, strings.TrimPrefix(s.Dir, s.Root)), Root: main})
}

// codexReads takes hooks from the main checkout, but only for the directories
// that have a .codex folder in this one.
func codexReads(s Site) []string {
	var dirs []string
	inMain := upFromMain(s)
	for i, dir := range upToRoot(s) {
		if _, err := os.Stat(filepath.Join(dir, ".codex")); err == nil {
			dirs = append(dirs, inMain[i])
		}
	}
	return dirs
}

func within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// A trustList holds the folders that the user has or has not trusted.
type trustList struct{ trusted, refused []string }

// readTrust reads the list of Copilot CLI or of Gemini CLI.
func readTrust(text string) (list trustList) {
	root := members(lenient(text))
	for _, folder := range root.get("trustedFolders", "trusted_folders").Array() {
		list.trusted = append(list.trusted, folder.Str)
	}
	for _, m := range root {
		switch m.value.Str {
		case "TRUST_FOLDER":
			list.trusted = append(list.trusted, m.key)
		case "TRUST_PARENT":
			list.trusted = append(list.trusted, filepath.Dir(m.key))
		case "DO_NOT_TRUST":
			list.refused = append(list.refused, m.key)
		}
	}
	return list
}

// nearest returns the length of the longest of folders that holds dir, or 0.
func nearest(folders []string, dir string) (length int) {
	for _, folder := range folders {
		resolved, err := filepath.EvalSymlinks(folder)
		if err == nil && within(dir, resolved) {
			length = max(length, len(resolved))
		}
	}
	return length
}

func copilotTrusts(s Site) bool {
	text := s.homeFile(copilotHome, "config.json")
	dirs := readTrust(text).trusted
	return nearest(dirs, s.Dir) > 0 || s.Main != "" && nearest(dirs, s.Main) > 0
}

// geminiTrust reports whether the user has trusted the folder, or has refused to.
func geminiTrust(s Site) (trusted, refused bool) {
	settings := s.homeFile(geminiHome, "settings.json")
	switch variable := s.Getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
	case variable == "false" || s.Getenv("GEMINI_RESTRICTED_MODE") == "true":
		return false, true
	case variable == "true" || lenient(settings).Get("security.folderTrust.enabled").Type == gjson.False:
		return true, false
	}
	text := s.homeFile(geminiHome, "trustedFolders.json")
	if moved := s.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"); moved != "" {
		text, _ = readFile(moved) // then the host cannot read it either
	}
	list := readTrust(text)
	yes, no := nearest(list.trusted, s.Dir), nearest(list.refused, s.Dir)
	return yes > no, no > 0 && no >= yes
}

func geminiTrusts(s Site) bool {
	trusted, _ := geminiTrust(s)
	return trusted
}

func geminiOff(s Site) string {
	if _, refused := geminiTrust(s); refused {
		return "it runs no hook at all in a folder that you have marked as not trusted; trust this one with /permissions"
	}
	path := s.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
	text, _ := readFile(path) // most have none
	return switchesIn(path, text)
}

func switchesIn(path, text string) string {
	if on := switches(lenient(text)); len(on) > 0 {
		return path + " sets " + strings.Join(on, " and ") + "; take that out"
	}
	return ""
}

func opencodeOff(s Site) string {
	if pure := strings.ToLower(s.Getenv("OPENCODE_PURE")); pure == "1" || pure == "true" {
		return "OPENCODE_PURE keeps it from loading plugins; unset that"
	}
	return ""
}
