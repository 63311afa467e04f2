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
	var outline strings.Builder // the unquoted text, with a hole for each other part
	for _, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			outline.WriteString(lit.Value)
		} else {
			outline.WriteString(hole.Unknown)
		}
	}
	text := outline.String()
	count := strings.Count(text, "{")
	if count > 0 && strings.ContainsAny(in.src.TextOf(w), ",.") {
		in.dependsOnOptions()
	}
	if count > 0 && len(w.Parts) > 1 {
		in.rareIn(dialect.Ksh, "braces beside quotes or expansions")
	}
	if count == 0 || !strings.Contains(text, ",") && !strings.Contains(text, "..") || in.is(dialect.Dash) {
		return [][]syntax.WordPart{w.Parts}
	}
	if count > maxBraces {
		panic(tooDeep)
	}
	in.Spend(count * count)
	split := syntax.Word{Parts: slices.Clone(w.Parts)}
	syntax.SplitBraces(&split)
	words := in.unfold(split.Parts)
	for i, parts := range words {
		words[i] = in.rejoin(parts)
	}
	// Only bash expands braces before all else.
	if len(words) == 1 || len(w.Parts) > 1 || strings.ContainsAny(strings.TrimPrefix(text, "~/"), `~\`) || count != strings.Count(text, "}") {
		in.Rare("this brace expansion")
	}
	return words
}

// rejoin puts a word's literals together again. In bash they also join the name
// of a variable: $a{x,y} is $ax $ay.
func (in *interp) rejoin(parts []syntax.WordPart) (out []syntax.WordPart) {
	for _, part := range parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			out = append(out, part)
			continue
		}
		text := lit.Value
		var previous syntax.WordPart
		if len(out) > 0 {
			previous = out[len(out)-1]
		}
		switch p := previous.(type) {
		case *syntax.Lit:
			text, out = p.Value+text, out[:len(out)-1]
		case *syntax.ParamExp:
			more := leadingName(text)
			if p.Short && more != "" && p.Param != nil && syntax.ValidName(p.Param.Value) && in.is(dialect.Bash) {
				longer := *p
				longer.Param = &syntax.Lit{Value: p.Param.Value + more}
				text, out[len(out)-1] = text[len(more):], &longer
			}
		}
		if text != "" {
			out = append(out, &syntax.Lit{Value: text})
		}
	}
	if len(out) == 0 && !in.is(dialect.Bash) {
		return []syntax.WordPart{&syntax.SglQuoted{}} // only bash drops the empty word of {a,}
	}
	return out
}

// unfold returns the words of parts that hold braces.
func (in *interp) unfold(parts []syntax.WordPart) [][]syntax.WordPart {
	words := [][]syntax.WordPart{nil}
	for _, part := range parts {
		endings := [][]syntax.WordPart{{part}}
		if b, ok := part.(*syntax.BraceExp); ok && b.Sequence {
			endings = in.sequence(b)
			// Shells differ on steps, letters and leading zeros.
			if len(b.Elems) > 2 || !isNumber(b.Elems[0].Lit()) || !isNumber(b.Elems[1].Lit()) {
				in.Rare("this sequence")
			}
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
	} else if (padded(first) || padded(last)) && !in.is(dialect.Ksh) {
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	step := int64(1)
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

func padded(number string) bool {
	digits := strings.TrimPrefix(number, "-")
	return len(digits) > 1 && digits[0] == '0'
}
