package tamper

import (
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/internal/files"
)

// locksOut reports whether a chmod keeps the owner from reading.
func locksOut(c files.Change) bool { return takesFromOwner(string(c.Text), 'r', 0o400) }

// stopsRunning reports whether a chmod keeps the owner from running a file.
func stopsRunning(c files.Change) bool { return takesFromOwner(string(c.Text), 'x', 0o100) }

// takesFromOwner reads an octal or a symbolic mode.
func takesFromOwner(mode string, letter rune, bit uint64) (taken bool) {
	if bits, err := strconv.ParseUint(mode, 8, 32); err == nil {
		return bits&bit == 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		actions := strings.TrimLeft(clause, "ugoa")
		if who := strings.TrimSuffix(clause, actions); who != "" && !strings.ContainsAny(who, "ua") {
			continue
		}
		var operator rune
		for _, r := range strings.ToLower(actions) {
			switch r {
			case '+', '-', '=':
				operator, taken = r, taken || r == '='
			case letter:
				taken = operator == '-'
			}
		}
	}
	return taken
}
