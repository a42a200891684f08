package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/store/results"
)

var (
	tools   = flag.String("tools", "", `for "run", "check" and "repairs", which execute the tests: the folder of the tools that they start`)
	litPath = flag.String("lit", "lit", `for "run": the lit to compare with`)
	folders = flag.String("tests", ".", `for "run" and "check": the folders of the corpus to run, with commas between them; for "repairs", files`)
	every   = flag.Int("every", 1, `for "run" and "check": take every Nth test`)
)

// litConfiguration makes lit run the tests as litscope does with no build tree. Go quotes a text as Python does.
const litConfiguration = `import os, lit.formats
config.name, config.test_format = "bench", lit.formats.ShTest()
config.test_source_root, config.test_exec_root = %q, %q
config.suffixes = [""] + %q.split()
config.environment["PATH"] = %q + os.pathsep + config.environment["PATH"]
`

// runCommand is the command that runs the chosen tests.
func runCommand(flags ...string) []string {
	if !filepath.IsAbs(*tools) {
		panic(errors.New("this part executes the tests; give -tools the absolute path of their tools' folder"))
	}
	return slices.Concat([]string{"litscope", "run", "--bin", *tools, "--shard", fmt.Sprint("1/", *every)}, flags, strings.Split(*folders, ","))
}

func mustWrite(path, text string) {
	must(0, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

// keptResults opens what the runs of this benchmark have kept.
func (b *bench) keptResults() (*corpus.Corpus, *results.DB) {
	c := &corpus.Corpus{Root: must(filepath.EvalSymlinks(must(filepath.Abs(b.corpus))))}
	return c, must(results.Create(c))
}

// runTests times a full run, one test and a run after one change, each beside lit, and compares the verdicts.
func (b *bench) runTests() {
	tests := b.lines(runCommand("--list")...)
	if len(tests) == 0 {
		panic(fmt.Errorf("%s has no test in %s", b.corpus, *folders))
	}
	c, kept := b.keptResults()
	defer kept.Close()
	suite, report := filepath.Join(b.scratch, "suite"), filepath.Join(b.scratch, "lit.json")
	var suffixes, paths []string
	for _, test := range tests {
		suffixes, paths = append(suffixes, filepath.Ext(test)), append(paths, filepath.Join(suite, test))
	}
	slices.Sort(suffixes)
	mustWrite(filepath.Join(suite, "lit.cfg.py"), fmt.Sprintf(litConfiguration, c.Root, suite, strings.Join(slices.Compact(suffixes), " "), *tools))
	mustWrite(filepath.Join(suite, "tests"), strings.Join(paths, "\n"))

	compare := func(label string, theirs, ours float64) { row(label, ours, theirs, fmt.Sprintf("%.2f", theirs/ours)) }
	row("ms", "litscope", "lit", "speed-up")
	full := b.time(1, *litPath, "-o", report, "@"+filepath.Join(suite, "tests"))
	if full == absent {
		panic(fmt.Errorf("there is no %s; name one with -lit", *litPath))
	}
	compare(fmt.Sprint(len(tests), " tests"), full, b.time(1, runCommand()...))
	fmt.Println(countDifferences(report, must(kept.Summaries(""))), "verdicts differ")
	one := b.random.IntN(len(tests))
	must(0, kept.Forget(tests[one]))
	compare("--changed, with one test to run", full, b.time(1, runCommand("--changed")...))
	strength := slices.Replace(runCommand(), 1, 2, "strength")
	compare("strength, the first time", full, b.time(1, strength...))
	compare("strength, with the outputs kept", full, b.time(1, strength...))
	compare(tests[one], b.time(5, *litPath, paths[one]), b.time(5, "litscope", "run", "--bin", *tools, tests[one]))
}

func countDifferences(litReport string, ours []results.Summary) (differences int) {
	var report struct{ Tests []struct{ Name, Code string } }
	must(0, json.Unmarshal(must(os.ReadFile(litReport)), &report))
	statuses := map[string]string{}
	for _, test := range ours {
		statuses["bench :: "+test.Path] = string(test.Status)
	}
	for _, test := range report.Tests {
		if statuses[test.Name] != test.Code {
			fmt.Printf("%s is %s, and under lit %s\n", strings.TrimPrefix(test.Name, "bench :: "), statuses[test.Name], test.Code)
			differences++
		}
	}
	return differences
}
