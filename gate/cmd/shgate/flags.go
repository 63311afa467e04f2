package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
)

// A flagSet lets the standard package's options stand among the operands. pflag
// would too, but it imports net: every hook call would pay for that package's
// start-up and, in a build with cgo, for loading the C library.
type flagSet struct {
	*flag.FlagSet
	usage string
}

// newFlags returns the flags of a subcommand, whose help starts with usage.
func newFlags(name, usage string) flagSet {
	flags := flagSet{flag.NewFlagSet(name, flag.ContinueOnError), usage}
	flags.SetOutput(io.Discard)
	return flags
}

// List defines an option that may be repeated.
func (f flagSet) List(name, usage string) *[]string {
	var values []string
	f.Func(name, usage, func(value string) error {
		values = append(values, value)
		return nil
	})
	return &values
}

// Changed reports whether an option was given.
func (f flagSet) Changed(name string) (given bool) {
	f.Visit(func(option *flag.Flag) { given = given || option.Name == name })
	return given
}

// parse returns exitCode(0) once it has printed the help.
func parse(flags flagSet, args []string) error {
	operands := []string{"--"}
	for len(args) > 0 {
		switch err := flags.Parse(args); {
		case errors.Is(err, flag.ErrHelp):
			flags.printHelp()
			return exitCode(0)
		case err != nil:
			return misuse(flags, strings.Replace(err.Error(), "flag provided but not defined: -", "unknown option ", 1))
		}
		n := min(1, flags.NArg())
		if read := len(args) - flags.NArg(); read > 0 && args[read-1] == "--" {
			n = flags.NArg()
		}
		operands, args = append(operands, flags.Args()[:n]...), flags.Args()[n:]
	}
	return flags.Parse(operands)
}

// parseOptions is parse for a subcommand that takes no operand.
func parseOptions(flags flagSet, args []string) error {
	if err := parse(flags, args); err != nil || flags.NArg() == 0 {
		return err
	}
	return misuse(flags, fmt.Sprintf("unexpected argument %q", flags.Arg(0)))
}

// misuse returns the error for a wrong command line.
func misuse(flags flagSet, what string) error {
	return fmt.Errorf("%s; see shgate %s --help", what, flags.Name())
}

func (f flagSet) printHelp() {
	fmt.Print(f.usage)
	heading, table := "\nOptions:\n", tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	f.VisitAll(func(option *flag.Flag) {
		value, usage := flag.UnquoteUsage(option)
		fmt.Fprintf(table, "%s  %s%s %s\t%s\n", heading, "--"[:min(2, len(option.Name))], option.Name, value, usage)
		heading = ""
	})
	table.Flush()
}
