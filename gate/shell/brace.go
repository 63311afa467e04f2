package shell

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
)

const (
	// maxBraces bounds the braces of one word; splitting them is quadratic.
	maxBraces = 2 * MaxNesting
	// maxSequence is the longest {1..n} that is counted out. Of a longer one
	// only the ends are known.
	maxSequence = 32
)

// braces returns the words that brace expansion makes of one.
func (in *interp) braces(w *syntax.Word) [][]syntax.WordPart {
	count, closed := 0, false
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			count += strings.Count(lit.Value, "{")
			closed = closed || strings.Contains(lit.Value, ",") || strings.Contains(lit.Value, "..")
		}
	}
	if count == 0 || !closed || in.is(dialect.Dash) {
		return [][]syntax.WordPart{w.Parts}
	}
	if count > maxBraces {
		panic(tooDeep)
	}
	in.Spend(count * count)
	if computesSequence(w.Parts) && in.is(dialect.Zsh|dialect.Ksh) {
		in.parts(nil, w.Parts, unquoted)
		return [][]syntax.WordPart{{&syntax.Lit{Value: hole.Unknown}}}
	}
	split := syntax.Word{Parts: slices.Clone(w.Parts)}
	syntax.SplitBraces(&split)
	words := in.unfold(split.Parts)
	for i, parts := range words {
		empty := !slices.ContainsFunc(parts, func(p syntax.WordPart) bool {
			lit, ok := p.(*syntax.Lit)
			return !ok || lit.Value != ""
		})
		if empty && !in.is(dialect.Bash) {
			words[i] = []syntax.WordPart{&syntax.SglQuoted{}} // only bash drops the empty word of {a,}
		}
	}
	return words
}

// computesSequence reports whether a word is like {1..$n}, which only some
// shells count out.
func computesSequence(parts []syntax.WordPart) bool {
	var outline strings.Builder
	for _, part := range parts {
		if lit, ok := part.(*syntax.Lit); ok {
			outline.WriteString(lit.Value)
		} else {
			outline.WriteString(hole.Unknown)
		}
	}
	inner, opened := strings.CutPrefix(outline.String(), "{")
	inner, closed := strings.CutSuffix(inner, "}")
	return opened && closed && !hole.Known(inner) && strings.Contains(inner, "..") && strings.Trim(hole.Strip(inner), "0123456789.-") == ""
}

func (in *interp) unfold(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings := [][]syntax.WordPart{{part}}
		if b, ok := part.(*syntax.BraceExp); ok && b.Sequence {
			endings = in.sequence(b)
		} else if ok {
			endings = nil
			for _, elem := range b.Elems {
				endings = append(endings, in.unfold(elem.Parts)...)
			}
		}
		var longer [][]syntax.WordPart
		for _, word := range words {
			for _, ending := range endings {
				in.Spend(2 + len(word))
				longer = append(longer, slices.Concat(word, ending))
			}
		}
		words = longer
	}
	return words
}

func (in *interp) sequence(b *syntax.BraceExp) (words [][]syntax.WordPart) {
	add := func(text string) { words = append(words, []syntax.WordPart{&syntax.Lit{Value: text}}) }
	first, last := b.Elems[0].Lit(), b.Elems[1].Lit()
	from, err := strconv.ParseInt(first, 10, 32)
	to, _ := strconv.ParseInt(last, 10, 32)
	format := "%d"
	if err != nil && len(first) == 1 && len(last) == 1 {
		from, to, format = int64(first[0]), int64(last[0]), "%c"
	} else if (len(first) > 1 && first[0] == '0' || len(last) > 1 && last[0] == '0') && !in.is(dialect.Ksh) {
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	step := int64(1)
	if len(b.Elems) > 2 {
		n, _ := strconv.ParseInt(b.Elems[2].Lit(), 10, 32)
		step = max(n, -n, 1)
	}
	if from > to {
		step = -step
	}
	count := (to-from)/step + 1
	for i := range min(count, maxSequence) {
		if count > maxSequence && i == 1 {
			add(hole.Unknown)
			add(fmt.Sprintf(format, from+(count-1)*step))
			break
		}
		add(fmt.Sprintf(format, from+i*step))
	}
	return words
}
