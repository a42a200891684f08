package lsp

import (
	"context"
	"fmt"
	"runtime/debug"

	"go.lsp.dev/jsonrpc2"
)

// survive, when deferred, turns a panic into a line of the editor's log and an error.
func (s *server) survive(err *error) {
	if cause := recover(); cause != nil {
		s.client.log(fmt.Errorf("a fault in litscope; please report it: %v\n%s", cause, debug.Stack()))
		if err != nil {
			*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "a fault in litscope: %v", cause)
		}
	}
}

// A signal asks for a task to be done again. Any number that come while it runs count as one.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// repeat does a task, one at a time, whenever the returned signal is raised.
func (s *server) repeat(ctx context.Context, task func()) signal {
	again := make(signal, 1)
	s.tasks.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-again:
				func() {
					defer s.survive(nil)
					task()
				}()
			}
		}
	})
	return again
}
