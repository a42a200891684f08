package lsp

import (
	"slices"

	"litscope/internal/source"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// codeActions offers the fixes and, for editors that show no code lens, a run.
func codeActions(v *view, params *protocol.CodeActionParams) (any, error) {
	span, only := v.span(params.Range), params.Context.Only
	actions := []protocol.CodeAction{}
	if len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	for _, action := range v.Actions(span) {
		actions = append(actions, protocol.CodeAction{
			Title: action.Title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: &action.Certain,
			Diagnostics: []protocol.Diagnostic{v.diagnostic(action.Finding)}, Edit: v.workspaceEdit(action.Edits),
		})
	}
	actions = append(actions, v.updateActions(span)...)
	if lens, offered := v.runLens(); offered && len(only) == 0 && v.TouchesScript(span) {
		actions = append(actions, protocol.CodeAction{Title: lens.Command.Title, Command: lens.Command})
	}
	return actions, nil
}

func (v *view) workspaceEdit(edits []source.Edit) *protocol.WorkspaceEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: v.rangeOf(edit.Span), NewText: edit.Text}
	}
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{v.file.uri: converted}}
}
