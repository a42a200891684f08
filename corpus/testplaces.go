package corpus

import (
	"bytes"
	"sort"
	"strings"

	"litscope/corpus/lit"
	"litscope/internal/source"
)

// Place is the role that a piece of a test's text plays.
type Place uint8

// The places.
const (
	InInput      Place = iota // what the tools compile
	InCheck                   // a directive that some call reads
	InRun                     // a line that lit reads
	InComment                 // any other comment
	InDead                    // a comment shaped like a directive, which nothing reads
	InDiagnostic              // a comment that expects a diagnostic
	InOutput                  // what a tool printed, which is no part of the test's text

	PlaceCount // one more than the last place
)

var placeNames = [...]string{"input", "check", "run", "comment", "dead", "diagnostic", "output"}

func (p Place) String() string { return placeNames[p] }

// ParsePlace returns the place with a name, such as "check".
func ParsePlace(name string) (Place, bool) {
	for place, known := range placeNames {
		if name == known {
			return Place(place), true
		}
	}
	return 0, false
}

// A Region is text that is not input. It starts at its comment marker, and
// stays within one line, without the line end.
type Region struct {
	source.Span
	Place Place
}

// PlaceAt returns the place of the byte at an offset.
func (t *Test) PlaceAt(offset int) Place {
	if region := t.regionAfter(offset); region.Holds(offset) {
		return region.Place
	}
	return InInput
}

// PlaceOfLine returns the place of a line's first byte that is no blank.
func (t *Test) PlaceOfLine(line source.Span) Place {
	return t.PlaceAt(skipBlanks(t.Text, line.Start, line.End))
}

func (t *Test) regionAfter(offset int) Region {
	if i := sort.Search(len(t.Regions), func(i int) bool { return t.Regions[i].End > offset }); i < len(t.Regions) {
		return t.Regions[i]
	}
	return Region{}
}

func skipBlanks(text []byte, at, end int) int {
	for at < end && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}

// A placer goes through a test line by line.
type placer struct {
	*Test
	commentSyntax
	inBlock            bool   // inside /* */
	marker             string // the test's own, where its language lacks that
	directive, litLine int    // the first of each that is not behind us
}

func (t *Test) findRegionsAndSections(parts []lit.Part) {
	p := placer{Test: t}
	own := t.findLanguage(len(parts) > 0)
	done := 0
	for i, part := range parts {
		if i == 0 || done < part.Marker.Start {
			p.placeLines(source.Span{Start: done, End: part.Marker.Start}, nil, own)
		}
		language := languageFor(part.Name)
		if isString := part.Marker.Len() == 0; language.name == Text && !isString {
			language = own
		}
		done = part.Body.End
		p.placeLines(source.Span{Start: part.Marker.Start, End: done}, &part, language)
	}
	if len(parts) == 0 || done < len(t.Text) {
		p.placeLines(source.Span{Start: done, End: len(t.Text)}, nil, own)
	}
}

// placeLines places a part with its marker, or text that lies in none.
func (p *placer) placeLines(span source.Span, part *lit.Part, language *languageEntry) {
	p.commentSyntax, p.inBlock, p.marker = language.commentSyntax, false, ""
	name := ""
	if part != nil {
		name = part.Name
	}
	// In a part, another marker than "//" may well be code: "#include" is.
	if (part == nil || p.Marker == "//") && (language.name == Text || !language.commentSyntax.has(p.Marker)) {
		p.marker = p.Marker
	}
	p.Sections = append(p.Sections, Section{span, name, language.name})
	text := p.Text[:span.End]
	for start, next := span.Start, 0; start < len(text); start = next {
		if start = p.placePlainChecks(start, len(text)); start == len(text) {
			break
		}
		end := len(text)
		if length := bytes.IndexByte(text[start:], '\n'); length >= 0 {
			end = start + length
		}
		if next = end + 1; end > start && text[end-1] == '\r' {
			end--
		}
		if part != nil && start < part.Marker.End {
			p.add(start, end, InComment)
		} else {
			p.placeLine(start, end)
		}
	}
}

// placePlainChecks is a short cut for the commonest lines, which are a comment marker, a blank and
// a directive. It places as many as follow each other from start, and returns where they end.
func (p *placer) placePlainChecks(start, end int) int {
	text := p.Text[:end]
	if lines := p.Script.Lines; p.litLine < len(lines) {
		text = text[:min(lines[p.litLine].Span.Start, end)]
	}
	for ; !p.inBlock && p.trailing != "" && p.directive < len(p.Directives); p.directive++ {
		d := &p.Directives[p.directive]
		marker := d.Prefix.Start - len(" ") - len(p.trailing)
		if d.Pattern.End >= len(text) || marker < start || skipBlanks(text, start, marker) != marker || text[d.Pattern.End] != '\n' || d.Literal ||
			text[marker] != p.trailing[0] || text[d.Prefix.Start-2] != p.trailing[0] || text[d.Prefix.Start-1] != ' ' {
			break
		}
		p.add(marker, d.Pattern.End, InCheck)
		start = d.Pattern.End + 1
	}
	return start
}

