package shim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/shgate/shgate/gate/config"
	"github.com/shgate/shgate/gate/internal/repo"
)

// hopsVariable counts how often one call has come through the shim. Another
// wrapper on PATH may hand it back, taking the shim for the real program.
const hopsVariable = "SHGATE_SHIM_HOPS"

const maxHops = 16

// next returns the program to run and its environment. That is the first one
// after the shim on PATH, and one further for each time the call has come back.
func next(name string, args []string, env config.Env) (program string, onward []string, err error) {
	id := repo.Digest(name+"\x00"+strings.Join(args, "\x00")) + ":"
	hops := 0
	if count, same := strings.CutPrefix(env.Get(hopsVariable), id); same {
		hops, _ = strconv.Atoi(count) // anything else counts as none
	}
	var before, after []string
	passed := false
	for path, shim := range repo.Programs(name, env) {
		switch {
		case shim:
			passed = true
		case passed:
			after = append(after, path)
		default:
			before = append(before, path)
		}
		if len(after) > hops {
			break
		}
	}
	programs := append(after, before...)
	if len(programs) == 0 || hops < 0 || hops > maxHops {
		return "", nil, fmt.Errorf("the real %s is not on PATH", name)
	}
	onward = slices.DeleteFunc(slices.Clone(env), func(v string) bool { return strings.HasPrefix(v, hopsVariable+"=") })
	return programs[min(hops, len(programs)-1)], append(onward, hopsVariable+"="+id+strconv.Itoa(hops+1)), nil
}
