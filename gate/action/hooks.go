package action

import "github.com/shgate/shgate/gate/call"

// The variables that make a hook manager skip hooks: husky, lefthook, pre-commit,
// prek, overcommit, hk, simple-git-hooks and their like, and the names that are
// usual in plain hooks.
const (
	skipIfOff = `HUSKY LEFTHOOK HK VITE_GIT_HOOKS`
	skipIfOn  = `SKIP PREK_SKIP SKIP_CHECK SKIP_CHECKS LEFTHOOK_EXCLUDE HK_SKIP_STEP HK_SKIP_STEPS HK_SKIP_HOOK HK_SKIP_HOOKS
		HUSKY_SKIP_HOOKS OVERCOMMIT_DISABLE OVERCOMMIT_DISABLED SKIP_SIMPLE_GIT_HOOKS GITHOOKS_DISABLE
		CAPTAINHOOK_SKIP_HOOKS SKIP_HOOKS SKIP_GIT_HOOKS NO_VERIFY`
)

// HookVariable reports whether a variable can switch a repository's hooks off.
func HookVariable(name string) bool { return call.OneOf(name, skipIfOff) || call.OneOf(name, skipIfOn) }
