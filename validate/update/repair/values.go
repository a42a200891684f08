package repair

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"litscope/corpus/ir"
	"litscope/internal/source"
	"litscope/validate/align"
	"litscope/validate/compose"
)

// values reads the values of an output, and where each comes from. It reads only the lines that it is asked about.
type values struct {
	*align.Output
	reader    *compose.Output
	byLine    map[int][]mention
	chunks    map[int]map[string][]int // the lines that define each name, for each chunkLines lines
	functions []int                    // the lines that open LLVM functions, or MIR bodies
	original  *source.Lines
	input     []byte

	isAssembly func() bool
}

const chunkLines = 64

// A valueID tells a value from others of its name.
type valueID struct {
	name  string
	scope int
}

// A mention is a value at a place in the output.
type mention struct {
	compose.Value
	line   int
	at     source.Span
	isBare bool // it is a number with no sigil
}

func newValues(alignment *align.Alignment, input []byte) *values {
	v := &values{
		Output: alignment.Output, reader: compose.ReadOutput(input), input: input, original: source.NewLines(input),
		byLine: map[int][]mention{}, chunks: map[int]map[string][]int{},
		isAssembly: sync.OnceValue(func() bool { return assembly().Match(input) }),
	}
	for line := range v.Lines {
		if bytes.HasPrefix(v.Line(line), []byte("define ")) || string(v.Line(line)) == "body: |" {
			v.functions = append(v.functions, line)
		}
	}
	return v
}

// isText reports whether the output is no IR. Its values are then registers.
func (v *values) isText() bool { return v.reader.Language == ir.None }

// isCode reports whether the output is IR or assembly. Only there does a line
// do the work of another because it stands in its place.
func (v *values) isCode() bool { return !v.isText() || v.isAssembly() }

