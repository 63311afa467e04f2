package hole

import (
	"cmp"
	"path"
	"strings"
)

// Base returns what follows the last slash of a path.
func Base(file string) string { return file[strings.LastIndexByte(file, '/')+1:] }

// Dir is like [path.Dir], but leaves the path as it is spelled.
func Dir(file string) string {
	dir, _ := path.Split(file)
	if dir == "" {
		return "."
	}
	return cmp.Or(strings.TrimRight(dir, "/"), "/")
}

// Abs resolves a path from a directory. One that starts with a hole may be absolute already.
func Abs(dir, file string) string {
	if file == "" || file[0] != '/' && file[0] != LeadByte {
		file = dir + "/" + file
	}
	if i := strings.IndexByte(file, LeadByte); i >= 0 && strings.Contains(file[i:], "/..") {
		return Unknown
	}
	return path.Clean(file)
}
