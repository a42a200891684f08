package lsp

import (
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"litscope/query/audit"
)

// patience is how long the audit's findings wait for the match against the last
// run. Sent apart, a failure that stays would blink at every keystroke.
const patience = 40 * time.Millisecond

// diagnose publishes the diagnostics of a file's newest text.
func (s *server) diagnose(f *file) {
	text, deadline := s.textOf(f), time.After(patience)
	v := s.view(text.ctx, f, text)
	if root, wanted := v.WantsSurvey(); wanted && f.surveyDue.Swap(false) {
		defer s.survey(root, v.IsTest())
	}
	if !v.IsTest() {
		s.withdrawDiagnostics(f)
		return
	}
	matched := make(chan []audit.Finding, 1)
	s.tasks.Go(func() {
		defer close(matched)
		defer s.survive(nil)
		failures, _ := v.Failures(v.ctx) // it fails only for a text that has been superseded
		matched <- failures
	})
	findings := v.Findings()
	var failures []audit.Finding
	select {
	case failures = <-matched:
	case <-deadline:
		if len(matched) == 0 {
			v.publish(text.version, findings)
		}
		failures = <-matched
	}
	v.publish(text.version, slices.Concat(findings, failures))
}

func (v *view) publish(version int32, findings []audit.Finding) {
	diagnostics := make([]protocol.Diagnostic, len(findings))
	for i := range findings {
		diagnostics[i] = v.diagnostic(&findings[i])
	}
	v.file.publishing.Lock()
	defer v.file.publishing.Unlock()
	if v.ctx.Err() == nil {
		v.file.hasDiagnostics = len(findings) > 0
		params := &protocol.PublishDiagnosticsParams{URI: v.file.uri, Version: protocol.NewOptional(version), Diagnostics: diagnostics}
		v.server.client.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

func (s *server) withdrawDiagnostics(f *file) {
	f.publishing.Lock()
	defer f.publishing.Unlock()
	if f.hasDiagnostics {
		f.hasDiagnostics = false
		s.client.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: f.uri, Diagnostics: []protocol.Diagnostic{}})
	}
}

func (v *view) diagnostic(finding *audit.Finding) protocol.Diagnostic {
	severity := protocol.DiagnosticSeverityWarning
	if finding.Severity == audit.Error {
		severity = protocol.DiagnosticSeverityError
	}
	return protocol.Diagnostic{
		Range: v.rangeOf(finding.Span), Severity: severity, Source: protocol.NewOptional("litscope"),
		Code: protocol.String(finding.Rule), Message: protocol.String(strings.ToValidUTF8(finding.Message, "\uFFFD")),
	}
}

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
	if lens, offered := v.runLens(); offered && len(only) == 0 && v.TouchesScript(span) {
		actions = append(actions, protocol.CodeAction{Title: lens.Command.Title, Command: lens.Command})
	}
	return actions, nil
}

func (v *view) workspaceEdit(edits []audit.Edit) *protocol.WorkspaceEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: v.rangeOf(edit.Span), NewText: edit.Text}
	}
	return &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{v.file.uri: converted}}
}
