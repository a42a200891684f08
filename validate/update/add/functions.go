package add

import (
	"bytes"
	"slices"
	"strings"

	"litscope/corpus/ir"
	"litscope/internal/source"
)

// irFunctions also marks the lines that say nothing of the pass.
func (r *reading) irFunctions() (functions []stretch) {
	s := ir.Parse(r.output.Language, r.call.Input)
	if r.output.Language == ir.MLIR {
		r.ignoreScaffolding(s)
	} else {
		r.ignoreModuleLines()
	}
	for _, op := range s.Functions() {
		lines := r.linesOf(s.Ops[op].Span)
		if !r.ignored[lines.Start] {
			functions = append(functions, stretch{Span: lines, name: string(s.Ops[op].Symbol.In(s.Text))})
		}
	}
	return functions
}

func (r *reading) ignore(lines source.Span) {
	for line := lines.Start; line < lines.End; line++ {
		r.ignored[line] = true
	}
}

// ignoreScaffolding marks the module that the parser puts around everything, and the transform scripts that
// drive the pass, which come out as they went in. It leaves them where there is nothing else.
func (r *reading) ignoreScaffolding(s *ir.Structure) {
	interpreted := bytes.Contains(r.input.Text, []byte("transform-interpreter"))
	for i := len(s.Ops) - 1; i >= 0; i-- {
		op := &s.Ops[i]
		if !op.HasRegion {
			continue
		}
		lines := r.linesOf(op.Span)
		opening := strings.TrimSpace(r.lines[lines.Start])
		isEmpty := func() bool { return lines.Len() > 2 && !slices.Contains(r.ignored[lines.Start+1:lines.End-1], false) }
		switch {
		case interpreted && bytes.HasPrefix(op.Name, []byte("transform.")), strings.HasPrefix(opening, "module ") && isEmpty():
			r.ignore(lines)
		case r.lines[lines.Start] == "module {" || strings.HasPrefix(r.lines[lines.Start], "module attributes {transform.with_named_sequence} {"):
			r.ignored[lines.Start], r.ignored[lines.End-1] = true, true
		}
	}
	for i, line := range r.lines {
		if !r.ignored[i] && line != "" && line != "// -----" {
			return
		}
	}
	clear(r.ignored)
}

// ignoreModuleLines marks what LLVM prints of every module, and debug information, which is renumbered at every change.
func (r *reading) ignoreModuleLines() {
	for i, line := range r.lines {
		for _, start := range []string{";", "source_filename", "target ", "!llvm."} {
			r.ignored[i] = r.ignored[i] || strings.HasPrefix(line, start)
		}
		r.ignored[i] = r.ignored[i] || strings.HasPrefix(line, "!") && (strings.Contains(line, " !DI") || strings.Contains(line, " version "))
	}
}

// labelledFunctions finds the input's functions in assembly. If there are some, the lines between them are ignored.
func (r *reading) labelledFunctions() (functions []stretch) {
	if r.output.Language != ir.None {
		return nil
	}
	names := map[string]string{}
	for _, f := range r.input.functions {
		names[f.Name], names["_"+f.Name] = f.Name, f.Name
	}
	open := false
	for i, line := range r.lines {
		label, _, isLabel := strings.Cut(line, ":")
		if isLabel && names[label] != "" {
			functions, open = append(functions, stretch{Span: source.Span{Start: i}, name: names[label]}), true
		}
		open = open && !strings.Contains(line, "func_end") && !strings.Contains(line, ".cfi_endproc") && !strings.Contains(line, "-- End function")
		if open {
			functions[len(functions)-1].End = i + 1
		}
		r.ignored[i] = !open
	}
	if len(functions) == 0 {
		clear(r.ignored)
	}
	return slices.DeleteFunc(functions, func(f stretch) bool { return f.Len() <= 0 })
}
