// Package compose writes checks the way that a file's author would. It learns a file's
// Style, turns lines of output into patterns with Names, and makes the edits that put
// directives in place. It reads no file and matches no check.
package compose

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"litscope/corpus"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// Habits are the choices that an author makes all through a file.
type Habits struct {
	Marker    string // opens a comment, such as "//"
	Prefix    string // the commonest
	Alignment Alignment
	// SigilInside says that values are captured as [[X:%.*]], not as %[[X:.*]].
	SigilInside bool
	Regex       string // for a value's name, less its sigil
	LowerCase   bool   // names are like [[sum]]
	Separator   string // stands between a name and its number, as in VAL_1
}

// A Style is the habits and the directives of one text of a check file. It is safe for concurrent use.
type Style struct {
	Habits
	LineEnd string
	// Scoped says that a -LABEL clears the names that lack a "$".
	Scoped bool

	text       []byte
	directives []syntax.Directive
	labels     []int             // where each -LABEL's prefix starts
	names      []map[string]bool // those in each stretch between labels
	shared     map[string]bool   // those that outlive a stretch, or come from -D
	captures   int               // how many definitions of values the habits rest on
}

// Learn reads the style of a text from its directives, which may come from several calls and in any order.
// Where they show nothing, the custom of the language holds.
func Learn(text []byte, language corpus.Language, directives []syntax.Directive) *Style {
	s := &Style{Habits: customOf(language), LineEnd: lineEndOf(text), Scoped: language == corpus.MLIR, text: text}
	s.directives = slices.Clone(directives)
	slices.SortStableFunc(s.directives, func(a, b syntax.Directive) int { return a.Prefix.Start - b.Prefix.Start })
	s.directives = slices.CompactFunc(s.directives, func(a, b syntax.Directive) bool { return a.Prefix == b.Prefix })
	s.learnLayout()
	s.learnCaptures()
	return s
}

// Of learns the style of a test, with what its RUN lines say.
func Of(test *corpus.Test) *Style {
	directives := make([]syntax.Directive, len(test.Directives))
	for i := range test.Directives {
		directives[i] = test.Directives[i].Directive
	}
	s := Learn(test.Text, test.Language, directives)
	for i := range test.Calls {
		s.ReadBy(&test.Calls[i].Options)
	}
	if len(directives) == 0 && len(test.Script.Lines) > 0 {
		line := source.LineAround(test.Text, test.Script.Lines[0].Span.Start)
		s.Marker = cmp.Or(markerOf(string(line.In(test.Text))), s.Marker)
	}
	return s
}

// ReadBy takes note of a call's flags: the names that they define, and whether labels clear names.
func (s *Style) ReadBy(options *syntax.Options) {
	s.Scoped = s.Scoped || options.EnableVarScope
	for _, define := range options.Defines {
		name, _, _ := strings.Cut(define.Value, "=")
		s.shared[name[strings.LastIndexAny(name, "#,")+1:]] = true
	}
}

// Shown reports whether the file has captures enough for its habits to be its own.
func (s *Style) Shown() bool { return s.captures > 0 }

// Follow takes from a neighbouring file the habits that this one does not show.
func (s *Style) Follow(neighbour *Style) {
	if s.Shown() {
		return
	}
	own := s.Habits
	s.Habits = neighbour.Habits
	s.Marker, s.Prefix = own.Marker, own.Prefix
	if len(s.directives) > 1 {
		s.Alignment = own.Alignment
	}
}

func customOf(language corpus.Language) Habits {
	habits := Habits{Marker: "//", Prefix: "CHECK", Regex: ".*"}
	switch language {
	case corpus.LLVM, corpus.MIR:
		habits.Marker, habits.SigilInside = ";", true
	case corpus.Fortran:
		habits.Marker = "!"
	case corpus.Assembly, corpus.Text, "python", "yaml":
		habits.Marker = "#"
	}
	return habits
}

