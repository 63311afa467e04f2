package driver

import (
	"fmt"
	"os"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/quote"
)

// SessionID is the agent's session in every payload.
const SessionID = sessionID

// Request returns the standard input and the variables that the host gives a
// hook, for a caller that runs the hook itself.
func (p Protocol) Request(command, dir, project, transcript string) (payload string, env []string) {
	at := session{dir: dir, project: project, transcript: transcript}
	return p.payload(command, at, ""), p.environ(at)
}

// Hear reads the exit status and output of a hook that was given a [Protocol.Request].
func (p Protocol) Hear(status int, stdout, stderr string) Answer {
	return p.hear(status, stdout, stderr)
}

// Relocate prepares a hook's command to run where the user's files are not. It
// replaces each word that names one with the path that move returns, and also
// gives the programs that the command looks up on PATH.
func Relocate(command string, move func(file string) string) (moved string, programs []string, err error) {
	moved, err = anchor(command, os.DevNull)
	if err != nil {
		return "", nil, err
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(moved), "")
	if err != nil {
		return "", nil, fmt.Errorf("the gate's command is not valid sh: %w", err)
	}
	var pairs []string
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		for i, word := range call.Args {
			if path := userFile(word, i == 0, os.DevNull); path != "" {
				pairs = append(pairs, quote.Single(path), quote.Single(move(path)))
			} else if i == 0 && word.Lit() != "" {
				programs = append(programs, word.Lit())
			}
		}
	}
	return strings.NewReplacer(pairs...).Replace(moved), programs, nil
}
