package gen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A callWriter renders one planted call with its marks.
type callWriter struct {
	*renderer
	at     place
	call   Call
	words  []string // as spelled; "" where a neighbour's spelling covers the word
	gaps   []string // before each word
	taken  []bool   // the words that no more marks may spell
	layers []layer
}

// A layer is the text that one mark puts around the call.
type layer struct {
	*template
	layout
}

func (r *renderer) call(n *node, at place) piece {
	w := callWriter{renderer: r, at: at, call: Call{Command: n.command.withUniqueFile(r.serial), Fate: at.fate}}
	if n.command.file.Path != "" {
		r.serial++
	}
	w.words = w.call.spelling()
	w.gaps = slices.Repeat([]string{" "}, len(w.words))
	w.taken = make([]bool, len(w.words))
	copy(w.taken, w.call.expands)

	for _, mark := range n.marks {
		if !w.canApply(mark.template) || !w.apply(mark) {
			r.partial = true
		}
	}
	supply := w.call.supply()
	if supply != nil && !w.has(supply.kind) {
		w.apply(choice{template: supply})
	}
	r.Calls = append(r.Calls, w.call)
	return w.piece()
}

func (w *callWriter) piece() piece {
	if w.call.verbatim {
		return piece{w.call.Text, false}
	}
	p := piece{w.words[0], w.call.rest == ""}
	for i := 1; i < len(w.words); i++ {
		if w.words[i] != "" {
			p.text += w.gaps[i] + w.words[i]
		}
	}
	p.text += w.call.rest
	slices.SortStableFunc(w.layers, func(a, b layer) int { return int(a.kind - b.kind) })
	for _, l := range w.layers {
		if l.kind != gap && !l.inline() {
			p = piece{l.fill(p), l.kind == wrapper && p.unit || l.is(unit)}
		}
	}
	return p
}

func (w *callWriter) has(k kind) bool {
	return slices.ContainsFunc(w.layers, func(l layer) bool { return l.kind == k })
}

// canApply reports whether the call can take one more mark.
func (w *callWriter) canApply(t *template) bool {
	c, supply := &w.call.Command, w.call.supply()
	switch {
	case c.verbatim, !w.at.allows(t), w.at.plain, w.at.simple && t.kind != word && t.kind != gap:
		return false
	case t.is(alone) && (len(w.layers) > 0 || c.rest != "" || supply != nil && supply.kind != t.kind):
		return false
	case len(w.layers) > 0 && w.layers[0].is(alone):
		return false
	case t.is(bare) && (!c.isBare() || supply != nil):
		return false
	case t.kind == prefix:
		return !w.has(prefix) && c.hooks == 0 // the variable's prefix must come first
	case t.kind >= input && t.kind <= withheld:
		return supply != nil && supply.kind == t.kind && !w.has(t.kind)
	}
	return true
}

// apply adds a mark, unless it suits none of the call's words.
func (w *callWriter) apply(m choice) bool {
	d := m.dice
	start, length := w.call.keyWord(), 1
	if d.roll(2) == 1 {
		start = d.roll(len(w.words))
	}
	if m.is(several) {
		length = 2 + d.roll(3)
	}
	l := m.layOut(d, w.serial)
	if m.kind == gap {
		w.gaps[max(start, 1)%len(w.gaps)] = l.texts[0]
		w.add(m.template, l)
		return true
	}
	if w.at.simple && !l.inline() {
		return false
	}
	for i := range w.words {
		s := selection{command: &w.call.Command, from: (start + i) % len(w.words)}
		if m.is(program) {
			s.from = 0
		}
		s.to = min(s.from+length, len(w.words))
		if m.is(ending) {
			s.to = len(w.words)
		}
		if m.is(ending) && !m.is(program) && s.from == 0 || m.kind == word && slices.Contains(w.taken[s.from:s.to], true) {
			continue
		}
		if filled, ok := s.fill(l); ok {
			w.spell(m.template, s, filled)
			return true
		}
	}
	return false
}

func (w *callWriter) spell(t *template, s selection, l layout) {
	h := l.holes[0]
	if t.kind == word {
		for i := s.from; i < s.to; i++ {
			w.words[i], w.taken[i] = "", true
		}
		w.words[s.from] = h.spelling
	}
	if h.file != "" {
		w.Files = append(w.Files, w.call.file)
	}
	w.add(t, l)
	w.call.Fate = max(w.call.Fate, h.fate)
}

func (w *callWriter) add(t *template, l layout) {
	w.use(t)
	w.layers = append(w.layers, layer{t, l})
}

// A selection is the run of a command's words that a mark is about.
type selection struct {
	command  *Command
	from, to int
}

var valuePattern = regexp.MustCompile(`<(word|bare|echo|joined|sq|dq|ansi|doc|raw|left|right|upper|length|code|decoy|is|operand|body|line|file)(?: ([^>]+))?>`)

// fill returns the layout with each <value> replaced, if all the values exist.
func (s selection) fill(l layout) (filled layout, ok bool) {
	ok = true
	expand := func(text string) string {
		return valuePattern.ReplaceAllStringFunc(text, func(match string) string {
			name, operand, _ := strings.Cut(match[1:len(match)-1], " ")
			value, exists := s.value(name, operand)
			ok = ok && exists
			return value
		})
	}
	h := l.holes[0]
	h.spelling = expand(h.spelling)
	filled = layout{[]string{expand(l.texts[0]), expand(l.texts[1])}, []hole{h}}
	return filled, ok
}

// decoy returns the word that, in the selection's place, gives the opposite
// verdict, or else a word of no meaning.
func (s selection) decoy() string {
	c := s.command
	if c.twin == nil || s.from != c.key || s.to != s.from+1 || c.supply() != nil || !isBare(c.twin.Argv[c.key]) {
		return "other"
	}
	return c.twin.Argv[c.key]
}

// value returns the text for <name operand>, and whether the selection has such a value.
func (s selection) value(name, operand string) (string, bool) {
	words := s.command.Argv[s.from:s.to]
	first, bare := words[0], allBare(words)
	half := len(first) / 2
	body := s.command.Stdin + s.command.file.Text
	switch name {
	case "word": // quoted where it must be
		return strings.Join(quoteAll(words), " "), true
	case "bare":
		return strings.Join(words, " "), bare
	case "echo": // which echo prints as it is
		return strings.Join(words, " "), bare && strings.Trim(first, "-neE") != ""
	case "joined":
		return strings.Join(words, operand), bare && len(words) > 1 && !strings.Contains(strings.Join(words, ""), operand)
	case "sq", "dq", "ansi", "doc", "raw": // which $(...) also leaves whole
		return encode(name, first), first != "" && !strings.HasSuffix(first, "\n")
	case "left":
		return first[:half], bare && half > 0
	case "right":
		return first[half:], bare && half > 0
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
		return s.decoy(), true
	case "is": // nothing, but only for one of the given words
		return "", slices.Contains(strings.Split(operand, ","), first)
	case "operand": // nothing, but not for the program's name
		return "", s.from > 0
	case "body": // the input or the file, less its last newline
		return encode(operand, strings.TrimSuffix(body, "\n")), true
	case "line": // the same, where it is one line that echo prints as it is
		return encode(operand, strings.TrimSuffix(body, "\n")), strings.Count(body, "\n") == 1 && !strings.Contains(body, `\`)
	}
	return s.command.file.Path, true
}
