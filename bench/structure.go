package main

import (
	"fmt"
	"slices"
	"strings"
)

var structuralQueries = []string{
	"op:scf.for inside:scf.forall",
	"op:memref.load inside:(op:scf.for inside:scf.parallel)",
	"op:linalg.generic has:arith.mulf",
	"op:scf.for -has:memref.store",
	"op:linalg.generic with:(map:(i,j)->(j,i))",
	"op:arith.constant with:f16",
	"op:tensor.pad feeds:linalg.conv*",
	"op:arith.addi uses:arith.muli",
	"op:tensor.pad becomes:tensor.cast",
	"op:scf.for becomes:cf.cond_br",
	"op:udiv uses:shl",
	"op:store uses:frem",
	"op:fadd uses:llvm.sqrt",
	"op:load with:i7",
	"op:urem becomes:and",
}

func firstOp(query string) string { return strings.TrimPrefix(strings.Fields(query)[0], "op:") }

// structure times structural queries beside ripgrep's search for their first op. Those with no result or a long one are left out.
func (b *bench) structure() {
	const mostLines = 5000
	row("ms", "litscope", "rg", "speed-up")
	var ratios []float64
	for _, query := range structuralQueries {
		lines := len(b.lines("litscope", "search", "--format=grep", query))
		if lines == 0 || lines >= mostLines {
			continue
		}
		ratios = append(ratios, b.againstRipgrep(query, b.time(5, "litscope", "search", "--format=grep", query), "-nw", firstOp(query)))
	}
	if len(ratios) > 0 {
		fmt.Printf("geometric mean %.1fx, worst %.1fx\n", geometricMean(ratios), slices.Min(ratios))
	}
}
