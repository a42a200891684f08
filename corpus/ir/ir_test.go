package ir

import (
	"fmt"
	"strings"
	"testing"

	"litscope/internal/source"
)

// Whole files, with the tokens expected beside them, are in ../symbol/testdata.

func TestCanonicalForms(t *testing.T) {
	for _, c := range []struct {
		form       func(out, text []byte) ([]byte, int)
		text, want string
	}{
		{AppendValue, " [1, 1], next = 2", "[1,1]"},
		{AppendValue, "dense <1> : tensor<2xi64>}", "dense<1>"},
		{AppendValue, "[\n  1, // rows\n  2\n]", "[1,2]"},
		{AppendValue, `"a, b" }`, `"a, b"`},
		{AppendValue, "(i32) -> i32, x", "(i32)->i32"},
		{AppendValue, "@outer::@inner}", "@outer::@inner"},
		{AppendValue, "affine_set<(i) : (i >= 0)>}", "affine_set<(i):(i>=0)>"},
		{AppendValue, "[1, 2", ""},
		{AppendValue, "[1, \x01\x01]", ""},
		{AppendValue, "[" + strings.Repeat("1,", MaxLength) + "1]", ""},
		{AppendMap, "(i, j) -> (j, i)>", "(d0,d1)->(d1,d0)"},
		{AppendMap, "(d1, d0)[] -> (d0)", "(d0,d1)->(d1)"},
		{AppendMap, "(i)[n] -> ((i+n)  floordiv 2)", "(d0)[s0]->((d0+s0) floordiv 2)"},
		{AppendMap, "(i) : (i - 1 >= 0)", "(d0):(d0-1>=0)"},
		{AppendMap, "(i) -> (\x02\x02)", ""},
		{AppendMap, "(i)", ""},
		{AppendVector, "<vscale  x 4xi32> %a", "<vscale x 4 x i32>"},
		{AppendVector, "<i32 1>", ""},
	} {
		if got, _ := c.form(nil, []byte(c.text)); string(got) != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestIntrinsic(t *testing.T) {
	for name, want := range map[string]string{
		"llvm.memcpy.p0.p0.i64":     "llvm.memcpy",
		"llvm.masked.load.v4f32.p0": "llvm.masked.load",
		"llvm.x86.sse2.pause":       "llvm.x86.sse2.pause",
	} {
		if got := Intrinsic([]byte(name)); string(got) != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzLexer(f *testing.F) {
	f.Add("#m = affine_map<(i) -> (i)>\nfunc.func @f(%a: tensor<?x4xf32>) {\n^b(%c: !t.x<1>):\n %0:2 = \"a.b\"(%a) {k = [#m], u} : ()\n}")
	f.Add("%T = type { i8 }\ndefine <2 x i8> @f(%T %a) {\nb: %c = tail call i8 @llvm.abs.i8()\n}\nattributes #0 = { \"a\"=\"b\" c(d) }")
	f.Add("--- |\n  declare void @f()\n...\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = nsw G_ADD %1.sub, %bb.0\n")
	f.Add("%\x01\x01 = arith.\x02\x02 {a = \x01}")
	f.Fuzz(func(t *testing.T, text string) {
		ends := map[string]int{}
		lexer := Lexer{Emit: func(token *Token) {
			span, key := token.Span, fmt.Sprint(token.Kind, token.Name)
			if span.Start < 0 || span.Len() < 0 || span.End > len(text) || max(len(token.Name), len(token.Value)) > MaxLength {
				t.Fatalf("out of bounds: %+v", token)
			}
			if token.Kind < Enter && (span.Len() == 0 || span.Start < ends[key]) {
				t.Fatalf("empty or out of order: %+v", token)
			}
			ends[key] = span.End
		}}
		for _, language := range []Language{MLIR, LLVM, MIR} {
			lexer.Reset()
			lexer.Input(language, []byte(text), source.Span{End: len(text)})
			clear(ends)
			lexer.Reset()
			lexer.Pattern(language, []byte(text), 0)
			clear(ends)
		}
	})
}
