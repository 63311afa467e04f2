package repo

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/tidwall/gjson"

	"github.com/shgate/shgate/gate/config"
)

// held is the policy text that git holds for a checkout, and that is in force
// although it is not on disk. Working it out takes runs of git, so it is stored
// until one of the files that it rests on changes.
type held struct {
	// Stamp is the digest of the policy files on disk and of each watched file.
	Stamp string `json:"stamp"`
	// Watched holds paths within the common directory, one to a line.
	Watched string `json:"watched"`
	// BaseName is the last base_branch that a policy here had.
	BaseName string `json:"base_name,omitempty"`
	// OnBase says that the base branch has a shared file.
	OnBase bool `json:"on_base,omitempty"`
	// Base, if set, takes the place of the shared file.
	Base Blob `json:"base,omitzero"`
	// Also holds files whose demands are added.
	Also []Blob `json:"also,omitempty"`
	// AtRisk holds the files as they were before a command that may delete them.
	AtRisk []Blob `json:"at_risk,omitempty"`
}

func onDisk(f *config.File) Blob {
	if f == nil {
		return Blob{}
	}
	return Blob{f.Name, string(f.Text)}
}

// heldPolicy returns what git holds for the checkout with the given git
// directory and policy files.
func (r *Repo) heldPolicy(gitDir string, shared, local *config.File) (held, error) {
	if shared != nil && shared.Err != nil {
		return held{}, nil // the file's own fault is the one to report
	}
	h := history{repo: r, gitDir: gitDir, shared: onDisk(shared), local: onDisk(local)}
	name := heldName(gitDir)
	stored, _ := r.State().Text(name) // one that cannot be read is worked out again
	if stored != "" {
		check := h
		for path := range strings.Lines(gjson.Get(stored, "watched").Str) {
			check.watch(strings.TrimSuffix(path, "\n"))
		}
		if check.stamp() == gjson.Get(stored, "stamp").Str {
			return decodeHeld(stored), nil
		}
	}
	h.BaseName, h.AtRisk = gjson.Get(stored, "base_name").Str, decodeHeld(stored).AtRisk
	if err := h.resolve(); err != nil {
		return held{}, err
	}
	// A folder that root made there would lock the repository's owner out.
	h.Stamp = h.stamp()
	if h.asked && ownedByUs(r.CommonDir) {
		_ = r.State().Write(name, h.held) // without it the next call asks git again
	}
	return h.held, nil
}

func heldName(gitDir string) string { return "policy/held-" + Digest(gitDir) + ".json" }

// decodeHeld spares each hook call the start-up of reflection.
func decodeHeld(stored string) (h held) {
	file := func(v gjson.Result) Blob { return Blob{v.Get("name").Str, v.Get("text").Str} }
	if base := gjson.Get(stored, "base"); base.Exists() {
		h.Base = file(base)
	}
	for _, also := range gjson.Get(stored, "also").Array() {
		h.Also = append(h.Also, file(also))
	}
	for _, risked := range gjson.Get(stored, "at_risk").Array() {
		h.AtRisk = append(h.AtRisk, file(risked))
	}
	return h
}

func ownedByUs(path string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(path, &stat) == nil && int(stat.Uid) == os.Geteuid()
}

// A history works out a [held].
type history struct {
	held
	repo          *Repo
	gitDir        string
	shared, local Blob

	stats []byte // of the watched files
	asked bool   // git was run
	// reftable says that the refs are not in files.
	reftable bool
}

// watch notes the state of files before git reads them, and reports whether any
// exists. Git replaces a ref's file with each change.
func (h *history) watch(paths ...string) (exists bool) {
	for _, path := range paths {
		h.Watched += path + "\n"
		var stat syscall.Stat_t
		if syscall.Lstat(child(h.repo.CommonDir, path), &stat) == nil {
			exists = true
			h.stats = strconv.AppendUint(h.stats, stat.Ino^uint64(stat.Size)<<32, 36)
			h.stats = strconv.AppendInt(h.stats, modified(&stat), 36)
		}
		h.stats = append(h.stats, ' ')
	}
	return exists
}

func (h *history) stamp() string {
	return Digest(h.shared.Name + "\x00" + h.shared.Text + "\x00" + h.local.Name + "\x00" + h.local.Text + "\x00" + string(h.stats))
}

