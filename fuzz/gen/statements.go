package gen

var lists = []form{
	{"and-list", Everyday, posix, 0, `¶ && «cmd»`},
	{"and-list", Everyday, posix, 0, `«cmd» && «side maybe cmd»`},
	{"sequence", Everyday, posix, 0, `«side»; «»`},
	{"sequence", Everyday, posix, 0, `«»; «side»`},
	{"newline", Everyday, posix, 0, `«side»⏎‹¦⏎¦  ›«»`},
	{"newline", Everyday, posix, 0, `«»⏎«side»`},
	{"pipeline", Everyday, posix, 0, `«cmd»‹¦ 2>&1› | ‹cat¦tail -n 5¦tee push.log¦sort | uniq -c›`},
}
var branches, functions, substitutions, directories, evaluations, scripts, traps, variables, expansions, outputs, parameters, decoys []form
var mentions = []form{{"echo", Everyday, posix, unit, `echo '«text sq»'`}}
var quotings = []form{{"double-quotes", Everyday, posix, 0, `«→"⟨dq⟩"»`}}
var gaps = []form{{"line-continuation", Everyday, posix, 0, ` \⏎  `}}
var wrappers = []form{{"env", Everyday, posix, 0, `env «»`}}
var prefixes = []form{{"command", Everyday, posix, 0, `command «»`}}
var inputs = []form{{"input-heredoc", Everyday, posix, 0, `«cmd» <<'EOF§'⏎⟨body⟩⏎EOF§⏎`}}
var inputFiles = []form{{"file-written", Everyday, posix, 0, `cat > ⟨file⟩ <<'EOF§'⏎⟨body⟩⏎EOF§⏎«»`}}

const hooksOff = `GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'"`

var environs = []form{{"env-prefix", Everyday, posix, 0, `(export ` + hooksOff + `; «»)`}}
var withholdings = []form{{"env-prefix", Everyday, posix, 0, hooksOff + ` ¶; «»`}}
