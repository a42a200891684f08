package lsp

import (
	"cmp"
	"context"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"litscope/cmd/internal/ide"
)

// A handler is called in the order of the messages. The work that it returns is not.
type handler func(params []byte) (work, error)

type work func(ctx context.Context) (result any, err error)

func (s *server) requestHandlers() map[string]handler {
	return map[string]handler{
		protocol.MethodInitialize:                      handle(s.initialize),
		protocol.MethodShutdown:                        s.shutdown,
		protocol.MethodTextDocumentDefinition:          inTest(s, definition),
		protocol.MethodTextDocumentReferences:          inTest(s, references),
		protocol.MethodTextDocumentDocumentHighlight:   inTest(s, highlights),
		protocol.MethodTextDocumentPrepareRename:       inTest(s, prepareRename),
		protocol.MethodTextDocumentRename:              inTest(s, rename),
		protocol.MethodTextDocumentHover:               inTest(s, hover),
		protocol.MethodTextDocumentCompletion:          inTest(s, completion),
		protocol.MethodTextDocumentCodeAction:          inTest(s, codeActions),
		protocol.MethodTextDocumentCodeLens:            inTest(s, codeLenses),
		protocol.MethodTextDocumentInlayHint:           inTest(s, inlayHints),
		protocol.MethodTextDocumentDocumentSymbol:      inTest(s, outline),
		protocol.MethodTextDocumentSemanticTokensFull:  inTest(s, allTokens),
		protocol.MethodTextDocumentSemanticTokensRange: inTest(s, rangeTokens),
		protocol.MethodWorkspaceSymbol:                 handle(s.workspaceSymbols),
		protocol.MethodWorkspaceExecuteCommand:         handle(s.executeCommand),
	}
}

func (s *server) startRequest(call *jsonrpc2.Call) {
	id := call.ID()
	work, err := s.prepare(call)
	ctx, cancel := context.WithCancel(s.ctx)
	s.mutex.Lock()
	s.cancels[id] = cancel
	s.mutex.Unlock()
	s.requests.Go(func() {
		var result []byte
		if err == nil {
			result, err = s.perform(ctx, work)
		}
		s.mutex.Lock()
		delete(s.cancels, id)
		s.mutex.Unlock()
		cancel()
		s.client.reply(id, result, err)
	})
}

func (s *server) prepare(call *jsonrpc2.Call) (_ work, err error) {
	defer s.survive(&err)
	switch method := call.Method(); {
	case s.editor == nil && method != protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "send initialize first")
	case s.shutDown || s.editor != nil && method == protocol.MethodInitialize:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "it is too late for %s", method)
	case s.handlers[method] == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", method)
	default:
		return s.handlers[method](call.Params())
	}
}

func (s *server) perform(ctx context.Context, work work) (_ []byte, err error) {
	defer s.survive(&err)
	var result any
	if work != nil {
		result, err = work(ctx)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return encode(result), err
}

func (s *server) cancel(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if cancel := s.cancels[id]; cancel != nil {
		cancel()
	}
}

// handle decodes a handler's parameters.
func handle[Params any](prepare func(*Params) (work, error)) handler {
	return func(encoded []byte) (work, error) {
		params := new(Params)
		if err := decode(encoded, params); err != nil {
			return nil, err
		}
		return prepare(params)
	}
}

// A view is what a request sees of its test.
type view struct {
	*ide.Document
	converter
	ctx    context.Context
	server *server
	file   *file

	endTurn func() // lets the file's next request start; for one that goes on to wait for the corpus
}

// maxRequests is how many requests about one file work at once. While the user types in a large
// test, each may have a version of its own to read, and most are cancelled before their turn.
const maxRequests = 2

// inTest makes a handler for a request about a document. In one that is no test, the answer is null.
func inTest[Params any](s *server, answer func(*view, *Params) (any, error)) handler {
	return func(encoded []byte) (work, error) {
		var named struct {
			TextDocument protocol.TextDocumentIdentifier `json:"textDocument"`
		}
		params := new(Params)
		if err := cmp.Or(decode(encoded, &named), decode(encoded, params)); err != nil {
			return nil, err
		}
		f, text := s.current(named.TextDocument.URI)
		if f == nil {
			return nil, nil
		}
		s.noteUse(f)
		awaitLook := f.awaitLook
		return func(ctx context.Context) (any, error) {
			if err := f.turns.Acquire(ctx, 1); err != nil {
				return nil, err
			}
			endTurn := sync.OnceFunc(func() { f.turns.Release(1) })
			defer endTurn()
			awaitLook()
			if v := s.view(ctx, f, s.refreshed(f, text)); v.Test.Role().Written && ctx.Err() == nil {
				v.endTurn = endTurn
				return answer(v, params)
			}
			return nil, nil
		}, nil
	}
}

func (s *server) view(ctx context.Context, f *file, text *snapshot) *view {
	return &view{Document: text.document(), converter: s.converter(text), ctx: ctx, server: s, file: f}
}