func (h *history) resolve() error {
	packed := h.watch("packed-refs")
	h.reftable = h.watch("reftable/tables.list")
	packed = packed || h.reftable
	if name := baseNamedBy(h.shared); name != "" {
		h.BaseName = name
	}
	base, ref, err := h.baseFile(packed)
	if name := baseNamedBy(base); name != "" && h.BaseName == "" {
		h.BaseName = name
		base, ref, err = h.baseFile(packed)
	}
	h.OnBase = base.Name != ""
	switch {
	case err != nil, base.Name == "", base.Same(h.shared):
	case h.shared.Name == "":
		h.Base = base
	default:
		err = h.compareWithBase(base, ref)
	}
	if stashed := h.watch("refs/stash", "logs/refs/stash"); err == nil && (stashed || h.reftable) { // a stash in files has a log
		err = h.readStash()
	}
	return err
}

func baseNamedBy(f Blob) string {
	p, _ := config.Parse(f.Name, []byte(f.Text)) // the sound lines count
	return p.BaseBranch
}

// baseFile returns the shared file of the base branch, and the ref that has it.
// Of the remote's branch and the local one, the one that changed it last counts,
// though a removal counts only once it is pushed.
func (h *history) baseFile(packed bool) (file Blob, ref string, err error) {
	names := []string{h.BaseName, "", "main", "master"}
	const originHead, prefix = "refs/remotes/origin/HEAD", "refs/remotes/origin/"
	exists := h.watch(originHead) || h.reftable              // a symbolic ref is never packed
	line, _ := readLine(child(h.repo.CommonDir, originHead)) // git is asked about any other form
	if name, ok := strings.CutPrefix(line, "ref: "+prefix); ok {
		names[1] = name
	} else if exists {
		h.asked = true
		target, err := h.repo.Git("symbolic-ref", "-q", originHead)
		if err != nil && !Exited(err, 1) {
			return file, "", err
		}
		names[1] = strings.TrimPrefix(target, prefix)
	}
	for _, name := range slices.Compact(names) {
		if name == "" {
			continue
		}
		remote, local := prefix+name, "refs/heads/"+name
		refs := []string{remote, local}
		if _, branch, ok := strings.Cut(name, "/"); ok { // it may name another remote, as in upstream/main
			refs = append(refs, "refs/remotes/"+name, "refs/heads/"+branch)
		}
		if !h.watch(refs...) && !packed {
			continue
		}
		for pair := range slices.Chunk(refs, 2) {
			if file, ref, err = h.later(pair[0], pair[1], len(refs) > 2 && pair[0] != remote); ref != "" || err != nil {
				return file, ref, err
			}
		}
	}
	return Blob{}, "", nil
}

// later returns the shared file of whichever ref changed it last, and that ref,
// or "" if neither exists.
func (h *history) later(remote, local string, needsRemote bool) (Blob, string, error) {
	found, err := h.read(remote+":", local+":", remote+":"+config.SharedFile, local+":"+config.SharedFile)
	switch {
	case err != nil, found[0].Name == "" && (found[1].Name == "" || needsRemote):
		return Blob{}, "", err
	case found[0].Name == "":
		return found[3], local, nil
	case found[1].Name == "" || found[2].Same(found[3]):
		return found[2], remote, nil
	}
	fork, related, err := h.atFork(remote, local)
	if related && found[3].Name != "" && found[2].Same(fork) {
		return found[3], local, err
	}
	if related && !found[3].Same(fork) && found[3].Name != "" { // both changed it
		h.Also = append(h.Also, found[3])
	}
	return found[2], remote, err
}

