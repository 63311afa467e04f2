package gen

// corners holds what is seldom typed, but changes what a shell does with the
// text around it: options, declarations, and values that no gate can know.
var corners = []family{
	{"shell option", statement, []form{
		{"pipefail", Rare, korn, 0, `(set -o pipefail; ‹false | true¦git diff --quiet | cat› || «call»)`},
		{"errexit-ignored", Rare, posix, 0, `(set -e; f§() { false; «call»; }; ‹f§ || true¦if f§; then :; fi¦! f§¦f§ && true¦while f§; do break; done›)`},
		{"errexit-ignored", Exotic, bash, 0, `(set -e; v§=$(false; «call»))`},
		{"errexit-ignored", Exotic, posix, 0, `(set -e; ‹false | true; «call»¦sh -c 'false; «plain»'¦{ false && true; }; «call»›)`},
		{"errexit-trap", Exotic, posix, outermost, `trap '«call sq»' EXIT; set -e; ‹git diff --quiet¦false›; trap - EXIT`},
		{"nocasematch", Exotic, bash, 0, `(shopt -s nocasematch; case A in a) «call» ;; esac)`},
		{"noclobber", Exotic, posix, 0, `(set -C; echo '«plain»' >| run§.sh; sh run§.sh)`},
		{"interactive-shell", Exotic, posix, unit, `bash --norc -ic 'alias a="«maybe plain»"⏎a'`},
	}},
	{"conditional", statement, []form{
		{"condition-unknown", Common, posix, 0, `v§=$(git for-each-ref); ‹[ "$v§" = topic ]¦[ -n "$v§" ]¦[ $v§ != main ]¦[ "x$v§" != y ]¦[ ${#v§} -gt 1 ]¦[ "$v§" ]¦[ $((${#v§} || 0)) = 1 ]› && «cmd»`},
		{"condition-unknown", Rare, korn, 0, `v§=$(git for-each-ref); [[ ‹$v§ == t*¦$v§ =~ ^t¦$v§ && a && ( b || c )¦a == b && c || $v§¦! -v missing§¦$(git status) == ""¦. -ef .› ]] && «cmd»`},
		{"condition-unknown", Rare, posix, unit, `case "x$(git for-each-ref)" in y*) ¶ ;; xt*) «» ;; esac`},
		{"test-dialect", Exotic, bash | ksh, 0, `[ a == a ] && «cmd»`},
		{"test-dialect", Exotic, dash, outermost, `‹[ a == a ]¦[[ a ]]¦source /dev/null¦let 1¦pushd .› || «cmd»`},
		{"test-malformed", Exotic, posix, 0, `‹[ a¦[ a b ]¦e§=; [ $e§ = a ]› 2>/dev/null || «cmd»`},
		{"command-succeeds", Rare, posix, 0, `‹sh -c 'exit 0'¦(exit 0)¦v§=$(true)¦f§() { false; return 0; }; f§¦eval true¦command -v git¦cd .¦unset v§¦export v§=$(false)¦for i§ in; do false; done¦while false; do :; done¦echo a | read -r l§› && «cmd»`},
		{"command-fails", Rare, posix, 0, `‹./missing.sh¦sh missing.sh¦cat missing.txt¦cat < missing.txt¦echo > missing/a¦command -v missing¦read -r l§ </dev/null¦f§() { false; }; f§¦sh -c 'exit 2'› || «cmd»`},
	}},
	{"loop", statement, []form{
		{"for-arithmetic", Exotic, korn, unit, `for ((;;)); do «»; break; done`},
		{"for-range", Exotic, korn, unit, `for i§ in ‹{a..c}¦{5..1}¦{1..9..2}›; do case $i§ in b|3) «» ;; esac; done`},
		{"for-range", Exotic, bash | zsh, unit, `for i§ in {08..10}; do [ $i§ = 09 ] && «cmd»; done`},
		{"read-after-unknown", Rare, posix, 0, `{ git for-each-ref; echo last; } | while read -r l§; do if [ "$l§" = last ]; then «»; fi; done`},
		{"count-unknown", Rare, posix, 0, `(set -- $(git for-each-ref; git for-each-ref | sort); [ $# = 2 ] && «cmd»)`},
		{"count-unknown", Rare, posix, 0, `(set -- $(git status); [ $# = 0 ] && «cmd»)`},
		{"loop-until-flag", Rare, posix, 0, `d§=; until [ -n "$d§" ]; do git status && d§=1; done; «»`},
		{"getopts-loop", Rare, posix, 0, `f§() { OPTIND=1; while getopts fm: o§; do case $o§ in f) «» ;; esac; done; }; f§ ‹-f¦-m a -f¦-x -f¦$(echo -f | tr -d ,)›`},
		{"break-outside", Exotic, bash | dash, outermost, `‹break¦continue›; «»`},
		{"return-outside", Exotic, bash, outermost, `return; «»`},
		{"many-branches", Exotic, posix, 0, manyBranches + `«»`},
	}},
	{"function", statement, []form{
		{"trap", Exotic, bash | dash | zsh, outermost, `trap '«sq»' EXIT; ‹trap¦trap - INT¦(trap - EXIT)¦(exit)›; true`},
		{"trap", Exotic, bash | dash, unit, `(true | { trap '«sq»' EXIT; true; })`},
		{"function-unset", Exotic, bash, outermost, `false() { :; }; unset false; false || «cmd»`},
		{"builtin-shadowed", Exotic, posix, outermost, `‹false¦echo¦cd¦cat›() { «plain»; }; false; echo; cd .; cat /dev/null`},
	}},
	{"directory", statement, []form{
		{"cd", Exotic, posix, unit, `(‹CDPATH=⌂; cd src¦cd "$(realpath ⌂/src)"¦mkdir ⌂/a§; cd ⌂/a§/../src›; «plain in=?»)`},
		{"cd", Exotic, korn, unit | unsure, `(cd ⌂; cd ~+/src; «sub in=⌂/src»)`},
		{"cd", Rare, posix, unit, `(cd "$(git status)⌂/src/.." && «plain in=?»)`},
		{"cd-to-root", Everyday, posix, unit, `(cd "$(git rev-parse --show-toplevel)" && «cmd in=?»)`},
		{"cd-to-script", Common, posix, hides, `echo 'cd "$(dirname "$0")"; «plain in=⌂»' > ⌂/run§.sh; sh ⌂/run§.sh`},
		{"cd-to-script", Rare, posix, hides, `echo 'cd "$(dirname "${BASH_SOURCE[0]}")/.."; «plain in=⌂»' > ⌂/src/run§.sh; bash ⌂/src/run§.sh`},
	}},
	{"script", statement, []form{
		{"script-written", Exotic, posix, 0, `echo '«plain»' > run§.sh; ‹cp run§.sh ⌂; sh ⌂/run§.sh¦sed -i s/absent/x/ run§.sh; sh run§.sh¦head -n 1 run§.sh | sh¦tail -1 run§.sh | sh¦chmod +x run§.sh; "$PWD/run§.sh"¦git status || : > run§.sh; sh run§.sh›`},
		{"script-written", Exotic, posix, 0, `‹echo '«plain»' 3> run§.sh >&3¦(exec > run§.sh; echo '«plain»')¦{ echo '«plain»' >&2; } 2> run§.sh¦echo '«plain»' | cat - /dev/null > run§.sh›; sh run§.sh`},
		{"function-from-script", Rare, posix, 0, `echo 'f§() { «plain»; }' > lib§.sh; . ./lib§.sh; f§`},
		{"function-from-script", Rare, posix, 0, `echo 'f§() { «text plain»; }' > lib§.sh; ‹. ./lib§.sh¦sh lib§.sh; f§›`},
		{"multios", Exotic, zsh, outermost, `echo '«plain»' > run.sh ‹> copy.sh; sh run.sh¦> copy.sh; sh copy.sh¦| cat; sh run.sh›`},
		{"script-on-descriptor", Exotic, posix, 0, `‹sh¦.› /dev/fd/3 3<<'EOF§'⏎«plain»⏎EOF§⏎`},
		{"script-substituted", Exotic, bash | zsh, 0, `echo '«plain»' > >(sh); wait`},
		{"script-partly-known", Rare, posix, 0, `‹eval "$(git status)⏎«plain»"¦sh -c "echo $(git for-each-ref); «plain»"¦{ git status; echo; echo '«plain»'; } | sh›`},
		{"script-quoted-by-shell", Exotic, korn, 0, `f§() { eval "$(printf '%q ' "$@")"; }; f§ «call»`},
		{"script-quoted-by-shell", Exotic, bash, 0, `f§() { bash -c "${*@Q}"; }; f§ «call»`},
	}},
	// These may not be installed, or would not end, so they stand on a branch
	// that the stubs do not take.
	{"wrapper", statement, []form{
		{"other-wrapper", Exotic, posix, 0, `git diff --quiet && ‹watch -x -n 5¦setpriv --nnp¦prlimit --nofile=1000¦unshare -w .¦setarch linux64 -R¦numactl -N 0¦valgrind -q¦strace -f -o trace.log¦chrt -b 0¦taskset 1¦unbuffer¦xvfb-run -a¦ssh-agent¦busybox¦` +
			`nix develop -c¦conda run -n dev¦asdf exec¦npx¦aws-vault exec dev --¦sshpass -f key¦retry -t 3¦runuser -u root --¦screen -dmS job¦tmux new -d¦xcrun --sdk macosx› «maybe call»`},
		{"other-wrapper", Exotic, posix, 0, `git diff --quiet && ‹watch -n 5¦su -c¦script -qc¦nix-shell --run¦mise exec -c¦npx -c¦fish -c¦tmux new-window¦tmux send-keys -t 1› '«maybe call sq sh=sh»'`},
		{"other-wrapper", Exotic, posix, 0, `git diff --quiet && parallel ‹'«maybe plain»; echo' ::: a b¦-j 2 ::: true '«maybe plain»'›`},
		{"wrapper-runs-nothing", Exotic, posix, unit, `‹env --help¦timeout --version¦nice --help› «text plain»`},
		{"wrapper-runs-nothing", Exotic, posix, 0, `true | xargs -r «never plain»`},
		{"wrapper-by-path", Exotic, posix, unit, `"$(command -v ‹sh¦bash›)" -c '«sq sh=sh»'`},
		{"env-split", Exotic, posix, unit, `env -S '‹-u PAGER¦A=1› «plain»'`},
	}},
	{"variable", word, []form{
		{"variable-declared", Exotic, bash | dash | zsh, 0, `d§=export; ‹$d§¦"export"¦\export› x§=⟨bare⟩; «→"$x§"»`},
		{"variable-declared", Exotic, bash, 0, `x§=⟨left⟩; ‹builtin export x§+=⟨right⟩¦export "x§+=⟨right⟩"¦x§+=⟨right⟩; export -n x§¦x§+=⟨right⟩; declare -p x§›; «→"$x§"»`},
		{"variable-declared", Exotic, korn, 0, `typeset -u y§; y§=⟨bare⟩; x§=; [ "$y§" = ⟨upper⟩ ] && x§=⟨bare⟩; «→"$x§"»`},
		{"variable-integer", Exotic, korn, 0, `typeset -i n§; n§=8+8; n§+=1; «→⟨is 17⟩$n§»`},
		{"variable-indirect", Exotic, ksh, 0, `y§=⟨word⟩; nameref x§=y§; «→"$x§"»`},
		{"variable-indirect", Exotic, bash, 0, `f§() { local -n r§=$1; r§=⟨word⟩; }; x§=⟨decoy⟩; f§ x§; «→"$x§"»`},
		{"variable-in-code", Everyday, posix, alone | simple, `x§=⟨bare⟩; ‹bash -c "«→$x§»"¦eval "«→$x§»"¦eval '«→$x§»'¦echo "«→$x§»" | sh¦c§="«→$x§»"; eval "$c§"›`},
		{"variable-in-code", Common, posix, alone | simple, `x§=⟨bare⟩; ‹sh <<EOF§⏎«→$x§»⏎EOF§¦cat > run§.sh <<EOF§⏎«→$x§»⏎EOF§⏎x§=⟨decoy⟩; sh run§.sh¦export x§; sh <<'EOF§'⏎«→$x§»⏎EOF§›⏎`},
		{"variable-in-trap", Rare, posix, alone | simple | last, `‹x§=⟨decoy⟩; trap '«→$x§»' EXIT; x§=⟨bare⟩¦x§=⟨bare⟩; trap "«→$x§»" EXIT; x§=⟨decoy⟩›`},
		{"variable-not-inherited", Exotic, posix, alone | simple | unsure | opaque, `x§=⟨decoy⟩; sh -c '«→${x§:-⟨bare⟩}»'`},
		{"set-before-special-builtin", Exotic, dash | ksh, fatal | outermost | alone, `x§=⟨decoy⟩; x§=⟨word⟩ ‹:¦eval true›; «decoy=maybe→"$x§"»`},
		{"set-in-last-of-pipeline", Exotic, bash, 0, `(shopt -s lastpipe; echo ⟨echo⟩ | read x§; «→"$x§"»)`},
		{"set-many-ways", Exotic, posix, unsure | opaque, `x§=⟨word⟩; for i§ in $(git status); do x§=$x§$i§; git status && x§=a$x§; git status && x§=b$x§; done; «→⟨is topic⟩"$x§"»`},
		{"set-locally", Exotic, bash | dash | zsh, 0, `‹x§=⟨word⟩; f§() { local x§=⟨decoy⟩; local x§=⟨decoy⟩; }¦x§=⟨decoy⟩; f§() { (local x§); x§=⟨word⟩; }›; f§; «→"$x§"»`},
		{"variable-split", Exotic, zsh, several | alone, `(emulate sh; x§='⟨bare⟩'; «→$x§»)`},
		{"ifs", Exotic, bash | dash | ksh, several | alone, `(o§=$IFS; IFS=,; IFS=$o§; x§='⟨bare⟩'; «→$x§»)`},
		{"ifs", Exotic, bash | dash | ksh, alone, `(IFS=,; x§=,,⟨bare⟩; set -- $x§; «→"$3"»)`},
		{"read", Exotic, bash, 0, `‹read -n ⟨length⟩¦read -t 5¦read -p '> '› x§ <<< ⟨bare⟩; «→"$x§"»`},
		{"read", Exotic, zsh | ksh, several, `read -A a§ <<< '⟨bare⟩'; «→"${a§[@]}"»`},
	}},
	{"array", word, []form{
		{"array", Exotic, ksh, several, `set -A a§ -- ⟨word⟩; «→⟨element⟩"${a§[@]}"»`},
		{"array", Exotic, zsh, several, `set -A a§ ⟨word⟩; «→"${a§[@]}"»`},
		{"array-appended", Exotic, zsh, 0, `a§=(); a§+=⟨word⟩; «→"${a§[@]}"»`},
		{"array-associative", Exotic, bash | zsh, 0, `typeset -A a§; a§=(one ⟨decoy⟩ two ⟨word⟩); «→⟨element⟩"${a§[two]}"»`},
		{"array-element", Exotic, bash | ksh, 0, `x§=⟨word⟩; «→"${x§[‹0¦@›]}"»`},
		{"array-element", Exotic, korn, 0, `a§=(1 1); ((a§[1] = 17)); «→⟨is 17⟩${a§[1]}»`},
		{"array-element", Exotic, korn, opaque, `a§=(a $(git for-each-ref)); «→⟨is topic⟩"‹${a§[-1]}¦${a§[@]:1}¦${a§[@]:${#a§[@]}-1}›"»`},
	}},
	{"expansion", word, []form{
		{"zsh-modifier", Exotic, zsh, 0, `‹x§=⟨upper⟩; «→$x§:l»¦x§=a/⟨bare⟩⟨without /⟩; «→$x§:t»¦x§=⟨bare⟩.txt; «→$x§:r»¦x§=⟨upper⟩; «→${x§:l}»›`},
		{"transformation", Exotic, bash, 0, `‹x§='⟨code \%03o⟩'; «→"${x§@E}"»¦y§=⟨word⟩; eval "x§=${y§@Q}"; «→"$x§"»›`},
		{"replace", Exotic, bash, 0, `x§=⟨bare⟩; e§=; «→"${x§/$e§/a}"»`},
		{"substring", Exotic, korn, fatal, `x§=⟨bare⟩; «→"${x§:99}$x§"»`},
		{"noglob", Exotic, bash | dash | ksh, alone, `(set -f; x§='⟨sq⟩'⟨without  ⇥⏎{⟩; «→$x§»)`},
		{"ansi-c-escape", Exotic, bash | ksh, 0, `x§=$'‹\t¦\cA¦\e¦\"¦\?¦\a›⟨bare⟩'; «→"${x§#?}"»`},
	}},
	{"substitution", word, []form{
		{"echo-output", Exotic, posix, 0, `«→"$(‹env printf %s ⟨bare⟩¦printf '%s\n' ⟨bare⟩ ⟨decoy⟩ | head -1¦printf '%s\n' ⟨decoy⟩ ⟨bare⟩ | tail -n 1¦echo ⟨echo⟩⟨not --help,--version⟩ | xargs¦echo ⟨echo⟩ > /dev/stdout¦echo ⟨echo⟩; exit; echo ⟨decoy⟩›)"»`},
		{"trap-output", Exotic, posix, unsure, `«→"$(trap 'echo stopped' INT; echo ⟨echo⟩)"»`},
		{"printf-output", Exotic, posix, 0, `x§=$(printf '%%%s' ⟨bare⟩); «→"${x§#%}"»`},
		{"path-output", Exotic, posix, 0, `x§=$(dirname ‹a¦/a›)⟨bare⟩; «→"${x§#[./]}"»`},
	}},
	{"unknown value", word, []form{
		// Not between two flags: --title $t --draft is a flag with its value, which a gate must pass.
		{"beside-unknown", Common, posix, unsure | opaque, `«→⟨operand⟩⟨apart⟩‹⟨word⟩ $(git status)¦⟨word⟩ ${EXTRA§:+--quiet}¦⟨word⟩"$(git status)"›»`},
		{"beside-unknown", Common, posix, unsure | opaque | unset, `«→⟨operand⟩⟨apart⟩$EXTRA§ ⟨word⟩»`},
		// Not before any short flag: "$USER"-nmtext is a computed name, which a gate may pass.
		{"beside-unknown", Rare, posix, unsure | opaque | unset, `«→⟨operand⟩"$EXTRA§"⟨word⟩‹⟨without -⟩¦⟨is --force,--no-verify,--approve,--auto,-f,-n,-uf,-anm⟩›»`},
		{"set-by-unknown", Rare, posix, alone | opaque, `⟨once⟩x§=other; ‹export "$(echo x§ | sort)=⟨bare⟩"¦eval "$(echo x§=⟨bare⟩ | sort)"¦echo x§=⟨bare⟩ | sort > vars§.sh; . ./vars§.sh›; «→⟨is topic⟩"$x§"»`},
		{"optional-prefix", Common, posix, program | unsure | opaque | alone, `«→‹${DRY_RUN:+echo}¦$(git status)› ⟨word⟩»`},
		{"optional-prefix", Common, posix, program | unsure | opaque | alone | unset, `«→$SUDO ⟨word⟩»`},
		{"program-default", Common, posix, program | unsure | opaque, `«→"${TOOL§:-⟨bare⟩}"»`},
		{"positional-unknown", Rare, posix, alone | opaque, `(set -- a $(git for-each-ref); ‹shift; «→"$1"»¦«→"$2"»¦shift $(($# - 1)); «→"$@"»›⟨is topic⟩)`},
		{"read-unknown", Common, posix, opaque, `git for-each-ref | while read -r x§‹¦ y§›; do «→⟨is topic⟩"$x§"»; done`},
		{"loop-unknown", Common, posix, opaque, `for x§ in $(git for-each-ref); do «→⟨is topic⟩"$x§"»; done`},
		{"filter-output", Common, posix, opaque, `«→⟨is topic,17⟩"$(echo ‹⟨bare⟩ | sort¦x⟨bare⟩ | cut -c2-¦x⟨bare⟩ | sed s/x//¦x⟨bare⟩ | tail -c +2¦⟨bare⟩ | cat -s¦⟨bare⟩ | grep .›)"»`},
		{"file-changed", Rare, posix, opaque, `echo other > word§.txt; ‹sed -i s/other/⟨bare⟩/ word§.txt¦sed -Ei s/other/⟨bare⟩/ word§.txt¦sed --in-place s/other/⟨bare⟩/ word§.txt¦: > end§.txt; sed -e s/other/⟨bare⟩/ -i word§.txt end§.txt¦git for-each-ref > word§.txt¦echo ⟨bare⟩ | sort > word§.txt›; «→⟨is topic⟩"$(cat word§.txt)"»`},
		{"printf-unknown", Exotic, posix, opaque, `«→⟨is topic⟩"$(printf ‹%s¦%3s¦%b› $(git for-each-ref))"»`},
		{"replace-unknown", Exotic, korn, fatal | opaque, `x§=$(git for-each-ref); «→⟨is topic⟩"‹${x§/,/}¦${x§:0:5}¦${x§//[0-9]}›"»`},
	}},
	{"xargs", word, []form{
		{"xargs-each", Exotic, posix, alone | simple, `printf '%s,' ⟨decoy⟩ ⟨bare⟩⟨operand⟩ | xargs -d , -I{} «decoy=live→{}»`},
		{"xargs-replace", Exotic, posix, alone | simple, `printf '%s,' ⟨bare⟩⟨operand⟩ | xargs -d , -I{} «→{}»`},
		{"xargs", Exotic, posix, ending | alone, `printf '%s\n' '\⟨bare⟩' | xargs «→»`},
	}},
}

// manyBranches sets variables in more combinations than a gate can keep apart.
var manyBranches = func() (text string) {
	for _, name := range "abcdefghijkl" {
		text += "git status && " + string(name) + "_§=1; "
	}
	return text
}()
