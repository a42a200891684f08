package syntax

import (
	"bytes"
	"index/suffixarray"
	"slices"
	"sync"
	"sync/atomic"

	"litscope/internal/source"
)

// Shared is the text of a check file that any number of calls read. Once they have scanned
// it many times over it indexes itself, so that a call costs no more than its own directives.
// It is safe for concurrent use.
type Shared struct {
	Text  []byte
	Lines func() *source.Lines // found at the first call

	hasReturn bool
	scanned   atomic.Int64
	suffixes  func() *suffixarray.Index
}

// scansPerIndex is about what an index costs.
const scansPerIndex = 64

// NewShared takes a text that must not change.
func NewShared(text []byte) *Shared {
	return &Shared{
		Text: text, hasReturn: bytes.IndexByte(text, '\r') >= 0,
		Lines:    sync.OnceValue(func() *source.Lines { return source.NewLines(text) }),
		suffixes: sync.OnceValue(func() *suffixarray.Index { return suffixarray.New(text) }),
	}
}

// Parse reads the whole text, as the package's Parse does.
func (s *Shared) Parse(options *Options) *File { return s.ParsePart(options, span(0, len(s.Text)), 1) }

// ParsePart reads some whole lines as if they were all the file, and gives the first
// of them a number. Spans still count in the whole text.
func (s *Shared) ParsePart(options *Options, part source.Span, firstLine int) *File {
	text := s.Text[:part.End]
	scan := scanner{Finder: options.Finder(), text: text, hasReturn: s.hasReturn}
	var directives []Directive
	collect := func(within source.Span, line int) {
		for scan.enter(within, line); scan.next(); directives = append(directives, scan.directive) {
			if len(directives) == cap(directives) { // doubling touches fewer pages than append's small steps
				directives = slices.Grow(directives, max(len(directives), 8))
			}
		}
	}
	if s.scanned.Add(int64(part.Len())) <= scansPerIndex*int64(len(s.Text)) {
		collect(part, firstLine)
		return newFile(text, options, directives)
	}
	lines := s.Lines()
	shift := firstLine - lines.Position(part.Start).Line
	for _, at := range s.candidates(options.PrefixNames()) {
		if part.Holds(at) && at >= scan.at {
			line := lines.Position(at).Line
			collect(span(max(lines.Span(line).Start, scan.at), at+1), line+shift)
		}
	}
	return newFile(text, options, directives)
}

// candidates lists, in order, every place where a directive of the prefixes may start.
func (s *Shared) candidates(prefixes []string) (places []int) {
	endings := []string{":", "{"}
	for kind := Next; kind.Valid(); kind++ {
		endings = append(endings, "-"+kind.Suffix(), "_"+kind.Suffix())
	}
	for _, prefix := range prefixes {
		for _, ending := range endings {
			places = append(places, s.suffixes().Lookup([]byte(prefix+ending), -1)...)
		}
	}
	slices.Sort(places)
	return places
}
