package query

import (
	"bytes"
	"errors"
	"regexp"
	resyntax "regexp/syntax"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"litscope/indexer"
	"litscope/query/syntax"
)

// A namePattern picks whole names, in the index's dictionary or in a file.
type namePattern struct {
	prefix string // all names start with it, in some case
	whole  bool   // and end with it
	match  func(name []byte) bool
	needs  *literalText // if set, all names hold it
}

func exactName(name string, fold bool) namePattern {
	if !fold {
		return namePattern{prefix: name, whole: true, match: func(other []byte) bool { return string(other) == name }}
	}
	prefix := foldablePrefix(name)
	return namePattern{prefix: prefix, whole: prefix == name, match: func(other []byte) bool { return bytes.EqualFold(other, []byte(name)) }}
}

// foldablePrefix cuts a name where the index's order stops ignoring case.
func foldablePrefix(name string) string {
	if end := strings.IndexFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }); end >= 0 {
		return name[:end]
	}
	return name
}

// newNamePattern reads text, which is the term's own or a part of it, in the term's form.
func newNamePattern(term *syntax.Term, text string, fold bool) (namePattern, error) {
	switch term.Form {
	case syntax.Fuzzy:
		return namePattern{match: func(name []byte) bool { return withinEdits(text, name, term.Edits, fold) }}, nil
	case syntax.Wildcard:
		text = wildcardRegex(text, ".")
	case syntax.Regex:
	default:
		return exactName(text, fold), nil
	}
	if _, err := compileRegex(term, text, fold); err != nil { // on its own, so that it cannot close the group below
		return namePattern{}, err
	}
	re, err := compileRegex(term, `^(?:`+text+`)$`, fold)
	if err != nil {
		return namePattern{}, err
	}
	pattern := namePattern{match: re.Match}
	if literals := requiredLiterals(text); len(literals) > 0 {
		if literals[0].first {
			pattern.prefix = foldablePrefix(literals[0].text)
		}
		needs := neededBy(text, fold)
		pattern.needs, pattern.match = needs, func(name []byte) bool { return needs.mayBeIn(name) && re.Match(name) }
	}
	return pattern, nil
}

func withinEdits(want string, name []byte, edits int, fold bool) bool {
	if difference := utf8.RuneCount(name) - utf8.RuneCountInString(want); max(difference, -difference) > edits {
		return false
	}
	// Each edit accounts for at most one strange byte, which rejects most names cheaply.
	strange := 0
	for _, c := range name {
		if c < utf8.RuneSelf && strings.IndexByte(want, c) < 0 && (!fold || strings.IndexByte(want, c^0x20) < 0) {
			if strange++; strange > edits && isASCII(want) {
				return false
			}
		}
	}
	if fold {
		return levenshtein.ComputeDistance(strings.ToLower(want), string(bytes.ToLower(name))) <= edits
	}
	return levenshtein.ComputeDistance(want, string(name)) <= edits
}

// wildcardRegex translates * and ?, each of whose characters must match the class one.
func wildcardRegex(text, one string) string {
	var pattern strings.Builder
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '*':
			pattern.WriteString(one + "*")
		case '?':
			pattern.WriteString(one)
		case '\\':
			i = min(i+1, len(text)-1)
			fallthrough
		default:
			pattern.WriteString(regexp.QuoteMeta(text[i : i+1]))
		}
	}
	return pattern.String()
}

func compileRegex(term *syntax.Term, pattern string, fold bool) (*regexp.Regexp, error) {
	if fold {
		pattern = "(?i)" + pattern
	}
	re, err := regexp.Compile(pattern)
	if cause, ok := errors.AsType[*resyntax.Error](err); ok {
		return nil, term.Errorf("bad regex: %s", cause.Code)
	}
	return re, err
}

// literal is text that every match of a regex holds, in some case.
type literal struct {
	text        string
	first, last bool // it starts or ends the match
	fold        bool
}

func requiredLiterals(pattern string) (literals []literal) {
	tree, err := resyntax.Parse(pattern, resyntax.Perl)
	if err != nil {
		return nil
	}
	parts := []*resyntax.Regexp{tree}
	if tree.Op == resyntax.OpConcat {
		parts = tree.Sub
	}
	for i, part := range parts {
		if part.Op == resyntax.OpLiteral {
			literals = append(literals, literal{string(part.Rune), i == 0, i == len(parts)-1, part.Flags&resyntax.FoldCase != 0})
		}
	}
	return literals
}

// neededBy returns the longest text that every match of a regex holds, or nil. Finding it is much quicker than the regex.
func neededBy(pattern string, fold bool) *literalText {
	var longest literal
	for _, l := range requiredLiterals(pattern) {
		if len(l.text) > len(longest.text) {
			longest = l
		}
	}
	return newLiteral(longest.text, fold || longest.fold)
}

func isASCII(text string) bool { return indexer.IsASCII([]byte(text)) }
