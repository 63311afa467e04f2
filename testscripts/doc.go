// Package testscripts drives the real programs and the oracle through the
// .txtar scripts in this folder and below it. It may import any package.
//
//	go test ./testscripts -run TestScripts/hook/claude
//	go test ./testscripts -update    # rewrite the files that cmp compares with
//	go test ./testscripts -bin DIR   # test programs that are built already
//
// The language is that of [github.com/rogpeppe/go-internal/testscript]. A
// script starts with shgate, shgate-fuzz and shgate-replay on PATH, the gh of
// package ghstub, and a HOME that holds only a git identity. $CHECKOUT is the
// source tree, and $SAMPLES its sample transcripts. It has these verbs besides:
//
//	exits N PROGRAM ARG...   exec, demanding exit status N
//	capture NAME             set a variable to the last stdout, trimmed
//	hook N COMMAND           put a shell command to shgate hook as Claude Code does, demanding exit status N
//	verdicts FILE            check each line "VERDICT COMMAND", where VERDICT is pass, or ask:RULE or deny:RULE
//	examples FILE            run the console blocks of a Markdown page, and check their output
//	expand FILE...           expand the variables in files
//	goenv                    let the go command use the caches and proxy of the test run
//	mcp start PROGRAM [VAR=VALUE]...   start an MCP server, with the SDK's client
//	mcp tools                list its tools
//	[!] mcp TOOL JSON        call one, and print its text and JSON
//	oracle FILE              run the file's text in every shell, and print "SHELL: ARGV" for each call
//	needs WHAT...            skip without sandbox, full-sandbox or the named program; in CI, fail
//
// The conditions [sandbox], [full-sandbox] and [landlock] hold where the oracle
// works at all, under bubblewrap, and under Landlock. [root] holds for the superuser.
package testscripts
