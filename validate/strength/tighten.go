package strength

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"strconv"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/compose"
	"litscope/validate/execute"
	"litscope/validate/trial"
)

// mostFaultsToCatch is more than the lines that one block may gain can hold. Each fault costs a match of its block,
// so to try them all in a long function would take time by the square of its length.
const mostFaultsToCatch = 10 * mostPinnedLines

// A manner is one way to tighten a block. Each is tried on the blocks that those before it left weak.
type manner struct {
	ownPrefix bool // write under the prefix that the fewest calls read, for outputs that differ
	tight     bool // check every line of a short function with -NEXT
}

// tightenInto gives a report the change that makes its weak blocks catch what they missed, if the test still passes with it.
func (s *Subject) tightenInto(ctx context.Context, report *Report, options Options) error {
	if !slices.ContainsFunc(report.Blocks, func(b Block) bool { return b.Weak() }) {
		return nil
	}
	if s.test.Generated {
		report.Refused = "a script writes its checks"
		return nil
	}
	again, err := execute.Run(ctx, report.job)
	if err != nil {
		return err
	}
	if again.Status != results.Pass || len(again.Calls) != len(s.calls) {
		report.Refused = "a second run of it does not go as the first did"
		return nil
	}
	for i := range s.calls {
		s.calls[i].varying = linesOnlyIn(s.calls[i].Output, again.Calls[i].Input)
	}
	t := s.tighten(ctx, report.Blocks)
	text := t.text
	if bytes.Equal(text, s.test.Text) {
		report.Refused = t.whyNone(report.Blocks)
		return ctx.Err()
	}
	tried, err := report.trial.Try(ctx, text, nil)
	if err != nil || tried.Verdict != trial.Holds {
		report.Refused = "the tighter checks are not proved: " + tried.Reason
		return err
	}
	report.Change = &corpus.Change{Corpus: s.corpus, Path: s.test.Path, Old: s.test.Text, New: text}
	report.Tightened = t.tightened
	s.checks[s.test.Path] = execute.NewCheckFile(text)
	report.After, _ = s.Judge(ctx, options) // they have just held
	return ctx.Err()
}

// linesOnlyIn finds what a tool prints in an order or with a name that changes from run to run. A check of that would fail next time.
func linesOnlyIn(output, other []byte) map[string]bool {
	only := map[string]bool{}
	for line := range bytes.Lines(output) {
		only[string(bytes.TrimRight(line, "\r\n"))] = true
	}
	for line := range bytes.Lines(other) {
		delete(only, string(bytes.TrimRight(line, "\r\n")))
	}
	return only
}

// tighten makes a text with which every call holds on its kept output, and counts the blocks that it has changed.
func (s *Subject) tighten(ctx context.Context, blocks []Block) *tightener {
	t := &tightener{Subject: s, ctx: ctx, text: s.test.Text, meant: map[meantBlock]bool{}, plain: map[int]bool{}}
	for _, b := range blocks {
		t.meant[meantBlock{b.RunLine, b.Label, b.function}] = b.Meant
	}
	for i := range s.calls {
		if s.judged(i) && s.ran[i].File == s.test.Path {
			t.tightenCall(i)
		}
	}
	return t
}

// whyNone says why no block was tightened.
func (t *tightener) whyNone(blocks []Block) string {
	readsIR := slices.ContainsFunc(blocks, func(b Block) bool { return b.Weak() && !t.plain[b.RunLine] })
	if readsIR {
		return "no short edit of its own checks catches what they miss"
	}
	return "its weak checks read output that is not MLIR, LLVM IR or MIR"
}

// A tightener edits the text of one test, call by call.
type tightener struct {
	*Subject
	ctx       context.Context
	text      []byte
	tightened int
	meant     map[meantBlock]bool // which takes all the calls to tell
	plain     map[int]bool        // the RUN lines whose output is no IR
	// renumbered has, for each call, its output with other numbers for the values.
	renumbered map[int][]byte
}

type meantBlock struct {
	runLine         int
	label, function string
}

func (t *tightener) tightenCall(index int) {
	edited, settled := map[int]bool{}, map[int]bool{} // by the block's place, which no edit changes
	for _, how := range []manner{{}, {ownPrefix: true}, {tight: true}, {ownPrefix: true, tight: true}} {
		call := t.calls[index]
		file, err := execute.NewCheckFile(t.text).Parse(&t.ran[index])
		if err != nil || how.ownPrefix && len(file.Options.PrefixNames()) == 1 {
			continue
		}
		call.File = file
		j, err := newJudge(t.ctx, call, Options{Faults: mostFaultsToCatch})
		if err != nil {
			break
		}
		if j.output.language == ir.None { // no other output tells which words are the printer's choice
			t.plain[t.ran[index].Line] = true
			break
		}
		style := compose.Of(t.corpus.WithText(t.test, t.text))
		style.ReadBy(file.Options)
		var proposals []proposal
		open := 0
		for i, b := range j.blocks {
			b.Meant = t.meant[meantBlock{b.RunLine, b.Label, b.function}] // a new check must not make it seem so
			settled[i] = settled[i] || b.Meant || edited[i] && !b.Blind || !edited[i] && j.isOld(b)
			if !settled[i] {
				err := j.tryFaults(b)
				settled[i] = err != nil || !b.Weak()
			}
			if settled[i] {
				continue
			}
			open++
			edits := newPinner(j, b, style, t.prefixFor(j, b, how), how.tight).edits()
			if len(edits) > 0 {
				proposals = append(proposals, proposal{i, edits})
			}
		}
		for _, taken := range t.takeHolding(proposals) {
			edited[taken.block] = true
		}
		if open == 0 {
			break
		}
	}
	t.tightened += len(edited)
}

