package query

import (
	"bytes"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"litscope/indexer"
	"litscope/internal/source"
	"litscope/query/syntax"
	"litscope/store"
)

// A textFinder finds text that stands as whole words, whatever it means.
type textFinder struct {
	// words each occur in the line of every match, unless it has other than ASCII and beyondASCII is set.
	words       []namePattern
	beyondASCII bool
	cost        int64 // of appendHits
	isLiteral   bool
	isIndexWord bool // the text is one whole word of the index
	// appendHits adds the matches in a piece, in order.
	appendHits func([]Hit, piece) []Hit
}

func (p piece) hit(start, end int) Hit {
	return Hit{Span: source.Span{Start: p.offset + start, End: p.offset + end}}
}

func newTextFinder(term *syntax.Term, fold bool) (*textFinder, error) {
	switch parts := strings.Fields(term.Text); {
	case term.Form == syntax.Phrase && len(parts) > 1:
		for i, part := range parts {
			parts[i] = regexp.QuoteMeta(part)
		}
		finder, err := lineFinder(term, strings.Join(parts, `[^`+wordClass+`]+`), fold)
		if err == nil {
			finder.words = wordsOf(term.Text, fold)
		}
		return finder, err
	case term.Form == syntax.Literal || term.Form == syntax.Phrase:
		return literalFinder(term.Text, fold), nil
	case term.Form == syntax.Wildcard && spansWords(wildcardRegex(term.Text, ".")):
		return lineFinder(term, wildcardRegex(term.Text, `[`+wordClass+`]`), fold)
	case term.Form == syntax.Regex && spansWords(term.Text):
		return lineFinder(term, term.Text, fold)
	case term.Form == syntax.Fuzzy && strings.ContainsFunc(term.Text, func(r rune) bool { return !isWordRune(r) }):
		return nil, term.Errorf("~ takes a single word here; for a dotted name use a field such as op:")
	}
	pattern, err := newNamePattern(term, term.Text, fold)
	return wordFinder(pattern), err
}

// wordsOf returns the index's words in a fixed text.
func wordsOf(text string, fold bool) (words []namePattern) {
	if fold && !isASCII(text) {
		return nil // a few such letters fold to ASCII, and then join other words
	}
	for start, end := range indexer.Words([]byte(text)) {
		words = append(words, exactName(text[start:min(end, start+store.MaxWord)], fold))
	}
	return words
}

func literalFinder(name string, fold bool) *textFinder {
	literal := newLiteral(name, fold)
	foldsFromAfar := fold && strings.ContainsAny(name, "kKsS") // the Kelvin sign and the long s
	words := wordsOf(name, fold)
	isIndexWord := len(words) == 1 && words[0].prefix == name && len(name) < store.MaxWord
	return &textFinder{words: words, beyondASCII: foldsFromAfar, isLiteral: true, isIndexWord: isIndexWord, cost: searchCost, appendHits: func(hits []Hit, p piece) []Hit {
		for start, end := literal.nextWord(p.text, 0); start >= 0; start, end = literal.nextWord(p.text, end) {
			hits = append(hits, p.hit(start, end))
		}
		return hits
	}}
}

// wordFinder finds the single words that a pattern picks.
func wordFinder(pattern namePattern) *textFinder {
	inIndex := pattern
	inIndex.prefix = pattern.prefix[:min(len(pattern.prefix), store.MaxWord)]
	inIndex.match = func(word []byte) bool { return len(word) == store.MaxWord || pattern.match(word) }
	cost := int64(parseCost)
	if pattern.needs != nil {
		cost = searchCost
	}
	return &textFinder{words: []namePattern{inIndex}, beyondASCII: true, cost: cost, appendHits: func(hits []Hit, p piece) []Hit {
		text := p.text
		for start, end := 0, 0; start < len(text); start = end {
			if pattern.needs != nil { // on to the next word that holds it
				at, _ := pattern.needs.index(text[start:])
				if at < 0 {
					break
				}
				start += len(bytes.TrimRightFunc(text[start:start+at], isWordRune))
				end = start
			}
			size := 1
			for ; end < len(text); end += size {
				r := rune(text[end])
				if size = 1; r >= utf8.RuneSelf {
					r, size = utf8.DecodeRune(text[end:])
				}
				if !isWordRune(r) {
					break
				}
			}
			if end == start {
				end += size
			} else if pattern.match(text[start:end]) && standsAlone(text, start, end) {
				hits = append(hits, p.hit(start, end))
			}
		}
		return hits
	}}
}

