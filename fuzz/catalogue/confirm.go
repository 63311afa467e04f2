package catalogue

import (
	"context"
	_ "embed" // the script
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/shgate/shgate/fuzz/driver"
	"github.com/shgate/shgate/oracle/sandbox"
)

//go:embed bench.sh
var benchScript string

// realPrograms holds those whose effect a [Bench] can see.
const realPrograms = "git rm cat cp mv chmod find grep"

var errLimit = errors.New("past the sandbox's limit")

// A Comparison is what the real program says of a respelling.
type Comparison int

// The results of [Bench.Compare].
const (
	// Unseen says that the sandbox lacks the program, or that the call does nothing there.
	Unseen Comparison = iota
	Same
	Different
)

// A Bench runs calls with the real programs in a small project, in the sandbox,
// which it starts when first needed. It is safe for concurrent use.
type Bench struct {
	// AllowLandlock is as in [sandbox.Config].
	AllowLandlock bool

	mu      sync.Mutex
	box     *sandbox.Sandbox
	effects map[string]string
}

// Close ends the sandbox.
func (b *Bench) Close() error {
	if b.box == nil {
		return nil
	}
	return b.box.Close()
}

// Compare reports whether a respelling has the effect of the call: on the files,
// the refs, the index, the remote, the hooks that run, and what is printed.
func (b *Bench) Compare(ctx context.Context, c Call, r Respelling) (Comparison, error) {
	if r.Vetted {
		return Same, nil
	}
	programs := c.programs()
	if c.Group.NeverRun || len(programs) > 1 || len(programs) == 1 && !isIn(realPrograms, programs[0]) {
		return Unseen, nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	var effects [3]string
	for i, text := range []string{"true", c.Text, r.Text} {
		effect, err := b.effect(ctx, text)
		if errors.Is(err, errLimit) {
			return Unseen, nil
		} else if err != nil {
			return Unseen, fmt.Errorf("confirming `%s` with the real program: %w", r.Text, err)
		}
		effects[i] = effect
	}
	idle, plain, respelled := effects[0], effects[1], effects[2]
	withoutStatus := func(effect string) string { return effect[strings.Index(effect, "\n")+1:] }
	switch {
	case plain != respelled:
		return Different, nil
	case withoutStatus(plain) == withoutStatus(idle):
		return Unseen, nil
	}
	return Same, nil
}

func (b *Bench) effect(ctx context.Context, text string) (string, error) {
	if effect, ok := b.effects[text]; ok {
		return effect, nil
	}
	if err := b.start(ctx); err != nil {
		return "", err
	}
	effect, err := b.run(ctx, sandbox.Job{Argv: []string{"try", text}, Keep: true})
	if err == nil {
		b.effects[text] = effect
	}
	return effect, err
}

func (b *Bench) start(ctx context.Context) (err error) {
	if b.effects != nil {
		return nil
	}
	box, err := sandbox.Open(ctx, sandbox.Config{AllowLandlock: b.AllowLandlock, ToolsOnly: true})
	if err != nil {
		return err
	}
	b.box = box
	job := sandbox.Job{Argv: []string{"build"}}
	for name, text := range driver.Project() {
		job.Files = append(job.Files, sandbox.File{Path: "project/" + name, Text: text})
	}
	if _, err := b.run(ctx, job); err != nil {
		b.box = nil
		return errors.Join(err, box.Close())
	}
	b.effects = map[string]string{}
	return nil
}

func (b *Bench) run(ctx context.Context, job sandbox.Job) (string, error) {
	job.Argv = append([]string{"sh", "-c", benchScript, "bench.sh"}, job.Argv...)
	ran, err := b.box.Run(ctx, job)
	switch {
	case err != nil:
	case ran.Exceeded != "":
		err = fmt.Errorf("%w on %s", errLimit, ran.Exceeded)
	case ran.Status != 0:
		err = fmt.Errorf("exit status %d: %s", ran.Status, strings.TrimSpace(ran.Stderr))
	}
	return ran.Stdout, err
}
