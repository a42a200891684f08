package lsp

import (
	"go.lsp.dev/protocol"

	"litscope/cmd/internal/ide"
	"litscope/corpus"
	"litscope/corpus/symbol"
	"litscope/internal/source"
)

// The types and modifiers of tokens are the protocol's own, so that every theme has colours for them.
const (
	keywordType = iota
	macroType
	commentType
	regexpType
	parameterType
	variableType
	functionType
	methodType
	typeType
	propertyType
	enumMemberType
)

const (
	declarationModifier = 1 << iota
	deprecatedModifier
)

func legend() protocol.SemanticTokensLegend {
	return protocol.SemanticTokensLegend{
		TokenTypes: []string{
			keywordType: "keyword", macroType: "macro", commentType: "comment", regexpType: "regexp", parameterType: "parameter",
			variableType: "variable", functionType: "function", methodType: "method", typeType: "type", propertyType: "property",
			enumMemberType: "enumMember",
		},
		TokenModifiers: []string{"declaration", "deprecated"},
	}
}

var symbolTypes = [symbol.KindCount]uint32{
	symbol.Op: functionType, symbol.Attr: propertyType, symbol.Map: enumMemberType, symbol.Value: variableType,
	symbol.Func: methodType, symbol.IRType: typeType, symbol.Capture: parameterType, symbol.Tool: functionType,
	symbol.Pass: typeType, symbol.Flag: propertyType, symbol.Prefix: keywordType, symbol.Requires: enumMemberType,
}

func classify(token *ide.Token) (tokenType, modifiers uint32) {
	switch token.Kind {
	case ide.DirectiveToken:
		return keywordType, 0
	case ide.DeadToken:
		return commentType, deprecatedModifier
	case ide.RegexToken:
		return regexpType, 0
	case ide.KeywordToken:
		return macroType, 0
	}
	if token.Role == symbol.Definition {
		modifiers = declarationModifier
	}
	return symbolTypes[token.Symbol], modifiers
}

func allTokens(v *view, _ *protocol.SemanticTokensParams) (any, error) {
	return v.semanticTokens(source.Span{End: len(v.text)}), nil
}

func rangeTokens(v *view, params *protocol.SemanticTokensRangeParams) (any, error) {
	return v.semanticTokens(v.span(params.Range)), nil
}

// semanticTokens leaves the input to the language's own grammar and server.
func (v *view) semanticTokens(span source.Span) *protocol.SemanticTokens {
	tokens := v.Tokens(span)
	data := make([]uint32, 0, 5*len(tokens))
	var previous protocol.Position
	for i := range tokens {
		if tokens[i].Place == corpus.InInput {
			continue
		}
		r := v.rangeOf(tokens[i].Span)
		if r.Start.Line != previous.Line {
			previous.Character = 0
		}
		tokenType, modifiers := classify(&tokens[i])
		data = append(data, r.Start.Line-previous.Line, r.Start.Character-previous.Character, r.End.Character-r.Start.Character, tokenType, modifiers)
		previous = r.Start
	}
	return &protocol.SemanticTokens{Data: data}
}
