package ir

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// outline prints each op under its parent, with its results, the ops that it uses, what it carries and its last word.
func outline(s *Structure) string {
	var out strings.Builder
	for i, op := range s.Ops {
		for parent := op.Parent; parent != Nothing; parent = s.Ops[parent].Parent {
			out.WriteString("  ")
		}
		fmt.Fprintf(&out, "%s", op.Name)
		for _, ref := range s.Results(i) {
			fmt.Fprintf(&out, " =%s", s.Refs[ref].Span.In(s.Text))
		}
		for _, ref := range s.Operands(i) {
			if s.Producer(ref) != Nothing {
				fmt.Fprintf(&out, " <%s", s.Ops[s.Producer(ref)].Name)
			} else if s.Refs[ref].Definition == Nothing {
				out.WriteString(" <?")
			}
		}
		for _, token := range s.Tokens(i, Attr, Map, Type, Func) {
			fmt.Fprintf(&out, " %s", token.Name)
		}
		words := strings.Fields(string(op.Span.In(s.Text)))
		fmt.Fprintf(&out, " ..%s\n", words[len(words)-1])
	}
	return out.String()
}

func TestStructure(t *testing.T) {
	for _, c := range []struct {
		language   Language
		text, want string
	}{
		{MLIR, `#m = affine_map<(i) -> (i)>
func.func @f(%n: index) {
  %a, %b = x.pair {k = #m} : i8 // two
  %r = scf.for %i = %n to %n step %n
      iter_args(%x = %a) -> i8 {
    %b2 = "x.add"(%x, %b) : (i8, i8) -> i8
    %k = attribute = 1
    done %b2
  } {tail}
  cf.cond_br %r, ^next(%late : i1),
    ^next(%r : i1)
^next(%c: i2):
  %late = x.late %b2
  scf.index_switch %n
  case 1 {
    x.one
  }
  default {
    x.other
  }
  return
}
// -----
x.use %a
`, ` m ..(i)>
func.func f index ..}
  x.pair =a =b k m i8 ..i8
  scf.for =r <x.pair i8 tail ..{tail}
    x.add =b2 <x.pair i8 i8 i8 ..i8
    scf.attribute =k ..1
    scf.done <x.add ..%b2
  cf.cond_br <scf.for <x.late <scf.for i1 i1 ..i1)
  x.late =late <? ..%b2
  scf.index_switch ..}
    x.one ..x.one
    x.other ..x.other
  func.return ..return
x.use <? ..%a
`},
		{LLVM, `declare i8 @g(i8) #0
define i8 @f(i8 %a) {
entry:
  br label %loop
loop: ; preds
  %p = phi i8 [ %a, %entry ], [ %n, %loop ]
  %n = tail call i8 @g(i8 %p) ; next
  switch i8 %n, label %loop [
    i8 0, label %entry
  ]
}
!0 = !{}
`, `declare i8 g i8 ..#0
define i8 f i8 ..}
  br ..%loop
  phi =p <call i8 ..]
  call =n <phi i8 g i8 ..%p)
  switch <call i8 i8 ..]
`},
		{MIR, `name: f
body: |
  bb.0:
    %0:_(s32) = COPY $w0
    G_STORE %0, %0
...
`, `define f ..%0
  COPY =0 s32 ..$w0
  G_STORE <COPY <COPY ..%0
`},
	} {
		for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", "\r\n")} {
			s := Parse(c.language, []byte(text))
			if diff := cmp.Diff(c.want, outline(s)); diff != "" {
				t.Error(diff)
			}
			functions := s.Functions()
			if len(functions) != 1 || string(s.Ops[functions[0]].Symbol.In(s.Text)) != "f" {
				t.Errorf("the functions are %v", functions)
			}
		}
	}
}

func FuzzStructure(f *testing.F) {
	f.Add("#m = affine_map<(i) -> (i)>\nfunc.func @f(%a: i8) {\n^b(%c: !t):\n %0:2 = \"a.b\"(%a) ({\n y %0\n}) {k = [#m]} : ()\n}")
	f.Add("%T = type { i8 }\ndefine i8 @f(%T %a) {\nb: %c = tail call i8 @llvm.abs.i8(%c) #0\n}\nattributes #0 = { a }")
	f.Add("name: f\nbody: |\n  bb.0:\n    %0:_(s32) = nsw G_ADD %1.sub, %bb.0\n")
	f.Add("define \n%= ")
	f.Fuzz(func(t *testing.T, text string) {
		for _, language := range []Language{MLIR, LLVM, MIR} {
			s := Parse(language, []byte(text))
			for i, op := range s.Ops {
				if op.Span.Start < 0 || op.Span.Len() < 0 || op.Span.End > len(text) || i > 0 && op.Span.Start < s.Ops[i-1].Span.Start {
					t.Fatalf("op %d is out of bounds or order: %+v", i, op)
				}
				if op.Parent >= i || op.Parent != Nothing && s.Ops[op.Parent].Span.End < op.Span.End {
					t.Fatalf("op %d is not within its parent: %+v", i, op)
				}
			}
			for _, ref := range s.Refs {
				if ref.Definition != Nothing && !sameName(s, &ref, &s.Refs[ref.Definition]) {
					t.Fatalf("%+v is bound to another name", ref)
				}
			}
		}
	})
}
