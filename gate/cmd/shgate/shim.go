package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/internal/shim"
)

const shimUsage = `Usage:
  shgate shim install DIR
  shgate shim uninstall DIR

Puts git and gh in DIR, as links to this program. With DIR first on PATH, each
call of an agent is judged, also from make or a script, before the real program
runs. A person's calls go straight through, and so do calls in a repository with
no policy file and no claim.

Example:
  shgate shim install ~/.local/share/shgate/bin
  export PATH=~/.local/share/shgate/bin:$PATH
`

func runShim(args []string) error {
	flags := newFlags("shim", shimUsage)
	if err := parse(flags, args); err != nil {
		return err
	}
	verb := flags.Arg(0)
	if verb != "install" && verb != "uninstall" || flags.NArg() != 2 || flags.Arg(1) == "" {
		return misuse(flags, "expected install DIR or uninstall DIR")
	}
	dir, err := filepath.Abs(flags.Arg(1))
	if err != nil {
		return err
	}
	if verb == "uninstall" {
		n, err := shim.Uninstall(dir)
		fmt.Printf("removed %d links from %s\n", n, dir)
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if err := shim.Install(dir, self); err != nil {
		return err
	}
	fmt.Printf("installed git and gh in %s\nput it first on the agent's PATH:\n  export PATH=%s:\"$PATH\"\n", dir, call.Call{Args: call.Literal(dir)})
	fmt.Println("For Codex, which runs commands in a login shell, put that line at the end of your shell's profile.")
	return nil
}
