package doctor

import (
	"cmp"
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shgate/shgate/gate/host"
	"github.com/shgate/shgate/gate/internal/repo"
	"github.com/shgate/shgate/gate/quote"
)

// patience bounds the run of a program that should answer at once.
const patience = 20 * time.Second

func (d *doctor) checkShim() {
	installed := false
	for _, name := range [...]string{"git", "gh"} {
		var real, shim string
		for path, isShim := range repo.Programs(name, d.finder.Env) {
			switch {
			case isShim && shim == "" && real != "":
				d.say(Fail, "shim", "%s comes after %s on PATH, so it is never used", path, real)
				shim = path
			case isShim && shim == "":
				d.checkLoginShell(path)
				shim = path
			case !isShim && real == "":
				real = path
			}
		}
		installed = installed || shim != ""
		if real == "" && name == "git" {
			d.say(Fail, "git", "the real git is not on PATH")
		}
	}
	if !installed {
		d.say(Note, "shim", "not on PATH, so calls from make or other programs are not seen; shgate shim install DIR adds it")
	}
}

// checkLoginShell checks a shim that comes first on this PATH. Codex runs each
// command in a login shell, whose profile may set another.
func (d *doctor) checkLoginShell(shim string) {
	if slices.Contains(d.hosts, host.Codex) && host.CodexLoginShell(d.site) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		cmd := exec.CommandContext(ctx, cmp.Or(d.finder.Env.Get("SHELL"), "bash"), "-lc", "echo; command -v "+filepath.Base(shim))
		cmd.Env, cmd.WaitDelay = d.finder.Env, time.Second
		out, _ := cmd.Output() // a shell that fails finds no shim
		lines := strings.Split(strings.TrimSpace(string(out)), "\n")
		if found := lines[len(lines)-1]; !repo.IsShim(found) {
			d.say(Fail, "shim", "Codex runs commands in a login shell, which finds %s and not %s; "+
				"put export PATH=%s:\"$PATH\" at the end of your shell's profile, or allow_login_shell = false at the top of %s",
				cmp.Or(found, "nothing"), shim, quote.Word(filepath.Dir(shim)), host.CodexConfig(d.site.Getenv))
			return
		}
	}
	d.say(OK, "shim", "%s comes first on PATH", shim)
}