// prefixFor returns the prefix that most of a block's checks have, or the one of its call that the fewest calls read.
func (t *tightener) prefixFor(j *judge, b *block, how manner) string {
	names := j.File.Options.PrefixNames()
	votes := make([]int, len(names))
	if !how.ownPrefix {
		for _, d := range j.File.Directives[min(b.from, b.to-1):b.to] {
			votes[d.PrefixIndex]++
		}
	}
	for i := 0; i < len(t.ran) && how.ownPrefix; i++ {
		options, _ := syntax.ParseOptions(t.ran[i].Options, t.ran[i].Args) // it has run
		for k, name := range names {
			if slices.Contains(options.PrefixNames(), name) {
				votes[k]--
			}
		}
	}
	return names[slices.Index(votes, slices.Max(votes))]
}

// A proposal is the edits of one block, in order.
type proposal struct {
	block int
	edits []source.Edit
}

// takeHolding makes the proposals with which every call holds, and returns them.
func (t *tightener) takeHolding(proposals []proposal) []proposal {
	if len(proposals) == 0 {
		return nil
	}
	brittle := t.failures(t.text, true)
	for len(proposals) > 0 && t.ctx.Err() == nil {
		var edits []source.Edit
		for _, p := range proposals {
			edits = append(edits, p.edits...)
		}
		text := source.Apply(t.text, edits)
		failures := t.failures(text, false)
		for place, offset := range t.failures(text, true) {
			if _, before := brittle[place]; !before {
				failures[place] = offset
			}
		}
		if len(failures) == 0 {
			t.text = text
			return proposals
		}
		// A directive that fails is the fault of the nearest edit above it, or else of the first below.
		starts := make([]int, len(proposals))
		for i, p := range proposals {
			starts[i] = source.MapOffset(edits, max(p.edits[0].Span.Start-1, 0))
		}
		blamed := map[int]bool{}
		for _, blockEnd := range failures {
			blamed[proposals[max(sort.SearchInts(starts, blockEnd)-1, 0)].block] = true
		}
		proposals = slices.DeleteFunc(proposals, func(p proposal) bool { return blamed[p.block] })
	}
	return nil
}

// A blockPlace names a block of a call by how many labels precede it.
type blockPlace struct{ call, labels int }

// failures returns the blocks of a text that fail on the calls' outputs, each with the offset at which it ends.
func (t *tightener) failures(text []byte, renumber bool) map[blockPlace]int {
	failures, checks := map[blockPlace]int{}, execute.NewCheckFile(text)
	for i := range t.ran {
		if !t.judged(i) || t.ran[i].File != t.test.Path {
			continue
		}
		output := t.ran[i].Input
		if renumber {
			output = t.renumber(i)
		}
		file, err := checks.Parse(&t.ran[i])
		if err != nil {
			failures[blockPlace{i, -1}] = 0
			continue
		}
		for _, diagnostic := range file.Diagnostics {
			failures[blockPlace{i, -diagnostic.Span.Start}] = diagnostic.Span.End
		}
		result, err := filecheck.Match(t.ctx, file, output)
		if err != nil {
			failures[blockPlace{i, -1}] = 0
			continue
		}
		noteFailures(failures, i, result)
	}
	return failures
}

func noteFailures(failures map[blockPlace]int, call int, result *filecheck.Result) {
	directives := result.File.Directives
	var labels []int
	for i := range directives {
		if directives[i].Kind == syntax.Label {
			labels = append(labels, i)
		}
	}
	index := 0
	for _, step := range result.Steps {
		if step.Index >= 0 {
			index = step.Index
		}
		if !step.Outcome.Failed() {
			continue
		}
		before, end := sort.SearchInts(labels, index), len(directives)
		if before < len(labels) {
			end = labels[before]
		}
		failures[blockPlace{call, before}] = directives[max(end-1, 0)].Pattern.End + len("\r\n")
	}
}

// renumber gives each numbered value of a call's output another number, as a change to the printer or an earlier op would.
func (t *tightener) renumber(call int) []byte {
	if t.renumbered[call] != nil {
		return t.renumbered[call]
	}
	output := t.ran[call].Input
	var edits []source.Edit
	for _, ref := range ir.Parse(compose.ReadOutput(output).Language, output).Refs {
		number, err := strconv.Atoi(string(ref.Span.In(output)))
		if err == nil && ref.Definition != ir.Nothing {
			edits = append(edits, source.Edit{Span: ref.Span, Text: strconv.Itoa(number + 7)})
		}
	}
	if t.renumbered == nil {
		t.renumbered = map[int][]byte{}
	}
	t.renumbered[call] = source.Apply(output, edits)
	return t.renumbered[call]
}
