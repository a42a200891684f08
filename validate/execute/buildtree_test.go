package execute_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"litscope/internal/testenv"
	"litscope/store/results"
	"litscope/validate/execute"
)

const builtSuite = `
-- build/test/lit.site.cfg.py --
import os
config.tools = os.path.join(os.path.dirname(__file__), "..", "tools")
lit_config.load_config(config, os.path.join(os.path.dirname(__file__), "../../src/lit.cfg.py"))
-- build/tools/greet --
#!/bin/sh
printf "%s " hello $WHO "$@"; echo
-- src/lit.cfg.py --
import os, lit.formats
config.name, config.suffixes, config.excludes = "built", [".test"], ["excluded.test"]
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.available_features.add("built")
config.environment["WHO"] = lit_config.params["who"]
config.substitutions.append((r"%twice\((\w+)\)", r"'\1\1'"))
config.substitutions.append((r"(?<!(\.|\-|/))\bgreet\b(?!(\-|\.))", os.path.abspath(config.tools) + "/greet"))
-- src/tool.test --
REQUIRES: built
RUN: greet -greet greet.o %twice(ab) | FileCheck %s
CHECK: hello world -greet greet.o \1\1
-- src/excluded.test --
RUN: false
-- src/other.suffix --
RUN: false
-- src/off/lit.local.cfg --
config.unsupported = True
-- src/off/a.test --
RUN: false
-- src/bash/lit.local.cfg --
import lit.formats
config.test_format, config.suffixes = lit.formats.ShTest(execute_external=True), [".sh"]
-- src/bash/pass.sh --
# RUN: X=$(greet)
# RUN: for i in 1 2; do echo $i $X; done | FileCheck %s
# CHECK: 2 hello world
-- src/bash/fail.sh --
# RUN: true
# RUN: greet $NOTHING | FileCheck %s
# RUN: true
# CHECK: goodbye
-- src/bash/plain.sh --
# RUN: greet '$a' | not FileCheck %s
# CHECK: goodbye
-- src/bash/missing.sh --
# RUN: no-such-tool
-- src/bash/unbuilt.sh --
# RUN: %S/unbuilt | FileCheck %s
-- src/retry/lit.local.cfg --
config.test_retry_attempts = 1
-- src/retry/a.test --
RUN: sh -c 'test -f %t || ! touch %t'
`

func TestBuildTree(t *testing.T) {
	bin := testenv.LLVM(t, "22")
	c := corpusOf(t, "c", builtSuite)
	write(t, c, "build/CMakeCache.txt", "//Command used to spawn lit\nLLVM_EXTERNAL_LIT:STRING="+testenv.Program(t, filepath.Join(bin, "lit"))+"\n")
	write(t, c, "other/lit", "#!/bin/sh\n") // not the one that the tree names
	if err := os.Symlink("build", c.Abs("link")); err != nil {
		t.Fatal(err)
	}
	setup := results.Setup{Build: c.Abs("link"), Bin: []string{c.Abs("other"), bin}, Params: []string{"who=world"}}
	suites, err := execute.LoadSuites(t.Context(), &setup, []string{c.Root})
	if err != nil {
		t.Fatal(err)
	}
	ran, got := map[string]*results.Result{}, map[string]results.Status{}
	for abs, config := range suites.Tests {
		path, _ := c.Rel(abs)
		ran[path] = mustRun(t, execute.Job{Corpus: c, Path: path, Config: config})
		got[path] = ran[path].Status
	}
	want := map[string]results.Status{
		"src/tool.test": results.Pass, "src/off/a.test": results.Unsupported,
		"src/bash/pass.sh": results.Pass, "src/bash/plain.sh": results.Pass, "src/bash/fail.sh": results.Fail, "src/bash/missing.sh": results.Unresolved,
		"src/bash/unbuilt.sh": results.Unresolved, "src/retry/a.test": results.Pass,
	}
	if !maps.Equal(got, want) {
		t.Fatal(cmp.Diff(want, got))
	}
	if failed := ran["src/bash/fail.sh"]; failed.Failure.Line != 2 || failed.Failure.Cause != results.CheckFailed || string(failed.Calls[0].Input) != "hello world \n" {
		t.Errorf("under bash: got %+v and %+v", failed.Failure, failed.Calls)
	}
	if calls := ran["src/bash/plain.sh"].Calls; len(calls) != 1 || !calls[0].Negated {
		t.Errorf("a plain pipeline should run in process: got %+v", calls)
	}

	job := execute.Job{Corpus: c, Path: "src/tool.test", Config: suites.Tests[c.Abs("src/tool.test")], Stamper: new(execute.Stamper)}
	dependencies := mustRun(t, job).Dependencies
	before := slices.ContainsFunc(dependencies, new(execute.Stamper).Differs)
	write(t, c, "src/lit.local.cfg", "config.unsupported = True")
	if after := slices.ContainsFunc(dependencies, new(execute.Stamper).Differs); before || !after {
		t.Errorf("outdated is %t before a new lit.local.cfg and %t after", before, after)
	}

	write(t, c, "src/lit.cfg.py", `lit_config.fatal("out of order")`)
	if _, err := execute.LoadSuites(t.Context(), &setup, []string{c.Root}); err == nil || !strings.Contains(err.Error(), "out of order") {
		t.Errorf("with a broken configuration: got %v", err)
	}
}
