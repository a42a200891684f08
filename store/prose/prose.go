// Package prose ranks documents by their words, stemmed. It is the only importer of bleve.
package prose

import (
	"context"
	"sync"

	"github.com/blevesearch/bleve/v2"
	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/index/scorch"
	"github.com/blevesearch/bleve/v2/mapping"
)

const field = "words"

func newMapping() *mapping.IndexMappingImpl {
	words := bleve.NewTextFieldMapping()
	words.Store, words.IncludeInAll, words.IncludeTermVectors, words.DocValues = false, false, false, false
	m := bleve.NewIndexMapping()
	m.DefaultAnalyzer, m.DefaultField, m.ScoringModel = en.AnalyzerName, field, "bm25"
	m.DefaultMapping = bleve.NewDocumentStaticMapping()
	m.DefaultMapping.AddFieldMappingsAt(field, words)
	return m
}

var analyzer = sync.OnceValue(func() analysis.Analyzer { return newMapping().AnalyzerNamed(en.AnalyzerName) })

// Stems returns the stems under which the words of a text are indexed. Words such as "the" have none.
func Stems(text string) (stems []string) {
	for _, token := range analyzer().Analyze([]byte(text)) {
		stems = append(stems, string(token.Term))
	}
	return stems
}

// An Index is open for changes.
type Index struct {
	index bleve.Index
	batch *bleve.Batch
	bytes int
}

// create makes an index in a folder that does not exist yet, or in memory for "".
func create(folder string) (bleve.Index, error) {
	return bleve.NewUsing(folder, newMapping(), scorch.Name, scorch.Name, nil)
}

// Put adds or replaces a document.
func (ix *Index) Put(id, words string) error {
	const batchBytes = 8 << 20
	if err := ix.batch.Index(id, map[string]any{field: words}); err != nil {
		return err
	}
	if ix.bytes += len(words) + len(id); ix.bytes > batchBytes {
		return ix.flush()
	}
	return nil
}

func (ix *Index) flush() error {
	err := ix.index.Batch(ix.batch)
	ix.batch, ix.bytes = ix.index.NewBatch(), 0
	return err
}

func search(ctx context.Context, index bleve.Index, text string, limit int) (ids []string, err error) {
	request := bleve.NewSearchRequestOptions(bleve.NewMatchQuery(text), limit, 0, false)
	request.SortBy([]string{"-_score", "_id"})
	result, err := index.SearchInContext(ctx, request)
	if err != nil {
		return nil, err
	}
	for _, hit := range result.Hits {
		ids = append(ids, hit.ID)
	}
	return ids, nil
}
