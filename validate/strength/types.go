package strength

import (
	"slices"
	"strings"

	"litscope/corpus/ir"
)

// typeOf returns the type of the value that a word names, or "" where the text does not tell it.
func (r *reading) typeOf(w *word) string {
	l, defining := r.definition(w.ref)
	if defining == nil {
		return ""
	}
	known, seen := r.types[defining.ref]
	if seen {
		return known
	}
	at := slices.IndexFunc(l.words, func(other word) bool { return other.ref == defining.ref })
	switch r.language {
	case ir.MLIR:
		known = r.mlirType(l, at)
	case ir.LLVM:
		known = r.llvmType(l, at)
	case ir.MIR:
		if r.is(l, at+1, ":") {
			known = r.run(l, at+2, r.partEnd(l, at+2, ",", "="))
		}
	}
	r.types[defining.ref] = known
	return known
}

// is reports whether a line has one of some words at an index.
func (r *reading) is(l *line, at int, texts ...string) bool {
	if at < 0 || at >= len(l.words) {
		return false
	}
	text := l.words[at].In(r.Text)
	return slices.ContainsFunc(texts, func(other string) bool { return other == string(text) })
}

// run returns the text of the words from first up to end.
func (r *reading) run(l *line, first, end int) string {
	if first >= min(end, len(l.words)) {
		return ""
	}
	return string(r.Text[l.words[first].Start:l.words[min(end, len(l.words))-1].End])
}

// nesting is 1 for a word that opens a bracket, and -1 for one that closes it.
func (r *reading) nesting(w *word) int {
	if w.Len() != 1 {
		return 0
	}
	switch r.Text[w.Start] {
	case '(', '[', '{', '<':
		return 1
	case ')', ']', '}', '>':
		return -1
	}
	return 0
}

// partEnd returns the index of the first of some words outside brackets, or of the bracket that closes around them, or the line's end.
func (r *reading) partEnd(l *line, at int, stops ...string) int {
	for depth := 0; at < len(l.words); at++ {
		if depth == 0 && r.is(l, at, stops...) {
			break
		}
		depth += r.nesting(&l.words[at])
		if depth < 0 {
			break
		}
	}
	return at
}

func (r *reading) mlirType(l *line, at int) string {
	if r.Refs[l.words[at].ref].Role == ir.Argument {
		if r.is(l, at+1, ":") {
			return r.run(l, at+2, r.partEnd(l, at+2, ",", "{", "loc"))
		}
		stem := stemOf(l.name)
		isLoop := stem == "parallel" || stem == "forall" || stem == "for" && at == 1
		if isLoop && !r.is(l, r.partEnd(l, at, ":"), ":") && at < r.partEnd(l, 0, "=", "in") {
			return "index"
		}
		return ""
	}
	if at > 0 || !r.is(l, 1, "=") || !r.isLeaf(l) {
		return ""
	}
	return r.mlirResultType(l)
}

// mlirResultType reads what follows an op's colon. A lone type there is the result's only in the dialects that are known to say so.
func (r *reading) mlirResultType(l *line) string {
	dialect, _, _ := strings.Cut(l.name, ".")
	stem := strings.ToLower(stemOf(l.name))
	colon := r.partEnd(l, 0, ":")
	end := r.partEnd(l, colon, "loc")
	arrow := r.partEnd(l, colon, "->", "to", "into")
	written := r.run(l, colon+1, r.partEnd(l, colon, "loc", "from"))
	switch {
	case arrow < end:
		return strings.Trim(r.run(l, arrow+1, end), "()")
	case stem == "dim" || stem == "rank" || dialect == "affine" && stem != "load" && stem != "vector_load":
		return "index"
	case strings.Contains(stem, "cmp") || isConstant(l) && r.is(l, 3, "true", "false"):
		if strings.Contains(written, "<") {
			return ""
		}
		return "i1"
	case r.partEnd(l, colon, ",") < end:
		return ""
	case (stem == "load" || stem == "extract") && (dialect == "memref" || dialect == "affine" || dialect == "tensor"):
		element, _, _ := strings.Cut(strings.TrimSuffix(written, ">"), ",")
		if strings.Count(element, "<") != 1 {
			return ""
		}
		return element[strings.LastIndexAny(strings.TrimSuffix(element, "index"), "x<")+1:]
	case strings.Contains(stem, "extract") && dialect != "vector", strings.Contains(stem, "equal"), strings.Contains(stem, "than"):
		return ""
	}
	hasOperands := slices.ContainsFunc(l.words[1:], func(w word) bool { return w.kind == valueWord })
	if !hasOperands || stem == "alloc" || stem == "alloca" || stem == "empty" || strings.Contains(" arith math llvm spirv vector comb stablehlo mhlo ", " "+dialect+" ") {
		return written
	}
	return ""
}

