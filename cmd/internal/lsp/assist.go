package lsp

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"litscope/cmd/internal/ide"
)

func hover(v *view, params *protocol.HoverParams) (any, error) {
	h, err := v.Hover(v.ctx, v.offset(params.Position))
	if len(h.Passages) == 0 {
		return nil, err
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText}
	paragraphs := make([]string, len(h.Passages))
	for i, passage := range h.Passages {
		if paragraphs[i] = passage.Text; v.server.editor.markdown {
			content.Kind, paragraphs[i] = protocol.MarkupKindMarkdown, markdown(passage)
		}
	}
	content.Value = strings.Join(paragraphs, "\n\n")
	return &protocol.Hover{Contents: content, Range: new(v.rangeOf(h.Span))}, err
}

// markdown keeps a test's text from becoming a link, an image or markup.
func markdown(passage ide.Passage) string {
	if passage.IsCode {
		fence := "```"
		for strings.Contains(passage.Text, fence) {
			fence += "`"
		}
		return fence + "text\n" + passage.Text + "\n" + fence
	}
	var escaped strings.Builder
	for _, r := range passage.Text {
		if strings.ContainsRune("\\`*_[]<>&~#|", r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

var completionKinds = [...]protocol.CompletionItemKind{
	ide.CaptureCandidate:      protocol.CompletionItemKindVariable,
	ide.KeywordCandidate:      protocol.CompletionItemKindKeyword,
	ide.OpCandidate:           protocol.CompletionItemKindFunction,
	ide.PassCandidate:         protocol.CompletionItemKindModule,
	ide.SubstitutionCandidate: protocol.CompletionItemKindConstant,
}

func completion(v *view, params *protocol.CompletionParams) (any, error) {
	c := v.Complete(v.offset(params.Position))
	list := &protocol.CompletionList{IsIncomplete: len(c.Candidates) == ide.MaxCandidates, Items: make([]protocol.CompletionItem, len(c.Candidates))}
	replaced := v.rangeOf(c.Span)
	for i, candidate := range c.Candidates {
		list.Items[i] = protocol.CompletionItem{
			Label: candidate.Label, Kind: completionKinds[candidate.Kind], Detail: protocol.NewOptional(candidate.Detail),
			SortText: protocol.NewOptional(fmt.Sprintf("%03d", i)),
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: candidate.Label + candidate.Ending},
		}
	}
	return list, nil
}

func inlayHints(v *view, params *protocol.InlayHintParams) (any, error) {
	hints, err := v.Hints(v.ctx, v.span(params.Range))
	converted := make([]protocol.InlayHint, len(hints))
	for i, hint := range hints {
		converted[i] = protocol.InlayHint{Position: v.position(hint.Offset), Label: protocol.String(hint.Text)}
	}
	return converted, err
}
