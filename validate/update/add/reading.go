package add

import (
	"context"
	"errors"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/compose"
	"litscope/validate/execute"
)

// A reading is one call's output, cut into the stretches that get checks of their own.
type reading struct {
	input   *input
	call    *results.Call
	options *syntax.Options
	scope   source.Span // of the check file
	unused  []string    // prefixes that must get a directive
	bare    bool        // it has no directive

	output    *compose.Output
	index     *source.Lines
	lines     []string
	ignored   []bool // lines that no check should hold
	stretches []stretch
	matches   []match // of the checks that there are, in the order of the output
	captures  []*filecheck.Capture
	original  func(source.Span) source.Span // turns a capture's span into one of the output
}

// A stretch is a function of the output, or the lines between two.
type stretch struct {
	source.Span             // of lines, from 0
	chunk       int         // how many "// -----" precede it
	within      source.Span // the text of the check file that its chunk came from
	name        string      // empty if it is no function
	from        *Function   // nil if the input has none such
	wanted      bool
}

// A match is a line of the output, and the line of the check file that holds it.
type match struct {
	line  int
	check source.Span
}

func newReading(ctx context.Context, in *input, checks *execute.CheckFile, call *results.Call) (*reading, error) {
	if call.Dropped {
		return nil, results.ErrDropped
	}
	file, err := checks.Parse(call)
	if err != nil {
		return nil, err
	}
	r := &reading{
		input: in, call: call, options: file.Options, scope: in.Scope(&corpus.Call{Part: call.Part}), unused: file.Unused,
		bare: len(file.Directives) == 0, output: compose.ReadOutput(call.Input), index: source.NewLines(call.Input),
	}
	for line := range strings.Lines(string(call.Input)) {
		r.lines = append(r.lines, strings.TrimRight(line, " \t\r\n"))
	}
	r.cut()
	if r.bare || !file.Valid() {
		return r, nil
	}
	result, err := filecheck.Match(ctx, file, call.Input)
	if err != nil {
		return nil, err
	}
	r.original = result.Input.Original
	for _, step := range result.Steps {
		if step.Outcome != filecheck.Matched || step.Index < 0 {
			continue
		}
		at := step.Directive.Prefix.Start
		for _, span := range append(slices.Clone(step.Earlier), step.Match) {
			r.matches = append(r.matches, match{r.lineAt(r.original(span).Start), source.Span{Start: lineStart(in.Text, at), End: lineEnd(in.Text, at)}})
		}
		r.captures = append(r.captures, step.Captures...)
	}
	slices.SortStableFunc(r.matches, func(a, b match) int { return a.line - b.line })
	return r, nil
}

func (r *reading) lineAt(offset int) int { return r.index.Position(offset).Line - 1 }

func (r *reading) linesOf(span source.Span) source.Span {
	return source.Span{Start: r.lineAt(span.Start), End: min(r.lineAt(max(span.End-1, span.Start))+1, len(r.lines))}
}

// firstMatch returns the place in matches of the first at or below a line.
func (r *reading) firstMatch(line int) int {
	at, _ := slices.BinarySearchFunc(r.matches, line, func(m match, line int) int { return m.line - line })
	return at
}

func (r *reading) isChecked(lines source.Span) bool {
	return r.firstMatch(lines.Start) < r.firstMatch(lines.End)
}

// cut finds the stretches, and the functions of the input that they came from.
func (r *reading) cut() {
	r.ignored = make([]bool, len(r.lines))
	functions := r.labelledFunctions()
	if r.output.Language == ir.MLIR || r.output.Language == ir.LLVM {
		functions = r.irFunctions()
	}
	chunk := 0
	for line := 0; line < len(r.lines); {
		last := len(r.stretches) - 1
		switch {
		case len(functions) > 0 && functions[0].Start <= line:
			functions[0].chunk = chunk
			r.stretches = append(r.stretches, functions[0])
			line, functions = max(line, functions[0].End), functions[1:]
			continue
		case r.lines[line] == "// -----":
			chunk++
		case last >= 0 && r.stretches[last].name == "" && r.stretches[last].End == line:
			r.stretches[last].End++
		default:
			r.stretches = append(r.stretches, stretch{Span: source.Span{Start: line, End: line + 1}, chunk: chunk})
		}
		line++
	}
	r.trace(chunk + 1)
}

func (r *reading) trace(chunks int) {
	sections := slices.DeleteFunc(slices.Clone(r.input.Sections), func(s corpus.Section) bool { return s.End <= r.scope.Start || s.Start >= r.scope.End })
	waiting := map[string][]*Function{}
	for i, f := range r.input.functions {
		waiting[f.Name] = append(waiting[f.Name], &r.input.functions[i])
	}
	for i := range r.stretches {
		s := &r.stretches[i]
		s.within = r.scope
		if len(sections) == chunks && chunks > 1 {
			s.within = source.Span{Start: max(sections[s.chunk].Start, r.scope.Start), End: sections[s.chunk].End}
		}
		at := slices.IndexFunc(waiting[s.name], func(f *Function) bool { return s.within.Holds(f.Span.Start) })
		if at >= 0 {
			s.from, waiting[s.name] = waiting[s.name][at], waiting[s.name][at+1:]
		}
	}
}

// choose marks what is to get checks: all of a chunk that no call checks, and elsewhere each function that none does.
func choose(readings []*reading, only *Function) error {
	type key struct {
		part   string
		within source.Span
		name   string
	}
	checked := map[key]bool{}
	for _, r := range readings {
		for _, s := range r.stretches {
			if r.isChecked(s.Span) {
				checked[key{r.call.Part, s.within, s.name}], checked[key{r.call.Part, s.within, ""}] = true, true
			}
		}
	}
	found, wanted := false, false
	for _, r := range readings {
		for i := range r.stretches {
			s := &r.stretches[i]
			s.wanted = r.bare || !checked[key{r.call.Part, s.within, s.name}]
			if only != nil {
				isIt := s.name == only.Name && (s.from == nil && len(r.input.functions) == 0 || s.from != nil && s.from.Span == only.Span)
				found, s.wanted = found || isIt, s.wanted && isIt
			}
			wanted = wanted || s.wanted
		}
	}
	switch {
	case only == nil || wanted:
		return nil
	case found:
		return ErrChecked
	}
	return errors.New("no RUN line's output has it")
}
