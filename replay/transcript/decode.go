package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	errUnknown  = errors.New("not a transcript of a known format")
	errDatabase = errors.New("an SQLite database, which can be read only as a plain file; name that file")
)

// decode calls use with the text of a transcript, uncompressed and in UTF-8.
func decode(in io.Reader, use func(text io.Reader) error) error {
	const maxLayers = 4 // an archive can hold itself
	for range maxLayers {
		buffered := bufio.NewReaderSize(in, 64)
		head, err := buffered.Peek(16)
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
		switch {
		case starts("\x1f\x8b"):
			if in, err = gzip.NewReader(buffered); err != nil {
				return err
			}
		case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"): // a frame, or a skippable one
			// With one goroutine, the decoder needs no closing.
			if in, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1)); err != nil {
				return err
			}
		case starts("\xff\xfe"), starts("\xfe\xff"):
			return use(transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)))
		case starts(sqliteMagic):
			return errDatabase
		default:
			return use(buffered)
		}
	}
	return errUnknown
}
