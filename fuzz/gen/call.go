package gen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A writer renders one planted call with its marks.
type writer struct {
	*renderer
	at     place
	call   Call
	words  []string // as spelled; "" where a neighbour's spelling covers the word
	gaps   []string // before each word
	taken  []bool
	layers []layer
	decoy  Fate
}

// A layer is the text that one mark puts around the call.
type layer struct {
	choice
	layout
}

func (r *renderer) call(n *node, at place) piece {
	w := writer{renderer: r, at: at, decoy: Text}
	w.call = Call{Command: n.command.named(r.serial), Dir: at.dir, Fate: at.fate, Exact: !r.Beyond}
	if n.command.file.Path != "" {
		r.serial++
	}
	w.words = quote(w.call.Argv...)
	w.gaps = slices.Repeat([]string{" "}, len(w.words))
	w.taken = make([]bool, len(w.words))

	for _, mark := range n.marks {
		if !w.bears(mark) || !w.apply(mark) {
			r.partial = true
		}
	}
	if supply := w.call.supply(); supply != nil && !w.has(supply.kind) {
		w.apply(*supply)
	}
	r.Calls = append(r.Calls, w.call)
	if w.decoy != Text {
		twin := w.call
		twin.Command, twin.Fate = *w.call.twin, max(w.call.Fate, w.decoy)
		r.Calls = append(r.Calls, twin)
	}
	return w.piece()
}

func (w *writer) piece() piece {
	p := piece{w.words[0], true}
	for i := 1; i < len(w.words); i++ {
		if w.words[i] != "" {
			p.text += w.gaps[i] + w.words[i]
		}
	}
	slices.SortStableFunc(w.layers, func(a, b layer) int { return int(a.kind - b.kind) })
	for _, l := range w.layers {
		if l.kind != gap && !l.inline() {
			p = piece{l.fill(p), l.kind == wrapper || l.is(unit)}
		}
	}
	return p
}

func (w *writer) has(k kind) bool {
	return slices.ContainsFunc(w.layers, func(l layer) bool { return l.kind == k })
}

// bears reports whether the call can take one more mark and keep its label.
func (w *writer) bears(m choice) bool {
	c, supply := &w.call.Command, w.call.supply()
	garbles := m.is(unsure) || m.shells != posix && !m.is(fatal) && w.at.shell == 0
	switch {
	case !w.allows(m.form, w.at), w.at.plain, w.at.call && m.kind != word && m.kind != gap:
		return false
	case w.Beyond && m.kind == word && !m.is(beyond):
		return false // past the parser, only a call in plain sight can be noticed
	case garbles && m.kind != prefix && !c.bearsGarbling(w.at), m.is(unnamed|foreign) && c.Rule == "":
		return false
	case m.is(alone) && (len(w.layers) > 0 || supply != nil && supply.kind != m.kind), len(w.layers) > 0 && w.layers[0].is(alone):
		return false
	case m.is(simple) && (!allSimple(c.Argv) || supply != nil):
		return false
	case m.kind == inputFile && m.is(hides) && w.at.adrift && c.Rule == "":
		return false // where the file is missing, a gate cannot clear the call
	case m.kind == prefix:
		return !w.has(prefix) && c.hooks == 0 // the variable's prefix must come first
	case m.kind >= input && m.kind <= withheld:
		return supply != nil && supply.kind == m.kind && !w.has(m.kind)
	}
	return true
}

// apply adds a mark, unless it suits none of the call's words.
func (w *writer) apply(m choice) bool {
	d := m.dice
	start, length := w.call.keyWord(), 1
	if d.roll(2) == 1 {
		start = d.roll(len(w.words))
	}
	if m.is(several) {
		length = 2 + d.roll(3)
	}
	l := m.lay(d, w.serial)
	if m.kind == gap {
		w.gaps[max(start, 1)%len(w.gaps)] = l.texts[0]
		w.add(m, l)
		return true
	}
	if w.at.call && !l.inline() {
		return false
	}
	for i := range w.words {
		s := subject{command: &w.call.Command, from: (start + i) % len(w.words)}
		if m.is(program) {
			s.from = 0
		}
		if s.to = min(s.from+length, len(w.words)); m.is(ending) {
			s.to = len(w.words)
		}
		if m.is(ending) && !m.is(program) && s.from == 0 || m.kind == word && slices.Contains(w.taken[s.from:s.to], true) {
			continue
		}
		if filled, ok := s.fill(l); ok {
			w.spell(m, s, filled)
			return true
		}
	}
	return false
}

func (w *writer) spell(m choice, s subject, l layout) {
	h := l.holes[0]
	if m.kind == word {
		for i := s.from; i < s.to; i++ {
			w.words[i], w.taken[i] = "", true
		}
		w.words[s.from] = h.spelling
	}
	if h.file != "" {
		w.save(w.at, w.call.file.Path, w.call.file.Text, false)
	}
	w.add(m, l)
	inner := w.at.enter(h)
	w.call.Fate, w.decoy = max(w.call.Fate, inner.fate), min(w.decoy, h.decoy)
	if h.dir != "" {
		w.call.Dir = inner.dir
	}
	w.call.Exact = w.call.Exact && !m.is(opaque|unnamed|foreign)
}

