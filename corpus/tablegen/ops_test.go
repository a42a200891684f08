package tablegen

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/internal/testenv"
)

const base = `
#ifndef BASE
def Toy_Dialect : Dialect { let name = "toy"; let description = [{ def Fake : Toy_Op<"fake">; }]; }
class Toy_Op<string mnemonic, list<Trait> traits = []> : Op<Toy_Dialect, mnemonic, traits # [Pure]>;
class Toy_Intrinsic<string name, bit raw = 0> : Toy_Op<!if(raw, name, "intr." # !subst("_", ".", name))>;
def NotAskedFor : Toy_Op<"included">;
#endif
`

const ops = `
include "toy/Base.td"
// def Commented : Toy_Op<"commented">;
def Add : Toy_Op<"add", [Same<["a", "b"]>]>, Other<1> { let arguments = (ins I32:$a); }
def Fma : Toy_Intrinsic<"fused_add">;
def Raw : Toy_Intrinsic<"as_is", raw = 1>;
let hasFolder = 1 in { def Renamed : Toy_Op<"old"> { let opName = "new"; } }
foreach axis = ["x", "y"] in def Id # axis : Toy_Op<!strconcat("id.", axis)>;
multiclass Pair<string stem> { def Lo : Toy_Op<stem # "_lo">; def Hi : Toy_Op<stem # "_hi">; }
defm Mul : Pair<"mul">;
def Lost : Op<Unseen_Dialect, "lost">;
`

func read(t *testing.T, text string) (Ops, error) {
	folder := filepath.Join(t.TempDir(), "toy")
	if os.Mkdir(folder, 0o777) != nil || os.WriteFile(folder+"/Base.td", []byte(base), 0o666) != nil || os.WriteFile(folder+"/Ops.td", []byte(text), 0o666) != nil {
		t.Fatal("cannot write in", folder)
	}
	return Read([]string{folder + "/Ops.td"})
}

func TestNames(t *testing.T) {
	got, err := read(t, ops)
	want := Ops{strings.Fields("toy.add toy.intr.fused.add toy.as_is toy.new toy.id.x toy.id.y toy.mul_lo toy.mul_hi"), []string{"Lost"}}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
	if _, err := read(t, "class A : A, A; def B : A;"); err == nil {
		t.Error("endless recursion is no error")
	}
}

func TestNamesAreThoseThatMLIRGenerated(t *testing.T) {
	testenv.Program(t, "mlir-tblgen-22")
	headers, _ := filepath.Glob(filepath.Join(testenv.LLVM(t, "22"), "../include/mlir/Dialect/*/IR/*.h.inc"))
	if len(headers) == 0 {
		t.Skip("needs MLIR 22's headers")
	}
	files, _ := filepath.Glob(filepath.Join(headers[0], "../../../*/IR/*.td"))
	got, err := Read(files)
	if err != nil {
		t.Fatal(err)
	}
	var want []string
	generated := regexp.MustCompile(`getOperationName\(\) \{\s*return ::llvm::StringLiteral\("([^"]+)"`)
	for _, header := range headers {
		text, _ := os.ReadFile(header)
		for _, match := range generated.FindAllSubmatch(text, -1) {
			want = append(want, string(match[1]))
		}
	}
	set := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	if diff := cmp.Diff(set(want), set(got.Names)); diff != "" || len(want) < 500 {
		t.Errorf("of %d ops (-generated +read):\n%s", len(want), diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(base + ops)
	f.Fuzz(func(t *testing.T, text string) {
		got, _ := read(t, text)
		if slices.ContainsFunc(got.Names, func(name string) bool { return strings.Contains(name, unknown) }) {
			t.Errorf("%q has a name that was not worked out", got.Names)
		}
	})
}
