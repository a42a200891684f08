package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"litscope/corpus"
	"litscope/internal/diff"
	"litscope/internal/source"
)

// updateCommand runs the open test whose URI is its first argument, and has the editor make the edits
// with which it passes. A second argument is a line, from 1, in a function to write checks for.
const updateCommand = "litscope.updateChecks"

// updateActions are commands and not edits, since only a run can prove the edits.
func (v *view) updateActions(span source.Span) (actions []protocol.CodeAction) {
	if v.server.NoRun {
		return nil
	}
	offer := func(title string, arguments ...protocol.LSPAny) {
		command := protocol.Command{Title: title, Command: updateCommand, Arguments: arguments}
		actions = append(actions, protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Command: command})
	}
	if v.OffersUpdate(v.ctx, span) {
		offer("Update these checks", encode(v.file.uri))
	}
	line := v.UncheckedLine(span.Start)
	if line > 0 {
		offer("Write checks for this function", encode(v.file.uri), encode(line))
	}
	return actions
}

func (s *server) update(ctx context.Context, f *file, text *snapshot, line int) error {
	document := text.document()
	changes, err := document.Update(ctx, s.Setup, s.Timeout, line)
	s.lookAround(f)
	if err != nil {
		return err
	}
	if len(changes) == 0 {
		s.client.show(protocol.MessageTypeInfo, "The test passes as it is.")
		return nil
	}
	if s.textOf(f).version != text.version {
		return errors.New("the test was edited meanwhile; ask again")
	}
	edit := protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{}}
	for _, change := range changes {
		name := f.uri
		if change.Path != document.Test.Path {
			name = uri.File(change.Corpus.Abs(change.Path))
		}
		_, open := s.current(name)
		if name != f.uri && open != nil && !bytes.Equal(corpus.Decode(open.bytes), change.Old) {
			return fmt.Errorf("save %s first", change.Path)
		}
		c := s.converter(&snapshot{bytes: change.Old, lines: source.NewLines(change.Old)})
		for _, made := range diff.Edits(change.Old, change.New) {
			edit.Changes[name] = append(edit.Changes[name], protocol.TextEdit{Range: c.rangeOf(made.Span), NewText: made.Text})
		}
	}
	s.client.call(protocol.MethodWorkspaceApplyEdit, encode(&protocol.ApplyWorkspaceEditParams{Label: new("Update checks"), Edit: edit}))
	return nil
}
