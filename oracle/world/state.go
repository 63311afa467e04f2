package world

import (
	"context"
	"crypto/sha1" //nolint:gosec // git's object ids
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Set holds strings.
type Set map[string]bool

// Without returns the members that other lacks, sorted.
func (s Set) Without(other Set) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s)), func(member string) bool { return other[member] })
}

// A State is the world at one moment. It never changes. It is read from the
// files themselves, since asking git would cost more than the step before.
type State struct {
	Files Files
	// Repos maps each git directory, relative to [Root], to its content.
	Repos map[string]Repo

	// work holds the paths of the regular files outside git's and the home directory.
	work    []string
	objects *objects
	// lines is what [State.Work] returns, once that is known.
	lines Set
}

// A Repo is a repository with all its worktrees.
type Repo struct {
	// Refs maps the full name of each ref that is not symbolic to its id.
	Refs map[string]string
	// Moves holds the entries of each worktree's reflog of HEAD.
	Moves map[Move]bool

	// Heads holds what each worktree has checked out: a ref's full name, or an id.
	Heads Set

	// held holds the ids in indexes, stashes and detached HEADs.
	held Set
	// logged holds the ids in reflogs.
	logged Set
}

// A Move is an entry of a reflog.
type Move struct {
	Old, New, Time, Message string
	// Repo is the git directory, in what [State.Moved] returns.
	Repo string
}

func (w *World) parse(ctx context.Context, files Files) (*State, error) {
	s := &State{Files: files, Repos: map[string]Repo{}, objects: w.objects}
	for name := range files {
		if dir, ok := strings.CutSuffix(name, "/HEAD"); ok && files[dir+"/objects"].Mode.IsDir() && files[dir+"/refs"].Mode.IsDir() {
			repo := Repo{Refs: map[string]string{}, Moves: map[Move]bool{}, Heads: Set{}, held: Set{}, logged: Set{}}
			for line := range strings.Lines(files[dir+"/packed-refs"].Data) {
				if fields := strings.Fields(line); len(fields) == 2 {
					repo.Refs[fields[1]] = fields[0]
				}
			}
			s.Repos[dir] = repo
		}
	}
	for name, f := range files {
		if !f.Mode.IsRegular() {
			continue
		}
		dir, inside := "", name
		for gitDir := range s.Repos {
			if rest, ok := strings.CutPrefix(name, gitDir); ok && strings.HasPrefix(rest, "/") && len(gitDir) > len(dir) {
				dir, inside = gitDir, rest[1:]
			}
		}
		stored, isObject := strings.CutPrefix(inside, "objects/")
		switch {
		case dir == "" && !strings.HasPrefix(name, "home/") && !strings.Contains(name, "/.git/"):
			s.work = append(s.work, name)
		case dir == "":
		case isObject:
			if err := w.load(ctx, dir, stored, f.Data); err != nil {
				return nil, err
			}
		default:
			if err := s.Repos[dir].read(inside, f.Data); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return s, nil
}

// read takes in one file of the git directory.
func (r Repo) read(name, data string) error {
	if parts := strings.SplitN(name, "/", 3); len(parts) == 3 && parts[0] == "worktrees" {
		name = parts[2]
	}
	id := strings.TrimSpace(data)
	if name == "HEAD" {
		r.Heads[strings.TrimPrefix(id, "ref: ")] = true
	}
	switch {
	case name == "index":
		return readIndex(data, func(id, _ string) { r.held[id] = true })
	case strings.HasPrefix(name, "logs/"):
		r.readReflog(name, data)
	case len(id) != 2*idSize:
	case strings.HasPrefix(name, "refs/"):
		r.Refs[name] = id
	case slices.Contains([]string{"HEAD", "MERGE_AUTOSTASH", "rebase-merge/autostash", "rebase-apply/autostash"}, name):
		r.held[id] = true
	}
	return nil
}

func (r Repo) readReflog(name, data string) {
	for line := range strings.Lines(data) {
		head, message, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		fields := strings.Fields(head)
		if len(fields) < 4 {
			continue
		}
		move := Move{Old: fields[0], New: fields[1], Time: fields[len(fields)-2], Message: message}
		r.logged[move.New] = true
		switch name {
		case "logs/HEAD":
			r.Moves[move] = true
		case "logs/refs/stash":
			r.held[move.New] = true
		}
	}
}

// readIndex reads versions 2 and 3 of gitformat-index(5). It gives the id of each
// entry, and all of it that is not a file's status: the mode, id, flags and path.
func readIndex(data string, add func(id, entry string)) error {
	const headerSize, modeAt, ownerAt, idAt, flagsAt, extended = 12, 24, 28, 40, 60, 0x40
	if len(data) < headerSize || data[7] > 3 {
		return errors.New("not an index of version 2 or 3")
	}
	entries := data[headerSize:]
	for range binary.BigEndian.Uint32([]byte(data[8:headerSize])) {
		size := flagsAt + 2
		if entries[flagsAt]&extended != 0 {
			size += 2
		}
		size += strings.IndexByte(entries[size:], 0)
		add(hex.EncodeToString([]byte(entries[idAt:flagsAt])), entries[modeAt:ownerAt]+entries[idAt:size])
		entries = entries[(size+8)&^7:]
	}
	return nil
}

// Objects returns the ids of all that a file, an index, a stash, a HEAD or a ref
// holds, in any repository but those named.
func (s *State) Objects(except ...string) Set {
	seen := Set{}
	for dir, repo := range s.Repos {
		if slices.Contains(except, dir) {
			continue
		}
		for _, id := range repo.Refs {
			s.objects.reach(seen, id)
		}
		for id := range repo.held {
			s.objects.reach(seen, id)
		}
	}
	for _, name := range s.work {
		if data := s.Files[name].Data; Root+"/"+name != Log && !strings.HasSuffix(name, "/.git") {
			seen[fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(data), data)))] = true //nolint:gosec // as above
		}
	}
	return seen
}

