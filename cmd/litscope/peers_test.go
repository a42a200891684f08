package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/internal/testenv"
)

func TestLinesAreThoseOfRipgrep(t *testing.T) {
	rg, root := testenv.Program(t, "rg"), t.TempDir()
	t.Setenv("LITSCOPE_CACHE", t.TempDir())
	text := "IV1 iv1\n%arg0, x%arg0 %arg01\néIV1 \xffIV1\nscf.for scf.for.x a.scf.for\n42 -42 4.2 0x42\n#map2 ##map2\nÉTÉ \u212aelvin\n-> a->b\nnothing\n\nIV1"
	files := map[string]string{
		".git/info/exclude": "excluded\n",
		".gitignore":        "*.o\n!keep.o\n/top\nbuild/\nsub/**/deep\n{x,y}.ll\n!.shown\nall/**\n!all/this\n",
		"sub/.gitignore":    "!*.o\nlocal\n",
		"sub/.ignore":       "keep.o\n",
		"nested/.git/HEAD":  "",
		"late.bin":          strings.Repeat("filler IV1\n", 20000) + "\x00IV1\n",
		"early.bin":         "IV1\n\x00",
	}
	for _, path := range strings.Fields("a.ll a/b.ll a.o keep.o top sub/top excluded build/a.ll sub/build sub/a.o sub/keep.o sub/local " +
		"local sub/deep sub/x/y/deep x.ll .shown .hidden.ll .dir/a.ll nested/a.o all/this all/that") {
		files[path] = text
	}
	for path, text := range files {
		path = filepath.Join(root, path)
		if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, []byte(text), 0o666) != nil {
			t.Fatal("cannot write", path)
		}
	}
	lines := func(program string, args ...string) []string {
		command := exec.Command(program, args...)
		command.Dir = root
		out, _ := command.Output()
		return slices.DeleteFunc(slices.Sorted(strings.Lines(string(out))), func(line string) bool { return strings.Contains(line, "WARNING") })
	}
	for _, args := range []string{"IV1", "%arg0", "scf.for", "42", "#map2", "-- ->", "-i iv1", "-i été", "-i kelvin", "ÉTÉ",
		"-C1 42", "-A2 -B1 %arg0 sub", "-l IV1", "-c 42", "-g *.ll IV1", "-g !sub -g !*.bin IV1", "-g build -g a.ll IV1", "42 build .dir"} {
		want := lines(rg, append(strings.Fields("--no-config -nwF --no-heading"), strings.Fields(args)...)...)
		got := lines("litscope", append(strings.Fields("refs --format=grep"), strings.Fields(args)...)...)
		if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
			t.Errorf("%s (-ripgrep +litscope):\n%s", args, diff)
		}
	}
}

func TestExamplesPassUnderLit(t *testing.T) {
	bin := testenv.LLVM(t, "19")
	command := exec.Command(testenv.Program(t, "python3"), filepath.Join(bin, "../build/utils/lit/lit.py"), "-v", "../../examples")
	command.Env = append(os.Environ(), "TMPDIR="+t.TempDir(), "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if out, err := command.CombinedOutput(); err != nil || !strings.Contains(string(out), "(100.00%)") {
		t.Errorf("%v\n%s", err, out)
	}
}
