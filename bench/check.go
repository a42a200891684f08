package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"litscope/filecheck/syntax"
)

var fileCheck = flag.String("filecheck", "FileCheck", `for "check": the FileCheck to compare with`)

type callTimes struct{ theirs, ours float64 }

// check runs the tests to learn their FileCheck calls, and then times each as a process of its own.
func (b *bench) check() {
	b.time(1, runCommand("--changed")...)
	c, kept := b.keptResults()
	defer kept.Close()
	defer os.Setenv("FILECHECK_OPTS", os.Getenv("FILECHECK_OPTS"))
	input := filepath.Join(b.scratch, "input")
	var times []callTimes
	for _, summary := range must(kept.Summaries("")) {
		for _, call := range must(kept.Get(summary.Path)).Result.Calls {
			options, err := syntax.ParseOptions(call.Options, call.Args)
			if err != nil || !call.Passed || call.Dropped || options.InputFile != nil || options.CheckFile.Value != c.Abs(call.File) {
				continue // its files were temporary
			}
			mustWrite(input, string(call.Input))
			os.Setenv("FILECHECK_OPTS", call.Options)
			args := append(call.Args, "--input-file="+input)
			times = append(times, callTimes{b.time(2, append([]string{*fileCheck}, args...)...), b.time(2, append([]string{"filecheck"}, args...)...)})
		}
	}
	if len(times) == 0 || times[0].theirs == absent {
		panic(errors.New("there is nothing to compare; name a FileCheck with -filecheck, and tests that pass with -tests"))
	}
	slices.SortFunc(times, func(a, b callTimes) int { return cmp.Compare(b.theirs, a.theirs) })
	row("ms", "filecheck", "FileCheck", "speed-up")
	totalRow(fmt.Sprint("all ", len(times), " calls"), times)
	totalRow("FileCheck's slowest 1%", times[:(len(times)+99)/100])
	totalRow("its median call", times[len(times)/2:][:1])
	totalRow("the call where we gain least", []callTimes{slices.MinFunc(times, func(a, b callTimes) int { return cmp.Compare(a.theirs-a.ours, b.theirs-b.ours) })})
}

func totalRow(label string, times []callTimes) {
	var total callTimes
	for _, call := range times {
		total.theirs, total.ours = total.theirs+call.theirs, total.ours+call.ours
	}
	row(label, total.ours, total.theirs, fmt.Sprintf("%.2f", total.theirs/total.ours))
}
