package lsp

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"litscope/cmd/internal/ide"
	"litscope/corpus/symbol"
)

func definition(v *view, params *protocol.DefinitionParams) (any, error) {
	return v.locations(v.Definitions(v.offset(params.Position)), true), nil
}

func (v *view) locations(occurrences []ide.Occurrence, definitionsToo bool) protocol.LocationSlice {
	locations := make(protocol.LocationSlice, 0, len(occurrences))
	for _, occurrence := range occurrences {
		if definitionsToo || occurrence.Role != symbol.Definition {
			locations = append(locations, protocol.Location{URI: v.file.uri, Range: v.rangeOf(occurrence.Span)})
		}
	}
	return locations
}

func highlights(v *view, params *protocol.DocumentHighlightParams) (any, error) {
	highlights := []protocol.DocumentHighlight{}
	for _, occurrence := range v.Occurrences(v.offset(params.Position)) {
		kind := protocol.DocumentHighlightKindRead
		if occurrence.Role == symbol.Definition {
			kind = protocol.DocumentHighlightKindWrite
		}
		highlights = append(highlights, protocol.DocumentHighlight{Range: v.rangeOf(occurrence.Span), Kind: kind})
	}
	return highlights, nil
}

func references(v *view, params *protocol.ReferenceParams) (any, error) {
	offset, definitionsToo := v.offset(params.Position), params.Context.IncludeDeclaration
	subject, spansCorpus := v.SubjectAt(offset)
	if !spansCorpus {
		return v.locations(v.Occurrences(offset), definitionsToo), nil
	}
	v.endTurn()
	open, names := v.server.openDocuments()
	found, err := v.server.workspace.References(v.ctx, v.Document, subject, open)
	if len(found) == ide.MaxReferences {
		v.server.client.show(protocol.MessageTypeInfo, fmt.Sprintf("These are the first %d references. 'litscope search' lists them all.", len(found)))
	}
	locations := protocol.LocationSlice{}
	for _, at := range found {
		if definitionsToo || at.Role != symbol.Definition {
			locations = append(locations, v.location(at, names))
		}
	}
	return locations, err
}

// openDocuments also returns the editor's name for each of their files, which may lead through a symbolic link.
func (s *server) openDocuments() (documents []*ide.Document, names map[string]uri.URI) {
	names = map[string]uri.URI{}
	for _, f := range s.openFiles() {
		d := s.textOf(f).document()
		documents, names[d.File()] = append(documents, d), f.uri
	}
	return documents, names
}

func (c *converter) location(at ide.Location, names map[string]uri.URI) protocol.Location {
	if names[at.File] == "" {
		names[at.File] = uri.File(at.File)
	}
	return protocol.Location{URI: names[at.File], Range: c.rangeInLine(at.Line, at.Text, at.Span)}
}

func (s *server) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (work, error) {
	return func(ctx context.Context) (any, error) {
		open, names := s.openDocuments()
		found, err := s.workspace.Functions(ctx, params.Query, open)
		c, symbols := converter{utf8: s.editor.utf8}, make([]protocol.SymbolInformation, len(found))
		for i, at := range found {
			symbols[i].Name, symbols[i].Kind, symbols[i].Location = string(at.Span.In(at.Text)), protocol.SymbolKindFunction, c.location(at, names)
		}
		return symbols, err
	}, nil
}

func outline(v *view, _ *protocol.DocumentSymbolParams) (any, error) {
	return v.documentSymbols(v.Outline()), nil
}

func (v *view) documentSymbols(headings []ide.Heading) []protocol.DocumentSymbol {
	symbols := make([]protocol.DocumentSymbol, len(headings))
	for i, heading := range headings {
		symbols[i] = protocol.DocumentSymbol{
			Name: heading.Name, Detail: &heading.Detail, Kind: protocol.SymbolKindFunction,
			Range: v.rangeOf(heading.Span), SelectionRange: v.rangeOf(heading.Selection), Children: v.documentSymbols(heading.Blocks),
		}
		if heading.IsSection {
			symbols[i].Kind = protocol.SymbolKindModule
		}
	}
	return symbols
}