func (p *placer) add(start, end int, place Place) {
	if place == InComment && expectsDiagnostic(p.Text[start:end]) {
		place = InDiagnostic
	}
	p.Regions = append(p.Regions, Region{source.Span{Start: start, End: end}, place})
}

// keyword returns where the line's directive or lit keyword starts, or else its end, and goes past it.
func (p *placer) keyword(start, end int) (at int, place Place) {
	for p.directive < len(p.Directives) && p.Directives[p.directive].Prefix.Start < start {
		p.directive++
	}
	lines := p.Script.Lines
	for p.litLine < len(lines) && lines[p.litLine].Span.Start < start {
		p.litLine++
	}
	at, place = end, InComment
	if p.directive < len(p.Directives) && p.Directives[p.directive].Prefix.Start < at {
		at, place = p.Directives[p.directive].Prefix.Start, InCheck
		p.directive++
	}
	if p.litLine < len(lines) && lines[p.litLine].Span.Start < at {
		at, place = lines[p.litLine].Span.Start, InRun
		p.litLine++
	}
	return at, place
}

func (p *placer) placeLine(lineStart, end int) {
	keyword, place := p.keyword(lineStart, end)
	start := skipBlanks(p.Text, lineStart, keyword)
	if start == end {
		return
	}
	comment := start
	if p.inBlock || !p.startsComment(start, keyword) {
		marked := p.findMarker(start, keyword)
		comment = p.findComment(start, marked)
	}
	switch {
	case place != InComment:
		if comment == keyword { // marked, if at all, in another language's way
			if n := len(p.Regions); n > 0 {
				start = max(start, p.Regions[n-1].End)
			}
			comment = start + len(bytes.TrimRight(p.Text[start:keyword], " \t/;#!@*"))
			comment = skipBlanks(p.Text, comment, keyword)
		}
		p.inBlock = p.inBlock && !bytes.Contains(p.Text[keyword:end], []byte("*/"))
	case comment == end:
		return
	case p.isDead(p.Text[comment:end]):
		place = InDead
	case bytes.HasSuffix(bytes.TrimRight(p.Text[comment:end], " \t"), []byte(sectionMarker)):
		p.startSection(lineStart)
	}
	p.add(comment, end, place)
}

// findMarker returns where the test's own comment marker opens a line or stands between blanks, or else end.
func (p *placer) findMarker(start, end int) int {
	line := p.Text[start:end]
	if p.marker == "" {
		return end
	}
	if bytes.HasPrefix(line, []byte(p.marker)) {
		return start
	}
	at := bytes.Index(line, []byte(p.marker))
	if after := at + len(p.marker); at > 0 && line[at-1] <= ' ' && after < len(line) && line[after] == ' ' {
		return start + at
	}
	return end
}

// startsComment reports whether a line whose first word is at start is all comment.
func (p *placer) startsComment(start, end int) bool {
	if start == end || p.leading == "" || strings.IndexByte(p.leading, p.Text[start]) < 0 {
		return false
	}
	return p.Text[start] != '/' || start+1 < end && p.Text[start+1] == '/'
}

// findComment returns where the comment that reaches end starts, or else end.
// It adds the block comments that close before that.
func (p *placer) findComment(start, end int) int {
	text := p.Text[:end]
	if !p.inBlock && (p.trailing == "" || bytes.IndexByte(text[start:], p.trailing[0]) < 0) {
		return end
	}
	for at := start; at < end || p.inBlock; at++ {
		switch {
		case p.inBlock || p.blocks && text[at] == '/' && at+1 < end && text[at+1] == '*':
			inside := at
			if !p.inBlock {
				inside += len("/*")
			}
			length := bytes.Index(text[inside:], []byte("*/"))
			if p.inBlock = length < 0; p.inBlock {
				return at
			}
			p.add(at, inside+length+len("*/"), InComment)
			at = inside + length + 1
		case text[at] == '"':
			at = p.closingQuote(at, end)
		case text[at] == p.trailing[0] && bytes.HasPrefix(text[at:], []byte(p.trailing)):
			if p.trailing == "!" && isFortranSentinel(text[at+1:]) {
				return end
			}
			return at
		}
	}
	return end
}

func (p *placer) closingQuote(open, end int) int {
	at := open + 1
	for ; at < end && p.Text[at] != '"'; at++ {
		if p.Text[at] == '\\' {
			at++
		}
	}
	return at
}

// isFortranSentinel reports whether a "!" before rest starts code, as in !$omp and !dir$.
func isFortranSentinel(rest []byte) bool {
	return len(rest) > 0 && rest[0] == '$' || len(rest) > 3 && rest[3] == '$'
}
