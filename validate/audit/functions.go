package audit

import (
	"bytes"
	"slices"

	"litscope/filecheck/syntax"
)

// opensFunction reports whether a -LABEL's pattern, or another that may start a function, does so.
func opensFunction(pattern []byte) bool {
	pattern = pattern[:min(len(pattern), longestInstruction)]
	return bytes.HasPrefix(pattern, []byte("define")) || bytes.HasPrefix(pattern, []byte("@")) && !bytes.Contains(pattern, []byte(" = ")) ||
		bytes.HasPrefix(pattern, []byte("func")) || isHeader(pattern)
}

// isHeader reports whether a pattern is a function's header beyond doubt, with or without a -LABEL.
func isHeader(pattern []byte) bool {
	const reach = 60
	head := pattern[:min(len(pattern), reach)]
	if bytes.HasPrefix(head, []byte("define ")) || bytes.HasPrefix(head, []byte("define{{")) || bytes.HasPrefix(head, []byte("sym_name")) {
		return true
	}
	op, _, _ := bytes.Cut(bytes.TrimLeft(head, `"`), []byte(" "))
	if quote := bytes.IndexByte(op, '"'); quote >= 0 { // the generic form
		return bytes.HasSuffix(op[:quote], []byte(".func")) || bytes.Contains(op[:quote], []byte(".func_v"))
	}
	named := string(op) == "func" || bytes.HasSuffix(op, []byte(".func")) || bytes.HasSuffix(op, []byte(".module"))
	return named && bytes.IndexByte(head, '@') >= 0
}

// headerAbove returns the index of the last directive, up to a given one, that is a function's header for all its calls, or -1.
func (p *pass) headerAbove(directive int32) int32 {
	const farthest = 64
	if p.headers == nil {
		p.headers = []int32{}
		for i := range p.Directives {
			d := &p.Directives[i]
			pattern := d.Pattern.In(p.Text)
			if d.Kind == syntax.Label && opensFunction(pattern) || d.Kind != syntax.Not && d.Kind != syntax.DAG && isHeader(pattern) {
				p.headers = append(p.headers, int32(i))
			}
		}
	}
	calls := p.live.callsOf(p.Test, &p.Directives[directive])
	end, _ := slices.BinarySearch(p.headers, directive+1)
	for _, header := range slices.Backward(p.headers[max(end-farthest, 0):end]) {
		if p.live.callsOf(p.Test, &p.Directives[header])&calls == calls {
			return header
		}
	}
	return -1
}

// functionBetween reports whether a new function may start after one directive and up to another.
// A pattern shows that, or else the input does: a definition ends, and a blank line follows.
func (p *pass) functionBetween(from, to int32) bool {
	const farthest = 100
	for i := from + 1; i <= to; i++ {
		d := &p.Directives[i]
		if i > from+farthest || d.Kind == syntax.Label || opensFunction(d.Pattern.In(p.Text)) {
			return true
		}
		gap := p.Text[min(p.Directives[i-1].Pattern.End, d.Prefix.Start):d.Prefix.Start]
		if bytes.Contains(gap, []byte("\n}\n\n")) || bytes.Contains(gap, []byte("\n}\r\n\r\n")) {
			return true
		}
	}
	return false
}