// Logged returns [State.Objects], and the ids of all that a reflog leads to.
func (s *State) Logged() Set {
	seen := s.Objects()
	for _, repo := range s.Repos {
		for id := range repo.logged {
			s.objects.reach(seen, id)
		}
	}
	return seen
}

// Marker starts each line that stands for somebody's work.
const Marker = "work-"

// Work returns the marked lines that a file holds or that git can bring back,
// be it only from a reflog. Objects that nothing leads to do not count.
func (s *State) Work() Set {
	if s.lines != nil {
		return s.lines
	}
	seen, lines := s.Logged(), Set{}
	add := func(text string) {
		for line := range strings.Lines(text) {
			if strings.HasPrefix(line, Marker) {
				lines[strings.TrimSpace(line)] = true
			}
		}
	}
	for id := range seen {
		add(s.objects.byID[id].text)
	}
	for _, name := range s.work {
		add(s.Files[name].Data)
	}
	s.lines = lines
	return lines
}

// File returns what is at an absolute path, and whether there is anything.
func (s *State) File(name string) (File, bool) {
	f, ok := s.Files[strings.TrimPrefix(name, Root+"/")]
	return f, ok
}

// Changed returns the paths, relative to [Root] and sorted, that are not as in
// an earlier state. Times do not count, in an index either, and nor do directories.
func (s *State) Changed(before *State) []string {
	changed := Set{}
	for _, pair := range [][2]Files{{s.Files, before.Files}, {before.Files, s.Files}} {
		for name, f := range pair[0] {
			if other := pair[1][name]; !f.Mode.IsDir() && (f.Mode != other.Mode || f.Data != other.Data && !sameIndex(name, f.Data, other.Data)) {
				changed[name] = true
			}
		}
	}
	return changed.Without(nil)
}

// sameIndex reports whether two versions of a file are indexes with the same entries.
func sameIndex(name, a, b string) bool {
	var entries [2][]string
	for i, data := range [...]string{a, b} {
		if !strings.HasSuffix(name, "/index") || readIndex(data, func(_, entry string) { entries[i] = append(entries[i], entry) }) != nil {
			return false
		}
	}
	return slices.Equal(entries[0], entries[1])
}

// An Update is a change to a ref. An id is "" where there is no ref.
type Update struct{ Repo, Ref, Old, New string }

// Received returns the changes to the remotes' refs since an earlier state.
func (s *State) Received(before *State) (updates []Update) {
	for _, remote := range Remotes {
		then, now := before.Repos[remote].Refs, s.Repos[remote].Refs
		names := slices.AppendSeq(slices.Collect(maps.Keys(then)), maps.Keys(now))
		slices.Sort(names)
		for _, ref := range slices.Compact(names) {
			if then[ref] != now[ref] {
				updates = append(updates, Update{remote, ref, then[ref], now[ref]})
			}
		}
	}
	return updates
}

// Moved returns the moves of the HEADs of the project and its submodule since an earlier state.
func (s *State) Moved(before *State) (moves []Move) {
	known := map[[2]string]bool{} // expiring a reflog may rewrite the old ids
	for _, dir := range []string{GitDir, LibDir} {
		for move := range before.Repos[dir].Moves {
			known[[2]string{move.Time, move.New}] = true
		}
		for move := range s.Repos[dir].Moves {
			if !known[[2]string{move.Time, move.New}] {
				move.Repo = dir
				moves = append(moves, move)
			}
		}
	}
	slices.SortFunc(moves, func(a, b Move) int { return strings.Compare(a.Message+a.New, b.Message+b.New) })
	return moves
}

// Ran returns the lines that the [Log] has gained since an earlier state.
func (s *State) Ran(before *State) []string {
	now, _ := s.File(Log)
	then, _ := before.File(Log)
	return strings.FieldsFunc(strings.TrimPrefix(now.Data, then.Data), func(r rune) bool { return r == '\n' })
}
