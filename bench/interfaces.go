package main

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"litscope/internal/source"
)

var (
	opInInput = regexp.MustCompile(`(?m)^ +%\w+ = ([a-z][\w.]+) `)
	opInCheck = regexp.MustCompile(`(?m)^\W*[A-Z][\w-]*:.*= ([a-z][\w.]+) `)
)

// bestOf returns the least time that some work took, in milliseconds.
func bestOf(runs int, work func()) float64 {
	var s samples
	for range runs {
		s.time("", work)
	}
	return slices.Min(s.times[""])
}

// interfaces times the work on a whole corpus through each interface that offers it.
func (b *bench) interfaces() {
	site, robot, e := b.startSite(), b.startAgent(), b.startEditor()
	defer site.stop()
	defer robot.Close()
	defer e.stop()
	row("ms", "command", "editor", "page", "agent", "rg")
	for _, query := range structuralQueries {
		if len(b.lines("litscope", "search", "-l", query)) == 0 {
			continue
		}
		page := bestOf(3, func() { site.get("/search?q=" + url.QueryEscape(query)) })
		agent := bestOf(3, func() { robot.call("search", map[string]any{"query": query}) })
		row(query, b.time(3, "litscope", "search", query), absent, page, agent, b.time(2, "rg", "-nw", firstOp(query), "."))
	}
	renamed := map[string]bool{}
	for _, test := range b.drawTests() {
		text := must(os.ReadFile(filepath.Join(b.corpus, test)))
		ops := opInInput.FindAllSubmatchIndex(text, 1000)
		if len(ops) == 0 || len(renamed) == 6 {
			continue
		}
		op := ops[b.random.IntN(len(ops))]
		name, at := string(text[op[2]:op[3]]), source.NewLines(text).Position(op[2])
		if renamed[name] {
			continue
		}
		renamed[name] = true
		e.open(filepath.Join(b.corpus, test), text)
		inEditor := bestOf(2, func() { e.askAt("rename", at) })
		rg := b.time(2, "rg", "-nwF", name, ".")
		row("rename op:"+name, b.time(2, "litscope", "rename", "--diff", "op:"+name, "NEW"), inEditor, absent, absent, rg)
		e.close()
	}
}

// repairs times strength and update through each interface, on a copy of each of the tests, which must pass alone.
func (b *bench) repairs() {
	if !filepath.IsAbs(*tools) || *folders == "." {
		panic(errors.New("this part executes tests; name them with -tests, and give -tools the absolute path of their tools' folder"))
	}
	row("ms", "command", "editor", "page", "agent", "a run")
	for i, test := range strings.Split(*folders, ",") {
		alone := *b
		alone.corpus = filepath.Join(b.scratch, fmt.Sprint("test", i))
		alone.timeRepairs(filepath.Base(test), must(os.ReadFile(filepath.Join(b.corpus, test))))
	}
}

func (b *bench) timeRepairs(test string, text []byte) {
	abs := filepath.Join(b.corpus, test)
	mustWrite(abs, string(text))
	mustWrite(filepath.Join(b.corpus, ".litscope.toml"), "")
	command := func(words ...string) []string {
		return slices.Concat([]string{"litscope"}, words, []string{"--bin", *tools, test})
	}
	passes := func() bool { return b.command(command("run")).Run() == nil }
	if !passes() {
		panic(fmt.Errorf("%s does not pass alone", test))
	}
	run := b.time(3, command("run")...)
	fmt.Printf("%s, %d lines\n", test, strings.Count(string(text), "\n"))
	row("  strength, the first time", b.time(1, command("strength")...), absent, absent, absent, run)

	site, robot, e := b.startSite(), b.startAgent("--bin", *tools), b.startEditor("--bin", *tools)
	defer site.stop()
	defer robot.Close()
	defer e.stop()
	page := func() { site.get("/xref/" + url.PathEscape(test)) }
	paths := map[string]any{"paths": []string{test}}
	hints := bestOf(1, func() {
		e.open(abs, text)
		if !e.await(`"code":"unchecked"`, patienceFor(text)) {
			fmt.Println("  the editor shows no gap")
		}
	})
	e.close()
	row("  strength", b.time(3, command("strength")...), hints, bestOf(3, page), bestOf(3, func() { robot.call("strength", paths) }), run)
	row("  strength --fix --diff", b.time(3, command("strength", "--fix", "--diff")...), absent, absent,
		bestOf(3, func() { robot.call("strength", map[string]any{"paths": []string{test}, "tighten": true}) }), run)

	ops := opInCheck.FindAllSubmatchIndex(text, -1)
	broken := text
	for tries := 0; passes(); tries++ { // a -NOT or a dead check does not mind
		if len(ops) == 0 || tries == 20 {
			panic(fmt.Errorf("%s has no check of an op to break", test))
		}
		end := ops[b.random.IntN(len(ops))][3]
		broken = slices.Concat(text[:end], []byte("_old"), text[end:])
		mustWrite(abs, string(broken))
	}
	e.open(abs, broken)
	inEditor := bestOf(3, func() {
		e.ask("workspace/executeCommand", fmt.Sprintf(`{"command":"litscope.updateChecks","arguments":[%q]}`, e.test))
	})
	row("  update of one check", b.time(3, command("update", "--diff")...), inEditor, bestOf(3, page), bestOf(3, func() { robot.call("update", paths) }), run)
}
