package ide

import (
	"context"
	"slices"

	"litscope/corpus"
	"litscope/corpus/lit"
	"litscope/internal/source"
	"litscope/validate/explain"
)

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
