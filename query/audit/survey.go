package audit

import (
	"bytes"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/corpus/check"
	"litscope/corpus/ere"
	"litscope/corpus/source"
)

// A survey is one quick pass over the live directives of all calls at once. It
// proves most tests sound, so that few are parsed or replayed call by call.
type survey struct {
	mayBeRejected bool // check.Parse could have a diagnostic
	mayBeOrphaned bool // one of those could be for a -NEXT that follows nothing
	mayBeUnbound  bool // a capture could be used where it has no value

	captures []capture     // in order; left out for a generated test
	escaped  []source.Span // the regexes that hold a backslash

	readers   []callSet // by Directive.Readers
	variables map[uint64]int32
	states    []variable
	pattern   check.Pattern
	valid     map[string]bool // regexes, kept from test to test
}

// A callSet has a bit for each call.
type callSet uint64

// A capture is a definition or a use of a string variable.
type capture struct {
	check.Part
	directive int32
	label     int32 // the last -LABEL above, of any call, or -1
	previous  int32 // the last definition of its name above that one of its calls reads, or -1
	earlier   int32 // likewise, for any call
}

type variable struct {
	defined, inBlock callSet // the calls that have bound it, and those that have since the label
	label, last      int32   // that label, and the last definition
	directive        int32   // the last that defined it
}

var surveys = sync.Pool{New: func() any { return &survey{variables: map[uint64]int32{}, valid: map[string]bool{}} }}

func (s *survey) release() {
	const worthKeeping = 1 << 14
	if s != nil && len(s.valid) < worthKeeping {
		if len(s.variables) > 256 { // clearing costs as much as the map once held
			s.variables = map[uint64]int32{}
		}
		surveys.Put(s)
	}
}

func (p *pass) survey() *survey {
	if p.live == nil {
		p.live = surveys.Get().(*survey)
		p.live.take(p.Test)
	}
	return p.live
}

func (s *survey) callsOf(t *corpus.Test, d *corpus.Directive) callSet {
	for len(s.readers) <= d.Readers {
		s.readers = append(s.readers, 0)
	}
	if s.readers[d.Readers] == 0 {
		for _, call := range t.Readers(d) {
			s.readers[d.Readers] |= 1 << (call % 64)
		}
	}
	return s.readers[d.Readers]
}

func (s *survey) take(t *corpus.Test) {
	*s = survey{
		captures: s.captures[:0], escaped: s.escaped[:0], readers: s.readers[:0], states: s.states[:0],
		variables: s.variables, pattern: s.pattern, valid: s.valid,
	}
	clear(s.variables)
	crowded := len(t.Calls) > 64 // calls then share bits
	s.mayBeOrphaned = crowded
	var anchored, scoped callSet
	for i := range t.Calls {
		if t.Calls[i].Options.EnableVarScope {
			scoped |= 1 << (i % 64)
		}
	}
	label := int32(-1)
	for i := range t.Directives {
		d := &t.Directives[i]
		calls, pattern := s.callsOf(t, d), d.Pattern.In(t.Text)
		if d.Kind >= check.Next && d.Kind <= check.Empty && anchored&calls != calls {
			s.mayBeOrphaned = true
		}
		if d.Kind != check.Not && d.Kind != check.DAG {
			anchored |= calls
		}
		if d.Kind == check.Label {
			label = int32(i)
		}
		if !d.Kind.Valid() || (len(pattern) == 0) != (d.Kind == check.Empty) {
			s.mayBeRejected = true
		} else if mayHaveBlock(pattern) {
			s.readPattern(t, int32(i), label, calls, scoped)
		}
	}
	s.mayBeUnbound = s.mayBeUnbound || crowded && len(s.states) > 0
}

func mayHaveBlock(pattern []byte) bool {
	return bytes.IndexByte(pattern, '[') >= 0 || bytes.IndexByte(pattern, '{') >= 0
}

func (s *survey) readPattern(t *corpus.Test, directive, label int32, calls, scoped callSet) {
	d := &t.Directives[directive]
	s.pattern.Parse(t.Text, &d.Directive)
	for i := range s.pattern.Parts {
		part := &s.pattern.Parts[i]
		switch part.Kind {
		case check.Text:
			continue
		case check.Regex:
			s.readRegex(t.Text, part.Body)
			continue
		case check.Invalid:
			s.mayBeRejected = true
			continue
		case check.Numeric:
			named := part.Defines() || slices.ContainsFunc(part.Terms, func(term check.Term) bool { return term.Kind == check.Variable })
			s.mayBeRejected = s.mayBeRejected || named || d.Kind == check.Label
			s.readNumbers(t.Text, part, label, calls, scoped)
			continue
		}
		v := s.variable(part.Name.In(t.Text), 0, label)
		const most = 9 // groups before a back-reference
		s.mayBeRejected = s.mayBeRejected || d.Kind == check.Label ||
			part.Kind == check.Use && v.directive == directive && i+bytes.Count(d.Pattern.In(t.Text), []byte("(")) > most
		if !t.Generated {
			s.captures = append(s.captures, capture{*part, directive, label, s.lastFor(t, v.last, calls), v.last})
		}
		if part.Kind == check.Use {
			s.mayBeUnbound = s.mayBeUnbound || !v.bound(calls, scoped)
		} else if s.readRegex(t.Text, part.Body); d.Kind != check.Not {
			v.defined, v.inBlock, v.directive, v.last = v.defined|calls, v.inBlock|calls, directive, int32(len(s.captures)-1)
		}
	}
}

func (s *survey) readNumbers(text []byte, part *check.Part, label int32, calls, scoped callSet) {
	const number = 1 // a string and a number of one name are two variables
	for _, term := range part.Terms {
		if term.Kind == check.Variable && !s.variable(term.Span.In(text), number, label).bound(calls, scoped) {
			s.mayBeUnbound = true
		}
	}
	if part.Defines() {
		v := s.variable(part.Name.In(text), number, label)
		v.defined, v.inBlock = v.defined|calls, v.inBlock|calls
	}
}

func (v *variable) bound(calls, scoped callSet) bool {
	return v.defined&calls == calls && v.inBlock&calls&scoped == calls&scoped
}

func (s *survey) variable(name []byte, salt uint64, label int32) *variable {
	key := xxhash.Sum64(name) + salt
	number, found := s.variables[key]
	if !found {
		number = int32(len(s.states))
		s.variables[key], s.states = number, append(s.states, variable{last: -1, directive: -1})
	}
	v := &s.states[number]
	if v.label != label && name[0] != '$' {
		v.label, v.inBlock = label, 0
	}
	return v
}

// lastFor goes back from a definition to the nearest that one of the calls reads.
func (s *survey) lastFor(t *corpus.Test, definition int32, calls callSet) int32 {
	const farthest = 64
	for hops := 0; definition >= 0 && hops < farthest; hops++ {
		if s.callsOf(t, &t.Directives[s.captures[definition].directive])&calls != 0 {
			return definition
		}
		definition = s.captures[definition].earlier
	}
	return -1
}

func (s *survey) readRegex(text []byte, body source.Span) {
	regex := body.In(text)
	if string(regex) == "%.*" || string(regex) == ".*" || string(regex) == "[0-9]+" {
		return
	}
	valid, known := s.valid[string(regex)]
	if !known {
		_, err := ere.Parse(regex, false)
		valid = err == nil
		s.valid[string(regex)] = valid
	}
	s.mayBeRejected = s.mayBeRejected || !valid
	if bytes.IndexByte(regex, '\\') >= 0 {
		s.escaped = append(s.escaped, body)
	}
}