func (r *reading) llvmType(l *line, at int) string {
	if r.Refs[l.words[at].ref].Role == ir.Argument && !l.opens {
		return "label"
	}
	if r.Refs[l.words[at].ref].Role == ir.Argument {
		start, depth := at, 0
		for ; start > 0 && (depth != 0 || !r.is(l, start-1, ",", "(")); start-- {
			depth += r.nesting(&l.words[start-1])
		}
		return r.llvmTypeFrom(l, start)
	}
	to := r.partEnd(l, at, "to")
	switch l.name {
	case "alloca", "getelementptr":
		return "ptr"
	case "icmp", "fcmp":
		if strings.HasPrefix(r.llvmTypeFrom(l, at+2), "<") {
			return ""
		}
		return "i1"
	case "select":
		return r.llvmTypeFrom(l, r.partEnd(l, at, ","))
	case "extractelement", "extractvalue", "shufflevector", "cmpxchg", "atomicrmw", "va_arg":
		return ""
	case "invoke":
		to = len(l.words)
	}
	if to < len(l.words) {
		return r.llvmTypeFrom(l, to)
	}
	return r.llvmTypeFrom(l, at+2)
}

// llvmTypeFrom returns the first type from an index on, outside parentheses.
func (r *reading) llvmTypeFrom(l *line, at int) string {
	for ; at < len(l.words); at++ {
		text := r.spelt(l.words[at].Span)
		switch {
		case text == "(":
			at = r.partEnd(l, at+1)
		case r.nesting(&l.words[at]) > 0:
			return r.run(l, at, r.partEnd(l, at+1)+1)
		case text == "ptr" && r.is(l, at+1, "addrspace"):
			return r.run(l, at, at+5)
		case text == "ptr" || text == "half" || text == "bfloat" || otherType(text) != "":
			return text
		}
	}
	return ""
}

// visibleFrom returns some values that are sure to be defined before a line runs, the nearest first. It goes by indentation.
func (r *reading) visibleFrom(l *line) (values []*word) {
	const reach = 60
	f, depth := r.functionAt(l.number), l.indent
	take := func(above *line, role ir.RefRole) {
		for i := range above.words {
			w := &above.words[i]
			if w.ref != ir.Nothing && r.Refs[w.ref].Role == role {
				values = append(values, w)
			}
		}
	}
	isPhi := strings.HasSuffix(strings.ToLower(l.name), "phi") // its operands are those of other blocks
	for number := l.number - 1; number > max(f.first, l.number-reach, 0) && !isPhi; number-- {
		above := r.line(number)
		switch {
		case len(above.words) == 0 || above.indent > depth:
		case above.indent < depth:
			depth = above.indent
			if r.language == ir.MLIR {
				take(above, ir.Argument)
			}
		case depth == l.indent || above.opens && !r.Ops[above.op].Span.Holds(l.Start):
			take(above, ir.Result)
		}
	}
	if f != r.rest && f.first != l.number {
		take(r.line(f.first), ir.Argument)
	}
	return values
}
