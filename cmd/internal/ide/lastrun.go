package ide

import (
	"context"
	"slices"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/store/results"
	"litscope/validate/explain"
)

func (d *Document) runLineOf(then int) lit.Line { return d.RunLineNow(d.around.Kept.Result, then) }

// RunLineNow returns the RUN line that had a number in a run, though comments and checks have come or gone since.
// The calls of FileCheck keep their order, so it takes the nearest after moving as far as the call before it has.
func (d *Document) RunLineNow(ran *results.Result, then int) (nearest lit.Line) {
	var old, now []int
	for _, call := range ran.Calls {
		old = append(old, call.Line)
	}
	for i := range d.Test.Calls {
		if d.isOwn(&d.Test.Calls[i]) {
			now = append(now, d.Test.Calls[i].Line)
		}
	}
	old, now = slices.Compact(old), slices.Compact(now)
	unmoved := !slices.ContainsFunc(old, func(line int) bool { return !slices.Contains(now, line) })
	if pairs := min(len(old), len(now)); pairs > 0 && !unmoved {
		after, _ := slices.BinarySearch(old[:pairs], then+1)
		before := max(after-1, 0)
		then += now[before] - old[before]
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
		for directive := range call.Within(source.Span{Start: from, End: to}) {
			for _, capture := range directive.Captures {
				if at := capture.Span.Start; capture.Bound && !slices.Contains(values[at], capture.Value) {
					values[at] = append(values[at], capture.Value)
				}
			}
		}
	}
	return values
}

// reading returns the kept calls that read any of some directives.
func (d *Document) reading(ctx context.Context, directives []corpus.Directive) ([]*explain.Call, error) {
	return d.rematch().Reading(ctx, func(prefixes []string) bool {
		return slices.ContainsFunc(directives, func(directive corpus.Directive) bool {
			return slices.Contains(prefixes, string(directive.Prefix.In(d.Test.Text)))
		})
	})
}
