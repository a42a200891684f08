package audit

import (
	"bytes"
	"sort"

	"litscope/corpus/harness"
	"litscope/internal/source"
)

// unreadQuotedLines yields the lines of a string that start in the middle of the file's own: after the quote, or after a \n.
func (p *pass) unreadQuotedLines(yield func(source.Span)) {
	if p.Harness != harness.Literals {
		return
	}
	const escape = `\n`
	for i := range p.Calls {
		if p.Calls[i].Part == "" || !p.Reads(&p.Calls[i]) {
			continue
		}
		scope := p.Scope(&p.Calls[i])
		start := scope.Start
		for piece := range bytes.SplitSeq(scope.In(p.Text), []byte(escape)) {
			line, _, _ := bytes.Cut(piece, []byte("\n"))
			span := source.Span{Start: start, End: start + len(line)}
			if !p.holdsDirective(span) {
				yield(span)
			}
			start += len(piece) + len(escape)
		}
	}
}

func (p *pass) holdsDirective(span source.Span) bool {
	next := sort.Search(len(p.Directives), func(i int) bool { return p.Directives[i].Prefix.Start >= span.Start })
	return next < len(p.Directives) && span.Holds(p.Directives[next].Prefix.Start)
}
