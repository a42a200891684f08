package strength

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/compose"
)

// A keptPart is a block of an old pattern, such as a capture, and the output that it stands for.
type keptPart struct {
	source.Span
	text    string
	capture *filecheck.Capture // nil for a use
}

func (w *writer) heldBy(capture *filecheck.Capture) source.Span {
	return w.result.Input.Original(capture.Matched)
}

func (w *writer) bind(capture *filecheck.Capture) {
	held := w.heldBy(capture)
	l := w.output.line(w.output.lineOf(held.Start))
	if capture.Directive != nil && held.End <= l.End && !bytes.HasPrefix(w.File.Text[max(capture.Place.Start-1, 0):], []byte("#")) {
		w.names.Bind(capture.Name, w.output.spelt(l.Span), source.Span{Start: held.Start - l.Start, End: held.End - l.Start})
	}
}

// bindUses takes in the captures of other blocks, such as those of aliases, that a directive uses.
func (w *writer) bindUses(m match) {
	for _, use := range m.Uses {
		if use.From != nil && use.From.Index < w.block.label {
			w.bind(use.From)
		}
	}
}

// rewrite makes a directive cover what is wanted of its line, and returns where its match then ends.
func (w *writer) rewrite(i int) (end int) {
	d, m := &w.File.Directives[i], w.matches[i]
	check := compose.Check{Kind: d.Kind, Literal: d.Literal, Pattern: string(d.Pattern.In(w.File.Text))}
	if w.tight && d.Kind == syntax.Plain && m.first == w.line+1 && w.line > 0 && !w.unordered {
		check.Kind = syntax.Next
	}
	end = m.End
	span, kept, wanted := w.rewritable(i)
	if wanted {
		w.old = check.Pattern
		check.Pattern, check.Literal, end = w.pattern(w.output.line(m.first), span, kept), false, span.End
		w.old = ""
	} else {
		for _, capture := range m.Captures {
			w.bind(capture)
		}
	}
	if check.Kind != d.Kind || !slices.Equal(strings.Fields(check.Pattern), strings.Fields(string(d.Pattern.In(w.File.Text)))) {
		w.edits = append(w.edits, w.style.Replace(d, check))
	}
	return end
}

// rewritable returns the output that a directive is to cover and the parts of it that stay, if it is to change and can.
func (w *writer) rewritable(i int) (span source.Span, kept []keptPart, ok bool) {
	d, m := &w.File.Directives[i], w.matches[i]
	wanted, found := w.wanted[m.first]
	if !found || m.first != m.last || d.Kind == syntax.Label || d.Kind == syntax.Count || d.Kind == syntax.Empty {
		return span, nil, false
	}
	l := w.output.line(m.first)
	span = w.cover(l, m.Span)
	if w.line == m.first {
		span.Start = min(w.output.wordFrom(l, w.at), m.Start)
	}
	if w.nextOnLine(i) {
		span.End = m.End
	}
	if wanted.End <= span.Start || wanted.Start >= span.End || m.End > l.words[len(l.words)-1].End {
		return span, nil, false
	}
	var pattern syntax.Pattern
	pattern.Parse(w.File.Text, d)
	from := m.Start
	for _, part := range pattern.Parts {
		piece, stays := w.keptOf(m, &part, from)
		switch {
		case part.Kind == syntax.Numeric || stays && (piece.Start < span.Start || piece.End > span.End):
			return span, nil, false
		case stays:
			kept, from = append(kept, piece), piece.End
		}
	}
	return span, kept, true
}

// keptOf says whether a part of a pattern stays. A capture of an operand gives way to a use, and a use of a value is written anew.
func (w *writer) keptOf(m match, part *syntax.Part, from int) (piece keptPart, stays bool) {
	piece.text = string(part.Span.In(w.File.Text))
	for _, capture := range m.Captures {
		if part.Kind != syntax.Definition || capture.Place != part.Name {
			continue
		}
		piece.Span, piece.capture = w.heldBy(capture), capture
		first, end := w.output.RefsIn(piece.Span)
		if end != first+1 || piece.End != w.output.Refs[first].Span.End {
			return piece, w.isUsed(capture)
		}
		ref := w.output.Refs[first]
		use, held := w.names.Use("%" + w.output.spelt(ref.Span))
		return piece, ref.Role != ir.Operand || !held || w.isUsed(capture) && !strings.Contains(use, "[["+capture.Name+"]]")
	}
	for _, use := range m.Uses {
		if part.Kind != syntax.Use || use.Place != part.Name || use.From == nil {
			continue
		}
		first, end := w.output.RefsIn(w.heldBy(use.From))
		at := bytes.Index(w.Output[from:m.End], use.From.Value)
		if use.From.Directive != nil && end == first+1 && w.output.Refs[first].Span.End == w.heldBy(use.From).End || at < 0 {
			return piece, false
		}
		piece.Span = source.Span{Start: from + at, End: from + at + len(use.From.Value)}
		return piece, piece.Len() > 0
	}
	return piece, false
}

func (w *writer) isUsed(capture *filecheck.Capture) bool {
	for _, m := range w.matches[capture.Index:] {
		if m.Step != nil && slices.ContainsFunc(m.Uses, func(use filecheck.Use) bool { return use.From == capture }) {
			return true
		}
	}
	return false
}

// pattern returns the pattern for a span of a line, around the parts of an old one that stay.
func (w *writer) pattern(l *line, span source.Span, kept []keptPart) string {
	w.current = l
	text := w.output.spelt(l.Span)
	if len(kept) == 0 {
		return w.names.Piece(text, source.Span{Start: span.Start - l.Start, End: span.End - l.Start})
	}
	var pieces []string
	done := span.Start
	add := func(part source.Span, pattern string) {
		pieces = append(pieces, compose.Escape(string(w.Output[done:part.Start])), pattern)
		done = part.End
	}
	addKept := func(before int) {
		for ; len(kept) > 0 && kept[0].Start < before; kept = kept[1:] {
			add(kept[0].Span, kept[0].text)
			if kept[0].capture != nil {
				w.bind(kept[0].capture)
			}
		}
	}
	for _, value := range w.output.names.Values(text) {
		part := source.Span{Start: l.Start + value.Span.Start, End: l.Start + value.Span.End}
		addKept(min(part.End, span.End))
		if part.Start >= done && part.End <= span.End {
			isParameter := value.Defines && !value.Result
			add(part, w.names.Value(text, value, isParameter))
		}
	}
	addKept(span.End + 1)
	add(source.Span{Start: span.End, End: span.End}, "")
	return strings.TrimSpace(compose.Join(pieces...))
}
