package lsp

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/sync/semaphore"

	"litscope/cmd/internal/ide"
	"litscope/internal/source"
)

// A file is open in the editor.
type file struct {
	uri   uri.URI
	ctx   context.Context // ends when it is closed
	close context.CancelFunc
	text  *snapshot // under the server's mutex

	turns                *semaphore.Weighted // for its requests; see maxRequests
	diagnose, lookAround signal
	surveyDue            atomic.Bool // it has been opened or saved since it last asked for a survey
	running              atomic.Bool

	// For the goroutine that takes the messages.
	used, lookedAround time.Time
	awaitLook          func()

	looking sync.Mutex // so that an older look never takes the place of a newer

	publishing     sync.Mutex
	hasDiagnostics bool
}

// A snapshot is one version of a file. It is read as a test only if something asks.
type snapshot struct {
	version  int32
	bytes    []byte
	lines    *source.Lines
	around   func() *ide.Surroundings
	document func() *ide.Document

	ctx       context.Context // ends when another takes its place
	supersede context.CancelFunc
}

// replace needs the server's mutex.
func (f *file) replace(version int32, text []byte, lines *source.Lines, around func() *ide.Surroundings) {
	if f.text != nil {
		f.text.supersede()
	}
	f.text = &snapshot{version: version, bytes: text, lines: lines, around: around}
	f.text.document = sync.OnceValue(func() *ide.Document { return around().Read(text) })
	f.text.ctx, f.text.supersede = context.WithCancel(f.ctx)
	f.diagnose.raise()
}

func (s *server) current(name uri.URI) (*file, *snapshot) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if f := s.files[name]; f != nil {
		return f, f.text
	}
	return nil, nil
}

func (s *server) textOf(f *file) *snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return f.text
}

func (s *server) openFiles() []*file {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Collect(maps.Values(s.files))
}

func (s *server) opened(params *protocol.DidOpenTextDocumentParams) {
	item := &params.TextDocument
	s.closed(&protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: item.URI}})
	f := &file{uri: item.URI, turns: semaphore.NewWeighted(maxRequests), used: time.Now(), lookedAround: time.Now(), awaitLook: func() {}}
	f.surveyDue.Store(true)
	f.ctx, f.close = context.WithCancel(s.ctx)
	f.diagnose = s.repeat(f.ctx, func() { s.diagnose(f) })
	f.lookAround = s.repeat(f.ctx, func() { s.lookAround(f) })
	text := []byte(item.Text)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files[f.uri] = f
	f.replace(item.Version, text, source.NewLines(text), sync.OnceValue(func() *ide.Surroundings { return s.surround(f) }))
}

func (s *server) changed(params *protocol.DidChangeTextDocumentParams) {
	f, old := s.current(params.TextDocument.URI)
	if f == nil {
		return
	}
	c := s.converter(old)
	c.apply(params.ContentChanges)
	s.mutex.Lock()
	f.replace(params.TextDocument.Version, c.text, c.lines, f.text.around)
	s.mutex.Unlock()
	s.noteUse(f)
}

func (s *server) saved(params *protocol.DidSaveTextDocumentParams) {
	if f, _ := s.current(params.TextDocument.URI); f != nil {
		f.surveyDue.Store(true)
		f.diagnose.raise()
		f.lookAround.raise()
	}
}

func (s *server) closed(params *protocol.DidCloseTextDocumentParams) {
	f, _ := s.current(params.TextDocument.URI)
	if f == nil {
		return
	}
	s.mutex.Lock()
	delete(s.files, f.uri)
	s.mutex.Unlock()
	f.close()
	s.withdrawDiagnostics(f)
}
