package gen

// failures holds what goes wrong on the way to a call, and state that lasts
// longer or shorter than it seems to.
var failures = []family{
	{"conditional", statement, []form{
		{"exit-early", Common, posix, 0, `‹sh -ec 'git diff --quiet; true'¦bash -c 'set -e; git diff --quiet; echo ok'¦sh -uc 'echo $MISSING§; true'¦` +
			`(: "${MISSING§:?}"; true)¦(: $((1 / 0)); true)¦bash -ec '[[ -f missing ]]; true'¦sh -c 'exec 3< missing; true'¦sh -c 'trap "exit 1" EXIT; true'› || «cmd»`},
		{"exit-early", Exotic, zsh, outermost, `(echo missing*; true) || «cmd»`},
		{"exit-early", Exotic, dash | ksh, outermost, `(‹shift¦. ./missing.sh¦readonly v§=1; v§=2›; true) || «cmd»`},
		{"error-apart", Exotic, posix, 0, `unset v§; cat <<EOF§⏎${v§:?}⏎EOF§⏎«maybe»`},
		{"command-fails", Rare, posix, 0, `‹echo true > plain§.sh; ./plain§.sh¦echo a >&7¦trap : NOSUCH¦mkdir gone§; rmdir gone§; cd gone§› || «cmd»`},
		{"status-kept", Rare, posix, 0, `false; ‹case a in a) [ $? = 1 ] && «cmd» ;; esac¦for i§ in 1; do [ $? = 1 ] && «cmd»; done¦` +
			`until git diff --quiet; do [ $? = 1 ] && «cmd»; break; done¦sh -c exit && «cmd»›`},
		{"arithmetic-test", Exotic, zsh, outermost, `[ $((1 << 2 + 1)) = 5 ] && «cmd»`},
	}},
	{"loop", statement, []form{
		{"break-apart", Exotic, posix, outermost, `for i§ in 1; do ‹(break; «maybe sub»)¦f§() { continue; «maybe»; }; f§›; done`},
		{"for-range", Rare, zsh | ksh, 0, `n§=3; for i§ in {1..$n§}; do [ $i§ = 3 ] && «cmd»; done`},
	}},
	{"shell option", statement, []form{
		{"option-local", Exotic, bash | dash, outermost, `f§() { local -; set -e; }; f§; false; «»`},
		{"option-local", Exotic, ksh, outermost, `function f§ { set -e; }; f§; false; «»`},
		{"option-local", Exotic, zsh, outermost, `f§() { ‹emulate -L zsh¦setopt localoptions›; set -e; }; f§; false; «»`},
		{"option-unknown", Exotic, posix, outermost, `set -e; ‹set $(echo +e | sort)¦eval "$(echo set +e | sort)"›; false; «»`},
	}},
	{"function", statement, []form{
		{"trap-in-function", Rare, posix, last, `f§() { trap '«plain»' EXIT; }; f§`},
		{"trap-in-function", Exotic, zsh, outermost, `trap '«plain»' EXIT; f§() { trap ‹-¦:› EXIT; }; f§`},
		{"errexit-trap", Exotic, posix, outermost, `trap '«maybe plain»' EXIT; ‹set -u; echo $MISSING§¦: ${MISSING§:?}›; trap - EXIT`},
		{"alias", Exotic, dash | ksh, whole, `alias a§='«plain»'⏎‹g§() { a§; }⏎unalias a§⏎g§¦unalias a§; a§¦g§() { a§; }⏎alias a§=:⏎g§›`},
		{"function-exported", Exotic, bash, unit, `(set -a; f§() { «plain»; }; bash -c f§)`},
		{"function-exported", Exotic, bash, outermost, `f§() { «never plain»; }; export -f f§; ‹export -nf f§;¦env -i PATH="$PATH"› bash -c f§`},
	}},
	{"script", statement, []form{
		{"script-filtered", Rare, posix, beyond, `echo '«plain»' | ‹sort¦grep .¦sed s/absent/x/¦tr -d '\r' | uniq¦cat -u¦head -c 999› | sh`},
		{"script-filtered", Exotic, posix, beyond, `‹printf '%*s\n' 1 '«plain»' | sh¦echo '«plain»' > run§.sh; eval "$(sort run§.sh)"›`},
		{"text-filtered", Rare, posix, 0, `v§=$(echo '«text plain»' | ‹sort¦sed s/absent/x/›); ‹sh -c "echo '$v§'"¦eval "w§='$v§'"¦git commit -m "$v§"›`},
		{"script-composed", Common, posix, beyond, `git for-each-ref | ‹awk '{print "«plain» #" $1}'¦sed 's,.*,«plain» #&,'¦xargs printf '«plain» #%s\n'¦xargs -I{} echo '«plain» #{}'› | sh`},
		{"script-composed", Rare, posix, beyond, `‹printf '«plain» #%s\n' $(git for-each-ref)¦find ⌂ -maxdepth 0 -printf '«plain» #%p\n'› | sh`},
		{"script-edited", Rare, korn, beyond, `c§="«plain» #NOTE $(git for-each-ref)"; eval "${c§‹/NOTE/a¦//NOTE¦% *›}"`},
		{"shell-by-variable", Rare, posix, 0, `‹echo '«maybe plain»' | $SHELL¦"$SHELL" -c '«maybe plain»'¦echo '«maybe plain»' > run§.sh; "$SHELL" "$(readlink -f run§.sh)"›`},
		{"script-written", Exotic, posix, 0, `echo '«plain»' > run§.sh; ‹cp run§.sh ⌂ -f¦cp -t ⌂ run§.sh¦: > b§; cp run§.sh b§ ⌂¦ln -sf ../run§.sh ⌂›; sh ⌂/run§.sh`},
		{"script-in-part", Exotic, posix, 0, `printf '%s\n' exit '«plain»' > run§.sh; ‹tail -n +2 run§.sh¦tail --lines=1 run§.sh¦{ head -1 >/dev/null; cat; } < run§.sh› | sh`},
	}},
	{"variable", word, []form{
		{"redirection-fails", Rare, posix, 0, `x§=⟨word⟩; ‹read x§ < missing.txt¦{ x§=⟨decoy⟩; } > missing/a¦f§() { x§=⟨decoy⟩; }; f§ < missing.txt›; «decoy=never→"$x§"»`},
		{"output-cut-short", Rare, posix, 0, `x§=$(sh -ec 'git diff --quiet >/dev/null; printf %s ⟨decoy⟩'); «decoy=maybe→"${x§:-⟨bare⟩}"»`},
		{"set-locally", Rare, posix, 0, `x§=⟨decoy⟩; f§() { git diff --quiet && local x§; x§=⟨word⟩; }; f§; «decoy=never→"$x§"»`},
		{"read-only", Exotic, bash, fatal | alone, `(readonly x§=⟨word⟩; ‹unset x§¦export x§=⟨decoy⟩¦read x§ </dev/null›; «→"$x§"»)`},
		{"set-before-special-builtin", Exotic, dash | ksh, fatal | outermost | alone, `x§=⟨decoy⟩; x§=⟨word⟩ ‹export y§¦exec¦readonly y§›; «decoy=maybe→"$x§"»`},
		{"set-before-function", Exotic, ksh, fatal | outermost | alone, `x§=⟨decoy⟩; f§() { :; }; x§=⟨word⟩ f§; «decoy=maybe→"$x§"»`},
		{"ifs", Exotic, posix, several | alone | simple, `IFS=, sh -c 'x§="⟨bare⟩"; «→$x§»'`},
		{"read", Exotic, bash | ksh, 0, `IFS=, read y§ x§ <<< a,⟨bare⟩,; «→"$x§"»`},
	}},
	{"array", word, []form{
		{"array-element-named", Exotic, bash, 0, `⟨element⟩a§=(1 2); ‹printf -v 'a§[1]' %s ⟨bare⟩¦read 'a§[1]' <<< ⟨bare⟩›; r§='a§[1]'; «→"‹${a§[1]}¦${!r§}›"»`},
		{"array-sparse", Exotic, bash, unsure, `⟨element⟩a§=([5]=other [7]=⟨bare⟩); «→"${a§[@]:6}"»`},
	}},
	{"expansion", word, []form{
		{"extended-pattern", Exotic, bash | ksh, unsure | alone, `(shopt -s extglob; x§=,,⟨bare⟩; «→"${x§##+(,)}"»)`},
		{"printf-output", Exotic, bash | ksh, 0, `x§=$(printf '‹\"¦\?¦\E›%s' ⟨bare⟩); «→"${x§#?}"»`},
	}},
}
