package ide

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"litscope/corpus/symbol"
	"litscope/indexer"
	"litscope/query"
	"litscope/query/syntax"
	"litscope/validate/suite"
)

// rewritePatience is how long a hover reads tests. Only the commonest ops of a large corpus need more.
const rewritePatience = 700 * time.Millisecond

// A rewriteFinder tells what becomes of an op in one corpus. It remembers its answers until the next survey.
type rewriteFinder struct {
	root    string
	options indexer.Options
	known   sync.Map // from an op's name to its rewrites
}

// find also reports whether it has read all the tests that have the op.
func (f *rewriteFinder) find(ctx context.Context, op string) (rewrites []query.Rewrite, complete bool) {
	if known, ok := f.known.Load(op); ok {
		return known.([]query.Rewrite), true
	}
	selection, err := indexer.Select(ctx, f.root, nil, f.options)
	if err != nil {
		return nil, false
	}
	defer selection.Close()
	ctx, stop := context.WithTimeout(ctx, rewritePatience)
	defer stop()
	request := query.RewriteRequest{Ops: &syntax.Term{Field: symbol.Op.String(), Text: op, Form: syntax.Phrase}, Outputs: suite.Outputs}
	rewrites, err = query.Rewrites(ctx, selection, request)
	if err == nil {
		f.known.Store(op, rewrites)
	}
	return rewrites, err == nil
}

// sayRewrites adds the passes that rewrite the op at an offset, if there is one.
func (d *Document) sayRewrites(ctx context.Context, h *Hover, offset int) {
	const mostResults = 5
	i, found := d.symbols().At(offset)
	if !found || d.around.survey == nil || d.symbols().Symbol(i).Kind != symbol.Op {
		return
	}
	op := d.symbols().Symbol(i)
	rewrites, complete := d.around.survey.rewrites.find(ctx, string(op.Name))
	var lines []string
	for len(rewrites) > 0 {
		first := rewrites[0]
		var results []string
		for ; len(rewrites) > 0 && rewrites[0].Pass == first.Pass; rewrites = rewrites[1:] {
			results = append(results, cmp.Or(rewrites[0].Becomes, "nothing"))
		}
		if len(results) > mostResults {
			results = append(results[:mostResults], "…")
		}
		lines = append(lines, fmt.Sprintf("%s: %s (%s:%d)", first.Pass, strings.Join(results, ", "), first.Path, first.Line))
	}
	if len(lines) == 0 {
		return
	}
	if len(h.Passages) == 0 {
		h.Span = op.Span
	}
	h.say("Passes that rewrite %s, and to what:", op.Name)
	h.show(strings.Join(lines[:min(len(lines), maxListed)], "\n"))
	if !complete || len(lines) > maxListed {
		h.say("For all of them: litscope coverage --by rewrite %s", op.Name)
	}
}
