package host

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"strings"
)

// sha256Hex returns a SHA-256 digest. Importing crypto/sha256 would have every
// hook call initialise a dozen packages, for what only init and doctor need.
func sha256Hex(data []byte) string {
	// The constants are the fractions of the roots of the first primes.
	var k [64]uint32
	var state [8]uint32
	fraction := func(x float64) uint32 { return uint32((x - math.Floor(x)) * (1 << 32)) }
	for i, n := 0, 2; i < len(k); n++ {
		divisor := 2
		for n%divisor != 0 {
			divisor++
		}
		if divisor < n {
			continue
		}
		if i < len(state) {
			state[i] = fraction(math.Sqrt(float64(n)))
		}
		k[i] = fraction(math.Cbrt(float64(n)))
		i++
	}
	padded := append(data[:len(data):len(data)], 0x80)
	for len(padded)%64 != 56 {
		padded = append(padded, 0)
	}
	padded = binary.BigEndian.AppendUint64(padded, uint64(len(data))*8)

	right := func(x uint32, n int) uint32 { return bits.RotateLeft32(x, -n) }
	for ; len(padded) > 0; padded = padded[64:] {
		var w [64]uint32
		v := state
		for i := range w {
			if i < 16 {
				w[i] = binary.BigEndian.Uint32(padded[4*i:])
			} else {
				x, y := w[i-15], w[i-2]
				w[i] = w[i-16] + (right(x, 7) ^ right(x, 18) ^ x>>3) + w[i-7] + (right(y, 17) ^ right(y, 19) ^ y>>10)
			}
			a, e := v[0], v[4]
			t1 := v[7] + (right(e, 6) ^ right(e, 11) ^ right(e, 25)) + (e&v[5] ^ ^e&v[6]) + k[i] + w[i]
			t2 := (right(a, 2) ^ right(a, 13) ^ right(a, 22)) + (a&v[1] ^ a&v[2] ^ v[1]&v[2])
			v = [8]uint32{t1 + t2, a, v[1], v[2], v[3] + t1, e, v[5], v[6]}
		}
		for i := range state {
			state[i] += v[i]
		}
	}
	var digest strings.Builder
	for _, word := range state {
		digest.WriteString(fmt.Sprintf("%08x", word))
	}
	return digest.String()
}
