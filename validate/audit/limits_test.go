package audit

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"litscope/corpus"
)

func rulesFoundIn(path, text string) (names []string) {
	c := &corpus.Corpus{}
	for _, finding := range Test(c, c.NewTest(path, []byte(text), nil), Options{}) {
		names = append(names, finding.Rule)
	}
	return names
}

func repeated(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestASlipIsFoundAmongManyPrefixes(t *testing.T) {
	text := "// RUN: tool | FileCheck %s --allow-unused-prefixes --check-prefixes=CHECK" + repeated(",P%d", 600) + "\n// CHECK: a\n// CHEKC: b\n"
	if got := rulesFoundIn("a.mlir", text); !slices.Equal(got, []string{"misspelt-prefix"}) {
		t.Errorf("got %v", got)
	}
}

func TestNoLimitIsSilent(t *testing.T) {
	for name, text := range map[string]string{
		"ops":      "// RUN: tool | FileCheck %s\n" + repeated("// CHECK-NOT: some.op%d\n", 501),
		"prefixes": "// RUN: tool | FileCheck %s --check-prefixes=CHECK" + repeated(",P%d", 3000) + "\n// CHECK: a\n" + repeated("// UNKNOWNWORD%d: b\n", 700),
	} {
		if got := rulesFoundIn("a.mlir", text); !slices.Contains(got, pastLimitName) {
			t.Errorf("%s: got %v", name, slices.Compact(got))
		}
	}
}
