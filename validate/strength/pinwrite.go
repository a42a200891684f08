package strength

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// A writer goes through a block's directives in order, rewrites those that say too little, and adds the missing ones.
type writer struct {
	*pinner
	names   *compose.Names
	pending []int // the wanted lines that no directive matches on, ascending
	edits   []source.Edit

	previous  int             // the last directive that matched something, or -1
	added     []compose.Check // to go below it
	nots      []compose.Check // the block's own -NOT since then
	at, line  int             // where the last match ends in the output, old or new
	unordered bool            // that match was a -DAG's
	current   *line           // the one being written
	old       string          // the pattern being rewritten
}

func newWriter(p *pinner) *writer {
	w := &writer{pinner: p, previous: -1}
	w.names = p.style.Names(p.File.Directives[max(p.block.label, 0)].Pattern.End, p.output.names)
	w.names.Treat = w.treat
	for _, number := range slices.Sorted(maps.Keys(p.wanted)) {
		if !p.touched[number] {
			w.pending = append(w.pending, number)
		}
	}
	return w
}

// treat captures only the values that a later check uses, and keeps a name that the author spelt out.
func (w *writer) treat(_ string, value compose.Value) compose.Treatment {
	first, end := w.output.RefsIn(source.Span{Start: w.current.Start + value.Span.Start, End: w.current.Start + value.Span.End})
	switch {
	case first < end && w.needed[first]:
		return compose.Capture
	case holdsName(w.old, value.Name):
		return compose.Verbatim
	}
	return compose.Wildcard
}

func holdsName(pattern, name string) bool {
	for found := true; found; {
		_, pattern, found = strings.Cut(pattern, name)
		if found && (pattern == "" || !isNameByte(pattern[0])) {
			return true
		}
	}
	return false
}

func (w *writer) write() []source.Edit {
	directives := w.File.Directives
	for i := max(w.block.label, 0); i < w.block.to; i++ {
		d := &directives[i]
		if d.Kind == syntax.Not {
			w.nots = append(w.nots, compose.Check{Prefix: string(d.Prefix.In(w.File.Text)), Kind: syntax.Not, Literal: d.Literal, Pattern: string(d.Pattern.In(w.File.Text))})
			continue
		}
		if w.matches[i].found() {
			w.visit(i)
		}
	}
	w.addLines(w.regionEnd()+1, false)
	end := len(w.Output)
	if w.block.to < len(w.matches) {
		end = w.matches[w.block.to].Start
	}
	w.addNots(w.regionEnd()+1, end)
	w.flush()
	slices.SortStableFunc(w.edits, func(a, b source.Edit) int { return a.Span.Start - b.Span.Start })
	return w.edits
}

func (w *writer) visit(i int) {
	d, m := &w.File.Directives[i], w.matches[i]
	inGroup := d.Kind == syntax.DAG && i > 0 && w.File.Directives[i-1].Kind == syntax.DAG
	if !inGroup && d.Kind != syntax.Label {
		first := m
		for k := i; k < w.block.to && d.Kind == syntax.DAG && w.File.Directives[k].Kind == syntax.DAG; k++ {
			if w.matches[k].Start < first.Start {
				first = w.matches[k]
			}
		}
		w.addLines(first.first, false)
		if d.Kind == syntax.Plain || d.Kind == syntax.DAG || d.Kind == syntax.Count {
			w.addNots(first.first, first.Start)
		}
	}
	w.flush()
	w.nots = nil
	if d.Kind == syntax.DAG {
		w.addLines(m.first, true)
		if len(w.added) > 0 {
			w.edits, w.added = append(w.edits, w.style.Before(d, w.added...)), nil
		}
	}
	w.bindUses(m)
	end := w.rewrite(i)
	w.previous, w.unordered = i, d.Kind == syntax.DAG
	if end >= w.at {
		w.at, w.line = end, m.last
	}
	w.addRestOfLine(i)
}

// flush puts the new checks below the last directive that matched, or else above the first of all.
func (w *writer) flush() {
	switch {
	case len(w.added) == 0:
	case w.previous < 0:
		w.edits = append(w.edits, w.style.Before(&w.File.Directives[0], w.added...))
	default:
		w.edits = append(w.edits, w.style.After(&w.File.Directives[w.previous], w.added...))
	}
	w.added = nil
}

