package web_test

import (
	"testing"

	"litscope/validate/suite"
)

func TestOutputLinksFollowTheirRunLines(t *testing.T) {
	s := newSite(t)
	const first, second = "RUN: echo one | FileCheck %s\n", "RUN: echo other one | FileCheck %s\nCHECK: one\n"
	s.write("two.test", first+second)
	s.runTests("two.test")
	s.write("two.test", "CHECK-NOT: never\n"+first+"CHECK-NOT: nor this\n"+second)
	s.expect("/xref/two.test", 200, "all RUN lines line 2 line 4")
	s.expect(s.follow("/xref/two.test", "line 4"), 200, "CHECK: one 1 other one")
}

func TestACheckFileShowsTheRunsOfItsTests(t *testing.T) {
	s := newSite(t)
	s.write("apart/checks.txt", "CHECK: one [[FRUIT:pe.*]]\n")
	s.write("apart/good.test", "RUN: echo one pear | FileCheck %S/checks.txt\n")
	s.write("apart/worse.test", "RUN: echo one apple | FileCheck %S/checks.txt\n")
	s.runTests("apart/good.test", "apart/worse.test")
	s.expect("/xref/apart/checks.txt", 200, "The last run of worse.test: FAIL", "output 1 one apple")
	s.expect(s.follow("/xref/apart/good.test", "checks.txt"), 200, "The last run of good.test: PASS", "FRUIT=pear")
	s.expect("/xref/apart/checks.txt?test=text/ran.test", 200, "!ran.test")
}

func TestEachVerdictSaysWhatHappened(t *testing.T) {
	s := newSite(t)
	s.write("v/xpass.test", "XFAIL: *\nRUN: echo one | FileCheck %s\nCHECK: one\n")
	s.write("v/xfail.test", "XFAIL: *\nRUN: echo ret poison | FileCheck %s\nCHECK: ret undef\n")
	s.write("v/tool.test", "RUN: sh -c 'echo error: out of pears >&2; exit 1'\n")
	s.write("v/check.test", "RUN: echo one pear | FileCheck %s\nCHECK: one peach\n")
	s.runTests("v")
	s.expect("/xref/v/xpass.test", 200, "XPASS", "its XFAIL line expects it to fail")
	s.expect("/xref/v/xfail.test", 200, "It fails, as its XFAIL line expects", "!litscope update")
	for _, list := range []string{"/search?q=status:fail", "/xref/v"} {
		s.expect(list, 200, "XPASS the test passes", "FAIL error: out of pears · sh exited", "FAIL CHECK: one peach · nothing in output")
	}
}

func TestDroppedOutputIsAccountedFor(t *testing.T) {
	s := newSite(t)
	s.runWith(suite.Options{Budget: 1}, "text/ran.test", "text/fails.test")
	s.expect("/xref/text/ran.test", 200, "PASS", "--keep-mb", "!TOTAL=42", "!Beside each directive")
	s.expect("/xref/text/fails.test", 200, "FAIL", "--keep-mb", "a check failed", "!Failing directives", "!would change")
	s.expect("/search?q=status:fail", 200, "fails.test FAIL a check failed")
	s.runTests("text/ran.test")
	s.expect("/xref/text/ran.test", 200, "TOTAL=42", "!--keep-mb")
}

func TestAToolsErrorNamesFilesFromTheRoot(t *testing.T) {
	s := newSite(t)
	s.write("r/tool.test", "RUN: sh -c 'echo %S/other.h:3:1: error: no pears in /copy%S >&2; exit 1' -I%S %s\n")
	s.runTests("r")
	s.expect("/xref/r/tool.test", 200, "echo r/other.h:3:1:", "-Ir r/tool.test", "r/other.h:3:1: error: no pears in /copy/")
	s.expect("/xref/r", 200, "FAIL r/other.h:3:1: error: no pears")
}
