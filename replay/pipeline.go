package replay

import (
	"context"
	"sync"

	"github.com/shgate/shgate/replay/internal/outcome"
	"github.com/shgate/shgate/replay/transcript"
)

// A pipeline reads commands on one goroutine, judges them on several, and
// collects the results in the order of reading. Only a few batches are under
// way at a time, so memory does not grow with the input.
type pipeline struct {
	input   *input
	workers int
	// batchSize is the most commands that a worker takes at once.
	batchSize int
	judge     func(ctx context.Context, worker int, res *outcome.Result) error
	collect   func(res *outcome.Result)
}

const (
	fullBatch  = 256       // commands, where judging one takes microseconds
	batchBytes = 256 << 10 // closes a batch of large commands early
)

type batch struct {
	results []outcome.Result
	bytes   int
	judged  chan int // how many of the results are complete
}

// run's error is the first one of judge, or the reason why ctx is done.
func (p pipeline) run(ctx context.Context) (counts transcript.Counts, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	todo, inOrder := make(chan *batch, 4*p.workers), make(chan *batch, 4*p.workers)
	var wg sync.WaitGroup
	wg.Go(func() {
		defer close(todo)
		defer close(inOrder)
		counts = p.produce(ctx, func(b *batch) {
			inOrder <- b
			todo <- b
		})
	})
	for worker := range p.workers {
		wg.Go(func() {
			for b := range todo {
				n, err := p.work(ctx, worker, b)
				if b.judged <- n; err != nil {
					fail(err)
				}
			}
		})
	}
	for b := range inOrder {
		for i := range <-b.judged {
			p.collect(&b.results[i])
		}
	}
	wg.Wait()
	return counts, context.Cause(ctx)
}

func (p pipeline) produce(ctx context.Context, send func(*batch)) transcript.Counts {
	var b *batch
	counts := p.input.read(ctx, func(c transcript.Command) {
		if b == nil {
			b = &batch{results: make([]outcome.Result, 0, p.batchSize), judged: make(chan int, 1)}
		}
		b.results, b.bytes = append(b.results, outcome.Result{Command: c}), b.bytes+len(c.Text)
		if len(b.results) == p.batchSize || b.bytes >= batchBytes {
			send(b)
			b = nil
		}
	})
	if b != nil {
		send(b)
	}
	return counts
}

func (p pipeline) work(ctx context.Context, worker int, b *batch) (judged int, err error) {
	for i := range b.results {
		if err := p.judge(ctx, worker, &b.results[i]); err != nil {
			return i, err
		}
	}
	return len(b.results), nil
}
