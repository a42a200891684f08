package repair

import (
	"bytes"
	"slices"
	"strings"

	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/align"
	"litscope/validate/compose"
)

// writeNot keeps a -NOT able to match. It forbids its text with any value, where the one that it
// named is no longer captured, and in the new spelling, where the checks around it have been respelt.
func (w *writer) writeNot(e *entry, later []*entry) {
	if e.block.Holds {
		return
	}
	pattern := w.patternOf(e.check)
	for _, fault := range w.try(e, pattern, source.Span{}).Faults {
		e.pattern = strings.ReplaceAll(w.patternNow(e), "[["+pattern[fault.Span.Start:fault.Span.End]+"]]", "{{.*}}")
	}
	twin := w.twinOf(e)
	if twin != nil && e.pattern == "" {
		e.pattern = twin.pattern // if that matches, the next round refuses
		return
	}
	respelt := w.respelt(e)
	region := source.Span{Start: w.cursor, End: e.block.Region.End}
	next := slices.IndexFunc(later, (*entry).isPlaced)
	if next >= 0 {
		region.End, _ = extentOf(later[next:][:groupLength(later[next:])])
	}
	if e.pattern == "" && respelt != pattern && w.try(e, respelt, region).Outcome == filecheck.Absent {
		e.pattern = respelt
	}
}

// twinOf returns the check just above a -NOT, if the two said that some text is there once, and it has been reworded.
func (w *writer) twinOf(not *entry) *entry {
	for _, e := range slices.Backward(w.written) {
		if !e.isPlaced() {
			continue
		}
		isReworded := e.check != nil && e.pattern != "" && !strings.Contains(e.pattern, "[[")
		if isReworded && e.check.Literal == not.check.Literal && w.patternOf(e.check) == w.patternOf(not.check) {
			return e
		}
		break
	}
	return nil
}

// respelt returns the pattern of a -NOT with each word that the output has lost in its new spelling.
func (w *writer) respelt(e *entry) string {
	text := w.File.Text[:e.check.Pattern.End]
	var pattern syntax.Pattern
	pattern.Parse(text, e.check.Directive)
	var edits []source.Edit
	for _, part := range pattern.Parts {
		for at := part.Span.Start; part.Kind == syntax.Text && at < part.Span.End; at++ {
			word := source.Span{Start: at, End: at}
			for word.End < part.Span.End && align.IsWordByte(text[word.End]) {
				word.End++
			}
			spelling := w.spellings()[string(word.In(text))]
			if spelling != "" {
				edits = append(edits, source.Edit{Span: word, Text: compose.Escape(spelling)})
			}
			at = word.End
		}
	}
	return string(source.Apply(text, edits)[e.check.Pattern.Start:])
}

// findSpellings returns the words that the output has lost, each with the like text that always took its place.
func (p *plan) findSpellings() map[string]string {
	spellings := map[string]string{}
	for _, b := range p.failing() {
		for _, e := range b.entries {
			for _, s := range e.segments {
				was, now := string(bytes.TrimSpace(p.replacedText(&s))), string(bytes.TrimSpace(s.output.In(p.Output.Text)))
				other, known := spellings[was]
				switch {
				case !slices.Equal(wordsIn([]byte(was)), []string{was}) || known && other == now:
				case known || !shareStem(was, now) || bytes.Contains(p.Output.Text, []byte(was)):
					spellings[was] = ""
				default:
					spellings[was] = now
				}
			}
		}
	}
	return spellings
}

// shareStem tells a new spelling, such as captures(none) for nocapture, from another op in the same place.
func shareStem(was, now string) bool {
	const stem = 3
	for at := 0; at+stem <= len(was); at++ {
		if strings.Contains(now, was[at:at+stem]) {
			return !strings.ContainsAny(now, "% ")
		}
	}
	return false
}
