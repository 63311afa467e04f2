// Package oracletest gives tests an oracle, a sandbox or a program, and skips
// them on a machine that lacks it. It imports oracle and oracle/sandbox.
package oracletest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/shgate/shgate/oracle"
	"github.com/shgate/shgate/oracle/sandbox"
)

// Missing skips a test for want of something on this machine. With CI or
// SHGATE_REQUIRE set it fails the test instead.
func Missing(t testing.TB, why string) {
	t.Helper()
	lack(t, why)
	t.Skip(why)
}

func lack(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" || os.Getenv("SHGATE_REQUIRE") != "" {
		t.Fatalf("required in CI: %s", why)
	}
	note(t, why)
}

// note adds a line to the file $SHGATE_SKIPPED for make test to print, since
// go test is silent about skips.
func note(t testing.TB, why string) {
	t.Helper()
	if list := os.Getenv("SHGATE_SKIPPED"); list != "" {
		f, err := os.OpenFile(list, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
		if err == nil {
			cause, _, _ := strings.Cut(why, "\n")
			_, err = fmt.Fprintf(f, "%s: %s\n", t.Name(), cause)
			err = errors.Join(err, f.Close())
		}
		if err != nil {
			t.Error(err)
		}
	}
}

// Program returns the path of an installed program.
func Program(t testing.TB, name string) string {
	t.Helper()
	file, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" is not installed")
	}
	return file
}

// Open opens an oracle until the test ends. With no shells in opts it takes
// those of the usual five that exist; in CI all must. Landlock will do, except
// for [oracle.Options.StubOthers].
func Open(t testing.TB, opts oracle.Options) *oracle.Oracle {
	t.Helper()
	if len(opts.Shells) == 0 {
		var missing []string
		opts.Shells, missing, _ = oracle.FindShells(nil)
		if len(missing) > 0 {
			lack(t, "went on without "+strings.Join(missing, ", "))
		}
	}
	opts.AllowLandlock = !opts.StubOthers
	o, err := oracle.Open(t.Context(), opts)
	keep(t, o, err)
	return o
}

// Sandbox opens a sandbox until the test ends.
func Sandbox(t testing.TB, cfg sandbox.Config) *sandbox.Sandbox {
	t.Helper()
	s, err := sandbox.Open(t.Context(), cfg)
	keep(t, s, err)
	return s
}

// NeedFull skips a test that Landlock cannot serve, unless bubblewrap works.
// CI on Landlock passes without such tests; SHGATE_REQUIRE insists on them.
func NeedFull(t testing.TB) {
	t.Helper()
	if Sandbox(t, sandbox.Config{AllowLandlock: true}).Full() {
		return
	}
	const why = "needs bubblewrap, and only Landlock works here"
	if os.Getenv("SHGATE_REQUIRE") != "" {
		t.Fatal(why)
	}
	note(t, why)
	t.Skip(why)
}

func keep(t testing.TB, opened io.Closer, err error) {
	t.Helper()
	if errors.Is(err, sandbox.ErrUnavailable) {
		if s, weakErr := sandbox.Open(t.Context(), sandbox.Config{AllowLandlock: true}); weakErr == nil {
			s.Close()
			NeedFull(t)
		}
		Missing(t, err.Error())
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := opened.Close(); err != nil {
			t.Error(err)
		}
	})
}
