package rename

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
	"litscope/query/syntax"
)

// candidates is a query for the files that spell the name, or may spell a part of it.
func (r Renaming) candidates() syntax.Node {
	terms := syntax.Or{query.Refs(r.Old)}
	stem := r.pieces()[0]
	if stem != r.Old && len(stem) >= shortestPiece {
		terms = append(terms, &syntax.Term{Field: "refs", Text: stem + "*", Form: syntax.Wildcard})
	}
	if r.inIR() {
		terms = append(terms, &syntax.Term{Field: "type", Text: string(corpus.MLIR)})
	}
	return terms
}

// hasPiece reports whether a text has the start of any word of the name.
func (r Renaming) hasPiece(text []byte) bool {
	return slices.ContainsFunc(r.pieces(), func(piece string) bool {
		return bytes.Contains(text, []byte(piece[:min(len(piece), shortestPiece)]))
	})
}

// mayConcern spares the parsing of a file in which a judge could find nothing.
func (r Renaming) mayConcern(text []byte) bool {
	if !r.hasPiece(text) {
		return false
	}
	if !r.inIR() || bytes.Contains(text, []byte(r.Old)) { // a substitution may put a pass or a flag together
		return true
	}
	_, short, qualified := strings.Cut(r.Old, ".")
	if qualified {
		for range r.spellings(text, short) {
			return true
		}
	}
	return r.hasFragment(text)
}

// hasFragment reports whether some letters of the name stand as they would in a pattern that resembles it.
func (r Renaming) hasFragment(text []byte) bool {
	old := []byte(r.Old)
	var startsRun [256]bool
	for _, c := range old {
		startsRun[c] = true
	}
	for start, end := range indexer.Words(text) {
		if !startsRun[text[start]] || !startsRun[text[end-1]] || !bytes.Contains(old, text[start:end]) {
			continue
		}
		run := r.runAround(text, source.Span{Start: start, End: end})
		fragment := run.In(text) // short words can make up a long one, as in cf.if
		if len(fragment) >= shortestPiece && bytes.ContainsAny(fragment, "._-") && bytes.Contains(old, fragment) {
			return true
		}
		if end-start >= shortestPiece && touchesBlock(text, run) {
			return true
		}
	}
	return false
}

// runAround grows a span over the word bytes and joiners beside it.
func (r Renaming) runAround(text []byte, span source.Span) source.Span {
	const longest = 1 << 10 // bounds the cost on a line that is one run
	for span.Len() < longest && r.isNameByte(byteAt(text, span.Start-1)) {
		span.Start--
	}
	for span.Len() < longest && r.isNameByte(byteAt(text, span.End)) {
		span.End++
	}
	return span
}

// touchesBlock reports whether a span may lie in a regex or a capture, or beside one.
func touchesBlock(text []byte, span source.Span) bool {
	const farthest = 1 << 10
	before, after := text[max(0, span.Start-farthest):span.Start], text[span.End:]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	for _, block := range [][2]string{{"{{", "}}"}, {"[[", "]]"}} {
		opening, closing := []byte(block[0]), []byte(block[1])
		opened := bytes.LastIndex(before, opening)
		inside := opened >= 0 && mayStayOpen(before[opened:], closing)
		if inside || bytes.HasSuffix(before, closing) || bytes.HasPrefix(after, opening) {
			return true
		}
	}
	return len(before) == farthest
}

// mayStayOpen allows for a character class, whose brackets can hide the end of a capture, as in [[A:[[:alpha:]]+x]].
func mayStayOpen(block, closing []byte) bool {
	end := bytes.Index(block, closing)
	return end < 0 || closing[0] == ']' && (bytes.HasPrefix(block, []byte("[[:")) || bytes.Count(block, []byte("[")) > bytes.Count(block, []byte("]")))
}
