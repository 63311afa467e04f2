package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
)

// Analyse returns the calls that a command may make. Text that a
// [Options.Parent] hands over may hold holes.
func Analyse(text string, opts Options) Result {
	if opts.Budget == nil {
		opts.Budget = new(Budget)
	}
	in := &interp{opts: opts}
	if opts.Parent != nil {
		in.read(fromWord(call.Word(text)))
	} else {
		in.read(strings.ReplaceAll(text, "\x00", "")) // as bash does
	}
	return in.result
}

// An interp follows one command.
type interp struct {
	opts   Options
	result Result

	dialect dialects // the shell being followed
	alike   dialects // the shells that would have done the same so far

	w     world // during a step of [interp.each]
	trail trail
	place
	effort int // the work of this reading alone
	line   int // counts the lines read, in any text; an alias works from the next

	calls    []call.Call // of the current reading
	callIDs  []uint64
	readings [][]uint64
	writes   map[call.Write]bool // those in the result

	keys    map[name]key
	holes   map[any]string
	outputs map[string]bool   // the holes that stand for the output of a substitution
	dirs    map[string]bool   // the resolver's answers
	onDisk  map[string]string // the file that a hole is the content of
	sources map[string]string // the text that a filter made a hole of
	scripts map[string]*script
	docs    []*heredoc
	names   []string // of the variables that a child process may be handed
	shared  []key    // of the functions that may be exported to bash

	descriptors []key
	functions   map[*syntax.FuncDecl]*function
	readers     map[string]*syntax.ProcSubst // the command behind each >( ) name
	wrappers    map[string][]*wrapper
	patterns    map[string]*regexp.Regexp

	shaky                bool   // the running command has read what [interp.distrust] covers
	jobs                 int    // counts those started in the background
	vouched              int    // the latest epoch in which a variable was vouched for
	substituted          status // of the last command substitution
	hasAliases, hasTraps bool
}

// A place is the part of the state that follows the nesting of the text.
type place struct {
	src    *script
	readAt int // the line on which src was parsed
	depth  int // of nested statements

	loops  int // around this point, in this function
	loop   reach
	nested bool         // in a subshell or a child shell
	frame  *frame       // of the running function
	branch *call.Branch // that the calls made here are in
	tested bool         // the status is a condition, so set -e does not apply
	guess  bool         // see [call.Call.Guess]

	following []string // the script files that are running
	self      string   // the name by which the last of them was run
	file      string   // the script on disk that src comes from
	hasty     bool     // the script is read with few alternatives, to reach its end
	sourced   bool     // so that "return" leaves it
	byLine    bool     // even zsh reads a file a line at a time

	// The running stage of a pipeline, and which of its ends have a pipe.
	stage                   *syntax.Stmt
	stageReads, stageWrites bool

	expanding   []string // aliases
	indirection int      // of variables that hold arithmetic
}

// read follows text in each shell that reads it differently.
func (in *interp) read(text string) {
	shells := anyShell
	if in.opts.Parent != nil {
		shells = sh
	}
	in.inEach(shells, func() {
		in.calls, in.callIDs = nil, nil
		if why := in.attempt(maxWork, func() { in.finish(in.runText(text, worlds{in.start()})) }); why != "" {
			in.unread(text, why)
			in.alike = anyShell
		}
		if !slices.ContainsFunc(in.readings, func(ids []uint64) bool { return slices.Equal(ids, in.callIDs) }) {
			in.readings = append(in.readings, in.callIDs)
			in.result.Readings = append(in.result.Readings, in.calls)
		}
	})
}

// start returns the world in which the command begins.
func (in *interp) start() world {
	in.w = world{}
	if len(in.opts.Params) > 0 {
		params := make([]field, len(in.opts.Params))
		for i, arg := range in.opts.Params {
			params[i] = field{text: fromWord(arg.Word), spread: arg.Spread}
		}
		in.setParams(params)
	}
	for _, v := range in.opts.Env {
		if v.Unset {
			in.unsetVar(v.Name)
		} else {
			in.setVar(v.Name, &value{text: fromWord(v.Value), attrs: exported})
		}
	}
	if parent := in.opts.Parent; parent != nil {
		in.feed("0", fromWord(parent.Stdin))
	}
	return in.w
}

// unread reports text whose calls may have been missed. Of a script on disk
// only what is known counts.
func (in *interp) unread(text, why string) {
	if in.file != "" {
		return
	}
	u := Unread{Text: bare(undisguise(in.withHeredocs(text))), Why: why}
	in.spend(len(in.result.Unread) / 8)
	if !slices.Contains(in.result.Unread, u) {
		in.result.Unread = append(in.result.Unread, u)
	}
}