// Assembly has a label above an indented mnemonic, a common directive, or tabs around a mnemonic.
var assembly = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[\w.$]+:.*\n[ \t]+[a-z][\w.]*(?:[ \t]|$)|^[ \t]*\.(?:text|globl|section)\b|\t[a-z][\w.]*\t`)
})

func (v *values) on(line int) []mention {
	mentions, known := v.byLine[line]
	if known {
		return mentions
	}
	text, start := string(v.Line(line)), v.Lines[line].Start
	found := v.reader.Values(text)
	if v.isText() || v.reader.Language == ir.MIR {
		found = append(found, operandsOf(text, found)...)
		slices.SortFunc(found, func(a, b compose.Value) int { return a.Span.Start - b.Span.Start })
	}
	for _, value := range found {
		at := source.Span{Start: start + value.Span.Start, End: start + value.Span.End}
		mentions = append(mentions, mention{value, line, at, isBareNumber(text, value.Span.Start)})
	}
	v.byLine[line] = mentions
	return mentions
}

// operandsOf takes each word after a line's mnemonic for a value, and the first for the one that it sets, unless it is a number.
func operandsOf(line string, known []compose.Value) (found []compose.Value) {
	for at := align.Op([]byte(line)).End; at < len(line); at++ {
		span := source.Span{Start: at, End: at}
		for span.End < len(line) && align.IsWordByte(line[span.End]) {
			span.End++
		}
		if span.Len() > 0 && !slices.ContainsFunc(known, func(value compose.Value) bool { return overlap(value.Span, span) }) {
			defines := len(found) == 0 && len(known) == 0 && !isBareNumber(line, at)
			found = append(found, compose.Value{Span: span, Name: line[at:span.End], Defines: defines})
		}
		at = span.End
	}
	return found
}

// isWord reports whether a mention is a mere word, such as a register, which is a value only if a capture says so.
func (m mention) isWord() bool { return align.IsWordByte(m.Name[0]) }

// isNumber reports whether a mention is a bare number. Only its uses tell an id from a constant.
func (m mention) isNumber() bool { return m.isBare }

// isBareNumber is false of a register such as $2.
func isBareNumber(line string, at int) bool {
	return isDigit(line[at]) && !strings.HasSuffix(line[:at], "$")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func overlap(a, b source.Span) bool  { return a.Start < b.End && b.Start < a.End }
func contains(a, b source.Span) bool { return a.Start <= b.Start && b.End <= a.End }

// within returns the mentions that lie in a span of one line.
func (v *values) within(span source.Span) []mention {
	return slices.DeleteFunc(slices.Clone(v.on(v.LineAt(span.Start))), func(m mention) bool { return !contains(span, m.at) })
}

// around returns the mention of which a span is a part.
func (v *values) around(span source.Span) (mention, bool) {
	for span.Len() > 0 && v.Text[span.Start] == ' ' {
		span.Start++
	}
	for _, m := range v.on(v.LineAt(span.Start)) {
		if span.Len() > 0 && (contains(m.at, span) || m.isWord() && span == source.Span{Start: m.at.Start - 1, End: m.at.End}) {
			return m, true
		}
	}
	return mention{}, false
}

// function returns the first line of the LLVM function that a line is in, or 0.
func (v *values) function(line int) int {
	i, _ := slices.BinarySearch(v.functions, line+1)
	if i == 0 {
		return 0
	}
	return v.functions[i-1]
}

func (v *values) idOf(m mention) valueID {
	switch {
	case m.isWord() || m.Name[0] == '^' || v.reader.Language != ir.MLIR && m.Global():
		return valueID{name: m.Name}
	case v.reader.Language != ir.MLIR:
		return valueID{m.Name, v.function(m.line)}
	}
	definition, _ := v.definition(m)
	return valueID{m.Name, definition.line}
}

// definition returns the last mention up to this one that defines its name.
func (v *values) definition(m mention) (mention, bool) {
	if m.Defines {
		return m, true
	}
	top := 0
	if !m.Global() {
		top = v.function(m.line)
	}
	for chunk := m.line / chunkLines; chunk >= top/chunkLines; chunk-- {
		for _, line := range slices.Backward(v.chunk(chunk)[m.Name]) {
			i := slices.IndexFunc(v.on(line), func(other mention) bool { return other.Defines && other.Name == m.Name })
			if line >= top && v.on(line)[i].at.Start < m.at.Start {
				return v.on(line)[i], true
			}
		}
	}
	return mention{}, false
}

// derivation finds the line that makes one number of another: the last above a mention that has both.
func (v *values) derivation(m mention, from []byte) (mention, bool) {
	for line := m.line - 1; line >= max(m.line-chunkLines, 0); line-- {
		mentions := v.on(line)
		i := slices.IndexFunc(mentions, func(other mention) bool { return other.Name == m.Name })
		hasSource := slices.ContainsFunc(mentions, func(other mention) bool { return other.Name == string(from) })
		if i >= 0 && hasSource {
			return mentions[i], true
		}
	}
	return mention{}, false
}

func (v *values) chunk(number int) map[string][]int {
	definitions := v.chunks[number]
	if definitions != nil {
		return definitions
	}
	definitions = map[string][]int{}
	for line := number * chunkLines; line < min((number+1)*chunkLines, len(v.Lines)); line++ {
		for _, m := range v.on(line) {
			if m.Defines {
				definitions[m.Name] = append(definitions[m.Name], line)
			}
		}
	}
	v.chunks[number] = definitions
	return definitions
}

// commentStart returns where the printer's comment on a line starts, or its end.
func (v *values) commentStart(line []byte) int {
	end := len(line)
	for _, marker := range []string{" ; ", " // ", " # ", " ## ", " @ "} {
		at := bytes.Index(line, []byte(marker))
		if at > 0 && bytes.Count(line[:at], []byte(`"`))%2 == 0 {
			end = min(end, at)
		}
	}
	return end
}

// isInstruction reports whether a trimmed line is more than a bracket, a comment or an assembler's directive.
func (v *values) isInstruction(line []byte) bool {
	if len(wordsIn(line)) == 0 || bytes.HasPrefix(line, []byte("//")) || line[0] == ';' {
		return false
	}
	return !v.isText() || !strings.ContainsRune(".#@", rune(line[0]))
}

// indent returns how far a line is indented in the tool's own output.
func (v *values) indent(line int) int {
	text := v.original.Span(line + 1).In(v.input)
	return len(text) - len(bytes.TrimLeft(text, " \t"))
}

// endsFunction reports whether a line is the end of a function at the top of a module.
func (v *values) endsFunction(line int) bool {
	text := bytes.TrimSpace(v.Line(line))
	return string(text) == "}" && v.indent(line) <= 2 || bytes.Contains(text, []byte("func_end")) || string(text) == ".cfi_endproc"
}
