package config

import (
	"fmt"
	"slices"
	"strings"
)

// unknown describes a key or table that does not exist, and names the one that
// was most likely meant.
func unknown(what, key string) string {
	cause := fmt.Sprintf("unknown %s %q", what, key)
	names := []string{"rules", "push", "title", "stop", "claim", "review", "forbid"}
	for _, f := range slices.Concat(new(Policy).fields(), new(Review).fields(), new(Forbid).fields()) {
		names = append(names, f.key)
	}
	best, least := "", 3
	for _, name := range names {
		if d := distance(strings.ToLower(key), name); d < least {
			best, least = name, d
		}
	}
	if best != "" && best != key {
		return fmt.Sprintf("%s (did you mean %q?)", cause, best)
	}
	_, last := split(key)
	for _, name := range names {
		switch table, leaf := split(name); {
		case leaf != last || name == key:
		case table == "":
			return fmt.Sprintf("%s (%s belongs above the first table)", cause, leaf)
		case isEntries(table):
			return fmt.Sprintf("%s (%s belongs under [[%s]])", cause, leaf, table)
		default:
			return fmt.Sprintf("%s (%s belongs under [%s])", cause, leaf, table)
		}
	}
	return cause
}

// split parts a key from its table, which is "" at the top level.
func split(key string) (table, leaf string) {
	i := strings.LastIndexByte(key, '.')
	return key[:max(i, 0)], key[i+1:]
}

// distance counts the insertions, deletions and changes that turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		change := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				change++
			}
			change, row[j+1] = row[j+1], min(change, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
