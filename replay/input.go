package replay

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/shgate/shgate/fuzz/report"
	"github.com/shgate/shgate/gate/quote"
	"github.com/shgate/shgate/gate/secret"
	"github.com/shgate/shgate/replay/internal/outcome"
	"github.com/shgate/shgate/replay/transcript"
)

var errNoCommand = errors.New("no command found")

// An input is the transcripts of one run.
type input struct {
	files []transcript.File
	stdin *bufio.Reader
	done  atomic.Int64 // files read to their end
}

func openInput(o options) (*input, error) {
	in, paths := &input{stdin: bufio.NewReader(os.Stdin)}, o.paths
	if len(paths) == 0 && in.piped() {
		paths = []string{transcript.Stdin}
	}
	var err error
	if len(paths) == 0 {
		var patterns []string
		if paths, patterns, err = transcript.Usual(); err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, fmt.Errorf("%w: no transcript is in the hosts' usual folders, so name a file or folder. Looked for\n  %s",
				errNoCommand, strings.Join(patterns, "\n  "))
		}
		fmt.Fprintf(os.Stderr, "Reading %s from the hosts' usual folders.\n", report.Plural(len(paths), "file"))
	}
	in.files, err = transcript.Find(paths, o.out)
	return in, err
}

// piped reports whether text is being given on standard input. Scripts and CI
// often leave an idle pipe there, so the wait for it is short.
func (in *input) piped() bool {
	const waitMillis = 2000
	info, err := os.Stdin.Stat()
	if err != nil || info.Mode()&os.ModeDevice != 0 {
		return false
	}
	ready, err := unix.Poll([]unix.PollFd{{Fd: 0, Events: unix.POLLIN}}, waitMillis)
	if ready == 0 && err == nil {
		return false
	}
	_, err = in.stdin.Peek(1)
	return err == nil
}

func (in *input) read(ctx context.Context, emit func(transcript.Command)) transcript.Counts {
	r := transcript.Reader{Emit: emit}
	for _, file := range in.files {
		if ctx.Err() == nil {
			r.ReadFile(ctx, file, in.stdin)
			in.done.Add(1)
		}
	}
	return r.Counts
}

// list prints the commands in a form that can be replayed.
func list(ctx context.Context, o options) error {
	in, err := openInput(o)
	if err != nil {
		return err
	}
	out, found := bufio.NewWriterSize(os.Stdout, 64<<10), false
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	p := pipeline{input: in, workers: o.workers, batchSize: fullBatch}
	p.judge = func(_ context.Context, _ int, res *outcome.Result) error {
		if !o.noMask {
			res.Text, res.Dir = secret.Mask(res.Text), secret.Mask(res.Dir)
		}
		return nil
	}
	p.collect = func(res *outcome.Result) {
		found = true
		_ = encoder.Encode(&res.Command) // out keeps the error for Flush
	}
	counts, err := p.run(ctx)
	warn(os.Stderr, counts)
	if err := errors.Join(err, out.Flush()); err != nil || found {
		return err
	}
	return errNoCommand
}

func warn(w io.Writer, counts transcript.Counts) {
	for _, u := range counts.UnreadLines {
		fmt.Fprintf(w, "%s:%d: unread: %s\n", quote.Text(u.File), u.Line, quote.Text(u.Why))
	}
	if more := counts.Unread - len(counts.UnreadLines); more > 0 {
		fmt.Fprintf(w, "and %s more unread\n", report.Count(more))
	}
}
