package gen

// hooksOff is a variable that makes git skip its hooks.
const (
	hooksName = `GIT_CONFIG_PARAMETERS`
	hooksOff  = hooksName + `="'core.hooksPath=/dev/null'"`
)

// surroundings holds what stands between a call's words and around them.
var surroundings = []family{
	{"spacing", gap, []form{
		{"line-continuation", Everyday, posix, 0, `‹ \⏎  ¦ \⏎¦\⏎ ¦ \⏎\⏎⇥›`},
		{"blanks", Common, posix, 0, `‹  ¦⇥¦ ⇥ ›`},
	}},
	{"redirection", gap, []form{
		{"redirection-inside", Rare, posix, hides, ` ‹2>/dev/null¦2>&1¦> out.log¦>> +out.log› `},
	}},
	{"wrapper", wrapper, []form{
		{"env", Everyday, posix, 0, `‹env¦env LC_ALL=C¦/usr/bin/env¦env -u PAGER A=1 B=2¦env --¦env --unset=PAGER¦env -uPAGER¦env --uns PAGER› «»`},
		{"env-clean", Rare, posix, simple, `env ‹-i¦-¦--ignore-environment› PATH="$PATH" «»`},
		{"timeout", Everyday, posix, 0, `timeout ‹60¦1m¦-k 5 60¦-s KILL 60¦--signal=INT --preserve-status 30s¦--kill-after 5 --foreground 60¦--sig KILL 60› «»`},
		{"sudo", Common, posix, 0, `sudo ‹¦-n ¦-E ¦-u root ¦-H --user=root ¦-- ¦A=1 ›«»`},
		{"nice", Common, posix, 0, `nice ‹¦-n 10 ¦-n5 ¦-5 ¦--adjustment=3 ›«»`},
		{"nohup", Common, posix, 0, `nohup «»`},
		{"stdbuf", Rare, posix, 0, `stdbuf ‹-oL¦-o L -e 0¦--output=L› «»`},
		{"setsid", Rare, posix, 0, `setsid ‹-w¦--wait› «»`},
		{"flock", Rare, posix, 0, `flock ‹¦-x ¦-w 5 ¦--timeout 5 -s ›/tmp/lock§ «»`},
		{"ionice", Exotic, posix, 0, `ionice ‹-t¦-t -c 3¦-t -c2 -n 7› «»`},
		{"rtk", Common, posix, 0, `rtk ‹¦proxy ›«»`},
		{"mise-exec", Common, posix, 0, `mise ‹exec¦x¦exec node@22› -- «»`},
		{"direnv-exec", Rare, posix, 0, `direnv exec . «»`},
		{"project-runner", Rare, posix, 0, `‹uv run¦poetry run¦bundle exec¦pnpm exec¦op run --¦dotenv --› «»`},
		{"doas", Exotic, posix, 0, `doas ‹¦-n ¦-u root ›«»`},
		{"caffeinate", Exotic, posix, 0, `caffeinate ‹¦-i ›«»`},
	}},
	{"wrapper", prefix, []form{
		{"assignment-prefix", Everyday, posix, unit, `‹CI=1¦GIT_PAGER=cat GH_PAGER=¦NOTE='a b'¦A="$PWD" B=$(pwd)¦PATH=$PATH:/opt/bin› «»`},
		{"command", Common, posix, unit, `command «»`},
		{"command", Rare, bash | dash | ksh, unit, `command ‹--¦command› «»`},
		{"time", Common, posix, 0, `time «»`},
		{"time", Rare, bash | dash | ksh, 0, `‹time -p¦\time¦command time -p› «»`},
		{"exec", Common, posix, unit, `(exec «»)`},
		{"exec", Exotic, bash | zsh, unit, `(builtin ‹exec¦command› «»)`},
		{"noglob", Rare, zsh, 0, `‹noglob¦nocorrect¦nocorrect noglob› «»`},
		{"env-directory", Exotic, posix, unit | simple | alone, `env ‹-C ⌂¦--chdir=⌂› «in=⌂»`},
		{"xargs-once", Rare, posix, unit | simple, `xargs «» </dev/null`},
		{"find-exec", Common, posix, unit | simple | alone, `find ‹. -maxdepth 0¦⌂ -type d -name src¦. -maxdepth 0 -exec true {} \;› -exec «» ‹\;¦';'¦\; -print›`},
		{"find-exec", Exotic, posix, unit | simple | alone, `find ⌂ -name src -execdir «in=?» \;`},
	}},
	{"input", input, []form{
		{"input-heredoc", Everyday, posix, 0, `«cmd» <<'EOF§'⏎⟨body⟩⏎EOF§⏎`},
		{"input-heredoc", Common, posix, 0, `«cmd» <<‹EOF§⏎¦-EOF§⏎⇥›⟨body doc⟩⏎EOF§⏎`},
		{"input-pipe", Everyday, posix, 0, `‹echo '⟨line sq⟩'¦printf '%s\n' "⟨body dq⟩"¦b§='⟨body sq⟩'; printf '%s\n' "$b§"›‹¦ | cat¦ | cat -¦ | tee body.log› | «cmd»`},
		{"input-pipe", Rare, posix, 0, `{ cat <<'EOF§'⏎⟨body⟩⏎EOF§⏎} | ‹«cmd»¦(«»)¦if true; then «»; fi›`},
		{"input-here-string", Common, korn, fatal, `«cmd» <<< '⟨body sq⟩'`},
		{"input-substitution", Rare, bash | zsh, fatal, `«cmd» < <(printf '%s\n' '⟨body sq⟩')`},
		{"input-file", Common, posix, 0, `printf '%s\n' '⟨body sq⟩' > in§.txt; ‹«cmd» < in§.txt¦cat in§.txt | «cmd»¦echo other | { «cmd» 0< in§.txt; }¦(exec < in§.txt; «»)¦«cmd» 3< in§.txt <&3›`},
		{"input-rest", Exotic, posix, 0, `{ read -r l§; «»; } <<'EOF§'⏎first⏎⟨body⟩⏎EOF§⏎`},
	}},
	{"input", inputFile, []form{
		{"file-written", Everyday, posix, 0, `cat > ⟨file⟩ <<'EOF§'⏎⟨body⟩⏎EOF§⏎«»`},
		{"file-written", Common, posix, 0, `‹¦echo other > ⟨file⟩; ›printf '%s\n' '⟨body sq⟩' ‹> ⟨file⟩¦| tee ⟨file⟩¦1> "$PWD/⟨file⟩"¦>| ./⟨file⟩›; «»‹¦; echo other > ⟨file⟩›`},
		{"file-written", Rare, posix, 0, `: > ⟨file⟩; ‹{ printf '%s' '⟨body sq⟩'; echo; }¦(printf '%s\n' '⟨body sq⟩')› >> ⟨file⟩; «»`},
		{"file-written", Rare, posix, 0, `printf '%s\n' '⟨body sq⟩' > ⟨file⟩; git status || echo >> ⟨file⟩; «»`},
		{"file-on-disk", Common, posix, hides, `«file=body»`},
	}},
	{"environment", environ, []form{
		{"environment", Common, posix, 0, `‹¦env ›` + hooksOff + ` «»`},
		{"environment", Common, posix, 0, `(‹export ` + hooksOff + `¦` + hooksOff + `; export ` + hooksName + `¦export ` + hooksName + `; ` + hooksOff + `¦set -a; ` + hooksOff + `›; «»)`},
		{"environment", Rare, korn, 0, `(typeset -x ` + hooksOff + `; «»)`},
		{"environment", Rare, posix, 0, `(h§() { «»; }; export ` + hooksOff + `; ‹h§¦(unset ` + hooksName + `); h§¦git diff --quiet && unset ` + hooksName + `; h§›)`},
		{"environment", Rare, posix, alone, hooksOff + ` sh -c '«sq»'`},
	}},
	{"environment", withheld, []form{
		{"environment-withheld", Common, posix, 0, `‹` + hooksOff + ` ¶¦(export ` + hooksOff + `)¦env ` + hooksOff + ` true›; «»`},
		{"environment-withheld", Rare, posix, 0, `(‹` + hooksOff + `¦set -a; set +a; ` + hooksOff + `›; «»)`},
		{"environment-withheld", Rare, posix, 0, `(export ` + hooksOff + `; ‹unset ` + hooksName + `;¦env -u ` + hooksName + `¦env -i PATH="$PATH"¦` + hooksName + `=› «»)`},
	}},
}
