package shell

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/shgate/shgate/gate/call"
	"github.com/shgate/shgate/gate/shell/internal/dialect"
	"github.com/shgate/shgate/gate/shell/internal/hole"
	"github.com/shgate/shgate/gate/shell/internal/parse"
	"github.com/shgate/shgate/gate/shell/internal/state"
	"github.com/shgate/shgate/gate/shell/internal/status"
)

// Analyse returns the calls that a command may make. Text that a
// [Options.Parent] hands over may hold holes.
func Analyse(text string, opts Options) Result {
	if opts.Budget == nil {
		opts.Budget = new(Budget)
	}
	in := &interp{opts: opts}
	in.parser.Spend, in.bounds = in.spendOnce, &fullBounds
	if opts.Parent != nil {
		in.read(hole.FromWord(call.Word(text)))
	} else {
		in.read(strings.ReplaceAll(text, "\x00", "")) // as bash does
	}
	in.settleBlind()
	return in.result
}

// An interp follows one command.
type interp struct {
	opts   Options
	result Result

	shell     dialect.Set // the shell being followed
	sameSoFar dialect.Set // the shells that would have done the same so far

	step
	scope
	readingWork int // the work of this reading alone
	lostSteps   int // see [maxLostSteps]
	line        int // counts the lines read, in any text; an alias works from the next

	calls    []call.Call // of the current reading
	callIDs  []callID
	readings [][]callID
	writes   map[call.Write]bool // those in the result

	keys              state.Keys
	holes             hole.Table
	dirs              map[string]bool // the resolver's answers
	parser            parse.Parser
	envNames          []string    // of the variables that a child process may be handed
	exportedFunctions []state.Key // of the functions that may be exported to bash

	descriptors []state.Key
	functions   []*function                    // by [state.Function.ID]
	defined     map[*syntax.FuncDecl]*function // the latest for each
	inEnv       map[state.Key]bool             // the keys of envNames
	readers     map[string]*syntax.ProcSubst   // the command behind each >( ) name
	patterns    map[string]*regexp.Regexp

	strayed     bool        // a world that is not exact has changed directory
	jobs        int         // counts those started in the background
	lastTrusted int         // the latest epoch in which a trusted variable was set
	substituted status.Code // of the last command substitution
	// These are set once the text may need the feature, which others need not pay for.
	hasAliases, hasTraps, hasLastWord bool
}

// A step is the state of one run of a command in one world; see [interp.each].
type step struct {
	w         state.World
	decisions decisions
	tainted   bool // it has read a value that may have changed; see taint.go
	rareForms int  // counts those that it has met; see rare.go
}

// A scope is the part of the state that follows the nesting of the text.
type scope struct {
	src    *parse.Script
	readAt int // the line on which src was parsed
	depth  int // of nested statements

	loops  int // around this point, in this function
	loop   loopScope
	nested bool         // in a subshell or a child shell
	frame  *frame       // of the running function
	branch *call.Branch // that the calls made here are in
	inTrap bool
	inEval bool // or in a sourced file
	tested bool // the status is a condition, so set -e does not apply
	guess  bool // see [call.Call.Guess]

	site      *syntax.CallExpr // the running command
	inUse     []string         // the files that the commands around this point read
	following []string         // the script files that are running
	self      string           // the name by which the last of them was run
	file      string           // the script on disk that src comes from
	bounds    *bounds          // within which src is followed
	sourced   bool             // so that "return" leaves it
	byLine    bool             // even zsh reads a file a line at a time

	// The running stage of a pipeline, and which of its ends have a pipe.
	stage                   *syntax.Stmt
	stageReads, stageWrites bool
	inStageWords            bool // the words of such a stage are being expanded

	expanding   []string // aliases
	indirection int      // of variables that hold arithmetic
}

// read follows text in each shell that reads it differently.
func (in *interp) read(text string) {
	shells := dialect.AnyShell
	if in.opts.Parent != nil {
		shells = dialect.Sh
	}
	in.inEach(shells, func() {
		in.calls, in.callIDs, in.lostSteps = nil, nil, 0
		if why := in.withinBudget(maxWork, func() { in.finish(in.runText(text, state.Worlds{in.start()})) }); why != "" {
			in.unread(text, why)
			in.sameSoFar = dialect.AnyShell
		}
		if !slices.ContainsFunc(in.readings, func(ids []callID) bool { return slices.Equal(ids, in.callIDs) }) {
			in.readings = append(in.readings, in.callIDs)
			in.result.Readings = append(in.result.Readings, in.calls)
		}
	})
}

// start returns the world in which the command begins.
func (in *interp) start() state.World {
	in.w = state.World{}
	if len(in.opts.Params) > 0 {
		params := make([]hole.Field, len(in.opts.Params))
		for i, arg := range in.opts.Params {
			params[i] = hole.Field{Text: hole.FromWord(arg.Word), Spread: arg.Spread}
		}
		in.setParams(params)
	}
	for _, v := range in.opts.Env {
		if v.Unset {
			in.unsetVar(v.Name)
		} else {
			in.setVar(v.Name, &state.Variable{Text: hole.FromWord(v.Value), Attrs: state.Exported})
		}
	}
	if parent := in.opts.Parent; parent != nil {
		in.feed("0", hole.FromWord(parent.Stdin))
	}
	return in.w
}

// unread reports text whose calls may have been missed. Of a script on disk
// only what is known counts.
func (in *interp) unread(text, why string) {
	in.inexact("text is unread")
	list := &in.result.Unread
	if in.file != "" {
		list = &in.result.UnreadOnDisk
		anyCall := call.Call{Args: []call.Arg{anyWords}, Dir: call.Unknown, Stdin: call.Unknown, Guess: true, Script: in.file, Branch: in.branch}
		anyCall.File = func(call.Word) call.Word { return call.Unknown }
		in.calls, in.callIDs = append(in.calls, anyCall), append(in.callIDs, callID{guess: true, blind: true})
	}
	u := Unread{Text: hole.Strip(parse.Unmask(in.parser.WithHeredocs(text))), Why: why}
	in.Spend(len(*list) / 8)
	if !slices.Contains(*list, u) {
		*list = append(*list, u)
	}
}

// put adds to a map that is made on first use; most commands need none.
func put[K comparable, V any](m *map[K]V, k K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[k] = v
}

// inexact notes that the result may hold calls that no shell makes, or holes.
func (in *interp) inexact(why string) {
	if in.result.Inexact == "" {
		in.result.Inexact = why
	}
}
