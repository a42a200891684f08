package ide

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"litscope/corpus/lit"
	"litscope/corpus/run"
	"litscope/query/explain"
)

// rematch holds the calls of the last run, matched again with the document's text.
type rematch struct {
	sync.Mutex
	done  bool
	calls []*explain.Call
}

// keptOutputStands reports whether the tools would print again what they printed last time.
func (d *Document) keptOutputStands() bool {
	return d.around.Kept != nil && d.around.Kept.OnlyChecksChanged(d.Test)
}

// matched returns the calls that read the document, matched against their kept
// output. It starts no tool, and its only error is the context's.
func (d *Document) matched(ctx context.Context) ([]*explain.Call, error) {
	m := &d.rematch
	m.Lock()
	defer m.Unlock()
	if m.done || !d.keptOutputStands() {
		m.done = true
		return m.calls, nil
	}
	var distinct []*run.Call
	for i := range d.around.Kept.Result.Calls {
		ran := &d.around.Kept.Result.Calls[i]
		if ran.File == d.Test.Path && !slices.ContainsFunc(distinct, func(earlier *run.Call) bool { return sameCall(earlier, ran) }) {
			distinct = append(distinct, ran)
		}
	}
	calls := make([]*explain.Call, len(distinct))
	panics := make(chan any, len(distinct))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, ran := range distinct {
		workers.Go(func() error {
			defer func() { panics <- recover() }()
			calls[i], _ = explain.Match(ctx, ran, d.Test.Text) // nil if its output was too large to keep, or its part has gone
			return ctx.Err()
		})
	}
	err := workers.Wait()
	for range distinct {
		if cause := <-panics; cause != nil {
			panic(cause) // in the goroutine of the caller, who may survive it
		}
	}
	if err != nil {
		return nil, err
	}
	m.done, m.calls = true, slices.DeleteFunc(calls, func(call *explain.Call) bool { return call == nil })
	return m.calls, nil
}

// sameCall reports whether two calls must come out alike, as when two RUN lines reach one output in different ways.
func sameCall(a, b *run.Call) bool {
	return a.Part == b.Part && a.Negated == b.Negated && a.Options == b.Options && slices.Equal(a.Args, b.Args) && bytes.Equal(a.Input, b.Input)
}

// outcomesIn returns what a call made of those of its directives that start from one offset up to another.
func outcomesIn(call *explain.Call, from, to int) []explain.Directive {
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(call.Directives, offset, func(directive explain.Directive, offset int) int {
			if directive.Line == 0 { // an --implicit-check-not, and those come last
				return 1
			}
			return directive.Span.Start - offset
		})
		return i
	}
	return call.Directives[index(from):index(to)]
}

// runLineOf returns the RUN line that had a number in the last run. Checks may have come
// or gone above it since, so it takes the nearest after moving as far as the first call has.
func (d *Document) runLineOf(then int) (nearest lit.Line) {
	if ran := d.around.Kept.Result.Calls; len(ran) > 0 && len(d.Test.Calls) > 0 && d.isOwn(&d.Test.Calls[0]) {
		then += d.Test.Calls[0].Line - ran[0].Line
	}
	distance := func(line lit.Line) int { return max(line.Number-then, then-line.Number) }
	for _, line := range d.Test.Script.Lines {
		if line.Keyword == lit.Run && (nearest.Number == 0 || distance(line) < distance(nearest)) {
			nearest = line
		}
	}
	return nearest
}

// valuesOf returns the values that the captures of some directives took, by the start of each name. Calls may differ.
func valuesOf(calls []*explain.Call, from, to int) map[int][]string {
	values := map[int][]string{}
	for _, call := range calls {
		for _, directive := range outcomesIn(call, from, to) {
			for _, capture := range directive.Captures {
				if at := capture.Span.Start; capture.Bound && !slices.Contains(values[at], capture.Value) {
					values[at] = append(values[at], capture.Value)
				}
			}
		}
	}
	return values
}
