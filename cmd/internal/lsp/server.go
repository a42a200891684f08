// Package lsp serves package ide over the Language Server Protocol.
//
// One goroutine takes the messages in order. It applies each notification itself,
// and starts each request with the text as it is at that moment, so a slow request
// holds nothing up and never sees a later edit.
package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"litscope/cmd/internal/ide"
	"litscope/indexer"
	"litscope/store/results"
)

// Options configure a server.
type Options struct {
	Version string
	Index   indexer.Options
	NoRun   bool           // never execute a test, even if asked
	Setup   *results.Setup // nil to run each test the way it last ran
	Timeout time.Duration  // of a run
}

// ErrNoShutdown says that the editor sent "exit" without "shutdown", which the protocol wants reported.
var ErrNoShutdown = errors.New("the editor ended the server without shutting it down")

// grace is how long the requests in flight may go on once the editor has finished.
const grace = time.Second

type server struct {
	Options
	ctx       context.Context
	client    client
	workspace ide.Workspace
	handlers  map[string]handler
	pause     time.Duration // see noteUse

	// Only the goroutine that takes the messages writes these, and editor just once.
	editor   *editor // nil until initialized
	shutDown bool

	requests, tasks sync.WaitGroup

	mutex   sync.Mutex
	files   map[uri.URI]*file
	cancels map[jsonrpc2.ID]context.CancelFunc
	surveys map[string]signal // by root
}

// Serve answers an editor until it says "exit", its input ends or ctx does.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return newServer(options).serve(ctx, in, out)
}

func newServer(options Options) *server {
	s := &server{Options: options, pause: lookAroundEvery, files: map[uri.URI]*file{}, cancels: map[jsonrpc2.ID]context.CancelFunc{}, surveys: map[string]signal{}}
	s.workspace.Options = options.Index
	s.workspace.Options.Progress, s.workspace.Options.Warn = nil, s.client.log
	s.handlers = s.requestHandlers()
	return s
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	s.ctx, s.client = ctx, client{out: out, gone: stop, waiting: map[jsonrpc2.ID]chan error{}}
	err := s.takeMessages(s.read(in))
	impatience := time.AfterFunc(grace, func() { stop(nil) })
	s.requests.Wait()
	impatience.Stop()
	stop(nil)
	s.tasks.Wait()
	_ = s.workspace.Close() // what it reports is past mattering
	return err
}

// read has a goroutine of its own, since nothing can interrupt a read of standard input.
func (s *server) read(in io.Reader) <-chan []byte {
	frames := make(chan []byte)
	go func() {
		defer close(frames)
		for buffered := bufio.NewReaderSize(in, 64<<10); ; {
			frame, err := readFrame(buffered)
			if errors.Is(err, errHeader) {
				s.client.reply(jsonrpc2.ID{}, nil, jsonrpc2.NewError(jsonrpc2.ParseError, err.Error()))
				continue
			} else if err != nil {
				return
			}
			select {
			case frames <- frame:
			case <-s.ctx.Done():
				return
			}
		}
	}()
	return frames
}

func (s *server) takeMessages(frames <-chan []byte) error {
	for {
		select {
		case <-s.ctx.Done():
			return nil
		case frame, open := <-frames:
			if !open {
				return nil
			}
			if exit := s.take(frame); exit && s.shutDown {
				return nil
			} else if exit {
				return ErrNoShutdown
			}
		}
	}
}

func (s *server) take(frame []byte) (exit bool) {
	defer s.survive(nil)
	switch message, err := jsonrpc2.DecodeMessage(frame); message := message.(type) {
	case *jsonrpc2.Call:
		s.startRequest(message)
	case *jsonrpc2.Response:
		s.client.answered(message)
	case *jsonrpc2.Notification:
		if message.Method() == protocol.MethodExit {
			return true
		} else if s.editor != nil && !s.shutDown {
			if err := s.notified(message.Method(), message.Params()); err != nil {
				s.client.log(fmt.Errorf("%s: %w", message.Method(), err))
			}
		}
	default:
		s.client.reply(jsonrpc2.ID{}, nil, err)
	}
	return false
}

func (s *server) notified(method string, params []byte) error {
	switch method {
	case protocol.MethodTextDocumentDidOpen:
		return decodeFor(params, s.opened)
	case protocol.MethodTextDocumentDidChange:
		return decodeFor(params, s.changed)
	case protocol.MethodTextDocumentDidSave:
		return decodeFor(params, s.saved)
	case protocol.MethodTextDocumentDidClose:
		return decodeFor(params, s.closed)
	case protocol.MethodCancelRequest:
		return decodeFor(params, s.cancel)
	}
	return nil
}

// decodeFor calls a function with a message's parameters.
func decodeFor[Params any](encoded []byte, use func(*Params)) error {
	params := new(Params)
	err := decode(encoded, params)
	if err == nil {
		use(params)
	}
	return err
}
