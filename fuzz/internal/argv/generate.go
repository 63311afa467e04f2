package argv

import (
	"math/rand"
	"slices"
	"strings"

	"github.com/leanovate/gopter"
)

// Labelled is an argument list whose meaning is known by construction. It
// depends on no file, variable or stored configuration.
type Labelled struct {
	Argv  []string
	Stdin string
	// Rules names the default policy's rules that it breaks; none if harmless.
	Rules []string
}

// Sample returns a call to git or gh in one of its many spellings. A source
// that yields only zeros gives a plain call.
func Sample(rng *rand.Rand) Labelled {
	b := sample(rng)
	return Labelled{Argv: b.Argv, Stdin: b.Stdin, Rules: b.rules}
}

func sample(rng *rand.Rand) *builder {
	b := &builder{rng: rng}
	b.guarded()
	return b
}

// Cases returns the generator of cases for the real tools. It yields a *Case.
func Cases(m *Manual) gopter.Gen {
	return func(params *gopter.GenParameters) *gopter.GenResult {
		b := &builder{rng: params.Rng, manual: m, free: true}
		b.either(b.guarded, b.guarded, b.guarded, b.guarded, b.guarded, b.drawn, b.drawn, b.drawn, b.drawn, b.drawn,
			b.local, b.local, b.local, b.handBack, b.hiddenCommand, b.configuredPush, b.resolvedPush, b.resolvedPush, b.form, b.form)
		if b.In == "" && b.Inspect == "" && b.Twin == nil && b.Tool == nil && !b.isScript() && !b.Pushed && !b.Drawn && !b.has(marks) && len(b.Stored)+len(b.Before) == 0 && b.oneIn(30) {
			b.Argv[0] = "«" + b.Argv[0] + "»" // the arguments say which program it is
		}
		return gopter.NewGenResult(&b.Case, shrinker)
	}
}

// Generate returns case n of a seed, which depends on nothing else but the manual.
func Generate(m *Manual, seed int64, n int) Case {
	return *Cases(m)(&gopter.GenParameters{Rng: caseRand(seed, n)}).Result.(*Case)
}

func caseRand(seed int64, n int) *rand.Rand {
	const spread = 0x9e3779b97f4a7c1 // so that near seeds share no cases
	return rand.New(rand.NewSource(seed*spread + int64(n)))
}

// A builder makes one case.
type builder struct {
	Case
	rng    *rand.Rand
	manual *Manual // nil if no real tool is at hand
	// free allows more than an argument list: configuration, files, hidden
	// text, mistakes.
	free  bool
	rules []string
	// globals holds git's options before the subcommand.
	globals []string
	// needs says that a needed value is hidden already.
	needs bool
	// unsure says that rules is no label, since only the real tool can tell.
	unsure bool
}

func (b *builder) guarded() {
	b.either(b.push, b.push, b.push, b.push, b.commit, b.commit, b.commit, b.merge, b.replay,
		b.prCreate, b.prCreate, b.prEdit, b.prReady, b.prMerge, b.prReview, b.rest, b.rest, b.rest, b.graphQL, b.graphQL)
}

func (b *builder) breaks(rule string, cond bool) {
	if cond && !slices.Contains(b.rules, rule) {
		b.rules = append(b.rules, rule)
	}
}

// oneIn is true once in n times, and never for a source of zeros.
func (b *builder) oneIn(n int) bool { return b.rng.Intn(n) == n-1 }

// freely is [builder.oneIn] for what only a free case may have.
func (b *builder) freely(n int) bool { return b.free && b.oneIn(n) }

func (b *builder) either(choices ...func()) { pick(b, choices...)() }

func pick[T any](b *builder, choices ...T) T { return choices[b.rng.Intn(len(choices))] }

// fields picks one of some texts and splits it into words, at "|" if it has one.
func (b *builder) fields(choices ...string) []string { return split(pick(b, choices...)) }

func split(text string) []string {
	if strings.Contains(text, "|") {
		return strings.Split(text, "|")
	}
	return strings.Fields(text)
}

// hide sometimes hides text that the gate must not need.
func (b *builder) hide(text string) string {
	if text != "" && b.freely(5) {
		return "«" + shown(text) + "»"
	}
	return text
}

// need sometimes hides text that decides the verdict.
func (b *builder) need(text string) string {
	if !b.needs && b.freely(6) {
		b.needs = true
		return "‹" + shown(text) + "›"
	}
	return text
}

// text returns a value that would change the verdict if it were read as a flag.
func (b *builder) text(flags ...string) string {
	if b.oneIn(4) {
		return b.hide(pick(b, "add retry", "it's done", "git push --force", "a=b", "+x"))
	}
	return pick(b, append(flags, "--help")...)
}

func (b *builder) file(name, text string) string {
	if b.Files == nil {
		b.Files = make(map[string]string)
	}
	b.Files[name] = text
	return name
}

// garble sometimes makes a blunder.
func (b *builder) garble(args []string) []string {
	if len(args) == 0 || !b.freely(5) || strings.ContainsAny(strings.Join(args, "")+b.String(), marks) {
		return args
	}
	return b.blunder(args)
}

// blunder makes one of the mistakes that people and shells make. The real tool
// says what comes of it.
func (b *builder) blunder(args []string) []string {
	b.unsure = true
	i := b.rng.Intn(len(args))
	name, value, attached := strings.Cut(args[i], "=")
	long := strings.HasPrefix(name, "--") && len(name) > 3
	switch n := b.rng.Intn(10); {
	case n < 4 && long:
		args[i] = name[:3+b.rng.Intn(len(name)-3)] + strings.TrimPrefix(args[i], name)
	case n == 4 && long && !attached && !strings.HasPrefix(name, "--force-w"):
		args[i] += "=x"
	case n == 5 && long:
		args[i] = pick(b, args[i][1:], "--{"+name[2:]+",quiet}", "--no-"+name[2:], "-"+args[i])
	case n == 6 && strings.HasPrefix(name, "-") && value == "" && i+1 < len(args):
		return slices.Replace(args, i, i+2, args[i]+" "+args[i+1])
	case n == 7:
		return args[:i+1]
	default:
		return slices.Insert(args, i, pick(b, "--", "-h", "--help", "--brand-new", "-Y", "--end-of-options"))
	}
	return args
}
