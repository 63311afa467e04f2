package saved

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/disk"
)

// Names of what tools make, and can make again. A cache is that wherever it is
// untracked; a product only where it is also ignored.
const (
	caches = `node_modules bower_components __pycache__ .venv .tox .nox .mypy_cache .pytest_cache .ruff_cache
		.gradle .next .nuxt .svelte-kit .turbo .parcel-cache .angular .dart_tool .pnpm-store .zig-cache .stack-work .DS_Store`
	products = `build _build .build dist dist-newstyle out target obj bin vendor deps venv Pods DerivedData
		coverage htmlcov .cache .yarn`
	productSuffixes = `.o .a .so .dylib .obj .class .pyc .pyo .egg-info .tsbuildinfo`
)

// rebuildable reports whether a path is, or is in, something that tools make.
func rebuildable(path string, ignored bool) bool {
	for name := range strings.SplitSeq(path, "/") {
		if call.OneOf(name, caches) || ignored && (call.OneOf(name, products) || call.OneOf(filepath.Ext(name), productSuffixes)) {
			return true
		}
	}
	return false
}

// A bound limits a walk.
type bound struct {
	files int
	bytes int64
}

// The bounds on what is saved though it is probably, or almost surely, no work.
var (
	cheap = bound{2000, 16 << 20}
	tiny  = bound{200, 1 << 20}
)

// A walk is what lies at or below one path.
type walk struct {
	files []Item
	// repositories holds the directories with a .git of their own. The walk does
	// not enter them.
	repositories []string
	whole        bool
}

// walk lists a path up to a bound, and leaves out the names that skip chooses. With
// no skip it makes a full copy's list: directories and repositories are in it too.
func (k Look) walk(path string, left bound, skip func(name string) bool) walk {
	top := k.repo.Top()
	start := filepath.Join(top, path)
	w := walk{whole: true}
	_ = filepath.WalkDir(start, func(file string, d fs.DirEntry, err error) error { // each error is handled here
		var info fs.FileInfo
		if err == nil {
			info, err = d.Info()
		}
		if err != nil {
			if !disk.Absent(err) {
				k.fail(err)
			}
			return nil
		}
		switch {
		case skip != nil && file != start && skip(d.Name()):
			return skipEntry(d)
		case skip != nil && d.IsDir() && k.isCheckout(file):
			w.repositories = append(w.repositories, file)
			return fs.SkipDir
		case d.IsDir() && skip != nil, !d.IsDir() && !storable(info):
			return nil
		}
		left.files, left.bytes = left.files-1, left.bytes-info.Size()
		name, _ := filepath.Rel(top, file) // both are absolute
		w.files = append(w.files, Item{Name: name, size: info.Size()})
		if left.files < 0 || left.bytes < 0 || k.late() {
			w.whole = false
			return fs.SkipAll
		}
		return nil
	})
	return w
}

func skipEntry(d fs.DirEntry) error {
	if d.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// storable leaves out sockets, pipes and devices, which have no content.
func storable(info fs.FileInfo) bool {
	return info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0
}

// isCheckout reports whether dir is the top of a work tree.
func (l *Loss) isCheckout(dir string) bool {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err != nil {
		return false
	}
	r := l.find(dir)
	return r != nil && r.WorkTree == dir
}

func (k Look) addWalk(w walk) {
	for _, it := range w.files {
		k.add(it)
	}
	for _, dir := range w.repositories {
		k.repository(dir)
	}
}

// file adds a path if it is a file or link, and reports whether it is.
func (k Look) file(path string, replaces []string) bool {
	info, err := os.Lstat(filepath.Join(k.repo.Top(), path))
	if err != nil && !disk.Absent(err) {
		k.fail(err)
	}
	if err != nil || !storable(info) {
		return false
	}
	k.add(Item{Name: path, size: info.Size(), replaces: replaces})
	return true
}

// untracked adds all that is at or below an untracked path, apart from caches.
func (k Look) untracked(path string) {
	if !rebuildable(path, false) {
		k.all(path, false)
	}
}

func (k Look) all(path string, ignored bool) {
	if len(k.Items) > MaxFiles {
		k.fail(ErrTooLarge)
		return
	}
	// The walk goes on past a large file, so that the small ones can still be saved.
	w := k.walk(path, bound{MaxFiles, 1 << 62}, func(name string) bool { return rebuildable(name, ignored) })
	k.addWalk(w)
	if !w.whole {
		k.fail(ErrTooLarge)
	}
}

// ignored adds an ignored path, which may be a precious .env or gigabytes of
// output. Swept says that the call finds the path itself, as git clean -x does, so
// that nobody has chosen it for deletion.
func (k Look) ignored(path string, swept bool) {
	skip := func(name string) bool { return rebuildable(name, true) }
	switch made := skip(path); {
	case made && swept:
		if w := k.walk(path, tiny, skip); w.whole {
			k.Maybe(true).addWalk(w)
		}
	case made:
	case swept:
		k.all(path, true)
	default:
		w := k.walk(path, cheap, skip)
		if !w.whole {
			w.files = nil
		}
		if !w.whole && !k.unsure {
			k.Skipped = append(k.Skipped, path)
		}
		k.Maybe(true).addWalk(w)
	}
}