// addLines writes checks for the pending lines before one. Each would cut the range of a -NOT short, so those are repeated.
func (w *writer) addLines(before int, unordered bool) {
	for ; len(w.pending) > 0 && w.pending[0] < before; w.pending = w.pending[1:] {
		l := w.output.line(w.pending[0])
		span := w.cover(l, source.Span{})
		check := compose.Check{Prefix: w.prefix}
		adjacent := l.number == w.line+1 && !w.unordered && w.line > 0
		switch {
		case unordered:
			check.Kind = syntax.DAG
		case adjacent && (w.tight || len(w.nots) > 0 || w.forbidsBefore(l.number)):
			check.Kind = syntax.Next
			w.dropForbidden(l.number)
		default:
			w.added = append(w.added, w.nots...)
			w.addNots(l.number, span.Start)
			if isConstant(l) && w.output.language == ir.MLIR && !w.tight { // their order is the folder's whim
				check.Kind = syntax.DAG
			}
		}
		check.Pattern = w.pattern(l, span, nil)
		w.added = append(w.added, check)
		if !unordered {
			w.at, w.line, w.unordered = span.End, l.number, check.Kind == syntax.DAG
		}
	}
}

func (w *writer) forbidsBefore(number int) bool { return len(w.forbid[number]) > 0 }

func (w *writer) dropForbidden(upTo int) {
	maps.DeleteFunc(w.forbid, func(number int, _ []string) bool { return number <= upTo })
}

// addNots forbids, between the last match and an offset, what faults put before the lines up to one.
func (w *writer) addNots(upTo, end int) {
	gap, written := w.Output[min(w.at, end):end], map[string]bool{}
	for _, number := range slices.Sorted(maps.Keys(w.forbid)) {
		for _, text := range w.forbid[number] {
			if number <= upTo && number > w.line && !written[text] && !bytes.Contains(gap, []byte(text)) {
				written[text] = true
				w.added = append(w.added, compose.Check{Prefix: w.prefix, Kind: syntax.Not, Pattern: compose.Escape(text)})
			}
		}
	}
	w.dropForbidden(upTo)
}

// cover returns the part of a line to check: its op and operands, what is wanted of it, and what a directive matches already.
func (w *writer) cover(l *line, matched source.Span) source.Span {
	last := l.words[len(l.words)-1].End
	span := source.Span{Start: l.words[0].Start, End: w.output.usefulEnd(l)}
	if l.opens && w.output.hasResults(l) {
		equals := w.output.partEnd(l, 0, "=")
		if equals+1 < len(l.words) && w.output.language == ir.MLIR {
			span.Start = l.words[equals+1].Start
		}
	}
	for _, other := range []source.Span{w.wanted[l.number], matched} {
		if other.Len() > 0 && other.Start < span.Start {
			span.Start = l.words[0].Start
		}
		if other.End > span.End {
			span.End = last
		}
	}
	if w.File.Options.MatchFullLines {
		return source.Span{Start: l.words[0].Start, End: l.End}
	}
	return span
}

// addRestOfLine checks with -SAME what is wanted of a line beyond the reach of its last directive.
func (w *writer) addRestOfLine(i int) {
	m := w.matches[i]
	if w.wanted[m.last].End <= w.at || w.unordered || w.nextOnLine(i) || w.File.Options.MatchFullLines {
		return
	}
	l := w.output.line(m.last)
	span := w.cover(l, source.Span{})
	span.Start = w.output.wordFrom(l, w.at)
	if w.output.functionAt(l.number).first == l.number && w.output.is(l, len(l.words)-1, "{") {
		span.End = min(span.End, l.words[len(l.words)-2].End)
	}
	if span.Start < span.End {
		w.added = append(w.added, compose.Check{Prefix: w.prefix, Kind: syntax.Same, Pattern: w.pattern(l, span, nil)})
		w.at = span.End
	}
}

// nextOnLine reports whether a later directive matches on the line where one ends.
func (w *writer) nextOnLine(i int) bool {
	for k := i + 1; k < len(w.matches); k++ {
		if w.matches[k].found() {
			return w.matches[k].first == w.matches[i].last
		}
	}
	return false
}

// wordFrom returns the start of a line's first word at or after an offset, or the line's end.
func (r *reading) wordFrom(l *line, offset int) int {
	for _, w := range l.words {
		if w.Start >= offset {
			return w.Start
		}
	}
	return l.End
}
