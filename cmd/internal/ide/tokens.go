package ide

import (
	"sort"

	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/filecheck/syntax"
	"litscope/internal/source"
)

// TokenKind says what a token is.
type TokenKind uint8

// The kinds of token.
const (
	SymbolToken    TokenKind = iota // see Token.Symbol
	DirectiveToken                  // the prefix and suffix of a directive that some call reads
	DeadToken                       // a whole comment that is shaped like a directive, and that nothing reads
	RegexToken                      // {{.*}}, or what a capture's definition matches
	KeywordToken                    // RUN: and its kin
)

// A Token is a piece of one line that deserves a colour.
type Token struct {
	source.Span
	Kind  TokenKind
	Place corpus.Place

	Symbol symbol.Kind // of a SymbolToken
	Role   symbol.Role // likewise
}

// Tokens returns the tokens of the lines that a span touches, in order and apart.
func (d *Document) Tokens(span source.Span) []Token {
	span = source.Span{Start: d.lineAround(span.Start).Start, End: d.lineAround(span.End).End}
	marks := mergeTokens(d.directiveTokens(span), mergeTokens(d.keywordTokens(span), d.deadTokens(span)))
	return mergeTokens(marks, d.symbolTokens(span))
}

// mergeTokens joins two ordered lists. Of tokens that overlap it keeps the one
// that starts first, and at one start that of the first list.
func mergeTokens(first, second []Token) []Token {
	merged, end := make([]Token, 0, len(first)+len(second)), 0
	for len(first)+len(second) > 0 {
		from := &first
		if len(first) == 0 || len(second) > 0 && second[0].Start < first[0].Start {
			from = &second
		}
		if token := &(*from)[0]; token.Start >= end && token.Len() > 0 {
			merged, end = append(merged, *token), token.End
		}
		*from = (*from)[1:]
	}
	return merged
}

func (d *Document) directiveTokens(span source.Span) []Token {
	var pattern syntax.Pattern
	directives := d.directivesIn(span)
	tokens := make([]Token, 0, 2*len(directives))
	for i := range directives {
		directive := &directives[i]
		tokens = append(tokens, Token{Span: headOf(directive), Kind: DirectiveToken, Place: corpus.InCheck})
		if !directive.Kind.Valid() {
			continue
		}
		pattern.Parse(d.Test.Text, &directive.Directive)
		for _, part := range pattern.Parts {
			switch part.Kind {
			case syntax.Regex:
				tokens = append(tokens, Token{Span: part.Span, Kind: RegexToken, Place: corpus.InCheck})
			case syntax.Definition:
				tokens = append(tokens, Token{Span: part.Body, Kind: RegexToken, Place: corpus.InCheck})
			}
		}
	}
	return tokens
}

func (d *Document) keywordTokens(span source.Span) (tokens []Token) {
	for _, line := range d.Test.Script.Lines {
		if span.Holds(line.Span.Start) {
			keyword := source.Span{Start: line.Span.Start, End: line.Span.Start + len(line.Keyword)}
			tokens = append(tokens, Token{Span: keyword, Kind: KeywordToken, Place: corpus.InRun})
		}
	}
	return tokens
}

func (d *Document) deadTokens(span source.Span) (tokens []Token) {
	regions := d.Test.Regions
	for i := sort.Search(len(regions), func(i int) bool { return regions[i].Start >= span.Start }); i < len(regions) && regions[i].Start < span.End; i++ {
		if regions[i].Place == corpus.InDead {
			tokens = append(tokens, Token{Span: regions[i].Span, Kind: DeadToken, Place: corpus.InDead})
		}
	}
	return tokens
}

// symbolTokens keeps the shortest of symbols that start together, and a pass before the flag that it also is.
func (d *Document) symbolTokens(span source.Span) []Token {
	file := d.symbols()
	first, end := file.Within(span)
	tokens := make([]Token, 0, end-first)
	for i := first; i < end; i++ {
		s := file.Symbol(i)
		if s.Place == corpus.InRun && s.Span.End > d.lineAround(s.Span.Start).End {
			continue // a word that goes on in the next RUN line
		}
		token := Token{Span: s.Span, Place: s.Place, Symbol: s.Kind, Role: s.Role}
		if last := len(tokens) - 1; last < 0 || tokens[last].Start != token.Start {
			tokens = append(tokens, token)
		} else if token.End < tokens[last].End {
			tokens[last] = token
		}
	}
	return tokens
}
