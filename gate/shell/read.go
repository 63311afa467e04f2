package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// readLine is the read builtin.
func (in *interp) readLine(args []hole.Field) status.Code {
	opts, names := getopt.Parse(args, "adnNptui", "")
	if opts.Has("a") && !in.is(dialect.Bash) {
		in.mayFail()
	}
	fd, ok := opts.Value("u")
	if !ok {
		fd = "0"
	}
	line, s := in.limitedLine(fd, opts)
	line = in.substitutedNUL(line)
	if !opts.Has("r") && strings.Contains(line, `\`) {
		line = parse.Unescape(line, "")
		// Nothing marks the characters that a backslash protected from splitting.
		if len(names) > 1 && in.Choose(2) == 1 {
			for _, name := range names {
				in.assign(name.Text, in.Derive(line, nil))
			}
			return s
		}
	}
	arrayName, isArray := opts.Value("a")
	if opts.Has("A") && len(names) > 0 {
		arrayName, isArray = names[0].Text, true
	}
	if len(names) > 0 {
		if name, _, prompts := strings.Cut(cmp.Or(names[0].Glob, names[0].Text), "?"); prompts && in.is(dialect.Zsh|dialect.Ksh) {
			names = slices.Concat(hole.Words(name), names[1:])
		}
	}
	if !plainSplit(strings.Trim(line, blanks), in.ifs()) && strings.Trim(in.ifs(), blanks) != "" || !hole.Known(in.ifs()) {
		in.Rare("splitting this line")
	}
	switch {
	case isArray:
		if !in.rejectsAssignment(arrayName) {
			in.setArray(arrayName, state.NewArray(in.splitLine(line)))
		}
	case len(names) > 0:
		in.assignFields(names, line)
	default:
		in.assign("REPLY", line)
	}
	return s
}

func (in *interp) splitLine(line string) (words []hole.Field) {
	for line = in.trimBlanks(line); line != ""; {
		var word string
		word, line = in.cutField(line)
		words = append(words, hole.Split(word))
	}
	return words
}

// limitedLine reads a line, or as much of one as -n or -N allow.
func (in *interp) limitedLine(fd string, opts getopt.Options) (string, status.Code) {
	count, _ := opts.Value("n", "N")
	text, n := in.peek(fd), decimal(count).n
	if n > 0 && n <= int64(len(text)) && isASCII(text[:n]) && !strings.Contains(text[:n], delimiter(opts)) {
		in.unreadInput(fd, text[n:])
		return text[:n], status.Success
	}
	return in.nextLine(fd, delimiter(opts), opts.Has("r"))
}

func delimiter(opts getopt.Options) string {
	d, ok := opts.Value("d")
	if !ok {
		return "\n"
	}
	return (d + "\x00")[:1]
}

// nextLine takes a line from a descriptor. The status is that of read.
func (in *interp) nextLine(fd, end string, raw bool) (string, status.Code) {
	text := in.peek(fd)
	line, rest, ended := strings.Cut(text, end)
	if isMixed(line) || !hole.Known(line) && rest != "" || !raw && strings.Contains(line, `\`) {
		in.Rare("reading this text")
	}
	if !hole.Known(line) {
		in.spendText(text)
		text = hole.KeepOptional(text)
		line, rest, ended = strings.Cut(text, end)
	}
	for !raw && ended && end == "\n" && parse.OddBackslashes(line) {
		var more string
		more, rest, ended = strings.Cut(rest, end)
		line = line[:len(line)-1] + more
	}
	// A program's output, or a file on disk, is any number of lines.
	if lines := in.anyLines(line); lines != "" {
		if text == lines || in.Choose(2) == 0 {
			if text == lines {
				in.unreadInput(fd, in.Derive(lines, nil))
			}
			return in.Derive(lines, nil), status.Unknown
		}
		in.unreadInput(fd, strings.Replace(text, lines, "", 1))
		return in.nextLine(fd, end, raw)
	}
	if !hole.Known(line) && hole.Strip(line) == "" && in.Choose(2) == 0 {
		return line, status.Unknown
	}
	in.unreadInput(fd, rest)
	return line, status.Of(ended)
}

// anyLines returns the first hole in text that may hold several lines.
func (in *interp) anyLines(text string) string {
	for h := range hole.All(text) {
		if o := in.holes.Origin(h); h == hole.Unknown || o.File != "" || o.Source != "" {
			return h
		}
	}
	return ""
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
func (in *interp) assignFields(names []hole.Field, line string) {
	line = in.trimBlanks(line)
	for _, name := range names[:len(names)-1] {
		var word string
		word, line = in.cutField(line)
		if !hole.Known(word) {
			// The hole may hold separators, and so the fields after it.
			word = in.Derive(word, nil)
			line = word + strings.TrimPrefix(line, word)
		}
		in.assign(name.Text, word)
	}
	// A separator after the only field that is left is no part of it.
	if word, rest := in.cutField(line); rest == "" && word != line && !in.is(dialect.Zsh) {
		line = word
	}
	in.assign(names[len(names)-1].Text, line)
}

func (in *interp) mapfile(args []hole.Field) {
	opts, names := getopt.Parse(args, "dnOsuCc", "")
	name, end := "MAPFILE", delimiter(opts)
	if len(names) > 0 {
		name = names[0].Text
	}
	var lines []hole.Field
	fd, _ := opts.Value("u")
	text := in.drain(cmp.Or(fd, "0"))
	if isMixed(text) {
		in.Rare("reading this text")
	}
	for line := range strings.SplitAfterSeq(text, end) {
		if line == "" {
			continue
		}
		if opts.Has("t") || end == "\x00" {
			line = strings.TrimSuffix(line, end)
		}
		lines = append(lines, hole.Split(line))
	}
	if callback, ok := opts.Value("C"); ok {
		in.runAnytime(hole.Field{Text: callback + " " + hole.Unknown})
	}
	if !opts.Only("tdu") {
		lines = in.someOf("this option of mapfile", append(lines, in.asArray(name).Fields()...)...)
	}
	if !in.rejectsAssignment(name) {
		in.setArray(name, state.NewArray(lines))
	}
}
