package gen

import (
	"regexp"
	"strings"
)

var (
	opensSubstitution = regexp.MustCompile(`[$<>]\($`)
	goesOnPastHeredoc = regexp.MustCompile(`(?s)\n\t*(EOF|B)\d*\n.*(;|\n.)`)
	startsAssigning   = regexp.MustCompile("^\\w+=\"?[$(`]")
	sendsToBackground = regexp.MustCompile(`^ &($|[^&>])`)
	substitutesInTest = regexp.MustCompile(`\[\[ .*\$\(`)
	escapesInArray    = regexp.MustCompile(`=\((?:[^)']|'[^']*')*\\'`)
)

// tripsBash reports whether text meets a fault of early bash 5.2, which inside
// $(...) loses the first semicolon after a here-document, and rejects an array
// with an escaped quote. What then runs is not what the text says.
func tripsBash(before, text string) bool {
	return opensSubstitution.MatchString(before) && (goesOnPastHeredoc.MatchString(text) || escapesInArray.MatchString(text))
}

// tripped returns the shell that fails to run text where it stands, if one does.
func tripped(before, text, after string) Shells {
	switch {
	case sendsToBackground.MatchString(after) && startsAssigning.MatchString(text):
		return zsh // it rejects an assignment in the background
	case strings.HasSuffix(before, "| ") && strings.HasPrefix(text, "xargs ") && strings.HasSuffix(text, "</dev/null"):
		return zsh // it reads the pipe too
	case strings.HasSuffix(before, "| ") && strings.HasPrefix(after, " |") && substitutesInTest.MatchString(text):
		return ksh // it may end before the substitution has run
	case strings.HasPrefix(after, " 3<") && strings.Contains(text, "<("):
		return ksh // which gives the substitution that descriptor
	}
	return 0
}
