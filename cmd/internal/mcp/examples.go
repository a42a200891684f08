package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query"
	"litscope/query/syntax"
)

type exampleArguments struct {
	Within
	Query string `json:"query,omitempty" jsonschema:"required"`
}

// An example is the case of one file that best shows what a query asks for.
type example struct {
	row
	cost int // how much there is to read, and what else stands in the way of copying it
}

func (s *server) findExamples(ctx context.Context, in exampleArguments) (*results, error) {
	if in.Query == "" {
		return nil, errNoQuery
	}
	paths, err := s.confine(in.Paths...)
	if err != nil {
		return nil, err
	}
	request := s.Request
	request.Query, err = syntax.Parse(in.Query)
	if err != nil {
		return nil, err
	}
	request.Tests = true
	q, err := query.Compile(request)
	if err != nil {
		return nil, err
	}
	selection, err := indexer.Select(ctx, s.Folder, paths, q.Options(s.Index))
	if err != nil {
		return nil, err
	}
	defer selection.Close()
	plan, err := q.Plan(ctx, selection)
	if err != nil {
		return nil, err
	}
	var examples []example
	for found, err := range query.Collect(ctx, plan, bestExample) {
		if err != nil {
			return nil, err
		}
		examples = append(examples, found)
	}
	slices.SortStableFunc(examples, func(a, b example) int { return a.cost - b.cost })
	const enough = 6
	best := &results{ok: len(examples) > 0}
	best.count("tests", len(examples))
	for _, found := range examples[:min(len(examples), enough)] {
		best.add(found.row)
	}
	return best, nil
}

// bestExample prefers a case of about twenty lines, written by hand, in a test with one plain RUN line.
func bestExample(file *query.File) (best example, found bool) {
	if file.Err != nil || len(commandsOf(file.Test)) == 0 || len(file.Test.Directives) == 0 {
		return best, false
	}
	const idealLines, perCommand, perFlag, generated = 20, 10, 4, 200
	test := file.Test
	var offsets []int
	command := commandsOf(test)[0]
	for _, line := range file.Lines {
		if line.InOutput == 0 && test.PlaceAt(line.Offset+line.Hits[0].Start) != corpus.InRun {
			offsets = append(offsets, line.Offset+line.Hits[0].Start)
		}
	}
	if len(offsets) == 0 { // the query is about RUN lines or their output, so any case will do
		for i := range test.Directives {
			offsets = append(offsets, test.Directives[i].Prefix.Start)
		}
	}
	var chosen, last source.Span
	at := 0
	for _, offset := range offsets {
		if last.Holds(offset) {
			continue
		}
		last = caseAt(test, offset)
		cost := bytes.Count(last.In(test.Text), []byte("\n")) - idealLines
		cost = max(cost, -cost)
		if hasChecks(test, last) && (!found || cost < best.cost) {
			best.cost, chosen, at, found = cost, last, offset, true
		}
	}
	best.cost += perCommand*len(test.Commands) + perFlag*strings.Count(command, " -")
	if test.Generated {
		best.cost += generated
	}
	best.row = row{
		"path": file.Shown, "line": 1 + bytes.Count(test.Text[:at], []byte("\n")),
		"lines": bytes.Count(chosen.In(test.Text), []byte("\n")), "run": command,
	}
	return best, found
}

func hasChecks(test *corpus.Test, span source.Span) bool {
	byStart := func(d corpus.Directive, start int) int { return cmp.Compare(d.Prefix.Start, start) }
	first, _ := slices.BinarySearchFunc(test.Directives, span.Start, byStart)
	return first < len(test.Directives) && span.Holds(test.Directives[first].Prefix.Start)
}

// commandsOf returns the RUN lines as they are written.
func commandsOf(test *corpus.Test) (commands []string) {
	for _, step := range test.Script.Steps {
		if step.Keyword == lit.Run {
			start := source.LineAround(test.Text, step.Span.Start).Start
			commands = append(commands, string(test.Text[start:step.Span.End]))
		}
	}
	return commands
}

// caseAt returns a short section whole, since that has the aliases too, and of a long one the block.
func caseAt(test *corpus.Test, offset int) source.Span {
	const shortSection = 2500
	section, block := test.Sections[test.SectionAt(offset)].Span, test.BlockAt(offset)
	if section.Len() <= shortSection || len(test.Blocks) == 0 {
		return section
	}
	next, _ := slices.BinarySearchFunc(test.Blocks, offset+1, func(b corpus.Block, at int) int { return cmp.Compare(b.Start, at) })
	for _, near := range []int{block, next} {
		span, below := belowItsFunction(test, near)
		if below && span.Holds(offset) {
			return span
		}
	}
	if block >= 0 {
		return test.Blocks[block].Span
	}
	if next < len(test.Blocks) {
		section.End = min(section.End, test.Blocks[next].Start)
	}
	return section
}

// belowItsFunction returns, for a block whose label follows the function that it names, that function and the checks.
func belowItsFunction(test *corpus.Test, block int) (span source.Span, below bool) {
	if block < 0 || block >= len(test.Blocks) {
		return span, false
	}
	b := test.Blocks[block]
	label := test.Directives[b.Label].Pattern.In(test.Text)
	_, name, named := bytes.Cut(label, []byte("@"))
	name, _, _ = bytes.Cut(name, []byte("("))
	from := test.Sections[test.SectionAt(b.Start)].Start
	if block > 0 {
		from = max(from, test.Blocks[block-1].Start)
	}
	at := from + bytes.LastIndex(test.Text[from:b.Start], slices.Concat([]byte("@"), name, []byte("(")))
	if !named || at < from || test.PlaceAt(at) != corpus.InInput {
		return span, false
	}
	line := source.LineAround(test.Text, at)
	if !bytes.Contains(test.Text[line.Start:at], []byte("func")) && !bytes.HasPrefix(line.In(test.Text), []byte("define")) {
		return span, false // a call
	}
	span.Start = line.Start
	for i := b.Label; i < len(test.Directives) && b.Holds(test.Directives[i].Prefix.Start); i++ {
		span.End = source.LineAround(test.Text, test.Directives[i].Prefix.Start).End
	}
	return span, true
}

func (s *server) showBlock(_ context.Context, in Place) (*results, error) {
	if in.Path == "" {
		return nil, errNoPath
	}
	paths, err := s.confine(in.Path)
	if err != nil {
		return nil, err
	}
	c, path, err := indexer.Locate(s.Folder, paths[0])
	if err != nil {
		return nil, err
	}
	text, err := c.Read(path)
	if err != nil {
		return nil, errors.New(paths[0] + ": " + corpus.NewProblem(path, err).Cause)
	}
	test, lines := c.NewTest(path, text, nil), source.NewLines(text)
	if in.Line < 0 || in.Line > lines.Count() {
		return nil, fmt.Errorf("%s has no line %d", paths[0], in.Line)
	}
	span := caseAt(test, lines.Span(max(in.Line, 1)).Start)
	found := &results{ok: true}
	if span.Start > 0 {
		found.add(row{"type": "run", "text": strings.Join(commandsOf(test), "\n")})
	}
	number, page := lines.Position(span.Start).Line, ""
	flush := func() {
		found.addWhole(row{"type": "text", "line": number, "text": page})
		number, page = number+strings.Count(page, "\n"), ""
	}
	for line := range bytes.Lines(span.In(text)) {
		if len(page) > pageSize*2/3 {
			flush()
		}
		page += clip(strings.TrimRight(string(line), "\r\n"), pageSize/3) + "\n"
	}
	flush()
	return found, nil
}
