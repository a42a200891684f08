package ide

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/validate/explain"
	"litscope/validate/trial"
)

// A Hover describes a span.
type Hover struct {
	Span     source.Span
	Passages []Passage
}

// A Passage is plain text: a paragraph, or code.
type Passage struct {
	Text   string
	IsCode bool
}

// maxListed is how many definitions, calls or values one hover lists.
const maxListed = 8

func (h *Hover) say(format string, args ...any) {
	h.Passages = append(h.Passages, Passage{Text: clip(fmt.Sprintf(format, args...), maxShown)})
}

func (h *Hover) show(code string) {
	h.Passages = append(h.Passages, Passage{Text: clip(code, maxShown), IsCode: true})
}

// Hover describes the capture, alias, op, directive or RUN line at an offset. Elsewhere it has no passages.
func (d *Document) Hover(ctx context.Context, offset int) (Hover, error) {
	matched := sync.OnceValue(func() []*explain.Call {
		calls, _ := d.reading(ctx, d.directivesIn(source.Span{Start: offset, End: offset + 1}))
		return calls
	})
	go trial.Ahead(matched) // while the symbols are bound
	h := d.hover(offset, matched)
	d.sayRewrites(ctx, &h, offset)
	return h, ctx.Err()
}

func (d *Document) hover(offset int, matched func() []*explain.Call) (h Hover) {
	if i, found := d.symbols().At(offset); found {
		switch s := d.symbols().Symbol(i); {
		case s.Kind == symbol.Capture && s.Place == corpus.InCheck:
			return d.hoverCapture(i, matched)
		case s.Kind == symbol.Map && s.Place != corpus.InDead:
			if h = d.hoverAlias(i); len(h.Passages) > 0 {
				return h
			}
		}
	}
	switch at := d.directiveAt(offset); {
	case at >= 0:
		return d.hoverDirective(&d.Test.Directives[at], matched())
	case d.Test.PlaceAt(offset) == corpus.InRun:
		return d.hoverRunLine(offset)
	case d.Test.PlaceAt(offset) == corpus.InDead:
		h.Span = d.lineAround(offset)
		h.say("No FileCheck call reads this line, so it checks nothing.")
	}
	return h
}

func (d *Document) hoverCapture(i int, matched func() []*explain.Call) (h Hover) {
	file := d.symbols()
	s := file.Symbol(i)
	h.Span = s.Span
	definitions := file.Definitions(i)
	if len(definitions) == 0 {
		h.say("No directive or RUN line of this file binds %s here.", s.Name)
	}
	for _, definition := range definitions[:min(len(definitions), maxListed)] {
		name := file.Symbol(definition).Span
		h.show(d.definitionAround(name))
		where := ""
		if block := d.Test.BlockAt(name.Start); block >= 0 {
			where = ", under the label " + clip(d.Test.Directives[d.Test.Blocks[block].Label].Pattern.In(d.Test.Text), maxQuoted)
		}
		h.say("Bound on line %d%s", d.lineOf(name.Start), where)
	}
	if values := valuesOf(matched(), d.lineAround(s.Span.Start).Start, s.Span.Start)[s.Span.Start]; values != nil {
		h.say("Its value against the last run:")
		h.show(strings.Join(values[:min(len(values), maxListed)], "\n"))
	}
	return h
}

// definitionAround returns the block or the -D flag that defines the capture with a name.
func (d *Document) definitionAround(name source.Span) string {
	text := d.Test.Text
	if at := d.directiveAt(name.Start); at >= 0 {
		var pattern syntax.Pattern
		pattern.Parse(text, &d.Test.Directives[at].Directive)
		for _, part := range pattern.Parts {
			if part.Name == name {
				return string(part.Span.In(text))
			}
		}
	}
	for i := range d.Test.Calls {
		call := &d.Test.Calls[i]
		for _, define := range call.Options.Defines {
			if word, written := call.Word(define); written && d.isOwn(call) && word.Span.Holds(name.Start) {
				return "-D" + define.Value
			}
		}
	}
	return string(name.In(text))
}

