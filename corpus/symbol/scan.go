// Package symbol finds the symbols of one file, and binds uses to definitions.
//
// A Scanner streams them, for the index. Resolve collects what a Scanner emits
// into a File, for the editor and all else that follows a binding, so the two
// cannot disagree. Normalize gives the same names for what a user types.
package symbol

import (
	"bytes"

	"litscope/corpus"
	"litscope/corpus/ir"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Symbol is one occurrence of a name.
type Symbol struct {
	Kind  Kind
	Role  Role
	Place corpus.Place
	// Negated says that it stands in a -NOT.
	Negated bool
	trait   trait
	Op      int         // see ScanStructure; else ir.Nothing. Only op symbols have it
	Span    source.Span // of the name, without a sigil, dashes or quotes
	Name    []byte
	Value   []byte // an attribute's or a flag's value, or a map's structure; else empty
}

// trait is what binding needs to know beyond a symbol's kind and role.
type trait uint8

const (
	parameter trait = iota + 1 // a value of the scope that opens next
	numeric                    // a capture that is a number
)

// Scanner finds symbols. Its zero value is ready, and one that is used again
// allocates nothing for each symbol. It is not safe for concurrent use.
type Scanner struct {
	test   *corpus.Test
	emit   func(*Symbol)
	scope  func(*ir.Token) // told of each Enter and Leave, if set
	symbol Symbol
	place  corpus.Place
	// negated and continued say that the pattern at hand is a -NOT, and that it is a -NOT or a -SAME.
	negated, continued bool
	dottedKeys         map[string]bool // of the test, once a pattern has asked
	structures         structures

	input, output, prose ir.Lexer
	outputs              []ir.Language // what each call reads
	votes                []votes       // for each call; see weighPatterns
	pattern              syntax.Pattern
	masked               []byte

	// Symbols found ahead of the lexers wait here, so that all come out in order.
	script, captures queue
	flags            []flag
	names            []byte // of the script's symbols
}

// A queue holds symbols in order of offset.
type queue struct {
	symbols []Symbol
	next    int
}

func (q *queue) clear() { q.symbols, q.next = q.symbols[:0], 0 }

// pop returns the next symbol if it starts at or before an offset.
func (q *queue) pop(offset int) *Symbol {
	if q.next == len(q.symbols) || q.symbols[q.next].Span.Start > offset {
		return nil
	}
	q.next++
	return &q.symbols[q.next-1]
}

// Scan emits the symbols of a test in order of their starts. Several may share
// one: "tensor" and "tensor<4xf32>", or a flag that is a pass. A symbol and its
// bytes are valid only during the call, and must not be changed.
func (s *Scanner) Scan(test *corpus.Test, emit func(*Symbol)) {
	s.begin(test, emit)
	s.scanText()
}

func (s *Scanner) begin(test *corpus.Test, emit func(*Symbol)) {
	s.test, s.emit = test, emit
	s.input.Emit = s.token
	s.output.Emit, s.prose.Emit = s.input.Emit, s.input.Emit
	s.structures.wanted, s.structures.building, s.structures.previous, s.dottedKeys = false, nil, nil, nil
	s.readScript()
}

func (s *Scanner) scanText() {
	t := s.test
	regions, directives := t.Regions, t.Directives
	for _, section := range t.Sections {
		s.input.Reset()
		s.output.Reset()
		language, at := irOf(section.Language), section.Start
		for ; len(regions) > 0 && regions[0].Start < section.End; regions = regions[1:] {
			region := &regions[0]
			s.scanInput(language, at, region.Start)
			at = region.End
			if region.Place != corpus.InCheck {
				s.scanComment(region, section.Language)
			}
			// Where two calls find a directive in one line, the first one's pattern holds the other's.
			for done := 0; len(directives) > 0 && directives[0].Prefix.Start < region.End; directives = directives[1:] {
				d := &directives[0]
				if d.Prefix.Start >= done && d.Pattern.End <= region.End {
					output := s.outputOf(t.Readers(d)[0], section.Language)
					s.startPattern(d, output)
					s.scanPattern(&d.Directive, output, corpus.InCheck)
					done = d.Pattern.End
				}
			}
		}
		s.scanInput(language, at, section.End)
		s.endSection()
	}
	s.flush(len(t.Text))
}

func (s *Scanner) scanInput(language ir.Language, start, end int) {
	if language != ir.None && end > start {
		s.place, s.negated = corpus.InInput, false
		s.structures.turnTo(&s.structures.input)
		s.input.Input(language, s.test.Text, source.Span{Start: start, End: end})
	}
}

// scanComment reads a region that is neither input nor a live directive.
func (s *Scanner) scanComment(region *corpus.Region, language corpus.Language) {
	s.place, s.negated, s.continued = region.Place, false, false
	s.structures.turnTo(nil)
	switch region.Place {
	case corpus.InDead:
		s.scanDead(region.Span, language)
	case corpus.InRun:
		s.prose.Command(irOf(language), s.test.Text, region.Span)
	case corpus.InDiagnostic:
		message := region.Span
		message.Start += max(bytes.Index(message.In(s.test.Text), []byte("{{")), 0)
		s.prose.Message(irOf(language), s.test.Text, message)
	}
}

// token turns what a lexer finds into a symbol.
func (s *Scanner) token(token *ir.Token) {
	if s.captures.next < len(s.captures.symbols) || s.script.next < len(s.script.symbols) {
		s.flush(token.Span.Start - 1)
	}
	builder := s.structures.building
	if builder != nil {
		builder.Add(token)
	}
	if token.Kind >= ir.Enter {
		if s.scope != nil && token.Kind <= ir.Leave && s.place == corpus.InInput {
			s.scope(token)
		}
		return
	}
	symbol := &s.symbol
	symbol.Kind, symbol.Role, symbol.trait, symbol.Op = Kind(token.Kind), Role(token.Role), 0, ir.Nothing
	symbol.Place, symbol.Negated, symbol.Span, symbol.Name, symbol.Value = s.place, s.negated, token.Span, token.Name, token.Value
	switch {
	case token.Role == ir.Parameter:
		symbol.Role, symbol.trait = Definition, parameter
	case token.Kind == ir.Pass:
		symbol.Kind = Pass
	case token.Kind == ir.Op && token.Role == ir.Use && builder != nil:
		symbol.Op = builder.Current()
	}
	s.emit(symbol)
	if token.Kind == ir.Op && s.continued && s.place != corpus.InInput && s.isDottedKey(token.Name) {
		key := ir.Token{Kind: ir.Attr, Role: ir.Named, Span: token.Span, Name: token.Name}
		s.token(&key)
	}
}

// isDottedKey reports whether the test has an attribute with a name. A pattern that shows no '=' spells it like an op.
func (s *Scanner) isDottedKey(name []byte) bool {
	if bytes.IndexByte(name, '.') < 0 || s.test.Language != corpus.MLIR {
		return false
	}
	if s.dottedKeys == nil {
		s.dottedKeys = map[string]bool{}
		ir.DottedKeys(s.test.Text, func(key []byte) { s.dottedKeys[string(key)] = true })
	}
	return s.dottedKeys[string(name)]
}

// flush emits the waiting symbols that start at or before an offset.
func (s *Scanner) flush(offset int) {
	for {
		capture, limit := s.captures.pop(offset), offset
		if capture != nil {
			limit = capture.Span.Start
		}
		for symbol := s.script.pop(limit); symbol != nil; symbol = s.script.pop(limit) {
			s.emit(symbol)
		}
		if capture == nil {
			return
		}
		if builder := s.structures.building; builder != nil && capture.trait != numeric {
			builder.AddCapture(capture.Span, capture.Role == Definition)
		}
		s.emit(capture)
	}
}
