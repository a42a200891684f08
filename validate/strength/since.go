package strength

import (
	"bytes"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
)

// Earlier is what a call's check file and its test held at some commit.
type Earlier struct {
	blocks    map[string]bool // by their signatures
	changed   map[string]bool // the names of the input's functions that are new or differ
	sameInput bool
}

// newEarlier compares a test with the one that it was. Checks is what the call would have read then, or nil.
func newEarlier(was, now *corpus.Test, checks *syntax.File) *Earlier {
	e := &Earlier{blocks: map[string]bool{}, changed: map[string]bool{}, sameInput: bytes.Equal(was.Text, now.Text)}
	if checks != nil {
		start := 0
		for i := 1; i <= len(checks.Directives); i++ {
			if i == len(checks.Directives) || checks.Directives[i].Kind == syntax.Label {
				e.blocks[signature(checks, start, i)], start = true, i
			}
		}
	}
	old := inputFunctions(was)
	for text, name := range inputFunctions(now) {
		if old[text] == "" {
			e.changed[name] = true
		}
	}
	return e
}

func signature(file *syntax.File, from, to int) string {
	var text []byte
	for i := from; i < to; i++ {
		text = append(syntax.AppendCanonical(text, file.Directives[i].Span().In(file.Text), false), '\n')
	}
	return string(text)
}

// inputFunctions returns the names of a test's functions, by their words.
func inputFunctions(test *corpus.Test) map[string]string {
	language := map[corpus.Language]ir.Language{corpus.MLIR: ir.MLIR, corpus.LLVM: ir.LLVM, corpus.MIR: ir.MIR}[test.Language]
	r, names := readAs(language, test.Text), map[string]string{}
	for _, f := range r.functions {
		var words strings.Builder
		for _, l := range r.linesOf(f) {
			for _, w := range l.words {
				words.Write(w.In(r.Text))
				words.WriteByte(' ')
			}
		}
		names[words.String()] = f.name
	}
	return names
}

// isOld reports whether a block's checks and the function that it tests are as they were.
func (j *judge) isOld(b *block) bool {
	if j.Since == nil || !j.Since.blocks[signature(j.File, max(b.label, 0), b.to)] {
		return false
	}
	if b.label < 0 {
		return j.Since.sameInput
	}
	return !j.Since.changed[j.output.functionAt(b.first).name]
}
