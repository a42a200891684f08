package update

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"litscope/corpus"
	"litscope/internal/diff"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/compose"
	"litscope/validate/execute"
	"litscope/validate/update/add"
)

// add writes the checks that are lacking, once those that there are hold.
func (d *draft) add(ctx context.Context) *Refusal {
	test := d.files[d.tests[0]]
	only, refusal := d.chosenFunction()
	if refusal != nil {
		return refusal
	}
	calls := map[string][]*results.Call{}
	for _, run := range d.runs {
		for i, call := range run.Result.Calls {
			if d.files[call.File] != nil && d.files[call.File].Generator() == "" {
				calls[call.File] = append(calls[call.File], &run.Result.Calls[i])
			}
		}
	}
	if len(calls) == 0 && only != nil {
		return d.refuse(NothingToAdd, test.Path, 0, "no RUN line gives its output to FileCheck; end one with | FileCheck %s")
	}
	for _, path := range slices.Sorted(maps.Keys(calls)) {
		file := d.files[path]
		edits, err := add.Checks(ctx, add.Request{
			File: file, Calls: calls[path], Only: only, Neighbour: d.neighbours.of(d.Corpus, file),
			Paths: []string{d.Corpus.Root, filepath.Join(os.TempDir(), "litscope-")},
		})
		if err != nil && only != nil {
			return &Refusal{NothingToAdd, test.Path, d.Line, fmt.Sprintf("no checks are written for @%s: %v", only.Name, err)}
		}
		if err != nil {
			return d.refuse(Unproved, path, 0, err.Error())
		}
		d.added = d.added || len(edits) > 0
		d.set(path, source.Apply(file.Text, edits))
	}
	return nil
}

// chosenFunction finds the function of Line, which counts in the text as it was.
func (d *draft) chosenFunction() (*add.Function, *Refusal) {
	if d.Line == 0 {
		return nil, nil
	}
	saved, now := d.saved[d.tests[0]], d.files[d.tests[0]]
	var function *add.Function
	if d.Line <= source.NewLines(saved.Text).Count() {
		line := diff.LineBefore(now.Text, saved.Text, d.Line)
		function = add.FunctionAt(now, source.NewLines(now.Text).Span(line).Start)
	}
	if function == nil {
		return nil, &Refusal{NothingToAdd, saved.Path, d.Line, "there is no function of MLIR or LLVM IR at this line"}
	}
	return function, nil
}

// lacksChecks reports whether FileCheck rejects a call because no directive has any of its prefixes.
func (d *draft) lacksChecks(call *results.Call) bool {
	file := d.files[call.File]
	if file == nil || call.Passed {
		return false
	}
	parsed, err := execute.NewCheckFile(file.Text).Parse(call)
	return err == nil && len(parsed.Directives) == 0 && !parsed.Valid()
}

// neighbours finds a file whose style a new test can follow.
type neighbours struct {
	models sync.Map // from a folder and an extension to a func() *corpus.Test
}

// of returns nil for a file that has a style of its own, or no neighbour with one.
func (n *neighbours) of(c *corpus.Corpus, file *corpus.Test) *corpus.Test {
	if compose.Of(file).Shown() {
		return nil
	}
	folder, extension := corpus.Parent(file.Path), path.Ext(file.Path)
	model, _ := n.models.LoadOrStore([2]string{folder, extension}, sync.OnceValue(func() *corpus.Test { return typicalTest(c, folder, extension) }))
	return model.(func() *corpus.Test)()
}

// typicalTest returns the first hand-written test that has the commonest habits among a few in a folder.
func typicalTest(c *corpus.Corpus, folder, extension string) (typical *corpus.Test) {
	const mostRead, mostJudged = 64, 9
	files := slices.DeleteFunc(c.FilesIn(folder), func(file string) bool { return path.Ext(file) != extension })
	counts, firsts := map[compose.Habits]int{}, map[compose.Habits]*corpus.Test{}
	judged, best := 0, 0
	for _, file := range files[:min(len(files), mostRead)] {
		text, _ := c.Read(file) // one that can't be read shows no style
		test := c.NewTest(file, text, nil)
		if test.Generated {
			continue
		}
		style := compose.Of(test)
		if !style.Shown() {
			continue
		}
		counts[style.Habits]++
		if firsts[style.Habits] == nil {
			firsts[style.Habits] = test
		}
		if counts[style.Habits] > best {
			best, typical = counts[style.Habits], firsts[style.Habits]
		}
		judged++
		if judged == mostJudged {
			break
		}
	}
	return typical
}
