package lsp

import (
	"context"
	"errors"
	"fmt"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// runCommand runs the open test whose URI is its argument. Nothing but it and updateCommand executes anything.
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

func commandArguments(params *protocol.ExecuteCommandParams) (name uri.URI, line int, err error) {
	arguments := params.Arguments
	valid := len(arguments) > 0 && decode(arguments[0], &name) == nil
	switch {
	case params.Command == updateCommand && len(arguments) == 2:
		valid = valid && decode(arguments[1], &line) == nil && line > 0
	case params.Command != updateCommand && params.Command != runCommand, len(arguments) != 1:
		valid = false
	}
	if !valid {
		err = jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the commands are %s and %s, each with a document's URI", runCommand, updateCommand)
	}
	return name, line, err
}

func (s *server) executeCommand(params *protocol.ExecuteCommandParams) (work, error) {
	name, line, err := commandArguments(params)
	if err != nil {
		return nil, err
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
		if params.Command == updateCommand {
			return nil, s.update(ctx, f, text, line)
		}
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
