package lsp

import (
	"fmt"
)

// survey has a corpus indexed and surveyed in the background, if it never was or again is set.
func (s *server) survey(root string, again bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.surveys[root] == nil {
		again = true
		s.surveys[root] = s.repeat(s.ctx, func() {
			bar := progress{server: s, token: "litscope index " + root, title: "Indexing tests"}
			defer bar.end()
			if err := s.workspace.Survey(s.ctx, root, bar.report); err != nil && s.ctx.Err() == nil {
				s.client.log(fmt.Errorf("indexing %s: %w", root, err))
			}
			for _, f := range s.openFiles() {
				f.lookAround.raise()
			}
		})
	}
	if again {
		s.surveys[root].raise()
	}
}