func lineEndOf(text []byte) string {
	if bytes.Count(text, []byte("\r\n"))*2 > bytes.Count(text, []byte("\n")) {
		return "\r\n"
	}
	return "\n"
}

// votes count how often each choice was made.
type votes[T cmp.Ordered] map[T]int

func (v votes[T]) winner(fallback T) T {
	best := fallback
	for _, choice := range slices.Sorted(maps.Keys(v)) {
		if v[choice] > v[best] {
			best = choice
		}
	}
	return best
}

func (s *Style) learnLayout() {
	markers, prefixes := votes[string]{}, votes[string]{}
	for i := range s.directives {
		d := &s.directives[i]
		prefixes[string(d.Prefix.In(s.text))]++
		shape := s.shapeOf(d)
		if shape.ownLine {
			markers[shape.marker]++
		}
	}
	s.Marker, s.Prefix = markers.winner(s.Marker), prefixes.winner(s.Prefix)
	s.Alignment = s.alignmentIn(s.directives, AlignPrefixes)
}

// captureVotes count the ways in which values are captured.
type captureVotes struct {
	regexes, separators votes[string]
	inside, lowerCase   int // those for, less those against
}

func (s *Style) learnCaptures() {
	tally := captureVotes{regexes: votes[string]{}, separators: votes[string]{}}
	s.shared = map[string]bool{}
	names, defined := map[string]bool{}, map[string]bool{}
	var pattern syntax.Pattern
	for i := range s.directives {
		d := &s.directives[i]
		if d.Kind == syntax.Label {
			s.labels, s.names = append(s.labels, d.Prefix.Start), append(s.names, names)
			names, defined = map[string]bool{}, map[string]bool{}
		}
		pattern.Parse(s.text, d)
		for j := range pattern.Parts {
			part := &pattern.Parts[j]
			for _, name := range s.namesIn(part) {
				names[name] = true
				defined[name] = defined[name] || part.Defines()
				if !defined[name] || name[0] == '$' {
					s.shared[name] = true
				}
			}
			if part.Kind == syntax.Definition {
				s.countCapture(part, &tally)
			}
		}
	}
	s.names = append(s.names, names)
	s.Regex, s.Separator = tally.regexes.winner(s.Regex), tally.separators.winner(s.Separator)
	s.LowerCase = tally.lowerCase > 0
	if tally.inside != 0 {
		s.SigilInside = tally.inside > 0
	}
}

func (s *Style) namesIn(part *syntax.Part) []string {
	switch part.Kind {
	case syntax.Definition, syntax.Use:
		return []string{string(part.Name.In(s.text))}
	case syntax.Numeric:
		return strings.FieldsFunc(string(part.Body.In(s.text)), func(r rune) bool { return r != '$' && !isWordByte(byte(r)) })
	}
	return nil
}

func (s *Style) countCapture(part *syntax.Part, tally *captureVotes) {
	name := string(part.Name.In(s.text))
	tally.lowerCase += forOrAgainst(!strings.ContainsFunc(name, unicode.IsUpper))
	stem := strings.TrimRight(name, digits)
	if stem != name {
		tally.separators[stem[len(strings.TrimSuffix(stem, "_")):]]++
	}
	regex, inside := strings.CutPrefix(string(part.Body.In(s.text)), "%")
	if !inside && s.text[part.Span.Start-1] != '%' {
		return
	}
	s.captures++
	tally.inside += forOrAgainst(inside)
	if isGeneral(regex) {
		tally.regexes[regex]++
	}
}

func forOrAgainst(agrees bool) int {
	if agrees {
		return 1
	}
	return -1
}

// isGeneral reports whether a regex is a run of one class, such as ".+" or "[a-z0-9]+", and so says nothing of the name.
func isGeneral(regex string) bool {
	class := strings.TrimRight(regex, "*+")
	return len(regex) == len(class)+1 && (class == "." || strings.LastIndexByte(class, '[') == 0 && strings.HasSuffix(class, "]"))
}
