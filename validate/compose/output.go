package compose

import (
	"bytes"
	"strings"

	"litscope/corpus/ir"
)

// An Output is what must be known of a tool's whole output to write a pattern for one line of it.
type Output struct {
	Language ir.Language

	aliases map[string]bool // MLIR's, such as #map
	types   map[string]bool // LLVM's, which look like values
	blocks  map[string]bool // LLVM's likewise
}

// ReadOutput tells which IR a tool printed, if any, and finds the names that it declares.
func ReadOutput(text []byte) *Output {
	o := &Output{Language: languageOf(text), aliases: map[string]bool{}, types: map[string]bool{}, blocks: map[string]bool{}}
	for raw := range bytes.Lines(text) {
		if raw[0] == ' ' || o.Language == ir.None {
			continue
		}
		line := string(raw)
		name, definition, defines := strings.Cut(line, " = ")
		label, isLabel := o.labelOf(line)
		switch {
		case isLabel:
			o.blocks["%"+label] = true
		case defines && (line[0] == '#' || line[0] == '!'):
			o.aliases[name] = true
		case defines && strings.HasPrefix(definition, "type "):
			o.types[name] = true
		}
	}
	return o
}

// languageOf goes by the first line that only one IR would have. MIR opens with the LLVM IR that it came from.
func languageOf(text []byte) ir.Language {
	if bytes.Contains(text, []byte("\nbody:             |")) || bytes.Contains(text, []byte("# Machine code for function")) {
		return ir.MIR
	}
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case startsWithAny(line, "; ModuleID", "source_filename =", "target datalayout =", "target triple ="),
			startsWithAny(line, "define ", "declare ") && bytes.Contains(line, []byte(" @")):
			return ir.LLVM
		case startsWithAny(line, "module {", "module @", "module attributes", "builtin.module", `"builtin.module"`, "^bb"), opensMLIROp(string(line)):
			return ir.MLIR
		}
	}
	return ir.None
}

func startsWithAny(line []byte, starts ...string) bool {
	for _, start := range starts {
		if bytes.HasPrefix(line, []byte(start)) {
			return true
		}
	}
	return false
}

// opensMLIROp knows "%0 = dialect.op" and "dialect.op @name ... {".
func opensMLIROp(line string) bool {
	dotted := strings.Index(opOf(line), ".") > 0
	return dotted && (line[0] == '%' && strings.Contains(line, " = ") || strings.Contains(line, " @") && strings.HasSuffix(line, "{"))
}

// opOf returns the first word of a line after its results.
func opOf(line string) string {
	line = strings.TrimLeft(line, blanks)
	_, afterResults, found := strings.Cut(line, " = ")
	if found && strings.IndexByte("%#!", line[0]) >= 0 {
		line = afterResults
	}
	line = strings.TrimLeft(line, `"#!`)
	return line[:nameEnd(line, 0)]
}
