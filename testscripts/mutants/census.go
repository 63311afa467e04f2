//go:build bench

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

// takeCensus builds the program census with a switch at every if statement, and runs it.
func takeCensus(ctx context.Context, opts options) error {
	sites, err := findSites(ctx, opts.dirs)
	if err != nil {
		return err
	}
	var insertions []insertion
	var names strings.Builder
	for i, s := range sites {
		insertions = append(insertions, insertion{s.file, s.from, fmt.Sprintf("probe.Switch(%d, ", i+1)}, insertion{s.file, s.to, ")"})
		fmt.Fprintln(&names, s)
	}
	dir, err := os.MkdirTemp("", "shgate-census-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := build(ctx, dir, insertions, "./testscripts/mutants/census"); err != nil {
		return err
	}
	census := exec.CommandContext(ctx, dir+"/census", "--near", strconv.Itoa(opts.near))
	census.Stdin = strings.NewReader(names.String())
	return show(census)
}
