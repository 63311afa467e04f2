package gen

import (
	"encoding/binary"
	"math/rand/v2"
)

// seeded is a source for one case of one seed. Unlike the source of math/rand,
// which gopter takes, it costs nothing to start.
type seeded struct{ *rand.ChaCha8 }

func newSeeded(seed int64, n int) seeded {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], uint64(seed))
	binary.LittleEndian.PutUint64(key[8:], uint64(n))
	return seeded{rand.NewChaCha8(key)}
}

func (s seeded) Int63() int64 { return int64(s.Uint64() >> 1) }
func (seeded) Seed(int64)     {}

// A byteSource spends two of a fuzzer's bytes on each choice, then gives zeros.
type byteSource struct{ data []byte }

// Int63 puts the bytes where Intn looks, in the high half, and in the low half
// too. The top bits stay clear, or Intn would reject the value and draw again.
func (s *byteSource) Int63() int64 {
	var two [2]byte
	s.data = s.data[copy(two[:], s.data):]
	n := int64(binary.LittleEndian.Uint16(two[:]))
	return n<<32 | n
}

func (*byteSource) Seed(int64) {}
