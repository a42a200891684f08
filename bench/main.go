// Command bench times litscope beside ripgrep, codesearch and idutils on any corpus.
// Run it from the checkout:
//
//	go run ./bench [flags] CORPUS
//
// Each figure is the best of a few whole-process runs, with the output sent to a pipe.
// A peer that is not installed is left out.
package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	nameCount = flag.Int("names", 30, "how many names to draw for each comparison")
	seed      = flag.Uint64("seed", 1, "which names to draw")
	only      = flag.String("only", "index,refs,start,kinds,structure,ranked,commands,folders", `the parts to run; "edit" also writes one temporary file in the corpus`)
)

type bench struct {
	corpus, scratch string
	random          *rand.Rand
	indexedPeers    bool
}

func main() {
	if flag.Parse(); flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: go run ./bench [flags] CORPUS")
		flag.PrintDefaults()
		os.Exit(2)
	}
	if err := run(flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(corpus string) (err error) {
	if _, err := exec.LookPath("rg"); err != nil {
		return errors.New("install ripgrep, which every comparison needs")
	}
	b := &bench{corpus: corpus, random: rand.New(rand.NewPCG(*seed, 0))}
	if b.scratch, err = os.MkdirTemp("", "litscope-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	os.Setenv("CGO_ENABLED", "0")
	if out, err := exec.Command("go", "build", "-o", b.scratch, "litscope/cmd/...").CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, out)
	}
	os.Setenv("PATH", b.scratch+string(filepath.ListSeparator)+os.Getenv("PATH"))
	os.Setenv("LITSCOPE_CACHE", filepath.Join(b.scratch, "cache"))
	os.Setenv("CSEARCHINDEX", filepath.Join(b.scratch, "csearch"))
	defer b.time(1, "litscope", "watch", "--stop")
	defer func() { // a command that failed
		if cause, ok := recover().(error); ok {
			err = cause
		}
	}()
	parts := []struct {
		name string
		run  func()
	}{
		{"index", b.index},
		{"refs", b.refs},
		{"start", b.start},
		{"edit", b.edit},
		{"kinds", b.kinds},
		{"structure", b.structure},
		{"ranked", b.ranked},
		{"commands", b.commands},
		{"folders", b.folders},
		{"generate", b.generate},
		{"lsp", b.lsp},
		{"web", b.web},
		{"interfaces", b.interfaces},
		{"repairs", b.repairs},
		{"run", b.runTests},
		{"check", b.check},
	}
	for _, part := range parts {
		if slices.Contains(strings.Split(*only, ","), part.name) {
			b.time(1, "rg", "-c", "CHECK", ".") // warms the page cache
			if fmt.Printf("\n== %s\n", part.name); part.name != "index" {
				b.time(1, "litscope", "index")
			}
			part.run()
		}
	}
	return nil
}
