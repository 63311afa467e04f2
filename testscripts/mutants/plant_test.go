//go:build bench

package main

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/shgate/shgate/testscripts/mutants/probe"
)

func TestOneBuildServesEachFault(t *testing.T) {
	t.Chdir("../..")
	const program = "testscripts/mutants/testdata/subject"
	sites, err := findSites(t.Context(), []string{program})
	if err != nil {
		t.Fatal(err)
	}
	drawn, dir := draw(sites, 9, 1), t.TempDir()
	if err := build(t.Context(), dir, switches(drawn), "./"+program); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, fault := range []string{"", "1", "2"} {
		cmd := exec.Command(dir + "/subject")
		cmd.Env = append(os.Environ(), probe.FaultVariable+"="+fault)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, string(out))
	}
	slices.Sort(got[1:])
	if want := []string{"ab", "a", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
