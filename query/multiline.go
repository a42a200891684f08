package query

import (
	"bytes"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"litscope/query/syntax"
	"litscope/store"
)

// A multilineFinder finds a phrase or a regex that may cross lines. It gives a hit to each line of a match.
type multilineFinder struct {
	words []namePattern // each is in the file of every match, unless that has other than ASCII
	re    *regexp.Regexp
	needs *literalText
}

// wordGap lies between the words of a phrase. A pattern that is wrapped has a directive there too.
const wordGap = `(?:[^` + wordClass + `]|\n[^` + wordClass + `\n]*(?-i:[A-Z][\w-]*-(?:SAME|NEXT):))+`

func newMultilineFinder(term *syntax.Term, fold bool) (*multilineFinder, error) {
	f, pattern := &multilineFinder{}, term.Text
	switch term.Form {
	case syntax.Regex:
		f.words = wordsAround(requiredLiterals(pattern))
	case syntax.Literal, syntax.Phrase:
		parts := strings.Fields(term.Text)
		for i, part := range parts {
			parts[i] = regexp.QuoteMeta(part)
		}
		f.words, pattern = wordsOf(term.Text, fold), strings.Join(parts, wordGap)
	default:
		return nil, term.Errorf(`%s: takes a "phrase" or a /regex/`, multiline)
	}
	if _, err := compileRegex(term, pattern, fold); err != nil {
		return nil, err
	}
	var err error
	f.needs = neededBy(pattern, fold)
	f.re, err = compileRegex(term, `(?m)(?:\A|[^`+wordClass+`])(`+pattern+`)(?:[^`+wordClass+`]|\z)`, fold)
	return f, err
}

// spellsLineBreak reports whether a regex has \n as a literal, and so cannot match within a line.
func spellsLineBreak(pattern string) bool {
	var spells func(*resyntax.Regexp) bool
	spells = func(tree *resyntax.Regexp) bool {
		return tree.Op == resyntax.OpLiteral && slices.Contains(tree.Rune, '\n') || slices.ContainsFunc(tree.Sub, spells)
	}
	tree, err := resyntax.Parse(pattern, resyntax.Perl)
	return err == nil && spells(tree)
}

func (f *multilineFinder) narrow(l *lookup) (narrowing, error) {
	files := narrowing{everywhere: true}
	for _, word := range f.words {
		text := textFinder{words: []namePattern{word}, beyondASCII: true, cost: parseCost}
		found, err := text.narrow(l)
		if err != nil {
			return files, err
		}
		for i, p := range found.postings {
			found.postings[i] = store.Posting{File: p.File}
		}
		found.postings = slices.Compact(found.postings)
		files = files.intersect(found)
	}
	files.wholeFiles = true
	return files, nil
}

func (f *multilineFinder) find(d *document, _ narrowing, hits []Hit) []Hit {
	text := d.text
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	if !f.needs.mayBeIn(text) {
		return hits
	}
	own, plain := 0, 0 // the same place in the document and in text
	ownOffset := func(offset int) int {
		for ; plain < offset; own, plain = own+1, plain+1 {
			if d.text[own] != text[plain] {
				own++
			}
		}
		return own
	}
	for from := 0; from < len(text); {
		match := firstMatch(f.re, text[from:])
		if match == nil {
			break
		}
		start, end := from+match[2], from+match[3]
		if start == end || !standsAlone(text, start, end) {
			from = start + 1
			continue
		}
		for line := range bytes.Lines(text[start:end]) {
			if words := bytes.TrimSpace(line); len(words) > 0 {
				at := ownOffset(start + bytes.Index(line, words))
				hits = append(hits, piece{}.hit(at, at+len(words)))
			}
			start += len(line)
		}
		from = end
	}
	return hits
}
