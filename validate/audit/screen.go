package audit

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"litscope/corpus"
	"litscope/filecheck/ere"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// A screen is one quick pass over the live directives of all calls at once. It
// proves most tests sound, so that few are parsed or replayed call by call.
type screen struct {
	mayBeRejected suspects // syntax.Parse could have a diagnostic for them
	mayBeUnbound  suspects // they could use a capture that has no value

	captures []capture           // in order; left out for a generated test
	escaped  []source.Span       // the POSIX regexes that hold a backslash
	listed   []*corpus.Directive // those right after a comma
	cramped  []*corpus.Directive // plain ones with no blank after the colon

	crowded   bool      // there are more calls than a callSet has bits, so that it proves nothing
	scoped    callSet   // the calls with --enable-var-scope
	numbered  callSet   // the calls with -D#, whose names a string may not take
	readers   []callSet // by Directive.Readers
	variables map[uint64]int32
	states    []variable
	pattern   syntax.Pattern
	valid     map[string]bool // regexes, kept from test to test
}

// suspects are directives, one for each value of Directive.Readers.
type suspects map[int]*corpus.Directive

func (s *suspects) addIf(suspect bool, d *corpus.Directive) {
	if !suspect {
		return
	} else if *s == nil {
		*s = suspects{}
	}
	(*s)[d.Readers] = d
}

// A callSet has a bit for each call.
type callSet uint64

// A capture is a definition or a use of a string variable.
type capture struct {
	Span, Name, Body source.Span // as in syntax.Part
	defines          bool
	directive        int32
	label            int32 // the last -LABEL above, of any call, or -1
	previous         int32 // the last definition of its name above that one of its calls reads, or -1
	earlier          int32 // likewise, for any call
}

type variable struct {
	defined, inBlock callSet // the calls that have bound it, and those that have since the label
	label, last      int32   // that label, and the last definition
	directive        int32   // the last that defined it
}

var screens = sync.Pool{New: func() any { return &screen{variables: map[uint64]int32{}, valid: map[string]bool{}} }}

func (s *screen) release() {
	const worthKeeping = 1 << 14
	if s != nil && len(s.valid) < worthKeeping {
		if len(s.variables) > 256 { // clearing costs as much as the map once held
			s.variables = map[uint64]int32{}
		}
		s.mayBeRejected, s.mayBeUnbound, s.cramped, s.listed = nil, nil, nil, nil // they would keep the test alive
		screens.Put(s)
	}
}

func (p *pass) screen() *screen {
	if p.live == nil {
		p.live = screens.Get().(*screen)
		p.live.take(p.Test)
	}
	return p.live
}

