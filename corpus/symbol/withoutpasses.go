package symbol

import (
	"slices"
	"strings"

	"litscope/corpus/lit"
)

// WithoutPasses returns a program's arguments with the passes taken out, so that it prints its
// input as it reads it, and the names of those passes. For a program that can't be made to, ok is false.
func WithoutPasses(args []lit.Word) (kept []lit.Word, names []string, ok bool) {
	if len(args) == 0 {
		return nil, nil, false
	}
	tool := strings.TrimRight(strings.TrimPrefix(lit.ToolName(args[0].Text), "%"), "-0123456789")
	flags := readFlags(nil, args[1:])
	if !isMLIROpt(tool) && tool != "opt" && (tool != "llc" || !readsAndPrintsMIR(flags)) {
		return nil, nil, false
	}
	passes(tool, flags, func(pass lit.Word) { names = append(names, pass.Text) })
	kept = []lit.Word{args[0]}
	for i := 1; i < len(args); i++ {
		flag, _, joined := strings.Cut(args[i].Text, "=")
		name := strings.TrimLeft(flag, "-")
		switch {
		case name == flag:
			kept = append(kept, args[i])
		case takesPipeline(name):
			if !joined {
				i++
			}
		case tool == "opt" && len(name) == 2 && name[0] == 'O':
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		case name == "verify-diagnostics": // it would miss those of the passes
		case !slices.Contains(names, name):
			kept = append(kept, args[i])
		}
	}
	if tool == "llc" {
		kept = append(kept, lit.Word{Text: "-run-pass=none"})
	}
	return kept, names, true
}

// readsAndPrintsMIR is false where llc starts from LLVM IR or ends in assembly.
func readsAndPrintsMIR(flags []flag) bool {
	has := func(prefix string) bool {
		return slices.ContainsFunc(flags, func(f flag) bool { return strings.HasPrefix(f.name.Text, prefix) })
	}
	return has("run-pass") || has("passes") || has("start-") && has("stop-")
}
