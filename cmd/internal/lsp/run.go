package lsp

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// runCommand runs the open test whose URI is its argument. Nothing else executes anything.
const runCommand = "litscope.runTest"

func (v *view) runLens() (_ protocol.CodeLens, offered bool) {
	lens, found := v.Lens()
	command := protocol.Command{Title: lens.Title, Command: runCommand, Arguments: []protocol.LSPAny{encode(v.file.uri)}}
	return protocol.CodeLens{Range: v.rangeOf(lens.Span), Command: command}, found && !v.server.NoRun
}

func codeLenses(v *view, _ *protocol.CodeLensParams) (any, error) {
	if lens, offered := v.runLens(); offered {
		return []protocol.CodeLens{lens}, nil
	}
	return nil, nil
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) (work, error) {
	var name uri.URI
	if params.Command != runCommand || len(params.Arguments) != 1 || decode(params.Arguments[0], &name) != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the only command is %s, with a document's URI", runCommand)
	}
	if s.NoRun {
		return nil, errors.New("this server was started with --no-run")
	}
	f, text := s.current(name)
	if f == nil {
		return nil, fmt.Errorf("%s is not open", name)
	}
	if !f.running.CompareAndSwap(false, true) {
		return nil, errors.New("this test is running already")
	}
	return func(ctx context.Context) (any, error) {
		defer f.running.Store(false)
		bar := progress{server: s, token: "litscope run " + string(name), title: "Running " + uri.Basename(name)}
		bar.begin(nil)
		defer bar.end()
		report, failed, err := text.document().Run(ctx, s.Setup, s.Timeout)
		if err != nil {
			return nil, err
		}
		s.lookAround(f)
		kind := protocol.MessageTypeInfo
		if failed {
			kind = protocol.MessageTypeWarning
		}
		s.client.show(kind, report)
		return nil, nil
	}, nil
}
