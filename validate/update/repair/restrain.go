package repair

import (
	"bytes"
	"slices"
	"strings"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
)

// fitLine gives an entry a pattern that matches its own line as it is meant to, and returns what that is to capture.
func (w *writer) fitLine(e *entry) (captures []align.Capture) {
	if e.check != nil {
		captures = e.check.Captures
	}
	isUse := func(piece *align.Piece) bool { return piece.Differs || piece.Part.Kind == syntax.Use }
	isText := func(piece *align.Piece) bool { return isUse(piece) || piece.Part.Kind != syntax.Text }
	for _, changes := range []func(*align.Piece) bool{nil, isUse, isText} {
		if changes != nil && (e.check == nil || len(e.check.Pieces) == 0) {
			break
		}
		if changes != nil {
			extent := e.match
			w.draft(e, changes)
			e.extendTo(extent)
		}
		if e.segments != nil {
			e.pattern, captures = w.spell(e)
		}
		if w.restrain(e, captures) {
			break
		}
	}
	return captures
}

// restrain narrows each regex of an entry that takes more of its line than it should. It reports whether the pattern then matches.
func (w *writer) restrain(e *entry, captures []align.Capture) bool {
	line, room := w.Output.Lines[e.line], w.room(e)
	line.End = max(line.End, e.match.End)
	if room.Start > w.content(e.line).Start {
		line.Start = min(room.Start, max(line.Start, w.cursor))
	}
	for range len(captures) + len(e.segments) + 1 {
		pattern := w.patternNow(e)
		step := w.try(e, pattern, line)
		if step.Outcome.Failed() {
			return false
		}
		overruns := step.Match.End > room.End && room.End < w.content(e.line).End
		if e.segments == nil {
			return true
		}
		narrowed := w.narrowFirst(e, pattern, step, captures, overruns)
		if narrowed == pattern {
			return !overruns
		}
		e.pattern = narrowed
	}
	return true
}

// narrowFirst narrows the first capture that took other text than it should, or else the first wildcard of a match that runs too far.
func (w *writer) narrowFirst(e *entry, pattern string, step *filecheck.Step, captures []align.Capture, overruns bool) string {
	var parsed syntax.Pattern
	parsed.Parse([]byte(pattern), step.Directive)
	replace := func(body source.Span, meant source.Span) string {
		regex := narrow(w.Output.Text, meant)
		if regex == "" {
			return pattern
		}
		return pattern[:body.Start] + regex + pattern[body.End:]
	}
	for i, capture := range step.Captures[:min(len(step.Captures), len(captures))] {
		meant, taken := captures[i].Span, capture.Matched
		isWrong := taken.End != meant.End || len(bytes.Trim(w.Output.Text[min(taken.Start, meant.Start):max(taken.Start, meant.Start)], " %")) > 0
		if !isWrong || capture.Numeric() || !overruns && !w.isUsed(e, captures[i]) {
			continue
		}
		part := parsed.Parts[slices.IndexFunc(parsed.Parts, func(part syntax.Part) bool { return part.Name == capture.Place })]
		narrowed := replace(part.Body, meant)
		if narrowed != pattern {
			return narrowed
		}
		overruns = true // the fault lies with a regex before it
	}
	for _, s := range e.segments {
		if !overruns || s.kept == nil || s.kept.Part.Kind == syntax.Text || s.kept.Part.Kind == syntax.Use {
			continue
		}
		at := strings.Index(pattern, string(s.kept.Pattern.In(w.File.Text)))
		body := s.kept.Part.Body
		if at >= 0 && bytes.IndexByte(body.In(w.File.Text), '.') >= 0 {
			shift := at - s.kept.Pattern.Start
			return replace(source.Span{Start: body.Start + shift, End: body.End + shift}, s.output)
		}
	}
	return pattern
}

// isUsed reports whether it matters what a capture takes.
func (w *writer) isUsed(e *entry, capture align.Capture) bool {
	if e.check == nil || len(e.wanted) > 0 {
		return true
	}
	m, isValue := w.values.around(capture.Span)
	rest := w.File.Text[e.check.Prefix.Start:]
	if isValue && !m.Global() {
		rest = w.File.Text[e.check.Prefix.Start:e.block.Checks[len(e.block.Checks)-1].Pattern.End]
	}
	isNamed := bytes.Contains(rest, []byte("[["+capture.Name+"]]")) || bytes.Contains(rest, []byte("[[#"+capture.Name+"]]"))
	return isNamed || isValue && w.mentioned[w.values.idOf(m)]
}
