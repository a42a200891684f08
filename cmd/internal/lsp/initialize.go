package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// editor is what the editor said it can do, as far as that matters here.
type editor struct {
	utf8      bool
	markdown  bool
	progress  bool
	prepares  bool     // it asks before a rename
	refreshes []string // the requests by which to say that something but the text has changed
}

// initializeParams has values where the protocol's own type has pointers, so that what is absent reads as false.
type initializeParams struct {
	RootURI          uri.URI                    `json:"rootUri"`
	WorkspaceFolders []protocol.WorkspaceFolder `json:"workspaceFolders"`
	Capabilities     struct {
		General struct {
			PositionEncodings []protocol.PositionEncodingKind `json:"positionEncodings"`
		} `json:"general"`
		Window struct {
			WorkDoneProgress bool `json:"workDoneProgress"`
		} `json:"window"`
		TextDocument struct {
			Hover  protocol.HoverClientCapabilities `json:"hover"`
			Rename struct {
				PrepareSupport bool `json:"prepareSupport"`
			} `json:"rename"`
		} `json:"textDocument"`
		Workspace struct {
			SemanticTokens refreshable `json:"semanticTokens"`
			CodeLens       refreshable `json:"codeLens"`
			InlayHint      refreshable `json:"inlayHint"`
		} `json:"workspace"`
	} `json:"capabilities"`
}

type refreshable struct {
	RefreshSupport bool `json:"refreshSupport"`
}

func (s *server) initialize(params *initializeParams) (work, error) {
	can := &params.Capabilities
	s.editor = &editor{
		utf8:     slices.Contains(can.General.PositionEncodings, protocol.PositionEncodingKindUTF8),
		markdown: slices.Contains(can.TextDocument.Hover.ContentFormat, protocol.MarkupKindMarkdown),
		progress: can.Window.WorkDoneProgress,
		prepares: can.TextDocument.Rename.PrepareSupport,
	}
	for method, feature := range map[string]refreshable{
		protocol.MethodWorkspaceSemanticTokensRefresh: can.Workspace.SemanticTokens,
		protocol.MethodWorkspaceCodeLensRefresh:       can.Workspace.CodeLens,
		protocol.MethodWorkspaceInlayHintRefresh:      can.Workspace.InlayHint,
	} {
		if feature.RefreshSupport {
			s.editor.refreshes = append(s.editor.refreshes, method)
		}
	}
	for _, folder := range append(params.WorkspaceFolders, protocol.WorkspaceFolder{URI: params.RootURI}) {
		if folder.URI.IsFile() {
			s.workspace.Folders = append(s.workspace.Folders, folder.URI.FsPath())
		}
	}
	result := &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "litscope", Version: protocol.NewOptional(s.Version)},
	}
	return func(context.Context) (any, error) { return result, nil }, nil
}

func (s *server) capabilities() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	capabilities := protocol.ServerCapabilities{
		PositionEncoding:          protocol.PositionEncodingKindUTF16,
		TextDocumentSync:          &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes},
		CompletionProvider:        &protocol.CompletionOptions{TriggerCharacters: []string{"[", "#", "%", "-", "."}},
		RenameProvider:            yes,
		SemanticTokensProvider:    &protocol.SemanticTokensOptions{Legend: legend(), Range: yes, Full: yes},
		HoverProvider:             yes,
		DefinitionProvider:        yes,
		ReferencesProvider:        yes,
		DocumentHighlightProvider: yes,
		DocumentSymbolProvider:    yes,
		WorkspaceSymbolProvider:   yes,
		CodeActionProvider:        yes,
		InlayHintProvider:         yes,
	}
	if s.editor.utf8 {
		capabilities.PositionEncoding = protocol.PositionEncodingKindUTF8
	}
	if s.editor.prepares {
		capabilities.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if !s.NoRun {
		capabilities.CodeLensProvider = &protocol.CodeLensOptions{ResolveProvider: new(false)}
		capabilities.ExecuteCommandProvider.Commands = []string{runCommand, updateCommand}
	}
	return capabilities
}

func (s *server) shutdown([]byte) (work, error) {
	s.shutDown = true
	return nil, nil
}
