package syntax

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"sort"

	"litscope/internal/source"
)

// Finder finds the directives of a set of prefixes. It is safe for concurrent use.
type Finder struct {
	// KeepBlanks leaves the blanks around a pattern in it, as --strict-whitespace
	// and --match-full-lines together do.
	KeepBlanks bool

	prefixes []prefix   // by first byte, then the longest first, then by name
	first    [256]int32 // 1 + the place in prefixes of the first that starts with a byte
}

type prefix struct {
	name  string
	index int // negative for a comment
	alike int // how many from this one on have its first byte and its length
}

// NewFinder returns a Finder for the check prefixes, which skips lines after a comment prefix.
func NewFinder(prefixes, comments []string) *Finder {
	f := &Finder{prefixes: make([]prefix, 0, len(prefixes)+len(comments))}
	for i, name := range prefixes {
		f.prefixes = append(f.prefixes, prefix{name: name, index: i})
	}
	for _, name := range comments {
		f.prefixes = append(f.prefixes, prefix{name: name, index: -1})
	}
	f.prefixes = slices.DeleteFunc(f.prefixes, func(p prefix) bool { return p.name == "" })
	slices.SortStableFunc(f.prefixes, func(a, b prefix) int {
		return cmp.Or(cmp.Compare(a.name[0], b.name[0]), len(b.name)-len(a.name), cmp.Compare(a.name, b.name))
	})
	for i, p := range slices.Backward(f.prefixes) {
		if f.prefixes[i].alike = 1; f.first[p.name[0]] > 0 && len(f.prefixes[i+1].name) == len(p.name) {
			f.prefixes[i].alike += f.prefixes[i+1].alike
		}
		f.first[p.name[0]] = int32(i + 1)
	}
	return f
}

// Finder returns the Finder of one FileCheck call.
func (o *Options) Finder() *Finder {
	f := NewFinder(o.PrefixNames(), o.CommentNames())
	f.KeepBlanks = o.StrictWhitespace && o.MatchFullLines
	return f
}

// All yields the directives of text in order, the invalid kinds too. Where two
// prefixes start at one place, only the longer counts.
func (f *Finder) All(text []byte) iter.Seq[Directive] {
	return func(yield func(Directive) bool) {
		s := f.scan(text)
		for s.next() && yield(s.directive) {
		}
	}
}

// End returns the place to which FileCheck ascribes its check for the end of the
// input: the end of the last directive, comment or word that holds a prefix.
func (f *Finder) End(text []byte) int {
	s := f.scan(text)
	for s.next() {
	}
	return s.at
}

type scanner struct {
	*Finder
	text      []byte
	hasReturn bool
	at        int // the end of the last directive, comment or word that held a prefix
	limit     int // before which the next prefix must start
	counted   int // the offset whose line is directive.Line
	directive Directive
}

func (f *Finder) scan(text []byte) scanner {
	return scanner{Finder: f, text: text, hasReturn: bytes.IndexByte(text, '\r') >= 0, limit: len(text), directive: Directive{Line: 1}}
}

// enter confines the scanner to the prefixes that start in a span, whose start is on a given line.
func (s *scanner) enter(within source.Span, line int) {
	s.at, s.counted, s.limit, s.directive.Line = within.Start, within.Start, within.End, line
}

func (s *scanner) next() bool {
	text, d := s.text, &s.directive
	for at := s.skip(s.at); at < s.limit; at = s.skip(at) {
		p := s.prefixAt(at)
		if p == nil {
			at++
			continue
		}
		d.Prefix = span(at, at+len(p.name))
		switch {
		case at > 0 && isWordByte(text[at-1]):
		case p.index < 0:
			if hasAt(text, d.Prefix.End, ":") {
				s.at = s.lineEnd(at)
				at = s.at
				continue
			}
		default:
			if start := d.readSuffix(text); start > 0 {
				s.finish(p, start)
				return true
			}
		}
		s.at = wordEnd(text, d.Prefix.End)
		at = s.at
	}
	return false
}

func (s *scanner) finish(p *prefix, patternStart int) {
	d := &s.directive
	if gap := s.text[s.counted:d.Prefix.Start]; len(gap) > 0 {
		d.Line += bytes.Count(gap, []byte{'\n'})
	}
	s.at = s.lineEnd(patternStart)
	s.counted = s.at
	d.PrefixIndex = p.index
	if d.Pattern = span(patternStart, s.at); !s.KeepBlanks {
		d.Pattern = trimEnd(s.text, trimStart(s.text, d.Pattern))
	}
	if d.Literal { // its braces may hold a newline
		s.counted = d.Prefix.Start
	}
}

// skip returns the first offset from at on whose byte starts a prefix.
func (s *scanner) skip(at int) int {
	text, first := s.text[:s.limit], &s.first
	for ; at+8 <= len(text); at += 8 {
		b := text[at : at+8 : at+8]
		if first[b[0]]|first[b[1]]|first[b[2]]|first[b[3]]|first[b[4]]|first[b[5]]|first[b[6]]|first[b[7]] != 0 {
			break
		}
	}
	for at < len(text) && first[text[at]] == 0 {
		at++
	}
	return at
}

func (s *scanner) prefixAt(at int) *prefix {
	rest := s.text[at:]
	for i := int(s.first[rest[0]]) - 1; i < len(s.prefixes) && s.prefixes[i].name[0] == rest[0]; i += s.prefixes[i].alike {
		p := &s.prefixes[i]
		last := len(p.name) - 1
		if last >= len(rest) {
			continue
		}
		if alike := s.prefixes[i : i+p.alike]; len(alike) > 1 {
			p = &alike[sort.Search(len(alike)-1, func(i int) bool { return alike[i].name >= string(rest[:last+1]) })]
		}
		if rest[last] == p.name[last] && hasAt(rest, 0, p.name) {
			return p
		}
	}
	return nil
}

func (s *scanner) lineEnd(at int) int {
	if !s.hasReturn {
		return find(s.text, span(at, len(s.text)), '\n')
	}
	for at < len(s.text) && s.text[at] != '\n' && s.text[at] != '\r' {
		at++
	}
	return at
}
