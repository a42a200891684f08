package lsp

import (
	"errors"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"litscope/cmd/internal/ide"
	"litscope/internal/source"
)

// prepareRename answers null where another server may know better.
func prepareRename(v *view, params *protocol.PrepareRenameParams) (any, error) {
	offset := v.offset(params.Position)
	subject, span, spansCorpus := v.RenamableSubject(offset)
	if spansCorpus {
		return &protocol.PrepareRenamePlaceholder{Range: v.rangeOf(span), Placeholder: subject.Name}, nil
	}
	span, err := v.Renamable(offset)
	if errors.Is(err, ide.ErrNothingToRename) {
		return nil, nil
	}
	return &protocol.PrepareRenamePlaceholder{Range: v.rangeOf(span), Placeholder: string(span.In(v.text))}, err
}

func rename(v *view, params *protocol.RenameParams) (any, error) {
	offset := v.offset(params.Position)
	subject, _, spansCorpus := v.RenamableSubject(offset)
	if spansCorpus {
		return v.renameSubject(subject, params.NewName)
	}
	edits, err := v.Rename(offset, params.NewName)
	if errors.Is(err, ide.ErrNothingToRename) {
		return nil, nil
	}
	return v.workspaceEdit(edits), err
}

func (v *view) renameSubject(subject ide.Subject, name string) (any, error) {
	v.endTurn()
	open, names := v.server.openDocuments()
	files, err := v.server.workspace.RenameSubject(v.ctx, v.Document, subject, name, open)
	if err != nil {
		return nil, err
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, file := range files {
		path := file.Corpus.Abs(file.Path)
		if names[path] == "" {
			names[path] = uri.File(path)
		}
		c := converter{text: file.Text, lines: source.NewLines(file.Text), utf8: v.utf8, lineEnd: -1}
		for _, edit := range file.Edits {
			changes[names[path]] = append(changes[names[path]], protocol.TextEdit{Range: c.rangeOf(edit.Span), NewText: edit.Text})
		}
	}
	doubts := ide.DescribeDoubts(files)
	if doubts != "" {
		v.server.client.show(protocol.MessageTypeWarning, doubts)
	}
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}