// compareWithBase holds a checkout to the base's file, unless a person has
// edited its own or the branch has changed it.
func (h *history) compareWithBase(base Blob, baseRef string) error {
	own, _ := strings.CutPrefix(h.gitDir+"/", h.repo.CommonDir+"/")
	h.watch(own+"HEAD", own+"reftable/tables.list")
	line, _ := readLine(child(h.gitDir, "HEAD")) // git reports a HEAD that cannot be read
	if branch, attached := strings.CutPrefix(line, "ref: "); attached {
		h.watch(branch)
	}
	head := "HEAD"
	if h.gitDir != h.repo.GitDir {
		head = "main-worktree/HEAD"
	}
	committed, err := h.read(head + ":" + config.SharedFile)
	if err != nil {
		return err
	}
	if !committed[0].Same(h.shared) {
		stale, err := h.leftByGit(baseRef, own)
		if stale {
			h.Also = append(h.Also, base)
		}
		return err
	}
	switch fork, related, err := h.atFork(head, baseRef); {
	case err != nil:
		return err
	case related && fork.Same(h.shared):
		h.Base = base
	case !related || !fork.Same(base): // either may be the later one
		h.Also = append(h.Also, base)
	default:
		older, err := h.isOlder(baseRef) // a squash or read-tree may have brought it back
		if older {
			h.Also = append(h.Also, base)
		}
		return err
	}
	return nil
}

// isOlder reports whether the shared file is a version that the base once had.
func (h *history) isOlder(baseRef string) (bool, error) {
	const mostVersions = "--max-count=50"
	commits, err := h.repo.Git("rev-list", mostVersions, baseRef, "--", ":(top)"+config.SharedFile)
	if err != nil || commits == "" {
		return false, err
	}
	versions, err := h.read(strings.Fields(strings.ReplaceAll(commits+"\n", "\n", ":"+config.SharedFile+" "))...)
	return err == nil && slices.ContainsFunc(versions, h.shared.Same), err
}

// leftByGit tells an older version of the base's file that git has put in the
// work tree, or left there, from a person's edit. That would be neither staged nor
// older than the last move of HEAD. Own leads from the common directory to the
// checkout's.
func (h *history) leftByGit(baseRef, own string) (bool, error) {
	if older, err := h.isOlder(baseRef); !older {
		return false, err
	}
	h.watch(own+"index", own+"logs/HEAD")
	edited, notEdited := os.Stat(h.shared.Name)
	moved, notMoved := os.Stat(child(h.gitDir, "logs/HEAD"))
	if notEdited == nil && notMoved == nil && edited.ModTime().Before(moved.ModTime()) {
		return true, nil
	}
	staged, err := h.repo.Query(Command{Args: []string{"cat-file", "blob", ":" + config.SharedFile}, Env: []string{"GIT_INDEX_FILE=" + child(h.gitDir, "index")}})
	if Exited(err, 128) { // it is not in the index
		return false, nil
	}
	return h.shared.Same(Blob{config.SharedFile, staged}), err
}

// atFork returns the shared file as it was where two revisions parted, if they
// have a commit in common.
func (h *history) atFork(a, b string) (file Blob, related bool, err error) {
	commit, err := h.repo.Git("merge-base", a, b)
	if Exited(err, 1) {
		return file, false, nil
	}
	if err != nil {
		return file, false, err
	}
	found, err := h.read(commit + ":" + config.SharedFile)
	if err != nil {
		return file, false, err
	}
	return found[0], true, nil
}

// readStash finds the latest stash entry that took an edit of each policy file
// away. It holds for as long as the file is as the stash left it.
func (h *history) readStash() error {
	const mostEntries = 50
	h.asked = true
	list, err := h.repo.Git("rev-list", "--walk-reflogs", "--ignore-missing", "--max-count="+strconv.Itoa(mostEntries), "refs/stash", "--")
	if err != nil || list == "" {
		return err
	}
	for _, name := range [...]string{config.SharedFile, config.LocalFile} {
		var specs []string
		for i := range strings.Count(list, "\n") + 1 {
			for _, part := range [...]string{"", "^3", "^1"} { // the tracked files, the untracked ones, and HEAD
				specs = append(specs, fmt.Sprintf("stash@{%d}%s:%s", i, part, name))
			}
		}
		found, err := h.read(specs...)
		if err != nil {
			return err
		}
		now := h.shared
		if name == config.LocalFile {
			now = h.local
		}
		for entry := range slices.Chunk(found, 3) {
			taken, left := entry[0], entry[2]
			if entry[1].Name != "" {
				taken = entry[1]
			}
			if taken.Name != "" && !taken.Same(left) && (now.Same(left) || now.Name == "") {
				h.Also = append(h.Also, taken)
				break
			}
		}
	}
	return nil
}

func (h *history) read(specs ...string) ([]Blob, error) {
	h.asked = true
	return h.repo.Blobs(specs...)
}