func (s *screen) callsOf(t *corpus.Test, d *corpus.Directive) callSet {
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

func (s *screen) take(t *corpus.Test) {
	*s = screen{
		captures: s.captures[:0], escaped: s.escaped[:0], readers: s.readers[:0], states: s.states[:0],
		variables: s.variables, pattern: s.pattern, valid: s.valid, crowded: len(t.Calls) > 64,
	}
	clear(s.variables)
	for i := range t.Calls {
		if t.Calls[i].Options.EnableVarScope {
			s.scoped |= 1 << (i % 64)
		}
		if slices.ContainsFunc(t.Calls[i].Options.Defines, func(define syntax.Argument) bool { return strings.HasPrefix(define.Value, "#") }) {
			s.numbered |= 1 << (i % 64)
		}
	}
	label := int32(-1)
	for i := range t.Directives {
		d := &t.Directives[i]
		pattern := d.Pattern.In(t.Text)
		if d.Kind == syntax.Label {
			label = int32(i)
		} else if d.Kind == syntax.Plain && d.Pattern.Start == d.Prefix.End+1 && len(pattern) > 0 && pattern[0] < 'a' {
			s.cramped = append(s.cramped, d)
		}
		if at := d.Prefix.Start; at > 1 && (t.Text[at-1] == ',' || t.Text[at-2] == ',') {
			s.listed = append(s.listed, d)
		}
		if !d.Kind.Valid() || (len(pattern) == 0) != (d.Kind == syntax.Empty) {
			s.mayBeRejected.addIf(true, d)
		} else if mayHaveBlock(pattern) {
			s.readPattern(t, int32(i), label)
		}
	}
}

func mayHaveBlock(pattern []byte) bool {
	return bytes.IndexByte(pattern, '[') >= 0 || bytes.IndexByte(pattern, '{') >= 0
}

func (s *screen) readPattern(t *corpus.Test, directive, label int32) {
	const mostGroups = 9 // before a back-reference
	d := &t.Directives[directive]
	calls, rejected, unbound, refersBack := s.callsOf(t, d), false, false, false
	// Text that two calls read as two directives must not give its findings twice.
	nested := directive > 0 && d.Pattern.Start < t.Directives[directive-1].Pattern.End
	s.pattern.Parse(t.Text, &d.Directive)
	for i := range s.pattern.Parts {
		part := &s.pattern.Parts[i]
		switch part.Kind {
		case syntax.Invalid:
			rejected = true
		case syntax.Numeric:
			named, bound := s.readNumbers(t.Text, part, label, calls)
			padded := part.Format.Precision > 0 // it becomes a regex's count, which has a limit
			rejected, unbound = rejected || named || padded || d.Kind == syntax.Label, unbound || !bound
		case syntax.Use, syntax.Definition:
			v := s.variable(part.Name.In(t.Text), 0, label)
			rejected = rejected || d.Kind == syntax.Label || calls&s.numbered != 0
			last := v.last
			if !t.Generated && !nested {
				last = int32(len(s.captures))
				s.captures = append(s.captures, capture{part.Span, part.Name, part.Body, part.Defines(), directive, label, s.lastFor(t, v.last, calls), v.last})
			}
			if part.Kind == syntax.Use {
				refersBack, unbound = refersBack || v.directive == directive, unbound || !s.bound(v, calls)
			} else if d.Kind != syntax.Not {
				v.defined, v.inBlock, v.directive, v.last = v.defined|calls, v.inBlock|calls, directive, last
			}
		}
		if regex := part.Body.In(t.Text); part.Kind == syntax.Regex || part.Kind == syntax.Definition {
			rejected = rejected || !s.isValid(regex)
			if !nested && !d.Loose && bytes.IndexByte(regex, '\\') >= 0 {
				s.escaped = append(s.escaped, part.Body)
			}
		}
	}
	rejected = rejected || refersBack && len(s.pattern.Parts)+bytes.Count(d.Pattern.In(t.Text), []byte("(")) > mostGroups
	s.mayBeRejected.addIf(rejected, d)
	s.mayBeUnbound.addIf(unbound, d)
}

// readNumbers reports whether a numeric block names a variable, and whether all that it uses have a value.
func (s *screen) readNumbers(text []byte, part *syntax.Part, label int32, calls callSet) (named, bound bool) {
	const number = 1 // a string and a number of one name are two variables
	bound = true
	for _, term := range part.Terms {
		if term.Kind == syntax.Variable {
			named, bound = true, bound && s.bound(s.variable(term.Span.In(text), number, label), calls)
		}
	}
	if part.Defines() {
		v := s.variable(part.Name.In(text), number, label)
		named, v.defined, v.inBlock = true, v.defined|calls, v.inBlock|calls
	}
	return named, bound
}

func (s *screen) bound(v *variable, calls callSet) bool {
	return !s.crowded && v.defined&calls == calls && v.inBlock&calls&s.scoped == calls&s.scoped
}

func (s *screen) variable(name []byte, salt uint64, label int32) *variable {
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
func (s *screen) lastFor(t *corpus.Test, definition int32, calls callSet) int32 {
	const farthest = 64
	for hops := 0; definition >= 0 && hops < farthest; hops++ {
		if s.callsOf(t, &t.Directives[s.captures[definition].directive])&calls != 0 {
			return definition
		}
		definition = s.captures[definition].earlier
	}
	return -1
}

func (s *screen) isValid(regex []byte) bool {
	if string(regex) == "%.*" || string(regex) == ".*" || string(regex) == "[0-9]+" {
		return true
	}
	valid, known := s.valid[string(regex)]
	if !known {
		_, err := ere.Parse(regex, false)
		_, errSqueezed := ere.Parse(syntax.AppendCanonical(nil, regex, false), false)
		valid = err == nil && errSqueezed == nil
		s.valid[string(regex)] = valid
	}
	return valid
}
