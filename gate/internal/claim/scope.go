package claim

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const meta = `*?[]{}\`

// Glob returns a scope as it is stored: from the top of the work tree. One that
// starts with "./" or "../" is read from the current directory.
func (g Registry) Glob(typed string) (string, error) {
	glob := typed
	if first, _, _ := strings.Cut(glob, "/"); first == "." || first == ".." {
		glob = filepath.Join(g.Repo.Dir, glob)
	}
	if rel, err := filepath.Rel(g.Repo.WorkTree, glob); err == nil && filepath.IsAbs(glob) {
		glob = rel
	}
	if !filepath.IsLocal(glob) {
		return "", fmt.Errorf("the scope %q is not within the work tree", typed)
	}
	glob = filepath.Clean(glob)
	switch {
	case !doublestar.ValidatePattern(glob):
		return "", fmt.Errorf("the scope %q is not a valid glob", typed)
	case glob == ".":
		return "**", nil
	case strings.HasSuffix(typed, "/") && strings.ContainsAny(glob, "*?{"):
		return glob + "/**", nil
	}
	return glob, nil
}

// covers reports whether a glob claims a path. Read as plain text, it also
// claims the file or directory of that very name, such as app/[id].
func covers(glob, path string) bool {
	if rest, ok := strings.CutPrefix(path, glob); ok && (rest == "" || rest[0] == '/') {
		return true
	}
	return doublestar.MatchUnvalidated(glob, path)
}

// scopeWarnings describes where c's scope overlaps that of another owner's live claim.
func scopeWarnings(c Claim, others []Claim) (warnings []string) {
	for _, other := range others {
		if other.Name == c.Name || !other.Live() {
			continue
		}
		for _, mine := range c.Scope {
			for _, theirs := range other.Scope {
				if intersect(segments(mine), segments(theirs)) {
					warnings = append(warnings, fmt.Sprintf("%q overlaps %q, which %q claims for %q", mine, theirs, other.Name, other.Target))
				}
			}
		}
	}
	return warnings
}

func segments(glob string) []string {
	open := strings.IndexByte(glob, '{')
	switch {
	case !strings.ContainsAny(glob, meta):
		glob += "/**"
	case open >= 0 && strings.Contains(glob[open:max(open, strings.LastIndexByte(glob, '}'))], "/"):
		glob = glob[:open] + "*/**" // the choices span directories
	}
	return strings.Split(glob, "/")
}

// intersect reports whether some path may match two globs, given as segments.
func intersect(a, b []string) bool {
	reached := make([][]bool, len(a)+2) // both can have matched the same text at a[i] and b[j]
	for i := range reached {
		reached[i] = make([]bool, len(b)+2)
	}
	reached[0][0] = true
	for i := range len(a) + 1 {
		for j := range len(b) + 1 {
			switch {
			case !reached[i][j]:
			case i < len(a) && a[i] == "**" || j < len(b) && b[j] == "**":
				reached[i+1][j], reached[i][j+1] = true, true
			case i < len(a) && j < len(b) && segmentsIntersect(a[i], b[j]):
				reached[i+1][j+1] = true
			}
		}
	}
	return reached[len(a)][len(b)]
}

func segmentsIntersect(a, b string) bool {
	i, j := strings.IndexAny(a, meta), strings.IndexAny(b, meta)
	switch {
	case i < 0:
		return doublestar.MatchUnvalidated(b, a)
	case j < 0:
		return doublestar.MatchUnvalidated(a, b)
	}
	endA, endB := a[strings.LastIndexAny(a, meta)+1:], b[strings.LastIndexAny(b, meta)+1:]
	return a[:min(i, j)] == b[:min(i, j)] && (strings.HasSuffix(endA, endB) || strings.HasSuffix(endB, endA))
}
