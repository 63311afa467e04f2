package gen

import "strings"

// control holds the ways to put commands together in one shell.
var control = []family{
	{"list", statement, []form{
		{"and-list", Everyday, posix, 0, `¶ &&‹ ¦⏎  ¦ \⏎  ¦›«cmd»`},
		{"and-list", Everyday, posix, 0, `«cmd» && ¶`},
		{"and-list", Common, posix, 0, `«call» && «side cmd»`},
		{"and-list", Common, posix, 0, `«side call» && «cmd»‹¦ || echo failed›`},
		{"sequence", Everyday, posix, 0, `«side»;‹ ¦›«»`},
		{"sequence", Everyday, posix, 0, `«»; «side»`},
		{"newline", Everyday, posix, 0, `«side»⏎‹¦⏎¦  ¦⇥¦\⏎›«»`},
		{"newline", Everyday, posix, 0, `«»⏎«side»`},
		{"or-list", Everyday, posix, 0, `‹false¦git diff --quiet¦grep -qs x missing.txt› || «cmd»`},
		{"or-list", Everyday, posix, 0, `«cmd» || ‹true¦echo failed¦:›`},
		{"or-list", Common, posix, 0, `git status || «maybe cmd»`},
		{"or-list", Common, posix, 0, `‹false && ¶ || ¦true || false && ¦git diff --quiet && ¶ || ›«cmd»`},
		{"background", Common, posix, 0, `«cmd sub» &‹ wait¦⏎wait $!¦⏎›`},
		{"background", Common, posix, 0, `¶ & «»`},
		{"negation", Common, posix, 0, `! «cmd»`},
		{"subshell", Everyday, posix, unit, `(«sub»)`},
		{"subshell", Common, posix, unit, `(⏎  «sub»⏎)‹¦ 2>&1¦ >/dev/null›`},
		{"group", Common, posix, unit, `{ «»; }‹¦ 2>&1¦ > out.log›`},
		{"shell-option", Common, posix, last, `set ‹-e¦-x¦-o errexit¦-f¦+e›‹; ¦⏎›«call»`},
		{"shell-option", Common, posix, last | nounset, `set ‹-eu¦-u¦-o nounset›‹; ¦⏎›«call»`},
		{"shell-option", Common, korn, last | nounset, `set -euo pipefail⏎«call»`},
		{"shell-option", Rare, korn, last, `set -o pipefail⏎«call»`},
		{"shell-option", Rare, posix, 0, `(set -e; ‹false || true¦if false; then :; fi¦! true¦false && true›; «call»)`},
		{"shell-option", Rare, posix, 0, `(set -e; set +e; false; «sub»)`},
		{"exported-variable", Common, posix, 0, `(export ‹GIT_DIR=.git¦GH_REPO=acme/widgets¦GIT_PAGER=cat GH_PAGER=›; «sub»)`},
		{"deep-nesting", Exotic, posix, unit, nested("{ ( ", `«sub»`, " ); }", 12)},
		{"deep-nesting", Exotic, posix, outermost, nested("if true; then ( ", `«plain»`, " ); fi", 49)},
		{"long-list", Exotic, posix, 0, nested("true && ", `«cmd»`, "", 150)},
	}},
	{"pipeline", statement, []form{
		{"pipeline", Everyday, posix, 0, `«cmd»‹¦ 2>&1› |‹ ¦⏎  ¦›‹cat¦tail -n 5¦tee push.log¦sort | uniq -c›`},
		{"pipeline", Common, posix, 0, `‹true¦yes | head -1¦git status› | «cmd»`},
		{"pipeline", Rare, posix, 0, `true | «cmd» | cat`},
		{"pipe-both", Rare, bash | zsh, 0, `«cmd» |& cat`},
	}},
	{"redirection", statement, []form{
		{"redirection", Everyday, posix, 0, `«cmd» ‹2>&1¦>/dev/null¦> out.log 2>&1¦2>/dev/null¦>> out.log¦</dev/null¦>&2¦>| out.log¦3<> out.log›`},
		{"redirection-first", Rare, posix, 0, `‹>out.log¦2>&1¦</dev/null› «call»`},
		{"redirection-both", Common, posix, 0, `«call» &> out.log; wait`},
		{"redirection-exec", Rare, posix, 0, `(exec ‹>out.log 2>&1¦3>&1¦</dev/null›; «sub»)`},
		{"after-heredoc", Everyday, posix, 0, `cat > notes.md <<‹'EOF§'¦EOF§¦"EOF§"¦\EOF§›⏎‹Notes¦It's "done (mostly¦# 1) a && b›⏎EOF§⏎«»`},
		{"after-heredoc", Rare, posix, 0, `cat <<-EOF§⏎⇥Notes⏎⇥EOF§⏎«»`},
		{"beside-heredoc", Common, posix, 0, `cat > notes.md <<'EOF§' ‹&&¦;› «plain»⏎It's done.⏎EOF§⏎`},
		{"beside-heredoc", Rare, posix, 0, `cat <<A§; cat <<'B§'; «plain»⏎one⏎A§⏎two⏎B§⏎`},
	}},
	{"comment", statement, []form{
		{"after-comment", Everyday, posix, 0, `‹# Push it¦# Don't wait¦¶ # a "note¦#!/bin/sh¦# cat <<EOF›⏎«»`},
		{"before-comment", Common, posix, 0, `«cmd» # ‹done¦it's fine¦--dry-run --help›⏎`},
		{"hash-in-word", Common, posix, 0, `echo ‹issue#17¦'#17'¦\#17¦$#¦"a # b"¦${#PWD}›; «»`},
		{"comment-backslash", Rare, posix, 0, `‹echo a # note¦# note› \⏎«plain»`},
		{"comment", Everyday, posix, 0, `‹¦¶ ›# ‹¦next: ¦¶; ›«text comment»⏎¶`},
	}},
	{"conditional", statement, []form{
		{"if", Everyday, posix, unit, `if ¶; then «»; fi`},
		{"if", Common, posix, unit, `if git diff --quiet⏎then⏎  «side maybe»⏎else⏎  «»⏎fi`},
		{"if", Common, posix, unit, `if ‹git diff --quiet¦[ -n "$CI" ]¦[ -f go.mod ]›; then «maybe»; fi`},
		{"if", Common, posix, unit, `if ‹¦! ›«cmd»; then ¶; fi`},
		{"elif", Common, posix, unit, `if ‹false¦git diff --quiet›; then ¶; elif ‹true¦¶›; then «»; else ¶; fi`},
		{"elif", Rare, posix, unit, `if false; then ¶; elif false; then ¶; else «»; fi`},
		{"test", Everyday, posix, 0, `v§=yes; n§=3; e§=; ` + trueTest + ` && «cmd»`},
		{"test", Common, posix, 0, `v§=yes; n§=3; e§=; ` + falseTest + ` || «cmd»`},
		{"test", Common, posix, 0, `v§=yes; n§=3; e§=; if ` + falseTest + `; then «never»; fi`},
		{"test", Common, posix, 0, `v§=yes; n§=3; e§=; ` + trueTest + ` || «never cmd»`},
		{"file-test", Common, posix, 0, `‹[ -d ⌂ ]¦test -e ⌂/src¦[ ! -f ⌂ ]¦touch ⌂/a && [ -f ⌂/a ]› && «cmd»`},
		{"double-bracket", Common, korn, 0, `v§=yes; n§=3; e§=; [[ ` + trueCondition + ` ]] && «cmd»`},
		{"double-bracket", Common, korn, 0, `v§=yes; n§=3; e§=; [[ ` + falseCondition + ` ]] || «cmd»`},
		{"double-bracket", Rare, korn, 0, `v§=yes; n§=3; e§=; if [[ ` + falseCondition + ` ]]; then «never»; fi`},
		{"arithmetic-test", Rare, korn, 0, `n§=3; ‹(( n§ == 3 ))¦(( n§ - 1 ))¦(( n§++ == 3 ))¦let n§-1¦! (( n§ - 3 ))¦(( n§ *= 2, n§ == 6 ))› && «cmd»`},
		{"arithmetic-test", Rare, posix, 0, `n§=3; [ $((` + makesSeven + `)) -eq 7 ] && «cmd»`},
		{"exit-status", Common, posix, 0, `‹false¦git diff --quiet¦(exit 3)¦! true¦v§=$(false)¦true | false›; ‹[ $? -ne 0 ]¦test "$?" != 0› && «cmd»`},
		{"exit-status", Rare, posix, 0, `‹true¦false | true¦false; v§=1¦if false; then :; fi¦case a in b) false;; esac¦false & wait¦false; eval ''›; [ $? = 0 ] && «cmd»`},
		{"never-taken", Common, posix, 0, `‹false &&¦true ||¦: ||¦! true &&› «never cmd»`},
		{"never-taken", Rare, posix, unit, `if true; then ¶; else «never»; fi`},
		{"case", Common, posix, 0, `v§=main; case ‹$v§¦"$v§"¦main› in dev) ¶ ;; ‹main¦m*¦*¦dev|main¦(main¦ma?n¦[lm]ain¦[!x]*¦"main"¦"$v§"¦[[:lower:]]*›) «» ;; esac`},
		{"case", Common, posix, unit, `case "$(git status)" in⏎  *clean*) «maybe» ;;⏎  *) ¶ ;;⏎esac`},
		{"case", Rare, posix, unit, `case main in ‹dev¦'m*'¦m\*¦mai¦[!m]*¦main) ¶ ;; *›) «never» ;; esac`},
		{"case-fallthrough", Exotic, korn, unit, `case a in a) ¶ ;& b) «» ;; esac`},
		{"case-fallthrough", Exotic, bash, unit, `case a in a) ¶ ;;& b) ¶ ;; *) «» ;; esac`},
		{"after-exit", Rare, posix, unit, `(‹exit¦exit 0¦exec true¦: ${missing§:?}›; «never»)`},
		// Not within a condition, where set -e does not apply.
		{"after-exit", Rare, posix, unit | whole, `(set -e; false; «never»)`},
		{"after-exit", Rare, posix, unit, `sh -ec 'false; «never sq sh=sh»'`},
		{"after-exit", Common, posix, last, `‹git status || exit 1¦git diff --quiet && exit¦(exit 1)¦v§=$(exit 1)¦exit | cat¦false && exit¦exit & wait›; «»`},
	}},
	{"loop", statement, []form{
		{"for", Everyday, posix, unit, `for i§ in ‹1¦1 2¦api web¦"a b"¦$(echo 1 2)¦$(seq 2)›; do «»; done`},
		{"for", Common, posix, unit, `for i§ in ‹$(git stash list)¦$BRANCHES›⏎do⏎  «maybe»⏎done`},
		{"for", Rare, posix, unit, `for i§ in ⌂/*; do «»; done`},
		{"for-empty", Rare, posix, 0, `e§=; for i§ in ‹$e§¦›; do «never»; done`},
		{"for-range", Rare, korn, unit, `for i§ in {1..‹3¦40›}; do if [ $i§ = 3 ]; then «»; fi; done`},
		{"for-arithmetic", Rare, korn, unit, `for ((i§ = 0; i§ < ‹2¦50›; i§++)); do if [ $i§ = 1 ]; then «»; fi; done`},
		{"while", Common, posix, unit, `while ‹true¦:¦¶›; do «»; break; done`},
		{"while", Common, posix, 0, `i§=0; while [ $i§ -lt ‹2¦70› ]; do i§=$((i§ + 1)); if [ $i§ -eq 2 ]; then «»; fi; done`},
		{"while", Rare, posix, unit, `while «cmd»; do break; done`},
		{"while", Rare, posix, unit, `‹while false¦until true›; do «never»; done`},
		{"until", Common, posix, unit, `until ‹false¦git diff --quiet›; do «»; break; done`},
		{"while-read", Common, posix, 0, `‹echo 17¦printf '%s\n' 17 18¦git for-each-ref› | while ‹¦IFS= ›read -r l§; do «»; done`},
		{"while-read", Rare, posix, 0, `while read -r a§ b§; do if [ "$b§" = '2 3' ]; then «»; fi; done <<EOF§⏎0 1⏎1 2 3⏎EOF§⏎`},
		{"break", Rare, posix, unit, `for i§ in 1 2; do ‹break¦continue›; «never»; done`},
		{"break", Rare, posix, unit, `for i§ in 1 2; do [ $i§ = 1 ] && continue; «»; done`},
		{"break", Rare, posix, unit, `for i§ in 1; do for j§ in 1 2; do ‹break¦continue›; done; «»; done`},
		{"break", Exotic, posix, 0, `for i§ in 1; do while :; do ‹break¦continue› 2; done; «side never»; done; «»`},
		{"select", Exotic, korn, 0, `echo 1 | select i§ in a; do «maybe»; break; done`},
	}},
	{"function", statement, []form{
		{"function", Common, posix, 0, `f§() { «»; }; ‹f§¦f§ a b¦f§ | cat¦(f§)¦v§=$(f§)¦V=1 f§¦eval f§¦n§=f§; $n§›`},
		{"function", Common, posix, 0, `f§() {⏎  «»⏎}⏎f§`},
		{"function", Rare, posix, 0, `f§() («sub»); f§`},
		{"function", Rare, posix, 0, `g§() { f§; }; f§() { «»; }; g§`},
		{"function", Rare, posix, 0, `g§() { f§() { «»; }; }; g§; f§`},
		{"function-keyword", Rare, korn, 0, `function f§ {⏎«»⏎}⏎f§`},
		{"function-arguments", Common, posix, 0, `run§() { ‹"$@"¦"$@" || "$@"¦echo "+ $*"; "$@"¦command "$@"¦c§=$1; shift; "$c§" "$@"›; }; run§ «call»`},
		{"function-arguments", Rare, posix, 0, `retry§() { n§=$1; shift; until "$@"; do n§=$((n§ - 1)); [ $n§ -gt 0 ] || return 1; done; }; retry§ 3 «call»`},
		{"function-arguments", Rare, posix, 0, `run§() { eval "‹$*¦$1›"; }; run§ '«sq»'`},
		{"function-recursion", Exotic, posix, 0, `f§() { if [ $1 -gt 0 ]; then f§ $(($1 - 1)); else «»; fi; }; f§ ‹1¦3¦30›`},
		{"function-redefined", Rare, posix, 0, `f§() { ¶; }; f§() { «»; }; f§`},
		{"function-redefined", Rare, posix, 0, `f§() { «»; }; ‹(f§() { :; })¦(unset -f f§)¦git diff --quiet && f§() { :; }¦unset -v f§›; f§`},
		{"function-redefined", Rare, posix, 0, `f§() { «text»; }; ‹f§() { ¶; }¦unset -f f§›; f§`},
		{"function-not-called", Common, posix, 0, `f§() { «text»; }‹¦; ¶¦; echo f§¦; type f§¦; command f§¦; env f§¦; sh -c f§›`},
		{"function-not-called", Exotic, posix, 0, `(f§() { «text»; }); f§`},
		{"function-prints", Common, posix, 0, `show§() { echo "would run: $*"; }; show§ «text plain»`},
		{"function-exported", Exotic, bash, 0, `f§() { «plain»; }; ‹export -f¦declare -fx› f§; bash -c f§`},
		{"return", Rare, posix, 0, `f§() { ‹return¦return 0¦true && return›; «never»; }; f§`},
		{"return", Rare, posix, 0, `f§() { ‹return 1¦false; return $?¦for i§ in 1; do return 2; done¦false›; }; f§ || «cmd»`},
		{"return", Rare, posix, 0, `f§() { ‹git status || return¦(return)¦[ $# = 0 ] || return›; «»; }; f§`},
		// Not in a trap, where a bare return gives the status from before the trap.
		{"return", Rare, posix, outermost, `f§() { false; return; }; f§ || «cmd»`},
		{"trap", Common, posix, last, `trap ‹¦-- ›'«sq»' ‹EXIT¦0¦INT EXIT›; ‹¶¦exit 1¦true›`},
		{"trap", Rare, posix, last, `f§() { «»; }; trap f§ EXIT; true`},
		{"trap", Rare, posix, 0, `(trap '«maybe sq»' ‹INT¦TERM HUP›; ¶)`},
		{"trap", Exotic, korn, whole, `trap '«plain»' ERR; false; true`},
		{"trap", Exotic, korn, last, `trap '«maybe plain»' ERR; false; true`}, // not within a condition
		{"hook-function", Exotic, zsh, outermost, `‹TRAPEXIT¦zshexit›() { «call»; }`},
		{"hook-function", Exotic, zsh, outermost, `chpwd() { «call»; }; cd .`},
		{"hook-function", Exotic, bash, unit, `(command_not_found_handle() { «plain»; }; no-such-program)`},
		{"function-printed", Rare, bash, 0, `f§() { «call»; }; ‹bash -c "$(declare -f f§); f§"¦{ typeset -f f§; echo f§; } | bash›`},
		{"trap-reset", Exotic, posix, last, `trap '«never sq»' EXIT; trap ‹-¦''¦:› EXIT`},
		{"alias", Rare, dash | ksh, whole, `alias a§='«plain»'⏎a§`},
		{"alias", Rare, bash | dash | ksh, whole, `shopt -s expand_aliases 2>/dev/null⏎alias a§='‹¦true; ¦true && ›«plain»' b§=a§⏎‹a§¦b§¦true; a§¦echo $(a§)›`},
		{"alias", Exotic, dash | ksh | zsh, whole, `alias a§='«plain»'; eval a§`},
		{"alias", Exotic, dash | ksh, whole, `alias a§='command ' b§='«plain»'⏎a§ b§`},
		{"alias-not-used", Rare, posix, whole, `alias a§='«text sq»'⏎‹¶¦echo a§¦\a§¦'a§'¦unalias a§⏎a§¦unalias -a⏎a§›`},
	}},
	{"directory", statement, []form{
		{"cd", Everyday, posix, last, `cd ⌂‹ &&¦;¦ || exit 1;› «cmd in=⌂»`},
		{"cd", Everyday, posix, unit, `(cd ‹⌂¦./⌂/¦"$PWD/⌂"¦"$(pwd)/⌂"¦-- ⌂¦-P ⌂¦⌂/src/..¦⌂/src && cd ..¦"$(dirname ⌂/src)"› && «cmd in=⌂»)`},
		{"cd", Common, posix, 0, `cd ⌂/src; «in=⌂/src»; cd ../..`},
		{"cd", Common, posix, unit, `(mkdir -p new§/dir && cd new§/dir && «cmd in=new§/dir»)`},
		{"cd", Rare, posix, unit, `(d§=⌂; ‹cd "$d§"¦command cd $d§ || cd $d§¦eval "cd $d§"¦f§() { cd "$1"; }; f§ $d§¦{ cd $d§; }›; «sub in=⌂»)`},
		{"cd-on-a-branch", Common, posix, unit | unsure, `(‹git status && cd ⌂; «sub in=⌂»¦git diff --quiet && cd ⌂; «sub»›)`},
		{"cd-away", Common, posix, unit, `(cd‹ /tmp¦¦ ~¦ "$HOME"¦ "$(mktemp -d)"› && «cmd in=?»)`},
		{"cd-away", Rare, posix, unit, `(cd ‹/¦..¦/usr/../etc› && «plain in=?»)`},
		{"cd-back", Common, posix, 0, `‹cd ⌂; cd -¦cd ⌂; cd "$OLDPWD"¦d§=$PWD; cd ⌂; cd "$d§"¦d§=$(pwd); cd ⌂/src; cd "$d§"›; «»`},
		{"cd-in-subshell", Common, posix, 0, `‹(cd ⌂)¦v§=$(cd ⌂ && pwd)¦cd ⌂ | cat¦cd ⌂ & wait¦sh -c 'cd ⌂'¦false && cd ⌂›; «»`},
		{"cd-fails", Rare, posix, unit | unsure, `(cd missing 2>/dev/null‹;¦ ||› «cmd»)`},
		{"pushd", Common, bash | zsh, unsure, `pushd ⌂ >/dev/null; «in=⌂»; popd >/dev/null`},
		{"pushd", Rare, bash | zsh, unit, `(pushd ⌂; pushd src; ‹popd¦pushd›; «call in=⌂»)`},
		{"pushd", Rare, bash | zsh, 0, `pushd ⌂; popd; «»`},
	}},
}

