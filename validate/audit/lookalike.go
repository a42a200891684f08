package audit

import (
	"bytes"
	"strings"
	"sync"

	"litscope/corpus"
	"litscope/internal/source"
)

// A lookalike is a line that nothing reads, and whose first word might be meant as a directive.
type lookalike struct {
	head source.Span // the word, and its colon or whatever stands for that
	rest source.Span // the would-be pattern
	word string
	end  ending

	flaw   flaw
	prefix string // the one in force that was meant, or for unnamed the one written
	suffix string // as it should be, such as "-NEXT"
	sure   bool   // nothing else can have been meant
	meant  bool   // it is a misspelt directive, and neither prose nor under a prefix of its own
}

// An ending is what follows a lookalike's word.
type ending uint8

const (
	noColon ending = iota
	colon
	blankAndColon
)

// lookalikes returns those of a test, in order. There are none where the prefixes can't be known.
func (p *pass) lookalikes() []lookalike {
	if p.dead != nil {
		return p.dead
	}
	p.dead = []lookalike{}
	if !p.PrefixesKnown() || !p.role.Runs && len(p.Calls) == 0 {
		return nil
	}
	speller, parts := speller{prefixes: p.prefixes()}, map[string]bool{}
	for i := range p.Calls {
		if call := &p.Calls[i]; p.Reads(call) {
			parts[p.partReadBy(call)] = true
		}
	}
	everywhere := len(parts) == 0 || parts[""]
	p.unreadLines(func(line source.Span) {
		if l, found := readHead(p.Text, line); found && speller.mayConcern(p.Text, &l) {
			if speller.judge(p.Text, &l); l.flaw != innocent && (everywhere || parts[p.partAt(line.Start)]) {
				p.dead = append(p.dead, l)
			}
		}
	})
	if speller.compared > maxCompared {
		p.stopAtLimit("its prefixes and the unknown words in its comments make over 2 million pairs")
	}
	p.spareOwnPrefixes()
	p.findMeant()
	return p.dead
}

// unreadLines yields each comment that neither lit nor FileCheck reads. In
// a test whose directives have no comment marker, any other line counts too.
func (p *pass) unreadLines(yield func(source.Span)) {
	done, bare := 0, p.writesBare()
	bareLinesUpTo := func(end int) {
		for bare && done < end {
			line := source.LineAround(p.Text, done)
			if line.Start == done && line.End < end {
				yield(line)
			}
			done = line.End + 1
		}
	}
	for _, region := range p.Regions {
		bareLinesUpTo(region.Start)
		done = region.End
		if region.Place != corpus.InCheck && region.Place != corpus.InRun {
			yield(region.Span)
		}
	}
	bareLinesUpTo(len(p.Text) + 1)
}

// writesBare reports whether a test is plain text whose first directive or RUN line has no comment marker.
func (p *pass) writesBare() bool {
	isBare := func(at int) bool { return skipBlanks(p.Text, source.LineAround(p.Text, at).Start) == at }
	return p.Language == corpus.Text &&
		(len(p.Directives) > 0 && isBare(p.Directives[0].Prefix.Start) || len(p.Script.Lines) > 0 && isBare(p.Script.Lines[0].Span.Start))
}

// maxWord is longer than any prefix that people write.
const maxWord = 100

// readHead splits a line into a word, its ending and the rest.
func readHead(text []byte, line source.Span) (l lookalike, found bool) {
	text = text[:line.End]
	start := line.Start
	for start < len(text) && isCommentMark(text[start]) {
		start++
	}
	end := wordEnd(text, start)
	if end-start < 2 || end-start > maxWord || !isLetter(text[start]) && !isDigit(text[start]) {
		return l, false
	}
	next := skipBlanks(text, end)
	if other := wordEnd(text, next); next == end+1 && other < len(text) && text[other] == ':' && isSuffix("-"+strings.TrimLeft(string(text[next:other]), "-")) {
		end, next = other, other // CHECK NEXT:
	}
	l.head = source.Span{Start: start, End: end}
	switch after := text[next:]; {
	case bytes.HasPrefix(after, []byte("::")):
		return l, false
	case bytes.HasPrefix(after, []byte(":")) && next == end:
		l.end, l.head.End = colon, next+1
	case bytes.HasPrefix(after, []byte(":")):
		l.end, l.head.End = blankAndColon, next+1
	case bytes.HasPrefix(after, []byte(";")) && next == end:
		l.head.End++ // the same key, without shift
	}
	l.rest = source.Span{Start: skipBlanks(text, l.head.End), End: len(bytes.TrimRight(text, " \t\r"))}
	l.rest.Start = min(l.rest.Start, l.rest.End)
	return l, true
}

// wordEnd goes past the bytes of a prefix and its suffix, {LITERAL} included.
func wordEnd(text []byte, at int) int {
	for at < len(text) {
		if c := text[at]; isLetter(c) || isDigit(c) || c == '-' || c == '_' {
			at++
		} else if c == '{' && len(text)-at >= len(literal) && bytes.EqualFold(text[at:at+len(literal)], []byte(literal)) {
			at += len(literal)
		} else {
			break
		}
	}
	return at
}

// spareOwnPrefixes takes back the slips that the rest of the test shows to be prefixes. CHECK-DBG: is no
// slip for CHECK-DAG: where there is a CHECK-DBG-NEXT: too, or a disabled RUN line that names it.
func (p *pass) spareOwnPrefixes() {
	stems, turnedOff := map[string]bool{}, sync.OnceValue(p.turnedOffPrefixes)
	for _, l := range p.dead {
		stems[l.prefix] = stems[l.prefix] || l.flaw == unnamed
	}
	for i := range p.dead {
		l := &p.dead[i]
		if l.flaw == wellSpelt || l.flaw == unnamed {
			continue
		}
		if stem, suffix := cutSuffix(l.word); l.flaw == badSuffix && stems[l.word] || turnedOff()[stem] && !p.names(stem) {
			l.flaw, l.prefix, l.suffix = unnamed, stem, suffix
		}
	}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isCommentMark(c byte) bool {
	return c == ' ' || c == '/' || c == ';' || c == '#' || c == '\t' || c == '!' || c == '@' || c == '*'
}

func skipBlanks(text []byte, at int) int {
	for at < len(text) && (text[at] == ' ' || text[at] == '\t') {
		at++
	}
	return at
}
