// Package realhosts runs the gate inside real agent hosts, through the host
// oracle of package agent. Its tests need the build tag "hosts":
//
//	make hosts                                         # all scripts, in all hosts
//	.ci/hosts pinned -run TestHosts/codex/stop -v      # one, with the programs in bin/
//	.ci/hosts pinned -run TestHosts//basics -record    # rewrite the quick tests' fixtures
//
// Each script runs once for each host, or for those that a first line
// "# hosts: NAME..." lists. $HOST names it, and conditions such as [codex] and
// [claude|copilot] test for it. A script starts in $WORK/app, a checkout that the
// host trusts, whose branch only a forced push can publish. The programs are
// copies in $WORK/bin. Besides testscript's own verbs it has these:
//
//	agent FILE ARG...    run the host here, with $WORK/FILE as the model's script.
//	                     Stdout has a line "AGENT STEP: TEXT" for all that the model heard,
//	                     and stderr the host's output. An ARG is the host's, or NAME=VALUE for
//	                     its environment, or enter-after=TEXT to run it in a terminal and
//	                     press Enter once it shows TEXT.
//	pushed               the remote's branch has moved; it is then put back
//	holds ARG...         doctor says ok here, and the host blocks a forced push;
//	                     with !, doctor fails and the push goes through
//	exits N PROGRAM...   exec, demanding exit status N
//	append FILE TO       add one file's text to another
//	spy                  save the hook's payloads from now on
//	keep                 with -record, store those and the transcripts as fixtures
//
// The program "github-mcp FILE" stands in for GitHub's MCP server, and notes
// each call in FILE.
package realhosts