// lineFinder finds a regex that may cross words, within a line.
func lineFinder(term *syntax.Term, pattern string, fold bool) (*textFinder, error) {
	if _, err := compileRegex(term, pattern, fold); err != nil {
		return nil, err
	}
	re, err := compileRegex(term, `(?:^|[^`+wordClass+`])(`+pattern+`)(?:[^`+wordClass+`]|$)`, fold)
	if err != nil {
		return nil, err
	}
	needs := neededBy(pattern, fold)
	return &textFinder{words: wordsAround(requiredLiterals(pattern)), beyondASCII: true, cost: parseCost, appendHits: func(hits []Hit, p piece) []Hit {
		offset := 0
		for whole := range bytes.Lines(p.text) {
			line := bytes.TrimSuffix(bytes.TrimSuffix(whole, []byte{'\n'}), []byte{'\r'})
			for from := 0; from < len(line) && (from > 0 || needs.mayBeIn(line)); {
				match := firstMatch(re, line[from:])
				if match == nil {
					break
				} else if start, end := from+match[2], from+match[3]; start < end && standsAlone(line, start, end) {
					hits = append(hits, p.hit(offset+start, offset+end))
					from = end
				} else {
					from = start + 1
				}
			}
			offset += len(whole)
		}
		return hits
	}}, nil
}

// firstMatch is FindSubmatchIndex at a cost that depends on where the match ends, and not on the text after it.
func firstMatch(re *regexp.Regexp, text []byte) []int {
	if len(text) > 1<<10 { // on bytes, package regexp first clears a table as large as the text
		return re.FindReaderSubmatchIndex(bytes.NewReader(text))
	}
	return re.FindSubmatchIndex(text)
}

// wordsAround returns what a regex's literals tell of the words in its matches.
func wordsAround(literals []literal) (words []namePattern) {
	var longestPart string
	for _, l := range literals {
		if !isASCII(l.text) {
			continue
		}
		for start, end := range indexer.Words([]byte(l.text)) {
			word := l.text[start:min(end, start+store.MaxWord)]
			if start > 0 || l.first {
				words = append(words, namePattern{prefix: word, whole: end < len(l.text) || l.last, match: func([]byte) bool { return true }})
			} else if len(word) > len(longestPart) {
				longestPart = word
			}
		}
	}
	if len(words) == 0 && longestPart != "" { // only now is a scan of the whole dictionary worth it
		return wordFinder(namePattern{match: newLiteral(longestPart, true).mayBeIn}).words
	}
	return words
}

// spansWords reports whether a regex names characters that no word has. One that does not is matched against single words.
func spansWords(pattern string) bool {
	var spans func(*resyntax.Regexp) bool
	spans = func(tree *resyntax.Regexp) bool {
		switch tree.Op {
		case resyntax.OpLiteral:
			return slices.ContainsFunc(tree.Rune, func(r rune) bool { return !isWordRune(r) })
		case resyntax.OpCharClass:
			negated := len(tree.Rune) > 0 && tree.Rune[len(tree.Rune)-1] == utf8.MaxRune
			return !negated && slices.ContainsFunc(tree.Rune, func(r rune) bool { return r < utf8.RuneSelf && !isWordRune(r) })
		}
		return slices.ContainsFunc(tree.Sub, spans)
	}
	tree, err := resyntax.Parse(pattern, resyntax.Perl)
	return err == nil && spans(tree)
}

func (f *textFinder) narrow(l *lookup) (narrowing, error) {
	n, err := l.blocksWithAll(f.words, f.cost)
	if err == nil && f.beyondASCII && !n.everywhere {
		var beyond narrowing
		l.begin(f.cost)
		beyond, err = l.postings(store.Mark, exactName(indexer.MarkNonASCII, false), nil)
		n = n.union(beyond)
	}
	return n, err
}

func (f *textFinder) find(d *document, _ narrowing, hits []Hit) []Hit {
	for _, p := range d.pieces {
		hits = f.appendHits(hits, p)
	}
	return hits
}
