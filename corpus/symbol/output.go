package symbol

import (
	"slices"
	"strings"

	"litscope/corpus"
	"litscope/corpus/ir"
)

// unknownOutput stands for the output of a tool that no RUN line of the test shows.
const unknownOutput = ir.Language(255)

func irOf(language corpus.Language) ir.Language {
	switch language {
	case corpus.MLIR:
		return ir.MLIR
	case corpus.LLVM:
		return ir.LLVM
	case corpus.MIR:
		return ir.MIR
	}
	return ir.None
}

// outputOf returns the IR that a call's patterns describe. Where nothing shows that, it is the IR of the text around them.
func (s *Scanner) outputOf(call int, language corpus.Language) ir.Language {
	if call >= len(s.outputs) || s.outputs[call] == unknownOutput {
		return irOf(language)
	}
	return s.outputs[call]
}

// outputAfter guesses the IR that a FileCheck call would see after a tool has run; see weighPatterns.
// Assembly must not pass for IR: it too has "add" and "%eax".
func outputAfter(before ir.Language, tool string, flags []flag) ir.Language {
	has := func(test func(name string) bool) bool {
		return slices.ContainsFunc(flags, func(f flag) bool { return test(f.name.Text) })
	}
	switch tool {
	case "opt", "llvm-dis", "llvm-link", "llvm-extract", "llvm-reduce", "tco":
		return ir.LLVM
	case "", "cat", "cd", "cp", "count", "cut", "diff", "echo", "grep", "head", "mkdir", "mv", "rm", "sed", "sort", "split-file", "tail", "tee", "tr":
		return before
	}
	switch {
	case corpus.IsFileCheck(tool):
		return before
	case has(func(name string) bool { return name == "emit-llvm" || strings.HasSuffix(name, "-to-llvmir") }):
		return ir.LLVM
	case strings.HasPrefix(tool, "llc") && has(func(name string) bool { return stopsInMIR(name) || name == "passes" || name == "print-after" }):
		return ir.MIR
	case has(func(name string) bool { return strings.HasPrefix(name, "export-") || name == "mlir-to-cpp" }):
		return ir.None
	case isMLIROpt(tool) || strings.HasSuffix(tool, "-translate") || tool == "mlir-reduce" || has(printsMLIR):
		return ir.MLIR
	}
	return ir.None
}

// printsMLIR knows the flags that stop a compiler's driver early: iree-compile's, firtool's and the usual one.
func printsMLIR(flag string) bool {
	return flag == "compile-to" || flag == "emit-mlir" || slices.Contains([]string{"ir-fir", "ir-hw", "ir-sv", "ir-verilog"}, flag)
}