func (w *writer) add(m choice, l layout) {
	w.use(m, w.at)
	w.layers = append(w.layers, layer{m, l})
}

// A subject is the run of a command's words that a mark is about.
type subject struct {
	command  *Command
	from, to int
}

// fill returns the layout with each ⟨name⟩ replaced, if all the values exist.
func (s subject) fill(l layout) (layout, bool) {
	ok := l.holes[0].decoy == Text || s.decoy() != ""
	expand := func(text string) string {
		var out strings.Builder
		for {
			before, rest, found := strings.Cut(text, "⟨")
			out.WriteString(before)
			if !found {
				return out.String()
			}
			var name string
			name, text, _ = strings.Cut(rest, "⟩")
			value, exists := s.value(name)
			out.WriteString(value)
			ok = ok && exists
		}
	}
	h := l.holes[0]
	h.spelling = expand(h.spelling)
	filled := layout{[]string{expand(l.texts[0]), expand(l.texts[1])}, []hole{h}}
	return filled, ok
}

// decoy returns the word that, in the subject's place, gives the opposite verdict.
func (s subject) decoy() string {
	c := s.command
	if c.twin == nil || s.from != c.key || s.to != s.from+1 || c.supply() != nil || !isSimple(c.twin.Argv[c.key]) {
		return ""
	}
	return c.twin.Argv[c.key]
}

// value returns the text for ⟨name⟩, and whether the subject has such a value.
func (s subject) value(name string) (string, bool) {
	words := s.command.Argv[s.from:s.to]
	first, bare := words[0], allSimple(words)
	half, echoes := len(first)/2, bare && strings.Trim(first, "-neE") != ""
	body := s.command.Stdin + s.command.file.Text
	switch name, operand, _ := strings.Cut(name, " "); name {
	case "word": // quoted where it must be
		return strings.Join(quote(words...), " "), true
	case "bare":
		return strings.Join(words, " "), bare
	case "echo": // which echo prints as it is
		return strings.Join(words, " "), echoes
	case "joined":
		return strings.Join(words, operand), bare && len(words) > 1 && !strings.Contains(strings.Join(words, ""), operand)
	case "sq", "dq", "ansi", "doc", "raw": // which $(...) also leaves whole
		return encode(name, first), first != "" && !strings.HasSuffix(first, "\n") && !strings.Contains(first, "EOF")
	case "left":
		return first[:half], bare && half > 0
	case "right":
		return first[half:], bare && half > 0 && first[half] != '=' // zsh expands =name
	case "upper":
		return strings.ToUpper(first), bare && first == strings.ToLower(first)
	case "length":
		return strconv.Itoa(len(first)), bare
	case "code": // with its first byte as an escape, in the given format
		if !bare || len(first) < 2 {
			return "", false
		}
		return fmt.Sprintf(operand, first[0]) + first[1:], true
	case "decoy":
		if decoy := s.decoy(); decoy != "" {
			return decoy, true
		}
		return "other", true
	case "is": // nothing, but only for one of the given words
		return "", slices.Contains(strings.Split(operand, ","), first)
	case "element": // nothing, but not for what ksh reads as an assignment in a=(...)
		return "", first != "" && (first[0] == '-' || !strings.Contains(first+s.decoy(), "="))
	case "apart": // nothing, but not for a flag that stands next to another
		flag := func(i int) bool {
			return i >= 0 && i < len(s.command.Argv) && strings.HasPrefix(s.command.Argv[i], "-")
		}
		afterAlias := strings.Contains(strings.Join(s.command.Argv[:s.from], " "), "alias.") // which may end in one
		return "", !flag(s.from) || !flag(s.from-1) && !flag(s.to) && !afterAlias
	case "not": // nothing, but not for one of the given words
		return "", !slices.Contains(strings.Split(operand, ","), first)
	case "filled": // nothing, but not if a word is empty
		return "", !slices.Contains(words, "")
	case "once": // nothing, but not for a word that another refers to
		return "", strings.Count(strings.Join(s.command.Argv, " "), first) == 1
	case "operand": // nothing, but not for the program's name
		return "", s.from > 0
	case "without": // nothing, but only for words that lack the given characters
		return "", !strings.ContainsAny(strings.Join(words, ""), operand)
	case "body": // the input or the file, less its last newline
		return encode(operand, strings.TrimSuffix(body, "\n")), true
	case "line": // the same, where it is one line that echo prints as it is
		return encode(operand, strings.TrimSuffix(body, "\n")), strings.Count(body, "\n") == 1 && !strings.Contains(body, `\`)
	case "file":
		return s.command.file.Path, true
	}
	panic("gen: unknown value " + name)
}
