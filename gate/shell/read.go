package shell

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// readLine is the read builtin.
func (in *interp) readLine(args []field) status {
	opts, names := getopt(args, "adnNptui", "")
	for _, o := range opts {
		if o.name != "r" && o.name != "p" && in.is(dash) || o.name == "a" && in.is(zsh) || o.name == "A" && in.is(bash) {
			return nonzero
		}
	}
	fd, ok := opts.value("u")
	if !ok {
		fd = "0"
	}
	line, s := in.limitedLine(fd, opts)
	arrayName, isArray := opts.value("a")
	if opts.has("A") && len(names) > 0 {
		arrayName, isArray = names[0].text, true
	}
	switch {
	case isArray:
		var words []field
		for line = in.trimBlanks(line); line != ""; {
			var word string
			word, line = in.cutField(line)
			words = append(words, field{text: word, spread: !known(word)})
		}
		in.setVar(arrayName, list(words))
	case len(names) == 0:
		in.assign("REPLY", line)
	default:
		if name, _, prompts := strings.Cut(cmp.Or(names[0].glob, names[0].text), "?"); prompts && in.is(zsh|ksh) {
			names = slices.Concat([]field{{text: name}}, names[1:])
		}
		in.assignFields(names, line)
	}
	return s
}

// limitedLine reads a line, or as much of one as -n or -N allow.
func (in *interp) limitedLine(fd string, opts options) (string, status) {
	count, limited := opts.value("n", "N")
	if opts.has("k") || (limited || opts.has("p")) && in.is(zsh) || opts.has("p") && in.is(ksh) {
		return unknown, either // these mean other things there
	}
	if limited {
		text, n := in.peek(fd), decimal(count)
		head := text[:max(min(n.n, int64(len(text))), 0)]
		if !n.sure || len(head) != utf8.RuneCountInString(head) || !known(head) {
			in.leave(fd, unknown)
			return unknown, either
		}
		if int64(len(head)) == n.n && (opts.has("N") || !strings.Contains(head, delimiter(opts))) {
			in.leave(fd, text[len(head):])
			return head, success
		}
	}
	return in.nextLine(fd, delimiter(opts), opts.has("r"))
}

func delimiter(opts options) string {
	d, ok := opts.value("d")
	if !ok {
		return "\n"
	}
	return (d + "\x00")[:1]
}

// nextLine takes a line from a descriptor. The status is that of read.
func (in *interp) nextLine(fd, end string, raw bool) (string, status) {
	text := in.peek(fd)
	line, rest, ended := strings.Cut(text, end)
	if !known(line) {
		in.spendText(text)
		text = harden(text)
		line, rest, ended = strings.Cut(text, end)
	}
	for !raw && ended && end == "\n" && oddBackslashes(line) {
		var more string
		more, rest, ended = strings.Cut(rest, end)
		line = line[:len(line)-1] + more
	}
	// A program's output, or a file on disk, is any number of lines.
	if lines := in.anyLines(line); lines != "" {
		if text == lines || in.choose(2) == 0 {
			if in.sources[lines] != "" {
				return lines, either
			}
			return unknown, either
		}
		in.leave(fd, strings.Replace(text, lines, "", 1))
		return in.nextLine(fd, end, raw)
	}
	if !known(line) && bare(line) == "" && in.choose(2) == 0 {
		return line, either
	}
	in.leave(fd, rest)
	if !raw {
		line = unescape(line, "")
	}
	return line, verdict(ended)
}

// anyLines returns the first hole in text that may hold several lines.
func (in *interp) anyLines(text string) (found string) {
	mapHoles(text, func(hole string) string {
		if found == "" && (hole == unknown || in.onDisk[hole] != "" || in.sources[hole] != "") {
			found = hole
		}
		return ""
	})
	return found
}

// trimBlanks removes the separators that are white space from both ends.
func (in *interp) trimBlanks(line string) string {
	ifs := in.ifs()
	return strings.TrimFunc(line, func(r rune) bool { return strings.ContainsRune(blanks, r) && strings.ContainsRune(ifs, r) })
}

func (in *interp) cutField(line string) (word, rest string) {
	ifs := in.ifs()
	i := strings.IndexAny(line, ifs)
	if i < 0 {
		return line, ""
	}
	rest = in.trimBlanks(line[i:])
	if rest != "" && strings.IndexByte(ifs, rest[0]) >= 0 {
		rest = in.trimBlanks(rest[1:])
	}
	return line[:i], rest
}

// assignFields gives each name a field of a line, and the last name the rest.
func (in *interp) assignFields(names []field, line string) {
	line = in.trimBlanks(line)
	for _, name := range names[:len(names)-1] {
		var word string
		if word, line = in.cutField(line); !known(word) {
			// The hole may hold separators, and so the fields after it.
			word, line = unknown, unknown+strings.TrimPrefix(line, unknown)
		}
		in.assign(name.text, word)
	}
	// A separator after the only field that is left is no part of it.
	if word, rest := in.cutField(line); rest == "" && word != line && !in.is(zsh) {
		line = word
	}
	in.assign(names[len(names)-1].text, line)
}

func (in *interp) mapfile(args []field) {
	opts, names := getopt(args, "dnOsuCc", "")
	name, end := "MAPFILE", delimiter(opts)
	if len(names) > 0 {
		name = names[0].text
	}
	var lines []field
	for line := range strings.SplitAfterSeq(in.drain("0"), end) {
		if line == "" {
			continue
		}
		if opts.has("t") || end == "\x00" {
			line = strings.TrimSuffix(line, end)
		}
		lines = append(lines, field{text: line, spread: !known(line)})
	}
	if opts.has("n", "O", "s", "u") {
		lines = []field{anyFields}
	}
	in.setVar(name, list(lines))
}
