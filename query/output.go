package query

import (
	"slices"

	"litscope/corpus"
	"litscope/corpus/ir"
)

// Outputs finds the kept output of a corpus.
type Outputs func(*corpus.Corpus) (*Kept, error)

// Kept is the tool output that runs have left of one corpus.
type Kept struct {
	// Paths are the tests that may have some.
	Paths map[string]bool
	// Load returns what a test's FileCheck calls read, in order, or nothing if its run is not current.
	Load func(path string) ([]Output, error)
}

// Output is the input of one FileCheck call.
type Output struct {
	Line    int // where its RUN line starts
	Text    []byte
	Dropped bool // it was too large to keep
}

func (k *Kept) has(path string) bool { return k != nil && k.Paths[path] }

// An output is a document of its own. In hits, its text counts from base, which lies past the test's.
type output struct {
	document
	call, line, base int
}

// keptOutputs loads the open test's outputs. It leaves a failure in d.failure.
func (d *document) keptOutputs() []*output {
	if d.outputsLoaded || !d.from.kept.has(d.Path) {
		return d.outputs
	}
	var kept []Output
	kept, d.failure = d.from.kept.Load(d.Path)
	d.outputsLoaded = true
	test, call, base := d.asTest(), 0, len(d.text)+1
	for _, k := range kept {
		next := slices.IndexFunc(test.Calls[call:], func(c corpus.Call) bool { return c.Line == k.Line && c.Test == test.Path })
		if next < 0 {
			continue
		}
		call += next + 1
		if k.Dropped {
			continue
		}
		o := &output{call: call - 1, line: k.Line, base: base}
		o.candidate, o.text, o.pieces = d.candidate, k.Text, []piece{{0, 1, k.Text}}
		o.isOutput, o.parsed = true, true
		o.test.Load(d.reader.Corpus, outputName(d.feed(o.call).Language), k.Text, nil)
		d.outputs, base = append(d.outputs, o), base+len(k.Text)+1
	}
	return d.outputs
}

// outputName gives an output the extension that tells its language.
func outputName(language ir.Language) string {
	return [...]string{ir.None: "output", ir.MLIR: "output.mlir", ir.LLVM: "output.ll", ir.MIR: "output.mir"}[language]
}

// findInOutputs appends a leaf's hits in the outputs that its passes feed.
func (e *evaluator) findInOutputs(l *leaf, hits []Hit) []Hit {
	for _, o := range e.keptOutputs() {
		if !l.passes.admit(e.feed(o.call)) {
			continue
		}
		before := len(hits)
		hits = l.finder.find(&o.document, narrowing{}, hits)
		for i := before; i < len(hits); i++ {
			hit := &hits[i]
			hit.Start, hit.End, hit.Place, hit.Negated = hit.Start+o.base, hit.End+o.base, corpus.InOutput, false
		}
	}
	return hits
}

// allPieces returns the document's own, and then its outputs as far as they are loaded.
func (d *document) allPieces() []piece {
	pieces := slices.Clip(d.pieces)
	for _, o := range d.outputs {
		pieces = append(pieces, piece{o.base, 1, o.text})
	}
	return pieces
}

// numberOutputLines makes each line of an output stand at its RUN line.
func (d *document) numberOutputLines(lines []Line) {
	for _, o := range d.outputs {
		for i := range lines {
			if line := &lines[i]; line.InOutput == 0 && o.base <= line.Offset && line.Offset <= o.base+len(o.text) {
				line.Number, line.InOutput, line.Offset = o.line, line.Number, line.Offset-o.base
			}
		}
	}
}
