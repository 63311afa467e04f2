package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/shgate/shgate/fuzz"
	"github.com/shgate/shgate/fuzz/result"
)

func runTest(ctx context.Context, args []string) (int, error) {
	var target result.Target
	flags := newFlags(`
Rerun saved findings. PATH is a .txtar file, a directory of them, or a report.json.

Usage:
  shgate-fuzz test [flags] PATH...

Exit status: 0 if all are fixed, 1 if any still fails, 2 if the job could not be done.`, `
  shgate-fuzz test --gate ./guard.sh shgate-fuzz-out/findings`)
	gateFlags(flags, &target)
	if err := parse(flags, args); err != nil {
		return failed, err
	}
	if flags.NArg() == 0 {
		return failed, errors.New("test needs the path of a saved finding; see --help")
	}
	var scripts []result.Script
	for _, path := range flags.Args() {
		more, err := result.LoadScripts(path)
		if err != nil {
			return failed, err
		} else if len(more) == 0 {
			return failed, fmt.Errorf("no saved finding in %s", path)
		}
		scripts = append(scripts, more...)
	}
	failing, err := fuzz.Retest(ctx, os.Stdout, target, scripts)
	return exitCode(failing > 0), err
}

func runShow(ctx context.Context, args []string) (int, error) {
	var target result.Target
	var shells []string
	flags := newFlags(`
Run one command in each shell, in the sandbox, and show its calls to git and gh
beside the gate's verdict. COMMAND is one argument, or - to read it from stdin.

Usage:
  shgate-fuzz run [flags] COMMAND

Exit status: 0 if they agree, 1 on a finding, 2 if the job could not be done.`, `
  shgate-fuzz run 'args="push --force"; git $args'
  shgate-fuzz run --gate ./guard.sh - < command.sh`)
	gateFlags(flags, &target)
	shellFlags(flags, &target, &shells)
	if err := parse(flags, args); err != nil {
		return failed, err
	}
	if flags.NArg() != 1 {
		return failed, errors.New("run takes the command as one argument, so quote it; see --help")
	}
	command := flags.Arg(0)
	if command == "-" {
		text, err := io.ReadAll(os.Stdin)
		if err != nil {
			return failed, err
		}
		command = string(text)
	}
	wrong, err := fuzz.Show(ctx, os.Stdout, target, shells, command)
	return exitCode(wrong), err
}

func runMerge(args []string) (int, error) {
	flags := newFlags(`
Join the reports of a campaign's shards into the report of the whole.

Usage:
  shgate-fuzz merge [flags] DIR...

Exit status: 0 if clean, 1 on findings, 2 if a shard is missing, failed or is of another campaign.`, `
  shgate-fuzz merge --out merged shard-1 shard-2 shard-3`)
	out := outputFlags(flags)
	if err := parse(flags, args); err != nil {
		return failed, err
	}
	if flags.NArg() == 0 {
		return failed, errors.New("merge needs the shards' directories; see --help")
	}
	var reports []*result.Report
	for _, dir := range flags.Args() {
		if filepath.Clean(dir) == filepath.Clean(out.dir) {
			return failed, fmt.Errorf("the merged report would replace the shard's in %s; choose another --out", dir)
		}
		r, err := result.Load(dir)
		if err != nil {
			return failed, err
		}
		reports = append(reports, r)
	}
	baseline, err := out.prepare()
	if err != nil {
		return failed, err
	}
	merged, err := result.Merge(reports, baseline)
	if err != nil {
		return failed, err
	}
	return out.publish(merged)
}