func (d *Document) hoverAlias(i int) (h Hover) {
	file := d.symbols()
	h.Span = file.Symbol(i).Span
	for _, definition := range file.Definitions(i) {
		if s := file.Symbol(definition); len(h.Passages) == 0 {
			h.show(string(d.Test.Text[max(s.Span.Start-1, 0):d.lineAround(s.Span.Start).End]))
			h.say("Defined on line %d", d.lineOf(s.Span.Start))
		}
	}
	return h
}

var meanings = [...]string{
	syntax.Plain:    "must match somewhere after the previous match.",
	syntax.Next:     "must match on the line right after the previous match.",
	syntax.Same:     "must match later on the line of the previous match.",
	syntax.Empty:    "needs an empty line right after the previous match.",
	syntax.Not:      "must not match between the matches before and after it.",
	syntax.DAG:      "must match, in any order with the -DAG directives beside it.",
	syntax.Label:    "must match, and starts a block of output that is checked on its own.",
	syntax.Count:    "must match that many times in a row.",
	syntax.Misspelt: "is misspelt, so FileCheck rejects the file.",
	syntax.BadNot:   "joins -NOT to another suffix, so FileCheck rejects the file.",
	syntax.BadCount: "has no valid count, so FileCheck rejects the file.",
}

func (d *Document) hoverDirective(directive *corpus.Directive, calls []*explain.Call) (h Hover) {
	t := d.Test
	h.Span = directive.Span()
	h.say("%s %s", headOf(directive).In(t.Text), meanings[directive.Kind])
	if directive.Literal {
		h.say("Its brackets and braces are plain text.")
	}
	var readers []string
	for _, reader := range t.Readers(directive) {
		readers = append(readers, d.describeCall(&t.Calls[reader]))
	}
	h.say("Read by:")
	h.show(strings.Join(shorten(slices.Compact(readers)), "\n"))

	var told []string
	for _, call := range calls {
		for outcome := range call.Within(directive.Prefix) {
			summary, output := describeOutcome(call, outcome)
			if len(told) == maxListed || slices.Contains(told, summary+output) {
				continue
			}
			told = append(told, summary+output)
			if h.say("Against the last run of line %d, %s", d.runLineOf(call.Line).Number, summary); output != "" {
				h.show(output)
			}
		}
	}
	return h
}

func shorten(lines []string) []string {
	if len(lines) <= maxListed {
		return lines
	}
	return append(lines[:maxListed], fmt.Sprintf("and %d more", len(lines)-maxListed))
}

func (d *Document) describeCall(call *corpus.Call) string {
	switch {
	case d.isOwn(call):
		return fmt.Sprintf("line %d: %s", call.Line, clip(d.Test.Commands[call.Command].Text, maxQuoted))
	case call.Line == 0 && call.Harness != "":
		return "the harness, " + call.Harness
	case call.Line == 0:
		return "the harness that " + corpus.SettingsFile + " describes"
	}
	return fmt.Sprintf("%s:%d", call.Test, call.Line)
}

func describeOutcome(call *explain.Call, directive *explain.Directive) (summary, output string) {
	switch directive.Outcome {
	case explain.Matched:
		match := directive.Matches[len(directive.Matches)-1]
		lines := source.Span{Start: call.Output.Span(match.From.Line).Start, End: call.Output.Span(match.To.Line).End}
		return "it matches " + match.Lines() + ":", clip(lines.In(call.Input), maxShown)
	case explain.Absent:
		return "it finds nothing in " + directive.Searched.Lines() + ", as it should.", ""
	case explain.Failed:
		return "it fails:", describeFailure(call.Why(directive))
	}
	return "it is not reached, since an earlier directive fails.", ""
}

// hoverRunLine shows each form of a command that has %if. It fills in the file and
// its folder, but not %t, which is another for each run.
func (d *Document) hoverRunLine(offset int) (h Hover) {
	line := d.lineAround(offset)
	for _, command := range d.Test.Commands {
		if command.Span.Start >= line.End || command.Span.End <= line.Start || len(h.Passages) >= maxListed {
			continue
		}
		h.Span = command.Span
		var pairs []string
		for _, unknown := range command.Unknown {
			pairs = append(pairs, unknown.Text, unknown.Text) // first, so that %shlibext is not taken for %s
		}
		h.show(strings.NewReplacer(append(pairs, "%s", d.File(), "%S", filepath.Dir(d.File()))...).Replace(command.Text))
	}
	return h
}
