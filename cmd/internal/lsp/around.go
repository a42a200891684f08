package lsp

import (
	"sync"
	"time"

	"go.lsp.dev/uri"

	"litscope/cmd/internal/ide"
)

// lookAroundEvery is how often, while the user works in a file, the server looks
// for a run made elsewhere, a rebuilt tool or changed settings.
const lookAroundEvery = 2 * time.Second

// noteUse looks around in the background, if that is due. After a pause, in which the user may have run the test in a
// terminal or rebuilt a tool, requests wait for the look. Only the goroutine that takes the messages calls this.
func (s *server) noteUse(f *file) {
	now := time.Now()
	if now.Sub(f.used) > s.pause {
		f.awaitLook = sync.OnceFunc(func() { s.lookAround(f) })
	}
	if f.used = now; now.Sub(f.lookedAround) > lookAroundEvery {
		f.lookedAround = now
		f.lookAround.raise()
	}
}

// refreshed returns a snapshot's text in the newest surroundings, unless it has been edited since.
func (s *server) refreshed(f *file, text *snapshot) *snapshot {
	if newest := s.textOf(f); newest.lines == text.lines {
		return newest
	}
	return text
}

func (s *server) surround(f *file) *ide.Surroundings {
	if !f.uri.IsFile() {
		return ide.Unfiled(uri.Basename(f.uri))
	}
	return s.workspace.Surround(f.uri.FsPath())
}

// lookAround reads a file anew if its surroundings have changed, and has the editor ask again.
func (s *server) lookAround(f *file) {
	f.looking.Lock()
	defer f.looking.Unlock()
	old, around := s.textOf(f), s.surround(f)
	if around.Same(old.around()) {
		return
	}
	s.mutex.Lock()
	f.replace(f.text.version, f.text.bytes, f.text.lines, func() *ide.Surroundings { return around })
	text := f.text
	s.mutex.Unlock()
	if text.document().Test.Role().Written || old.document().Test.Role().Written {
		for _, method := range s.editor.refreshes {
			s.client.call(method, nil)
		}
	}
}
