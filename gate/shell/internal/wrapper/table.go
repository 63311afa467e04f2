package wrapper

import "github.com/shgate/shgate/gate/call"

// A row describes a wrapper. Lists of names are divided by spaces. An option in
// none of its lists is followed both with a value and without, so a row need not
// be complete.
type row struct {
	names string
	verbs string // the subcommands that run a command, if it has subcommands
	own   string // first words that are subcommands, where a verb is optional

	short, long string // options that take a value, as in a [getopt.Spec]
	flags       string // options that take none
	idle        string // options with which it runs nothing
	chdir       string // options that name the directory
	script      string // options whose value is run by a shell
	shell       string // options with which, given no command, it starts a shell; "*" for any

	operand  bool // a word stands between the options and the command
	optional bool // that word may be left out
	dashes   bool // the command stands after "--"
	assigns  bool // NAME=value words may come first
	joins    bool // the command's words are joined and run by a shell
	packages bool // the command may be named by its package and version
	talks    bool // it changes the command's output
}

var table = [...]row{
	{names: "env", short: "uCSPa", long: "unset chdir split-string argv0", flags: "i v 0 ignore-environment", assigns: true, chdir: "C chdir"},
	{names: "sudo", short: "CDghpRrTtUu", long: "chdir group user", flags: "A b E H i k n P S s preserve-env",
		assigns: true, chdir: "D chdir", shell: "s i shell login", idle: "l list v validate e edit K V"},
	{names: "doas", short: "u", flags: "n s", shell: "s", idle: "C L"},
	{names: "su runuser", short: "cgGsuw", long: "command session-command group shell user", script: "c command session-command",
		dashes: true, operand: true, shell: "*"},
	{names: "time", short: "fo", long: "format output", flags: "p v a l", idle: "V"},
	{names: "timeout gtimeout", short: "ks", long: "kill-after signal", flags: "v foreground preserve-status", operand: true},
	{names: "nice", short: "n", long: "adjustment", flags: "0 1 2 3 4 5 6 7 8 9"},
	{names: "ionice", short: "cnpPu", idle: "p P u"},
	{names: "chrt taskset", operand: true, optional: true, idle: "p pid"},
	{names: "command", flags: "p", idle: "v V"},
	{names: "nohup setsid", flags: "f w c"},
	{names: "busybox unbuffer chronic catchsegv fakeroot eatmydata torsocks tsocks nocache numactl pkexec linux32 linux64 tini dumb-init " +
		"valgrind firejail caffeinate strace ltrace xvfb-run proxychains proxychains4 sshpass retry dotenv arch entr"},
	{names: "setpriv", idle: "d dump"},
	{names: "prlimit", short: "poc?d?e?f?i?l?m?n?q?r?s?t?u?v?x?y?", idle: "p pid"},
	{names: "unshare", short: "w", long: "wd", chdir: "w wd"},
	{names: "systemd-run", long: "working-directory", chdir: "working-directory", talks: true},
	{names: "setarch gosu su-exec faketime", operand: true, optional: true},
	{names: "stdbuf gstdbuf", short: "ioe", long: "input output error"},
	{names: "flock", short: "wEc", long: "command", flags: "n s x u o", operand: true, script: "c command"},
	{names: "watch", short: "nqd?", long: "interval", flags: "x exec t g e", joins: true, talks: true},
	{names: "script", short: "c", long: "command", flags: "q e a f", operand: true, optional: true, script: "c command", shell: "*", talks: true},
	{names: "ssh-agent", idle: "k c s"},
	{names: "rtk", verbs: "proxy err test summary", talks: true},
	{names: "rtk", talks: true},
	{names: "mise rtx", verbs: "exec x", short: "cC", long: "command cd", dashes: true, script: "c command", chdir: "C cd"},
	{names: "direnv", verbs: "exec", operand: true},
	{names: "asdf pyenv rbenv nodenv bundle", verbs: "exec"},
	{names: "uv", verbs: "run tool", long: "directory", chdir: "directory", packages: true},
	{names: "poetry pipenv pdm hatch pixi rye devbox", verbs: "run", long: "directory", chdir: "directory"},
	{names: "conda mamba micromamba", verbs: "run", short: "np", long: "name prefix cwd", chdir: "cwd"},
	{names: "npm pnpm yarn bun", verbs: "exec x dlx", short: "cC", long: "call dir cwd", script: "c call", chdir: "C dir cwd", packages: true},
	{names: "pnpm yarn bun", short: "C", long: "dir cwd", chdir: "C dir cwd", talks: true,
		own: "add remove rm install i update up link ln unlink list ls why info view search test t run start patch pack publish init create help"},
	{names: "npx pnpx bunx", short: "cp", long: "call package", flags: "y yes", script: "c call", packages: true},
	{names: "uvx", packages: true},
	{names: "pipx", verbs: "run", packages: true},
	{names: "op doppler infisical dotenvx", verbs: "run", long: "command", script: "command", dashes: true},
	{names: "aws-vault", verbs: "exec", dashes: true},
	{names: "fish csh tcsh", short: "c", long: "command", script: "c command", dashes: true, shell: "*"}, // plain commands read alike
	{names: "sg", short: "c", operand: true, script: "c", joins: true},
	{names: "screen", short: "cehpsStT", flags: "d m D L", idle: "X r", talks: true},
	{names: "xcrun", idle: "f find"},
	{names: "nix-shell", long: "run command", script: "run command", dashes: true, shell: "*"},
}

// runsNothing reports whether a program takes its arguments as text, as names of
// files, or as subcommands of its own. The modelled tools need not be listed.
func runsNothing(program string) bool {
	return call.OneOf(program, `echo printf print logger say wall notify-send banner figlet toilet cowsay
		grep egrep fgrep rg ag ack ugrep pgrep pkill killall pidof ps history fc compgen complete
		man info help tldr cheat whatis apropos which whereis where type
		ls tree du stat file wc diff cmp less more bat fd locate
		apt apt-get apt-cache dpkg dnf yum apk pacman brew port jj hg svn aws gsutil gcloud az`)
}
