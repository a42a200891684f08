package strength

import "litscope/corpus/ir"

// annotates reports whether a word of LLVM IR only records a fact about its op. Passes add those to ops that they otherwise leave alone.
func (r *reading) annotates(l *line, at int) bool {
	if r.language != ir.LLVM {
		return false
	}
	w := &l.words[at]
	sized := []string{"dereferenceable", "dereferenceable_or_null"}
	if w.kind == numberWord {
		return r.is(l, at-1, "align") || r.is(l, at-2, sized...)
	}
	text := r.spelt(w.Span)
	return text[0] == '!' || text[0] == '#' || isLLVMAttribute(text) || isFlag(text) || r.is(l, at, sized...) || among(text, " align tail local_unnamed_addr ")
}

// essence stands for the words of a line, less the names of values and its annotations.
func (r *reading) essence(l *line) (essence uint64) {
	for i, w := range l.words {
		if r.language != ir.LLVM || w.kind != markWord && !r.annotates(l, i) {
			essence = mix(essence, w.key)
		}
	}
	return essence
}
