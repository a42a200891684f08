package lsp

import (
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"litscope/cmd/internal/ide"
	"litscope/validate/audit"
)

// patience is how long the audit's findings wait for the match against the last
// run. Sent apart, a failure that stays would blink at every keystroke.
const patience = 40 * time.Millisecond

// maxDiagnostics keeps the message that follows each keystroke small.
const maxDiagnostics = 1000

// diagnose publishes the diagnostics of a file's newest text.
func (s *server) diagnose(f *file) {
	text, deadline := s.textOf(f), time.After(patience)
	v := s.view(text.ctx, f, text)
	if root, wanted := v.WantsSurvey(); wanted && f.surveyDue.Swap(false) {
		defer s.survey(root, v.Test.Role().Written)
	}
	if !v.Test.Role().Written {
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
	if v.ctx.Err() != nil { // the audit cannot be interrupted, so it is not begun for nothing
		return
	}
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
	v.publish(text.version, slices.Concat(failures, findings))
	gaps := v.Gaps(v.ctx) // they take far longer, and must not hold up the rest
	if len(gaps) > 0 {
		v.publish(text.version, slices.Concat(failures, findings, gaps))
	}
}

func (v *view) publish(version int32, findings []audit.Finding) {
	diagnostics := make([]protocol.Diagnostic, min(len(findings), maxDiagnostics))
	for i := range diagnostics {
		diagnostics[i] = v.diagnostic(&findings[i])
	}
	if len(findings) > maxDiagnostics {
		last := &diagnostics[maxDiagnostics-1]
		last.Code, last.Message = nil, protocol.String(fmt.Sprintf(
			"%d more problems, from here on, are not shown; 'litscope audit' and 'litscope explain' list them", len(findings)-maxDiagnostics+1))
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
	switch finding.Severity {
	case audit.Error:
		severity = protocol.DiagnosticSeverityError
	case ide.Advice:
		severity = protocol.DiagnosticSeverityHint
	}
	return protocol.Diagnostic{
		Range: v.rangeOf(finding.Span), Severity: severity, Source: protocol.NewOptional("litscope"),
		Code: protocol.String(finding.Rule), Message: protocol.String(finding.Message),
	}
}
