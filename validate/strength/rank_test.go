package strength

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The passes do the same to each function, so only its checks and comments can decide its place.
func TestRankPutsAimedChecksFirst(t *testing.T) {
	checks := [][2]string{
		{"label_only", ""},
		{"other_line", "; CHECK-NOT: sdiv\n; CHECK: ret i32\n"},
		{"refusal", "; The division must not be exact.\n; CHECK: udiv\n"},
		{"half_a_line", "; CHECK: udiv\n"},
		{"whole_line", "; CHECK-NEXT: %q = udiv i32 %a, 6\n; CHECK-NEXT: ret i32 %q\n"},
	}
	const function = "define i32 @%s(i32 %%a, i32 %%b) {\n  %%q = %s i32 %%a, 6\n  ret i32 %%q\n}\n"
	text, output, before := "; RUN: opt -S -passes=indvars < %s | FileCheck %s\n", "", ""
	for _, c := range checks {
		text += "; CHECK-LABEL: @" + c[0] + "(\n" + c[1] + fmt.Sprintf(function, c[0], "sdiv")
		output += fmt.Sprintf(function, c[0], "udiv")
		before += fmt.Sprintf(function, c[0], "sdiv")
	}
	blocks, err := subjectOf("a.ll", []byte(text), []byte(output), []byte(before)).Judge(t.Context(), Options{})
	must(t, err)
	Rank(blocks)
	var order []string
	for _, b := range blocks {
		order = append(order, strings.Trim(b.Label, "@("))
	}
	diff := cmp.Diff([]string{"half_a_line", "refusal", "other_line", "label_only", "whole_line"}, order)
	if diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
