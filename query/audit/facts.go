package audit

import (
	"context"
	"sync"

	"litscope/corpus"
	"litscope/indexer"
)

// Facts answer what one file cannot show. They open the index when a rule first
// asks, and keep their answers, so make new ones when the corpus has changed.
// They are safe for concurrent use.
type Facts struct {
	ctx     context.Context
	corpus  *corpus.Corpus
	options indexer.Options

	mutex     sync.Mutex
	selection *indexer.Selection
	err       error
}

// NewFacts returns the facts of a corpus, and reads nothing yet. Close them after use.
func NewFacts(ctx context.Context, c *corpus.Corpus, options indexer.Options) *Facts {
	options.Symbols = true
	return &Facts{ctx: ctx, corpus: c, options: options}
}

// Close releases the index. It returns the error, if any, for which rules had to keep quiet.
func (f *Facts) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.selection != nil {
		f.selection.Close()
		f.selection = nil
	}
	return f.err
}