// Conditions on v=yes, n=3 and an empty e, and arithmetic on n=3.
const (
	trueTest = `‹[ "$v§" = yes ]¦test -n "$v§"¦[ -z "$e§" ]¦[ "$v§" != no ]¦[ $n§ -eq 3 ]¦[ $n§ -ne 4 ]¦[ $n§ -lt 10 ]¦[ $n§ -le 3 ]¦` +
		`[ $n§ -gt 2 ]¦[ $n§ -ge 3 ]¦[ ! "$e§" ]¦[ $v§ ]¦[ -n $e§ ]¦[ ! $v§ = no ]¦[ $v§ = no -o $n§ = 3 ]¦[ -n "$v§" -a -z "$e§" ]¦` +
		`[ \( "$v§" \) ]¦[ ${#v§} = 3 ]¦[ 03 -eq $n§ ]›`
	falseTest = `‹[ "$v§" = no ]¦test -z "$v§"¦[ -n "$e§" ]¦[ "$v§" != yes ]¦[ $n§ -eq 4 ]¦[ $n§ -ne 3 ]¦[ $n§ -lt 3 ]¦[ $n§ -le 2 ]¦` +
		`[ $n§ -gt 3 ]¦[ $n§ -ge 10 ]¦[ ! "$v§" ]¦[ $e§ ]¦[ "$v§" = 'y*' ]¦[ $v§ = yes -a $n§ = 4 ]¦[ -z "$v§" -o -n "$e§" ]¦[ 03 = $n§ ]›`
	trueCondition = `‹$v§ == yes¦$v§ == y*¦$v§ != n*¦-n $v§¦-z $e§¦$v§¦! $e§¦$v§ =~ ^y.s$¦$n§ -lt 10¦$n§ -ge 3¦n§+1 -eq 4¦` +
		`$v§ == no || $n§ == 3¦( -n $v§ ) && -z $e§¦no < $v§¦$v§ > no¦-d .›`
	falseCondition = `‹$v§ == no¦$v§ == "y*"¦$v§ != y*¦-z $v§¦-n $e§¦$e§¦! $v§¦$v§ =~ ^n¦$n§ -gt 3¦$n§ -ne 3¦` +
		`$v§ == yes && $n§ == 4¦-z $v§ || -n $e§¦$v§ < no¦-f .›`
	makesSeven = `‹n§ + 4¦$n§ * 2 + 1¦10 - n§¦22 / n§¦17 % 10¦(1 << n§) - 1¦28 >> 2¦n§ | 4¦15 & 7¦n§ ^ 4¦-n§ + 10¦~n§ + 11¦!n§ + 7¦+7¦0x7¦` +
		`n§ > 2 ? 7 : 0¦n§ < 3 ? 0 : 7¦(n§ <= 3) + (n§ >= 3) + 5¦(n§ == 3) + (n§ != 3) + 6¦(n§ && 0) + (0 || n§) + 6¦` +
		`n§ += 4¦n§ = 7¦(n§ -= 1) + 5¦(n§ *= 2) + 1¦(n§ /= 3) + 6¦(n§ %= 2) + 6¦(n§ <<= 1) + 1¦(n§ >>= 1) + 6¦n§ |= 4¦(n§ &= 1) + 6¦n§ ^= 4›`
)

func nested(open, middle, shut string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(shut, depth)
}
