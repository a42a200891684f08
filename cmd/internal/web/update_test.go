package web_test

import "testing"

func TestAFailingTestShowsItsUpdate(t *testing.T) {
	s := newSite(t)
	s.write("stale.test", "RUN: echo 'ret <b> i32 poison' | FileCheck %s\nCHECK: ret <b> i32 undef\n")
	s.write("bug.test", "RUN: echo 'ret i32 poison' | FileCheck %s\nCHECK-NOT: poison\n")
	s.runTests("stale.test", "bug.test", "text/ran.test")
	s.expect("/xref/stale.test", 200, "would change", "-CHECK: ret <b> i32 undef", "+CHECK: ret <b> i32 poison")
	s.expect("/xref/bug.test", 200, "would leave this test", "!would change")
	s.expect("/xref/text/ran.test", 200, "!litscope update")
}
