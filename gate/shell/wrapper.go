package shell

import (
	"slices"
	"strings"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/getopt"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// A wrapper is a program that runs its arguments as a command. Its options are
// given as for [getopt.Parse]; lists of names are divided by spaces.
type wrapper struct {
	names    string
	verbs    string // the subcommands that run a command, if it has subcommands
	short    string // options that take a value
	long     string
	operands int    // words between the options and the command
	dashes   bool   // the command stands after "--"
	assigns  bool   // NAME=value words may come first
	chdir    string // options that name the directory
	script   string // options whose value is run by a shell
	joins    bool   // the command's words are joined and run by a shell
	single   bool   // so is a command of one word
	idle     string // options with which it runs nothing
	talks    bool   // it changes the command's output
}

var wrappers = [...]wrapper{
	{names: "env", short: "uCSPa", long: "unset chdir split-string argv0", assigns: true, chdir: "C chdir"},
	{names: "sudo", short: "CDghpRrTtUu", long: "close-from chdir group host prompt chroot role command-timeout type other-user user",
		assigns: true, chdir: "D chdir", idle: "l list v validate e edit K V"},
	{names: "doas", short: "uC", idle: "C L"},
	{names: "su runuser", short: "cgGsuw", long: "command group shell user", script: "c command", dashes: true},
	{names: "time", short: "fo", long: "format output", idle: "V"},
	{names: "timeout gtimeout", short: "ks", long: "kill-after signal", operands: 1},
	{names: "nice", short: "n", long: "adjustment"},
	{names: "ionice", short: "cnpPu", long: "class classdata", idle: "p P u"},
	{names: "chrt taskset", operands: 1, idle: "p pid"},
	{names: "nohup setsid busybox unbuffer chronic command catchsegv fakeroot eatmydata torsocks tsocks nocache", idle: "v V"},
	{names: "setpriv", long: "reuid regid ruid euid rgid egid groups inh-caps ambient-caps bounding-set securebits pdeathsig", idle: "d dump"},
	{names: "prlimit", short: "poc?d?e?f?i?l?m?n?q?r?s?t?u?v?x?y?", long: "pid output", idle: "p pid"},
	{names: "unshare", short: "RwSG", long: "root wd setuid setgid map-user map-group propagation setgroups", chdir: "w wd"},
	{names: "numactl", short: "imNCp", long: "interleave membind cpunodebind physcpubind preferred"},
	{names: "systemd-run", short: "upEM", long: "unit property setenv machine description slice uid gid nice working-directory", chdir: "working-directory", talks: true},
	{names: "pkexec", long: "user"},
	{names: "setarch gosu su-exec faketime", operands: 1},
	{names: "linux32 linux64 tini dumb-init valgrind firejail"},
	{names: "stdbuf gstdbuf", short: "ioe", long: "input output error"},
	{names: "caffeinate", short: "tw"},
	{names: "flock", short: "wEc", long: "wait timeout conflict-exit-code command", operands: 1, script: "c command"},
	{names: "watch", short: "nqd?", long: "interval equexit", joins: true, talks: true},
	{names: "script", short: "cEIOBTmo", long: "command", operands: 1, script: "c command", talks: true},
	{names: "strace ltrace", short: "abeEIoOpPsSuUX", long: "output trace"},
	{names: "xvfb-run", short: "efnpsw", long: "error-file auth-file server-num server-args wait"},
	{names: "proxychains proxychains4", short: "f"},
	{names: "sshpass", short: "pfdP"},
	{names: "ssh-agent", short: "aEPt", idle: "k c s"},
	{names: "retry", short: "dtuw", long: "delay times until while"},
	{names: "rtk", verbs: "proxy err test summary", talks: true},
	{names: "rtk", talks: true},
	{names: "mise rtx", verbs: "exec x", short: "cCjE", long: "command cd jobs env", dashes: true, script: "c command", chdir: "C cd"},
	{names: "direnv", verbs: "exec", operands: 1},
	{names: "asdf pyenv rbenv nodenv bundle", verbs: "exec"},
	{names: "uv poetry pipenv pdm hatch pixi rye devbox", verbs: "run", short: "pe", long: "with python project directory env-file extra group package environment", chdir: "directory"},
	{names: "conda mamba micromamba", verbs: "run", short: "np", long: "name prefix cwd", chdir: "cwd"},
	{names: "npm pnpm yarn", verbs: "exec", short: "cC", long: "call dir filter package", script: "c call", chdir: "C dir"},
	{names: "npx", short: "cp", long: "call package", script: "c call"},
	{names: "op doppler infisical dotenvx", verbs: "run", long: "command", script: "command", dashes: true},
	{names: "aws-vault", verbs: "exec", dashes: true},
	{names: "dotenv", short: "ecv"},
	{names: "fish csh tcsh", short: "c", long: "command", script: "c command", dashes: true}, // plain commands read alike
	{names: "sg", short: "c", operands: 1, script: "c", joins: true},
	{names: "tmux", verbs: "send-keys send", short: "tNLS", joins: true, talks: true},
	{names: "tmux", verbs: "new-session new new-window neww split-window splitw run-shell run", short: "cefFlnstxyLS", chdir: "c", single: true, talks: true},
	{names: "screen", short: "cehpsStT", idle: "X r", talks: true},
	{names: "arch entr bunx"},
	{names: "xcrun", long: "sdk toolchain", idle: "f find"},
	{names: "nix-shell", long: "run command", script: "run command", dashes: true},
}

// wrapped runs the command that a program is given, if it is a wrapper.
func (in *interp) wrapped(program string, args []hole.Field) (state.Worlds, bool) {
	switch program {
	case "git", "gh":
		return nil, false
	case "xargs", "gxargs":
		return in.xargs(args), true
	case "parallel":
		return in.parallel(args), true
	case "find", "gfind":
		return in.findExec(args), true
	case "nix":
		if i := slices.IndexFunc(args, func(f hole.Field) bool { return call.OneOf(f.Text, "-c --command") }); i >= 0 {
			return in.runWrapped(&wrapper{}, args[i+1:]), true
		}
	}
	for _, w := range in.wrappersNamed(program) {
		if w.verbs == "" {
			return in.runWrapped(w, args), true
		}
		if _, rest := getopt.Parse(args, w.short, w.long); len(rest) > 0 && call.OneOf(rest[0].Text, w.verbs) {
			return in.runWrapped(w, slices.Concat(args[:len(args)-len(rest)], rest[1:])), true
		}
	}
	for _, name := range in.opts.Wrappers {
		if name == program {
			return in.userWrapper(args), true
		}
	}
	return nil, false
}

// wrappersNamed searches the table, once for each name in a long command.
func (in *interp) wrappersNamed(program string) []*wrapper {
	found, searched := in.wrappers[program]
	if searched {
		return found
	}
	for i := range wrappers {
		if call.OneOf(program, wrappers[i].names) {
			found = append(found, &wrappers[i])
		}
	}
	if in.overSoftBudget() {
		put(&in.wrappers, program, found)
	}
	return found
}

// userWrapper follows a wrapper whose options are not known. Its command is
// taken to start at the first word that names a watched program or a shell.
func (in *interp) userWrapper(args []hole.Field) state.Worlds {
	i := slices.IndexFunc(args, func(f hole.Field) bool {
		base := baseName(f.Text)
		return in.watches(base, false) || dialect.Named(base) != 0
	})
	return in.runWrapped(&wrapper{assigns: true, talks: true}, args[max(i, 0):])
}

func (in *interp) runWrapped(w *wrapper, args []hole.Field) state.Worlds {
	return in.inSubprocess(func() state.Worlds {
		opts, command := w.read(args)
		if opts.Has("help", "version") || opts.Has(strings.Fields(w.idle)...) {
			return in.done(in.opaque(nil))
		}
		if dir, ok := opts.Value(strings.Fields(w.chdir)...); ok {
			in.set(state.KeyDir, state.WorkDir(in.abs(dir)))
		}
		if w.names == "env" {
			command = in.envOptions(opts, command)
		}
		for w.assigns && len(command) > 0 && strings.Contains(command[0].Text, "=") {
			name, text, _ := strings.Cut(command[0].Text, "=")
			in.setVar(name, &state.Variable{Text: text, Attrs: state.Exported})
			command = command[1:]
		}
		if w.talks || len(command) == 0 {
			in.write(hole.Unknown)
			in.set(state.KeyStdout, nil)
		}
		if text, ok := opts.Value(strings.Fields(w.script)...); ok {
			return in.shellText(text).WithStatus(status.Unknown)
		}
		if w.joins && !opts.Has("x", "exec") || w.single && len(command) == 1 {
			return in.shellText(hole.Join(command, " ")).WithStatus(status.Unknown)
		}
		return in.run(command, onlyPrograms).WithStatus(status.Unknown)
	})
}

// read divides a wrapper's arguments into its options and the command.
func (w *wrapper) read(args []hole.Field) (getopt.Options, []hole.Field) {
	if w.dashes {
		end := slices.IndexFunc(args, func(f hole.Field) bool { return f.Text == "--" })
		if end < 0 {
			end = len(args)
		}
		opts, _ := getopt.ParseAnywhere(args[:end], w.short, w.long)
		return opts, args[min(end+1, len(args)):]
	}
	opts, rest := getopt.Parse(args, w.short, w.long)
	if w.operands > 0 {
		// flock takes -c after its file.
		more, command := getopt.Parse(rest[min(w.operands, len(rest)):], w.short, w.long)
		return append(opts, more...), command
	}
	return opts, rest
}

// envOptions applies the options that are env's alone.
func (in *interp) envOptions(opts getopt.Options, command []hole.Field) []hole.Field {
	if len(command) > 0 && command[0].Text == "-" {
		opts, command = append(opts, getopt.Option{Name: "i"}), command[1:]
	}
	for _, o := range opts {
		switch o.Name {
		case "i", "ignore-environment":
			for _, name := range in.envNames {
				if slices.ContainsFunc(in.w.Shell.Get(in.keys.Find(state.Variables, name)), state.InEnv) {
					in.unsetVar(name)
				}
			}
			for _, k := range in.exportedFunctions {
				in.set(k, nil)
			}
			in.setFlag(state.CleanEnv, true)
		case "u", "unset":
			in.unsetVar(o.Value)
		case "S", "split-string":
			if strings.Contains(o.Value, "${") {
				o.Value = in.document(o.Value)
			}
			more, words := getopt.Parse(slices.Concat(quotedWords(o.Value), command), "uCS", "")
			command = in.envOptions(slices.DeleteFunc(more, func(o getopt.Option) bool { return o.Name == "S" }), words)
		}
	}
	return command
}
